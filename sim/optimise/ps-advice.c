/* Plans the layer with each change that might help, and keeps the best value of each that does. */

#include "sim/optimise/ps-contest.h"

#define MIN_SAVING 0.02
#define MAX_VALUES 4

/* Makes the nth change of one kind. Returns its value, or 0 if there is no such change. */
typedef guint64 (*ChangeFunc) (PsProblem *problem, guint n);

static guint64
change_group (PsProblem *problem, guint n)
{
  const guint64 group = 16 >> n;

  if (problem->channels % group != 0
      || (group == ps_problem_chans_per_group (problem, PS_PASS_FWD)
          && group == ps_problem_chans_per_group (problem, PS_PASS_BWD)))
    return 0;

  return problem->chans_per_group[PS_PASS_FWD] = problem->chans_per_group[PS_PASS_BWD] = group;
}

/* Only upwards, so that the layer keeps all that it has. */
static guint64
change_channels (PsProblem *problem, guint n)
{
  const guint64 group = 16 >> n;

  if (group < ps_dtype_grain (problem->dtype) || problem->channels % group == 0
      || 2 * problem->channels <= group)
    return 0;

  problem->chans_per_group[PS_PASS_FWD] = problem->chans_per_group[PS_PASS_BWD] = group;
  return problem->channels = ps_ceil_div (problem->channels, group) * group;
}

static guint64
change_type (PsProblem *problem, guint n)
{
  const gboolean applies = n == 0 && problem->dtype == PS_DTYPE_FLOAT;

  problem->dtype = PS_DTYPE_HALF;
  return applies;
}

static guint64
change_tiles (PsProblem *problem, guint n)
{
  return problem->target.tiles_per_ipu >>= n + 1;
}

static guint64
change_option (PsProblem *problem, guint n)
{
  const gboolean applies =
      n == 0 && problem->type != PS_POOL_MAX && !problem->options.optimize_for_speed;

  problem->options.optimize_for_speed = TRUE;
  return applies;
}

static const struct
{
  const char *name;
  ChangeFunc change;
} kinds[PS_N_ADVICE_KINDS] = {
  [PS_ADVICE_CHANNEL_GROUP] = { "channel-group", change_group },
  [PS_ADVICE_CHANNELS] = { "channels", change_channels },
  [PS_ADVICE_HALF] = { "half", change_type },
  [PS_ADVICE_FEWER_TILES] = { "fewer-tiles", change_tiles },
  [PS_ADVICE_CONVOLUTION] = { "convolution", change_option },
};

static int
compare_advice (gconstpointer first, gconstpointer second)
{
  const PsAdvice *a = first;
  const PsAdvice *b = second;

  return (a->cycles > b->cycles) - (a->cycles < b->cycles);
}

GArray *
ps_advice_new (const PsTiming *baseline, GCancellable *cancellable)
{
  GArray *advice = g_array_new (FALSE, FALSE, sizeof (PsAdvice));
  const guint64 limit = (guint64) ((double) baseline->cycles * (1 - MIN_SAVING));
  guint64 regrouped = limit;

  for (PsAdviceKind kind = 0; kind < PS_N_ADVICE_KINDS; kind++)
    {
      /* Other channels must do better than wider groups of the same ones. */
      PsAdvice best = { kind, .cycles = kind == PS_ADVICE_CHANNELS ? regrouped : limit };

      for (guint n = 0; n < MAX_VALUES; n++)
        {
          PsProblem problem = baseline->plan->problem;
          const guint64 value = kinds[kind].change (&problem, n);
          g_autoptr (PsTiming) timing =
              value > 0
                  ? ps_timing_new_for_problem (&problem, baseline->plan->phase, cancellable, NULL)
                  : NULL;

          if (timing != NULL && timing->cycles < best.cycles && ps_timing_fits (timing))
            best = (PsAdvice){ kind, value, problem, timing->cycles, timing->uncalibrated };
          else if (timing != NULL)
            break;
        }

      if (best.value > 0)
        g_array_append_val (advice, best);
      if (kind == PS_ADVICE_CHANNEL_GROUP)
        regrouped = best.value > 0 ? (guint64) ((double) best.cycles * (1 - MIN_SAVING)) : limit;
    }

  g_array_sort (advice, compare_advice);

  return advice;
}

const char *
ps_advice_kind_to_string (PsAdviceKind kind)
{
  return kinds[kind].name;
}
