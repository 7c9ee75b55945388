/* A user who never waits: random edits, view changes, undos, opens and cancels. Warnings are
 * fatal, and the seed replays the commands. */

#include "tests/app/ps-test-window.h"

#include "app/ui/session/ps-job.h"
#include "app/ui/views/ps-views.h"
#include "app/words/ps-wording.h"

#include <malloc.h>

#ifdef __SANITIZE_ADDRESS__
#define N_COMMANDS 600 /* each takes several times as long */
#else
#define N_COMMANDS 2000
#endif
#define COMMANDS_PER_FRAME 40
/* The bounded caches of shaped text and of styles swing by about half of this. */
#define MAX_GROWTH_BYTES (6 << 20)

#define SMALL_LAYER "--field 12x12 --channels 16 --kernel-size 3 --stride 2 --tiles-per-ipu 16"

static const char *const layer_lines =
    "{\"inputFieldShape\": [9, 9], \"numChannels\": 8, \"kernelShape\": 9, \"poolingType\": "
    "\"avg\", \"target\": {\"tilesPerIPU\": 8}}\n"
    "{\"inputFieldShape\": [40], \"numChannels\": 3, \"kernelShape\": 4, \"target\": "
    "{\"tilesPerIPU\": 32}}\n"
    "{\"numChannels\": 0}\n";

static guint
pick (guint n)
{
  return g_test_rand_int_range (0, (int) n);
}

static void
edit_field (PsWindow *window)
{
  static const char *const typed[] = {
    "1", "1", "2", "2", "3", "4", "8", "16", "0", "-1", "", "x"
  };
  PsSession *session = ps_window_get_session (window);
  PsField field = { pick (PS_KEY_MODEL + 1), PS_ALL_DIMS };
  PsKeyInfo info = ps_key_get_info (field.key);

  if (info.kind == PS_KEY_KIND_CHOICE)
    gtk_toggle_button_set_active (ps_test_find_type (ps_test_window_find (window, info.name),
                                                     GTK_TYPE_TOGGLE_BUTTON,
                                                     pick ((guint) info.max + 1)),
                                  TRUE);
  else if (info.kind == PS_KEY_KIND_BOOLEAN)
    gtk_switch_set_active (
        ps_test_find_type (ps_test_window_find (window, info.name), GTK_TYPE_SWITCH, 0),
        g_test_rand_bit ());
  else
    {
      if (info.kind == PS_KEY_KIND_SHAPE)
        field.dim = (int) pick (ps_session_get_problem (session)->n_dims);

      g_autofree char *name = ps_field_to_string (field);

      ps_test_window_type (window, name, typed[pick (G_N_ELEMENTS (typed))]);
    }
}

static void
select_tile (PsSession *session)
{
  PsSelection selection = *ps_session_get_selection (session);

  ps_selection_select_tile (&selection, pick (ps_session_get_timing (session)->n_tiles));
  ps_session_set_selection (session, &selection);
}

static void
open_something (PsWindow *window, const char *lines_path)
{
  g_auto (GStrv) words = g_strsplit (g_test_rand_bit () ? SMALL_LAYER : lines_path, " ", -1);

  ps_window_open (window, ps_source_args_parse ((const char *const *) words, NULL));
}

static void
give_command (PsWindow *window, const char *lines_path)
{
  static const char *const actions[] = {
    "win.undo",
    "win.undo",
    "win.undo",
    "win.redo",
    "win.other-pass",
    "win.baseline",
    "win.inspector",
    "win.cancel",
    "win.inference",
    "editor.add-dimension",
    "editor.remove-dimension",
  };
  PsSession *session = ps_window_get_session (window);
  GtkWidget *editor = ps_test_window_find (window, "editor");
  guint kind = pick (100);

  if (kind < 40)
    edit_field (window);
  else if (kind < 70)
    gtk_widget_activate_action (editor, actions[pick (G_N_ELEMENTS (actions))], NULL);
  else if (kind < 82)
    gtk_widget_activate_action (editor, "win.question", "u", pick (PS_N_VIEW_GROUPS + 1));
  else if (kind < 88)
    select_tile (session);
  else if (kind < 93)
    ps_session_start_run (session);
  else if (kind < 95)
    ps_session_stop_run (session);
  else
    open_something (window, lines_path);
}

static void
answer_question (PsWindow *window)
{
  AdwMessageDialog *dialog = ps_test_window_get_dialog (window);

  if (dialog == NULL)
    return;

  g_assert_true (adw_message_dialog_has_response (dialog, "discard"));
  ps_test_window_answer (window, pick (4) > 0 ? "discard" : "cancel");
}

/* Holds between any two commands, not only once work has ended. */
static void
assert_nothing_is_stale (PsWindow *window)
{
  PsSession *session = ps_window_get_session (window);
  const PsTiming *timing = ps_session_get_timing (session);
  const PsRun *run = ps_session_get_run (session);
  PsWord cycles = ps_word_count (timing->passes[ps_session_get_pass (session)].cycles);

  if (!ps_session_is_busy (session) && ps_session_get_error (session) == NULL)
    g_assert_true (ps_problem_equal (&timing->plan->problem, ps_session_get_problem (session)));
  g_assert_true (ps_test_shows_text (ps_test_window_find (window, "simulated-cycles"), cycles.str));
  if (run != NULL)
    g_assert_true (run->plan == timing->plan && run->passed);
}

static void
give_commands (PsWindow *window, guint n_commands, const char *lines_path)
{
  for (guint i = 1; i <= n_commands; i++)
    {
      give_command (window, lines_path);
      if (i % COMMANDS_PER_FRAME == 0)
        {
          ps_test_window_wait_for_frame (window);
          answer_question (window);
        }
      else if (pick (3) == 0)
        while (ps_session_is_busy (ps_window_get_session (window)))
          g_main_context_iteration (NULL, TRUE);
      assert_nothing_is_stale (window);
    }
}

/* With the same thing on screen each time. Under a sanitizer this is 0, and it finds the leaks. */
static gint64
measure_heap (PsWindow *window)
{
  guint n_views;
  const PsViewInfo *views = ps_views_list (&n_views);

  ps_test_window_settle (window);
  answer_question (window);
  ps_test_window_open (window, SMALL_LAYER);
  ps_session_set_baseline (ps_window_get_session (window), NULL);
  ps_test_window_wait_for_run (window);
  for (guint i = 0; i < n_views; i++)
    {
      ps_session_request_view (ps_window_get_session (window), views[i].id);
      ps_test_window_settle (window);
    }

  struct mallinfo2 heap = mallinfo2 ();

  return (gint64) (heap.uordblks + heap.hblkhd);
}

static void
test_random_use (void)
{
  PsWindow *window = ps_test_window_new ();
  g_autofree char *lines_path = ps_test_write_file ("layers.jsonl", layer_lines);

  ps_test_window_open (window, SMALL_LAYER);
  give_commands (window, N_COMMANDS / 2, lines_path);

  gint64 warm = measure_heap (window);

  give_commands (window, N_COMMANDS / 2, lines_path);

  gint64 growth = measure_heap (window) - warm;

  g_test_message ("The heap grew by %d KiB in the second half", (int) (growth / 1024));
  g_assert_cmpint (growth, <, MAX_GROWTH_BYTES);

  ps_test_window_open (window, "--preset resnet50-stem --batch-size 16");
  ps_session_start_run (ps_window_get_session (window));
  g_main_context_iteration (NULL, FALSE);
  g_assert_true (ps_jobs_are_running ());
  ps_test_window_close (window);
}

int
main (int argc, char **argv)
{
  ps_test_window_init (&argc, &argv);

  g_test_add_func ("/stress/random-use", test_random_use);

  return g_test_run ();
}
