/* Figures come in families by what they are read from. Each family fills a list of names and
 * values, if the scene has what it needs; the lists are short, so a look-up builds them afresh. */

#include "app/lessons/ps-lesson-figures.h"

#include "app/lessons/ps-lesson-totals.h"
#include "app/words/ps-wording.h"
#include "engine/problem/ps-problem-keys.h"
#include "sim/analysis/ps-estimate-gap.h"
#include "sim/trace/ps-inspect.h"
#include "sim/trace/ps-peers.h"

#include <math.h>

typedef struct
{
  const char *name;
  double value;
} Figure;

#define LOOK_UP(figures, name) look_up (figures, G_N_ELEMENTS (figures), name)

static double
look_up (const Figure *figures, gsize n_figures, const char *name)
{
  for (gsize i = 0; i < n_figures; i++)
    if (g_str_equal (figures[i].name, name))
      return figures[i].value;

  return NAN;
}

static const PsPass *
get_pass (const PsScene *scene)
{
  return &scene->timing->plan->passes[scene->selection.pass];
}

/* The one that makes the pass's result; NULL if its method has none. */
static const PsStage *
get_stage (const PsScene *scene)
{
  const PsPass *pass = get_pass (scene);

  return pass->n_stages > 0 ? &pass->stages[pass->n_stages - 1] : NULL;
}

/* PS_N_RULES if there is none of that name. */
static PsRule
find_rule (const char *name)
{
  PsRule rule = 0;

  while (rule < PS_N_RULES && !g_str_equal (ps_rule_to_string (rule), name))
    rule++;

  return rule;
}

static const PsDecision *
find_decision (const PsScene *scene, PsRule rule)
{
  const PsPass *pass = get_pass (scene);
  const PsStage *stage = get_stage (scene);
  const PsDecision *decision =
      pass->n_routes > 0 ? ps_decisions_find (&pass->routes->decisions, rule) : NULL;

  return decision != NULL || stage == NULL ? decision : ps_decisions_find (&stage->decisions, rule);
}

static guint
count_steps (const PsProgram *program, PsPassId pass)
{
  guint n = 0;

  for (guint32 i = 0; i < program->n_steps; i++)
    n += program->steps[i].pass == pass;

  return n;
}

static double
pass_figure (const PsScene *scene, const char *name)
{
  const PsPlan *plan = scene->timing->plan;
  const PsPass *pass = get_pass (scene);
  const PsPassTiming *timing = &scene->timing->passes[pass->id];
  const guint64 grain = ps_dtype_grain (plan->problem.dtype);
  const Figure figures[] = {
    { "output-height", (double) plan->output_shape.field[0] },
    { "output-width", (double) plan->output_shape.field[plan->output_shape.n_dims - 1] },
    { "input-positions", (double) ps_shape_count_positions (&plan->input_shape) },
    { "grain", (double) grain },
    { "position-vectors", (double) ps_ceil_div (plan->problem.channels, grain) },
    { "tiles-used", timing->n_tiles_used },
    { "simulated", (double) timing->cycles },
    { "stages", pass->n_stages },
    { "program-steps", count_steps (&plan->program, pass->id) },
    { "is-pooling", pass->method == PS_METHOD_POOLING },
    { "is-reduction", pass->method == PS_METHOD_REDUCTION },
    { "is-broadcast", pass->method == PS_METHOD_BROADCAST },
    { "is-convolution", pass->method == PS_METHOD_CONVOLUTION },
    { "overfull-tiles", timing->memory.n_overfull_tiles },
    { "fullest-bytes", (double) timing->memory.fullest_bytes },
    { "capacity-bytes", (double) timing->memory.capacity_bytes },
  };

  return LOOK_UP (figures, name);
}

static guint64
count_region_positions (const PsRegion *region, guint n_dims)
{
  guint64 count = ps_span_length (region->batch);

  for (guint d = 0; d < n_dims; d++)
    count *= ps_span_length (region->field[d]);

  return count;
}

static double
stage_figure (const PsScene *scene, const char *name)
{
  const PsStage *stage = get_stage (scene);

  if (stage == NULL)
    return NAN;

  const PsChoice *choice = &stage->choice;
  const PsConvParams *params = &stage->view.params;
  const PsConvOperand *row = &params->dims[params->n_dims - 1].input;
  const PsEstimateGap gap = ps_estimate_gap (scene->timing->plan, stage);
  const guint64 group = choice->chosen.partition.chans_per_group;
  guint64 n_read = 0;

  for (guint32 i = 0; i < stage->n_vertices; i++)
    n_read += count_region_positions (&stage->regions[i].input, params->n_dims);

  const Figure figures[] = {
    { "planner", (double) choice->chosen.cycles },
    { "compute", (double) choice->chosen.compute },
    { "exchange", (double) choice->chosen.exchange },
    { "rearrangement", (double) choice->chosen.rearrangement },
    { "vertex", (double) stage->max_vertex_cycles },
    { "pinned", choice->pinned },
    { "optimal-partitions", (double) choice->n_optimal },
    { "height-parts", (double) choice->chosen.partition.field[0] },
    { "group", (double) group },
    { "detected-group", (double) stage->view.detected_chans_per_group },
    { "preferred-group", (double) choice->preferred_group },
    { "narrow-cycles", (double) choice->narrow.best.cycles },
    { "narrow-group", (double) choice->narrow.best.partition.chans_per_group },
    { "wide-cycles", (double) choice->wide.best.cycles },
    { "stage-channels", (double) params->output_channels },
    { "padded-channels", (double) (ps_ceil_div (params->output_channels, group) * group) },
    { "dilated-width", (double) ((row->size - 1) * row->dilation + 1) },
    { "positions-read", (double) n_read },
    { "gap-exchange", (double) gap.parts[PS_GAP_EXCHANGE] },
    { "gap-holes", (double) gap.parts[PS_GAP_HOLES] },
    { "gap-remainder", (double) gap.parts[PS_GAP_REMAINDER] },
  };

  return LOOK_UP (figures, name);
}

static double
tile_figure (const PsScene *scene, const char *name)
{
  const PsPlan *plan = scene->timing->plan;
  const PsVertex *vertex = ps_selection_get_vertex (&scene->selection, plan);

  if (!g_str_has_prefix (name, "tile-") || vertex == NULL || vertex->state == NULL)
    return NAN;

  const PsVertexState *state = vertex->state;
  const double group = (double) ps_inspect_chans_per_group (plan, vertex);
  g_autoptr (PsTileRecord) record =
      ps_tile_record_new (plan, ps_selection_get_step (&scene->selection, plan), vertex->tile);
  g_autoptr (PsPeers) peers = ps_peers_new_for_scope (
      &plan->program, ps_scope_of_pass (scene->selection.pass), vertex->tile);
  PsWorkerLoad total = { 0 };
  guint n_busy = 0;

  for (guint worker = 0; worker < PS_N_WORKERS; worker++)
    {
      total.n_rows += state->workers[worker].n_rows;
      total.n_entries += state->workers[worker].n_entries;
      n_busy += state->workers[worker].n_rows > 0;
    }

  const Figure figures[] = {
    { "tile-number", vertex->tile },
    { "tile-suppliers", peers->received.peers->len },
    { "tile-height", (double) ps_span_length (record->slice.field[0]) },
    { "tile-width", (double) ps_span_length (record->slice.field[plan->problem.n_dims - 1]) },
    { "tile-outputs", (double) state->out_slice_size / group },
    { "tile-inputs", (double) state->in_slice_size / group },
    { "tile-halo", record->is_surveyed
                       ? (double) record->n_halo / group / (double) (state->n_chan_groups_m1 + 1)
                       : NAN },
    { "tile-rows", (double) total.n_rows },
    { "tile-entries", (double) total.n_entries },
    { "tile-workers", n_busy },
    { "tile-cycles", (double) vertex->cycles },
  };

  return LOOK_UP (figures, name);
}

/* A selected input of the layer, or its gradient, stands for the first window that covers it. */
static PsElement
first_covering_output (const PsScene *scene)
{
  const PsSelection *selection = &scene->selection;
  const PsElementWindow window = ps_inspect_window (scene->timing->plan, selection->tensor,
                                                    &selection->element, PS_TENSOR_OUTPUT);
  PsElement output = { window.batch, window.channel };

  for (guint d = 0; window.n_elements > 0 && d < scene->timing->plan->problem.n_dims; d++)
    output.field[d] = window.field[d].first;

  return output;
}

static double
element_figure (const PsScene *scene, const char *name)
{
  const PsPlan *plan = scene->timing->plan;
  const PsSelection *selection = &scene->selection;
  const guint32 step = ps_selection_get_step (selection, plan);

  if (!g_str_has_prefix (name, "element-") || !selection->has_element
      || selection->tensor != ps_inspect_result_tensor (plan, step))
    return NAN;

  g_autoptr (PsElementRecord) record = ps_element_record_new (plan, step, &selection->element);
  const Figure figures[] = {
    { "element-y", (double) selection->element.field[0] },
    { "element-x", (double) selection->element.field[plan->problem.n_dims - 1] },
    { "element-taps", (double) record->window.n_elements },
    { "element-worker", record->worker == PS_NONE ? NAN : (double) record->worker },
    { "element-entries", record->entries == NULL ? NAN : (double) record->entries->len },
  };

  return LOOK_UP (figures, name);
}

static double
get_value (const PsRun *run, PsTensorId id, const PsElement *element)
{
  return ps_tensor_get (run->tensors[id], ps_shape_index_of (&run->tensors[id]->shape, element));
}

static double
run_figure (const PsScene *scene, const char *name)
{
  const PsSelection *selection = &scene->selection;
  const PsRun *run = scene->run;

  if (run == NULL)
    return NAN;
  if (g_str_equal (name, "loss-share"))
    return run->verdicts[selection->pass].relative_loss;
  if (g_str_equal (name, "saturated"))
    return (double) run->verdicts[selection->pass].n_saturated;
  if (!selection->has_element)
    return NAN;

  const PsElement output = first_covering_output (scene);
  g_autoptr (PsChecker) checker = ps_checker_new (run->plan, run->tensors, PS_PASS_FWD);
  const PsElementCheck check = ps_checker_check (checker, &output);
  const Figure figures[] = {
    { "value", get_value (run, selection->tensor, &selection->element) },
    { "window-exact", check.expected },
    { "window-ties", (double) check.n_ties },
    { "window-gradient", get_value (run, PS_TENSOR_GRAD_OUTPUT, &output) },
  };

  return LOOK_UP (figures, name);
}

double
ps_scene_get_figure (const PsScene *scene, const char *name)
{
  static double (*const families[]) (const PsScene *, const char *) = {
    pass_figure, stage_figure, tile_figure, element_figure, run_figure, ps_scene_get_total
  };
  const PsProblem *problem = &scene->timing->plan->problem;
  PsField field;

  if (g_str_has_prefix (name, "applied:"))
    {
      const PsRule rule = find_rule (name + strlen ("applied:"));
      const PsDecision *decision = find_decision (scene, rule);

      if (rule == PS_N_RULES)
        return NAN;

      return decision != NULL && decision->applied;
    }

  for (guint i = 0; i < G_N_ELEMENTS (families); i++)
    {
      const double value = families[i](scene, name);

      if (!isnan (value))
        return value;
    }

  if (ps_field_parse (name, &field, NULL) && field.key != PS_KEY_NAME
      && field.dim < (int) problem->n_dims)
    return ps_problem_get_number (problem, field);

  return NAN;
}

static char *
word_record (const PsScene *scene, const char *name)
{
  const PsPlan *plan = scene->timing->plan;
  const PsStage *stage = get_stage (scene);

  if (g_str_has_prefix (name, "decision:"))
    {
      const PsDecision *decision = find_decision (scene, find_rule (name + strlen ("decision:")));

      return decision != NULL ? ps_describe_decision (decision) : NULL;
    }

  if (g_str_equal (name, "input-field"))
    return g_strdup (ps_word_sizes (plan->input_shape.field, plan->problem.n_dims).str);
  if (g_str_equal (name, "output-field"))
    return g_strdup (ps_word_sizes (plan->output_shape.field, plan->problem.n_dims).str);
  if (g_str_equal (name, "element") && scene->selection.has_element)
    return g_strdup (ps_word_element (&scene->selection.element, plan->problem.n_dims).str);
  if (g_str_equal (name, "field-parts") && stage != NULL)
    return g_strdup (
        ps_word_sizes (stage->choice.chosen.partition.field, plan->problem.n_dims).str);
  if (g_str_equal (name, "four-thirds") && stage != NULL)
    return ps_describe_four_thirds (&stage->choice);

  if (g_str_equal (name, "kernel"))
    {
      guint64 sizes[PS_MAX_DIMS] = { 0 };

      for (guint d = 0; d < plan->problem.n_dims; d++)
        sizes[d] = plan->problem.axes[d].kernel;

      return g_strdup (ps_word_sizes (sizes, plan->problem.n_dims).str);
    }

  return NULL;
}

char *
ps_scene_word_figure (const PsScene *scene, const char *name)
{
  char *record = word_record (scene, name);

  if (record == NULL)
    record = ps_scene_word_total (scene, name);
  if (record != NULL)
    return record;

  const double value = ps_scene_get_figure (scene, name);

  if (isnan (value))
    return NULL;
  if (g_str_has_suffix (name, "-bytes"))
    return g_strdup (ps_word_bytes ((guint64) value).str);
  if (g_str_has_suffix (name, "-share"))
    return g_strdup (ps_word_percent (value).str);

  return g_strdup (value == floor (value) ? ps_word_decimal (value, 0).str
                                          : ps_word_value (value).str);
}
