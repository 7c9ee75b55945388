/* From an edit in the real window to the end of the frame that draws its heatmap. */

#include "tests/app/ps-test-window.h"
#include "tests/bench/ps-bench.h"

#include "app/sources/ps-presets.h"

#define N_EDITS 100
#define TARGET_MS 33

static double
ms_since (gint64 start)
{
  return (double) (g_get_monotonic_time () - start) / G_TIME_SPAN_MILLISECOND;
}

static void
edit (PsWindow *window, guint kind)
{
  const PsProblem *problem = ps_session_get_problem (ps_window_get_session (window));
  const struct
  {
    const char *field;
    guint64 value;
  } edits[] = {
    { "numChannels", problem->channels + 8 },
    { "inputFieldShape[0]", problem->axes[0].size + 1 },
    { "stride[0]", problem->axes[0].stride + 1 },
    { "batchSize", problem->batch + 1 },
  };
  g_autofree char *text =
      g_strdup_printf ("%" G_GUINT64_FORMAT, edits[kind % G_N_ELEMENTS (edits)].value);

  ps_test_window_type (window, edits[kind % G_N_ELEMENTS (edits)].field, text);
}

static void
print_spread (const char *what, double *times_ms)
{
  ps_bench_sort_times (times_ms, N_EDITS);
  g_print ("%-24s median %5.1f ms, 95th percentile %5.1f ms", what, times_ms[N_EDITS / 2],
           times_ms[N_EDITS * 95 / 100 - 1]);
}

int
main (int argc, char **argv)
{
  double planned_ms[N_EDITS];
  double drawn_ms[N_EDITS];
  double processor_ms[N_EDITS];

  ps_test_window_init (&argc, &argv);

  PsWindow *window = ps_test_window_new ();
  PsSession *session = ps_window_get_session (window);

  for (guint i = 0; i < N_EDITS; i++)
    {
      PsProblem problem = ps_preset_get_problem (ps_presets_get (i % ps_presets_count ()));

      ps_session_open (session, &problem, NULL, 0);
      ps_test_window_settle (window);
      ps_session_stop_run (session);
      ps_test_window_settle (window);
      g_usleep (20 * G_TIME_SPAN_MILLISECOND); /* keystrokes are more than a frame apart */

      gint64 start = g_get_monotonic_time ();
      clock_t processor_start = clock ();

      edit (window, i + i / ps_presets_count ());
      while (ps_session_is_busy (session))
        g_main_context_iteration (NULL, TRUE);
      planned_ms[i] = ms_since (start);
      ps_test_window_wait_for_frame (window);
      drawn_ms[i] = ms_since (start);
      processor_ms[i] = 1000.0 * (double) (clock () - processor_start) / CLOCKS_PER_SEC;
      g_assert_null (ps_session_get_error (session));
    }

  print_spread ("Edit to new plan", planned_ms);
  g_print ("\n");
  print_spread ("Processor time in all", processor_ms);
  g_print ("\n");
  print_spread ("Edit to redrawn heatmap", drawn_ms);
  g_print (" (target %d ms)\n", TARGET_MS);
  ps_test_window_close (window);
  return 0;
}
