/* The section on one pass: what the lowering did, where the work went, and what else it weighed. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/document/ps-explanation-sections.h"
#include "app/document/ps-plan-sections.h"
#include "app/report/ps-sections.h"
#include "app/words/ps-plan-words.h"

#include <glib/gi18n-lib.h>

static void
add_reshapes (PsDocument *document, const PsPlan *plan, const PsDecisions *decisions)
{
  for (const PsDecision *decision = decisions->items;
       decision < decisions->items + decisions->n_items; decision++)
    if (decision->before.channels != decision->after.channels
        || decision->before.field[0] != decision->after.field[0]
        || decision->before.field[decision->before.n_dims - 1]
               != decision->after.field[decision->after.n_dims - 1])
      ps_document_take_chart (document, FALSE, ps_rule_chart_new (plan, decision));
}

static void
add_candidates (PsDocument *document, const PsPlan *plan, const PsPass *pass,
                const PsStageExplanation *explanation)
{
  const PsStage *stage = explanation->stage;
  const guint32 step = plan->problem.recipe.n_steps > 0 ? stage->recipe_step : PS_NONE;

  if (pass->n_stages > 1)
    ps_document_print (document, PS_TEXT_SUBSECTION, _ ("Top candidates: %s"),
                       ps_word_in_step (step, ps_name_role (stage->role)).str);
  else
    ps_document_add_text (document, PS_TEXT_SUBSECTION, _ ("Top candidates"));

  ps_document_take_table (document, ps_table_of_candidates (explanation, TRUE));
  ps_document_add_text (document, PS_TEXT_NOTE, _ ("All are planner estimates, in cycles."));
  if (!stage->is_fused)
    ps_document_take_text (document, PS_TEXT_BODY, ps_describe_four_thirds (&stage->choice));
}

static void
add_route (PsDocument *document, const PsPlan *plan, const PsPass *pass, const PsRoute *route,
           PsDetail detail)
{
  if (plan->problem.recipe.n_steps > 0)
    ps_document_add_route_heading (document, plan, route);
  else if (detail != PS_DETAIL_TEXT)
    ps_document_add_text (document, PS_TEXT_SUBSECTION, _ ("Lowering"));

  ps_document_take_table (document, ps_table_of_lowering (pass, route));
  ps_document_take_text (document, PS_TEXT_NOTE, ps_describe_unapplied_rules (pass, route));
  if (detail != PS_DETAIL_FULL)
    return;

  if (route->method != PS_METHOD_POOLING)
    add_reshapes (document, plan, &route->decisions);
  for (guint s = 0; s < pass->n_stages; s++)
    if (pass->stages[s].recipe_step == route->recipe_step)
      add_reshapes (document, plan, &pass->stages[s].decisions);
  ps_document_take_chart (document, FALSE, ps_export_chart_partition (plan, route->main_step));
}

void
ps_section_pass (PsDocument *document, const PsExportLayer *layer, const PsExplanation *explanation,
                 PsPassId id, PsDetail detail)
{
  const PsTiming *timing = layer->timing;
  const PsPass *pass = &timing->plan->passes[id];
  const PsScope scope = ps_export_get_scope (layer->export, id);

  ps_document_add_text (document, PS_TEXT_SECTION,
                        ps_word_in_step (layer->export->step, id == PS_PASS_FWD
                                                                  ? _ ("Forward pass")
                                                                  : _ ("Backward pass"))
                            .str);
  if (detail != PS_DETAIL_TEXT)
    ps_document_take_chart (document, TRUE, ps_heatmap_new (timing, scope, PS_METRIC_CYCLES));

  for (const PsRoute *route = pass->routes; route < pass->routes + pass->n_routes; route++)
    if (!scope.has_recipe_step || scope.recipe_step == route->recipe_step)
      add_route (document, timing->plan, pass, route, detail);
  if (detail == PS_DETAIL_TEXT)
    return;

  if (!scope.has_recipe_step)
    ps_document_take_chart (document, TRUE, ps_breakdown_chart_new (timing, id));
  if (detail == PS_DETAIL_FULL)
    ps_document_take_table (document, ps_table_of_causes (timing, scope, TRUE));

  for (guint s = 0; s < explanation->n_stages; s++)
    if (ps_role_get_pass (explanation->stages[s].stage->role) == id)
      add_candidates (document, timing->plan, pass, &explanation->stages[s]);
}
