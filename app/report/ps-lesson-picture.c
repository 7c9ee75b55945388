#include "config.h"

#include "app/report/ps-lesson-picture.h"

#include "app/charts/flow/ps-flow-chart.h"
#include "app/charts/ps-charts.h"
#include "app/charts/ps-pair-chart.h"
#include "app/lessons/ps-lesson-places.h"
#include "app/lessons/ps-lesson-totals.h"
#include "app/words/ps-wording.h"
#include "sim/trace/ps-inspect.h"

#include <glib/gi18n-lib.h>

#define N_CANDIDATES 8
/* Positions of an input that Flow shows with its numbers, even if the step chooses no data. */
#define FEW_POSITIONS 1024

static PsChart *
refuse (const char *message, GError **error)
{
  g_set_error_literal (error, PS_ERROR, PS_ERROR_VALUE, message);
  return NULL;
}

static PsRun *
dup_run (const PsScene *scene, GCancellable *cancellable, GError **error)
{
  return scene->run != NULL ? ps_run_ref (scene->run)
                            : ps_run_new (scene->timing->plan, NULL, NULL, cancellable, error);
}

static const PsStep *
get_step (const PsScene *scene)
{
  const PsPlan *plan = scene->timing->plan;

  return &plan->program.steps[ps_selection_get_step (&scene->selection, plan)];
}

static PsSlice
get_slice (const PsScene *scene, PsTensorId tensor)
{
  PsSlice slice = ps_slice_default (scene->timing->plan, tensor);

  ps_slice_follow (&slice, scene->timing->plan, &scene->selection);

  return slice;
}

static PsChart *
make_values (const PsLessonStep *step, const PsScene *scene, PsPictureKind kind,
             GCancellable *cancellable, GError **error)
{
  const PsPassId pass = scene->selection.pass;
  const PsTensorId result = ps_pass_result_tensor (pass);
  const PsTensorId source = step->shows_input ? PS_TENSOR_INPUT : ps_pass_source_tensor (pass);
  const PsSlice slice = get_slice (scene, result);
  const PsSlice read = ps_slice_translate (&slice, scene->timing->plan, source);
  g_autoptr (PsRun) run = dup_run (scene, cancellable, error);

  if (run == NULL)
    return NULL;
  if (kind == PS_PICTURE_ERRORS)
    return ps_error_map_new (run, pass, &slice);

  return ps_pair_chart_new (ps_values_chart_new (run, source, &read),
                            ps_values_chart_new (run, result, &slice), _ ("Values"));
}

static PsChart *
make_comparison (const PsScene *scene, GCancellable *cancellable, GError **error)
{
  g_autoptr (PsTiming) baseline = ps_timing_dup_baseline (scene->timing, cancellable, error);

  if (baseline == NULL)
    return NULL;

  PsChart *own = ps_breakdown_chart_new (scene->timing, scene->selection.pass);

  if (baseline == scene->timing)
    return own;

  PsChart *plain = ps_breakdown_chart_new (baseline, scene->selection.pass);

  ps_breakdown_charts_share_scale (plain, own);
  ps_chart_set_caption (plain, _ ("PopLibs’ plan"));
  ps_chart_set_caption (own, _ ("This plan"));

  return ps_pair_chart_new (plain, own, _ ("Against PopLibs’ plan"));
}

static PsChart *
make_faster (const PsTiming *timing, GCancellable *cancellable, GError **error)
{
  const PsOptimiseOptions options = { timing->plan->phase, PS_NEEDS_MODEL };
  g_autoptr (PsOptimisation) found =
      ps_optimise (&timing->plan->problem, &options, cancellable, error);

  return found != NULL ? ps_faster_chart_new (found, timing) : NULL;
}

static PsChart *
make_search (const PsScene *scene, PsPictureKind kind, GCancellable *cancellable, GError **error)
{
  const PsPlan *plan = scene->timing->plan;
  const PsStep *step = get_step (scene);
  PsSplit x = 0;
  PsSplit y = 0;

  if (step->stage == PS_NONE)
    return refuse (_ ("That picture shows the planner’s search, which this pass does not use."),
                   error);

  const PsStage *stage = &plan->passes[step->pass].stages[step->stage];

  if (kind == PS_PICTURE_GAP)
    return ps_gap_chart_new (plan, stage);

  if (kind == PS_PICTURE_CANDIDATES)
    {
      g_autoptr (GArray) ranking =
          ps_ranking_new (&stage->space, &stage->choice, N_CANDIDATES, cancellable, error);

      return ranking != NULL ? ps_candidates_chart_new (ranking, stage->view.params.n_dims) : NULL;
    }

  ps_landscape_default_axes (&stage->space, &stage->choice, &x, &y);

  g_autofree PsLandscape *landscape =
      ps_landscape_new (&stage->space, &stage->choice, x, y, cancellable, error);

  return landscape != NULL ? ps_landscape_chart_new (landscape) : NULL;
}

static PsChart *
make_rule (const PsScene *scene, PsRule rule, GError **error)
{
  const PsStep *step = get_step (scene);
  const PsPass *pass = &scene->timing->plan->passes[step->pass];
  const PsRoute *route = ps_pass_find_route (pass, step->recipe_step);
  const PsDecision *decision = route != NULL ? ps_decisions_find (&route->decisions, rule) : NULL;

  if (decision == NULL && step->stage != PS_NONE)
    decision = ps_decisions_find (&pass->stages[step->stage].decisions, rule);

  return decision != NULL ? ps_rule_chart_new (scene->timing->plan, decision)
                          : refuse (_ ("This pass never comes to that rule."), error);
}

static PsChart *
make_flow (const PsScene *scene, const char *name, GCancellable *cancellable, GError **error)
{
  g_autoptr (PsFlow) flow =
      ps_flow_new (scene->timing, &scene->selection, scene->run, cancellable, error);

  if (flow != NULL && scene->run == NULL
      && (ps_flow_find_scene (flow, name) == NULL
          || ps_shape_count_positions (&scene->timing->plan->input_shape) <= FEW_POSITIONS))
    {
      g_autoptr (PsRun) run = dup_run (scene, cancellable, NULL);

      ps_flow_unref (flow);
      flow = ps_flow_new (scene->timing, &scene->selection, run, cancellable, error);
    }
  if (flow == NULL)
    return NULL;

  const PsFlowScene *found = ps_flow_find_scene (flow, name);
  g_autoptr (GString) all = g_string_new (NULL);

  if (found != NULL)
    return ps_flow_chart_new_bare (flow, ps_flow_scene_get_poster (found));

  for (guint s = 0; s < flow->n_scenes; s++)
    {
      g_autofree char *other = ps_flow_scene_dup_name (&flow->scenes[s]);

      g_string_append_printf (all, "%s%s", s > 0 ? ", " : "", other);
    }
  ps_set_error (error, PS_ERROR_VALUE, N_ ("This pass has no scene “%s”. Its scenes are %s."), name,
                all->str);

  return NULL;
}

/* Just after the selected entry, or else the first. */
static PsChart *
make_stepper (const PsScene *scene, const PsVertex *vertex, GCancellable *cancellable,
              GError **error)
{
  const PsPlan *plan = scene->timing->plan;
  g_autoptr (PsRun) run = dup_run (scene, cancellable, error);
  g_autoptr (PsStepper) stepper =
      run != NULL ? ps_stepper_new (&plan->program, vertex, run->tensors[PS_TENSOR_INPUT],
                                    run->tensors[PS_TENSOR_GRAD_OUTPUT], cancellable, error)
                  : NULL;

  if (stepper == NULL)
    return NULL;

  ps_stepper_seek (stepper, scene->selection.entry != PS_NONE ? scene->selection.entry + 1 : 1);

  return ps_stepper_chart_new (plan, vertex, stepper, 0);
}

/* Of the selected tile, or else the slowest. */
static PsChart *
make_tile (const PsScene *scene, PsPictureKind kind, GCancellable *cancellable, GError **error)
{
  const PsPlan *plan = scene->timing->plan;
  const guint32 step = ps_selection_get_step (&scene->selection, plan);
  const guint32 tile = scene->selection.tile != PS_NONE ? scene->selection.tile
                                                        : scene->timing->steps[step].slowest_tile;
  const PsVertex *vertex = ps_inspect_find_vertex (plan, step, tile);

  if (kind == PS_PICTURE_TILE_MEMORY)
    return ps_tile_memory_chart_new (scene->timing, scene->selection.pass, tile);
  if (vertex == NULL)
    return refuse (_ ("That picture is of a busy tile, and the selected one is idle."), error);

  return kind == PS_PICTURE_WORKERS ? ps_workers_chart_new (plan, step, tile)
                                    : make_stepper (scene, vertex, cancellable, error);
}

static PsChart *
make_partition (const PsScene *scene, GError **error)
{
  const PsPlan *plan = scene->timing->plan;
  const PsStep *step = get_step (scene);

  if (ps_pass_find_route (&plan->passes[step->pass], step->recipe_step) == NULL)
    return refuse (_ ("That chart is of a pool, and this step is none."), error);

  const guint32 index = ps_selection_get_step (&scene->selection, plan);
  const PsSlice slice = get_slice (scene, ps_inspect_result_tensor (plan, index));

  return ps_partition_chart_new (plan, index, &slice);
}

static PsChart *
make_picture (const PsLessonStep *step, const PsScene *scene, GCancellable *cancellable,
              GError **error)
{
  const PsTiming *timing = scene->timing;
  const PsPassId pass = scene->selection.pass;
  PsPictureName name;

  if (!ps_picture_name_parse (step->picture, &name, error))
    return NULL;

  switch (name.kind)
    {
    case PS_PICTURE_PARTITION:
      return make_partition (scene, error);
    case PS_PICTURE_VALUES:
    case PS_PICTURE_ERRORS:
      return make_values (step, scene, name.kind, cancellable, error);
    case PS_PICTURE_BREAKDOWN:
      return ps_breakdown_chart_new (timing, pass);
    case PS_PICTURE_COMPARE:
      return make_comparison (scene, cancellable, error);
    case PS_PICTURE_FASTER:
      return make_faster (timing, cancellable, error);
    case PS_PICTURE_TIMELINE:
      return ps_timeline_new (timing, pass);
    case PS_PICTURE_CAPACITY:
      return ps_memory_chart_new (timing, pass);
    case PS_PICTURE_GAP:
    case PS_PICTURE_CANDIDATES:
    case PS_PICTURE_LANDSCAPE:
      return make_search (scene, name.kind, cancellable, error);
    case PS_PICTURE_LOWERING:
      return ps_lowering_chart_new (timing->plan, pass);
    case PS_PICTURE_WORKERS:
    case PS_PICTURE_TILE_MEMORY:
    case PS_PICTURE_STEPPER:
      return make_tile (scene, name.kind, cancellable, error);
    case PS_PICTURE_RULE:
      return make_rule (scene, name.rule, error);
    case PS_PICTURE_FLOW:
      return make_flow (scene, name.scene, cancellable, error);
    default:
      return ps_heatmap_new (timing, ps_scope_of_pass (pass), (PsMetric) name.kind);
    }
}

PsChart *
ps_lesson_picture_new (const PsLessonStep *step, const PsScene *scene, GCancellable *cancellable,
                       GError **error)
{
  const gboolean is_named = step->names_picture || *step->scene != '\0';
  PsChart *chart = make_picture (step, scene, cancellable, is_named ? error : NULL);

  return chart != NULL || is_named
             ? chart
             : ps_lowering_chart_new (scene->timing->plan, scene->selection.pass);
}

static gboolean
check_scene (const PsLessonAttempt *attempt, GCancellable *cancellable, GError **error)
{
  const PsLessonStep *step = attempt->step;

  if (*step->scene == '\0' || !step->names_picture)
    return TRUE;

  g_autoptr (PsChart) chart = make_flow (&attempt->start.scene, step->scene, cancellable, error);

  return chart != NULL || ps_lesson_blame (attempt->lesson, step->scene, error);
}

PsPlayedStep *
ps_lesson_play_step (const PsLesson *lesson, guint step, GCancellable *cancellable, GError **error)
{
  g_autoptr (PsPlayedStep) played = g_new0 (PsPlayedStep, 1);
  const PsLessonAttempt *attempt = played->attempt =
      ps_lesson_attempt_new (lesson, step, cancellable, error);

  if (attempt == NULL || !ps_lesson_attempt_check (attempt, error)
      || !check_scene (attempt, cancellable, error))
    return NULL;

  played->picture =
      ps_lesson_picture_new (attempt->step, &attempt->start.scene, cancellable, error);
  if (played->picture == NULL)
    {
      ps_lesson_blame (lesson, attempt->step->picture, error);
      return NULL;
    }

  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL
                                                                   : g_steal_pointer (&played);
}

void
ps_played_step_free (PsPlayedStep *played)
{
  g_clear_pointer (&played->attempt, ps_lesson_attempt_unref);
  g_clear_pointer (&played->picture, ps_chart_unref);
  g_free (played);
}
