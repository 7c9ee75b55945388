/* From pooling nodes to layers, and files that are damaged or past a limit. */

#include "engine/formats/onnx/ps-onnx.h"
#include "engine/ps-error.h"
#include "tests/support/ps-test-errors.h"
#include "tests/support/ps-test-onnx.h"

/* Takes `model`. `dim` may be NULL. */
static PsLayers *
try_to_read (GBytes *model, const char *dim, guint size, GError **error)
{
  g_autoptr (GBytes) bytes = model;
  g_autoptr (PsLayers) layers = ps_layers_new (PS_SOURCE_ONNX);
  g_autoptr (GHashTable) dims = g_hash_table_new (g_str_hash, g_str_equal);

  if (dim != NULL)
    g_hash_table_insert (dims, (gpointer) dim, GUINT_TO_POINTER (size));

  return ps_onnx_read (bytes, dims, layers, NULL, error) ? g_steal_pointer (&layers) : NULL;
}

static PsLayers *
read_with (const char *statements, const char *dim, guint size)
{
  g_autoptr (GError) error = NULL;
  PsLayers *layers = try_to_read (ps_test_onnx_model (statements), dim, size, &error);

  g_assert_no_error (error);

  return layers;
}

static void
assert_refused (GBytes *model, PsError code)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (try_to_read (model, NULL, 0, &error));
  g_assert_error (error, PS_ERROR, (int) code);
}

static void
test_attributes_become_the_problem (void)
{
  g_autoptr (PsLayers) layers =
      read_with ("input x 10 2,6,10,13 ;"
                 " a = AveragePool x kernel_shape=[3,2] strides=[2,3] dilations=[1,2] "
                 "pads=[1,0,0,1] ceil_mode=1 count_include_pad=1 ;"
                 " m,i = MaxPool a kernel_shape=[2,2] ;"
                 " g = GlobalAveragePool m ;",
                 NULL, 0);
  const PsProblem *average = &ps_layers_get (layers, 0)->problem;
  const PsProblem *max = &ps_layers_get (layers, 1)->problem;
  const PsProblem *global = &ps_layers_get (layers, 2)->problem;
  const PsAxis axes[] = { { 10, 3, 2, 1, 1, 0 }, { 13, 2, 3, 2, 0, 1 } };
  const PsAxis whole[] = { { 4, 4, 1, 1 }, { 4, 4, 1, 1 } };

  g_assert_cmpmem (average->axes, average->n_dims * sizeof (PsAxis), axes, sizeof axes);
  g_assert_true (average->type == PS_POOL_AVG && average->dtype == PS_DTYPE_HALF);
  g_assert_true (average->batch == 2 && average->channels == 6);
  g_assert_true (average->ceil_mode && average->count_include_pad && !average->wants_indices);
  g_assert_true (max->type == PS_POOL_MAX && max->wants_indices);
  g_assert_cmpmem (global->axes, global->n_dims * sizeof (PsAxis), whole, sizeof whole);
  g_assert_cmpstr (global->name, ==, "g");
}

static void
test_auto_pad (void)
{
  static const struct
  {
    const char *attributes;
    gint64 pad_lower, pad_upper, n_out;
  } cases[] = {
    { "kernel_shape=[4] auto_pad=SAME_UPPER", 1, 2, 10 },
    { "kernel_shape=[4] auto_pad=SAME_LOWER", 2, 1, 10 },
    { "kernel_shape=[3] dilations=[2] strides=[3] auto_pad=SAME_UPPER", 2, 2, 4 },
    { "kernel_shape=[1] strides=[6] auto_pad=SAME_UPPER ceil_mode=1", 0, 0, 2 },
    { "kernel_shape=[3] strides=[2] auto_pad=VALID ceil_mode=1 pads=[1,1]", 0, 0, 4 },
    { "kernel_shape=[3] strides=[2] auto_pad=NOTSET ceil_mode=1", 0, 0, 5 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *statements =
          g_strdup_printf ("input x 1 1,1,10 ; y = MaxPool x %s ;", cases[i].attributes);
      g_autoptr (PsLayers) layers = read_with (statements, NULL, 0);
      const PsLayer *layer = ps_layers_get (layers, 0);

      g_assert_cmpstr (ps_message_get_text (layer->unsupported), ==, NULL);
      g_assert_cmpint (layer->problem.axes[0].pad_lower, ==, cases[i].pad_lower);
      g_assert_cmpint (layer->problem.axes[0].pad_upper, ==, cases[i].pad_upper);
      g_assert_cmpint (g_array_index (layer->output_shape, gint64, 2), ==, cases[i].n_out);
    }
}

static void
test_only_dependent_layers_are_unsupported (void)
{
  g_autoptr (PsLayers) layers =
      read_with ("input x 1 1,4,8,8 ; u = Mystery x ; a = GlobalMaxPool u ; b = GlobalMaxPool x ;"
                 " q = Cast x to=2 ; c = GlobalMaxPool q ; d = MaxPool x kernel_shape=[2] ;"
                 " v = Unsqueeze x axes=[0,1,2] ; e = GlobalMaxPool v ;",
                 NULL, 0);

  ps_assert_contains (ps_message_get_text (ps_layers_get (layers, 0)->unsupported), "Mystery");
  g_assert_cmpstr (ps_message_get_text (ps_layers_get (layers, 1)->unsupported), ==, NULL);
  ps_assert_contains (ps_message_get_text (ps_layers_get (layers, 2)->unsupported), "uint8");
  ps_assert_contains (ps_message_get_text (ps_layers_get (layers, 2)->unsupported), "--data-type");
  ps_assert_contains (ps_message_get_text (ps_layers_get (layers, 3)->unsupported), "do not fit");
  ps_assert_contains (ps_message_get_text (ps_layers_get (layers, 4)->unsupported), "5 dimensions");
}

static void
test_symbolic_dimensions (void)
{
  const char *statements =
      "input x 1 N,4,side,side ; input z 1 -1,4,8 ; a = GlobalMaxPool x ; b = GlobalMaxPool z ;";
  g_autoptr (PsLayers) open = read_with (statements, "z.0", 5);
  g_autoptr (PsLayers) set = read_with (statements, "side", 32);
  const PsSymbolicDim *batch = g_ptr_array_index (set->dims, 0);
  const PsSymbolicDim *side = g_ptr_array_index (set->dims, 1);
  g_autoptr (GError) error = NULL;

  ps_assert_contains (ps_message_get_text (ps_layers_get (open, 0)->unsupported), "--dim side=");
  g_assert_cmpuint (ps_layers_get (open, 1)->problem.batch, ==, 5);
  g_assert_cmpuint (ps_layers_get (set, 0)->problem.batch, ==, 1);
  g_assert_cmpuint (ps_layers_get (set, 0)->problem.axes[1].size, ==, 32);
  g_assert_cmpuint (set->dims->len, ==, 3);
  g_assert_true (g_str_equal (batch->name, "N") && batch->value == 1 && batch->assumed);
  g_assert_true (side->value == 32 && !side->assumed);

  g_assert_null (try_to_read (ps_test_onnx_model (statements), "sied", 32, &error));
  g_assert_error (error, PS_ERROR, PS_ERROR_VALUE);
  ps_assert_contains (error->message, "“side”");
}

static void
test_each_call_of_a_function_is_a_layer (void)
{
  g_autoptr (PsLayers) layers =
      read_with ("function my:Down a pool { pool = MaxPool a kernel_shape=@k strides=@k ; } ;"
                 " input x 1 1,4,24 ; first = my:Down x k=[2] ; second = my:Down first k=[3] ;",
                 NULL, 0);

  g_assert_cmpuint (layers->layers->len, ==, 2);
  g_assert_cmpstr (ps_layers_get (layers, 1)->node, ==, "second/pool");
  g_assert_cmpuint (ps_layers_get (layers, 1)->problem.axes[0].size, ==, 12);
  g_assert_cmpuint (ps_layers_get (layers, 1)->problem.axes[0].kernel, ==, 3);
}

static void
test_layers_know_their_neighbours (void)
{
  g_autoptr (PsLayers) layers = read_with (
      "input x 1 1,4,8 ; a = MaxPool x kernel_shape=[3] ; same = Identity a ; r = Relu a ;"
      " b = MaxPool same kernel_shape=[3] ; c = MaxPool x kernel_shape=[1] ;"
      " d = MaxPool r kernel_shape=[1] strides=[2] ;",
      NULL, 0);
  const PsLayer *a = ps_layers_get (layers, 0);
  const PsLayer *b = ps_layers_get (layers, 1);
  const PsLayer *c = ps_layers_get (layers, 2);
  const PsLayer *d = ps_layers_get (layers, 3);

  g_assert_true (a->feeder == NULL && b->feeder == a && c->feeder == NULL && d->feeder == NULL);
  g_assert_cmpuint (a->input_id, ==, c->input_id);
  g_assert_cmpuint (b->input_id, !=, d->input_id);
  g_assert_true (ps_layer_is_removed (c, &c->problem));
  g_assert_false (ps_layer_is_removed (a, &a->problem) || ps_layer_is_removed (d, &d->problem));
}

static void
test_large_constant_keeps_its_shape (void)
{
  g_autoptr (GString) statements = g_string_new ("floats w 0");

  for (guint i = 1; i < 600; i++)
    g_string_append (statements, ",1");
  g_string_append (statements, " ; ints n 1,6,-1 ; x = Reshape w,n ; y = GlobalMaxPool x ;");

  g_autoptr (PsLayers) layers = read_with (statements->str, NULL, 0);

  g_assert_cmpuint (ps_layers_get (layers, 0)->problem.axes[0].size, ==, 100);
}

static void
test_damaged_files (void)
{
  g_autoptr (GBytes) whole = ps_test_onnx_model ("input x 1 1,4,8 ; y = GlobalMaxPool x ;");
  static const char two_graphs[] = "\x3a\x00\x3a\x00";
  static const char foreign[] = "\x89PNG\r\n\x1a\n";

  for (gsize length = 0; length < g_bytes_get_size (whole); length++)
    assert_refused (g_bytes_new_from_bytes (whole, 0, length), PS_ERROR_PARSE);
  assert_refused (g_bytes_new_static (two_graphs, sizeof two_graphs - 1), PS_ERROR_PARSE);
  assert_refused (g_bytes_new_static (foreign, sizeof foreign - 1), PS_ERROR_PARSE);
}

static void
test_nesting_is_limited (void)
{
  g_autoptr (PsLayers) layers = try_to_read (ps_test_onnx_nested_model (32), NULL, 0, NULL);

  g_assert_nonnull (layers);
  assert_refused (ps_test_onnx_nested_model (33), PS_ERROR_LIMIT);
  assert_refused (ps_test_onnx_nested_model (20000), PS_ERROR_LIMIT);
  assert_refused (ps_test_onnx_model ("function my:F a b { b = my:F a ; } ; y = my:F - ;"),
                  PS_ERROR_LIMIT);
}

static void
test_work_is_limited (void)
{
  g_autoptr (GString) doubling = g_string_new ("y = my:F0 - ;");
  g_autoptr (GByteArray) graph = g_byte_array_new ();
  GByteArray *crowded = g_byte_array_new ();

  for (guint i = 0; i < 30; i++)
    g_string_append_printf (doubling, " function my:F%u a c { b = my:F%u a ; c = my:F%u b ; } ;", i,
                            i + 1, i + 1);
  assert_refused (ps_test_onnx_model (doubling->str), PS_ERROR_LIMIT);

  for (guint i = 0; i < 1000000; i++)
    ps_test_wire_add_header (graph, 1, 0);
  ps_test_wire_add_bytes (crowded, 7, graph->data, graph->len);
  assert_refused (g_byte_array_free_to_bytes (crowded), PS_ERROR_LIMIT);
}

static void
test_cancellation (void)
{
  g_autoptr (GBytes) model = ps_test_onnx_model ("input x 1 1,4,8 ;");
  g_autoptr (PsLayers) layers = ps_layers_new (PS_SOURCE_ONNX);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_false (ps_onnx_read (model, NULL, layers, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/onnx/attributes-become-the-problem", test_attributes_become_the_problem);
  g_test_add_func ("/onnx/auto-pad", test_auto_pad);
  g_test_add_func ("/onnx/only-dependent-layers-are-unsupported",
                   test_only_dependent_layers_are_unsupported);
  g_test_add_func ("/onnx/symbolic-dimensions", test_symbolic_dimensions);
  g_test_add_func ("/onnx/each-call-of-a-function-is-a-layer",
                   test_each_call_of_a_function_is_a_layer);
  g_test_add_func ("/onnx/layers-know-their-neighbours", test_layers_know_their_neighbours);
  g_test_add_func ("/onnx/large-constant-keeps-its-shape", test_large_constant_keeps_its_shape);
  g_test_add_func ("/onnx/damaged-files", test_damaged_files);
  g_test_add_func ("/onnx/nesting-is-limited", test_nesting_is_limited);
  g_test_add_func ("/onnx/work-is-limited", test_work_is_limited);
  g_test_add_func ("/onnx/cancellation", test_cancellation);

  return g_test_run ();
}
