#include "config.h"

#include "app/ui/views/layers/ps-layers-table.h"

#include "app/ui/widgets/ps-view.h"
#include "app/words/ps-layer-words.h"
#include "app/words/ps-wording.h"

#include <glib/gi18n-lib.h>

G_DEFINE_FINAL_TYPE (PsLayerItem, ps_layer_item, G_TYPE_OBJECT)

static void
ps_layer_item_finalize (GObject *object)
{
  PsLayerItem *self = PS_LAYER_ITEM (object);

  ps_layers_unref (self->source);
  g_free (self->obstacle);

  G_OBJECT_CLASS (ps_layer_item_parent_class)->finalize (object);
}

static void
ps_layer_item_class_init (PsLayerItemClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ps_layer_item_finalize;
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

guint64
ps_layers_table_fill (GListStore *store, const PsLayers *layers, const GArray *costs, PsPassId pass)
{
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func (g_object_unref);
  guint64 total = 0;

  for (guint i = 0; costs != NULL && i < costs->len; i++)
    total += g_array_index (costs, PsLayerCost, i).passes[pass].simulated_cycles;

  for (guint i = 0; layers != NULL && i < layers->layers->len; i++)
    {
      const PsLayer *layer = ps_layers_get (layers, i);
      PsLayerCost cost = costs != NULL ? g_array_index (costs, PsLayerCost, i) : (PsLayerCost){ 0 };
      PsLayerItem *item = add_item (items, layers, layer->node, layer->op);

      item->layer = layer;
      item->obstacle = g_strdup (layer->unsupported != NULL ? layer->unsupported : cost.failure);
      item->planned = cost.planned;
      item->cost = cost.passes[pass];
      item->share = total > 0 ? (double) item->cost.simulated_cycles / (double) total : 0;
    }

  for (guint i = 0; layers != NULL && i < layers->skipped->len; i++)
    {
      const PsSkippedNode *node = g_ptr_array_index (layers->skipped, i);

      add_item (items, layers, node->node, node->op)->obstacle = g_strdup (node->reason);
    }

  g_list_store_splice (store, 0, g_list_model_get_n_items (G_LIST_MODEL (store)), items->pdata,
                       items->len);
  return total;
}

/* Cells */

typedef enum
{
  COLUMN_INDEX,
  COLUMN_NODE,
  COLUMN_OP,
  COLUMN_INPUT,
  COLUMN_OUTPUT,
  COLUMN_ROUTE,
  COLUMN_LOG,
  COLUMN_PLANNER,
  COLUMN_SIMULATED,
  COLUMN_SHARE,
  N_COLUMNS,
} Column;

static const struct
{
  const char *title;
  gboolean is_number; /* sorted by get_number() */
} columns[N_COLUMNS] = {
  [COLUMN_INDEX] = { "#", TRUE },
  [COLUMN_NODE] = { N_ ("Layer"), FALSE },
  [COLUMN_OP] = { N_ ("Operator"), FALSE },
  [COLUMN_INPUT] = { N_ ("Input"), TRUE },
  [COLUMN_OUTPUT] = { N_ ("Output"), TRUE },
  [COLUMN_ROUTE] = { N_ ("Route"), FALSE },
  [COLUMN_LOG] = { N_ ("Log"), FALSE },
  [COLUMN_PLANNER] = { N_ ("Planner"), TRUE },
  [COLUMN_SIMULATED] = { N_ ("Modelled"), TRUE },
  [COLUMN_SHARE] = { N_ ("Share"), TRUE },
};

static const GArray *
get_shape (const PsLayerItem *item, Column column)
{
  return column == COLUMN_INPUT ? item->layer->input_shape : item->layer->output_shape;
}

static double
count_elements (const GArray *shape)
{
  double n_elements = shape->len > 0;

  for (guint i = 0; i < shape->len; i++)
    n_elements *= (double) g_array_index (shape, gint64, i);
  return n_elements;
}

static const char *
name_route (const PsLayerItem *item)
{
  if (item->layer == NULL)
    return _ ("Skipped");
  if (item->obstacle != NULL)
    return item->layer->unsupported != NULL ? _ ("Unsupported") : _ ("No plan");
  return item->planned ? ps_name_method (item->cost.method) : "…";
}

/* That of the stage which agrees least. */
static const char *
name_agreement (const PsLayer *layer)
{
  PsAgreement least = PS_AGREEMENT_SAME;

  if (layer == NULL || layer->n_logged == 0)
    return "—";
  for (guint i = 0; i < layer->n_logged; i++)
    least = MIN (least, layer->logged[i].agreement);
  return ps_name_agreement (least);
}

static double
get_number (const PsLayerItem *item, Column column)
{
  switch (column)
    {
    case COLUMN_INDEX:
      return item->index;
    case COLUMN_INPUT:
    case COLUMN_OUTPUT:
      return item->layer != NULL ? count_elements (get_shape (item, column)) : 0;
    case COLUMN_PLANNER:
      return (double) item->cost.planner_cycles;
    default:
      return (double) item->cost.simulated_cycles;
    }
}

static char *
get_text (const PsLayerItem *item, Column column)
{
  switch (column)
    {
    case COLUMN_INDEX:
      return item->layer != NULL ? g_strdup_printf ("%u", item->index) : g_strdup ("");
    case COLUMN_NODE:
      return g_strdup (item->node);
    case COLUMN_OP:
      return g_strdup (item->op);
    case COLUMN_INPUT:
    case COLUMN_OUTPUT:
      return item->layer != NULL ? ps_describe_layer_shape (get_shape (item, column))
                                 : g_strdup ("");
    case COLUMN_ROUTE:
      return g_strdup (name_route (item));
    case COLUMN_LOG:
      return g_strdup (name_agreement (item->layer));
    case COLUMN_SHARE:
      return g_strdup (item->planned ? ps_word_percent (item->share).str : "");
    default:
      return g_strdup (get_number (item, column) > 0
                           ? ps_word_count ((guint64) get_number (item, column)).str
                           : "");
    }
}

static int
compare_items (gconstpointer a, gconstpointer b, gpointer user_data)
{
  Column column = GPOINTER_TO_UINT (user_data);

  if (columns[column].is_number)
    return (get_number (a, column) > get_number (b, column))
           - (get_number (a, column) < get_number (b, column));

  g_autofree char *text_a = get_text (a, column);
  g_autofree char *text_b = get_text (b, column);

  return gtk_ordering_from_cmpfunc (g_utf8_collate (text_a, text_b));
}

static void
set_up_cell (GtkListItemFactory *factory, GtkListItem *cell, gpointer user_data)
{
  Column column = GPOINTER_TO_UINT (user_data);
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6));
  GtkLabel *label = g_object_new (GTK_TYPE_LABEL, "hexpand", TRUE, "single-line-mode", TRUE,
                                  "xalign", column >= COLUMN_PLANNER ? 1.0 : 0.0, NULL);

  if (columns[column].is_number)
    gtk_widget_add_css_class (GTK_WIDGET (label), "numeric");
  if (column == COLUMN_NODE)
    g_object_set (label, "ellipsize", PANGO_ELLIPSIZE_END, "width-chars", 12, "max-width-chars", 12,
                  NULL);
  if (column == COLUMN_OP)
    g_object_set (label, "ellipsize", PANGO_ELLIPSIZE_END, "width-chars", 12, "max-width-chars", 12,
                  NULL);
  if (column == COLUMN_SHARE)
    gtk_label_set_width_chars (label, 5);
  if (column == COLUMN_SHARE)
    gtk_box_append (box, g_object_new (GTK_TYPE_PROGRESS_BAR, "valign", GTK_ALIGN_CENTER,
                                       "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
  gtk_box_append (box, GTK_WIDGET (label));
  gtk_list_item_set_child (cell, GTK_WIDGET (box));
}

static void
bind_cell (GtkListItemFactory *factory, GtkListItem *cell, gpointer user_data)
{
  Column column = GPOINTER_TO_UINT (user_data);
  const PsLayerItem *item = gtk_list_item_get_item (cell);
  GtkWidget *box = gtk_list_item_get_child (cell);
  g_autofree char *text = get_text (item, column);

  gtk_label_set_text (GTK_LABEL (gtk_widget_get_last_child (box)), text);
  gtk_widget_set_opacity (box, item->obstacle != NULL ? 0.6 : 1);
  ps_widget_update_tooltip (box,
                            column == COLUMN_NODE || column == COLUMN_OP ? text : item->obstacle);
  if (column == COLUMN_SHARE)
    {
      GtkWidget *bar = gtk_widget_get_first_child (box);

      gtk_progress_bar_set_fraction (GTK_PROGRESS_BAR (bar), item->share);
      gtk_widget_set_visible (bar, item->planned);
    }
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
  GtkColumnViewColumn *log_column = NULL;

  for (guint id = 0; id < N_COLUMNS; id++)
    {
      GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
      g_autoptr (GtkColumnViewColumn) column =
          gtk_column_view_column_new (_ (columns[id].title), factory);
      g_autoptr (GtkSorter) sorter =
          GTK_SORTER (gtk_custom_sorter_new (compare_items, GUINT_TO_POINTER (id), NULL));

      g_signal_connect (factory, "setup", G_CALLBACK (set_up_cell), GUINT_TO_POINTER (id));
      g_signal_connect (factory, "bind", G_CALLBACK (bind_cell), GUINT_TO_POINTER (id));
      gtk_column_view_column_set_sorter (column, sorter);
      gtk_column_view_column_set_expand (column, id == COLUMN_NODE);
      gtk_column_view_append_column (view, column);
      if (id >= COLUMN_PLANNER)
        align_last_title_to_end (view);
      if (id == COLUMN_LOG)
        log_column = column;
    }
  return log_column;
}
