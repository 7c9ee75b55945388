/* Runs one vertex an action at a time, with the machine's own kernels. Only the moves and vertices
 * that it depends on are simulated first, so a stepper is cheap even when a run is not. */

#pragma once

#include "engine/program/ps-program.h"
#include "sim/execute/ps-tensor.h"

#include <gio/gio.h>

typedef enum
{
  PS_ACTION_ENTRY,   /* one worklist entry. These come first: action i is entry i */
  PS_ACTION_FINISH,  /* after the entries: counts become reciprocals, or float sums are rounded */
  PS_ACTION_DIVIDE,  /* one run of SelectiveScaling */
  PS_ACTION_ELEMENT, /* one output of a codelet without a worklist */
} PsActionKind;

/* Offsets `first + group * group_stride + i * stride + channel` in an operand, for every group
 * below `n_groups`, i below `count` and channel below `n_channels`. */
typedef struct
{
  guint64 first;
  guint64 count; /* 0 if the action does not use the operand */
  guint64 stride;
  guint64 n_channels;
  guint64 n_groups;
  guint64 group_stride;
} PsOffsets;

typedef struct
{
  PsActionKind kind;
  guint32 worker; /* PS_NONE unless it is an entry, as is the row */
  guint32 row;
  guint64 divisor;  /* of PS_ACTION_DIVIDE */
  PsOffsets reads;  /* in `in`, and in `like_in` if there is one */
  PsOffsets writes; /* in `out`; `like_out` is read at the same offsets */
} PsAction;

typedef struct PsStepper PsStepper;

/* Borrows the program, of which `vertex` is part. The tensors are a PsRun's, or from
 * ps_data_make_tensor(); `grad_output` may be NULL for a vertex of the forward pass. */
PsStepper *ps_stepper_new (const PsProgram *program, const PsVertex *vertex, const PsTensor *input,
                           const PsTensor *grad_output, GCancellable *cancellable, GError **error);
void ps_stepper_free (PsStepper *stepper);

guint64 ps_stepper_count_actions (const PsStepper *stepper);
PsAction ps_stepper_get_action (const PsStepper *stepper, guint64 index);

/* How many actions are done. At 0 the operands have arrived and the output has its start value. */
guint64 ps_stepper_get_position (const PsStepper *stepper);

/* Goes forwards or backwards, at most to the end. Seeking to 0 resets. */
void ps_stepper_seek (PsStepper *stepper, guint64 position);

/* Does the next action; FALSE at the end. */
gboolean ps_stepper_step (PsStepper *stepper);

/* The position at which an offset in `out` has its final value; 0 if no action writes it. */
guint64 ps_stepper_find_completion (const PsStepper *stepper, guint64 offset);

/* Whether an action so far has written an offset in `out`, which else has its start value. */
gboolean ps_stepper_has_written (const PsStepper *stepper, guint64 offset);

/* What an operand holds now: for `out`, the partial result. ps_number_is_poison() tells a value
 * that nothing has written, and ps_program_identify() which element an offset is. */
guint64 ps_stepper_count_values (const PsStepper *stepper, PsOperand operand); /* 0 if absent */
float ps_stepper_get_value (const PsStepper *stepper, PsOperand operand, guint64 offset);

gboolean ps_offsets_contain (const PsOffsets *offsets, guint64 offset);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsStepper, ps_stepper_free)
