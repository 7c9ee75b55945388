/* Plans the layer with each change that might help, and keeps the best value of each that does. */

#include "sim/optimise/ps-contest.h"

#define WIDEST_GROUP 16
#define MAX_HALVINGS 4

static void
keep_better (PsRemedy *best, PsRemedy remedy)
{
  if (remedy.change != PS_CHANGE_NONE && remedy.fits
      && (best->change == PS_CHANGE_NONE || remedy.cycles < best->cycles))
    *best = remedy;
}

static void
add_advice (GArray *advice, const PsProblem *layer, PsRemedy remedy)
{
  if (remedy.change == PS_CHANGE_NONE)
    return;

  PsAdvice item = { remedy.change, remedy.value, *layer, remedy.cycles, remedy.uncalibrated };

  ps_change_apply (remedy.change, remedy.value, &item.problem);
  g_array_append_val (advice, item);
}

/* Only upwards, so that the layer keeps all that it has. */
static PsRemedy
round_channels (PsAdviser *adviser, const PsProblem *layer)
{
  PsRemedy best = { PS_CHANGE_NONE };

  for (guint64 group = WIDEST_GROUP; group >= ps_dtype_grain (layer->dtype); group /= 2)
    if (layer->channels % group != 0 && 2 * layer->channels > group)
      keep_better (&best, ps_adviser_try_saving (adviser, PS_CHANGE_ROUND_CHANNELS,
                                                 ps_ceil_div (layer->channels, group) * group));

  return best;
}

static PsRemedy
halve_tiles (PsAdviser *adviser, const PsProblem *layer)
{
  PsRemedy best = { PS_CHANGE_NONE };

  for (guint n = 1; n <= MAX_HALVINGS && layer->target.tiles_per_ipu >> n > 0; n++)
    {
      const PsRemedy remedy =
          ps_adviser_try_saving (adviser, PS_CHANGE_TILES, layer->target.tiles_per_ipu >> n);

      if (remedy.change == PS_CHANGE_NONE)
        break;
      keep_better (&best, remedy);
    }

  return best;
}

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
  const PsProblem *layer = &baseline->plan->problem;
  GArray *advice = g_array_new (FALSE, FALSE, sizeof (PsAdvice));
  PsAdviser adviser = { baseline, cancellable };
  const PsRemedy regrouped = ps_adviser_try_saving (&adviser, PS_CHANGE_WIDEST_GROUPS,
                                                    ps_gcd (layer->channels, WIDEST_GROUP));
  const PsRemedy rounded = round_channels (&adviser, layer);

  /* Other channels must do better than wider groups of the same ones. */
  add_advice (advice, layer, regrouped);
  if (rounded.saving >= regrouped.saving + PS_LEAST_SAVING)
    add_advice (advice, layer, rounded);

  add_advice (advice, layer, halve_tiles (&adviser, layer));
  if (layer->dtype == PS_DTYPE_FLOAT)
    add_advice (advice, layer, ps_adviser_try_saving (&adviser, PS_CHANGE_HALF, 0));
  if (layer->type != PS_POOL_MAX && !layer->options.optimize_for_speed)
    add_advice (advice, layer, ps_adviser_try_saving (&adviser, PS_CHANGE_CONVOLUTION, 0));

  g_array_sort (advice, compare_advice);

  return advice;
}
