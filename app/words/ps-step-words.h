/* Short names for the steps of a plan, to choose them by. */

#pragma once

#include "app/words/ps-wording.h"

/* Step 2: pool 13×1; Step 3: reshape */
PsWord ps_word_recipe_step (const PsPlan *plan, guint recipe_step);
/* Of a program's step that does a pool's work: that, its stage if the pool has two, or both. */
PsWord ps_word_main_step (const PsPlan *plan, guint32 step);
