/* The constants of Poolscope's own cycle and memory models: `target.model` in a problem. Readers,
 * writers and the editor walk the table, so a new constant needs one row and no other change. */

#pragma once

#include <glib.h>

typedef enum
{
  PS_CONSTANT_START_CYCLES,
  PS_CONSTANT_SYNC_CYCLES,
  PS_CONSTANT_MESSAGE_CYCLES,
  PS_CONSTANT_RUN_CYCLES,
  PS_CONSTANT_COPY_CYCLES_PER_BYTE,
  PS_CONSTANT_SUBWORD_CYCLES,
  PS_CONSTANT_LINK_BYTES_PER_CYCLE,
  PS_CONSTANT_RESERVE_BYTES,
  PS_N_CONSTANTS,
} PsConstant;

typedef struct
{
  const char *key;         /* in JSON */
  const char *label;       /* marked for translation, as is the description */
  const char *description; /* with its source, or that it is an assumption */
  double default_value;
  double min;
  double max;
  gboolean whole; /* takes whole numbers only */
  /* Release 1's default, or 0 if it had no such constant. Its results list them all. A list of
   * exactly those counts as unset, so that old and new plans are costed alike. */
  double release_1_value;
} PsConstantInfo;

typedef struct
{
  double values[PS_N_CONSTANTS];
} PsConstants;

const PsConstantInfo *ps_constant_get_info (PsConstant constant);
PsConstants ps_constants_default (void);
