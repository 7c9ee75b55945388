/* The sections about a whole model: one page to stop at, and the full tables behind it. */

#include "config.h"

#include "app/document/ps-layer-sections.h"
#include "app/report/ps-sections.h"

#include <glib/gi18n-lib.h>

/* Rows of the first page, which a comparison's table shares. */
#define OVERVIEW_ROWS 14

static guint
count_overview_rows (const PsExport *export)
{
  return export->matching != NULL ? OVERVIEW_ROWS / 2 : OVERVIEW_ROWS;
}

static void
add_verdict (PsDocument *document, const PsExport *export)
{
  const guint *graded = export->n_graded;
  const guint n_unsimulated = export->survey->n_planned - graded[PS_GRADE_VERIFIED]
                              - graded[PS_GRADE_IMPRECISE] - graded[PS_GRADE_FAILED];

  if (export->survey->n_planned == 0)
    return;

  if (graded[PS_GRADE_VERIFIED] == export->survey->n_planned)
    {
      ps_document_add_text (document, PS_TEXT_BODY,
                            _ ("Every plan is proved right, and verified on simulated tiles."));
      return;
    }

  g_autofree char *counts = g_strdup_printf (
      _ ("Layers: %u verified, %u imprecise, %u wrong, %u too large to simulate. Each layer’s "
         "chapter has its verdict."),
      graded[PS_GRADE_VERIFIED], graded[PS_GRADE_IMPRECISE], graded[PS_GRADE_FAILED],
      n_unsimulated);

  document->add_notice (document,
                        graded[PS_GRADE_FAILED] > 0 ? PS_SEVERITY_ERROR : PS_SEVERITY_WARNING,
                        _ ("Not every layer is verified"), counts);
}

void
ps_section_overview (PsDocument *document, const PsExport *export, PsGains *gains)
{
  const PsSurvey *survey = export->survey;
  const guint max_rows = count_overview_rows (export);
  g_autofree char *figures = ps_describe_layer_figures (survey);

  ps_document_take_text (document, PS_TEXT_LEAD, ps_describe_survey (survey));
  ps_document_take_text (document, PS_TEXT_BODY, ps_describe_gains (survey, gains));
  add_verdict (document, export);

  if (export->matching != NULL)
    {
      ps_document_add_text (document, PS_TEXT_SECTION, _ ("Compared with the baseline"));
      ps_document_add_matching (document, export->matching, _ ("Baseline"), _ ("Current"),
                                max_rows);
    }

  ps_document_take_headed_table (document, PS_TEXT_SECTION, _ ("Layers"),
                                 ps_table_of_layers (survey, gains, max_rows));
  ps_document_print (document, PS_TEXT_NOTE, "%s %s", figures,
                     _ ("The gain is that of the best lowering that stock PopLibs runs, for each "
                        "layer on its own."));
  ps_document_take_headed_table (document, PS_TEXT_SECTION, _ ("Diagnostics"),
                                 ps_table_of_findings (survey));
}

void
ps_section_all_layers (PsDocument *document, const PsExport *export, PsGains *gains)
{
  const guint max_rows = count_overview_rows (export);

  if (export->n_layers > max_rows)
    ps_document_add_text (document, PS_TEXT_CHAPTER, _ ("All layers"));
  if (export->n_layers > 1)
    ps_document_take_chart (document, TRUE, ps_export_chart_layers (export->survey));
  if (export->n_layers > max_rows)
    ps_document_take_table (document, ps_table_of_layers (export->survey, gains, G_MAXUINT));
  if (export->matching != NULL && export->matching->matches->len > max_rows)
    ps_document_take_headed_table (
        document, PS_TEXT_SECTION, _ ("Compared with the baseline"),
        ps_table_of_matches (export->matching, _ ("Baseline"), _ ("Current"), G_MAXUINT));

  ps_document_add_layer_details (document, export->survey);
}
