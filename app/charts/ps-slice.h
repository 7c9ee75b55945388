/* Which two-dimensional cut through a tensor a chart shows. */

#pragma once

#include "sim/trace/ps-selection.h"

/* A tensor's dimensions in [N, C, field…] order; field dimension d is PS_SLICE_FIELD + d. */
#define PS_SLICE_BATCH 0
#define PS_SLICE_CHANNEL 1
#define PS_SLICE_FIELD 2

typedef struct
{
  guint row_dim;
  guint column_dim;
  PsTensorId tensor; /* the one that `at` is an element of */
  PsElement at;      /* the indices of the dimensions that are not shown */
} PsSlice;

/* The last two field dimensions. Where the field has one, or many channels are each pooled whole,
 * the rows are channels. */
PsSlice ps_slice_default (const PsPlan *plan, PsTensorId tensor);
gboolean ps_slice_shows_dim (const PsSlice *slice, guint dim);

/* The corresponding cut through another of the plan's tensors, with every index in range. */
PsSlice ps_slice_translate (const PsSlice *slice, const PsPlan *plan, PsTensorId tensor);

/* Moves the cut to the selected element, or else to one that the selected tile writes, unless it
 * shows one already. Returns whether it moved. */
gboolean ps_slice_follow (PsSlice *slice, const PsPlan *plan, const PsSelection *selection);

guint64 ps_shape_get_dim (const PsShape *shape, guint dim);
guint64 ps_element_get_dim (const PsElement *element, guint dim);
void ps_element_set_dim (PsElement *element, guint dim, guint64 index);

/* In lower case, translated: batch, channel, height. */
char *ps_slice_name_dim (guint dim, guint n_field_dims);
