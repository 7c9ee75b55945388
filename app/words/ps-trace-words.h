/* Translated words for the tensors of any recipe, and for an element traced through them. */

#pragma once

#include "app/words/ps-wording.h"
#include "sim/trace/ps-trace.h"

/* Input, Result of step 2, Output gradient. Lent for good. */
const char *ps_name_tensor (PsTensorId tensor);
/* Result of step 1 [0, 3, 17] */
PsWord ps_word_tensor_element (const PsPlan *plan, PsTensorId tensor, const PsElement *element);

/* What a chart of one of the program's steps is of: Forward; Forward, step 2; Cast. */
PsWord ps_word_step_scope (const PsPlan *plan, guint32 step);
/* Likewise for a stage, by its role. */
PsWord ps_word_stage (const PsPlan *plan, const PsStage *stage);

/* A sentence or two: the tied elements and their tiles, then the first one's worker and entries. */
char *ps_describe_trace_stage (const PsPlan *plan, const PsTraceStage *stage);
