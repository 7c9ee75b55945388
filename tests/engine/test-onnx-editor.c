/* Recipes written into models. build-aux/check-rewrites runs such models in ONNX Runtime. */

#include <glib/gstdio.h>

#include "engine/formats/onnx/ps-onnx-editor.h"
#include "engine/formats/onnx/ps-onnx-wire.h"
#include "engine/formats/onnx/ps-onnx.h"
#include "engine/ps-error.h"
#include "engine/recipe/ps-recipe-text.h"
#include "tests/support/ps-test-errors.h"
#include "tests/support/ps-test-onnx.h"

#define X "input x 1 2,6,12,12 ; "
#define OPEN_X "input x 1 batch,6,side,side ; "
#define MAX_5 "y = MaxPool x kernel_shape=[5,5] pads=[2,2,2,2] ;"
#define SEPARATED "pool 1x5 pad 0x2; pool 5x1 pad 2x0"

typedef struct
{
  char *folder;
  char *path;
  PsLayers *layers;
  PsOnnxEditor *editor;
} Model;

static void
model_clear (Model *model)
{
  ps_onnx_editor_free (model->editor);
  ps_layers_unref (model->layers);
  g_remove (model->path);
  g_rmdir (model->folder);
  g_free (model->path);
  g_free (model->folder);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Model, model_clear)

/* A dimension called "side" is 12. */
static PsLayers *
read_layers (GBytes *bytes)
{
  g_autoptr (GHashTable) dims = g_hash_table_new (g_str_hash, g_str_equal);
  PsLayers *layers = ps_layers_new (PS_SOURCE_ONNX);
  g_autoptr (GError) error = NULL;

  if (memmem (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), "side", 4) != NULL)
    g_hash_table_insert (dims, (gpointer) "side", GUINT_TO_POINTER (12));
  ps_onnx_read (bytes, dims, layers, NULL, &error);
  g_assert_no_error (error);

  return layers;
}

/* Takes `contents`. */
static Model
open_model (GBytes *contents)
{
  g_autoptr (GBytes) bytes = contents;
  Model model = { g_dir_make_tmp (NULL, NULL), .layers = read_layers (bytes) };
  g_autoptr (GError) error = NULL;

  model.path = g_build_filename (model.folder, "model.onnx", NULL);
  g_file_set_contents_full (model.path, g_bytes_get_data (bytes, NULL),
                            (gssize) g_bytes_get_size (bytes), G_FILE_SET_CONTENTS_NONE, 0600,
                            NULL);
  model.editor = ps_onnx_editor_new (model.path, model.layers, NULL, &error);
  g_assert_no_error (error);

  return model;
}

static gboolean
try_edit (const Model *model, PsOnnxEdit edit, const char *recipe)
{
  PsProblem problem = ps_layers_get (model->layers, edit.layer)->problem;
  g_autoptr (GError) error = NULL;

  ps_recipe_parse (recipe, problem.n_dims, &problem.recipe, NULL, &error);
  g_assert_no_error (error);
  edit.problem = &problem;
  if (!ps_onnx_editor_can_express (model->editor, &edit, PS_PHASE_FWD))
    return FALSE;

  ps_onnx_editor_apply (model->editor, &edit);
  return TRUE;
}

static GBytes *
write_model (const Model *model)
{
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();

  g_assert_true (ps_onnx_editor_write (model->editor, stream, NULL, NULL));
  g_output_stream_close (stream, NULL, NULL);

  return g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (stream));
}

/* The operators, but for constants. */
static char *
list_ops (GBytes *bytes)
{
  g_autoptr (Onnx__Model) model = ps_onnx_model_new (bytes, NULL, NULL);
  GString *ops = g_string_new (NULL);

  for (gsize i = 0; i < model->graph->n_nodes; i++)
    if (!g_str_equal (model->graph->nodes[i]->op, "Constant"))
      g_string_append_printf (ops, " %s", model->graph->nodes[i]->op);

  return g_strchug (g_string_free (ops, FALSE));
}

typedef struct
{
  const char *name;
  const char *statements; /* whose first layer gives `y` */
  const char *recipe;
  const char *ops; /* NULL if it cannot be expressed */
} Case;

static const Case cases[] = {
  { "separated", X MAX_5, SEPARATED, "MaxPool MaxPool" },
  { "padded-maximum", X MAX_5, "pad 2; pool 5x5", "Pad MaxPool" },
  { "views", X MAX_5,
    "transpose 1,0; pool 1x5 pad 0x2; reshape 12x12x1; pool 5x1x1 pad 2x0x0; reshape 12x12; "
    "transpose 1,0",
    "Transpose MaxPool Reshape MaxPool Reshape Transpose" },
  { "truncation", X "y = MaxPool x kernel_shape=[5,5] strides=[5,5] ;",
    "pool 5x5 stride 5 pad 0/-2", "Slice MaxPool" },
  { "sums-cancel", X "y = AveragePool x kernel_shape=[5,5] pads=[2,2,2,2] count_include_pad=1 ;",
    "pool 1x5 sum pad 0x2; pool 5x1 sum pad 2x0; scale 1/25",
    "Pad Reshape AveragePool Pad Reshape AveragePool" },
  { "zeros-past-the-kernel",
    X "y = AveragePool x kernel_shape=[5,5] pads=[2,2,2,2] count_include_pad=1 ;",
    "pad 2; pool 1x5; pool 5x1", "Pad Reshape AveragePool AveragePool" },
  { "after-a-pad",
    X "ints n 0,0,2,2,0,0,2,2 ; p = Pad x,n ; y = AveragePool p kernel_shape=[5,5] ;",
    "pool 1x5; pool 5x1", "Pad Reshape AveragePool AveragePool" },
  { "sum", X "y = ReduceSum x axes=[2,3] keepdims=0 ;", "pool 1x12; pool 12x1",
    "AveragePool AveragePool Mul Squeeze" },
  { "channels-last", X "y = ReduceMax x axes=[1,2] ;", "pool 1x12; pool 6x1",
    "Transpose MaxPool MaxPool Transpose" },
  { "casts", "input x 10 2,6,12,12 ; y = GlobalAveragePool x ;",
    "cast float; pool 12x12; cast half", "Cast AveragePool Cast" },
  { "open-batch", "input x 1 batch,6,12,12 ; y = GlobalMaxPool x ;",
    "reshape 144; pool 144; reshape 1x1", "Reshape MaxPool Reshape" },
  { "open-field", OPEN_X MAX_5, "pool 3x3 pad 1; pool 3x3 pad 1", "MaxPool MaxPool" },

  { "patch", X MAX_5, SEPARATED " local" },
  { "option", X MAX_5, SEPARATED " float-partials" },
  { "window-of-padding", X MAX_5, "pool 1x1 pad 2; pool 5x5" },
  { "four-dimensions", X "y = GlobalMaxPool x ;", "reshape 3x4x3x4; pool 3x4x3x4; reshape 1x1" },
  { "factor-past-half", "input x 10 1,1,300,300 ; y = ReduceSum x axes=[2,3] ;",
    "pool 1x300; pool 300x1" },
  { "open-field-reshaped", OPEN_X MAX_5, "reshape 12x12; " SEPARATED },
  { "open-field-at-one-size", OPEN_X "y = MaxPool x kernel_shape=[5,5] strides=[5,5] ;",
    "pad 0/-2; pool 5x5 stride 5" },
};

static void
test_case (gconstpointer data)
{
  const Case *test = data;
  g_autofree char *statements = g_strconcat (
      test->statements, " ints a 0 ; u = Unsqueeze y,a ; probe = GlobalMaxPool u ;", NULL);
  g_auto (Model) model = open_model (ps_test_onnx_model (statements));

  g_assert_null (
      ps_onnx_editor_find_obstacle (model.editor, 0, &ps_layers_get (model.layers, 0)->problem));
  g_assert_cmpint (try_edit (&model, (PsOnnxEdit){ 0 }, test->recipe), ==, test->ops != NULL);
  if (test->ops == NULL)
    return;

  g_autoptr (GBytes) bytes = write_model (&model);
  g_autoptr (PsLayers) layers = read_layers (bytes);
  g_autofree char *ops = list_ops (bytes);
  g_autofree char *expected = g_strconcat (test->ops, " Unsqueeze GlobalMaxPool", NULL);
  const GArray *before = ps_layers_get (model.layers, 1)->input_shape;
  const GArray *after = ps_layers_get (layers, layers->layers->len - 1)->input_shape;

  g_assert_cmpstr (ops, ==, expected);
  g_assert_cmpmem (after->data, after->len * sizeof (gint64), before->data,
                   before->len * sizeof (gint64));
}

static void
test_obstacles_are_named (void)
{
  static const char *const obstacles[][2] = {
    { X "y,i = MaxPool x kernel_shape=[5,5] ;", "indices" },
    { X "q = Cast x to=3 ; y = MaxPool q kernel_shape=[5,5] ;", "int8" },
    { X "function my:F a b { b = GlobalMaxPool a ; } ; y = my:F x ;", "function" },
    { X "y = MaxPool x kernel_shape=[1,1] strides=[3,3] ceil_mode=1 ;", "disagree" },
    { OPEN_X "y = GlobalMaxPool x ;", "symbolic" },
    { OPEN_X "y = MaxPool x kernel_shape=[5,5] strides=[2,2] auto_pad=SAME_UPPER ;", "symbolic" },
    { "input x 1 batch,6,12 ; t = Transpose x ; y = GlobalMaxPool t ;", "symbolic" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (obstacles); i++)
    {
      g_auto (Model) model = open_model (ps_test_onnx_model (obstacles[i][0]));
      g_autoptr (PsMessage) obstacle =
          ps_onnx_editor_find_obstacle (model.editor, 0, &ps_layers_get (model.layers, 0)->problem);

      ps_assert_contains (ps_message_get_text (obstacle), obstacles[i][1]);
    }
}

static void
test_a_changed_layer_is_not_written (void)
{
  g_auto (Model) model = open_model (ps_test_onnx_model (X MAX_5));
  PsProblem problem = ps_layers_get (model.layers, 0)->problem;

  problem.batch = 64;
  problem.dtype = PS_DTYPE_HALF;
  g_assert_null (ps_onnx_editor_find_obstacle (model.editor, 0, &problem));
  problem.axes[0].kernel = 3;

  g_autoptr (PsMessage) obstacle = ps_onnx_editor_find_obstacle (model.editor, 0, &problem);

  ps_assert_contains (ps_message_get_text (obstacle), "changed");
}

static void
test_a_source_moves_up (void)
{
  g_auto (Model) model = open_model (ps_test_onnx_model (
      X "a = AveragePool x kernel_shape=[6,6] strides=[6,6] ; r = Relu a ;"
        " b = AveragePool x kernel_shape=[3,3] strides=[3,3] ; c = GlobalMaxPool r ;"));

  g_assert_true (ps_onnx_editor_can_share (model.editor, 1, 0));
  g_assert_false (ps_onnx_editor_can_share (model.editor, 1, 2));
  g_assert_true (try_edit (&model, (PsOnnxEdit){ .n_shared_steps = 1, .source = 1 },
                           "pool 3x3 stride 3; pool 2x2 stride 2"));

  g_autoptr (GBytes) bytes = write_model (&model);
  g_autoptr (PsLayers) layers = read_layers (bytes);
  g_autofree char *ops = list_ops (bytes);

  g_assert_cmpstr (ops, ==, "AveragePool AveragePool Relu GlobalMaxPool");
  g_assert_cmpstr (ps_layers_get (layers, 0)->node, ==, "b");
  g_assert_true (ps_layers_get (layers, 1)->feeder == ps_layers_get (layers, 0));
  g_assert_cmpuint (ps_layers_get (layers, 2)->problem.axes[0].size, ==, 2);
}

static guint
count_text (GBytes *bytes, const char *text)
{
  gsize size = 0;
  const char *data = g_bytes_get_data (bytes, &size);
  guint count = 0;

  for (const char *at = data; (at = memmem (at, data + size - at, text, strlen (text))) != NULL;
       at++)
    count++;

  return count;
}

/* The pool has a placement and a field that no schema knows, as have the graph and the model. */
static GBytes *
make_annotated_model (void)
{
  g_autoptr (GByteArray) graph = ps_test_onnx_graph (X "external e 4 ; y/MaxPool_1 = Relu x ;");
  g_autoptr (GByteArray) pool = ps_test_onnx_graph ("y = GlobalMaxPool x __ipu_number=1 ;");
  g_autoptr (GByteArray) opset = g_byte_array_new ();
  GByteArray *model = g_byte_array_new ();

  g_byte_array_remove_range (pool, 0, 2); /* the node's tag and length */
  ps_test_wire_add_bytes (pool, 90, "of-the-node", 11);
  ps_test_wire_add_bytes (graph, 1, pool->data, pool->len);
  ps_test_wire_add_bytes (graph, 91, "of-the-graph", 12);
  ps_test_wire_add_int (opset, 2, 11);
  ps_test_wire_add_bytes (model, 7, graph->data, graph->len);
  ps_test_wire_add_bytes (model, 92, "of-the-model", 12);
  ps_test_wire_add_bytes (model, 8, opset->data, opset->len);

  return g_byte_array_free_to_bytes (model);
}

static void
test_everything_else_is_kept (void)
{
  g_autoptr (GBytes) original = make_annotated_model ();
  g_auto (Model) model = open_model (g_bytes_ref (original));
  g_autoptr (GBytes) copy = write_model (&model);

  g_assert_true (g_bytes_equal (copy, original));
  g_assert_true (try_edit (&model, (PsOnnxEdit){ 0 }, "pool 1x12; pool 12x1"));

  g_autoptr (GBytes) bytes = write_model (&model);
  g_autofree char *ops = list_ops (bytes);

  g_assert_cmpstr (ops, ==, "Relu MaxPool MaxPool");
  g_assert_cmpuint (count_text (bytes, "of-the-"), ==, 3);
  g_assert_cmpuint (count_text (bytes, PS_TEST_ONNX_DATA_FILE), ==, 1);
  g_assert_cmpuint (count_text (bytes, "__ipu_number"), ==, 2);
  g_assert_cmpuint (count_text (bytes, "y/MaxPool_1"), ==, 1);
}

static void
test_the_input_is_protected (void)
{
  g_auto (Model) model = open_model (make_annotated_model ());
  g_autofree char *alias = g_build_filename (model.folder, ".", "model.onnx", NULL);
  g_autofree char *weights = g_build_filename (model.folder, PS_TEST_ONNX_DATA_FILE, NULL);
  g_autofree char *beside = g_build_filename (model.folder, "faster.onnx", NULL);
  g_autofree char *elsewhere = g_build_filename (model.folder, "other", "faster.onnx", NULL);
  g_autoptr (GError) error = NULL;

  g_file_set_contents (weights, "", 0, NULL);
  g_assert_true (ps_onnx_editor_check_output (model.editor, beside, NULL));
  g_assert_false (ps_onnx_editor_check_output (model.editor, weights, NULL));
  g_assert_false (ps_onnx_editor_check_output (model.editor, alias, &error));
  g_assert_error (error, PS_ERROR, PS_ERROR_VALUE);
  g_assert_null (ps_onnx_editor_find_missing_weights (model.editor, beside));
  g_assert_cmpstr (ps_onnx_editor_find_missing_weights (model.editor, elsewhere), ==,
                   PS_TEST_ONNX_DATA_FILE);
  g_remove (weights);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/onnx-editor/obstacles-are-named", test_obstacles_are_named);
  g_test_add_func ("/onnx-editor/a-changed-layer-is-not-written",
                   test_a_changed_layer_is_not_written);
  g_test_add_func ("/onnx-editor/a-source-moves-up", test_a_source_moves_up);
  g_test_add_func ("/onnx-editor/everything-else-is-kept", test_everything_else_is_kept);
  g_test_add_func ("/onnx-editor/the-input-is-protected", test_the_input_is_protected);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/onnx-editor/recipe/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }

  return g_test_run ();
}
