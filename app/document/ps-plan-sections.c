#include "config.h"

#include "app/document/ps-plan-sections.h"

#include "app/words/ps-diagnostic-words.h"
#include "app/words/ps-plan-words.h"
#include "app/words/ps-timing-words.h"
#include "engine/ps-text.h"
#include "engine/recipe/ps-recipe-text.h"

#include <glib/gi18n-lib.h>

static void
append_size (GString *list, gint64 size)
{
  g_string_append_printf (list, "%s%s", list->len > 0 ? "×" : "", ps_word_integer (size).str);
}

/* What the one-line summary leaves out, unless it is the default. */
static void
append_window (GString *text, const PsProblem *problem)
{
  g_autoptr (GString) lower = g_string_new (NULL);
  g_autoptr (GString) upper = g_string_new (NULL);
  g_autoptr (GString) dilation = g_string_new (NULL);
  gboolean is_padded = FALSE;
  gboolean is_dilated = FALSE;

  for (guint d = 0; d < problem->n_dims; d++)
    {
      append_size (lower, problem->axes[d].pad_lower);
      append_size (upper, problem->axes[d].pad_upper);
      append_size (dilation, (gint64) problem->axes[d].dilation);
      is_padded |= problem->axes[d].pad_lower != 0 || problem->axes[d].pad_upper != 0;
      is_dilated |= problem->axes[d].dilation > 1;
    }

  if (is_padded)
    g_string_append_printf (text, _ ("Padding %s before and %s after. "), lower->str, upper->str);
  if (is_dilated)
    g_string_append_printf (text, _ ("Dilation %s. "), dilation->str);
  if (problem->ceil_mode)
    g_string_append (text, _ ("Ceil mode. "));
}

static PsWord
word_step_routes (const PsPlan *plan, guint step)
{
  PsMethod methods[PS_N_PASSES] = { PS_METHOD_ELEMENTWISE, PS_METHOD_ELEMENTWISE };

  if (plan->recipe.steps[step].op != PS_OP_POOL)
    return ps_word_printf ("%s", ps_op_is_view (plan->recipe.steps[step].op)
                                     ? C_ ("a step that moves no data", "View")
                                     : "–");

  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    if (plan->passes[id].requested)
      methods[id] = ps_pass_find_route (&plan->passes[id], step)->method;

  return ps_word_routes (methods, plan->phase);
}

/* Ends a row with a figure for each requested pass. */
static void
add_cycles (PsTable *table, const PsPlan *plan, guint64 forward, guint64 backward)
{
  if (plan->passes[PS_PASS_FWD].requested)
    ps_table_add (table, ps_word_count (forward).str);
  if (plan->passes[PS_PASS_BWD].requested)
    ps_table_add (table, ps_word_count (backward).str);
}

static void
add_sum (PsTable *table, const PsPlan *plan, const char *name, guint64 forward, guint64 backward)
{
  const char *cells[] = { "", name, "", "" };

  for (gsize i = 0; i < G_N_ELEMENTS (cells); i++)
    ps_table_add (table, cells[i]);
  add_cycles (table, plan, forward, backward);
}

PsTable *
ps_table_of_steps (const PsTiming *timing, const char *title, guint32 step)
{
  const PsPlan *plan = timing->plan;
  const PsPassTiming *forward = &timing->passes[PS_PASS_FWD];
  const PsPassTiming *backward = &timing->passes[PS_PASS_BWD];
  PsTable *table = ps_table_new (plan->phase == PS_PHASE_ALL ? "rwllrr" : "rwllr", "#", title,
                                 _ ("Result"), _ ("Route"), NULL);

  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    if (plan->passes[id].requested)
      ps_table_add (table, ps_name_pass (id));
  if (plan->problem.recipe.n_steps == 0)
    return table;

  for (guint i = 0; i < plan->recipe.n_steps; i++)
    {
      const PsValue *result = &plan->recipe.values[i + 1];

      ps_table_addf (table, "%u", i + 1);
      ps_table_take (table, ps_recipe_step_to_text (&plan->recipe.steps[i]));
      ps_table_addf (table, "%s %s", ps_word_shape (&result->shape).str,
                     ps_dtype_to_string (result->dtype));
      ps_table_add (table, word_step_routes (plan, i).str);
      add_cycles (table, plan, forward->recipe_step_cycles[i], backward->recipe_step_cycles[i]);
      if (i == step)
        ps_table_style_row (table, PS_ROW_MARKED, NULL);
    }

  if (forward->start_cycles > 0 || backward->start_cycles > 0)
    add_sum (table, plan, ps_cause_get_label (PS_CAUSE_START), forward->start_cycles,
             backward->start_cycles);
  add_sum (table, plan, _ ("Cycles (modelled)"), forward->cycles, backward->cycles);
  ps_table_style_row (table, PS_ROW_MARKED, NULL);

  return table;
}

void
ps_document_add_problem (PsDocument *document, const PsTiming *timing, guint32 step)
{
  const PsPlan *plan = timing->plan;
  const PsTarget *target = &plan->problem.target;
  const char *arch = ps_arch_get_info (target->arch)->name;
  const PsWord output = ps_word_shape (&plan->output_shape);
  const PsWord tiles = ps_word_tiles (ps_target_count_tiles (target));
  GString *text = g_string_new (NULL);

  append_window (text, &plan->problem);
  if (target->n_ipus == 1)
    g_string_append_printf (text, _ ("Output %s. Target %s, %s."), output.str, arch, tiles.str);
  else
    g_string_append_printf (text, _ ("Output %s. Target %u × %s, %s."), output.str, target->n_ipus,
                            arch, tiles.str);

  if (plan->problem.name[0] != '\0')
    ps_document_take_text (document, PS_TEXT_TITLE, ps_text_printable (plan->problem.name));
  ps_document_add_text (document, PS_TEXT_LEAD, ps_word_problem (&plan->problem).str);
  ps_document_take_text (document, PS_TEXT_LEAD, g_string_free (text, FALSE));
  ps_document_take_table (document, ps_table_of_steps (timing, _ ("Recipe"), step));
}

void
ps_document_add_pass_heading (PsDocument *document, const PsPlan *plan, const PsPass *pass)
{
  if (plan->problem.recipe.n_steps > 0)
    ps_document_add_text (document, PS_TEXT_SECTION, ps_name_pass (pass->id));
  else
    ps_document_print (document, PS_TEXT_SECTION, "%s: %s", ps_name_pass (pass->id),
                       ps_name_method (pass->method));
}

void
ps_document_add_route_heading (PsDocument *document, const PsPlan *plan, const PsRoute *route)
{
  if (plan->problem.recipe.n_steps == 0)
    return;

  g_autofree char *text = ps_recipe_step_to_text (&plan->recipe.steps[route->recipe_step]);

  ps_document_print (document, PS_TEXT_SUBSECTION, "%s: %s",
                     ps_word_in_step (route->recipe_step, text).str,
                     ps_name_method (route->method));
}

static gboolean
weighed_convolution (const PsDecision *decision)
{
  return decision->n_conditions > 0
         && decision->conditions[decision->n_conditions - 1].id == PS_CONDITION_CONVOLUTION_CHEAPER;
}

static void
add_applied_rules (PsTable *table, const PsDecisions *decisions)
{
  for (guint i = 0; i < decisions->n_items; i++)
    if (decisions->items[i].applied || weighed_convolution (&decisions->items[i]))
      {
        ps_table_add (table, ps_name_rule (decisions->items[i].rule));
        ps_table_take (table, ps_describe_decision (&decisions->items[i]));
      }
}

static void
add_stage (PsTable *table, const PsStage *stage, gboolean is_one_of_several)
{
  const PsChoice *choice = &stage->choice;
  const PsWord partition = ps_word_partition (&choice->chosen.partition, stage->view.params.n_dims);

  if (is_one_of_several)
    {
      ps_table_add (table, _ ("Stage"));
      ps_table_addf (table, _ ("%s: %s (planner estimate), slowest vertex %s (vertex cycles)"),
                     ps_name_role (stage->role), ps_word_count (choice->chosen.cycles).str,
                     ps_word_count (stage->max_vertex_cycles).str);
    }

  add_applied_rules (table, &stage->decisions);
  ps_table_add (table, _ ("Partition"));

  if (stage->is_fused)
    ps_table_addf (table, _ ("%s (shared by the fused pools)"), partition.str);
  else if (choice->pinned)
    ps_table_addf (table, _ ("%s (pinned)"), partition.str);
  else if (choice->n_optimal > 1)
    ps_table_addf (table, _ ("%s (one of %s that tie)"), partition.str,
                   ps_word_count (choice->n_optimal).str);
  else
    ps_table_add (table, partition.str);
}

PsTable *
ps_table_of_lowering (const PsPass *pass, const PsRoute *route)
{
  PsTable *table = ps_table_new ("lw", NULL);

  add_applied_rules (table, &route->decisions);
  for (guint s = 0; s < pass->n_stages; s++)
    if (pass->stages[s].recipe_step == route->recipe_step)
      add_stage (table, &pass->stages[s], pass->n_stages > 1);

  return table;
}

static void
sort_rules (const PsDecisions *decisions, guint32 *weighed, guint32 *shown)
{
  for (guint i = 0; i < decisions->n_items; i++)
    {
      const PsDecision *decision = &decisions->items[i];

      *(decision->applied || weighed_convolution (decision) ? shown : weighed) |= 1U
                                                                                  << decision->rule;
    }
}

char *
ps_describe_unapplied_rules (const PsPass *pass, const PsRoute *route)
{
  g_autoptr (GString) names = g_string_new (NULL);
  guint32 weighed = 0;
  guint32 shown = 0;

  sort_rules (&route->decisions, &weighed, &shown);
  for (guint s = 0; s < pass->n_stages; s++)
    if (pass->stages[s].recipe_step == route->recipe_step)
      sort_rules (&pass->stages[s].decisions, &weighed, &shown);

  for (PsRule rule = 0; rule < PS_N_RULES; rule++)
    if (weighed & ~shown & (1U << rule))
      g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "", ps_name_rule (rule));

  /* Translators: a list of the names of rules. */
  return names->len > 0 ? g_strdup_printf (_ ("Rules that did not apply: %s."), names->str) : NULL;
}

static gboolean
has_figure (const PsTiming *timing, PsPassId pass, PsQuantity quantity)
{
  return timing->plan->passes[pass].n_stages > 0 || !ps_quantity_needs_stage (quantity);
}

char *
ps_format_figure (const PsTiming *timing, PsPassId pass, PsQuantity quantity)
{
  return has_figure (timing, pass, quantity)
             ? ps_quantity_format (quantity, ps_timing_get_quantity (timing, pass, quantity))
             : g_strdup ("–");
}

PsTable *
ps_table_of_figures (const PsTiming *timing, PsPassId first, PsPassId last)
{
  PsTable *table = first == last ? ps_table_new ("lrw", NULL)
                                 : ps_table_new ("lrrw", "", ps_name_pass (first),
                                                 ps_name_pass (last), "", NULL);

  for (PsQuantity quantity = 0; quantity < PS_N_QUANTITIES; quantity++)
    {
      if (!has_figure (timing, first, quantity) && !has_figure (timing, last, quantity))
        continue;

      ps_table_add (table, ps_quantity_get_label (quantity));
      for (PsPassId id = first; id <= last; id++)
        ps_table_take (table, ps_format_figure (timing, id, quantity));
      ps_table_take (table, ps_quantity_remark (
                                timing, first == last ? first : timing->fullest_pass, quantity));
      ps_table_style_row (table, PS_ROW_PLAIN, ps_quantity_get_definition (quantity));
    }

  return table;
}

static PsTable *
list_vertices (const PsProgram *program, const PsStage *stage)
{
  const PsRange vertices = program->steps[stage->compute_step].vertices;
  PsTable *table =
      ps_table_new ("rlrrrrrr", _ ("Tile"), _ ("Codelet"), ps_name_figure_kind (PS_FIGURE_VERTEX),
                    _ ("Rows"), _ ("Entries"), "initInfo", "inSliceSize", "outSliceSize", NULL);

  for (guint32 v = 0; v < vertices.count; v++)
    {
      const PsVertex *vertex = &program->vertices[vertices.first + v];
      const PsVertexState *state = vertex->state;
      PsWorkerLoad load = { 0 };

      for (guint w = 0; w < PS_N_WORKERS; w++)
        {
          load.n_rows += state->workers[w].n_rows;
          load.n_entries += state->workers[w].n_entries;
        }

      ps_table_addf (table, "%u", vertex->tile);
      ps_table_add_row (table, ps_codelet_to_string (vertex->codelet),
                        ps_word_count (vertex->cycles).str, ps_word_count (load.n_rows).str,
                        ps_word_count (load.n_entries).str, ps_word_count (state->init_info).str,
                        ps_word_count (state->in_slice_size).str,
                        ps_word_count (state->out_slice_size).str, NULL);
    }

  return table;
}

static void
add_pass (PsDocument *document, const PsTiming *timing, const PsPass *pass, guint32 step,
          gboolean with_vertices)
{
  ps_document_add_pass_heading (document, timing->plan, pass);
  for (const PsRoute *route = pass->routes; route < pass->routes + pass->n_routes; route++)
    if (step == PS_NONE || step == route->recipe_step)
      {
        ps_document_add_route_heading (document, timing->plan, route);
        ps_document_take_table (document, ps_table_of_lowering (pass, route));
        for (guint s = 0; s < pass->n_stages && with_vertices; s++)
          if (pass->stages[s].recipe_step == route->recipe_step)
            ps_document_take_table (document,
                                    list_vertices (&timing->plan->program, &pass->stages[s]));
      }

  if (timing->plan->problem.recipe.n_steps > 0)
    ps_document_add_text (document, PS_TEXT_SUBSECTION, _ ("All steps"));
  ps_document_take_table (document, ps_table_of_figures (timing, pass->id, pass->id));
  ps_document_add_text (document, PS_TEXT_NOTE,
                        ps_uncalibrated_describe (timing->passes[pass->id].uncalibrated));
}

void
ps_document_add_plan (PsDocument *document, const PsTiming *timing, guint32 step,
                      gboolean with_vertices)
{
  const PsPlan *plan = timing->plan;

  ps_document_add_problem (document, timing, step);
  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    if (plan->passes[id].requested)
      add_pass (document, timing, &plan->passes[id], step, with_vertices);

  ps_document_print (document, PS_TEXT_LEAD, "%s %s", ps_word_total (timing).str,
                     _ ("No figure is a hardware measurement."));
}

void
ps_document_add_diagnostics (PsDocument *document, const GArray *diagnostics)
{
  for (guint i = 0; i < diagnostics->len; i++)
    {
      const PsDiagnostic *diagnostic = &g_array_index (diagnostics, PsDiagnostic, i);
      const PsSeverity severity = ps_diagnostic_get_severity (diagnostic);
      g_auto (PsDiagnosticWords) words = ps_diagnostic_describe (diagnostic);
      g_autofree char *message = ps_diagnostic_to_message (diagnostic);
      g_autofree char *title = g_strdup_printf ("%s: %s [%s]", ps_severity_get_label (severity),
                                                words.title, ps_diagnostic_get_code (diagnostic));

      document->add_notice (document, severity, title, message);
    }
}
