/* The rows and sortable columns of the Layers view. */

#pragma once

#include "app/document/ps-layer-sections.h"

#include <gtk/gtk.h>

#define PS_TYPE_LAYER_ITEM (ps_layer_item_get_type ())
G_DECLARE_FINAL_TYPE (PsLayerItem, ps_layer_item, PS, LAYER_ITEM, GObject)

/* A layer or a skipped node. It does not change, and keeps what it points to alive. */
struct _PsLayerItem
{
  GObject parent_instance;

  PsLayers *source;
  PsSurvey *survey; /* NULL until the layers are planned */
  guint index;      /* among the layers, followed by the skipped nodes */
  const char *node;
  const char *op;
  const PsLayer *layer; /* NULL for a skipped node */
  const char *obstacle; /* why it has no plan, or NULL */
  PsLayerRow row;       /* of a layer */
  double share;         /* of the simulated cycles of all layers */
};

/* Replaces the rows of `store`. `layers` and `survey` may be NULL. */
void ps_layers_table_fill (GListStore *store, const PsLayers *layers, const PsSurvey *survey,
                           PsPassId pass);

/* Returns the column that compares a log's plans with ours, which the view owns. */
GtkColumnViewColumn *ps_layers_table_add_columns (GtkColumnView *view);
