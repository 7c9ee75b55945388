/* The steps that are not pools. Each row emits a step, or its gradient. A view only puts another
 * lens on the value, so the next exchange pays for it. */

#include "engine/emit/ps-lowering.h"
#include "engine/schedule/ps-view-step.h"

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
lower_view (const Request *request, PsPlaced *value, GError **error)
{
  const PsShape *operand =
      request->is_gradient ? &request->result->shape : &value->layout->tensor_shape;

  value->is_transposed |= ps_view_step_reorders (request->step, operand);
  value->layout = ps_builder_keep_layout (
      request->builder, ps_view_step_new_lens (request->step, request->builder->pass, value->layout,
                                               &request->result->shape));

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
    [PS_OP_RESHAPE] = lower_view, [PS_OP_TRANSPOSE] = lower_view, [PS_OP_PAD] = lower_view,
    [PS_OP_SCALE] = lower_scale,  [PS_OP_CAST] = lower_cast,      [PS_OP_REGROUP] = lower_regroup,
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
