/* The tiles that one tile trades data with, from the program's own transfers. */

#pragma once

#include "sim/timing/ps-scope.h"

typedef struct
{
  guint32 tile;
  guint64 n_bytes;
} PsPeer;

typedef struct
{
  GArray *peers; /* of PsPeer, most bytes first; the tile itself is not among them */
  guint64 n_bytes;
} PsPeerList;

typedef struct
{
  PsPeerList received;
  PsPeerList sent;
  guint64 local_bytes; /* copied within the tile */
} PsPeers;

/* Both take time in the transfers of their steps. */
PsPeers *ps_peers_new_for_step (const PsProgram *program, guint32 step, guint32 tile);
PsPeers *ps_peers_new_for_scope (const PsProgram *program, PsScope scope, guint32 tile);
void ps_peers_free (PsPeers *peers);

static inline const PsPeer *
ps_peer_list_get (const PsPeerList *list, guint index)
{
  return &g_array_index (list->peers, PsPeer, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsPeers, ps_peers_free)
