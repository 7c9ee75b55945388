/* What it takes to fill the pieces of one layout from another layout of the same tensor. */

#pragma once

#include "engine/layout/ps-cut.h"

#include <gio/gio.h>

/* For one operand of one step. It is more than one from every tile of an IPU to every other. */
#define PS_MAX_TRANSFERS 2500000

typedef struct
{
  const PsLayout *src;
  const PsLayout *dst;
  gboolean fills_padding;
  PsIndexMap map;
} PsFetch;

typedef struct
{
  PsFetch fetch;
  guint32 n_moves;
  PsRange *moves; /* for each of the first pieces of the destination, its transfers */
  guint32 n_transfers;
  PsTransfer *transfers; /* without their `dst_tile`, which placement may not have chosen yet */
  gboolean takes_zeros;  /* it has cuts of PS_PIECE_ZEROS */
  gboolean takes_fill;   /* it has cuts of PS_PIECE_FILL */
} PsTraffic;

/* The cuts of the source that fill a piece. */
void ps_fetch_walk (const PsFetch *fetch, guint32 dst_piece, PsCutFunc func, gpointer user_data);

/* If the destination has cells, only they are filled: nothing taps its remainder. */
PsTraffic *ps_traffic_new (const PsLayout *src, const PsLayout *dst, gboolean fills_padding,
                           guint n_tiles, GCancellable *cancellable, GError **error);
void ps_traffic_free (PsTraffic *traffic);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsTraffic, ps_traffic_free)
