#include "engine/schedule/ps-view-step.h"

PsLayout *
ps_view_step_new_lens (const PsRecipeStep *step, PsPassId pass, const PsLayout *base,
                       const PsShape *result)
{
  const gboolean undoes = pass == PS_PASS_BWD;
  guint32 order[PS_MAX_DIMS] = { 0 };
  gint64 lower[PS_MAX_DIMS] = { 0 };
  gint64 upper[PS_MAX_DIMS] = { 0 };

  if (step->op == PS_OP_RESHAPE)
    return ps_lens_new_reshaped (base, result);

  if (step->op == PS_OP_TRANSPOSE)
    {
      for (guint d = 0; d < step->n_dims; d++)
        order[undoes ? step->order[d] : d] = undoes ? d : step->order[d];
      return ps_lens_new_transposed (base, order);
    }

  for (guint d = 0; d < step->n_dims; d++)
    {
      lower[d] = undoes ? -(gint64) step->pad.lower[d] : step->pad.lower[d];
      upper[d] = undoes ? -(gint64) step->pad.upper[d] : step->pad.upper[d];
    }

  return ps_lens_new_padded (base, lower, upper);
}

gboolean
ps_view_step_reorders (const PsRecipeStep *step, const PsShape *operand)
{
  guint32 previous = 0;

  for (guint d = 0; step->op == PS_OP_TRANSPOSE && d < step->n_dims; d++)
    if (operand->field[step->order[d]] > 1)
      {
        if (step->order[d] < previous)
          return TRUE;
        previous = step->order[d];
      }

  return FALSE;
}
