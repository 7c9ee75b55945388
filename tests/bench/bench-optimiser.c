/* bench-optimiser [--recipes] LAYERS.jsonl
 *
 * For each layer, forward and in both passes: PopLibs' modelled cycles, the gain of the best stock
 * and the best patched candidate, how far the latter is from its lower bound, and the processor
 * time of the search with patches and advice. Fails if that time is over its target. */

#include "engine/formats/json/ps-problem-json.h"
#include "engine/recipe/ps-recipe-text.h"
#include "sim/optimise/ps-optimise.h"
#include "tests/bench/ps-bench.h"

#include <math.h>
#include <string.h>
#include <sys/resource.h>

#define MAX_MEDIAN_MS 250
#define MAX_WORST_MS 2000
#define MAX_MEGABYTES 200

typedef struct
{
  gboolean shows_recipes;
  GArray *times;
  double log_gains[2][2]; /* by phase, then stock and patched */
} Totals;

static double
get_gain (const PsOptimisation *found, PsNeeds needs)
{
  const PsFaster *best = ps_optimisation_get_best (found, needs);

  return best != NULL ? ps_optimisation_get_speedup (found, best) : 1;
}

static void
append_recipes (GString *text, const PsOptimisation *found)
{
  for (PsNeeds needs = PS_NEEDS_MODEL; needs <= PS_NEEDS_PATCH; needs++)
    {
      const PsFaster *best = ps_optimisation_get_best (found, needs);
      g_autofree char *recipe =
          best != NULL ? ps_recipe_to_text (&best->problem.recipe, "; ") : NULL;

      if (best != NULL)
        g_string_append_printf (text, "    %8" G_GUINT64_FORMAT " %s: %s\n", best->cycles,
                                ps_needs_to_string (best->needs), recipe);
    }
}

static void
measure (const PsProblem *problem, Totals *totals)
{
  static const PsPhase phases[] = { PS_PHASE_FWD, PS_PHASE_ALL };
  g_autoptr (GString) recipes = g_string_new (NULL);

  g_print ("%-22s", problem->name);
  for (gsize i = 0; i < G_N_ELEMENTS (phases); i++)
    {
      const PsOptimiseOptions options = { phases[i], PS_NEEDS_PATCH, .wants_advice = TRUE };
      const double start = ps_bench_thread_time_ms ();
      g_autoptr (GError) error = NULL;
      g_autoptr (PsOptimisation) found = ps_optimise (problem, &options, NULL, &error);
      const double time = ps_bench_thread_time_ms () - start;

      g_assert_no_error (error);

      const PsFaster *best = found->candidates->len > 0
                                 ? ps_optimisation_get_best (found, PS_NEEDS_PATCH)
                                 : &found->plain;

      g_print (" | %9" G_GUINT64_FORMAT " %6.2f %6.2f %6.1f %5.0f", found->baseline->cycles,
               get_gain (found, PS_NEEDS_MODEL), get_gain (found, PS_NEEDS_PATCH),
               (double) best->cycles / (double) MAX (best->breakdown.lower_bound, 1), time);
      g_array_append_val (totals->times, time);
      totals->log_gains[i][0] += log (get_gain (found, PS_NEEDS_MODEL));
      totals->log_gains[i][1] += log (get_gain (found, PS_NEEDS_PATCH));
      append_recipes (recipes, found);
    }

  g_print ("\n%s", totals->shows_recipes ? recipes->str : "");
}

int
main (int argc, char **argv)
{
  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (double));
  Totals totals = { g_strcmp0 (argv[1], "--recipes") == 0, times };
  g_autofree char *text = NULL;
  g_autoptr (GError) error = NULL;
  struct rusage usage;

  g_assert_cmpint (argc, ==, 2 + totals.shows_recipes);
  g_file_get_contents (argv[argc - 1], &text, NULL, &error);
  g_assert_no_error (error);

  g_auto (GStrv) lines = g_strsplit (g_strchomp (text), "\n", -1);
  const double n_layers = g_strv_length (lines);

  g_print ("%-22s | %-36s | %s\n%-22s", "Modelled cycles", "Forward", "Both passes", "");
  for (guint i = 0; i < 2; i++)
    g_print (" | %9s %6s %6s %6s %5s", "PopLibs", "stock", "patch", "/bound", "ms");
  g_print ("\n");

  for (char **line = lines; *line != NULL; line++)
    {
      PsProblem problem;

      ps_problem_from_json (*line, strlen (*line), 1, &problem, &error);
      g_assert_no_error (error);
      measure (&problem, &totals);
    }

  g_print ("%-22s", "Geometric mean");
  for (guint i = 0; i < 2; i++)
    g_print (" | %9s %6.2f %6.2f %12s", "", exp (totals.log_gains[i][0] / n_layers),
             exp (totals.log_gains[i][1] / n_layers), "");

  ps_bench_sort_times ((double *) times->data, times->len);
  getrusage (RUSAGE_SELF, &usage);

  const double median = g_array_index (times, double, times->len / 2);
  const double worst = g_array_index (times, double, times->len - 1);
  const double megabytes = (double) usage.ru_maxrss * 1024 / 1e6;

  g_print ("\nMedian %.0f ms (at most %d), worst %.0f ms (%d), %.0f MB (%d)\n", median,
           MAX_MEDIAN_MS, worst, MAX_WORST_MS, megabytes, MAX_MEGABYTES);

  return median <= MAX_MEDIAN_MS && worst <= MAX_WORST_MS && megabytes <= MAX_MEGABYTES ? 0 : 1;
}
