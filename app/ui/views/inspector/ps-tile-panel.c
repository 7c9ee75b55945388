/* The selected tile: its slice and halo, its memory, the tiles that it reads from, and the fields
 * of its vertex. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/ui/views/inspector/ps-inspector-panels.h"
#include "app/ui/widgets/ps-chart-view.h"
#include "app/ui/widgets/ps-facts.h"
#include "app/words/ps-glossary.h"
#include "app/words/ps-wording.h"

#include <glib/gi18n.h>

#define MAX_LISTED_SOURCES 8

struct _PsTilePanel
{
  PsView parent_instance;

  GtkWidget *idle;
  PsFacts *work;
  PsChartView *memory;
  GtkWidget *sources_title;
  PsFacts *sources;
  GtkWidget *fields_title;
  PsFacts *fields;

  guint32 tile; /* that is shown */
};

G_DEFINE_FINAL_TYPE (PsTilePanel, ps_tile_panel, PS_TYPE_VIEW)

static char *
describe_box (const PsBox *box, guint n_dims)
{
  PsElement first = { box->batch.begin, box->channels.begin };
  PsElement last = { box->batch.end - 1, box->channels.end - 1 };

  if (ps_span_length (box->channels) == 0)
    return g_strdup ("—");

  for (guint d = 0; d < n_dims; d++)
    {
      first.field[d] = box->field[d].begin;
      last.field[d] = box->field[d].end - 1;
    }

  return ps_element_range_describe (&first, &last, n_dims);
}

static void
show_work (PsFacts *facts, const PsTileRecord *record, guint n_dims)
{
  PsCodelet codelet = record->vertex->codelet;
  PsFigureKind kind = ps_codelet_figure_kind (codelet);

  ps_facts_add (facts, ps_glossary_get_term (PS_GLOSSARY_CODELET), ps_codelet_to_string (codelet),
                ps_name_codelet (codelet));
  ps_facts_add (facts, ps_name_figure_kind (kind), ps_word_cycles (record->vertex->cycles).str,
                ps_purpose_figure_kind (kind));

  if (record->is_surveyed)
    {
      g_autofree char *slice = describe_box (&record->slice, n_dims);
      g_autofree char *reads = describe_box (&record->reads, n_dims);

      ps_facts_add (facts, ps_glossary_get_term (PS_GLOSSARY_SLICE), slice,
                    ps_glossary_get_definition (PS_GLOSSARY_SLICE));
      ps_facts_add (facts, _ ("Reads"), reads,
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
show_sources (PsFacts *facts, const PsTileRecord *record)
{
  const char *definition = ps_glossary_get_definition (PS_GLOSSARY_EXCHANGE);
  guint n_sources = record->sources->len;
  guint n_listed = n_sources > MAX_LISTED_SOURCES ? MAX_LISTED_SOURCES - 1 : n_sources;
  guint64 rest_bytes = record->remote_bytes;

  ps_facts_add (facts, _ ("Its own memory"), ps_word_bytes (record->local_bytes).str, NULL);
  for (guint i = 0; i < n_listed; i++)
    {
      const PsTileSource *source = &g_array_index (record->sources, PsTileSource, i);

      ps_facts_add (facts, ps_word_printf (_ ("Tile %u"), source->tile).str,
                    ps_word_bytes (source->n_bytes).str, definition);
      rest_bytes -= source->n_bytes;
    }

  if (n_listed < n_sources)
    ps_facts_add (facts,
                  ps_word_printf (ngettext ("%s more tile", "%s more tiles", n_sources - n_listed),
                                  ps_word_count (n_sources - n_listed).str)
                      .str,
                  ps_word_bytes (rest_bytes).str, definition);
}

/* By PopLibs' names. */
static void
show_fields (PsFacts *facts, const PsVertex *vertex)
{
  const PsVertexState *state = vertex->state;
  const struct
  {
    const char *name;
    guint64 value;
    const char *meaning;
  } fields[] = {
    { "initInfo", state->init_info, _ ("Positions in the output window") },
    { "numChanGroupsM1", state->n_chan_groups_m1, _ ("Channel groups, less one") },
    { "chansPerGroupDM1", state->chans_per_group_dm1, _ ("Grains in a channel group, less one") },
    { "inStrideD", state->in_stride_d, _ ("Grains from one tap’s input to the next") },
    { "outStrideD", state->out_stride_d, _ ("Grains from one tap’s output to the next") },
    { "inSliceSize", state->in_slice_size, _ ("Input elements of one channel group") },
    { "outSliceSize", state->out_slice_size, _ ("Output elements of one channel group") },
  };
  g_autoptr (GString) starts = g_string_new (NULL);
  unsigned long long n_rows = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    ps_facts_add (facts, fields[i].name, ps_word_count (fields[i].value).str, fields[i].meaning);

  for (guint worker = 0; worker < PS_N_WORKERS; worker++)
    {
      n_rows += state->workers[worker].n_rows;
      g_string_append_printf (starts, "%s%llu", worker > 0 ? ", " : "", n_rows);
    }
  ps_facts_add (facts, "startPos", starts->str, _ ("Rows so far, after each worker"));

  if (vertex->codelet == PS_CODELET_SUM_POOLING)
    ps_facts_add (facts, "scale", ps_word_value (vertex->scale).str,
                  _ ("What each tap is multiplied by"));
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

  g_autoptr (PsTileRecord) record = ps_tile_record_new (
      timing->plan, ps_selection_get_step (selection, timing->plan), self->tile);
  gboolean has_fields = record->vertex != NULL && ps_inspect_has_worklist (record->vertex);

  ps_chart_view_take_chart (self->memory,
                            ps_tile_memory_chart_new (timing, selection->pass, self->tile));
  gtk_widget_set_visible (self->idle, record->vertex == NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->work), record->vertex != NULL);
  gtk_widget_set_visible (self->sources_title, record->vertex != NULL);
  gtk_widget_set_visible (self->fields_title, has_fields);

  if (record->vertex != NULL)
    {
      show_work (self->work, record, timing->plan->problem.n_dims);
      show_sources (self->sources, record);
    }
  if (has_fields)
    show_fields (self->fields, record->vertex);

  ps_facts_finish (self->work);
  ps_facts_finish (self->sources);
  ps_facts_finish (self->fields);
}

static void
ps_tile_panel_class_init (PsTilePanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PS_VIEW_CLASS (klass)->refresh = ps_tile_panel_refresh;

  ps_view_class_set_template (klass, "inspector/ps-tile-panel");
  gtk_widget_class_bind_template_child (widget_class, PsTilePanel, idle);
  gtk_widget_class_bind_template_child (widget_class, PsTilePanel, work);
  gtk_widget_class_bind_template_child (widget_class, PsTilePanel, memory);
  gtk_widget_class_bind_template_child (widget_class, PsTilePanel, sources_title);
  gtk_widget_class_bind_template_child (widget_class, PsTilePanel, sources);
  gtk_widget_class_bind_template_child (widget_class, PsTilePanel, fields_title);
  gtk_widget_class_bind_template_child (widget_class, PsTilePanel, fields);
}

static void
ps_tile_panel_init (PsTilePanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
