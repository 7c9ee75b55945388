/* A lens shows a layout's tensor reshaped, transposed or padded, and moves no data. It is a layout
 * itself, so whatever reads from a layout can read through any number of them. */

#pragma once

#include "engine/layout/ps-layout.h"

/* An index of the lens that lies in `real` is shifted, and then goes through `to_base`. */
struct PsLens
{
  const PsLayout *base;
  PsSpan real[PS_MAX_DIMS]; /* outside these, the lens shows its fill */
  gint64 shift[PS_MAX_DIMS];
  PsIndexMap reorder; /* to the indices of the base's tensor */
  PsIndexMap to_base; /* the same, and on to the base's own */
};

/* The base must outlive each of these. */
PsLayout *ps_lens_new_reshaped (const PsLayout *base, const PsShape *shape);
/* Axis d of the lens is axis `order[d]` of the base. */
PsLayout *ps_lens_new_transposed (const PsLayout *base, const guint32 *order);
/* Negative amounts truncate. */
PsLayout *ps_lens_new_padded (const PsLayout *base, const gint64 *lower, const gint64 *upper);

/* Whether the lens itself shows any fill. */
gboolean ps_lens_has_fill (const PsLayout *layout);

/* Takes an index of any layout down to the stored one, which it returns. NULL for the fill. */
const PsLayout *ps_lens_resolve (const PsLayout *layout, PsIndex *index);

/* Turns an element of the base's tensor into one of the lens's. FALSE if it is truncated. */
gboolean ps_lens_show (const PsLayout *layout, PsElement *element);

/* Splits a box of the lens, which is used up, into shifted boxes of real elements and of fill. */
void ps_lens_clip (const PsLens *lens, PsBox *box, PsBoxFunc real_func, PsBoxFunc fill_func,
                   gpointer user_data);
