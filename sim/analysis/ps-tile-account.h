/* Why a tile takes as long as it does: its busy cycles by cause, beside those of the median tile.
 * The median is a real tile, the middle one of those with work, so both accounts add up. */

#pragma once

#include "sim/timing/ps-breakdown.h"
#include "sim/trace/ps-peers.h"

typedef enum
{
  PS_TILE_CAUSE_EXCHANGE,
  PS_TILE_CAUSE_REARRANGEMENT,

  /* These four make up its vertices in the main steps. */
  PS_TILE_CAUSE_INITIALISATION,
  PS_TILE_CAUSE_LOOP_OVERHEAD,
  PS_TILE_CAUSE_INNER_LOOP,
  PS_TILE_CAUSE_WORKER_IMBALANCE,

  PS_TILE_CAUSE_OTHER_STEPS,
} PsTileCause;
#define PS_N_TILE_CAUSES (PS_TILE_CAUSE_OTHER_STEPS + 1)

typedef struct
{
  guint32 tile;
  gboolean idle;  /* it has no vertex in a main step */
  guint64 cycles; /* PS_METRIC_CYCLES, and the sum of the parts */
  guint64 parts[PS_N_TILE_CAUSES];
  guint64 n_outputs; /* these four are of its vertices in the main steps */
  guint64 n_entries;
  guint64 n_taps;
  guint64 most_worker_taps;
  PsPeers *peers;
} PsTileCosts;

typedef struct
{
  PsScope scope;
  PsFigureKind kinds[PS_N_TILE_CAUSES];
  PsTileCosts own;
  PsTileCosts median;
  guint n_slower; /* tiles; 0 for the slowest */
  /* The part that does most to set the tile apart in the direction of its total. A part of the
   * vertex counts for no more than the whole vertex. If the totals are equal, its largest part. */
  PsTileCause cause;
} PsTileAccount;

/* Takes time in tiles and in the scope's transfers. */
PsTileAccount *ps_tile_account_new (const PsTiming *timing, PsScope scope, guint32 tile);
void ps_tile_account_free (PsTileAccount *account);

/* The first of the tiles that are busy longest. */
guint32 ps_scope_find_slowest_tile (PsScope scope, const PsTiming *timing);

/* The cause that it is a tile's share of in a pass's breakdown. */
PsCause ps_tile_cause_get_cause (PsTileCause cause);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsTileAccount, ps_tile_account_free)
