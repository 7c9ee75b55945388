/* Recipes in the real window: their text, their steps, and every view of them. */

#include "tests/app/ps-test-views.h"

#include "app/ui/views/ps-views.h"
#include "app/ui/widgets/ps-ui.h"

#define LAYER "--field 12x12 --channels 8 --kernel-size 4 --stride 2 --tiles-per-ipu 8"
#define ROWS_THEN_COLUMNS "pool 1x4 stride 1x2\npool 4x1 stride 2x1"

static GtkTextBuffer *
get_buffer (PsWindow *window)
{
  return gtk_text_view_get_buffer (
      ps_test_find_type (ps_test_window_find (window, "recipe"), GTK_TYPE_TEXT_VIEW, 0));
}

static void
type_keys (PsWindow *window, const char *keys)
{
  for (; *keys != '\0'; keys++)
    gtk_text_buffer_insert_at_cursor (get_buffer (window), keys, 1);
  ps_test_window_settle (window);
}

static void
assert_text (PsWindow *window, const char *expected)
{
  g_autofree char *text = NULL;

  g_object_get (get_buffer (window), "text", &text, NULL);
  g_assert_cmpstr (text, ==, expected);
}

/* From 1; 0 for none. */
static int
find_marked_line (PsWindow *window)
{
  GtkTextBuffer *buffer = get_buffer (window);
  GtkTextTag *tag = gtk_text_tag_table_lookup (gtk_text_buffer_get_tag_table (buffer), "fault");
  GtkTextIter at;

  gtk_text_buffer_get_start_iter (buffer, &at);
  if (!gtk_text_iter_has_tag (&at, tag) && !gtk_text_iter_forward_to_tag_toggle (&at, tag))
    return 0;
  return gtk_text_iter_get_line (&at) + 1;
}

static PsWindow *
open_with_recipe (const char *text)
{
  PsWindow *window = ps_test_window_new ();

  ps_test_window_open (window, LAYER);
  ps_ui_reveal (ps_test_window_find (window, "recipe"));
  type_keys (window, text);
  return window;
}

static void
test_text_is_planned_and_undone_by_line (void)
{
  PsWindow *window = open_with_recipe ("# apart\n" ROWS_THEN_COLUMNS);
  PsSession *session = ps_window_get_session (window);

  g_assert_cmpuint (ps_session_get_plan (session)->passes[PS_PASS_FWD].n_routes, ==, 2);
  g_assert_cmpint (ps_test_window_wait_for_run (window)->grade, ==, PS_GRADE_VERIFIED);

  /* Another edit leaves the text as it was typed. */
  ps_test_window_type (window, "numChannels", "16");
  assert_text (window, "# apart\n" ROWS_THEN_COLUMNS);

  ps_test_window_activate (window, "win.undo");
  ps_test_window_activate (window, "win.undo");
  assert_text (window, "# apart\npool 1x4 stride 1x2");
  g_assert_cmpint (find_marked_line (window), ==, 2);
  ps_test_window_activate (window, "win.redo");
  assert_text (window, "# apart\n" ROWS_THEN_COLUMNS);
  g_assert_cmpint (find_marked_line (window), ==, 0);
  ps_test_window_close (window);
}

static void
test_error_is_marked_at_its_line (void)
{
  static const struct
  {
    const char *text;
    int line;
    const char *reason;
  } cases[] = {
    { "pool 1x4 stride 1x2\n\npoll <b>", 3, "poll" },             /* cannot be read */
    { "# wide\npool 1x99\npool 4x1", 2, "Kernel (width) is 99" }, /* does not fit its operand */
    { "pool 1x4 stride 1x2\npool 4x1 stride 2x1 pin fwd group 4 field 5x5", 2,
      "Step 2" }, /* has no plan */
  };
  PsWindow *window = open_with_recipe ("");
  PsSession *session = ps_window_get_session (window);
  g_autofree char *path = ps_test_write_file ("broken.json", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      gtk_text_buffer_set_text (get_buffer (window), cases[i].text, -1);
      ps_test_window_type (window, "batchSize", i == 1 ? "2" : "3");
      ps_test_window_settle (window);
      assert_text (window, cases[i].text);
      g_assert_cmpint (find_marked_line (window), ==, cases[i].line);
      ps_assert_shows (window, "recipe", cases[i].reason);
      g_assert_true (ps_session_is_dirty (session));
      g_assert_false (ps_window_save_to (window, path));
      ps_test_window_answer (window, "close");
    }
  ps_test_window_close (window);
}

static void
test_pin_goes_to_the_chosen_step (void)
{
  PsWindow *window = open_with_recipe (ROWS_THEN_COLUMNS);
  PsSession *session = ps_window_get_session (window);
  GtkDropDown *steps = GTK_DROP_DOWN (ps_test_window_find (window, "stage"));

  ps_test_show_view (window, "search");
  for (guint step = 0; step < 2; step++)
    {
      gtk_drop_down_set_selected (steps, step);
      ps_test_press (window, "search-pin");

      const PsPass *pass = &ps_session_get_plan (session)->passes[PS_PASS_FWD];

      g_assert_true (ps_session_get_stage (session) == &pass->stages[step]);
      g_assert_true (pass->stages[step].choice.pinned);
      g_assert_false (pass->stages[1 - step].choice.pinned);
      ps_test_press (window, "search-unpin");
      assert_text (window, ROWS_THEN_COLUMNS);
    }
  ps_test_window_close (window);
}

static void
test_element_is_followed_through_the_steps (void)
{
  PsWindow *window = open_with_recipe (ROWS_THEN_COLUMNS);
  PsSession *session = ps_window_get_session (window);
  const PsSelection *selection = ps_session_get_selection (session);

  ps_test_select_result (window, 7);
  g_assert_cmpuint (ps_session_get_stage (session)->recipe_step, ==, 1);
  gtk_drop_down_set_selected (GTK_DROP_DOWN (ps_test_window_find (window, "stage")), 0);
  g_assert_cmpuint (ps_session_get_stage (session)->recipe_step, ==, 0);
  g_assert_true (selection->has_element && selection->tensor == PS_TENSOR_OUTPUT);
  g_assert_nonnull (ps_selection_get_vertex (selection, ps_session_get_plan (session)));
  ps_test_window_close (window);
}

static void
test_verdict_leads_to_the_wrong_pass (void)
{
  PsWindow *window = ps_test_window_new ();
  PsSession *session = ps_window_get_session (window);

  ps_test_window_open (window, "--field 8x8 --channels 8 --kernel-size 3 --tiles-per-ipu 8 "
                               "--recipe 'pool 2x2; pool 2x2'");
  g_assert_false (ps_test_window_wait_for_run (window)->passed);
  g_assert_cmpint (ps_session_get_pass (session), ==, PS_PASS_FWD);
  ps_test_press (window, "values");
  g_assert_cmpint (ps_session_get_pass (session), ==, PS_PASS_BWD);
  g_assert_true (ps_test_shows_text (GTK_WIDGET (window), "Backward: failed"));
  ps_test_window_close (window);
}

static void
test_compare_names_changes_by_label (void)
{
  PsWindow *window = open_with_recipe ("");

  ps_test_window_activate (window, "win.baseline");
  type_keys (window, ROWS_THEN_COLUMNS);
  ps_test_window_type (window, "numChannels", "16");
  ps_test_show_view (window, "compare");
  g_assert_true (ps_test_shows_text (GTK_WIDGET (window), "Channels: 8 → 16"));
  g_assert_false (ps_test_shows_text (GTK_WIDGET (window), "numChannels"));
  g_assert_true (ps_test_shows_text (GTK_WIDGET (window), "Recipe: PopLibs’ plan → pool"));
  ps_test_window_close (window);
}

static void
test_editor_grows_to_its_text (void)
{
  PsWindow *window = ps_test_window_new ();
  GtkWidget *text =
      ps_test_find_type (ps_test_window_find (window, "recipe"), GTK_TYPE_TEXT_VIEW, 0);
  GtkAdjustment *rows = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (text));

  ps_test_window_open (
      window, "--field 20x20 --channels 512 --kernel-size 13 --padding 6 --single-phase fwd");
  ps_test_show_view (window, "faster");
  ps_test_window_wait_for_search (window);
  ps_test_press (window, "faster-1-apply");
  ps_test_window_wait_for_frame (window);
  g_assert_cmpint (gtk_text_buffer_get_line_count (get_buffer (window)), >, 3);
  g_assert_true (gtk_widget_get_mapped (text));
  g_assert_cmpfloat (gtk_adjustment_get_upper (rows), <=, gtk_adjustment_get_page_size (rows));
  ps_test_window_close (window);
}

/* With a wider summary, the editor slides over the views of an 800 pixel window. */
static void
test_offer_leaves_room_for_the_editor (void)
{
  PsWindow *window = ps_test_window_new ();
  int width;

  ps_test_window_open (window, "--field 20x20 --batch-size 4 --channels 16 --kernel-size 13 "
                               "--padding 6 --tiles-per-ipu 16");
  ps_test_window_activate (window, "win.baseline");
  ps_test_window_type (window, "numChannels", "17");
  ps_test_window_wait_for_search (window);
  ps_test_window_wait_for_run (window);
  ps_assert_shows (window, "summary", "faster is possible");
  gtk_widget_measure (ps_test_window_find (window, "summary"), GTK_ORIENTATION_HORIZONTAL, -1,
                      &width, NULL, NULL, NULL);
  g_assert_cmpint (width, <=, 520);
  ps_test_window_close (window);
}

static void
visit_lowering_rows (PsWindow *window)
{
  GtkListBox *rules = GTK_LIST_BOX (ps_test_window_find (window, "lowering-rules"));
  GtkListBoxRow *row;

  ps_test_show_view (window, "lowering");
  for (int i = 0; (row = gtk_list_box_get_row_at_index (rules, i)) != NULL; i++)
    if (gtk_widget_get_mapped (GTK_WIDGET (row)))
      {
        gtk_list_box_select_row (rules, row);
        ps_test_window_wait_for_frame (window);
        ps_test_get_area (window, "lowering-chart");
      }
}

static void
test_every_view (gconstpointer source)
{
  PsWindow *window = ps_test_window_new ();
  PsSession *session = ps_window_get_session (window);
  GtkDropDown *steps = GTK_DROP_DOWN (ps_test_window_find (window, "stage"));
  guint n_views;
  const PsViewInfo *views = ps_views_list (&n_views);

  ps_test_window_open (window, LAYER);
  ps_test_window_activate (window, "win.baseline");
  ps_test_window_open (window, source);
  g_assert_no_error ((GError *) ps_session_get_error (session));
  g_assert_cmpuint (ps_session_get_plan (session)->problem.recipe.n_steps, >, 0);
  g_assert_true (ps_test_window_wait_for_run (window)->passed);
  ps_session_request_view (session, "inspector");

  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    {
      ps_session_set_pass (session, pass);
      ps_test_select_result (window, 3);
      visit_lowering_rows (window);

      guint n_steps = gtk_widget_get_visible (GTK_WIDGET (steps))
                          ? g_list_model_get_n_items (gtk_drop_down_get_model (steps))
                          : 0;

      for (guint i = 0; i < n_views; i++)
        {
          ps_test_show_view (window, views[i].id);
          for (guint step = 0; step < n_steps; step++)
            {
              gtk_drop_down_set_selected (steps, step);
              ps_test_window_settle (window);
              g_assert_cmpuint (gtk_drop_down_get_selected (steps), ==, step);
            }
        }

      ps_test_show_view (window, "tiles");
      ps_test_get_area (window, "tiles-tensor");
      ps_test_press (window, "tiles-slowest");
    }
  ps_test_window_close (window);
}

int
main (int argc, char **argv)
{
  ps_test_window_init (&argc, &argv);

  g_test_add_func ("/recipe/text-is-planned-and-undone-by-line",
                   test_text_is_planned_and_undone_by_line);
  g_test_add_func ("/recipe/error-is-marked-at-its-line", test_error_is_marked_at_its_line);
  g_test_add_func ("/recipe/pin-goes-to-the-chosen-step", test_pin_goes_to_the_chosen_step);
  g_test_add_func ("/recipe/element-is-followed-through-the-steps",
                   test_element_is_followed_through_the_steps);
  g_test_add_func ("/recipe/verdict-leads-to-the-wrong-pass", test_verdict_leads_to_the_wrong_pass);
  g_test_add_func ("/recipe/compare-names-changes-by-label", test_compare_names_changes_by_label);
  g_test_add_func ("/recipe/editor-grows-to-its-text", test_editor_grows_to_its_text);
  g_test_add_func ("/recipe/offer-leaves-room-for-the-editor",
                   test_offer_leaves_room_for_the_editor);
  g_test_add_data_func ("/recipe/every-view/local",
                        LAYER " --recipe 'pool 1x4 stride 1x2; pool 4x1 stride 2x1 local'",
                        test_every_view);
  g_test_add_data_func (
      "/recipe/every-view/views",
      LAYER " --recipe 'transpose 1,0; pad 0/1; pad 0/-1; pool 4x4 stride 2; transpose 1,0'",
      test_every_view);
  g_test_add_data_func (
      "/recipe/every-view/dimensions",
      "--field 6x6 --channels 8 --kernel-size 6 --pooling-type avg --tiles-per-ipu 8 "
      "--recipe 'cast float; reshape 3x3x4; pool 1x1x4 sum; reshape 9; pool 9 sum; reshape 1x1; "
      "scale 1/36; cast half'",
      test_every_view);
  g_test_add_data_func ("/recipe/every-view/no-pool",
                        "--field 4x4 --channels 8 --kernel-size 1 --tiles-per-ipu 8 --recipe "
                        "'reshape 16; reshape 4x4'",
                        test_every_view);

  return g_test_run ();
}
