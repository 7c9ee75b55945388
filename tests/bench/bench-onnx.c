/* Lists the layers of a generated 500 MB model with inline weights, and refuses one with 20,000
 * nested subgraphs. The file has just been written, so it is in the page cache. */

#include <glib/gstdio.h>
#include <sys/resource.h>

#include "engine/formats/source/ps-source.h"
#include "tests/support/ps-test-onnx.h"

#define N_LAYERS 212
#define WEIGHT_BYTES (256 * 256 * 3 * 3 * 4)

static void
write_message (FILE *file, const GByteArray *message)
{
  g_assert_cmpuint (fwrite (message->data, 1, message->len, file), ==, message->len);
}

/* One of the graph's initializers. Every one has the same length. */
static GByteArray *
make_weights (guint layer)
{
  static const gint64 dims[] = { 256, 256, 3, 3 };
  g_autofree char *name = g_strdup_printf ("w%03u", layer);
  g_autofree char *data = g_strnfill (WEIGHT_BYTES, 0x3c);
  g_autoptr (GByteArray) tensor = g_byte_array_new ();
  GByteArray *field = g_byte_array_new ();

  for (gsize d = 0; d < G_N_ELEMENTS (dims); d++)
    ps_test_wire_add_int (tensor, 1, dims[d]);
  ps_test_wire_add_int (tensor, 2, 1);
  ps_test_wire_add_bytes (tensor, 8, name, strlen (name));
  ps_test_wire_add_bytes (tensor, 9, data, WEIGHT_BYTES);
  ps_test_wire_add_bytes (field, 5, tensor->data, tensor->len);

  return field;
}

/* Returns the file's size. */
static long
write_model (FILE *file)
{
  g_autoptr (GString) statements = g_string_new ("input x0 1 1,256,56,56 ;");
  g_autoptr (GByteArray) header = g_byte_array_new ();
  g_autoptr (GByteArray) first = make_weights (0);

  for (guint i = 0; i < N_LAYERS; i++)
    g_string_append_printf (statements,
                            " c%u = Conv x%u,w%03u pads=[1,1,1,1] ;"
                            " x%u = MaxPool c%u kernel_shape=[3,3] pads=[1,1,1,1] ;",
                            i, i, i, i + 1, i);

  g_autoptr (GByteArray) graph = ps_test_onnx_graph (statements->str);

  ps_test_wire_add_int (header, 1, 9);
  ps_test_wire_add_header (header, 7, graph->len + (guint64) N_LAYERS * first->len);
  write_message (file, header);
  write_message (file, graph);
  for (guint i = 0; i < N_LAYERS; i++)
    {
      g_autoptr (GByteArray) weights = make_weights (i);

      write_message (file, weights);
    }

  return ftell (file);
}

int
main (void)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *path = NULL;
  FILE *file = fdopen (g_file_open_tmp ("poolscope-XXXXXX.onnx", &path, NULL), "wb");
  double size_mb = (double) write_model (file) / 1e6;
  struct rusage usage;

  g_assert_no_errno (fclose (file));

  g_autoptr (GTimer) timer = g_timer_new ();
  g_autoptr (PsLayers) layers = ps_source_load_path (path, NULL, NULL, &error);
  double seconds = g_timer_elapsed (timer, NULL);

  getrusage (RUSAGE_SELF, &usage);
  g_unlink (path);
  g_assert_no_error (error);
  g_assert_cmpuint (layers->layers->len, ==, N_LAYERS);
  g_assert_cmpstr (ps_message_get_text (ps_layers_get (layers, N_LAYERS - 1)->unsupported), ==,
                   NULL);

  double peak_share = (double) usage.ru_maxrss * 1024 / 1e6 / size_mb;
  g_autoptr (GBytes) nested = ps_test_onnx_nested_model (20000);

  g_timer_start (timer);
  g_assert_null (ps_source_load_bytes (nested, NULL, NULL, NULL));

  double nested_seconds = g_timer_elapsed (timer, NULL);

  g_print ("%.0f MB model, time to list its layers: %.3f s (target: under 2 s)\n", size_mb,
           seconds);
  g_print ("%.0f MB model, peak memory: %.3f times its size (target: at most 1.2)\n", size_mb,
           peak_share);
  g_print ("20,000 nested subgraphs, time to refuse: %.4f s (target: under 1 s)\n", nested_seconds);

  return seconds < 2 && peak_share <= 1.2 && nested_seconds < 1 ? 0 : 1;
}
