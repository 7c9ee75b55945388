/* What follows for a layer of a model from the pools that feed it. */

#pragma once

#include "engine/formats/layers/ps-layers.h"

#include <gio/gio.h>

/* Gives each layer whose input's channel group is automatic the group in which its feeder leaves
 * its output. That takes a plan of the feeder. Fails only when cancelled. */
gboolean ps_layers_inherit_groups (PsLayers *layers, GCancellable *cancellable, GError **error);

/* Whether `problem`, the layer's own or an edit of it, is a maximum in whose window two taps can
 * hold the same input of the maxima that feed it. */
gboolean ps_layer_repeats_maxima (const PsLayer *layer, const PsProblem *problem);
