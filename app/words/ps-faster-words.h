/* Words for what the optimiser found. Names are lent, and descriptions are the caller's to free. */

#pragma once

#include "app/words/ps-wording.h"
#include "engine/formats/code/ps-code.h"
#include "sim/optimise/ps-optimise.h"

const char *ps_name_strategy (PsStrategy strategy);
const char *ps_name_needs (PsNeeds needs);    /* "Model rewrite" */
const char *ps_purpose_needs (PsNeeds needs); /* a sentence */
PsWord ps_word_speedup (double speedup);      /* 5.1×, or 1.08× */

/* From its strategies: "Separate, fuse, retune". */
char *ps_describe_faster_title (const PsFaster *faster);
/* Its recipe, a step a line, or for one without a recipe the options and pins that it sets. */
char *ps_describe_faster_recipe (const PsOptimisation *found, const PsFaster *faster);
/* One sentence on why it is faster. */
char *ps_describe_faster_reason (const PsOptimisation *found, const PsFaster *faster);
/* How much of the gain is PopLibs' vertex cycles, and how much is modelled. */
char *ps_describe_faster_gain (const PsOptimisation *found, const PsFaster *faster);
/* Sentences on what to keep in mind: rounding, narrower groups, a gain that rests on the model. */
GStrv ps_describe_faster_caveats (const PsOptimisation *found, const PsFaster *faster);
/* Sentences on exactly what PopLibs would have to do differently. This plans the problem. */
GStrv ps_describe_patches (const PsProblem *problem, PsPhase phase);

/* The best candidate in a sentence, or that PopLibs' plan is the best of how many. */
char *ps_describe_optimisation (const PsOptimisation *found);
char *ps_describe_advice (const PsOptimisation *found, const PsAdvice *advice);

/* A candidate as code, or with NULL the plain layer, under a comment in English on its cycles. */
char *ps_faster_to_code (const PsOptimisation *found, const PsFaster *faster, PsCodeKind kind);
