/* Words for what could be gained over a plan that the user has. */

#pragma once

#include "app/words/ps-faster-words.h"
#include "sim/optimise/ps-standing.h"

const char *ps_name_phase (PsPhase phase); /* "Both passes" */

/* The conclusion of a search, for a plan of its layer that may have a recipe or pins of its own. */
char *ps_describe_offer (const PsOptimisation *found, const PsTiming *timing);
