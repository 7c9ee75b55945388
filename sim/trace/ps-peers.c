#include "sim/trace/ps-peers.h"

static PsPeers *
peers_new (void)
{
  PsPeers *self = g_new0 (PsPeers, 1);

  self->received.peers = g_array_new (FALSE, FALSE, sizeof (PsPeer));
  self->sent.peers = g_array_new (FALSE, FALSE, sizeof (PsPeer));

  return self;
}

static void
add_peer (PsPeerList *list, guint32 tile, guint64 n_bytes)
{
  const PsPeer peer = { tile, n_bytes };

  g_array_append_val (list->peers, peer);
  list->n_bytes += n_bytes;
}

static void
add_step (PsPeers *self, const PsProgram *program, guint32 step, guint32 tile)
{
  const PsRange moves = program->steps[step].moves;

  for (guint32 m = moves.first; m < moves.first + moves.count; m++)
    {
      const PsMove *move = &program->moves[m];
      const guint size = ps_dtype_size_bytes (ps_program_buffer_dtype (program, move->dst_buffer));

      for (guint32 t = 0; t < move->transfers.count; t++)
        {
          const PsTransfer *transfer = &program->transfers[move->transfers.first + t];

          if (transfer->src_tile == tile && transfer->dst_tile == tile)
            self->local_bytes += transfer->n_elements * size;
          else if (transfer->src_tile == tile)
            add_peer (&self->sent, transfer->dst_tile, transfer->n_elements * size);
          else if (transfer->dst_tile == tile)
            add_peer (&self->received, transfer->src_tile, transfer->n_elements * size);
        }
    }
}

static int
compare_tiles (gconstpointer first, gconstpointer second)
{
  const PsPeer *a = first;
  const PsPeer *b = second;

  return (a->tile > b->tile) - (a->tile < b->tile);
}

static int
compare_bytes (gconstpointer first, gconstpointer second)
{
  const PsPeer *a = first;
  const PsPeer *b = second;

  return (a->n_bytes < b->n_bytes) - (a->n_bytes > b->n_bytes);
}

/* Leaves one item for each tile. The sort is stable, so equal ones stay in order of tile. */
static void
merge (GArray *peers)
{
  PsPeer *items = (PsPeer *) peers->data;
  guint n_kept = 0;

  g_array_sort (peers, compare_tiles);
  for (guint i = 0; i < peers->len; i++)
    if (n_kept > 0 && items[n_kept - 1].tile == items[i].tile)
      items[n_kept - 1].n_bytes += items[i].n_bytes;
    else
      items[n_kept++] = items[i];

  g_array_set_size (peers, n_kept);
  g_array_sort (peers, compare_bytes);
}

static PsPeers *
finish (PsPeers *self)
{
  merge (self->received.peers);
  merge (self->sent.peers);

  return self;
}

PsPeers *
ps_peers_new_for_step (const PsProgram *program, guint32 step, guint32 tile)
{
  PsPeers *self = peers_new ();

  add_step (self, program, step, tile);
  return finish (self);
}

PsPeers *
ps_peers_new_for_scope (const PsProgram *program, PsScope scope, guint32 tile)
{
  PsPeers *self = peers_new ();

  for (guint32 step = 0; step < program->n_steps; step++)
    if (ps_scope_has_step (scope, program, step))
      add_step (self, program, step, tile);

  return finish (self);
}

void
ps_peers_free (PsPeers *peers)
{
  g_array_unref (peers->received.peers);
  g_array_unref (peers->sent.peers);
  g_free (peers);
}
