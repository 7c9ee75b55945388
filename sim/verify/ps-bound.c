#include "sim/verify/ps-bound.h"

#include <float.h>
#include <math.h>

#define HALF_COUNT_LIMIT 2048 /* adding 1 no longer changes a half */
/* Covers products of the errors counted below, and the reference's own rounding. */
#define SECOND_ORDER 1.01

static const double units[] = { [PS_DTYPE_HALF] = 0x1p-11, [PS_DTYPE_FLOAT] = 0x1p-24 };
/* The largest error of rounding to a subnormal: half their spacing. */
static const double underflows[] = { [PS_DTYPE_HALF] = 0x1p-25, [PS_DTYPE_FLOAT] = 0x1p-150 };

/* What one step's vertices have in common, or the extremes among them. */
typedef struct
{
  const PsCodeletInfo *info;
  PsDType in_dtype;
  PsDType dtype;
  double n_terms; /* of an output */
  double least_factor;
  double greatest_factor;
} Work;

static double
count_kernel (const PsRecipeStep *step)
{
  double count = 1;

  for (guint d = 0; d < step->n_dims && step->op == PS_OP_POOL; d++)
    count *= step->pool.axes[d].kernel;

  return count;
}

static void
note_factor (Work *work, double factor)
{
  if (factor == 0)
    return;

  work->least_factor = MIN (work->least_factor, fabs (factor));
  work->greatest_factor = MAX (work->greatest_factor, fabs (factor));
}

static void
note_vertex (Work *work, const PsProgram *program, const PsVertex *vertex, double kernel)
{
  const PsCodeletFactor factor = work->info->factor;

  if (work->info->form == PS_FORM_REDUCE)
    work->n_terms = MAX (work->n_terms, (double) vertex->n_middle);

  if (factor == PS_FACTOR_SCALE)
    note_factor (work, vertex->scale);
  else if (factor == PS_FACTOR_WEIGHT && vertex->operands[PS_OPERAND_WEIGHTS] != PS_NONE)
    note_factor (work,
                 ps_program_constant_value (program, vertex->operands[PS_OPERAND_WEIGHTS], 0));
  else if (factor == PS_FACTOR_DIVISOR)
    {
      const PsWorklist *worklist = ps_vertex_state_get_worklist (vertex->state);

      /* Vertices that divide by nothing are not in the step. */
      note_factor (work, 1);
      for (guint64 i = 0; i < worklist->n_scale_runs; i++)
        note_factor (work, 1 / MAX ((double) worklist->scale_runs[i].divisor, 1));
    }
  else
    {
      /* A factor from an operand is one over a count of taps or of ties. */
      note_factor (work, 1);
      note_factor (work, factor == PS_FACTOR_OPERAND ? 1 / kernel : 1);
    }
}

static Work
survey_step (const PsPlan *plan, const PsStep *step)
{
  const PsProgram *program = &plan->program;
  const PsVertex *vertices = &program->vertices[step->vertices.first];
  const guint32 in = vertices->operands[PS_OPERAND_IN];
  const double kernel = count_kernel (&plan->recipe.steps[step->recipe_step]);
  Work work = {
    .info = ps_codelet_get_info (vertices->codelet),
    .dtype = ps_program_buffer_dtype (program, vertices->operands[PS_OPERAND_OUT]),
    .n_terms = ps_codelet_walks_worklist (vertices->codelet) ? kernel : 1,
    .least_factor = G_MAXDOUBLE,
  };

  work.in_dtype = in == PS_NONE ? work.dtype : ps_program_buffer_dtype (program, in);
  for (guint32 v = 0; v < step->vertices.count; v++)
    note_vertex (&work, program, &vertices[v], kernel);
  work.least_factor = MIN (work.least_factor, work.greatest_factor);

  return work;
}

gboolean
ps_arithmetic_is_exact (const PsArithmetic *arithmetic)
{
  return arithmetic->headroom[PS_DTYPE_HALF] == 0 && arithmetic->headroom[PS_DTYPE_FLOAT] == 0
         && !arithmetic->moves_ties;
}

static void
add_error (PsArithmetic *arithmetic, double relative)
{
  arithmetic->scaling += relative * (1 + arithmetic->scaling);
}

static void
note_rounding (PsArithmetic *arithmetic, PsDType dtype)
{
  arithmetic->headroom[dtype] = MAX (arithmetic->headroom[dtype], 1);
  arithmetic->rounds_to_half |= dtype == PS_DTYPE_HALF;
}

static void
add_work (PsArithmetic *arithmetic, const Work *work, PsDType source_dtype)
{
  const PsCodeletArithmetic kind = work->info->arithmetic;
  const gboolean adds = kind == PS_ARITHMETIC_ADD || kind == PS_ARITHMETIC_ADD_IN_FLOAT;
  const PsDType inner = kind == PS_ARITHMETIC_ADD_IN_FLOAT ? PS_DTYPE_FLOAT : work->dtype;
  const gboolean scales = work->least_factor != 1 || work->greatest_factor != 1;
  const gboolean was_half = source_dtype == PS_DTYPE_HALF && ps_arithmetic_is_exact (arithmetic);

  if (kind == PS_ARITHMETIC_COUNT_TIES && inner == PS_DTYPE_HALF)
    add_error (arithmetic, MAX (work->n_terms / HALF_COUNT_LIMIT - 1, 0));

  if (scales && work->least_factor > 0)
    {
      /* The factor is rounded, as a weight to the operands' type, and so is each product. */
      const PsDType held = work->info->factor == PS_FACTOR_WEIGHT ? work->dtype : inner;

      if (work->info->factor != PS_FACTOR_DIVISOR)
        add_error (arithmetic, MAX (units[held], underflows[held] / work->least_factor));
      add_error (arithmetic, units[inner]);
      arithmetic->underflow = arithmetic->underflow * work->greatest_factor + underflows[inner];
      arithmetic->headroom[PS_DTYPE_HALF] /= work->least_factor;
      arithmetic->headroom[PS_DTYPE_FLOAT] /= work->least_factor;
      note_rounding (arithmetic, inner);
      /* A reduction scales last. */
      if (work->info->form == PS_FORM_REDUCE)
        arithmetic->headroom[inner] = MAX (arithmetic->headroom[inner], 1 / work->least_factor);
    }

  if (adds && work->n_terms > 1)
    {
      arithmetic->sum_units[inner] += (work->n_terms - 1) * units[inner];
      arithmetic->underflow *= work->n_terms;
      arithmetic->accumulates_in_half |= inner == PS_DTYPE_HALF;
      note_rounding (arithmetic, inner);
    }

  if (work->dtype == PS_DTYPE_HALF && (inner == PS_DTYPE_FLOAT || work->in_dtype == PS_DTYPE_FLOAT)
      && !(was_half && ps_arithmetic_is_exact (arithmetic)))
    {
      add_error (arithmetic, units[PS_DTYPE_HALF]);
      arithmetic->underflow += underflows[PS_DTYPE_HALF];
      note_rounding (arithmetic, PS_DTYPE_HALF);
    }
}

PsArithmetic
ps_arithmetic_of_pass (const PsPlan *plan, PsPassId pass)
{
  const PsProgram *program = &plan->program;
  PsArithmetic passes[PS_N_PASSES] = { 0 };

  for (const PsStep *step = program->steps; step < program->steps + program->n_steps; step++)
    if (step->vertices.count > 0 && step->pass <= pass)
      {
        const Work work = survey_step (plan, step);

        if (work.info->arithmetic == PS_ARITHMETIC_SELECT
            && !ps_arithmetic_is_exact (&passes[PS_PASS_FWD]))
          passes[PS_PASS_BWD].moves_ties = TRUE;
        add_work (&passes[step->pass], &work, plan->problem.dtype);
      }

  if (passes[pass].moves_ties)
    passes[pass].rounds_to_half |= passes[PS_PASS_FWD].rounds_to_half;
  /* A recipe may take one tap in several parts. */
  passes[pass].counts_terms = plan->recipe.n_steps == 1;

  return passes[pass];
}

/* Each addition is off by a unit of its result, which exceeds neither side's total by more than the
 * error so far. Nor is the whole ever off by more than a unit of all magnitudes for each addition
 * (Jeannerod and Rump's bound), which is less for long sums. */
static double
summation_error (double growth, double mass, double larger_side)
{
  return MIN (growth * mass, growth < 0.5 ? growth / (1 - growth) * larger_side : INFINITY);
}

PsBound
ps_bound_of (const PsArithmetic *arithmetic, const PsExpectation *expected)
{
  if (arithmetic->moves_ties)
    return (PsBound){ INFINITY };
  if (ps_arithmetic_is_exact (arithmetic) || expected->n_terms == 0)
    return (PsBound){ 0 };

  const double n_additions = arithmetic->counts_terms ? expected->n_terms - 1.0 : G_MAXUINT32;
  const double larger_side = (expected->mass + fabs (expected->value)) / 2;
  double growth = 0;

  for (PsDType dtype = PS_DTYPE_HALF; dtype <= PS_DTYPE_FLOAT; dtype++)
    growth += MIN (arithmetic->sum_units[dtype], n_additions * units[dtype]);

  PsBound bound = { SECOND_ORDER
                    * (summation_error (growth, expected->mass, larger_side)
                       + (arithmetic->scaling * expected->mass + arithmetic->underflow)
                             * (1 + growth)) };
  const double reach = larger_side + bound.rounding;

  if (reach * arithmetic->headroom[PS_DTYPE_FLOAT] > FLT_MAX)
    bound.rounding = INFINITY;
  else if (reach * arithmetic->headroom[PS_DTYPE_HALF] > PS_HALF_MAX)
    bound.saturation = reach - PS_HALF_MAX / arithmetic->headroom[PS_DTYPE_HALF];

  return bound;
}
