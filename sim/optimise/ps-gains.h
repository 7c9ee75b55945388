/* What each layer of a survey could gain with stock PopLibs, over the survey's phase. One thread
 * searches while others read what is known so far. It is reference counted. */

#pragma once

#include "sim/analysis/ps-survey.h"
#include "sim/optimise/ps-optimise.h"

typedef struct
{
  guint64 cycles_before; /* of the layer as it is; 0 until it is searched, or if it costs nothing */
  guint64 cycles_after;  /* the same, if nothing is faster */
  PsUncalibrated uncalibrated; /* of the faster lowering */
} PsGain;

/* Over a plan of the layer that takes `cycles`. */
PsGain ps_gain_of_optimisation (const PsOptimisation *found, guint64 cycles);
void ps_gain_add (PsGain *sum, const PsGain *gain);

static inline gboolean
ps_gain_is_any (const PsGain *gain)
{
  return gain->cycles_after < gain->cycles_before;
}

typedef struct PsGains PsGains;

/* Knows nothing yet. */
PsGains *ps_gains_new (const PsSurvey *survey);
PsGains *ps_gains_ref (PsGains *gains);
void ps_gains_unref (PsGains *gains);

/* The dearest layers first, equal ones once, on all cores. Fails only when cancelled. `progress`
 * may be NULL. */
gboolean ps_gains_search (PsGains *gains, PsJobProgressFunc progress, gpointer progress_data,
                          GCancellable *cancellable, GError **error);

PsGain ps_gains_get (PsGains *gains, guint index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsGains, ps_gains_unref)
