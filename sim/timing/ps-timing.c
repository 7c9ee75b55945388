#include "sim/timing/ps-timing.h"

PsTiming *
ps_timing_new (const PsPlan *plan, GCancellable *cancellable, GError **error)
{
  g_autoptr (PsTiming) timing = g_atomic_rc_box_new0 (PsTiming);
  guint64 fullest_bytes = 0;

  timing->plan = ps_plan_ref (plan);
  timing->n_tiles = plan->program.n_tiles;
  timing->steps = g_new0 (PsStepTiming, plan->program.n_steps);

  if (!ps_program_time (&plan->program, timing->steps, timing->passes, cancellable, error))
    return NULL;

  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    {
      const PsPassTiming *total = &timing->passes[id];

      if (!plan->passes[id].requested)
        continue;

      timing->cycles += total->cycles;
      timing->vertex_cycles += total->vertex_cycles;
      timing->uncalibrated |= total->uncalibrated;
      if (total->memory.fullest_bytes > fullest_bytes)
        {
          fullest_bytes = total->memory.fullest_bytes;
          timing->fullest_pass = id;
        }
    }

  return g_steal_pointer (&timing);
}

PsTiming *
ps_timing_new_for_problem (const PsProblem *problem, PsPhase phase, GCancellable *cancellable,
                           GError **error)
{
  g_autoptr (PsPlan) plan = ps_plan_new (problem, phase, cancellable, error);

  return plan != NULL ? ps_timing_new (plan, cancellable, error) : NULL;
}

PsTiming *
ps_timing_ref (const PsTiming *timing)
{
  return g_atomic_rc_box_acquire ((PsTiming *) timing);
}

static void
timing_clear (gpointer data)
{
  PsTiming *timing = data;

  ps_program_timing_clear (&timing->plan->program, timing->steps, timing->passes);
  g_free (timing->steps);
  ps_plan_unref ((PsPlan *) timing->plan);
}

void
ps_timing_unref (PsTiming *timing)
{
  g_atomic_rc_box_release_full (timing, timing_clear);
}

gboolean
ps_timing_fits (const PsTiming *timing)
{
  return timing->passes[timing->fullest_pass].memory.n_overfull_tiles == 0;
}
