#include "config.h"

#include "engine/formats/onnx/ps-onnx-splice.h"

#include <sys/mman.h>

#define MODEL_GRAPH 7
#define GRAPH_NODE 1
#define BLOCK_BYTES ((gsize) 4 << 20) /* a multiple of any page size */

static PsWireCursor
get_contents (GMappedFile *file)
{
  const guint8 *data = (const guint8 *) g_mapped_file_get_contents (file);

  return (PsWireCursor){ data, data + g_mapped_file_get_length (file) };
}

static PsWireField
find_graph (GMappedFile *file)
{
  PsWireCursor cursor = get_contents (file);
  PsWireField field = { 0 };

  while (field.number != MODEL_GRAPH && ps_wire_read_field (&cursor, &field))
    continue;

  return field;
}

GArray *
ps_onnx_splice_find_nodes (GMappedFile *file)
{
  GArray *nodes = g_array_new (FALSE, FALSE, sizeof (PsWireField));
  PsWireCursor cursor = find_graph (file).contents;
  PsWireField field;

  while (ps_wire_read_field (&cursor, &field))
    if (field.number == GRAPH_NODE)
      g_array_append_val (nodes, field);

  return nodes;
}

typedef struct
{
  PsWireCursor file;
  const guint8 *copied; /* how far the file is copied or replaced */
  GOutputStream *stream;
  GCancellable *cancellable;
} Copier;

static gboolean
copy_until (Copier *copier, const guint8 *end, GError **error)
{
  while (copier->copied < end)
    {
      gsize into_block = (gsize) (copier->copied - copier->file.at) % BLOCK_BYTES;
      gsize length = MIN ((gsize) (end - copier->copied), BLOCK_BYTES - into_block);

      if (!g_output_stream_write_all (copier->stream, copier->copied, length, NULL,
                                      copier->cancellable, error))
        return FALSE;

      madvise ((void *) (copier->copied - into_block), into_block + length, MADV_DONTNEED);
      copier->copied += length;
    }

  return TRUE;
}

static gboolean
replace (Copier *copier, PsWireCursor old, gconstpointer data, gsize length, GError **error)
{
  if (!copy_until (copier, old.at, error))
    return FALSE;

  copier->copied = old.end;

  return length == 0
         || g_output_stream_write_all (copier->stream, data, length, NULL, copier->cancellable,
                                       error);
}

gboolean
ps_onnx_splice (GMappedFile *file, const GArray *nodes, GBytes *const *replacements,
                GOutputStream *stream, GCancellable *cancellable, GError **error)
{
  Copier copier = { get_contents (file), get_contents (file).at, stream, cancellable };
  PsWireField graph = find_graph (file);
  guint64 length = graph.contents.end - graph.contents.at;
  g_autoptr (GByteArray) header = g_byte_array_new ();

  for (guint i = 0; i < nodes->len; i++)
    {
      const PsWireField *node = &g_array_index (nodes, PsWireField, i);

      if (replacements[i] != NULL)
        length = length - (node->contents.end - node->start) + g_bytes_get_size (replacements[i]);
    }

  ps_wire_add_header (header, MODEL_GRAPH, length);
  if (!replace (&copier, (PsWireCursor){ graph.start, graph.contents.at }, header->data,
                header->len, error))
    return FALSE;

  for (guint i = 0; i < nodes->len; i++)
    {
      const PsWireField *node = &g_array_index (nodes, PsWireField, i);

      if (replacements[i] != NULL
          && !replace (&copier, (PsWireCursor){ node->start, node->contents.end },
                       g_bytes_get_data (replacements[i], NULL), g_bytes_get_size (replacements[i]),
                       error))
        return FALSE;
    }

  return copy_until (&copier, copier.file.end, error);
}
