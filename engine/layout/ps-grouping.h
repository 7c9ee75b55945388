/* How PopLibs guesses a tensor's grouping from its addresses and tiles. */

#pragma once

#include "engine/layout/ps-layout.h"

/* A line is judged by this many of its first elements. */
#define PS_MAX_GROUPING_LINE (1 << 20)

typedef struct
{
  PsIndexAxis axis;
  guint64 gain;
} PsGroupedAxis;

/* Each gain is at least 2, and together they stay within a line. */
#define PS_MAX_GROUPED_AXES 18

typedef struct
{
  guint n_items;
  PsGroupedAxis items[PS_MAX_GROUPED_AXES];
} PsGroupedAxes;

/* Of a view of the tensor that `layout` holds. Addresses count real channels only, as in a clone.
 */
guint64 ps_grouping_detect_channels (const PsLayout *layout, const PsView *view);

/* Innermost first. */
PsGroupedAxes ps_grouping_detect_axes (const PsLayout *layout, const PsView *view);
