/* The layers of a model or a log in translated words, for the terminal and the window alike. */

#pragma once

#include "engine/formats/layers/ps-layers.h"

const char *ps_name_agreement (PsAgreement agreement);

/* "1×64×112×112" from a layer's input or output shape, with "?" for what is unknown. */
char *ps_describe_layer_shape (const GArray *shape);

/* A sentence or two: the logged plan, and whether ours agrees. */
char *ps_describe_logged_plan (const PsLoggedPlan *logged, guint n_dims);

/* The estimates by which PopLibs chose a method; NULL if the log has none for this layer. */
char *ps_describe_logged_choice (const PsLayer *layer);
