/* Operators on sequences of tensors, and on optional values. Each item has its own shape. */

#include "config.h"

#include "engine/formats/onnx/ps-onnx-rules.h"
#include "engine/shape/ps-types.h"

/* With no items if the call fails. */
static const PsOnnxValue *
get_sequence (PsOnnxCall *call)
{
  const PsOnnxValue *input = ps_onnx_call_get_any (call, 0);

  ps_onnx_call_require (call, input->kind == PS_ONNX_KIND_SEQUENCE);

  return input;
}

/* One of `n_places`, of which the last is the default. A negative one counts back from the end of
 * the sequence. */
static guint
get_position (PsOnnxCall *call, guint index, guint n_items, guint n_places)
{
  gint64 position = ps_onnx_call_get_scalar (call, NULL, index, (gint64) n_places - 1);

  if (position < 0)
    position += n_items;

  return ps_onnx_call_require (call, position >= 0 && position < n_places) ? position : 0;
}

static void
infer_construct (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue **items = ps_onnx_call_make_sequence (call, out, (gint64) call->node->n_inputs);

  for (guint i = 0; items != NULL && i < out->n_items; i++)
    items[i] = ps_onnx_call_keep (call, ps_onnx_call_get_input (call, i));
}

static void
infer_insert (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue *sequence = get_sequence (call);
  const PsOnnxValue *item = ps_onnx_call_keep (call, ps_onnx_call_get_input (call, 1));
  guint position = get_position (call, 2, sequence->n_items, sequence->n_items + 1);
  const PsOnnxValue **items = ps_onnx_call_make_sequence (call, out, sequence->n_items + 1);

  for (guint i = 0; items != NULL && i < out->n_items; i++)
    items[i] = i == position ? item : sequence->items[i - (i > position)];
}

static void
infer_erase (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue *sequence = get_sequence (call);
  guint position = get_position (call, 1, sequence->n_items, sequence->n_items);
  const PsOnnxValue **items =
      ps_onnx_call_make_sequence (call, out, (gint64) sequence->n_items - 1);

  for (guint i = 0; items != NULL && i < out->n_items; i++)
    items[i] = sequence->items[i + (i >= position)];
}

static void
infer_at (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue *sequence = get_sequence (call);
  guint position = get_position (call, 1, sequence->n_items, sequence->n_items);

  if (ps_onnx_call_is_sound (call))
    *out = *sequence->items[position];
}

static void
infer_length (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  out->is_constant = TRUE;
  out->elements[0] = get_sequence (call)->n_items;
}

/* By a list of sizes, by one size with a shorter last part, or into single slices. */
static void
infer_split (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue *input = ps_onnx_call_get_input (call, 0);
  guint axis =
      ps_onnx_call_resolve_axis (call, ps_onnx_call_get_int (call, "axis", 0), input->rank);
  gboolean is_given = ps_onnx_call_has_input (call, 1);
  gboolean is_listed = is_given && call->inputs[1]->rank > 0;
  PsOnnxList sizes = ps_onnx_call_get_list (call, NULL, 1);
  gint64 share = is_given && !is_listed ? sizes.items[0] : 1;
  gint64 rest = input->dims[axis];

  if (!ps_onnx_call_require (call, share > 0))
    return;

  const PsOnnxValue **items = ps_onnx_call_make_sequence (
      call, out, is_listed ? sizes.n : (gint64) ps_ceil_div (rest, share));

  for (guint i = 0; items != NULL && i < out->n_items; i++)
    {
      PsOnnxValue part = *input;

      part.id = 0;
      part.is_constant = FALSE;
      part.dims[axis] = is_listed ? sizes.items[i] : MIN (share, rest);
      rest -= part.dims[axis];
      ps_onnx_call_require (call, part.dims[axis] >= 0 && rest >= 0);

      if (!is_given && ps_onnx_call_get_int (call, "keepdims", 1) == 0)
        {
          ps_onnx_call_remove_axis (call, &part, axis);
          part.trail.has_channels = FALSE;
        }

      items[i] = ps_onnx_call_keep (call, &part);
    }
}

static void
infer_concat (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue *sequence = get_sequence (call);
  gint64 given_axis = ps_onnx_call_get_int (call, "axis", 0);
  gboolean stacks = ps_onnx_call_get_int (call, "new_axis", 0) != 0;

  if (!ps_onnx_call_require (call, sequence->n_items > 0))
    return;

  const PsOnnxValue *first = sequence->items[0];
  guint axis =
      stacks ? PS_ONNX_MAX_RANK : ps_onnx_call_resolve_axis (call, given_axis, first->rank);

  out->type = first->type;
  out->trail = first->trail;
  out->trail.has_channels &= !stacks;
  ps_onnx_call_append_all (call, out, first->dims, first->rank);

  for (guint i = 1; i < sequence->n_items; i++)
    {
      const PsOnnxValue *item = sequence->items[i];

      ps_onnx_call_require (call, item->rank == first->rank);
      for (guint d = 0; d < first->rank; d++)
        if (d == axis)
          out->dims[d] += item->dims[d];
        else
          ps_onnx_call_require (call, item->dims[d] == first->dims[d]);
    }

  if (stacks)
    ps_onnx_call_insert_axis (call, out, given_axis, sequence->n_items);
}

static void
infer_optional (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  gboolean is_given = ps_onnx_call_has_input (call, 0);
  const PsOnnxValue **items = ps_onnx_call_make_sequence (call, out, is_given);

  if (items != NULL && is_given)
    items[0] = ps_onnx_call_keep (call, ps_onnx_call_get_any (call, 0));
  out->kind = PS_ONNX_KIND_OPTIONAL;
}

/* Since opset 18, this and infer_get_element() also take what is not optional. */
static void
infer_has_element (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue *input =
      ps_onnx_call_has_input (call, 0) ? ps_onnx_call_get_any (call, 0) : NULL;

  out->is_constant = TRUE;
  out->elements[0] = input != NULL && (input->kind != PS_ONNX_KIND_OPTIONAL || input->n_items > 0);
}

static void
infer_get_element (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue *input = ps_onnx_call_get_any (call, 0);

  if (input->kind != PS_ONNX_KIND_OPTIONAL)
    *out = *input;
  else if (ps_onnx_call_require (call, input->n_items > 0))
    *out = *input->items[0];
}

const PsOnnxRule ps_onnx_sequence_rules[] = {
  { "SequenceConstruct SequenceEmpty", infer_construct },
  { "SequenceInsert", infer_insert },
  { "SequenceErase", infer_erase },
  { "SequenceAt", infer_at },
  { "SequenceLength", infer_length, PS_ONNX_TYPE_INT64 },
  { "SplitToSequence", infer_split },
  { "ConcatFromSequence", infer_concat },
  { "Optional", infer_optional },
  { "OptionalHasElement", infer_has_element, PS_ONNX_TYPE_BOOL },
  { "OptionalGetElement", infer_get_element },
  { NULL },
};
