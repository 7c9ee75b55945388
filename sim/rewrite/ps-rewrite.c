/* A job takes the layers that may share work, smallest window first. Each is given the best recipe
 * of its own, and then the best that goes on from an earlier one. The second kind is proved and
 * timed as one recipe from the layer's input, so it runs on the layout that its source really
 * leaves. */

#include "config.h"

#include "sim/rewrite/ps-rewrite.h"

#include <glib/gi18n-lib.h>

#include "engine/ps-error.h"
#include "engine/recipe/ps-proof.h"
#include "sim/optimise/ps-optimise.h"
#include "sim/rewrite/ps-listed-cycles.h"
#include "sim/rewrite/ps-remainder.h"

#define MAX_SOURCES 8 /* that are tried for one layer */
#define N_CANDIDATES 16
#define MAX_DISAGREEMENT 0.15

/* The search for one layer's recipe. */
typedef struct
{
  PsRewrite *rewrite;
  GCancellable *cancellable;
  guint index;
  PsProblem plain;
  PsRecipe shared; /* what every candidate starts with, from `source` */
  guint source;
  gboolean wants_only_pools;
} Search;

static const PsProblem *
get_problem (const PsRewrite *rewrite, guint index)
{
  return &ps_layers_get (rewrite->layers, index)->problem;
}

/* The layer's problem with the shared steps and then `own`, if the model can take that. */
static gboolean
compose (const Search *search, const PsRecipe *own, PsProblem *problem)
{
  const guint n_shared = search->shared.n_steps;
  const PsOnnxEdit edit = { search->index, problem, n_shared, search->source };

  if (n_shared + own->n_steps > PS_MAX_RECIPE_STEPS)
    return FALSE;

  *problem = search->plain;
  problem->recipe = search->shared;
  problem->recipe.n_steps += own->n_steps;
  memcpy (problem->recipe.steps + n_shared, own->steps, own->n_steps * sizeof *own->steps);

  return ps_onnx_editor_can_express (search->rewrite->editor, &edit, search->rewrite->phase);
}

static guint64
count_own_cycles (const PsTiming *timing, guint n_shared_steps)
{
  const PsPassTiming *pass = &timing->passes[PS_PASS_FWD];
  guint64 cycles = timing->cycles;

  if (n_shared_steps == timing->plan->recipe.n_steps)
    return 0;

  for (guint i = 0; i < n_shared_steps; i++)
    cycles -= pass->recipe_step_cycles[i];

  return cycles;
}

static void
adopt (const Search *search, const PsTiming *timing, guint64 cycles)
{
  PsLayerRewrite *item = &search->rewrite->items[search->index];

  g_free (item->recipe);
  item->recipe = g_memdup2 (&timing->plan->problem.recipe, sizeof (PsRecipe));
  item->n_shared_steps = search->shared.n_steps;
  item->source = search->source;
  item->cycles_after = cycles;
  item->recipe_cycles = count_own_cycles (timing, item->n_shared_steps);
  item->uncalibrated |= timing->uncalibrated;
}

/* A gain counts only as far as the user will find it again in the new model. Returns the cycles to
 * claim, or G_MAXUINT64 for none. */
static guint64
bear_out (const Search *search, const PsTiming *timing, guint64 cycles)
{
  const guint64 listed =
      ps_count_listed_cycles (timing->plan, search->shared.n_steps, search->cancellable);

  if (listed >= search->rewrite->items[search->index].cycles_before
      || (double) cycles > (1 + MAX_DISAGREEMENT) * (double) listed)
    return G_MAXUINT64;

  return (double) listed > (1 + MAX_DISAGREEMENT) * (double) cycles ? listed : cycles;
}

/* Adopts the steps if they are the best so far. Returns their cycles, or G_MAXUINT64 if they will
 * not do. */
static guint64
try_steps (const Search *search, const PsRecipe *own)
{
  const PsRewrite *rewrite = search->rewrite;
  PsProblem problem;

  if (!compose (search, own, &problem) || !ps_proof_accepts (&problem, rewrite->phase))
    return G_MAXUINT64;

  g_autoptr (PsTiming) timing =
      ps_timing_new_for_problem (&problem, rewrite->phase, search->cancellable, NULL);

  if (timing == NULL || !ps_timing_fits (timing))
    return G_MAXUINT64;

  const guint64 cycles = count_own_cycles (timing, search->shared.n_steps);

  const guint64 to_beat = rewrite->items[search->index].cycles_after;
  const guint64 claimed = cycles < to_beat ? bear_out (search, timing, cycles) : G_MAXUINT64;

  if (claimed < to_beat)
    adopt (search, timing, claimed);

  return cycles;
}

/* A model has no place for an option, so only a recipe will do. */
static gboolean
accepts_candidate (const PsProblem *candidate, gpointer data)
{
  const Search *search = data;
  PsProblem problem;

  for (guint i = 0; i < candidate->recipe.n_steps && search->wants_only_pools; i++)
    if (candidate->recipe.steps[i].op != PS_OP_POOL)
      return FALSE;

  return candidate->recipe.n_steps > 0
         && memcmp (&candidate->options, &search->plain.options, sizeof (PsOptions)) == 0
         && compose (search, &candidate->recipe, &problem);
}

/* Returns the cycles of the optimiser's best, or G_MAXUINT64. */
static guint64
try_candidates (Search *search, const PsProblem *rest)
{
  const PsOptimiseOptions options = {
    .phase = search->rewrite->phase,
    .needs = PS_NEEDS_MODEL,
    .n_top = N_CANDIDATES,
    .accepts = accepts_candidate,
    .user_data = search,
  };
  g_autoptr (PsOptimisation) found = ps_optimise (rest, &options, search->cancellable, NULL);

  for (guint i = 0; found != NULL && i < found->candidates->len; i++)
    {
      const PsFaster *faster = &g_array_index (found->candidates, PsFaster, i);

      /* After shared steps, the optimiser's figure is for another layout and says too little. */
      if (search->shared.n_steps > 0
          || faster->cycles < search->rewrite->items[search->index].cycles_after)
        try_steps (search, &faster->problem.recipe);
    }

  return found != NULL && found->candidates->len > 0
             ? g_array_index (found->candidates, PsFaster, 0).cycles
             : G_MAXUINT64;
}

/* `rest` is what is left of the layer after the shared steps. A model records no layout across a
 * view, so where the best recipes are not borne out, those of pools alone may be. */
static void
optimise_rest (Search *search, const PsProblem *rest)
{
  const PsLayerRewrite *item = &search->rewrite->items[search->index];

  search->wants_only_pools = FALSE;
  if (try_candidates (search, rest) >= item->cycles_after)
    return;

  search->wants_only_pools = TRUE;
  try_candidates (search, rest);
}

/* Makes `source` the start of every candidate, and finds the pool that is then left. */
static gboolean
start_from (Search *search, guint source, PsRecipe *rest)
{
  const PsProblem *problem = get_problem (search->rewrite, source);
  const PsLayerRewrite *item = &search->rewrite->items[source];

  if (item->obstacle != NULL
      || !ps_onnx_editor_can_share (search->rewrite->editor, source, search->index)
      || !ps_remainder_find (problem, &search->plain, &rest->steps[0]))
    return FALSE;

  search->source = source;
  search->shared = item->recipe != NULL ? *item->recipe
                                        : (PsRecipe){ 1, { ps_pool_step_from_problem (problem) } };

  /* Nothing is left of a pool that is the same as its source. */
  rest->n_steps = 0;
  for (guint d = 0; d < problem->n_dims; d++)
    if (memcmp (&rest->steps[0].pool.axes[d], &PS_POINTWISE_AXIS, sizeof (PsWindowAxis)) != 0)
      rest->n_steps = 1;

  return TRUE;
}

/* Only the source whose plain remainder is cheapest is worth the optimiser's time. */
static void
share_work (Search *search, const guint *earlier, guint n_earlier)
{
  guint64 least_cycles = G_MAXUINT64;
  guint best = PS_NONE;
  PsRecipe rest;

  for (guint i = n_earlier - MIN (n_earlier, MAX_SOURCES); i < n_earlier; i++)
    {
      const guint64 cycles =
          start_from (search, earlier[i], &rest) ? try_steps (search, &rest) : G_MAXUINT64;

      if (cycles < least_cycles)
        {
          least_cycles = cycles;
          best = earlier[i];
        }
    }

  if (best == PS_NONE || !start_from (search, best, &rest) || rest.n_steps == 0)
    return;

  const PsValue operand = { ps_problem_output_shape (get_problem (search->rewrite, best)),
                            search->plain.dtype };
  PsProblem pool;

  ps_pool_step_to_problem (&search->plain, &rest.steps[0], &operand, &pool);
  optimise_rest (search, &pool);
}

/* A recipe that the user gives is written even if it is slower. Returns why it cannot be. */
static PsMessage *
take_given_recipe (const Search *search, const PsProblem *given)
{
  const PsRewrite *rewrite = search->rewrite;
  g_autoptr (GError) error = NULL;
  g_autoptr (PsTiming) timing =
      ps_timing_new_for_problem (given, rewrite->phase, search->cancellable, &error);
  PsProblem composed;

  if (timing == NULL)
    return ps_message_from_error (error);
  if (!ps_proof_accepts (given, rewrite->phase))
    return ps_message_new (
        N_ ("Its recipe does not compute the layer. The run command shows where."));
  if (!compose (search, &given->recipe, &composed))
    return ps_message_new (
        N_ ("Its recipe cannot be written in ONNX, or depends on a symbolic size."));

  adopt (search, timing, timing->cycles);

  return NULL;
}

/* Returns whether the layer may be replaced. */
static gboolean
assess (const Search *search, const PsLayer *layer)
{
  const PsRewrite *rewrite = search->rewrite;
  PsLayerRewrite *item = &rewrite->items[search->index];
  g_autoptr (GError) error = NULL;
  g_autoptr (PsTiming) timing = NULL;

  if (layer->unsupported == NULL)
    timing =
        ps_timing_new_for_problem (&search->plain, rewrite->phase, search->cancellable, &error);

  if (timing == NULL)
    {
      item->obstacle =
          error != NULL ? ps_message_from_error (error) : ps_message_ref (layer->unsupported);
      return FALSE;
    }

  item->is_planned = TRUE;
  if (ps_layer_is_removed (layer, &search->plain))
    {
      item->obstacle = ps_message_new (N_ ("It changes nothing, so PopART removes it."));
      return FALSE;
    }

  item->cycles_before = item->cycles_after = timing->cycles;
  item->uncalibrated = timing->uncalibrated;
  item->obstacle = ps_onnx_editor_find_obstacle (rewrite->editor, search->index, &search->plain);

  return item->obstacle == NULL;
}

typedef struct
{
  PsRewrite *rewrite;
  GArray *order;  /* of the layers' indices, with each job's together */
  GArray *starts; /* of each job in `order`, and then the end of the last */
} Jobs;

static void
run_job (guint job, GCancellable *cancellable, gpointer data)
{
  const Jobs *jobs = data;
  const guint *start = &g_array_index (jobs->starts, guint, job);
  const guint *members = &g_array_index (jobs->order, guint, *start);
  g_autofree Search *search = g_new (Search, 1);

  for (guint i = 0; i < start[1] - start[0] && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const PsLayer *layer = ps_layers_get (jobs->rewrite->layers, members[i]);

      *search = (Search){ jobs->rewrite, cancellable, members[i], layer->problem };
      search->plain.recipe.n_steps = 0;
      if (!assess (search, layer))
        continue;

      if (layer->problem.recipe.n_steps > 0)
        {
          jobs->rewrite->items[members[i]].obstacle = take_given_recipe (search, &layer->problem);
          continue;
        }

      optimise_rest (search, &search->plain);
      share_work (search, members, i);
    }
}

static double
count_taps (const PsProblem *problem)
{
  double n_taps = 1;

  for (guint d = 0; d < problem->n_dims; d++)
    n_taps *= (double) problem->axes[d].kernel;

  return n_taps;
}

static gint
compare_layers (gconstpointer a, gconstpointer b, gpointer layers)
{
  const PsLayer *first = ps_layers_get (layers, *(const guint *) a);
  const PsLayer *second = ps_layers_get (layers, *(const guint *) b);
  const double excess = first->input_id != second->input_id
                            ? (double) first->input_id - second->input_id
                            : count_taps (&first->problem) - count_taps (&second->problem);

  return (excess > 0) - (excess < 0);
}

static gboolean
lines_up (const PsLayer *source, const PsLayer *layer)
{
  PsRecipeStep step;

  return source->unsupported == NULL && layer->unsupported == NULL
         && !ps_layer_is_removed (source, &source->problem)
         && ps_remainder_find (&source->problem, &layer->problem, &step);
}

static void
divide_into_jobs (Jobs *jobs)
{
  PsRewrite *rewrite = jobs->rewrite;
  const PsLayer *previous = NULL;

  for (guint index = (guint) rewrite->picked.begin; index < rewrite->picked.end; index++)
    g_array_append_val (jobs->order, index);
  g_array_sort_with_data (jobs->order, compare_layers, (gpointer) rewrite->layers);

  for (guint i = 0; i < jobs->order->len; i++)
    {
      const PsLayer *layer = ps_layers_get (rewrite->layers, g_array_index (jobs->order, guint, i));
      const gboolean is_sibling = previous != NULL && previous->input_id == layer->input_id;

      if (!is_sibling || rewrite->phase != PS_PHASE_FWD)
        {
          g_array_append_val (jobs->starts, i);
          rewrite->could_share |= is_sibling && lines_up (previous, layer);
        }

      previous = layer;
    }

  g_array_append_val (jobs->starts, jobs->order->len);
}

static void
apply (PsRewrite *rewrite, guint index)
{
  const PsLayerRewrite *item = &rewrite->items[index];
  PsProblem problem = *get_problem (rewrite, index);

  rewrite->cycles_before += item->cycles_before;
  rewrite->cycles_after += item->cycles_after;
  rewrite->uncalibrated |= item->uncalibrated;
  if (item->recipe == NULL)
    return;

  problem.recipe = *item->recipe;
  ps_onnx_editor_apply (rewrite->editor,
                        &(PsOnnxEdit){ index, &problem, item->n_shared_steps, item->source });
  rewrite->n_replaced++;
}

PsRewrite *
ps_rewrite_new (const PsRewriteRequest *request, GCancellable *cancellable, GError **error)
{
  g_autoptr (PsOnnxEditor) editor =
      ps_onnx_editor_new (request->input, request->layers, cancellable, error);

  if (editor == NULL || !ps_onnx_editor_check_output (editor, request->output, error))
    return NULL;

  g_autoptr (PsRewrite) rewrite = g_new (PsRewrite, 1);
  g_autoptr (GArray) order = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (GArray) starts = g_array_new (FALSE, FALSE, sizeof (guint));
  Jobs jobs = { rewrite, order, starts };

  *rewrite = (PsRewrite){
    .layers = ps_layers_ref (request->layers),
    .picked = request->picked,
    .phase = request->phase == PS_PHASE_FWD ? PS_PHASE_FWD : PS_PHASE_ALL,
    .items = g_new0 (PsLayerRewrite, request->layers->layers->len),
    .missing_weights = ps_onnx_editor_find_missing_weights (editor, request->output),
  };
  rewrite->editor = g_steal_pointer (&editor);

  divide_into_jobs (&jobs);
  if (!ps_jobs_run (starts->len - 1, run_job, &jobs, request->progress, request->progress_data,
                    cancellable, error)
      || g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  for (guint i = 0; i < order->len; i++)
    apply (rewrite, g_array_index (order, guint, i));

  return g_steal_pointer (&rewrite);
}

void
ps_rewrite_free (PsRewrite *rewrite)
{
  for (guint64 i = rewrite->picked.begin; i < rewrite->picked.end; i++)
    {
      g_free (rewrite->items[i].recipe);
      ps_message_unref (rewrite->items[i].obstacle);
    }

  g_free (rewrite->items);
  ps_onnx_editor_free (rewrite->editor);
  ps_layers_unref ((PsLayers *) rewrite->layers);
  g_free (rewrite);
}

PsRecipe
ps_layer_rewrite_get_own_steps (const PsLayerRewrite *item)
{
  PsRecipe own = { item->recipe->n_steps - item->n_shared_steps };

  memcpy (own.steps, item->recipe->steps + item->n_shared_steps, own.n_steps * sizeof *own.steps);

  return own;
}

gboolean
ps_rewrite_write (GOutputStream *stream, gpointer rewrite, GCancellable *cancellable,
                  GError **error)
{
  return ps_onnx_editor_write (((const PsRewrite *) rewrite)->editor, stream, cancellable, error);
}
