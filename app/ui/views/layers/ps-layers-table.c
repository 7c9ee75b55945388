#include "config.h"

#include "app/ui/views/layers/ps-layers-table.h"

#include "app/ui/widgets/ps-ui.h"
#include "app/ui/widgets/ps-view.h"
#include "app/words/ps-offer-words.h"
#include "app/words/ps-timing-words.h"

#include <glib/gi18n-lib.h>

G_DEFINE_FINAL_TYPE (PsLayerItem, ps_layer_item, G_TYPE_OBJECT)

static void
ps_layer_item_finalize (GObject *object)
{
  PsLayerItem *self = PS_LAYER_ITEM (object);

  ps_layers_unref (self->source);
  g_clear_pointer (&self->survey, ps_survey_unref);
  g_clear_pointer (&self->edit, ps_timing_unref);

  G_OBJECT_CLASS (ps_layer_item_parent_class)->finalize (object);
}

static void
ps_layer_item_class_init (PsLayerItemClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ps_layer_item_finalize;

  g_signal_new ("changed", PS_TYPE_LAYER_ITEM, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                0);
}

static void
ps_layer_item_init (PsLayerItem *self)
{
}

static PsLayerItem *
add_item (GPtrArray *items, const PsLayers *layers, const char *node, const char *op)
{
  PsLayerItem *item = g_object_new (PS_TYPE_LAYER_ITEM, NULL);

  item->source = ps_layers_ref (layers);
  item->index = items->len;
  item->node = node;
  item->op = op;
  g_ptr_array_add (items, item);
  return item;
}

void
ps_layers_table_fill (GListStore *store, const PsLayers *layers)
{
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; layers != NULL && i < layers->layers->len; i++)
    {
      const PsLayer *layer = ps_layers_get (layers, i);
      PsLayerItem *item = add_item (items, layers, layer->node, layer->op);

      item->layer = layer;
      item->obstacle = ps_message_get_text (layer->unsupported);
      item->row = (PsLayerRow){ i, layer, &layer->problem };
    }

  for (guint i = 0; layers != NULL && i < layers->skipped->len; i++)
    {
      const PsSkippedNode *node = g_ptr_array_index (layers->skipped, i);

      add_item (items, layers, node->node, node->op)->obstacle = ps_message_get_text (node->reason);
    }

  g_list_store_splice (store, 0, g_list_model_get_n_items (G_LIST_MODEL (store)), items->pdata,
                       items->len);
}

static void
update_item (PsLayerItem *item, const PsLayerFigures *figures)
{
  PsLayerRow *row = &item->row;

  g_clear_pointer (&item->edit, ps_timing_unref);
  if (item->survey == NULL)
    item->survey = ps_survey_ref (figures->survey);

  row->phase = figures->pass == PS_PASS_FWD ? PS_PHASE_FWD : PS_PHASE_BWD;
  if (figures->edit != NULL && item->index == figures->edited_index)
    {
      item->edit = ps_timing_ref (figures->edit);
      ps_layer_cost_init (&item->edit_cost, item->layer, item->edit);
      row->problem = &item->edit->plan->problem;
      row->cost = &item->edit_cost;
      row->gain = figures->edit_gain;
    }
  else
    {
      row->problem = &item->layer->problem;
      row->cost = &item->survey->costs[item->index];
      row->gain = ps_gains_get (figures->gains, item->index);
    }
  item->obstacle = ps_message_get_text (row->cost->obstacle);
}

PsLayerTotals
ps_layers_table_update (GListStore *store, const PsLayerFigures *figures)
{
  const guint n_layers = figures->survey->layers->layers->len;
  PsLayerTotals totals = { 0 };

  for (guint i = 0; i < n_layers; i++)
    {
      g_autoptr (PsLayerItem) item = g_list_model_get_item (G_LIST_MODEL (store), i);

      update_item (item, figures);
      totals.n_planned += item->row.cost->is_planned;
      ps_cost_add (&totals.cost, &item->row.cost->passes[figures->pass]);
      ps_gain_add (&totals.gain, &item->row.gain);
    }

  for (guint i = 0; i < n_layers; i++)
    {
      g_autoptr (PsLayerItem) item = g_list_model_get_item (G_LIST_MODEL (store), i);

      item->row.all_cycles = totals.cost.cycles;
      item->share = (double) item->row.cost->passes[figures->pass].cycles
                    / (double) MAX (totals.cost.cycles, 1);
      g_signal_emit_by_name (item, "changed");
    }

  return totals;
}

/* Cells */

static char *
get_text (const PsLayerItem *item, PsLayerColumn column)
{
  if (item->layer != NULL)
    return ps_layer_row_dup_cell (&item->row, column);

  return g_strdup (column == PS_LAYER_COLUMN_NAME     ? item->node
                   : column == PS_LAYER_COLUMN_WINDOW ? item->op
                   : column == PS_LAYER_COLUMN_ROUTE  ? _ ("Skipped")
                                                      : "");
}

static double
get_number (const PsLayerItem *item, PsLayerColumn column)
{
  if (item->layer != NULL)
    return ps_layer_row_get_number (&item->row, column);

  return column == PS_LAYER_COLUMN_INDEX ? item->index : 0;
}

static int
compare_items (gconstpointer a, gconstpointer b, gpointer user_data)
{
  PsLayerColumn column = GPOINTER_TO_UINT (user_data);

  if (ps_layer_column_is_numeric (column))
    return (get_number (a, column) > get_number (b, column))
           - (get_number (a, column) < get_number (b, column));

  g_autofree char *text_a = get_text (a, column);
  g_autofree char *text_b = get_text (b, column);

  return gtk_ordering_from_cmpfunc (g_utf8_collate (text_a, text_b));
}

static void
set_up_cell (GtkListItemFactory *factory, GtkListItem *cell, gpointer user_data)
{
  PsLayerColumn column = GPOINTER_TO_UINT (user_data);
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6));
  GtkLabel *label =
      g_object_new (GTK_TYPE_LABEL, "hexpand", TRUE, "single-line-mode", TRUE, "xalign",
                    ps_layer_column_get_kind (column) == 'r' ? 1.0 : 0.0, NULL);

  if (ps_layer_column_is_numeric (column))
    gtk_widget_add_css_class (GTK_WIDGET (label), "numeric");
  if (column == PS_LAYER_COLUMN_NAME)
    g_object_set (label, "ellipsize", PANGO_ELLIPSIZE_END, "width-chars", 12, "max-width-chars", 12,
                  NULL);
  if (column == PS_LAYER_COLUMN_SHARE)
    gtk_label_set_width_chars (label, 5);
  if (column == PS_LAYER_COLUMN_SHARE)
    gtk_box_append (box, g_object_new (GTK_TYPE_PROGRESS_BAR, "valign", GTK_ALIGN_CENTER,
                                       "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
  gtk_box_append (box, GTK_WIDGET (label));
  g_object_set_data (G_OBJECT (box), "column", user_data);
  gtk_list_item_set_child (cell, GTK_WIDGET (box));
}

static void
show_cell (const PsLayerItem *item, GtkWidget *box)
{
  PsLayerColumn column = GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (box), "column"));
  g_autofree char *text = get_text (item, column);
  const PsCost cost = ps_layer_row_get_cost (&item->row);
  const char *hint =
      item->obstacle != NULL ? item->obstacle : ps_uncalibrated_describe (cost.uncalibrated);
  g_autofree char *gain = column == PS_LAYER_COLUMN_GAIN && item->row.gain.cycles_before > 0
                              ? ps_describe_phase_gain (item->survey->phase, &item->row.gain)
                              : NULL;
  GtkLabel *label = GTK_LABEL (gtk_widget_get_last_child (box));

  if (!g_str_equal (text, gtk_label_get_text (label)))
    gtk_label_set_text (label, text);
  ps_ui_set_class (box, "edited", item->edit != NULL && !cost.overflows);
  gtk_widget_set_opacity (box, item->obstacle != NULL ? 0.6 : 1);
  ps_widget_update_tooltip (box, column == PS_LAYER_COLUMN_NAME ? text
                                 : gain != NULL                 ? gain
                                                                : hint);
  ps_ui_set_class (box, "error", cost.overflows);
  if (column == PS_LAYER_COLUMN_SHARE)
    {
      GtkWidget *bar = gtk_widget_get_first_child (box);

      gtk_progress_bar_set_fraction (GTK_PROGRESS_BAR (bar), item->share);
      gtk_widget_set_visible (bar, cost.cycles > 0);
    }
}

static void
bind_cell (GtkListItemFactory *factory, GtkListItem *cell)
{
  PsLayerItem *item = gtk_list_item_get_item (cell);
  GtkWidget *box = gtk_list_item_get_child (cell);

  g_signal_connect_object (item, "changed", G_CALLBACK (show_cell), box, 0);
  show_cell (item, box);
}

static void
unbind_cell (GtkListItemFactory *factory, GtkListItem *cell)
{
  g_signal_handlers_disconnect_by_func (gtk_list_item_get_item (cell), show_cell,
                                        gtk_list_item_get_child (cell));
}

/* GTK has no property for this. */
static void
align_last_title_to_end (GtkColumnView *view)
{
  GtkWidget *title = gtk_widget_get_last_child (gtk_widget_get_first_child (GTK_WIDGET (view)));

  gtk_widget_set_halign (gtk_widget_get_first_child (title), GTK_ALIGN_END);
}

GtkColumnViewColumn *
ps_layers_table_add_columns (GtkColumnView *view)
{
  /* The cost comes first, since the last columns scroll out of a narrow window. */
  static const PsLayerColumn order[] = {
    PS_LAYER_COLUMN_INDEX,  PS_LAYER_COLUMN_NAME,  PS_LAYER_COLUMN_MODELLED, PS_LAYER_COLUMN_SHARE,
    PS_LAYER_COLUMN_GAIN,   PS_LAYER_COLUMN_INPUT, PS_LAYER_COLUMN_TYPE,     PS_LAYER_COLUMN_WINDOW,
    PS_LAYER_COLUMN_MEMORY, PS_LAYER_COLUMN_CAUSE, PS_LAYER_COLUMN_ROUTE,    PS_LAYER_COLUMN_LOG,
    PS_LAYER_COLUMN_PLANNER
  };
  GtkColumnViewColumn *log_column = NULL;

  G_STATIC_ASSERT (G_N_ELEMENTS (order) == PS_N_LAYER_COLUMNS);
  for (guint i = 0; i < PS_N_LAYER_COLUMNS; i++)
    {
      PsLayerColumn id = order[i];
      GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
      g_autoptr (GtkColumnViewColumn) column =
          gtk_column_view_column_new (ps_layer_column_get_title (id), factory);
      g_autoptr (GtkSorter) sorter =
          GTK_SORTER (gtk_custom_sorter_new (compare_items, GUINT_TO_POINTER (id), NULL));

      g_signal_connect (factory, "setup", G_CALLBACK (set_up_cell), GUINT_TO_POINTER (id));
      g_signal_connect (factory, "bind", G_CALLBACK (bind_cell), NULL);
      g_signal_connect (factory, "unbind", G_CALLBACK (unbind_cell), NULL);
      gtk_column_view_column_set_sorter (column, sorter);
      gtk_column_view_column_set_expand (column, id == PS_LAYER_COLUMN_NAME);
      gtk_column_view_append_column (view, column);
      if (ps_layer_column_get_kind (id) == 'r')
        align_last_title_to_end (view);
      if (id == PS_LAYER_COLUMN_LOG)
        log_column = column;
    }
  return log_column;
}
