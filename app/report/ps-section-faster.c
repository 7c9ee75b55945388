/* The section on faster lowerings of one layer. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/document/ps-faster-sections.h"
#include "app/report/ps-sections.h"

#include <glib/gi18n-lib.h>

PsOptimisation *
ps_export_layer_optimise (const PsExportLayer *layer, GError **error)
{
  const PsPlan *plan = layer->timing->plan;
  const PsOptimiseOptions options = { .phase = plan->phase,
                                      .needs = PS_NEEDS_MODEL,
                                      .wants_advice = TRUE };

  return ps_optimise (&plan->problem, &options, layer->export->cancellable, error);
}

void
ps_section_faster (PsDocument *document, const PsExportLayer *layer, const PsOptimisation *found)
{
  ps_document_add_text (document, PS_TEXT_SECTION, _ ("Faster lowerings"));
  ps_document_add_ranking (document, found);
  if (found->candidates->len > 0)
    ps_document_take_chart (document, TRUE, ps_faster_chart_new (found, layer->timing));
  ps_document_add_each_faster (document, found);
}
