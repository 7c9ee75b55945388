/* Translated words for the parts of a plan: the steps of its recipe, their routes and
 * partitions. People count steps from 1. */

#pragma once

#include "app/words/ps-wording.h"
#include "sim/timing/ps-breakdown.h"

/* Step 2 */
PsWord ps_word_step_number (guint step);
/* "Step 2, Gradient"; only `name` for a step of PS_NONE. */
PsWord ps_word_in_step (guint32 step, const char *name);

/* "Pooling", or "Reduction / Pooling" where the passes of the phase differ. */
PsWord ps_word_routes (const PsMethod methods[PS_N_PASSES], PsPhase phase);

/* A sentence: the cycles and the time of the requested passes, and that they are modelled. */
PsWord ps_word_total (const PsTiming *timing);

/* A sentence on the largest cause, with its share of the total. */
char *ps_describe_main_cause (const PsBreakdown *breakdown);

/* What ps_word_partition() gives, in this language or in English, and whatever follows it. The view
 * is not part of it. FALSE if the text is not of that form, or has other dimensions. */
gboolean ps_partition_from_words (const char *text, guint n_dims, PsPartition *partition);

const char *ps_name_phase (PsPhase phase); /* "Both passes" */
