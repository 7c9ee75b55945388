/* Models and logs in the real window. */

#include "tests/app/ps-test-window.h"

#include "app/ui/views/layers/ps-layers-table.h"
#include "tests/support/ps-test-onnx.h"

#define MODEL                                                                                      \
  "input x 1 batch,8,32,32 ; a = MaxPool x kernel_shape=[2,2] strides=[2,2] ; "                    \
  "b = LpPool a kernel_shape=[1,1] ; c = GlobalAveragePool a ; "                                   \
  "d = Mystery a ; e = MaxPool d kernel_shape=[2,2] ; output e ;"

static PsWindow *
open_model (const char *statements)
{
  PsWindow *window = ps_test_window_new ();
  g_autoptr (GBytes) model = ps_test_onnx_model (statements);
  g_autofree char *path = ps_test_write_file ("model.onnx", NULL);

  g_assert_true (g_file_set_contents (path, g_bytes_get_data (model, NULL),
                                      (gssize) g_bytes_get_size (model), NULL));
  ps_test_window_open (window, path);
  return window;
}

static GtkColumnView *
get_table (PsWindow *window)
{
  return GTK_COLUMN_VIEW (ps_test_window_find (window, "layers-table"));
}

/* The table keeps it. */
static const PsLayerItem *
get_row (PsWindow *window, guint position)
{
  g_autoptr (PsLayerItem) item = g_list_model_get_item (
      G_LIST_MODEL (gtk_column_view_get_model (get_table (window))), position);

  return item;
}

static void
select_row (PsWindow *window, guint position)
{
  gtk_selection_model_select_item (gtk_column_view_get_model (get_table (window)), position, TRUE);
  ps_test_window_settle (window);
}

static gboolean
shows (PsWindow *window, const char *text)
{
  return ps_test_shows_text (ps_test_window_find (window, "layers-view"), text);
}

static void
test_model_is_listed (void)
{
  PsWindow *window = open_model (MODEL);
  PsSession *session = ps_window_get_session (window);

  g_assert_true (shows (window, "2 of 3 layers planned"));
  g_assert_cmpuint (get_row (window, 0)->row.cost->passes[PS_PASS_FWD].cycles, ==,
                    ps_session_get_timing (session)->passes[PS_PASS_FWD].cycles);
  g_assert_cmpfloat_with_epsilon (get_row (window, 0)->share + get_row (window, 1)->share, 1, 1e-9);

  select_row (window, 1);
  g_assert_cmpint (ps_session_get_plan (session)->passes[PS_PASS_FWD].method, ==,
                   PS_METHOD_REDUCTION);
  select_row (window, 2);
  g_assert_true (shows (window, "Mystery"));
  g_assert_cmpuint (ps_session_get_layer_index (session), ==, 1);
  g_assert_cmpstr (get_row (window, 3)->op, ==, "LpPool");
  g_assert_true (shows (window, "Skipped"));

  GListModel *columns = gtk_column_view_get_columns (get_table (window));
  g_autoptr (GtkColumnViewColumn) share =
      g_list_model_get_item (columns, g_list_model_get_n_items (columns) - 1);

  gtk_column_view_sort_by_column (get_table (window), share, GTK_SORT_ASCENDING);
  g_assert_cmpfloat (get_row (window, 1)->share, ==, 0);
  g_assert_cmpfloat (get_row (window, 3)->share, >=, 0.5);
  ps_test_window_close (window);
}

static void
test_another_layer_loses_no_edit (void)
{
  PsWindow *window = open_model (MODEL);
  PsSession *session = ps_window_get_session (window);

  ps_test_window_type (window, "numChannels", "24");
  select_row (window, 1);
  g_assert_cmpuint (ps_session_get_problem (session)->channels, ==, 24);

  ps_test_window_activate (window, "win.layer(uint32 1)");
  ps_test_window_answer (window, "discard");
  g_assert_cmpuint (ps_session_get_layer_index (session), ==, 1);
  ps_test_window_close (window);
}

static void
test_symbolic_batch_can_be_set (void)
{
  PsWindow *window = open_model (MODEL);
  GtkWidget *entry = ps_test_window_find (window, "symbolic-dim");

  g_assert_true (shows (window, "1×8×32×32"));
  gtk_editable_set_text (GTK_EDITABLE (entry), "5");
  g_signal_emit_by_name (entry, "activate");
  ps_test_window_settle (window);
  g_assert_true (shows (window, "5×8×32×32"));
  g_assert_cmpuint (ps_session_get_problem (ps_window_get_session (window))->batch, ==, 5);
  ps_test_window_close (window);
}

static void
test_foreign_type_is_offered_another (void)
{
  PsWindow *window =
      open_model ("input x 2 1,8,6,6 ; y = MaxPool x kernel_shape=[2,2] ; output y ;");
  const PsProblem *problem = ps_session_get_problem (ps_window_get_session (window));

  g_assert_true (shows (window, "Plan All as Float"));
  g_assert_cmpuint (problem->channels, ==, 64);

  ps_test_window_activate (window, "win.set-data-type::float");
  ps_test_window_settle (window);
  g_assert_cmpuint (problem->channels, ==, 8);
  g_assert_cmpint (problem->dtype, ==, PS_DTYPE_FLOAT);
  ps_test_window_close (window);
}

static void
test_logged_plan_can_be_pinned (void)
{
  PsWindow *window = ps_test_window_new ();
  PsSession *session = ps_window_get_session (window);
  const PsStage *stage = ps_session_get_stage (session);
  g_autoptr (PsLayers) layers =
      ps_source_load_problem (ps_session_get_problem (session), PS_SOURCE_LOG, NULL, NULL);
  PsLayer *layer = ps_layers_get (layers, 0);
  PsPartition logged = stage->choice.chosen.partition;

  logged.field[0] = 7;
  layer->logged[layer->n_logged++] = (PsLoggedPlan){ PS_ROLE_FWD,
                                                     12345,
                                                     logged,
                                                     PS_AGREEMENT_DIFFERS,
                                                     stage->choice.chosen.cycles,
                                                     stage->choice.chosen.partition };
  ps_session_open (session, &layer->problem, layers, 0);
  ps_session_request_view (session, "layers");
  ps_test_window_settle (window);
  g_assert_true (shows (window, "12,345"));

  ps_test_window_activate (window, "win.pin-logged(uint32 0)");
  ps_test_window_settle (window);
  g_assert_cmpuint (ps_session_get_stage (session)->choice.chosen.partition.field[0], ==, 7);
  ps_test_window_close (window);
}

int
main (int argc, char **argv)
{
  ps_test_window_init (&argc, &argv);

  g_test_add_func ("/layers-view/model-is-listed", test_model_is_listed);
  g_test_add_func ("/layers-view/another-layer-loses-no-edit", test_another_layer_loses_no_edit);
  g_test_add_func ("/layers-view/symbolic-batch-can-be-set", test_symbolic_batch_can_be_set);
  g_test_add_func ("/layers-view/foreign-type-is-offered-another",
                   test_foreign_type_is_offered_another);
  g_test_add_func ("/layers-view/logged-plan-can-be-pinned", test_logged_plan_can_be_pinned);

  return g_test_run ();
}
