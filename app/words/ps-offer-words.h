/* Words for what could be gained over a plan that the user has. */

#pragma once

#include "app/words/ps-faster-words.h"
#include "app/words/ps-plan-words.h"
#include "sim/optimise/ps-gains.h"
#include "sim/optimise/ps-standing.h"

/* The conclusion of a search, for a plan of its layer that may have a recipe or pins of its own. */
char *ps_describe_standing (const PsOptimisation *found, const PsTiming *timing);
/* The same, after the passes that it is about. */
char *ps_describe_offer (const PsOptimisation *found, const PsTiming *timing);

PsWord ps_word_gain (const PsGain *gain); /* 5.1×, or a dash */
char *ps_describe_gain (const PsGain *gain);
char *ps_describe_phase_gain (PsPhase phase, const PsGain *gain);
