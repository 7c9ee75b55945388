/* The outline of an HTML or PDF report: one layer, or a model's overview and a chapter for each,
 * and then what a reader needs in order to judge the figures. */

#include "config.h"

#include "app/document/ps-tile-sections.h"
#include "app/report/ps-sections.h"
#include "app/words/ps-glossary.h"
#include "app/words/ps-offer-words.h"
#include "app/words/ps-tile-words.h"
#include "app/words/ps-wording.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>

/* A heatmap takes a third of a megabyte of HTML, so only the dearest layers have pictures. */
#define MAX_ILLUSTRATED_LAYERS 5

static void
add_introduction (PsDocument *document)
{
  ps_document_add_text (
      document, PS_TEXT_NOTE,
      _ ("A Graphcore IPU is made of many small processors, called tiles, each with its own "
         "memory. This report shows how Graphcore’s PopLibs library would split pooling over them, "
         "and what that would cost. No figure in it is a hardware measurement; the last section "
         "says where each kind comes from."));
}

/* A brief one has only the steps. */
static void
add_program (PsDocument *document, const PsTiming *timing, PsPassId pass, gboolean is_brief)
{
  const guint max_items = 4;
  const PsScope scope = ps_scope_of_pass (pass);

  /* Translators: the name of a pass. */
  ps_document_print (document, PS_TEXT_SECTION, _ ("%s: the program"), ps_name_pass (pass));
  ps_document_add_listings (document, timing, pass, is_brief ? PS_LEVEL_STEPS : PS_LEVEL_PROBLEM,
                            PS_LEVEL_STEPS, PS_NONE, max_items);
  if (is_brief)
    return;

  g_autoptr (PsTileAccount) account =
      ps_tile_account_new (timing, scope, ps_scope_find_slowest_tile (scope, timing));

  ps_document_add_text (document, PS_TEXT_SUBSECTION, _ ("The slowest tile"));
  ps_document_take_text (document, PS_TEXT_BODY, ps_describe_tile_account (account));
  ps_document_take_table (document, ps_table_of_tile_causes (account, TRUE));
  ps_document_add_listings (document, timing, pass, PS_LEVEL_TILE, PS_LEVEL_CODELETS,
                            account->own.tile, max_items);
}

static PsDetail
choose_detail (const PsExportLayer *layer)
{
  const PsExport *export = layer->export;
  guint n_dearer = 0;

  if (export->n_layers == 1)
    return PS_DETAIL_FULL;

  for (guint i = 0; i < export->n_layers; i++)
    {
      const guint64 own = export->survey->costs[layer->index].total.cycles;
      const guint64 other = export->survey->costs[i].total.cycles;

      n_dearer += other > own || (other == own && i < layer->index);
    }

  return n_dearer < MAX_ILLUSTRATED_LAYERS ? PS_DETAIL_BRIEF : PS_DETAIL_TEXT;
}

/* From the layer's own search, or else from the model's. Either may be NULL. */
static char *
describe_gain (const PsExportLayer *layer, const PsOptimisation *found, PsGains *gains)
{
  const PsGain gain = gains != NULL ? ps_gains_get (gains, layer->index) : (PsGain){ 0 };

  if (found != NULL)
    return ps_describe_standing (found, layer->timing);

  return gain.cycles_before > 0 ? ps_describe_gain (&gain) : NULL;
}

static gboolean
add_layer (PsDocument *document, PsExportLayer *layer, PsGains *gains, GError **error)
{
  const PsDetail detail = choose_detail (layer);
  const PsMatching *matching = layer->export->matching;

  if (layer->timing == NULL)
    {
      document->add_notice (document, PS_SEVERITY_WARNING, _ ("Not planned"), layer->unplanned);
      return TRUE;
    }
  if (!ps_export_layer_simulate (layer, error))
    return FALSE;

  /* If PopLibs has no plan, there is no section; a cancellation fails the next step too. */
  g_autoptr (PsOptimisation) found =
      detail == PS_DETAIL_FULL ? ps_export_layer_optimise (layer, NULL) : NULL;
  g_autofree char *gain = describe_gain (layer, found, gains);
  g_autoptr (PsExplanation) explanation =
      ps_explanation_new (layer->timing->plan, (PsStageFilter){ layer->export->step },
                          PS_REPORT_TOP_CANDIDATES, layer->export->cancellable, error);

  if (explanation == NULL)
    return FALSE;

  ps_section_summary (document, layer, gain);
  if (layer->source == NULL)
    add_introduction (document);
  if (layer->comparison != NULL
      && (matching == NULL || ps_matching_get (matching, layer->index)->status != PS_MATCH_SAME))
    ps_section_comparison (document, layer->comparison, detail);
  if (found != NULL)
    ps_section_faster (document, layer, found);
  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    if (layer->timing->plan->passes[id].requested)
      ps_section_pass (document, layer, explanation, id, detail);
  ps_section_findings (document, layer);
  if (detail != PS_DETAIL_TEXT)
    ps_section_problem (document, layer);
  ps_section_command (document, layer);
  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    if (layer->timing->plan->passes[id].requested && detail != PS_DETAIL_TEXT)
      add_program (document, layer->timing, id, detail == PS_DETAIL_BRIEF);

  return TRUE;
}

static gboolean
add_layers (PsDocument *document, PsExport *export, PsGains *gains, GError **error)
{
  for (guint i = 0; i < export->n_layers; i++)
    {
      g_autoptr (PsExportLayer) layer = ps_export_layer_new (export, i, error);

      if (layer == NULL)
        return FALSE;
      if (layer->source != NULL)
        ps_document_take_text (document, PS_TEXT_CHAPTER, ps_export_layer_dup_name (layer));
      if (!add_layer (document, layer, gains, error))
        return FALSE;
      ps_export_progress (export, i, 1);
    }

  return TRUE;
}

/* The first page has the verdicts, so the chapters are written before it. */
static gboolean
add_model (PsDocument *document, PsExport *export, GError **error)
{
  g_autoptr (PsDocument) chapters = ps_draft_new ();
  g_autoptr (PsGains) gains = ps_gains_new (export->survey);

  if (!ps_gains_search (gains, NULL, NULL, export->cancellable, error)
      || !add_layers (chapters, export, gains, error))
    return FALSE;

  ps_section_overview (document, export, gains);
  add_introduction (document);
  ps_section_all_layers (document, export, gains);
  if (export->n_layers > MAX_ILLUSTRATED_LAYERS)
    ps_document_print (document, PS_TEXT_NOTE,
                       _ ("A chapter on each layer follows. The %d dearest have pictures; for any "
                          "other, the command in its chapter makes a full report."),
                       MAX_ILLUSTRATED_LAYERS);

  return ps_draft_copy_to (chapters, document, error);
}

static void
add_assumptions (PsDocument *document, const PsExport *export, const PsConstants *model)
{
  static const PsGlossaryId terms[] = {
    PS_GLOSSARY_TILE,   PS_GLOSSARY_EXCHANGE,      PS_GLOSSARY_HALO,        PS_GLOSSARY_VERTEX,
    PS_GLOSSARY_WORKER, PS_GLOSSARY_CHANNEL_GROUP, PS_GLOSSARY_GRAIN,       PS_GLOSSARY_TAP,
    PS_GLOSSARY_VIEW,   PS_GLOSSARY_PARTITION,     PS_GLOSSARY_FOUR_THIRDS,
  };
  PsTable *kinds = ps_table_new ("lw", _ ("Kind of figure"), _ ("Where it comes from"), NULL);
  PsTable *constants =
      ps_table_new ("lrw", _ ("Constant of the model"), _ ("Value"), _ ("Meaning"), NULL);
  PsTable *glossary = ps_table_new ("lw", _ ("Term"), _ ("Meaning"), NULL);

  for (PsFigureKind kind = PS_FIGURE_PLANNER; kind <= PS_FIGURE_MODELLED; kind++)
    {
      ps_table_add (kinds, ps_name_figure_kind (kind));
      ps_table_add (kinds, ps_purpose_figure_kind (kind));
    }
  for (PsConstant constant = 0; constant < PS_N_CONSTANTS; constant++)
    {
      const PsConstantInfo *info = ps_constant_get_info (constant);

      ps_table_add (constants, _ (info->label));
      ps_table_add (constants, ps_word_value (model->values[constant]).str);
      ps_table_add (constants, _ (info->description));
    }
  for (gsize i = 0; i < G_N_ELEMENTS (terms); i++)
    {
      ps_table_add (glossary, ps_glossary_get_term (terms[i]));
      ps_table_add (glossary, ps_glossary_get_definition (terms[i]));
    }

  ps_document_add_text (document,
                        export->request->problem != NULL ? PS_TEXT_SECTION : PS_TEXT_CHAPTER,
                        _ ("Assumptions and terms"));
  ps_document_take_table (document, kinds);
  ps_document_take_table (document, constants);
  ps_document_take_table (document, glossary);
  ps_document_print (document, PS_TEXT_NOTE, _ ("Made with Poolscope %s."), PS_VERSION);
}

static char *
make_title (PsExport *export)
{
  const PsLayers *layers = export->request->layers;

  if (export->request->problem != NULL)
    return ps_export_layer_dup_name (&(PsExportLayer){ .export = export });
  if (layers->name == NULL)
    return g_strdup (_ ("Pooling layers"));

  g_autofree char *base = g_path_get_basename (layers->name);

  return ps_text_printable (base);
}

gboolean
ps_export_document (PsExport *export, GError **error)
{
  const PsProblem *only = export->request->problem;
  /* Among several layers, one that departs from the usual constants lists them in its problem. */
  const PsConstants model = only != NULL ? only->target.model : ps_constants_default ();
  g_autofree char *title = make_title (export);
  g_autoptr (PsDocument) document = export->format == PS_REPORT_PDF
                                        ? ps_pdf_document_new (export, title)
                                        : ps_html_document_new (export, title);

  ps_document_add_text (document, PS_TEXT_TITLE, title);
  if (!(only != NULL ? add_layers (document, export, NULL, error)
                     : add_model (document, export, error)))
    return FALSE;

  add_assumptions (document, export, &model);
  return document->flush (document, TRUE, error);
}
