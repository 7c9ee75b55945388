#include "sim/analysis/ps-remedy.h"

#include <math.h>
#include <string.h>

#define MAX_ADVISED_IPUS 16

static void
remove_pins (PsProblem *problem)
{
  memset (problem->pins, 0, sizeof problem->pins);
  ps_recipe_remove_pins (&problem->recipe);
}

void
ps_change_apply (PsChange change, guint64 value, PsProblem *problem)
{
  switch (change)
    {
    case PS_CHANGE_WIDEST_GROUPS:
      problem->chans_per_group[PS_PASS_FWD] = PS_GROUP_WIDEST;
      problem->chans_per_group[PS_PASS_BWD] = PS_GROUP_WIDEST;
      break;
    case PS_CHANGE_CHANNELS:
      problem->channels = value;
      break;
    case PS_CHANGE_BATCH:
      problem->batch = value;
      break;
    case PS_CHANGE_IPUS:
      problem->target.n_ipus = (guint) value;
      break;
    case PS_CHANGE_NO_PINS:
      remove_pins (problem);
      break;
    case PS_CHANGE_FLOAT:
      problem->dtype = PS_DTYPE_FLOAT;
      break;
    case PS_CHANGE_FLOAT_PARTIALS:
      problem->options.float_partials = TRUE;
      break;
    case PS_CHANGE_SCALED_GRADIENT:
      problem->options.scaled_gradient = TRUE;
      break;
    case PS_CHANGE_ROUND_CHANNELS:
      problem->channels = value;
      ps_change_apply (PS_CHANGE_WIDEST_GROUPS, 0, problem);
      break;
    case PS_CHANGE_HALF:
      problem->dtype = PS_DTYPE_HALF;
      break;
    case PS_CHANGE_TILES:
      problem->target.tiles_per_ipu = (guint) value;
      break;
    case PS_CHANGE_CONVOLUTION:
      problem->options.optimize_for_speed = TRUE;
      break;
    case PS_CHANGE_NONE:
      break;
    }
}

static double
get_fullness (const PsTiming *timing)
{
  const PsMemory *memory = &timing->passes[timing->fullest_pass].memory;

  return memory->reserve_bytes < memory->capacity_bytes
             ? (double) memory->fullest_bytes
                   / (double) (memory->capacity_bytes - memory->reserve_bytes)
             : INFINITY;
}

PsRemedy
ps_adviser_try (PsAdviser *adviser, PsChange change, guint64 value)
{
  const PsTiming *before = adviser->timing;
  PsRemedy *advice = &adviser->tried[change];

  if (adviser->has_tried[change] && advice->value == value)
    return *advice;

  PsProblem problem = before->plan->problem;

  ps_change_apply (change, value, &problem);

  g_autoptr (PsTiming) after =
      ps_timing_new_for_problem (&problem, before->plan->phase, adviser->cancellable, NULL);

  adviser->has_tried[change] = TRUE;
  *advice = (PsRemedy){ PS_CHANGE_NONE, value };
  if (after != NULL)
    *advice = (PsRemedy){
      .change = change,
      .value = value,
      .cycles_before = before->cycles,
      .cycles = after->cycles,
      .saving = 1
                - (double) after->cycles * (double) before->plan->problem.batch
                      / ((double) before->cycles * (double) problem.batch),
      .uncalibrated = before->uncalibrated | after->uncalibrated,
      .fits = ps_timing_fits (after),
      .fullness = get_fullness (after),
    };

  return *advice;
}

PsRemedy
ps_adviser_try_saving (PsAdviser *adviser, PsChange change, guint64 value)
{
  const PsRemedy advice = ps_adviser_try (adviser, change, value);

  if (advice.saving < PS_LEAST_SAVING || (!advice.fits && ps_timing_fits (adviser->timing)))
    return (PsRemedy){ PS_CHANGE_NONE };

  return advice;
}

PsRemedy
ps_adviser_make_room (PsAdviser *adviser)
{
  const PsProblem *problem = &adviser->timing->plan->problem;
  const double excess = get_fullness (adviser->timing);
  PsRemedy found = { PS_CHANGE_NONE };

  if (isinf (excess))
    return found;

  /* Memory is nearly in proportion to the batch, so each plan points at the next to try. A growing
   * least step keeps the search short where it is not. */
  guint64 too_large = problem->batch;
  guint64 guess = (guint64) ((double) problem->batch / excess);

  for (guint64 stride = 1; too_large - found.value > 1; stride *= 2)
    {
      const guint64 batch = CLAMP (guess, found.value + 1, too_large - 1);
      const PsRemedy advice = ps_adviser_try (adviser, PS_CHANGE_BATCH, batch);

      if (advice.fits)
        found = advice;
      else
        too_large = batch;

      const guint64 step = MIN (stride, (too_large - found.value) / 2);
      const guint64 aim =
          advice.fullness > 0 ? (guint64) ((double) batch / advice.fullness) : batch;

      guess = advice.fits ? MAX (aim, batch + step) : MIN (aim, batch - step);
      stride = MIN (stride, problem->batch);
    }

  for (guint n_ipus = 2 * problem->target.n_ipus; !found.fits && n_ipus <= MAX_ADVISED_IPUS;
       n_ipus *= 2)
    if (2.0 * n_ipus >= excess * problem->target.n_ipus)
      found = ps_adviser_try (adviser, PS_CHANGE_IPUS, n_ipus);

  return found.fits ? found : (PsRemedy){ PS_CHANGE_NONE };
}

const char *
ps_change_to_string (PsChange change)
{
  static const char *const names[PS_N_CHANGES] = {
    [PS_CHANGE_NONE] = "none",
    [PS_CHANGE_WIDEST_GROUPS] = "widestGroups",
    [PS_CHANGE_CHANNELS] = "numChannels",
    [PS_CHANGE_BATCH] = "batchSize",
    [PS_CHANGE_IPUS] = "numIPUs",
    [PS_CHANGE_NO_PINS] = "noPins",
    [PS_CHANGE_FLOAT] = "float",
    [PS_CHANGE_FLOAT_PARTIALS] = "useFloatPartialsWhereBeneficial",
    [PS_CHANGE_SCALED_GRADIENT] = "useScaledGradient",
    [PS_CHANGE_ROUND_CHANNELS] = "roundChannels",
    [PS_CHANGE_HALF] = "half",
    [PS_CHANGE_TILES] = "tilesPerIPU",
    [PS_CHANGE_CONVOLUTION] = "optimizeForSpeed",
  };

  return names[change];
}
