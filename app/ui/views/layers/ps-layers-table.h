/* The rows and sortable columns of the Layers view. */

#pragma once

#include "app/ui/views/layers/ps-layer-costs.h"

#include <gtk/gtk.h>

#define PS_TYPE_LAYER_ITEM (ps_layer_item_get_type ())
G_DECLARE_FINAL_TYPE (PsLayerItem, ps_layer_item, PS, LAYER_ITEM, GObject)

/* A layer or a skipped node. It does not change, and keeps what it points to alive. */
struct _PsLayerItem
{
  GObject parent_instance;

  PsLayers *source;
  guint index; /* among the layers, followed by the skipped nodes */
  const char *node;
  const char *op;
  const PsLayer *layer; /* NULL for a skipped node */
  char *obstacle;       /* why it has no plan, or NULL */
  gboolean planned;     /* the rest is 0 otherwise */
  PsPassCost cost;
  double share; /* of the simulated cycles of all layers */
};

/* Replaces the rows of `store`. `layers` and `costs` may be NULL. Returns the simulated total. */
guint64 ps_layers_table_fill (GListStore *store, const PsLayers *layers, const GArray *costs,
                              PsPassId pass);

/* Returns the column that compares a log's plans with ours, which the view owns. */
GtkColumnViewColumn *ps_layers_table_add_columns (GtkColumnView *view);
