/* Translated words for how a pass's values compare with the reference. */

#pragma once

#include "sim/verify/ps-verify.h"

/* What follows the name of the pass: the worst error and its bound, or the first mismatch. */
char *ps_verdict_describe (const PsVerdict *verdict, guint n_dims);
