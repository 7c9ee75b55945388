/* A .npy file is a magic string, a version, the length of a header, the header (a Python dictionary
 * with `descr`, `fortran_order` and `shape`), and the values. Reading streams, and allocates only
 * what the wanted shape needs, so no header can ask for more. */

#include "config.h"

#include "sim/execute/ps-npy.h"

#include "engine/ps-error.h"

#include <glib/gi18n-lib.h>

#define MAGIC "\x93NUMPY"
#define MAGIC_BYTES 6
#define MAX_HEADER_BYTES 65535
#define MAX_RANK 64 /* NumPy's own */
#define CHUNK_BYTES 65536

typedef struct
{
  guint item_bytes;
  gboolean is_big_endian;
  gboolean is_fortran;
  guint rank;
  guint64 sizes[MAX_RANK];
} Header;

static gboolean
refuse_header (GError **error)
{
  g_set_error_literal (
      error, PS_ERROR, PS_ERROR_PARSE,
      _ ("The .npy header is damaged or cut short. Save the tensor again with numpy.save()."));
  return FALSE;
}

static gboolean
read_header_bytes (GInputStream *stream, gpointer bytes, gsize size, GCancellable *cancellable,
                   GError **error)
{
  gsize n_read;

  return g_input_stream_read_all (stream, bytes, size, &n_read, cancellable, error)
         && (n_read == size || refuse_header (error));
}

static char *
read_header_text (GInputStream *stream, GCancellable *cancellable, GError **error)
{
  guint8 start[MAGIC_BYTES] = { 0 };
  guint8 version[2];
  guint32 length = 0;
  gsize n_read;

  if (!g_input_stream_read_all (stream, start, sizeof start, &n_read, cancellable, error))
    return NULL;

  if (memcmp (start, MAGIC, MAGIC_BYTES) != 0)
    {
      g_set_error_literal (
          error, PS_ERROR, PS_ERROR_PARSE,
          n_read == 0 ? _ ("The file is empty. Save the tensor again with numpy.save().")
          : memcmp (start, "PK", 2) == 0
              ? _ (
                  "This is an archive, such as .npz or .pt. Save the one tensor with numpy.save().")
              : _ ("This is not a .npy file. Save the tensor with numpy.save()."));
      return NULL;
    }

  if (!read_header_bytes (stream, version, sizeof version, cancellable, error))
    return NULL;

  if (version[0] < 1 || version[0] > 3)
    {
      g_set_error (error, PS_ERROR, PS_ERROR_UNSUPPORTED,
                   _ ("This .npy file is of version %u, and Poolscope reads versions 1 to 3. Save "
                      "the tensor again with numpy.save()."),
                   version[0]);
      return NULL;
    }

  if (!read_header_bytes (stream, &length, version[0] == 1 ? 2 : 4, cancellable, error))
    return NULL;

  length = GUINT32_FROM_LE (length);
  if (length > MAX_HEADER_BYTES)
    {
      refuse_header (error);
      return NULL;
    }

  g_autofree char *text = g_malloc0 (length + 1);

  return read_header_bytes (stream, text, length, cancellable, error) ? g_steal_pointer (&text)
                                                                      : NULL;
}

/* The first group of `value_pattern` after a key of the dictionary, or NULL. */
static char *
find_value (const char *text, const char *key, const char *value_pattern)
{
  g_autofree char *pattern = g_strconcat ("['\"]", key, "['\"]\\s*+:\\s*+", value_pattern, NULL);
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  return g_regex_match (regex, text, 0, &match) ? g_match_info_fetch (match, 1) : NULL;
}

static gboolean
parse_sizes (const char *text, Header *header)
{
  g_auto (GStrv) words = g_strsplit (text, ",", MAX_RANK);

  for (guint i = 0; words[i] != NULL; i++)
    {
      /* Python 2 marked long integers, and a tuple may end in a comma. */
      const char *word = g_strstrip (g_strdelimit (words[i], "L", ' '));

      if (*word == '\0' && words[i + 1] == NULL)
        break;
      if (!g_ascii_string_to_unsigned (word, 10, 0, G_MAXUINT64, &header->sizes[header->rank++],
                                       NULL))
        return FALSE;
    }

  return TRUE;
}

static gboolean
parse_header (const char *text, Header *header, GError **error)
{
  g_autofree char *type = find_value (text, "descr", "['\"]?([<>|=\\[\\]A-Za-z0-9]{1,20})");
  g_autofree char *order = find_value (text, "fortran_order", "(True|False)");
  g_autofree char *sizes = find_value (text, "shape", "\\(([^()]*+)\\)");

  if (type == NULL || order == NULL || sizes == NULL || !parse_sizes (sizes, header))
    return refuse_header (error);

  const char *code = strchr ("<>|=", type[0]) != NULL ? type + 1 : type;

  if (!g_strv_contains ((const char *const[]){ "f2", "f4", "f8", NULL }, code))
    {
      g_set_error (
          error, PS_ERROR, PS_ERROR_UNSUPPORTED,
          _ ("The tensor’s type is “%s”, and Poolscope reads float16, float32 and float64. "
             "Convert it with astype(\"float32\")."),
          type[0] == '[' ? "[…]" : type);
      return FALSE;
    }

  header->item_bytes = code[1] - '0';
  header->is_big_endian = type[0] == '>' || (type[0] != '<' && G_BYTE_ORDER == G_BIG_ENDIAN);
  header->is_fortran = g_str_equal (order, "True");
  return TRUE;
}

static double
decode_item (const Header *header, const guint8 *item)
{
  guint64 bits = 0;
  double value;

  for (guint i = 0; i < header->item_bytes; i++)
    bits = bits << 8 | item[header->is_big_endian ? i : header->item_bytes - 1 - i];

  if (header->item_bytes == 2)
    return ps_half_to_float (bits);
  if (header->item_bytes == 4)
    return ps_float_from_bits (bits);

  memcpy (&value, &bits, sizeof value);
  return value;
}

/* Where the file's nth value goes. In Fortran order the first index runs fastest. */
static guint64
row_major_index (const Header *header, guint64 n)
{
  guint64 index = 0;

  if (!header->is_fortran)
    return n;

  for (guint d = 0; d < header->rank; d++)
    {
      index = index * header->sizes[d] + n % header->sizes[d];
      n /= header->sizes[d];
    }

  return index;
}

static gboolean
read_values (GInputStream *stream, const Header *header, PsTensor *tensor,
             GCancellable *cancellable, GError **error)
{
  g_autofree guint8 *chunk = g_malloc (CHUNK_BYTES);
  guint64 total = tensor->n_elements * header->item_bytes;
  guint64 n = 0;

  for (guint64 done = 0; done < total; done += CHUNK_BYTES)
    {
      gsize size = MIN (CHUNK_BYTES, total - done);
      gsize n_read;

      if (!g_input_stream_read_all (stream, chunk, size, &n_read, cancellable, error))
        return FALSE;

      if (n_read < size)
        {
          g_set_error (error, PS_ERROR, PS_ERROR_PARSE,
                       _ ("The file is cut short: its shape needs %llu bytes of values, but it has "
                          "%llu. Copy or save it again."),
                       (unsigned long long) total, (unsigned long long) done + n_read);
          return FALSE;
        }

      for (gsize at = 0; at < size; at += header->item_bytes)
        if (!ps_tensor_import (tensor, row_major_index (header, n++),
                               decode_item (header, chunk + at), error))
          return FALSE;
    }

  return TRUE;
}

PsTensor *
ps_npy_read (GInputStream *stream, const PsShape *shape, PsDType dtype, GCancellable *cancellable,
             GError **error)
{
  g_autofree char *text = read_header_text (stream, cancellable, error);
  Header header = { 0 };

  if (text == NULL || !parse_header (text, &header, error)
      || !ps_tensor_check_sizes (header.sizes, header.rank, shape, error))
    return NULL;

  g_autoptr (PsTensor) tensor = ps_tensor_new (shape, dtype, error);

  if (tensor == NULL || !read_values (stream, &header, tensor, cancellable, error))
    return NULL;

  return g_steal_pointer (&tensor);
}

PsTensor *
ps_npy_load (GFile *file, const PsShape *shape, PsDType dtype, GCancellable *cancellable,
             GError **error)
{
  g_autoptr (GFileInputStream) stream = g_file_read (file, cancellable, error);

  if (stream == NULL)
    return NULL;

  PsTensor *tensor = ps_npy_read (G_INPUT_STREAM (stream), shape, dtype, cancellable, error);
  g_autofree char *name = g_file_get_parse_name (file);

  if (tensor == NULL)
    g_prefix_error (error, "%s: ", name);

  return tensor;
}

gboolean
ps_npy_write (const PsTensor *tensor, GOutputStream *stream, GCancellable *cancellable,
              GError **error)
{
  const gsize prefix_bytes = MAGIC_BYTES + 4;
  g_autoptr (GString) header = g_string_new_len (MAGIC "\1\0\0\0", prefix_bytes);
  guint64 sizes[PS_MAX_DIMS + 2];
  guint rank = ps_tensor_get_sizes (tensor, sizes);

  g_string_append_printf (header, "{'descr': '%cf%u', 'fortran_order': False, 'shape': (",
                          G_BYTE_ORDER == G_BIG_ENDIAN ? '>' : '<',
                          ps_dtype_size_bytes (tensor->dtype));
  for (guint d = 0; d < rank; d++)
    g_string_append_printf (header, "%s%" G_GUINT64_FORMAT, d > 0 ? ", " : "", sizes[d]);
  g_string_append (header, "), }");

  /* Values start at a multiple of 64 bytes. */
  while (header->len % 64 != 63)
    g_string_append_c (header, ' ');
  g_string_append_c (header, '\n');

  guint16 length = GUINT16_TO_LE (header->len - prefix_bytes);

  memcpy (header->str + prefix_bytes - sizeof length, &length, sizeof length);

  return g_output_stream_write_all (stream, header->str, header->len, NULL, cancellable, error)
         && g_output_stream_write_all (stream, tensor->data, ps_tensor_size_bytes (tensor), NULL,
                                       cancellable, error);
}
