/* The section on one pass: what the lowering did, where the work went, and what else it weighed. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/document/ps-explanation-sections.h"
#include "app/document/ps-plan-sections.h"
#include "app/report/ps-sections.h"
#include "app/words/ps-wording.h"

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
add_lowering (PsDocument *document, const PsPlan *plan, const PsPass *pass, const PsRoute *route,
              gboolean is_brief)
{
  ps_document_add_text (document, PS_TEXT_SUBSECTION, _ ("Lowering"));
  ps_document_take_table (document, ps_table_of_lowering (pass, route));
  ps_document_take_text (document, PS_TEXT_NOTE, ps_describe_unapplied_rules (pass, route));
  if (is_brief)
    return;

  if (route->method != PS_METHOD_POOLING)
    add_reshapes (document, plan, &route->decisions);
  for (guint s = 0; s < pass->n_stages; s++)
    if (pass->stages[s].recipe_step == route->recipe_step)
      add_reshapes (document, plan, &pass->stages[s].decisions);
}

static void
add_tiles (PsDocument *document, const PsExportLayer *layer, const PsPass *pass, gboolean is_brief)
{
  const PsPlan *plan = layer->timing->plan;
  const PsSlice slice = ps_slice_default (plan, ps_pass_result_tensor (pass->id));

  ps_document_take_chart (
      document, TRUE,
      ps_heatmap_new (layer->timing, (PsScope){ pass->id, PS_NONE }, PS_METRIC_CYCLES));
  if (!is_brief)
    ps_document_take_chart (document, FALSE,
                            ps_partition_chart_new (plan, pass->lead_step, &slice));
}

static void
add_candidates (PsDocument *document, const PsPass *pass, const PsStageExplanation *explanation)
{
  const PsStage *stage = explanation->stage;

  if (pass->n_stages > 1)
    ps_document_print (document, PS_TEXT_SUBSECTION, _ ("Top candidates: %s"),
                       ps_name_role (stage->role));
  else
    ps_document_add_text (document, PS_TEXT_SUBSECTION, _ ("Top candidates"));

  ps_document_take_table (document, ps_table_of_candidates (explanation, TRUE));
  ps_document_add_text (document, PS_TEXT_NOTE, _ ("All are planner estimates, in cycles."));
  ps_document_take_text (document, PS_TEXT_BODY, ps_describe_four_thirds (&stage->choice));
}

void
ps_section_pass (PsDocument *document, const PsExportLayer *layer, const PsExplanation *explanation,
                 PsPassId id, gboolean is_brief)
{
  const PsPass *pass = &layer->timing->plan->passes[id];

  ps_document_add_text (document, PS_TEXT_SECTION,
                        id == PS_PASS_FWD ? _ ("Forward pass") : _ ("Backward pass"));
  add_tiles (document, layer, pass, is_brief);
  for (guint r = 0; r < pass->n_routes; r++)
    add_lowering (document, layer->timing->plan, pass, &pass->routes[r], is_brief);
  ps_document_take_chart (document, TRUE, ps_breakdown_chart_new (layer->timing, id));
  if (!is_brief)
    ps_document_take_table (document,
                            ps_table_of_causes (layer->timing, ps_scope_of_pass (id), TRUE));

  for (guint s = 0; s < explanation->n_stages; s++)
    if (ps_role_get_pass (explanation->stages[s].stage->role) == id)
      add_candidates (document, pass, &explanation->stages[s]);
}
