/* Models and logs in the real window. */

#include "tests/app/ps-test-views.h"

#include "app/ui/views/layers/ps-layers-table.h"
#include "app/words/ps-offer-words.h"
#include "tests/support/ps-test-onnx.h"

#define FEW_TILES " --tiles-per-ipu 16" /* so that searches are quick */

#define MODEL                                                                                      \
  "input x 1 batch,8,32,32 ; a = MaxPool x kernel_shape=[2,2] strides=[2,2] ; "                    \
  "b = LpPool a kernel_shape=[1,1] ; c = GlobalAveragePool a ; "                                   \
  "d = Mystery a ; e = MaxPool d kernel_shape=[2,2] ; output e ;"

#define PYRAMID                                                                                    \
  "input x 1 1,8,12,12 ; a = MaxPool x kernel_shape=[9,9] pads=[4,4,4,4] ; "                       \
  "b = MaxPool a kernel_shape=[9,9] pads=[4,4,4,4] ; output b ;"

static PsWindow *
open_model (const char *statements)
{
  PsWindow *window = ps_test_window_new ();
  g_autoptr (GBytes) model = ps_test_onnx_model (statements);
  g_autofree char *path = ps_test_write_file ("model.onnx", NULL);
  g_autofree char *source = g_strconcat (path, FEW_TILES, NULL);

  g_assert_true (g_file_set_contents (path, g_bytes_get_data (model, NULL),
                                      (gssize) g_bytes_get_size (model), NULL));
  ps_test_window_open (window, source);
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

static void
test_gains_are_filled_in (void)
{
  PsWindow *window = open_model (PYRAMID);
  PsSession *session = ps_window_get_session (window);

  for (PsPhase phase = PS_PHASE_ALL; phase <= PS_PHASE_FWD; phase++)
    {
      ps_session_set_phase (session, phase);

      const PsOptimisation *found = ps_test_window_wait_for_search (window);
      const PsFaster *best = ps_optimisation_get_best (found, PS_NEEDS_MODEL);

      g_assert_cmpuint (get_row (window, 0)->row.gain.cycles_before, ==, found->plain.cycles);
      g_assert_cmpuint (get_row (window, 0)->row.gain.cycles_after, ==, best->cycles);
      ps_assert_shows (window, "layers-table", ps_word_gain (&get_row (window, 1)->row.gain).str);
      ps_assert_shows (window, "layers-outlook", "faster is possible");
    }
  ps_test_window_close (window);
}

static void
assert_total_is (PsWindow *window, guint64 cycles)
{
  ps_test_window_settle (window);
  ps_assert_shows (window, "layers-total", ps_word_cycles (cycles).str);
}

static void
test_row_follows_edit (void)
{
  PsWindow *window = open_model (MODEL);
  PsSession *session = ps_window_get_session (window);
  const guint64 own = ps_layer_row_get_cost (&get_row (window, 0)->row).cycles;
  const guint64 other = ps_layer_row_get_cost (&get_row (window, 1)->row).cycles;

  ps_test_window_type (window, "numChannels", "640");
  ps_test_window_settle (window);
  ps_assert_shows (window, "layers-table", "1×640×32×32");
  assert_total_is (window, other + ps_session_get_timing (session)->passes[PS_PASS_FWD].cycles);

  ps_test_window_activate (window, "win.undo");
  assert_total_is (window, other + own);
  g_assert_false (shows (window, "1×640×32×32"));
  ps_test_window_close (window);
}

static void
set_all (PsWindow *window, const char *batch, guint dtype_choice)
{
  gtk_menu_button_popup (GTK_MENU_BUTTON (ps_test_window_find (window, "layers-settings-button")));
  gtk_editable_set_text (GTK_EDITABLE (ps_test_window_find (window, "all-batchSize")), batch);
  gtk_drop_down_set_selected (GTK_DROP_DOWN (ps_test_window_find (window, "all-dType")),
                              dtype_choice);
  g_signal_emit_by_name (ps_test_window_find (window, "all-apply"), "clicked");
  ps_test_window_settle (window);
}

static void
test_keys_are_set_for_all (void)
{
  PsWindow *window = open_model (MODEL);

  set_all (window, "many", 0);
  ps_assert_shows (window, "layers-settings", "“many”");

  set_all (window, "3", 1 + PS_DTYPE_HALF);
  for (guint i = 0; i < 2; i++)
    {
      g_assert_cmpuint (get_row (window, i)->row.problem->batch, ==, 3);
      g_assert_cmpint (get_row (window, i)->row.problem->dtype, ==, PS_DTYPE_HALF);
    }

  set_all (window, "", 0);
  g_assert_cmpuint (get_row (window, 1)->row.problem->batch, ==, 1);
  g_assert_cmpint (get_row (window, 1)->row.problem->dtype, ==, PS_DTYPE_FLOAT);
  ps_test_window_close (window);
}

static void
test_chained_maxima_are_warned_of (void)
{
  PsWindow *window = open_model (PYRAMID);
  GtkWidget *bar = ps_test_window_find (window, "diagnostics");

  g_assert_false (ps_test_shows_text (bar, "maxima"));
  select_row (window, 1);
  g_assert_true (ps_test_shows_text (bar, "maxima"));
  ps_test_window_close (window);
}

static GtkWidget *
find_document (void)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (GList *window = windows; window != NULL; window = window->next)
    if (g_str_equal (gtk_widget_get_name (window->data), "document"))
      return window->data;
  return NULL;
}

static void
test_faster_model_is_written (void)
{
  PsWindow *window = open_model (PYRAMID);
  g_autofree char *input = ps_test_write_file ("model.onnx", NULL);
  g_autofree char *output = ps_test_write_file ("faster.onnx", NULL);
  const guint64 before = get_row (window, 0)->survey->total.cycles;

  ps_window_export_model_to (window, input);
  ps_test_window_answer (window, "close");
  g_assert_null (find_document ());

  ps_window_export_model_to (window, output);
  ps_test_window_settle (window);
  g_assert_true (ps_test_shows_text (find_document (), ps_word_count (before).str));
  g_assert_true (ps_test_shows_text (find_document (), "pool 1x9"));
  gtk_window_destroy (GTK_WINDOW (find_document ()));

  g_autofree char *source = g_strconcat (output, FEW_TILES, NULL);

  ps_test_window_open (window, source);
  g_assert_cmpuint (get_row (window, 0)->survey->total.cycles, <, before);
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
  g_test_add_func ("/layers-view/gains-are-filled-in", test_gains_are_filled_in);
  g_test_add_func ("/layers-view/row-follows-edit", test_row_follows_edit);
  g_test_add_func ("/layers-view/keys-are-set-for-all", test_keys_are_set_for_all);
  g_test_add_func ("/layers-view/chained-maxima-are-warned-of", test_chained_maxima_are_warned_of);
  g_test_add_func ("/layers-view/faster-model-is-written", test_faster_model_is_written);

  return g_test_run ();
}
