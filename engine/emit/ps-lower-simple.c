/* The steps that are not pools. Each row emits a step, or its gradient. A view only puts another
 * lens on the value, so the next exchange pays for it. */

#include "engine/emit/ps-lowering.h"
#include "engine/layout/ps-lens.h"

typedef struct
{
  PsLowering *lowering;
  PsBuilder *builder;
  const PsRecipeStep *step;
  gboolean is_gradient;
  const PsValue *result;
} Request;

typedef gboolean (*LowerFunc) (const Request *request, PsPlaced *value, GError **error);

static gboolean
lower_reshape (const Request *request, PsPlaced *value, GError **error)
{
  value->layout = ps_builder_keep_layout (
      request->builder, ps_lens_new_reshaped (value->layout, &request->result->shape));
  return TRUE;
}

static gboolean
lower_transpose (const Request *request, PsPlaced *value, GError **error)
{
  const PsShape *shape = &request->result->shape;
  guint32 order[PS_MAX_DIMS] = { 0 };
  guint32 furthest = 0;

  for (guint d = 0; d < shape->n_dims; d++)
    if (request->is_gradient)
      order[request->step->order[d]] = d;
    else
      order[d] = request->step->order[d];

  /* Axes of one element can go anywhere without changing the order in memory. */
  for (guint d = 0; d < shape->n_dims; d++)
    if (shape->field[d] > 1)
      {
        value->is_transposed |= order[d] < furthest;
        furthest = order[d];
      }

  value->layout =
      ps_builder_keep_layout (request->builder, ps_lens_new_transposed (value->layout, order));
  return TRUE;
}

/* The gradient truncates what was padded, and pads what was truncated with zeros. */
static gboolean
lower_pad (const Request *request, PsPlaced *value, GError **error)
{
  const gint64 sign = request->is_gradient ? -1 : 1;
  gint64 lower[PS_MAX_DIMS] = { 0 };
  gint64 upper[PS_MAX_DIMS] = { 0 };

  for (guint d = 0; d < request->step->n_dims; d++)
    {
      lower[d] = sign * request->step->pad.lower[d];
      upper[d] = sign * request->step->pad.upper[d];
    }

  value->layout =
      ps_builder_keep_layout (request->builder, ps_lens_new_padded (value->layout, lower, upper));
  if (ps_lens_has_fill (value->layout))
    {
      value->has_fill = TRUE;
      value->fill = request->is_gradient
                        ? 0
                        : ps_recipe_pad_value (request->lowering->problem, request->result->dtype);
    }

  return TRUE;
}

static gboolean
lower_scale (const Request *request, PsPlaced *value, GError **error)
{
  if (value->fill != 0 && !ps_builder_settle (request->builder, value, error))
    return FALSE;

  ps_builder_map (request->builder, value, PS_CODELET_SCALE, request->result->dtype, PS_NONE,
                  (float) request->step->factor);
  return TRUE;
}

static gboolean
lower_cast (const Request *request, PsPlaced *value, GError **error)
{
  return ps_builder_cast (request->builder, value, request->result->dtype, error);
}

/* A copy passes its gradient on as it is. */
static gboolean
lower_regroup (const Request *request, PsPlaced *value, GError **error)
{
  return request->is_gradient
         || ps_builder_regroup (request->builder, value, request->step->chans_per_group, error);
}

gboolean
ps_lower_simple_step (PsLowering *lowering, guint step, PsPlaced *value, GError **error)
{
  static const LowerFunc funcs[PS_N_OPS] = {
    [PS_OP_RESHAPE] = lower_reshape, [PS_OP_TRANSPOSE] = lower_transpose,
    [PS_OP_PAD] = lower_pad,         [PS_OP_SCALE] = lower_scale,
    [PS_OP_CAST] = lower_cast,       [PS_OP_REGROUP] = lower_regroup,
  };
  const Request request = {
    .lowering = lowering,
    .builder = &lowering->builder,
    .step = &lowering->recipe->steps[step],
    .is_gradient = lowering->pass->id == PS_PASS_BWD,
    .result = &lowering->builder.program->values[ps_lowering_get_result (lowering, step)],
  };

  if (!funcs[request.step->op](&request, value, error))
    return FALSE;

  ps_lowering_record (lowering, step, value);
  return TRUE;
}
