/* The rows and sortable columns of the Layers view. */

#pragma once

#include "app/document/ps-layer-sections.h"

#include <gtk/gtk.h>

#define PS_TYPE_LAYER_ITEM (ps_layer_item_get_type ())
G_DECLARE_FINAL_TYPE (PsLayerItem, ps_layer_item, PS, LAYER_ITEM, GObject)

/* A layer or a skipped node. It keeps what it points to alive, and emits "changed" when its
 * figures do. */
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
  PsTiming *edit;       /* of the layer as the user has edited it, or NULL */
  PsLayerCost edit_cost;
  double share; /* of the simulated cycles of all layers */
};

typedef struct
{
  const PsSurvey *survey;
  PsGains *gains;
  PsPassId pass;
  /* In place of one layer's own figures, unless the timing is NULL. */
  guint edited_index;
  const PsTiming *edit;
  PsGain edit_gain;
} PsLayerFigures;

typedef struct
{
  guint n_planned;
  PsCost cost; /* of the pass */
  PsGain gain; /* of the layers that have been searched */
} PsLayerTotals;

/* Replaces the rows of `store` with ones that have no figures. `layers` may be NULL. */
void ps_layers_table_fill (GListStore *store, const PsLayers *layers);
/* Changes them in place, so that the table keeps its selection and stays where it is scrolled. */
PsLayerTotals ps_layers_table_update (GListStore *store, const PsLayerFigures *figures);

/* Returns the column that compares a log's plans with ours, which the view owns. */
GtkColumnViewColumn *ps_layers_table_add_columns (GtkColumnView *view);
