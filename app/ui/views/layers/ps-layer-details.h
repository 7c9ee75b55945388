/* What there is to say about one row of the Layers view: why it has no plan, what was assumed, and
 * a log's plans beside ours. */

#pragma once

#include "app/ui/views/layers/ps-layers-table.h"

GtkWidget *ps_layer_details_new (const PsLayerItem *item);
