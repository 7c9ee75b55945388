/* What a forward output is divided by. It is a product over dimensions of how many kernel positions
 * fall within a counted stretch of the padded input. */

#pragma once

#include "engine/program/ps-worklist.h"
#include "engine/shape/ps-conv-params.h"

typedef struct
{
  guint64 kernel;
  guint64 stride;
  guint64 dilation;
  PsSpan counted;
  gboolean is_presence; /* any count above 0 is 1 */
} PsDivisorAxis;

typedef struct
{
  PsDivisorAxis axes[PS_MAX_DIMS];
} PsDivisors;

/* Counts real inputs only. */
PsDivisorAxis ps_divisor_axis_from_dim (const PsConvDim *dim);

guint64 ps_divisor_axis_at (const PsDivisorAxis *axis, guint64 output);

/* The longest run at the start of `outputs`, which is not empty. Takes time in kernel positions. */
PsScaleRun ps_divisor_axis_first_run (const PsDivisorAxis *axis, PsSpan outputs);
