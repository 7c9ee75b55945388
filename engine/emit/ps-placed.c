/* What the builder does with a whole value, whatever lenses it is seen through. */

#include "engine/emit/ps-builder.h"

PsPlaced
ps_builder_place (const PsBuilder *builder, guint32 variable)
{
  return (PsPlaced){ variable, builder->program->variables[variable].tensor,
                     ps_builder_get_layout (builder, variable) };
}

PsDType
ps_builder_get_dtype (const PsBuilder *builder, const PsPlaced *value)
{
  return builder->program->variables[value->variable].dtype;
}

void
ps_builder_name (PsBuilder *builder, PsPlaced *value, PsTensorId tensor)
{
  PsProgram *program = builder->program;
  PsVariable *variable = &program->variables[value->variable];

  /* A step that changes nothing leaves its operand's variable with its first name. */
  if (value->layout->lens == NULL && program->tensors[variable->tensor] != value->variable)
    variable->tensor = tensor;

  value->tensor = tensor;
  program->tensors[tensor] = value->variable;
  program->layout->tensors[tensor] = value->layout;
}

gboolean
ps_builder_copy (PsBuilder *builder, PsPlaced *value, const PsLayout *layout, GError **error)
{
  ps_builder_add_step (builder, PS_STEP_COPY);

  const guint32 copy = ps_builder_fetch (builder, value, layout, error);

  if (copy != PS_NONE)
    *value = ps_builder_place (builder, copy);

  return copy != PS_NONE;
}

gboolean
ps_builder_regroup (PsBuilder *builder, PsPlaced *value, guint64 chans_per_group, GError **error)
{
  PsLayout *layout =
      ps_layout_new_linear (&value->layout->tensor_shape, chans_per_group,
                            ps_builder_get_dtype (builder, value), builder->program->n_tiles);

  return ps_builder_copy (builder, value, ps_builder_keep_layout (builder, layout), error);
}

gboolean
ps_builder_settle (PsBuilder *builder, PsPlaced *value, GError **error)
{
  const PsLayout *stored = ps_builder_get_layout (builder, value->variable);
  const guint64 group = ps_gcd (stored->sizes.at[PS_INDEX_CHANNEL], stored->tensor_shape.channels);
  const gboolean has_remainder = stored->grid.spans[PS_INDEX_GROUP] != NULL && stored->n_parts > 0;

  return (value->layout == stored && !has_remainder)
         || ps_builder_regroup (builder, value, group, error);
}

void
ps_builder_map (PsBuilder *builder, PsPlaced *value, PsCodelet codelet, PsDType dtype,
                guint32 factors, float scale)
{
  const guint32 result = ps_builder_add_variable (
      builder, PS_VARIABLE_TEMPORARY, builder->program->variables[value->variable].tensor, dtype,
      ps_builder_get_layout (builder, value->variable));
  PsOperands operands = ps_operands_new (value->variable, result);

  operands.variables[PS_OPERAND_LIKE_IN] = factors;
  ps_builder_add_elementwise (builder, codelet, &operands, scale);
  value->variable = result;
}

gboolean
ps_builder_cast (PsBuilder *builder, PsPlaced *value, PsDType dtype, GError **error)
{
  if (ps_builder_get_dtype (builder, value) == dtype)
    return TRUE;
  if (value->fill != 0 && !ps_builder_settle (builder, value, error))
    return FALSE;

  ps_builder_map (builder, value, PS_CODELET_CAST, dtype, PS_NONE, 1);
  return TRUE;
}
