#include "sim/optimise/ps-contest.h"

#include "engine/recipe/ps-proof.h"
#include "engine/recipe/ps-recipe-text.h"
#include "sim/analysis/ps-diagnostics.h"
#include "sim/timing/ps-vertex-groups.h"

#include <string.h>

#define USUAL_WORK 20000 /* of one pass of one pool on a whole IPU */
#define MAX_PASS_WORK 30000
#define WIDEST_GROUP 16 /* that a pin is held to */

GHashTable *
ps_draft_set_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

gboolean
ps_draft_set_add (GHashTable *set, const PsDraft *draft)
{
  return g_hash_table_add (set, ps_recipe_to_text (&draft->recipe, "\n"));
}

/* Transfers and vertices, and the kernel positions that each shape of slice walks. */
static gint64
count_work (const PsTiming *timing)
{
  const PsPlan *plan = timing->plan;
  guint64 work = (guint64) plan->program.n_transfers + plan->program.n_vertices + timing->n_tiles;

  for (const PsPass *pass = plan->passes; pass < plan->passes + PS_N_PASSES; pass++)
    for (guint i = 0; i < pass->n_stages; i++)
      {
        const PsConvParams *params = &pass->stages[i].view.params;
        g_autoptr (GArray) shapes =
            ps_vertex_groups_new (&plan->program, pass->stages[i].compute_step);

        for (guint d = 0; d < params->n_dims; d++)
          work += shapes->len * params->dims[d].kernel.size;
      }

  return (gint64) work;
}

void
ps_contest_init (PsContest *contest, PsOptimisation *result, const PsOptimiseOptions *options,
                 GCancellable *cancellable)
{
  const PsPlan *plan = result->baseline->plan;

  *contest = (PsContest){ result,
                          options,
                          &plan->problem,
                          cancellable,
                          { { ps_gcd (result->plain.output_group, WIDEST_GROUP),
                              ps_gcd (result->plain.gradient_group, WIDEST_GROUP) } },
                          ps_draft_set_new (),
                          g_ptr_array_new_with_free_func (g_free) };
}

void
ps_contest_clear (PsContest *contest)
{
  g_clear_pointer (&contest->seen, g_hash_table_unref);
  g_clear_pointer (&contest->finishers, g_ptr_array_unref);
}

void
ps_contest_allow (PsContest *contest, guint n_plans)
{
  contest->work_left =
      (gint64) n_plans * MAX_PASS_WORK * (contest->options->phase == PS_PHASE_FWD ? 1 : 2);
}

gboolean
ps_contest_is_over (const PsContest *contest)
{
  return contest->work_left <= 0 || g_cancellable_is_cancelled (contest->cancellable);
}

void
ps_contest_count (PsContest *contest, guint strategies, gsize field)
{
  G_STRUCT_MEMBER (guint, &contest->result->total, field)++;
  for (PsStrategy strategy = 0; strategy < PS_N_STRATEGIES; strategy++)
    G_STRUCT_MEMBER (guint, &contest->result->tried[strategy], field) +=
        ps_strategies_contain (strategies, strategy);
}

/* One pool with nothing but pins and options needs no recipe to say it. */
static void
make_problem (const PsProblem *layer, const PsDraft *draft, PsProblem *problem)
{
  const PsRecipeStep *step = draft->recipe.steps;

  *problem = *layer;
  problem->recipe = draft->recipe;
  if (draft->recipe.n_steps > 1 || step->op != PS_OP_POOL || step->pool.direct_gradient)
    return;

  PsProblem pool;

  ps_pool_step_to_problem (layer, step, &(PsValue){ ps_problem_input_shape (layer), layer->dtype },
                           &pool);
  problem->recipe.n_steps = 0;
  problem->options = pool.options;
  memcpy (problem->pins, pool.pins, sizeof pool.pins);
}

static gboolean
is_wanted (const PsContest *contest, const PsProblem *problem)
{
  const PsOptimiseOptions *options = contest->options;

  /* No recipe yields a maximum's indices. */
  return ps_needs_of_problem (problem, NULL) <= options->needs
         && (problem->recipe.n_steps == 0 || !problem->wants_indices)
         && (options->accepts == NULL || options->accepts (problem, options->user_data));
}

gboolean
ps_contest_admits (PsContest *contest, const PsDraft *draft)
{
  PsProblem problem;

  make_problem (contest->layer, draft, &problem);
  if (!is_wanted (contest, &problem))
    return FALSE;
  if (problem.recipe.n_steps == 0 || ps_proof_accepts (&problem, contest->options->phase))
    return TRUE;

  ps_contest_count (contest, draft->strategies, G_STRUCT_OFFSET (PsTried, n_rejected));
  return FALSE;
}

static PsTiming *
simulate (PsContest *contest, const PsProblem *problem)
{
  PsTiming *timing =
      ps_timing_new_for_problem (problem, contest->options->phase, contest->cancellable, NULL);

  contest->work_left -= timing != NULL ? count_work (timing) : USUAL_WORK;

  return timing;
}

/* The same plan with a copy into PopLibs' groups at its end, or NULL. */
static PsTiming *
simulate_regrouped (PsContest *contest, const PsProblem *problem)
{
  PsProblem regrouped = *problem;
  PsRecipe *recipe = &regrouped.recipe;

  if (recipe->n_steps == PS_MAX_RECIPE_STEPS)
    return NULL;
  if (recipe->n_steps == 0)
    recipe->steps[recipe->n_steps++] = ps_pool_step_from_problem (problem);

  memset (regrouped.pins, 0, sizeof regrouped.pins);
  recipe->steps[recipe->n_steps++] =
      (PsRecipeStep){ PS_OP_REGROUP,
                      .chans_per_group = (guint32) contest->result->plain.output_group };

  return simulate (contest, &regrouped);
}

static gboolean
has_narrower_output (const PsContest *contest, const PsTiming *timing, const PsFaster *faster)
{
  const PsShapedRecipe *recipe = &timing->plan->recipe;

  return contest->options->phase != PS_PHASE_BWD
         && recipe->steps[recipe->n_steps - 1].op != PS_OP_REGROUP
         && faster->output_group < contest->result->plain.output_group;
}

/* Poolscope would get such a plan right, but PopLibs would not. */
static gboolean
meets_a_defect (const PsTiming *timing)
{
  g_autoptr (GArray) diagnostics = ps_diagnostics_find (NULL, timing, NULL);

  for (guint i = 0; i < diagnostics->len; i++)
    if (g_str_equal (ps_diagnostic_get_code (&g_array_index (diagnostics, PsDiagnostic, i)),
                     "poplibs-defect"))
      return TRUE;

  return FALSE;
}

/* Recipes that differ only in pins and options are of one kind, unless they need different things.
 */
static gboolean
is_same_kind (const PsFaster *a, const PsFaster *b)
{
  PsRecipe recipes[] = { a->problem.recipe, b->problem.recipe };

  for (PsRecipe *recipe = recipes; recipe < recipes + G_N_ELEMENTS (recipes); recipe++)
    {
      recipe->n_steps -=
          recipe->n_steps > 0 && recipe->steps[recipe->n_steps - 1].op == PS_OP_REGROUP;
      for (PsRecipeStep *step = recipe->steps; step < recipe->steps + recipe->n_steps; step++)
        if (step->op == PS_OP_POOL)
          {
            memset (step->pool.pins, 0, sizeof step->pool.pins);
            memset (step->pool.options, 0, sizeof step->pool.options);
          }
    }

  return a->needs == b->needs && ps_recipe_equal (&recipes[0], &recipes[1]);
}

static void
record (PsContest *contest, const PsFaster *faster)
{
  PsOptimisation *result = contest->result;

  for (PsStrategy strategy = 0; strategy <= PS_N_STRATEGIES; strategy++)
    {
      PsTried *tried = strategy < PS_N_STRATEGIES ? &result->tried[strategy] : &result->total;

      if ((tried == &result->total || ps_strategies_contain (faster->strategies, strategy))
          && (tried->best_cycles == 0 || faster->cycles < tried->best_cycles))
        tried->best_cycles = faster->cycles;
    }

  for (guint i = 0; i < contest->finishers->len; i++)
    {
      PsFaster *rival = contest->finishers->pdata[i];

      if (is_same_kind (rival, faster))
        {
          if (faster->cycles < rival->cycles)
            *rival = *faster;
          return;
        }
    }

  g_ptr_array_add (contest->finishers, g_memdup2 (faster, sizeof *faster));
}

PsTiming *
ps_contest_enter (PsContest *contest, const PsDraft *draft, guint64 *cycles)
{
  const PsTiming *baseline = contest->result->baseline;
  PsFaster faster;

  if (!ps_draft_set_add (contest->seen, draft))
    return NULL;

  make_problem (contest->layer, draft, &faster.problem);

  g_autoptr (PsTiming) timing = simulate (contest, &faster.problem);
  g_autoptr (PsTiming) regrouped = NULL;

  if (timing == NULL)
    return NULL;

  ps_contest_count (contest, draft->strategies, G_STRUCT_OFFSET (PsTried, n_simulated));
  ps_faster_init (&faster, timing, baseline);

  /* No step can regroup the gradient that a pass ends in. */
  if (faster.needs == PS_NEEDS_PATCH
      && faster.gradient_group < contest->result->plain.gradient_group)
    return NULL;

  if (timing->cycles < baseline->cycles && has_narrower_output (contest, timing, &faster))
    {
      regrouped = simulate_regrouped (contest, &timing->plan->problem);
      if (regrouped == NULL)
        return NULL;
      if (faster.needs == PS_NEEDS_PATCH)
        ps_faster_init (&faster, regrouped, baseline);
      else
        faster.regroup_cycles = regrouped->cycles - timing->cycles;
    }

  if (!ps_timing_fits (regrouped != NULL && faster.needs == PS_NEEDS_PATCH ? regrouped : timing)
      || meets_a_defect (timing) || !is_wanted (contest, &faster.problem))
    return NULL;

  faster.strategies =
      draft->strategies & ~((faster.patches & PS_PATCH_PIN) != 0 ? 0 : 1U << PS_STRATEGY_RETUNE);
  record (contest, &faster);
  *cycles = faster.cycles;

  return g_steal_pointer (&timing);
}
