/* The selected tile: why it takes as long as it does, its slice and halo, the tiles that it trades
 * data with, its memory, and the fields of its vertex. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/document/ps-tile-sections.h"
#include "app/ui/views/inspector/ps-inspector-panels.h"
#include "app/ui/widgets/ps-chart-view.h"
#include "app/ui/widgets/ps-facts.h"
#include "app/words/ps-glossary.h"
#include "app/words/ps-tile-words.h"

#include <glib/gi18n.h>

#define MAX_LISTED_PEERS 6

struct _PsTilePanel
{
  PsView parent_instance;

  GtkLabel *why;
  PsFacts *causes;
  GtkLabel *kinds;
  GtkWidget *idle;
  PsFacts *work;
  PsChartView *memory;
  GtkLabel *sources_title;
  PsFacts *sources;
  GtkLabel *destinations_title;
  PsFacts *destinations;
  PsFacts *fields;

  guint32 tile; /* that is shown */
};

G_DEFINE_FINAL_TYPE (PsTilePanel, ps_tile_panel, PS_TYPE_VIEW)

static PsWord
word_box (const PsBox *box, const PsPlan *plan, PsTensorId tensor)
{
  const guint n_dims = ps_plan_get_tensor_shape (plan, tensor)->n_dims;
  PsElement first = { box->batch.begin, box->channels.begin };
  PsElement last = { box->batch.end - 1, box->channels.end - 1 };

  if (ps_span_length (box->channels) == 0)
    return (PsWord){ "—" };

  for (guint d = 0; d < n_dims; d++)
    {
      first.field[d] = box->field[d].begin;
      last.field[d] = box->field[d].end - 1;
    }

  return ps_word_element_range (&first, &last, n_dims);
}

static void
show_work (PsFacts *facts, const PsTileRecord *record, const PsPlan *plan, guint32 step)
{
  PsCodelet codelet = record->vertex->codelet;
  PsFigureKind kind = ps_codelet_figure_kind (codelet);

  ps_facts_add (facts, ps_glossary_get_term (PS_GLOSSARY_CODELET), ps_codelet_to_string (codelet),
                ps_name_codelet (codelet));
  ps_facts_add (facts, ps_name_figure_kind (kind), ps_word_cycles (record->vertex->cycles).str,
                ps_purpose_figure_kind (kind));

  if (record->is_surveyed)
    {
      const PsWord slice = word_box (&record->slice, plan, ps_inspect_result_tensor (plan, step));
      const PsWord reads = word_box (&record->reads, plan, ps_inspect_source_tensor (plan, step));

      ps_facts_add (facts, ps_glossary_get_term (PS_GLOSSARY_SLICE), slice.str,
                    ps_glossary_get_definition (PS_GLOSSARY_SLICE));
      ps_facts_add (facts, _ ("Reads"), reads.str,
                    _ ("The bounds of what the vertex reads, as [batch, channel, field…]."));
    }

  ps_facts_add (facts, _ ("Elements"),
                ps_word_printf (_ ("%s in, %s out"), ps_word_count (record->n_inputs).str,
                                ps_word_count (record->n_outputs).str)
                    .str,
                _ ("What the vertex reads and writes, padding channels included."));
  if (record->is_surveyed)
    ps_facts_add (
        facts, ps_glossary_get_term (PS_GLOSSARY_HALO),
        ps_word_printf ("%s (%s)", ps_word_count (record->n_halo).str,
                        ps_word_percent ((double) record->n_halo / MAX (record->n_inputs, 1)).str)
            .str,
        ps_glossary_get_definition (PS_GLOSSARY_HALO));
}

static void
show_peers (GtkLabel *title, PsFacts *facts, const PsPeerList *list, gboolean is_sent)
{
  g_autoptr (PsTable) table = ps_table_of_peers (list, MAX_LISTED_PEERS);
  /* The heatmap puts the same marks on these tiles. */
  const PsWord text =
      ps_word_printf ("%s %s", is_sent ? "▲" : "▼", ps_word_peer_list (list, is_sent).str);

  ps_label_show_text (title, list->peers->len > 0 ? text.str : NULL);
  ps_facts_show_table (facts, table);
}

static void
show_account (PsTilePanel *self, const PsTiming *timing, PsScope scope)
{
  g_autoptr (PsTileAccount) account = ps_tile_account_new (timing, scope, self->tile);
  g_autoptr (PsTable) causes = ps_table_of_tile_causes (account, FALSE);
  g_autofree char *why = ps_describe_tile_account (account);
  g_autofree char *caption = g_strjoin (
      " ",
      account->kinds[PS_TILE_CAUSE_INNER_LOOP] == PS_FIGURE_VERTEX
          ? _ ("The four parts of the vertex are PopLibs’ estimate. The rest is modelled.")
          : _ ("All these cycles are modelled."),
      ps_scope_is_whole_pass (scope) ? NULL : _ ("Only the chosen step is counted."), NULL);

  ps_label_show_text (self->why, why);
  ps_facts_show_table (self->causes, causes);
  gtk_widget_set_visible (GTK_WIDGET (self->causes), account->own.cycles > 0);
  gtk_label_set_text (self->kinds, caption);
  show_peers (self->sources_title, self->sources, &account->own.peers->received, FALSE);
  show_peers (self->destinations_title, self->destinations, &account->own.peers->sent, TRUE);
}

/* What PopLibs stores is in the tooltip. */
static void
show_fields (PsFacts *facts, const PsProgram *program, const PsVertex *vertex)
{
  g_autoptr (PsTable) table = ps_table_of_vertex_fields (program, vertex);

  for (guint i = 0; i < table->rows->len; i++)
    {
      const PsRow *row = ps_table_get_row (table, i);

      ps_facts_add (facts, row->cells[0], row->cells[1], row->cells[2]);
    }
}

static void
ps_tile_panel_refresh (PsView *view, PsSession *session, PsViewChanges changes)
{
  PsTilePanel *self = PS_TILE_PANEL (view);
  const PsTiming *timing = ps_session_get_timing (session);
  const PsSelection *selection = ps_session_get_selection (session);

  if ((changes & PS_VIEW_SCOPE) == 0 && selection->tile == self->tile)
    return;

  self->tile = selection->tile;
  if (self->tile == PS_NONE)
    return;

  const guint32 step = ps_selection_get_step (selection, timing->plan);
  g_autoptr (PsTileRecord) record = ps_tile_record_new (timing->plan, step, self->tile);
  gboolean has_fields = record->vertex != NULL && ps_inspect_has_worklist (record->vertex);

  show_account (self, timing, ps_session_get_scope (session));
  ps_chart_view_take_chart (self->memory,
                            ps_tile_memory_chart_new (timing, selection->pass, self->tile));
  gtk_widget_set_visible (self->idle, record->vertex == NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->work), record->vertex != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->fields), has_fields);

  if (record->vertex != NULL)
    show_work (self->work, record, timing->plan, step);
  if (has_fields)
    show_fields (self->fields, &timing->plan->program, record->vertex);

  ps_facts_finish (self->work);
  ps_facts_finish (self->fields);
}

static void
ps_tile_panel_class_init (PsTilePanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PS_VIEW_CLASS (klass)->refresh = ps_tile_panel_refresh;

  ps_view_class_set_template (klass, "inspector/ps-tile-panel");
  gtk_widget_class_bind_template_child (widget_class, PsTilePanel, why);
  gtk_widget_class_bind_template_child (widget_class, PsTilePanel, causes);
  gtk_widget_class_bind_template_child (widget_class, PsTilePanel, kinds);
  gtk_widget_class_bind_template_child (widget_class, PsTilePanel, idle);
  gtk_widget_class_bind_template_child (widget_class, PsTilePanel, work);
  gtk_widget_class_bind_template_child (widget_class, PsTilePanel, memory);
  gtk_widget_class_bind_template_child (widget_class, PsTilePanel, sources_title);
  gtk_widget_class_bind_template_child (widget_class, PsTilePanel, sources);
  gtk_widget_class_bind_template_child (widget_class, PsTilePanel, destinations_title);
  gtk_widget_class_bind_template_child (widget_class, PsTilePanel, destinations);
  gtk_widget_class_bind_template_child (widget_class, PsTilePanel, fields);
}

static void
ps_tile_panel_init (PsTilePanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
