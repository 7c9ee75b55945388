#include "sim/verify/ps-tag-reference.h"

#include "engine/ps-alloc.h"
#include "sim/execute/ps-tensor.h"
#include "sim/verify/ps-lines.h"

#define NOWHERE G_MAXUINT32

typedef struct
{
  guint64 n_operands;
  guint64 n_results;
  PsLines *lines; /* of a pool */
  gboolean is_max;
  gboolean splits_ties;
  PsTag *factors;   /* of a pool: one over each result's divisor */
  guint32 *sources; /* of a transposition or a pad: each result's operand, or NOWHERE */
  PsTag factor;     /* of the other steps */
  PsTag filler;
} Step;

struct PsTagReference
{
  guint n_steps;
  Step steps[PS_MAX_RECIPE_STEPS];
  PsTag *values[PS_MAX_RECIPE_STEPS + 1];
  PsTag *gradient; /* of the value that the backward pass has come to */
  PsTag *spare[2];
};

static guint32
find_source (const PsRecipeStep *step, const PsShape *operand, const PsElement *result)
{
  PsElement source = { 0 };

  for (guint d = 0; d < operand->n_dims; d++)
    if (step->op == PS_OP_TRANSPOSE)
      source.field[step->order[d]] = result->field[d];
    else
      {
        source.field[d] = result->field[d] - (guint64) (gint64) step->pad.lower[d];
        if (source.field[d] >= operand->field[d])
          return NOWHERE;
      }

  return (guint32) ps_shape_index_of (operand, &source);
}

/* `values` are the step's operand and its result. */
static gboolean
step_init (Step *step, const PsProblem *problem, const PsRecipeStep *given, const PsValue *values,
           GCancellable *cancellable, GError **error)
{
  step->n_operands = ps_shape_count_positions (&values[0].shape);
  step->n_results = ps_shape_count_positions (&values[1].shape);
  step->factor = given->op == PS_OP_SCALE ? ps_tag_of_constant ((float) given->factor) : 1;
  step->filler = ps_tag_of_constant (ps_recipe_pad_value (problem, values[0].dtype));

  if (!ps_simulation_check_size (step->n_results * ps_dtype_size_bytes (values[1].dtype), error)
      || !ps_alloc_check (
          (PS_LINES_BYTES + sizeof (PsTag)) * (double) (step->n_operands + step->n_results), error))
    return FALSE;

  if (given->op == PS_OP_TRANSPOSE || given->op == PS_OP_PAD)
    {
      step->sources = g_new (guint32, step->n_results);
      for (guint64 i = 0; i < step->n_results; i++)
        {
          const PsElement result = ps_shape_element_at (&values[1].shape, i);

          step->sources[i] = find_source (given, &values[0].shape, &result);
        }
    }
  else if (given->op == PS_OP_POOL)
    {
      PsProblem pool;

      ps_pool_step_to_problem (problem, given, &values[0], &pool);
      step->lines = ps_lines_new (&pool, cancellable);
      step->is_max = pool.type == PS_POOL_MAX;
      step->splits_ties = step->is_max && pool.options.scaled_gradient;
      step->factors = g_new (PsTag, step->n_results);
      for (guint64 i = 0; i < step->n_results; i++)
        step->factors[i] = ps_tag_of_divisor (step->lines->divisors[i]);
    }

  return TRUE;
}

PsTagReference *
ps_tag_reference_new (const PsProblem *problem, const PsShapedRecipe *recipe,
                      GCancellable *cancellable, GError **error)
{
  g_autoptr (PsTagReference) reference = g_new0 (PsTagReference, 1);
  guint64 largest = ps_shape_count_positions (&recipe->values[0].shape);
  guint64 total = largest;

  reference->n_steps = recipe->n_steps;
  for (guint i = 0; i < recipe->n_steps; i++)
    {
      if (!step_init (&reference->steps[i], problem, &recipe->steps[i], &recipe->values[i],
                      cancellable, error))
        return NULL;
      largest = MAX (largest, reference->steps[i].n_results);
      total += reference->steps[i].n_results;
    }

  if (!ps_alloc_check (sizeof (PsTag) * (double) (total + 3 * largest), error))
    return NULL;

  for (guint i = 0; i <= recipe->n_steps; i++)
    reference->values[i] = g_new (PsTag, ps_shape_count_positions (&recipe->values[i].shape));
  reference->gradient = g_new (PsTag, largest);
  reference->spare[0] = g_new0 (PsTag, largest + PS_N_TAG_LANES);
  reference->spare[1] = g_new0 (PsTag, largest + PS_N_TAG_LANES);

  return g_steal_pointer (&reference);
}

void
ps_tag_reference_free (PsTagReference *reference)
{
  for (guint i = 0; i < reference->n_steps; i++)
    {
      g_clear_pointer (&reference->steps[i].lines, ps_lines_free);
      g_free (reference->steps[i].factors);
      g_free (reference->steps[i].sources);
    }
  for (guint i = 0; i <= reference->n_steps; i++)
    g_free (reference->values[i]);
  g_free (reference->gradient);
  g_free (reference->spare[0]);
  g_free (reference->spare[1]);
  g_free (reference);
}

PsTag *
ps_tag_reference_get_source (PsTagReference *reference, PsPassId pass)
{
  return pass == PS_PASS_FWD ? reference->values[0] : reference->gradient;
}

static inline void
add_line (gpointer data, guint64 to, guint64 from, guint64 step, guint32 count)
{
  PsTag *const *planes = data;
  PsTags sum = { 0 };

  for (; count > 0; count--, from += step)
    sum += ps_tags_load (planes[0] + from, PS_N_TAG_LANES);
  memcpy (planes[1] + to, &sum, sizeof sum);
}

/* Replaces spare[0] with its sums over each output's window, or over each input's readers. */
static const PsTag *
add_up (PsTagReference *reference, const PsLines *lines, PsPassId pass)
{
  for (guint d = 0; d < lines->n_dims; d++)
    {
      PsTag *planes[] = { reference->spare[0], reference->spare[1] };

      ps_axis_pass_run (pass == PS_PASS_FWD ? &lines->windows[d]
                                            : &lines->readers[lines->n_dims - 1 - d],
                        PS_N_TAG_LANES, add_line, planes);
      reference->spare[0] = planes[1];
      reference->spare[1] = planes[0];
    }

  return reference->spare[0];
}

static void
run_forward (PsTagReference *reference, const Step *step, const PsTag *operand, PsTag *result)
{
  const PsTag origin = step->is_max ? PS_TAG_LOWEST : 0;
  PsTag *terms = reference->spare[0];

  if (step->lines == NULL)
    {
      for (guint64 i = 0; i < step->n_results; i++)
        {
          const guint32 source = step->sources != NULL ? step->sources[i] : (guint32) i;

          result[i] = source == NOWHERE ? step->filler : operand[source] * step->factor;
        }
      return;
    }

  for (guint64 i = 0; i < step->n_operands; i++)
    terms[i] = operand[i] - origin;

  const PsTag *sums = add_up (reference, step->lines, PS_PASS_FWD);

  for (guint64 i = 0; i < step->n_results; i++)
    result[i] = (origin + sums[i]) * step->factors[i];
}

static void
split_among_ties (PsTagReference *reference, const Step *step, const PsTag *operand,
                  const PsTag *result)
{
  for (guint64 i = 0; i < step->n_operands; i++)
    reference->spare[0][i] = PS_TAG_COMPARED (operand[i]);

  const PsTag *sums = add_up (reference, step->lines, PS_PASS_FWD);

  for (guint64 i = 0; i < step->n_results; i++)
    reference->gradient[i] *= ps_tag_of_share (sums[i] * PS_TAG_COMPARED (result[i]));
}

static void
run_backward (PsTagReference *reference, const Step *step, const PsTag *operand,
              const PsTag *result)
{
  PsTag *gradient = reference->gradient;

  if (step->splits_ties)
    split_among_ties (reference, step, operand, result);

  PsTag *terms = reference->spare[0];

  if (step->lines == NULL)
    {
      memset (terms, 0, step->n_operands * sizeof *terms);
      for (guint64 i = 0; i < step->n_results; i++)
        {
          const guint32 source = step->sources != NULL ? step->sources[i] : (guint32) i;

          if (source != NOWHERE)
            terms[source] = gradient[i] * step->factor;
        }
      memcpy (gradient, terms, step->n_operands * sizeof *terms);
      return;
    }

  for (guint64 i = 0; i < step->n_results; i++)
    terms[i] = gradient[i] * (step->is_max ? PS_TAG_COMPARED (result[i]) : step->factors[i]);

  const PsTag *sums = add_up (reference, step->lines, PS_PASS_BWD);
  const gboolean is_max = step->is_max;

  for (guint64 i = 0; i < step->n_operands; i++)
    gradient[i] = is_max ? sums[i] * PS_TAG_COMPARED (operand[i]) : sums[i];
}

const PsTag *
ps_tag_reference_run (PsTagReference *reference, PsPassId pass)
{
  PsTag **values = reference->values;

  for (guint i = 0; pass == PS_PASS_FWD && i < reference->n_steps; i++)
    run_forward (reference, &reference->steps[i], values[i], values[i + 1]);
  for (guint i = reference->n_steps; pass == PS_PASS_BWD && i-- > 0;)
    run_backward (reference, &reference->steps[i], values[i], values[i + 1]);

  return pass == PS_PASS_FWD ? values[reference->n_steps] : reference->gradient;
}
