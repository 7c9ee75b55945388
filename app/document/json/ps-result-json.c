/* Takes a timing, and perhaps a run, and produces the object that `plan --json` and `run --json`
 * print. Keys that PopLibs has are PopLibs' own. */

#include "config.h"

#include "app/document/json/ps-result-json.h"

#include "app/document/json/ps-json-values.h"
#include "app/words/ps-diagnostic-words.h"
#include "app/words/ps-wording.h"
#include "engine/formats/json/ps-conv-json.h"
#include "engine/formats/json/ps-problem-json.h"
#include "engine/ps-error.h"
#include "engine/ps-untranslated.h"
#include "sim/analysis/ps-estimate-gap.h"
#include "sim/timing/ps-breakdown.h"

#include <glib/gi18n-lib.h>

static void
put_worklist (JsonObject *object, const PsWorklist *worklist)
{
  ps_json_put_counts (object, "startPos", worklist->start_pos, PS_N_WORKERS);

  JsonArray *bases = ps_json_put_array (object, "offsetBase");
  JsonArray *rows = ps_json_put_array (object, "workList");

  for (guint64 r = 0; r < worklist->n_rows; r++)
    {
      const PsWorkRow *row = &worklist->rows[r];
      JsonArray *entries = ps_json_append_array (rows);

      ps_json_append_count (bases, row->out_base);
      ps_json_append_count (bases, row->in_base);

      for (guint64 e = 0; e < row->n_entries; e++)
        {
          const PsWorkEntry *entry = &worklist->entries[row->first_entry + e];

          ps_json_append_count (entries, entry->out_offset);
          /* PopLibs stores a negative difference wrapped to 16 bits. */
          ps_json_append_count (entries, entry->in_offset < 0 ? (guint16) entry->in_offset
                                                              : (guint64) entry->in_offset);
          ps_json_append_count (entries, entry->count_m1);
        }
    }
}

static void
put_vertices (JsonObject *parent, const PsProgram *program, PsRange range)
{
  JsonArray *vertices = ps_json_put_array (parent, "vertices");

  for (guint32 v = 0; v < range.count; v++)
    {
      const PsVertex *vertex = &program->vertices[range.first + v];
      const PsVertexState *state = vertex->state;
      JsonObject *object = ps_json_append_object (vertices);

      ps_json_put_count (object, "tile", vertex->tile);
      json_object_set_string_member (object, "codelet", ps_codelet_to_string (vertex->codelet));
      ps_json_put_count (object, "cycles", vertex->cycles);
      ps_json_put_count (object, "initInfo", state->init_info);
      ps_json_put_count (object, "numChanGroupsM1", state->n_chan_groups_m1);
      ps_json_put_count (object, "chansPerGroupDM1", state->chans_per_group_dm1);
      ps_json_put_count (object, "inStrideD", state->in_stride_d);
      ps_json_put_count (object, "outStrideD", state->out_stride_d);
      ps_json_put_count (object, "inSliceSize", state->in_slice_size);
      ps_json_put_count (object, "outSliceSize", state->out_slice_size);
      put_worklist (object, ps_vertex_state_get_worklist (state));
    }
}

static void
put_stage (JsonObject *object, const PsPlan *plan, const PsStage *stage, gboolean with_vertices)
{
  const PsCandidate *chosen = &stage->choice.chosen;

  json_object_set_string_member (object, "role", ps_role_to_string (stage->role));
  ps_json_put_count (object, "step", stage->recipe_step);
  ps_json_put_count (object, "detectedChansPerGroup", stage->view.detected_chans_per_group);
  json_object_set_boolean_member (object, "useGroupedWidth", chosen->partition.use_grouped_width);

  JsonArray *flatten_dims = ps_json_put_array (object, "flattenDims");

  for (guint i = 0; i < stage->n_flatten_dims; i++)
    {
      JsonArray *pair = ps_json_append_array (flatten_dims);

      ps_json_append_count (pair, stage->flatten_dims[i].dim);
      ps_json_append_count (pair, stage->flatten_dims[i].factor);
    }

  json_object_set_member (object, "params", ps_conv_params_to_json (&stage->view.params));
  json_object_set_member (object, "partition",
                          ps_partition_to_json (&chosen->partition, stage->view.params.n_dims));
  json_object_set_boolean_member (object, "pinned", stage->choice.pinned);
  if (stage->is_fused)
    json_object_set_boolean_member (object, "fused", TRUE);
  ps_json_put_count (object, "plannerCycles", chosen->cycles);
  ps_json_put_count (object, "numOptimalPartitions", stage->choice.n_optimal);
  json_object_set_boolean_member (object, "zeroRequired", stage->zero_required);
  ps_json_put_count (object, "numVertices", stage->n_vertices);
  ps_json_put_count (object, "maxVertexCycles", stage->max_vertex_cycles);
  ps_json_put_count (object, "sumVertexCycles", stage->sum_vertex_cycles);

  const PsEstimateGap gap = ps_estimate_gap (plan, stage);
  JsonObject *parts = ps_json_put_object (object, "estimateGap");

  for (PsGapPart part = 0; part < PS_N_GAP_PARTS; part++)
    json_object_set_int_member (parts, ps_gap_part_to_string (part), gap.parts[part]);

  if (with_vertices)
    put_vertices (object, &plan->program, plan->program.steps[stage->compute_step].vertices);
}

static void
put_memory (JsonObject *parent, const PsMemory *memory)
{
  JsonObject *object = ps_json_put_object (parent, "memory");

  json_object_set_boolean_member (object, "fits", memory->n_overfull_tiles == 0);
  ps_json_put_count (object, "capacityBytes", memory->capacity_bytes);
  ps_json_put_count (object, "reserveBytes", memory->reserve_bytes);
  ps_json_put_count (object, "totalBytes", memory->total_bytes);
  ps_json_put_count (object, "fullestTile", memory->fullest_tile);
  ps_json_put_count (object, "fullestTileBytes", memory->fullest_bytes);

  JsonObject *kinds = ps_json_put_object (object, "fullestTileBytesByKind");

  for (PsMemoryKind kind = 0; kind < PS_N_MEMORY_KINDS; kind++)
    ps_json_put_count (kinds, ps_memory_kind_to_string (kind),
                       memory->tiles[memory->fullest_tile].bytes[kind]);
}

static void
put_steps (JsonObject *parent, const PsTiming *timing, PsRange range)
{
  const PsProgram *program = &timing->plan->program;
  JsonArray *steps = ps_json_put_array (parent, "steps");

  for (guint32 s = range.first; s < range.first + range.count; s++)
    {
      const PsStep *step = &program->steps[s];
      JsonObject *object = ps_json_append_object (steps);

      json_object_set_string_member (object, "kind", ps_step_kind_to_string (step->kind));
      ps_json_put_count (object, "step", step->recipe_step);
      if (step->vertices.count > 0)
        json_object_set_string_member (
            object, "codelet",
            ps_codelet_to_string (program->vertices[step->vertices.first].codelet));
      ps_json_put_count (object, "startCycle", timing->steps[s].start_cycle);
      ps_json_put_count (object, "cycles", timing->steps[s].cycles);
      ps_json_put_count (object, "exchangedBytes", timing->steps[s].exchanged_bytes);
    }
}

/* Both estimates, where the pool weighed a convolution against its stage. */
static void
put_convolution_choice (JsonObject *parent, const PsRoute *route)
{
  const PsDecision *decision = ps_decisions_find (&route->decisions, PS_RULE_CONVOLUTION);

  for (guint i = 0; decision != NULL && i < decision->n_conditions; i++)
    if (decision->conditions[i].id == PS_CONDITION_CONVOLUTION_CHEAPER)
      {
        JsonObject *object = ps_json_put_object (parent, "methodChoice");

        json_object_set_int_member (object, "pooling", decision->conditions[i].b);
        json_object_set_int_member (object, "convolution", decision->conditions[i].a);
      }
}

static void
put_recipe_steps (JsonObject *parent, const PsTiming *timing, const PsPass *pass)
{
  const PsShapedRecipe *recipe = &timing->plan->recipe;
  JsonArray *steps = ps_json_put_array (parent, "recipeSteps");

  for (guint i = 0; i < recipe->n_steps; i++)
    {
      const PsRoute *route = ps_pass_find_route (pass, i);
      const PsValue *result = &recipe->values[i + 1];
      JsonObject *object = ps_json_append_object (steps);

      json_object_set_string_member (object, "op", ps_op_to_string (recipe->steps[i].op));
      ps_json_put_counts (object, "outputFieldShape", result->shape.field, result->shape.n_dims);
      json_object_set_string_member (object, "dType", ps_dtype_to_string (result->dtype));
      ps_json_put_count (object, "simulatedCycles", timing->passes[pass->id].recipe_step_cycles[i]);
      if (route == NULL)
        continue;

      json_object_set_string_member (object, "method", ps_method_to_string (route->method));
      put_convolution_choice (object, route);
    }
}

static void
put_pass (JsonObject *parent, const PsTiming *timing, const PsPass *pass, gboolean with_vertices)
{
  const PsPassTiming *total = &timing->passes[pass->id];
  const PsBreakdown breakdown = ps_breakdown (timing, pass->id);
  JsonObject *object = ps_json_put_object (parent, ps_pass_id_to_string (pass->id));

  json_object_set_string_member (object, "method", ps_method_to_string (pass->method));
  if (pass->n_routes == 1)
    put_convolution_choice (object, pass->routes);
  ps_json_put_count (object, "flops", pass->flops);
  ps_json_put_real (object, "perfectCycles", pass->perfect_cycles);
  ps_json_put_count (object, "simulatedCycles", total->cycles);
  ps_json_put_real (object, "microseconds",
                    ps_target_to_microseconds (&timing->plan->program.target, total->cycles));
  json_object_set_boolean_member (object, "uncalibrated", total->uncalibrated != 0);
  ps_json_put_count (object, "lowerBound", total->lower_bound);

  JsonObject *causes = ps_json_put_object (object, "breakdown");

  for (PsCause cause = 0; cause < PS_N_CAUSES; cause++)
    json_object_set_int_member (causes, ps_cause_to_string (cause), breakdown.parts[cause]);

  ps_json_put_count (object, "tilesUsed", total->n_tiles_used);
  ps_json_put_count (object, "exchangedBytes", total->exchanged_bytes);
  put_memory (object, &total->memory);
  if (timing->plan->problem.recipe.n_steps > 0)
    put_recipe_steps (object, timing, pass);
  put_steps (object, timing, timing->plan->program.passes[pass->id].steps);

  JsonArray *stages = ps_json_put_array (object, "stages");

  for (guint s = 0; s < pass->n_stages; s++)
    put_stage (ps_json_append_object (stages), timing->plan, &pass->stages[s], with_vertices);
}

void
ps_json_put_diagnostics (JsonObject *parent, const GArray *found)
{
  JsonArray *diagnostics = ps_json_put_array (parent, "diagnostics");

  for (guint i = 0; i < found->len; i++)
    {
      const PsDiagnostic *diagnostic = &g_array_index (found, PsDiagnostic, i);
      JsonObject *object = ps_json_append_object (diagnostics);

      json_object_set_string_member (object, "code", ps_diagnostic_get_code (diagnostic));
      json_object_set_string_member (
          object, "severity", ps_severity_to_string (ps_diagnostic_get_severity (diagnostic)));
      ps_json_take_text (object, "message", ps_diagnostic_to_message (diagnostic));
      if (diagnostic->recipe_step != PS_NONE)
        ps_json_put_count (object, "step", diagnostic->recipe_step);
      if (diagnostic->advice.change == PS_CHANGE_NONE)
        continue;

      JsonObject *advice = ps_json_put_object (object, "advice");

      json_object_set_string_member (advice, "change",
                                     ps_change_to_string (diagnostic->advice.change));
      if (diagnostic->advice.value != 0)
        ps_json_put_count (advice, "value", diagnostic->advice.value);
      ps_json_put_count (advice, "simulatedCycles", diagnostic->advice.cycles);
    }
}

static void
put_element (JsonObject *parent, const PsElement *element, guint n_dims)
{
  JsonArray *indices = ps_json_put_array (parent, "element");

  ps_json_append_count (indices, element->batch);
  ps_json_append_count (indices, element->channel);
  for (guint d = 0; d < n_dims; d++)
    ps_json_append_count (indices, element->field[d]);
}

static void
put_flaw (JsonObject *parent, const PsVerdict *verdict, guint n_dims)
{
  const PsFlaw *flaw = &verdict->flaw;
  JsonObject *object = ps_json_put_object (parent, "flaw");

  json_object_set_string_member (object, "kind", ps_flaw_kind_to_string (flaw->kind));
  json_object_set_string_member (object, "in", flaw->is_in_program ? "program" : "recipe");
  json_object_set_string_member (object, "pass", ps_pass_id_to_string (flaw->pass));
  put_element (object, &flaw->element, n_dims);
  ps_json_put_count (object, "tile", verdict->flaw_tile);
  if (flaw->kind == PS_FLAW_CONSTANT)
    ps_json_put_real (object, "constant", flaw->constant);
  if (flaw->n_tied > 0)
    ps_json_put_count (object, "numTied", flaw->n_tied);
  ps_json_put_count (object, "numWrongTaps", flaw->n_wrong_taps);

  JsonArray *taps = ps_json_put_array (object, "taps");

  for (guint i = 0; i < flaw->n_taps; i++)
    {
      JsonObject *tap = ps_json_append_object (taps);

      put_element (tap, &flaw->taps[i].source, n_dims);
      ps_json_put_real (tap, "weight", flaw->taps[i].found);
      ps_json_put_real (tap, "expectedWeight", flaw->taps[i].wanted);
    }
}

static void
put_finding (JsonObject *parent, const char *key, const PsFinding *finding, guint n_dims)
{
  JsonObject *object = ps_json_put_object (parent, key);

  put_element (object, &finding->element, n_dims);
  ps_json_put_count (object, "tile", finding->tile);
  ps_json_put_real (object, "actual", finding->check.actual);
  ps_json_put_real (object, "expected", finding->check.expected);
  ps_json_put_real (object, "bound", finding->check.bound);
}

static void
put_verification (JsonObject *parent, const PsRun *run)
{
  const guint n_dims = run->plan->problem.n_dims;
  JsonObject *verification = ps_json_put_object (parent, "verification");

  json_object_set_boolean_member (verification, "passed", run->passed);
  json_object_set_string_member (verification, "verdict", ps_grade_to_string (run->grade));
  ps_json_put_count (verification, "seed", run->seed);

  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    {
      const PsVerdict *verdict = &run->verdicts[pass];

      if (!verdict->checked)
        continue;

      JsonObject *object = ps_json_put_object (verification, ps_pass_id_to_string (pass));

      json_object_set_boolean_member (object, "passed", verdict->passed);
      json_object_set_string_member (object, "verdict", ps_grade_to_string (verdict->grade));
      if (verdict->flaw.kind != PS_FLAW_NONE)
        put_flaw (object, verdict, n_dims);
      json_object_set_string_member (object, "data",
                                     run->is_users[ps_pass_source_tensor (pass)]
                                         ? "file"
                                         : ps_data_kind_to_string (run->data_kind));
      json_object_set_boolean_member (object, "exact", verdict->is_exact);
      ps_json_put_count (object, "numElements", verdict->n_elements);
      ps_json_put_count (object, "numMismatches", verdict->n_mismatches);
      ps_json_put_real (object, "maxAbsError", verdict->worst.check.error);
      if (verdict->worst.check.error > 0)
        put_finding (object, "worst", &verdict->worst, n_dims);
      if (verdict->n_mismatches > 0)
        put_finding (object, "firstMismatch", &verdict->first_mismatch, n_dims);
    }
}

gboolean
ps_result_check_vertices (const PsPlan *plan, GError **error)
{
  guint64 n_entries = 0;

  for (const PsPass *pass = plan->passes; pass < plan->passes + PS_N_PASSES; pass++)
    for (guint s = 0; pass->requested && s < pass->n_stages; s++)
      {
        const PsRange range = plan->program.steps[pass->stages[s].compute_step].vertices;

        for (guint32 v = range.first; v < range.first + range.count; v++)
          for (guint w = 0; w < PS_N_WORKERS; w++)
            n_entries += plan->program.vertices[v].state->workers[w].n_entries;
      }

  if (n_entries <= PS_MAX_RESULT_ENTRIES)
    return TRUE;

  g_set_error (
      error, PS_ERROR, PS_ERROR_LIMIT,
      _ ("The worklists have %s entries, and at most %s can be listed. Use a smaller batch "
         "or a single phase, or leave out --vertices."),
      ps_word_count (n_entries).str, ps_word_count (PS_MAX_RESULT_ENTRIES).str);
  return FALSE;
}

void
ps_json_put_figure_kinds (JsonObject *parent)
{
  static const struct
  {
    const char *key;
    PsFigureKind kind;
  } figures[] = {
    { "plannerCycles", PS_FIGURE_PLANNER },  { "maxVertexCycles", PS_FIGURE_VERTEX },
    { "sumVertexCycles", PS_FIGURE_VERTEX }, { "simulatedCycles", PS_FIGURE_MODELLED },
    { "lowerBound", PS_FIGURE_MODELLED },
  };
  JsonObject *object = ps_json_put_object (parent, "figureKinds");

  for (gsize i = 0; i < G_N_ELEMENTS (figures); i++)
    json_object_set_string_member (object, figures[i].key,
                                   ps_figure_kind_to_string (figures[i].kind));
}

JsonNode *
ps_result_to_json (const PsLayer *layer, const PsTiming *timing, const PsRun *run,
                   gboolean with_vertices)
{
  g_auto (PsUntranslated) english = ps_untranslated_begin ();
  const PsPlan *plan = timing->plan;
  g_autoptr (GArray) diagnostics =
      ps_diagnostics_new_for_layer (layer, timing, run != NULL ? run->verdicts : NULL);
  JsonObject *result =
      ps_json_result_new ("poolscope-plan", ps_problem_get_version (&plan->problem));

  json_object_set_member (result, "problem",
                          ps_problem_to_json (&plan->problem, PS_PROBLEM_JSON_RESULT));
  ps_json_put_counts (result, "outputFieldShape", plan->output_shape.field,
                      plan->output_shape.n_dims);
  ps_json_put_count (result, "simulatedCycles", timing->cycles);
  ps_json_put_real (result, "microseconds",
                    ps_target_to_microseconds (&plan->program.target, timing->cycles));
  json_object_set_boolean_member (result, "uncalibrated", timing->uncalibrated != 0);
  ps_json_put_figure_kinds (result);
  ps_json_put_diagnostics (result, diagnostics);

  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    if (plan->passes[pass].requested)
      put_pass (result, timing, &plan->passes[pass], with_vertices);

  if (run != NULL)
    put_verification (result, run);

  return ps_json_node_take (result);
}
