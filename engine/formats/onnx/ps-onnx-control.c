/* A branch or a call is walked in place. The body of a loop is visited once, and then replayed on
 * the real operands for the shapes that it gives. A replay that fails or takes too long leaves the
 * results unknown, and the rest of the model is still read. */

#include "config.h"

#include "engine/formats/onnx/ps-onnx-control.h"

/* Returns the body's outputs, or NULL. */
static PsOnnxValue *
replay (const PsOnnxScope *scope, const Onnx__Graph *body, const PsOnnxValue *inputs)
{
  PsOnnxRun run = { .inputs = inputs, .n_inputs = body->n_inputs, .is_replay = TRUE };

  return ps_onnx_scope_run (scope, body, &run, NULL);
}

/* The node's inputs. One that is left out is a dangling tensor. */
static PsOnnxValue *
copy_inputs (const PsOnnxCall *call)
{
  PsOnnxValue *inputs = g_new0 (PsOnnxValue, call->node->n_inputs + 1);

  for (guint i = 0; i < call->node->n_inputs; i++)
    if (call->inputs[i] != NULL)
      inputs[i] = *call->inputs[i];
    else
      inputs[i].gap.kind = PS_ONNX_GAP_DANGLING;

  return inputs;
}

/* A tensor of the same shape whose elements may be others. */
static PsOnnxValue
forget_elements (const PsOnnxValue *value)
{
  PsOnnxValue vague = *value;

  vague.id = 0;
  vague.is_constant = FALSE;
  vague.trail.pad = NULL;
  vague.trail.origin_id = 0;

  return vague;
}

/* Sets `result` to what `n_turns` of `slice` make along a new axis, if that can be known. */
static void
stack (const PsOnnxCall *call, const PsOnnxValue *slice, gint64 axis, gint64 n_turns,
       PsOnnxValue *result)
{
  PsOnnxCall attempt = *call;
  PsOnnxValue stacked = forget_elements (slice);

  stacked.trail.has_channels = FALSE;
  ps_onnx_call_insert_axis (&attempt, &stacked, axis, n_turns);
  if (ps_onnx_call_is_sound (&attempt) && ps_onnx_value_is_tensor (slice)
      && ps_onnx_value_fits (&stacked))
    *result = stacked;
}

static gboolean
is_true (const PsOnnxValue *condition)
{
  return condition->is_constant && condition->elements[0] != 0;
}

/* A loop's body takes the turn, a condition and the carried values. It gives a condition, the
 * carried values, and a slice of each further output. */
typedef struct
{
  const PsOnnxScope *scope;
  const PsOnnxCall *call;
  const Onnx__Graph *body;
  guint n_carried;
  gint64 max_turns; /* G_MAXINT64 if there is no limit, and negative if it is unknown */
} Loop;

static PsOnnxValue *
start_loop (const Loop *loop)
{
  PsOnnxValue *state = copy_inputs (loop->call);

  /* Some exporters count the turns in a list of one, and then use it as such. */
  state[0] = (PsOnnxValue){
    .type = PS_ONNX_TYPE_INT64, .rank = MIN (state[0].rank, 1), .dims = { 1 }, .is_constant = TRUE
  };
  if (!ps_onnx_call_has_input (loop->call, 1))
    state[1] = (PsOnnxValue){ .type = PS_ONNX_TYPE_BOOL, .is_constant = TRUE, .elements = { 1 } };

  return state;
}

static void
stack_slices (const Loop *loop, const PsOnnxValue *outputs, gint64 n_turns, PsOnnxValue *results)
{
  for (guint i = loop->n_carried; i < loop->call->node->n_outputs; i++)
    stack (loop->call, &outputs[i + 1], 0, n_turns, &results[i]);
}

/* For a loop whose turns follow from constants. */
static void
unroll (const Loop *loop, PsOnnxValue *results)
{
  g_autofree PsOnnxValue *state = start_loop (loop);
  g_autofree PsOnnxValue *outputs = NULL;
  gint64 turn = 0;

  for (; turn < loop->max_turns && is_true (&state[1]); turn++)
    {
      state[0].elements[0] = (double) turn;
      g_free (outputs);
      outputs = turn < PS_ONNX_MAX_ITEMS ? replay (loop->scope, loop->body, state) : NULL;
      if (outputs == NULL)
        return;

      memcpy (state + 2, outputs + 1, loop->n_carried * sizeof *state);
      if (ps_onnx_call_has_input (loop->call, 1))
        state[1] = outputs[0];
    }

  if (loop->max_turns < 0 || (turn < loop->max_turns && !state[1].is_constant))
    return;

  memcpy (results, state + 2, loop->n_carried * sizeof *state);
  if (outputs != NULL)
    stack_slices (loop, outputs, turn, results);
}

/* For a loop that keeps the shapes of what it carries, however often it turns. */
static void
find_steady_state (const Loop *loop, PsOnnxValue *results)
{
  g_autofree PsOnnxValue *state = start_loop (loop);

  for (guint i = 0; i < loop->n_carried + 2; i++)
    if (i != 1)
      state[i] = forget_elements (&state[i]);

  g_autofree PsOnnxValue *outputs = replay (loop->scope, loop->body, state);

  if (outputs == NULL)
    return;

  for (guint i = 0; i < loop->n_carried; i++)
    if (!ps_onnx_value_is_like (&state[i + 2], &outputs[i + 1]))
      return;

  memcpy (results, state + 2, loop->n_carried * sizeof *state);
  if (loop->max_turns >= 0 && is_true (&state[1])
      && (is_true (&outputs[0]) || !ps_onnx_call_has_input (loop->call, 1)))
    stack_slices (loop, outputs, loop->max_turns, results);
}

static void
follow_loop (const PsOnnxScope *scope, const PsOnnxCall *call, const Onnx__Graph *body,
             PsOnnxValue *results)
{
  const Onnx__Node *node = call->node;

  if (node->n_inputs < 2 || body->n_outputs != node->n_outputs + 1
      || node->n_inputs > node->n_outputs + 2)
    return;

  Loop loop = { scope, call, body, node->n_inputs - 2, G_MAXINT64 };

  if (ps_onnx_call_has_input (call, 0))
    loop.max_turns =
        call->inputs[0]->is_constant ? MAX (ps_onnx_clamp (call->inputs[0]->elements[0]), 0) : -1;

  /* Unrolling finds more, but may use up the limit on replays, so it comes last. */
  find_steady_state (&loop, results);
  unroll (&loop, results);
}

/* The states come first among the inputs and the outputs, and the rest are taken and given slice by
 * slice. Before opset 9 all had a batch axis, which is not followed. */
static void
follow_scan (const PsOnnxScope *scope, const PsOnnxCall *call, const Onnx__Graph *body,
             PsOnnxValue *results)
{
  const Onnx__Node *node = call->node;
  PsOnnxCall attempt = *call;
  gint64 n_scanned = ps_onnx_call_get_int (call, "num_scan_inputs", 0);
  PsOnnxList input_axes = ps_onnx_call_get_list (&attempt, "scan_input_axes", PS_ONNX_NO_INPUT);
  PsOnnxList output_axes = ps_onnx_call_get_list (&attempt, "scan_output_axes", PS_ONNX_NO_INPUT);
  g_autofree PsOnnxValue *inputs = copy_inputs (call);
  gint64 n_turns = 0;

  if (call->opset < 9 || n_scanned < 1 || n_scanned > (gint64) node->n_inputs
      || body->n_outputs != node->n_outputs)
    return;

  guint n_states = node->n_inputs - n_scanned;

  for (guint i = 0; i < node->n_inputs; i++)
    {
      inputs[i] = forget_elements (ps_onnx_call_get_input (&attempt, i));
      if (i < n_states)
        continue;

      inputs[i].trail.has_channels = FALSE;
      n_turns = ps_onnx_call_remove_axis (
          &attempt, &inputs[i], i - n_states < input_axes.n ? input_axes.items[i - n_states] : 0);
    }

  g_autofree PsOnnxValue *outputs =
      ps_onnx_call_is_sound (&attempt) ? replay (scope, body, inputs) : NULL;

  for (guint i = 0; outputs != NULL && i < node->n_outputs; i++)
    if (i < n_states)
      results[i] = inputs[i];
    else
      stack (call, &outputs[i], i - n_states < output_axes.n ? output_axes.items[i - n_states] : 0,
             n_turns, &results[i]);
}

/* The body takes an item of each input that is a sequence, and the others whole. */
static void
follow_map (const PsOnnxScope *scope, const PsOnnxCall *call, const Onnx__Graph *body,
            PsOnnxValue *results)
{
  const Onnx__Node *node = call->node;
  PsOnnxCall attempt = *call;
  const PsOnnxValue *first = ps_onnx_call_get_any (&attempt, 0);
  g_autofree PsOnnxValue *inputs = copy_inputs (call);
  g_autofree PsOnnxValue *mapped = g_new0 (PsOnnxValue, node->n_outputs);
  g_autofree const PsOnnxValue ***items = g_new0 (const PsOnnxValue **, node->n_outputs);

  ps_onnx_call_require (&attempt,
                        first->kind == PS_ONNX_KIND_SEQUENCE && body->n_outputs == node->n_outputs);
  for (guint o = 0; o < node->n_outputs; o++)
    items[o] = ps_onnx_call_make_sequence (&attempt, &mapped[o], first->n_items);

  for (guint turn = 0; turn < first->n_items && ps_onnx_call_is_sound (&attempt); turn++)
    {
      for (guint i = 0; i < node->n_inputs; i++)
        if (ps_onnx_call_has_input (call, i) && turn < call->inputs[i]->n_items)
          inputs[i] = *call->inputs[i]->items[turn];

      g_autofree PsOnnxValue *outputs = replay (scope, body, inputs);

      if (outputs == NULL)
        return;

      for (guint o = 0; o < node->n_outputs; o++)
        if (ps_onnx_call_require (&attempt, ps_onnx_value_is_tensor (&outputs[o])))
          items[o][turn] = ps_onnx_call_keep (&attempt, &outputs[o]);
    }

  for (guint o = 0; ps_onnx_call_is_sound (&attempt) && o < node->n_outputs; o++)
    results[o] = mapped[o];
}

static void
follow_body (const PsOnnxScope *scope, const PsOnnxCall *call, const Onnx__Graph *body,
             PsOnnxValue *results)
{
  if (body->n_inputs != call->node->n_inputs || call->node->n_outputs == 0)
    return;

  if (ps_onnx_call_is (call, "Loop"))
    follow_loop (scope, call, body, results);
  else if (ps_onnx_call_is (call, "Scan"))
    follow_scan (scope, call, body, results);
  else if (ps_onnx_call_is (call, "SequenceMap"))
    follow_map (scope, call, body, results);
}

/* The subgraph that runs exactly once: that of a call, or the branch that an If takes where its
 * condition follows from shapes, as PyTorch's do. */
static const Onnx__Attribute *
find_certain (const PsOnnxCall *call)
{
  if (ps_onnx_call_is (call, "ai.graphcore:Call"))
    return ps_onnx_call_find_attribute (call, "callee");
  if (!ps_onnx_call_is (call, "If") || !ps_onnx_call_has_input (call, 0)
      || !call->inputs[0]->is_constant)
    return NULL;

  return ps_onnx_call_find_attribute (call,
                                      is_true (call->inputs[0]) ? "then_branch" : "else_branch");
}

static gboolean
follow_certain (const PsOnnxScope *scope, const PsOnnxCall *call, const Onnx__Graph *graph,
                PsOnnxValue *results, GError **error)
{
  g_autofree PsOnnxValue *inputs = copy_inputs (call);
  PsOnnxRun run = { .inputs = inputs, .n_inputs = call->node->n_inputs };
  g_autofree PsOnnxValue *outputs = ps_onnx_scope_run (scope, graph, &run, error);

  for (guint i = 0; outputs != NULL && i < MIN (graph->n_outputs, call->node->n_outputs); i++)
    results[i] = outputs[i];

  return outputs != NULL;
}

gboolean
ps_onnx_control_follow (const PsOnnxScope *scope, const PsOnnxCall *call, PsOnnxValue *results,
                        GError **error)
{
  const Onnx__Attribute *certain = find_certain (call);
  g_autofree PsOnnxValue *other_branch = NULL;

  for (gsize a = 0; a < call->n_attributes; a++)
    {
      const Onnx__Graph *graph = call->attributes[a].graph;

      if (graph == NULL)
        continue;

      if (&call->attributes[a] == certain)
        {
          if (!follow_certain (scope, call, graph, results, error))
            return FALSE;
          continue;
        }

      g_autofree PsOnnxValue *outputs =
          ps_onnx_scope_run (scope, graph, &(PsOnnxRun){ call }, error);

      if (outputs == NULL)
        return FALSE;

      follow_body (scope, call, graph, results);
      if (!ps_onnx_call_is (call, "If") || graph->n_outputs != call->node->n_outputs)
        continue;

      /* Where both branches give the same shape, the condition does not matter. */
      for (guint i = 0; other_branch != NULL && i < graph->n_outputs; i++)
        if (ps_onnx_value_is_like (&outputs[i], &other_branch[i]))
          results[i] = forget_elements (&outputs[i]);

      g_free (other_branch);
      other_branch = g_steal_pointer (&outputs);
    }

  return TRUE;
}
