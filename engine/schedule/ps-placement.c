#include "engine/schedule/ps-placement.h"

#include <stdlib.h>

static guint32
count_field_slices (const PsTiling *tiling)
{
  guint32 count = 1;

  for (guint axis = PS_INDEX_FIELD; axis < PS_N_GRID_AXES; axis++)
    count *= tiling->n_parts[axis];

  return count;
}

/* For each slice in row-major order of (group, batch, field), its cell or PS_NONE. */
static guint32 *
list_cells (const PsTiling *tiling, guint32 *n_slices)
{
  guint32 *cells =
      g_new0 (guint32, (gsize) count_field_slices (tiling) * tiling->n_parts[PS_INDEX_GROUP]
                           * tiling->n_parts[PS_INDEX_BATCH]);
  guint32 n_known = 1;
  guint32 n_cells = 1;

  for (guint axis = PS_N_GRID_AXES; axis-- > 0;)
    {
      for (guint32 part = tiling->n_parts[axis]; part-- > 0;)
        {
          const guint32 span = tiling->span_of_part[axis][part];

          for (guint32 i = 0; i < n_known; i++)
            cells[part * n_known + i] =
                span == PS_NONE || cells[i] == PS_NONE ? PS_NONE : cells[i] + span * n_cells;
        }
      n_known *= tiling->n_parts[axis];
      n_cells *= tiling->slices.n_spans[axis];
    }

  *n_slices = n_known;
  return cells;
}

guint32 *
ps_placement_new_linear (const PsTiling *tiling)
{
  guint32 n_slices = 0;
  g_autofree guint32 *cells = list_cells (tiling, &n_slices);
  guint32 *tiles = g_new (guint32, tiling->n_cells);

  for (guint32 slice = 0; slice < n_slices; slice++)
    if (cells[slice] != PS_NONE)
      tiles[cells[slice]] = slice;

  return tiles;
}

/* A key is the elements that a tile holds, then the tile: tiles are offered in order of key. */
#define TILE_BITS 20
#define TILE_MASK ((1U << TILE_BITS) - 1)
#define TAKEN G_MAXUINT64

typedef struct
{
  const PsLayout *layout;
  guint64 *keys; /* by tile; TAKEN once it is */
  guint n_tiles;
  guint64 *offered; /* sorted, once a slice finds all that it reads on taken tiles */
  guint32 n_passed; /* of `offered`, known to be taken */
} Tiles;

static void
count_held (const PsCut *cut, gpointer user_data)
{
  const Tiles *tiles = user_data;

  tiles->keys[ps_cut_get_tile (cut, tiles->layout->pieces)] += cut->n_elements << TILE_BITS;
}

static int
compare_keys (const void *first, const void *second)
{
  const guint64 a = *(const guint64 *) first;
  const guint64 b = *(const guint64 *) second;

  return (a > b) - (a < b);
}

static void
tiles_init (Tiles *tiles, const PsFetch *fetch, guint n_tiles)
{
  const PsLayout *padded = fetch->dst;
  const guint64 group_size = padded->sizes.at[PS_INDEX_CHANNEL];
  const guint64 n_zeros = (padded->sizes.at[PS_INDEX_GROUP] * group_size - padded->n_channels)
                          * (padded->strides.at[PS_INDEX_GROUP] / group_size);

  *tiles = (Tiles){ .layout = fetch->src, .n_tiles = n_tiles, .keys = g_new (guint64, n_tiles) };
  for (guint32 tile = 0; tile < n_tiles; tile++)
    tiles->keys[tile] = tile == 0 ? n_zeros << TILE_BITS : tile;

  /* The source's own padding channels are not part of the input, nor is what a lens hides. */
  if (fetch->src->lens != NULL || ps_layout_has_padding (fetch->src))
    ps_cut_tensor (fetch->src, count_held, tiles);
  else
    for (guint32 i = 0; i < fetch->src->n_pieces; i++)
      tiles->keys[fetch->src->pieces[i].tile] += fetch->src->pieces[i].n_live << TILE_BITS;
}

static guint64
find_emptiest (Tiles *tiles)
{
  guint64 key = TAKEN;

  if (tiles->offered == NULL)
    {
      guint32 n_free = 0;

      tiles->offered = g_new0 (guint64, tiles->n_tiles);
      for (guint32 tile = 0; tile < tiles->n_tiles; tile++)
        if (tiles->keys[tile] != TAKEN)
          tiles->offered[n_free++] = tiles->keys[tile];
      qsort (tiles->offered, n_free, sizeof *tiles->offered, compare_keys);
    }

  while (key == TAKEN)
    key = tiles->keys[tiles->offered[tiles->n_passed++] & TILE_MASK];

  return key;
}

static guint32
take_tile (Tiles *tiles, const PsTransfer *transfers, guint32 n_transfers)
{
  guint64 best_key = TAKEN;
  guint64 best_count = 0;
  guint64 on_first_tile = 0; /* which can hold both elements and zeros */

  for (const PsTransfer *transfer = transfers; transfer < transfers + n_transfers; transfer++)
    {
      const guint64 key = tiles->keys[transfer->src_tile];
      guint64 count = transfer->n_elements;

      if (transfer->src_tile == 0)
        count = on_first_tile += count;
      if (key != TAKEN && (count > best_count || (count == best_count && key < best_key)))
        {
          best_key = key;
          best_count = count;
        }
    }

  if (best_key == TAKEN)
    best_key = find_emptiest (tiles);

  tiles->keys[best_key & TILE_MASK] = TAKEN;
  return best_key & TILE_MASK;
}

guint32 *
ps_placement_new_introspective (const PsTiling *tiling, const PsTraffic *traffic, guint n_tiles)
{
  const guint32 n_fields = count_field_slices (tiling);
  const guint32 n_batches = tiling->n_parts[PS_INDEX_BATCH];
  guint32 n_slices = 0;
  g_autofree guint32 *cells = list_cells (tiling, &n_slices);
  guint32 *placed = g_new (guint32, tiling->n_cells);
  Tiles tiles;

  tiles_init (&tiles, &traffic->fetch, n_tiles);

  /* Batch is outermost here, and a slice without taps still takes a tile. */
  for (guint32 batch = 0; batch < n_batches; batch++)
    for (guint32 group = 0; group < tiling->n_parts[PS_INDEX_GROUP]; group++)
      for (guint32 field = 0; field < n_fields; field++)
        {
          const guint32 cell = cells[(group * n_batches + batch) * n_fields + field];

          if (cell == PS_NONE)
            take_tile (&tiles, traffic->transfers, 0);
          else
            placed[cell] = take_tile (&tiles, &traffic->transfers[traffic->moves[cell].first],
                                      traffic->moves[cell].count);
        }

  g_free (tiles.keys);
  g_free (tiles.offered);
  return placed;
}
