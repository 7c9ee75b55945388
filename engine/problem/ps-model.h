/* The constants of Poolscope's own cycle and memory models: `target.model` in a problem. Readers,
 * writers and the editor walk the table, so a new constant needs one row and no other change. */

#pragma once

#include <glib.h>

typedef enum
{
  PS_MODEL_SYNC_CYCLES,
  PS_MODEL_MESSAGE_CYCLES,
  PS_MODEL_COPY_CYCLES_PER_BYTE,
  PS_MODEL_SUBWORD_CYCLES,
  PS_MODEL_LINK_BYTES_PER_CYCLE,
  PS_MODEL_RESERVE_BYTES,
  PS_N_MODEL_CONSTANTS,
} PsModelConstant;

typedef struct
{
  const char *key;         /* in JSON */
  const char *label;       /* marked for translation, as is the description */
  const char *description; /* with its source, or that it is an assumption */
  double default_value;
  double min;
  double max;
  gboolean whole; /* takes whole numbers only */
} PsModelConstantInfo;

typedef struct
{
  double values[PS_N_MODEL_CONSTANTS];
} PsModel;

const PsModelConstantInfo *ps_model_constant_get_info (PsModelConstant constant);
PsModel ps_model_default (void);
