#include "config.h"

#include "app/document/ps-explanation-sections.h"

#include "app/document/ps-plan-sections.h"
#include "app/words/ps-plan-words.h"
#include "app/words/ps-timing-words.h"

#include <glib/gi18n-lib.h>

static PsTable *
list_decisions (const PsDecisions *decisions)
{
  PsTable *table = ps_table_new ("lw", NULL);

  for (guint i = 0; i < decisions->n_items; i++)
    {
      ps_table_add (table, ps_name_rule (decisions->items[i].rule));
      ps_table_take (table, ps_describe_decision (&decisions->items[i]));
    }

  return table;
}

static const char *
remark_on (const PsStageExplanation *explanation, guint index)
{
  const PsRanked *ranked = &g_array_index (explanation->ranking, PsRanked, index);

  if (ranked->chosen && explanation->stage->is_fused)
    return C_ ("candidate", "fused");
  if (ranked->chosen)
    return ranked->planners ? C_ ("candidate", "chosen") : C_ ("candidate", "pinned");
  if (explanation->trials != NULL && index == explanation->trials->best)
    return C_ ("candidate", "fastest");
  if (ranked->planners)
    return C_ ("candidate", "planner’s");

  return ranked->tied ? C_ ("candidate", "tied") : "";
}

PsTable *
ps_table_of_candidates (const PsStageExplanation *explanation, gboolean with_terms)
{
  const PsTrials *trials = explanation->trials;
  g_autofree char *columns =
      g_strconcat ("wr", with_terms ? "rrrl" : "", trials != NULL ? "r" : "", "l", NULL);
  PsTable *table = ps_table_new (columns, _ ("Partition"), _ ("Estimate"), NULL);

  for (PsTerm term = 0; with_terms && term < PS_N_TERMS; term++)
    ps_table_add (table, ps_name_term (term));
  if (with_terms)
    ps_table_add (table, _ ("View"));
  ps_table_add_row (table, trials != NULL ? _ ("Modelled") : "", NULL);
  ps_table_style_row (table, PS_ROW_HEADER,
                      _ ("The estimate is for this stage; the total is for the whole pass."));

  for (guint i = 0; i < explanation->ranking->len; i++)
    {
      const PsRanked *ranked = &g_array_index (explanation->ranking, PsRanked, i);
      const PsCandidate *candidate = &ranked->candidate;
      const PsTrial *trial = trials != NULL ? &trials->items[i] : NULL;

      ps_table_add (
          table,
          ps_word_partition (&candidate->partition, explanation->stage->view.params.n_dims).str);
      ps_table_add (table, ps_word_count (candidate->cycles).str);
      for (PsTerm term = 0; with_terms && term < PS_N_TERMS; term++)
        ps_table_add (table, ps_word_count (ps_candidate_get_term (candidate, term)).str);
      if (with_terms)
        ps_table_add (table, ps_name_view (candidate->partition.use_grouped_width));
      if (trial != NULL)
        ps_table_add (table,
                      trial->error != NULL ? "–" : ps_word_count (trial->simulated_cycles).str);
      ps_table_add (table, remark_on (explanation, i));
      ps_table_style_row (table, ranked->chosen ? PS_ROW_MARKED : PS_ROW_PLAIN,
                          trial != NULL ? ps_message_get_text (trial->error) : NULL);
    }

  return table;
}

static PsTable *
list_gap (const PsPlan *plan, const PsStage *stage)
{
  const PsEstimateGap gap = ps_estimate_gap (plan, stage);
  PsTable *table = ps_table_new ("lrw", NULL);

  ps_table_add_row (table, ps_quantity_get_label (PS_QUANTITY_MAX_VERTEX_CYCLES),
                    ps_word_count (gap.vertex_cycles).str, ps_name_figure_kind (PS_FIGURE_VERTEX),
                    NULL);
  for (PsGapPart part = 0; part < PS_N_GAP_PARTS; part++)
    ps_table_add_row (table, ps_gap_part_get_label (part), ps_word_change (gap.parts[part]).str,
                      ps_gap_part_get_definition (part), NULL);
  ps_table_add_row (table, ps_quantity_get_label (PS_QUANTITY_PLANNER_CYCLES),
                    ps_word_count (gap.planner_cycles).str, ps_name_figure_kind (PS_FIGURE_PLANNER),
                    NULL);

  return table;
}

static void
add_cause (PsTable *table, const char *label, PsWord cycles, PsFigureKind kind, const char *meaning)
{
  const char *cells[] = { label, cycles.str, ps_name_figure_kind (kind), meaning };

  for (guint i = 0; i < MIN (table->n_columns, G_N_ELEMENTS (cells)); i++)
    ps_table_add (table, cells[i]);
  ps_table_style_row (table, PS_ROW_PLAIN, meaning);
}

PsTable *
ps_table_of_causes (const PsTiming *timing, PsScope scope, gboolean with_meanings)
{
  const PsBreakdown breakdown = ps_scope_is_whole_pass (scope)
                                    ? ps_breakdown (timing, scope.pass)
                                    : ps_breakdown_of_scope (timing, scope);
  PsTable *table = ps_table_new (with_meanings ? "lrlw" : "lrl", _ ("Cause"), _ ("Cycles"),
                                 _ ("Kind of figure"), with_meanings ? _ ("Meaning") : NULL, NULL);

  add_cause (table, ps_quantity_get_label (PS_QUANTITY_LOWER_BOUND),
             ps_word_count (breakdown.lower_bound), PS_FIGURE_MODELLED,
             ps_quantity_get_definition (PS_QUANTITY_LOWER_BOUND));
  for (PsCause cause = 0; cause < PS_N_CAUSES; cause++)
    if (breakdown.parts[cause] != 0)
      add_cause (table, ps_cause_get_label (cause), ps_word_change (breakdown.parts[cause]),
                 breakdown.kinds[cause], ps_cause_get_definition (cause));
  add_cause (table, ps_quantity_get_label (PS_QUANTITY_SIMULATED_CYCLES),
             ps_word_count (breakdown.total), PS_FIGURE_MODELLED, "");
  ps_table_style_row (table, PS_ROW_MARKED, NULL);

  return table;
}

static void
add_stage (PsDocument *document, const PsPlan *plan, const PsStageExplanation *explanation)
{
  const PsStage *stage = explanation->stage;
  const PsWhyNot *why_not = &explanation->why_not;

  ps_document_add_text (
      document, PS_TEXT_SUBSECTION,
      ps_word_in_step (plan->problem.recipe.n_steps > 0 ? stage->recipe_step : PS_NONE,
                       ps_word_printf (_ ("Stage %s"), ps_role_to_string (stage->role)).str)
          .str);
  ps_document_take_table (document, list_decisions (&stage->decisions));

  ps_document_take_headed_table (
      document, PS_TEXT_SUBSECTION,
      explanation->trials != NULL
          ? _ ("Candidates (planner estimates; simulated cycles are modelled)")
          : _ ("Candidates (planner estimates)"),
      ps_table_of_candidates (explanation, TRUE));
  if (explanation->trials != NULL)
    ps_document_take_text (document, PS_TEXT_NOTE, ps_trials_describe (explanation->trials));

  if (explanation->has_why_not)
    {
      ps_document_print (document, PS_TEXT_SUBSECTION, _ ("Why not %s?"),
                         ps_word_partition (&why_not->candidate.partition, why_not->n_dims).str);
      ps_document_take_text (document, PS_TEXT_BODY, ps_describe_why_not (why_not));
    }

  ps_document_take_headed_table (document, PS_TEXT_SUBSECTION,
                                 _ ("From the slowest vertex to the planner's estimate"),
                                 list_gap (plan, stage));
}

static void
add_route (PsDocument *document, const PsExplanation *explanation, const PsPass *pass,
           const PsRoute *route)
{
  ps_document_add_route_heading (document, explanation->plan, route);
  ps_document_take_table (document, list_decisions (&route->decisions));

  for (guint i = 0; i < explanation->n_stages; i++)
    {
      const PsStage *stage = explanation->stages[i].stage;

      if (ps_role_get_pass (stage->role) == pass->id && stage->recipe_step == route->recipe_step)
        add_stage (document, explanation->plan, &explanation->stages[i]);
    }
}

void
ps_document_add_explanation (PsDocument *document, const PsTiming *timing,
                             const PsExplanation *explanation)
{
  const PsPlan *plan = timing->plan;
  const PsStageFilter filter = explanation->filter;

  ps_document_add_problem (document, timing, filter.step);

  for (const PsPass *pass = plan->passes; pass < plan->passes + PS_N_PASSES; pass++)
    {
      if (!pass->requested || (filter.has_role && pass->id != ps_role_get_pass (filter.role)))
        continue;

      ps_document_add_pass_heading (document, plan, pass);
      for (guint r = 0; r < pass->n_routes; r++)
        if (filter.step == PS_NONE || filter.step == pass->routes[r].recipe_step)
          add_route (document, explanation, pass, &pass->routes[r]);

      const PsScope scope = filter.step != PS_NONE ? ps_scope_of_recipe_step (pass->id, filter.step)
                                                   : ps_scope_of_pass (pass->id);

      ps_document_take_headed_table (
          document, PS_TEXT_SUBSECTION,
          ps_word_in_step (filter.step, _ ("From the lower bound to the simulated total")).str,
          ps_table_of_causes (timing, scope, FALSE));
      ps_document_add_text (document, PS_TEXT_NOTE,
                            ps_uncalibrated_describe (timing->passes[pass->id].uncalibrated));
    }
}
