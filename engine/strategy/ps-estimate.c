#include "engine/strategy/ps-estimate.h"

#include "engine/schedule/ps-stage.h"
#include "engine/schedule/ps-view-step.h"

#include <math.h>

/* In a worker's cycles, of a maximum. Each takes six of its tile's. */
#define VERTEX_CYCLES 64 /* starting, and one row */
#define ENTRY_CYCLES 29
#define TAP_CYCLES 3
#define MAX_GRADIENT_TAP_CYCLES 5
#define ELEMENTWISE_CYCLES 14

static double
count_vectors (const PsValue *value)
{
  return (double) ps_shape_count_elements (&value->shape) / ps_dtype_grain (value->dtype);
}

/* Of a value that all tiles share evenly. */
static double
cost_exchange (const PsTarget *target, const PsValue *value)
{
  return target->model.values[PS_CONSTANT_SYNC_CYCLES]
         + count_vectors (value) * PS_GRAIN_BYTES / PS_EXCHANGE_BYTES_PER_CYCLE
               / ps_target_count_tiles (target);
}

static double
cost_elementwise (const PsTarget *target, const PsValue *value)
{
  return PS_N_WORKERS * ELEMENTWISE_CYCLES
         + 2 * count_vectors (value) / ps_target_count_tiles (target);
}

/* One worker walks all the kernel positions of an output, however few outputs there are. */
static double
floor_of_stage (const PsTarget *target, const PsValue *written, double n_positions,
                double tap_cycles)
{
  const double n_vectors =
      ceil (count_vectors (written) / (PS_N_WORKERS * ps_target_count_tiles (target)));

  return PS_N_WORKERS
         * (VERTEX_CYCLES + n_vectors + n_positions * (ENTRY_CYCLES + tap_cycles * n_vectors));
}

static double
floor_of_pool (const PsProblem *problem, const PsRecipeStep *step, const PsValue *operand,
               PsPassId pass)
{
  double n_positions = 1;

  for (guint d = 0; d < step->n_dims; d++)
    n_positions *= pass == PS_PASS_FWD
                       ? (double) MIN (step->pool.axes[d].kernel, operand->shape.field[d])
                       : MIN ((double) step->pool.axes[d].kernel / step->pool.axes[d].stride,
                              (double) operand[1].shape.field[d]);

  return pass == PS_PASS_FWD
             ? floor_of_stage (&problem->target, operand + 1, n_positions, TAP_CYCLES)
             : floor_of_stage (&problem->target, operand, n_positions,
                               problem->type == PS_POOL_MAX ? MAX_GRADIENT_TAP_CYCLES : TAP_CYCLES);
}

static gboolean
has_pass (PsPhase phase, PsPassId pass)
{
  return phase != (pass == PS_PASS_FWD ? PS_PHASE_BWD : PS_PHASE_FWD);
}

static guint64
to_cycles (double cycles)
{
  return cycles < 0x1p63 ? (guint64) cycles : G_MAXUINT64;
}

guint64
ps_estimate_floor (const PsProblem *problem, PsPhase phase, gboolean fused)
{
  PsShapedRecipe recipe;
  double cycles = 0;

  if (!ps_recipe_shape (problem, &recipe, NULL, NULL))
    return G_MAXUINT64;

  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    for (guint i = 0; has_pass (phase, pass) && i < recipe.n_steps; i++)
      if (recipe.steps[i].op == PS_OP_POOL)
        {
          const guint before = pass == PS_PASS_FWD ? i - 1 : i + 1;
          const guint n_exchanges =
              pass == PS_PASS_BWD && problem->type == PS_POOL_MAX && !fused ? 2 : 1;

          cycles += floor_of_pool (problem, &recipe.steps[i], &recipe.values[i], pass);
          if (!fused || before >= recipe.n_steps || recipe.steps[before].op != PS_OP_POOL)
            cycles += n_exchanges * cost_exchange (&problem->target, &recipe.values[i + pass]);
        }

  return to_cycles (cycles);
}

typedef struct
{
  PsProblem *problem;
  const PsRetuning *retuning;
  PsShapedRecipe recipe;
  PsPool *pools; /* by step */
  GPtrArray *layouts;
  const PsLayout *forward[PS_MAX_RECIPE_STEPS + 1];

  PsPassId pass;
  const PsLayout *layout; /* of the value so far */
  gboolean needs_copy;    /* if no exchange follows */
  double cycles;
} Sketch;

static void
move_to (Sketch *self, PsLayout *layout)
{
  g_ptr_array_add (self->layouts, layout);
  self->layout = layout;
}

static void
move_to_linear (Sketch *self, const PsValue *value, guint64 chans_per_group)
{
  move_to (self, ps_layout_new_linear (&value->shape, chans_per_group, value->dtype,
                                       ps_target_count_tiles (&self->problem->target)));
}

static gboolean
choose_partition (Sketch *self, const PsStageChain *chain, PsTuning *tuning, PsTuned *chosen)
{
  const guint step = chain->pools[chain->n_pools - 1]->recipe_step;
  PsChoice choice;

  if (self->retuning != NULL)
    {
      tuning->min_group =
          ps_retuning_get_min_group (self->retuning, &self->problem->recipe, step, self->pass);
      if (ps_tuning_search (tuning, chosen, 1) == 0)
        return FALSE;
      ps_retuning_pin (&self->problem->recipe, step, chain->role, &chosen->partition);
      return TRUE;
    }

  if (!ps_search_choose (tuning->spaces, NULL, &choice, NULL, NULL))
    return FALSE;

  *chosen =
      (PsTuned){ choice.chosen.partition, ps_tuning_estimate (tuning, &choice.chosen.partition) };
  return TRUE;
}

static gboolean
add_stages (Sketch *self, const PsPool *const *pools, guint n_pools)
{
  const PsTarget *target = &self->problem->target;
  const PsPool *first = pools[0];
  const PsValue *read = &self->recipe.values[first->recipe_step + self->pass];
  PsRoute route = { 0 };

  self->needs_copy = FALSE;
  for (guint i = 0; i < n_pools; i++)
    {
      if (pools[i]->problem.type == PS_POOL_AVG && self->pass == PS_PASS_BWD)
        self->cycles += cost_elementwise (target, &self->recipe.values[pools[i]->recipe_step + 1]);

      route.decisions.n_items = 0;
      if (ps_decide_whole_field (pools[i], self->pass, &route))
        {
          self->cycles += 2 * cost_exchange (target, read) + cost_elementwise (target, read);
          move_to_linear (self, &self->recipe.values[first->recipe_step + 1 - self->pass],
                          read->shape.channels);
          return n_pools == 1;
        }
    }

  if (self->pass == PS_PASS_BWD && first->problem.type == PS_POOL_MAX
      && !first->has_direct_gradient)
    {
      self->cycles += cost_exchange (target, read);
      self->layout = self->forward[first->recipe_step + 1];
    }

  const PsStageChain chain = { pools, n_pools,
                               self->pass == PS_PASS_FWD ? PS_ROLE_FWD : PS_ROLE_BWD,
                               self->layout };
  g_autofree PsSearchSpace *spaces = g_new (PsSearchSpace, n_pools);
  PsTuning tuning = ps_stage_tuning (spaces, n_pools, target);
  PsTuned chosen;

  ps_stage_chain_get_spaces (&chain, spaces);
  if (!choose_partition (self, &chain, &tuning, &chosen))
    return FALSE;

  self->cycles += target->model.values[PS_CONSTANT_SYNC_CYCLES] + (double) chosen.cycles;
  move_to (self, ps_stage_chain_sketch_output (&chain, &chosen.partition));

  return TRUE;
}

static void
add_simple_step (Sketch *self, guint index)
{
  const PsRecipeStep *step = &self->recipe.steps[index];
  const PsValue *result = &self->recipe.values[index + 1 - self->pass];

  if (ps_op_is_view (step->op))
    {
      move_to (self, ps_view_step_new_lens (step, self->pass, self->layout, &result->shape));
      self->needs_copy |= ps_lens_has_fill (self->layout)
                          || ps_view_step_reorders (step, &self->recipe.values[index].shape);
    }
  else if (step->op != PS_OP_REGROUP)
    self->cycles += cost_elementwise (&self->problem->target, result);
  else if (self->pass == PS_PASS_FWD)
    {
      self->cycles += cost_exchange (&self->problem->target, result);
      self->needs_copy = FALSE;
      move_to_linear (self, result, step->chans_per_group);
    }
}

static gboolean
add_pass (Sketch *self, PsPassId pass)
{
  const guint n_steps = self->recipe.n_steps;
  const PsValue *source = &self->recipe.values[pass == PS_PASS_FWD ? 0 : n_steps];

  self->pass = pass;
  self->needs_copy = FALSE;
  self->cycles += self->problem->target.model.values[PS_CONSTANT_START_CYCLES];
  move_to_linear (self, source, ps_problem_chans_per_group (self->problem, pass));

  for (guint n_done = 0, n_taken = 0; n_done < n_steps; n_done += n_taken)
    {
      const guint step = pass == PS_PASS_FWD ? n_done : n_steps - 1 - n_done;
      const PsPool *pools[PS_MAX_RECIPE_STEPS];

      n_taken = ps_recipe_count_fused (self->recipe.steps, n_steps, step, pass);
      g_assert (n_taken > 0);
      for (guint i = 0; i < n_taken; i++)
        pools[i] = &self->pools[pass == PS_PASS_FWD ? step + i : step - i];

      if (self->recipe.steps[step].op != PS_OP_POOL)
        add_simple_step (self, step);
      else if (!add_stages (self, pools, n_taken))
        return FALSE;

      if (pass == PS_PASS_FWD)
        self->forward[step + n_taken] = self->layout;
    }

  if (self->needs_copy)
    self->cycles += cost_exchange (&self->problem->target,
                                   &self->recipe.values[pass == PS_PASS_FWD ? n_steps : 0]);

  return TRUE;
}

guint64
ps_estimate_recipe (PsProblem *problem, PsPhase phase, const PsRetuning *retuning)
{
  Sketch self = { problem, retuning };

  if (!ps_recipe_shape (problem, &self.recipe, NULL, NULL))
    return G_MAXUINT64;

  g_autoptr (GPtrArray) layouts = self.layouts =
      g_ptr_array_new_with_free_func ((GDestroyNotify) ps_layout_free);
  g_autofree PsPool *pools = self.pools = g_new (PsPool, self.recipe.n_steps);

  for (guint i = 0; i < self.recipe.n_steps; i++)
    if (self.recipe.steps[i].op == PS_OP_POOL)
      ps_pool_init (&pools[i], problem, &self.recipe, i);

  if (!add_pass (&self, PS_PASS_FWD))
    return G_MAXUINT64;
  if (!has_pass (phase, PS_PASS_FWD))
    self.cycles = 0;

  return !has_pass (phase, PS_PASS_BWD) || add_pass (&self, PS_PASS_BWD) ? to_cycles (self.cycles)
                                                                         : G_MAXUINT64;
}
