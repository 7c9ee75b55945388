#include "app/report/ps-svg.h"

#include "engine/ps-text.h"

#include <cairo-svg.h>
#include <math.h>
#include <string.h>

struct PsSvgWriter
{
  GHashTable *letters; /* outline to id */
  GString *letter_defs;
  guint n_ids;

  /* While a picture is read. */
  GString *out;
  GHashTable *ids; /* cairo's to ours; a letter without an outline has none */
  char *symbol;    /* cairo's id of the letter being defined */
};

PsSvgWriter *
ps_svg_writer_new (void)
{
  PsSvgWriter *writer = g_new0 (PsSvgWriter, 1);

  writer->letters = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  writer->letter_defs = g_string_new (NULL);
  writer->ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  return writer;
}

void
ps_svg_writer_free (PsSvgWriter *writer)
{
  g_hash_table_unref (writer->letters);
  g_hash_table_unref (writer->ids);
  g_string_free (writer->letter_defs, TRUE);
  g_free (writer);
}

void
ps_markup_append (GString *markup, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);

  g_autofree char *text = g_markup_vprintf_escaped (format, arguments);

  va_end (arguments);
  g_string_append (markup, text);
}

void
ps_svg_append_number (GString *svg, double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append (svg,
                   g_ascii_formatd (text, sizeof text, "%.10g", round (value * 100) / 100 + 0.0));
}

/* Rounds the numbers of a path or a position, and drops the spaces that only cairo needs. */
static void
append_geometry (GString *svg, const char *text)
{
  gboolean after_number = FALSE;

  while (*text != '\0')
    {
      char *end = NULL;

      if (g_ascii_isdigit (*text) || *text == '-')
        {
          const double value = g_ascii_strtod (text, &end);

          if (after_number)
            g_string_append_c (svg, ' ');
          ps_svg_append_number (svg, value);
          after_number = TRUE;
        }
      else if (*text != ' ')
        {
          g_string_append_c (svg, *text);
          after_number = FALSE;
        }

      text = end != NULL && end > text ? end : text + 1;
    }
}

static const char *
rename_id (PsSvgWriter *writer, const char *id)
{
  if (!g_hash_table_contains (writer->ids, id))
    g_hash_table_insert (writer->ids, g_strdup (id), g_strdup_printf ("s%x", writer->n_ids++));

  return g_hash_table_lookup (writer->ids, id);
}

/* Rewrites references and colours, in an attribute or a style. */
static void
append_value (PsSvgWriter *writer, const char *text)
{
  while (*text != '\0')
    if (g_str_has_prefix (text, "url(#"))
      {
        g_autofree char *id = g_strndup (text + 5, strcspn (text + 5, ")"));

        g_string_append_printf (writer->out, "url(#%s", rename_id (writer, id));
        text += 5 + strlen (id);
      }
    else if (g_str_has_prefix (text, "rgb("))
      {
        g_string_append_c (writer->out, '#');
        for (guint channel = 0; channel < 3; channel++)
          {
            text += strcspn (text, "(,") + 1;
            g_string_append_printf (writer->out, "%02lx",
                                    (unsigned long) lround (g_ascii_strtod (text, NULL) * 2.55));
          }
        text += strcspn (text, ")") + 1;
      }
    else
      g_string_append_c (writer->out, *text++);
}

static void
append_style (PsSvgWriter *writer, const char *style)
{
  static const char *const defaults[] = {
    "",
    "stroke:none",
    "fill-rule:nonzero",
    "fill-opacity:1",
    "stroke-opacity:1",
    "stroke-linecap:butt",
    "stroke-linejoin:miter",
    NULL,
  };
  g_auto (GStrv) properties = g_strsplit (style, ";", -1);

  for (guint i = 0; properties[i] != NULL; i++)
    if (!g_strv_contains (defaults, g_strstrip (properties[i])))
      {
        append_value (writer, properties[i]);
        g_string_append_c (writer->out, ';');
      }
}

static void
define_letter (PsSvgWriter *writer, const char *outline)
{
  const char *id = g_hash_table_lookup (writer->letters, outline);

  if (id == NULL && *outline != '\0')
    {
      id = g_strdup_printf ("s%x", writer->n_ids++);
      g_hash_table_insert (writer->letters, g_strdup (outline), (char *) id);
      g_string_append_printf (writer->letter_defs, "<path id=\"%s\" d=\"", id);
      append_geometry (writer->letter_defs, outline);
      g_string_append (writer->letter_defs, "\"/>\n");
    }

  g_hash_table_insert (writer->ids, g_strdup (writer->symbol), g_strdup (id));
}

static void
append_attribute (PsSvgWriter *writer, const char *name, const char *value)
{
  static const char *const geometry[] = { "d", "x", "y", NULL };

  g_string_append_printf (writer->out, " %s=\"", name);
  if (g_str_equal (name, "id"))
    g_string_append (writer->out, rename_id (writer, value));
  else if (g_str_equal (name, "xlink:href") && *value == '#')
    g_string_append_printf (writer->out, "#%s", rename_id (writer, value + 1));
  else if (g_str_equal (name, "style"))
    append_style (writer, value);
  else if (g_strv_contains (geometry, name))
    append_geometry (writer->out, value);
  else
    append_value (writer, value);
  g_string_append_c (writer->out, '"');
}

/* These never have children. */
static gboolean
is_leaf (const char *element)
{
  return g_strv_contains ((const char *const[]){ "path", "use", "rect", "stop", "image", NULL },
                          element);
}

static void
start_element (GMarkupParseContext *context, const char *element, const char **names,
               const char **values, gpointer user_data, GError **error)
{
  PsSvgWriter *writer = user_data;
  const char *target = ps_text_find_attribute (names, values, "xlink:href");

  if (g_str_equal (element, "symbol"))
    writer->symbol = g_strdup (ps_text_find_attribute (names, values, "id"));
  else if (writer->symbol != NULL && g_str_equal (element, "path"))
    define_letter (writer, ps_text_find_attribute (names, values, "d"));

  if (writer->symbol != NULL || g_str_equal (element, "svg")
      || (g_str_has_prefix (target, "#glyph")
          && g_hash_table_lookup (writer->ids, target + 1) == NULL))
    return;

  g_string_append_printf (writer->out, "<%s", element);
  for (guint i = 0; names[i] != NULL; i++)
    append_attribute (writer, names[i], values[i]);
  g_string_append (writer->out, is_leaf (element) ? "/>" : ">");
}

static void
end_element (GMarkupParseContext *context, const char *element, gpointer user_data, GError **error)
{
  PsSvgWriter *writer = user_data;

  if (g_str_equal (element, "symbol"))
    g_clear_pointer (&writer->symbol, g_free);
  else if (writer->symbol == NULL && !is_leaf (element) && !g_str_equal (element, "svg"))
    g_string_append_printf (writer->out, "</%s>\n", element);
}

static cairo_status_t
parse_chunk (void *closure, const unsigned char *data, unsigned int length)
{
  return g_markup_parse_context_parse (closure, (const char *) data, length, NULL)
             ? CAIRO_STATUS_SUCCESS
             : CAIRO_STATUS_WRITE_ERROR;
}

void
ps_svg_writer_draw (PsSvgWriter *writer, PsChart *chart, double width, double height, GString *svg)
{
  static const GMarkupParser parser = { start_element, end_element };
  g_autoptr (GMarkupParseContext) context = g_markup_parse_context_new (&parser, 0, writer, NULL);
  cairo_surface_t *surface =
      cairo_svg_surface_create_for_stream (parse_chunk, context, width, height);
  cairo_t *cr = cairo_create (surface);

  writer->out = svg;
  g_hash_table_remove_all (writer->ids);

  ps_chart_draw (chart, cr);
  cairo_destroy (cr);
  cairo_surface_finish (surface);
  g_warn_if_fail (cairo_surface_status (surface) == CAIRO_STATUS_SUCCESS);
  cairo_surface_destroy (surface);
}

void
ps_svg_writer_append_letters (const PsSvgWriter *writer, GString *svg)
{
  g_string_append_printf (svg, "<defs>\n%s</defs>\n", writer->letter_defs->str);
}
