#include "tests/support/ps-test-onnx.h"

#include <string.h>

/* Where a graph and a function keep their nodes. */
#define GRAPH_NODES 1
#define FUNCTION_NODES 7

typedef struct
{
  char **word;
  GByteArray *model;
} Parser;

static void
add_varint (GByteArray *message, guint64 value)
{
  do
    {
      guint8 byte = (value & 0x7f) | (value > 0x7f ? 0x80 : 0);

      g_byte_array_append (message, &byte, 1);
      value >>= 7;
    }
  while (value != 0);
}

void
ps_test_wire_add_int (GByteArray *message, guint field, gint64 value)
{
  add_varint (message, field << 3);
  add_varint (message, value);
}

void
ps_test_wire_add_header (GByteArray *message, guint field, guint64 length)
{
  add_varint (message, field << 3 | 2);
  add_varint (message, length);
}

void
ps_test_wire_add_bytes (GByteArray *message, guint field, gconstpointer data, gsize length)
{
  ps_test_wire_add_header (message, field, length);
  g_byte_array_append (message, data, length);
}

static void
add_text (GByteArray *message, guint field, const char *text)
{
  ps_test_wire_add_bytes (message, field, text, strlen (text));
}

static void
add_float (GByteArray *message, guint field, const char *text)
{
  union
  {
    float real;
    guint32 bits;
  } number = { (float) g_ascii_strtod (text, NULL) };

  number.bits = GUINT32_TO_LE (number.bits);
  add_varint (message, field << 3 | 5);
  g_byte_array_append (message, (const guint8 *) &number.bits, sizeof number.bits);
}

static void
add_int (GByteArray *message, guint field, const char *text)
{
  ps_test_wire_add_int (message, field, g_ascii_strtoll (text, NULL, 10));
}

/* Frees `inner`, and returns `message`. */
static GByteArray *
add_message (GByteArray *message, guint field, GByteArray *inner)
{
  ps_test_wire_add_bytes (message, field, inner->data, inner->len);
  g_byte_array_unref (inner);

  return message;
}

static gboolean
is_number (const char *text)
{
  return text[0] == '-' || g_ascii_isdigit (text[0]);
}

static void
add_dimension (GByteArray *shape, guint field, const char *text)
{
  GByteArray *dimension = g_byte_array_new ();

  if (is_number (text))
    add_int (dimension, 1, text);
  else
    add_text (dimension, 2, text);
  add_message (shape, field, dimension);
}

/* Returns the number of items. */
static guint
add_each (GByteArray *message, guint field, const char *list,
          void (*add) (GByteArray *, guint, const char *))
{
  g_auto (GStrv) items = g_strsplit (g_str_equal (list, "-") ? "" : list, ",", -1);

  for (char **item = items; *item != NULL; item++)
    add (message, field, *item);

  return g_strv_length (items);
}

static void
add_operator (GByteArray *message, guint name_field, guint domain_field, const char *op)
{
  const char *colon = strchr (op, ':');

  add_text (message, name_field, colon != NULL ? colon + 1 : op);
  if (colon != NULL)
    ps_test_wire_add_bytes (message, domain_field, op, colon - op);
}

static const char *
next (Parser *parser)
{
  g_assert_nonnull (*parser->word);

  return *parser->word++;
}

static GByteArray *
parse_declaration (Parser *parser)
{
  GByteArray *declaration = g_byte_array_new ();

  add_text (declaration, 1, next (parser));
  if (g_str_equal (*parser->word, ";"))
    return declaration;

  GByteArray *tensor = g_byte_array_new ();
  GByteArray *shape = g_byte_array_new ();

  add_int (tensor, 1, next (parser));
  add_each (shape, 1, next (parser), add_dimension);

  return add_message (declaration, 2,
                      add_message (g_byte_array_new (), 1, add_message (tensor, 2, shape)));
}

static void
add_raw_int64 (GByteArray *raw, guint unused, const char *text)
{
  gint64 number = GINT64_TO_LE (g_ascii_strtoll (text, NULL, 10));

  g_byte_array_append (raw, (const guint8 *) &number, sizeof number);
}

/* Lists of integers are raw data, as PyTorch writes them, and the rest use the typed fields. */
static GByteArray *
parse_initializer (Parser *parser, const char *kind)
{
  GByteArray *tensor = g_byte_array_new ();

  add_text (tensor, 8, next (parser));
  ps_test_wire_add_int (tensor, 2,
                        g_str_equal (kind, "weights") || g_str_equal (kind, "floats") ? 1 : 7);

  if (g_str_equal (kind, "weights"))
    add_each (tensor, 1, next (parser), add_int);
  else if (g_str_equal (kind, "external"))
    {
      GByteArray *entry = g_byte_array_new ();

      add_each (tensor, 1, next (parser), add_int);
      add_text (entry, 1, "location");
      add_text (entry, 2, PS_TEST_ONNX_DATA_FILE);
      ps_test_wire_add_int (add_message (tensor, 13, entry), 14, 1);
    }
  else if (g_str_equal (kind, "floats"))
    ps_test_wire_add_int (tensor, 1, add_each (tensor, 4, next (parser), add_float));
  else if (g_str_equal (kind, "int"))
    add_int (tensor, 7, next (parser));
  else
    {
      GByteArray *raw = g_byte_array_new ();

      ps_test_wire_add_int (tensor, 1, add_each (raw, 0, next (parser), add_raw_int64));
      add_message (tensor, 9, raw);
    }

  return tensor;
}

static GByteArray *parse_body (Parser *parser, GByteArray *body, guint node_field);

static GByteArray *
parse_attribute (Parser *parser)
{
  g_auto (GStrv) parts = g_strsplit (next (parser), "=", 2);
  GByteArray *attribute = g_byte_array_new ();
  char *value = parts[1];
  gboolean is_float = strchr (value, '.') != NULL;

  add_text (attribute, 1, parts[0]);
  if (value[0] == '{')
    add_message (attribute, 6, parse_body (parser, g_byte_array_new (), GRAPH_NODES));
  else if (value[0] == '@')
    add_text (attribute, 21, value + 1);
  else if (value[0] == '[')
    add_each (attribute, is_float ? 7 : 8, value + 1, is_float ? add_float : add_int);
  else if (!is_number (value))
    add_text (attribute, 4, value);
  else if (is_float)
    add_float (attribute, 2, value);
  else
    add_int (attribute, 3, value);

  return attribute;
}

static GByteArray *
parse_node (Parser *parser, const char *outputs)
{
  GByteArray *node = g_byte_array_new ();

  g_assert_cmpstr (next (parser), ==, "=");
  add_each (node, 2, outputs, add_text);
  add_operator (node, 4, 7, next (parser));
  add_each (node, 1, next (parser), add_text);
  while (!g_str_equal (*parser->word, ";"))
    add_message (node, 5, parse_attribute (parser));

  return node;
}

static GByteArray *
parse_function (Parser *parser)
{
  GByteArray *function = g_byte_array_new ();

  add_operator (function, 1, 10, next (parser));
  add_each (function, 4, next (parser), add_text);
  add_each (function, 5, next (parser), add_text);
  g_assert_cmpstr (next (parser), ==, "{");

  return parse_body (parser, function, FUNCTION_NODES);
}

/* Up to and including a closing brace. Returns `body`. */
static GByteArray *
parse_body (Parser *parser, GByteArray *body, guint node_field)
{
  static const char *const initializers[] = {
    "weights", "external", "ints", "int", "floats", NULL
  };

  for (const char *word = next (parser); !g_str_equal (word, "}"); word = next (parser))
    {
      if (g_str_equal (word, "input"))
        add_message (body, 11, parse_declaration (parser));
      else if (g_str_equal (word, "output"))
        add_message (body, 12, parse_declaration (parser));
      else if (g_str_equal (word, "stored"))
        add_message (body, 13, parse_declaration (parser));
      else if (g_strv_contains (initializers, word))
        add_message (body, 5, parse_initializer (parser, word));
      else if (g_str_equal (word, "function"))
        add_message (parser->model, 25, parse_function (parser));
      else
        add_message (body, node_field, parse_node (parser, word));

      g_assert_cmpstr (next (parser), ==, ";");
    }

  return body;
}

static GByteArray *
start_model (void)
{
  GByteArray *model = g_byte_array_new ();
  GByteArray *opset = g_byte_array_new ();

  ps_test_wire_add_int (model, 1, 9);
  ps_test_wire_add_int (opset, 2, 19);

  return add_message (model, 8, opset);
}

/* Functions go straight into `model`. */
static GByteArray *
parse_graph (const char *statements, GByteArray *model)
{
  g_autofree char *closed = g_strconcat (statements, " }", NULL);
  g_auto (GStrv) words = g_regex_split_simple (" +", g_strchug (closed), 0, 0);

  return parse_body (&(Parser){ words, model }, g_byte_array_new (), GRAPH_NODES);
}

GByteArray *
ps_test_onnx_graph (const char *statements)
{
  g_autoptr (GByteArray) model = g_byte_array_new ();

  return parse_graph (statements, model);
}

GBytes *
ps_test_onnx_model (const char *statements)
{
  GByteArray *model = start_model ();

  return g_byte_array_free_to_bytes (add_message (model, 7, parse_graph (statements, model)));
}

/* Each level is only a prefix of the next, so they are made from the inside out and joined once. */
GBytes *
ps_test_onnx_nested_model (guint depth)
{
  static const guint fields[] = { 6, 5, GRAPH_NODES }; /* of an attribute, a node and a graph */
  g_autoptr (GPtrArray) prefixes =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_byte_array_unref);
  GByteArray *model = start_model ();
  guint64 length = 0;

  for (guint i = 0; i < 3 * depth; i++)
    {
      GByteArray *prefix = g_byte_array_new ();

      if (i % 3 == 1)
        add_text (prefix, 4, "If");
      ps_test_wire_add_header (prefix, fields[i % 3], length);
      length += prefix->len;
      g_ptr_array_add (prefixes, prefix);
    }

  ps_test_wire_add_header (model, 7, length);
  for (guint i = prefixes->len; i-- > 0;)
    {
      const GByteArray *prefix = g_ptr_array_index (prefixes, i);

      g_byte_array_append (model, prefix->data, prefix->len);
    }

  return g_byte_array_free_to_bytes (model);
}
