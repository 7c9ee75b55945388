#include "config.h"

#include "engine/layout/ps-traffic.h"

#include "engine/layout/ps-tile-partials.h"
#include "engine/ps-alloc.h"
#include "engine/ps-error.h"

#include <glib/gi18n-lib.h>

#define MOVES_BETWEEN_CHECKS 64
#define USUAL_TRANSFERS_PER_MOVE 16

static void
fetch_init (PsFetch *fetch, const PsLayout *src, const PsLayout *dst, gboolean fills_padding)
{
  fetch->src = src;
  fetch->dst = dst;
  fetch->fills_padding = fills_padding;
  fetch->map.n_moves = 0;

  /* A linear part starts as a range of addresses on the channel axis, and is carried outwards. */
  PsIndexAxis from = PS_INDEX_CHANNEL;

  for (guint to = PS_INDEX_CHANNEL; dst->n_cells == 0 && to-- > 0;)
    if (dst->sizes.at[to] > 1)
      {
        ps_index_map_append (&fetch->map, (PsIndexMove){ PS_INDEX_MOVE_OUTER_TO_OUTER, from, to,
                                                         dst->sizes.at[from], 1 });
        from = to;
      }

  ps_index_map_append_map (&fetch->map, &dst->inverse);
  ps_index_map_append_map (&fetch->map, &src->map);
}

/* The first `n_channels` of each group of a cell, which is wanted from `dst_offset` on. */
static void
walk_cell (const PsFetch *fetch, const PsCell *cell, guint64 n_channels, guint64 dst_offset,
           PsCutFunc func, gpointer user_data)
{
  const PsLayout *dst = fetch->dst;
  guint64 stride = dst->sizes.at[PS_INDEX_CHANNEL];
  PsBox box;

  ps_box_init (&box);
  box.dst_offset = dst_offset;
  ps_box_add_digit (&box, (PsDigit){ PS_INDEX_CHANNEL, n_channels, 1, 1 });
  for (guint i = 0; i < dst->n_axes; i++)
    {
      const PsSpan span = cell->spans[dst->axes[i]];

      box.base.at[dst->axes[i]] = span.begin;
      ps_box_add_digit (&box, (PsDigit){ dst->axes[i], ps_span_length (span), 1, stride });
      stride *= ps_span_length (span);
    }

  ps_cut_box (fetch->src, &fetch->map, &box, func, user_data);
}

static void
walk_linear_part (const PsFetch *fetch, guint32 part, PsCutFunc func, gpointer user_data)
{
  PsBox box;

  ps_box_init (&box);
  box.base.at[PS_INDEX_CHANNEL] = ps_layout_get_part_span (fetch->dst, part).begin;
  ps_box_add_digit (&box, (PsDigit){ PS_INDEX_CHANNEL, fetch->dst->pieces[part].n_elements, 1, 1 });
  ps_cut_box (fetch->src, &fetch->map, &box, func, user_data);
}

void
ps_fetch_walk (const PsFetch *fetch, guint32 dst_piece, PsCutFunc func, gpointer user_data)
{
  const PsLayout *dst = fetch->dst;
  const guint64 group_size = dst->sizes.at[PS_INDEX_CHANNEL];
  const guint64 n_whole_groups = dst->n_channels / group_size;
  PsCell cell;

  if (dst->n_cells == 0)
    {
      walk_linear_part (fetch, dst_piece, func, user_data);
      return;
    }

  if (fetch->src->has_tile_partials && dst->slot_axes != 0)
    {
      ps_tile_partials_walk (fetch->src, dst, dst_piece, func, user_data);
      return;
    }

  ps_grid_get_cell (&dst->grid, dst_piece, &cell);

  const PsSpan groups = cell.spans[PS_INDEX_GROUP];

  if (groups.begin < n_whole_groups)
    {
      cell.spans[PS_INDEX_GROUP].end = MIN (groups.end, n_whole_groups);
      walk_cell (fetch, &cell, group_size, 0, func, user_data);
    }
  if (groups.end <= n_whole_groups)
    return;

  const guint64 n_real = dst->n_channels % group_size;
  const guint64 n_positions = ps_cell_count (&cell, PS_INDEX_BATCH, PS_INDEX_CHANNEL);
  const guint64 offset = (n_whole_groups - groups.begin) * n_positions * group_size;
  const PsBlockDim zeros[] = { { n_positions, 0, group_size }, { group_size - n_real, 0, 1 } };

  cell.spans[PS_INDEX_GROUP] = (PsSpan){ n_whole_groups, groups.end };
  walk_cell (fetch, &cell, n_real, offset, func, user_data);
  if (fetch->fills_padding)
    func (&(PsCut){ PS_PIECE_ZEROS, G_N_ELEMENTS (zeros), 0, offset + n_real, zeros,
                    n_positions * (group_size - n_real) },
          user_data);
}

typedef struct
{
  const PsPiece *pieces;
  PsTransfer *transfers;
  guint32 n_transfers;
  guint32 first;        /* of the move being counted */
  guint32 *latest;      /* by tile: one past its last transfer */
  guint32 latest_zeros; /* the same for each constant */
  guint32 latest_fill;
} Counter;

static void
count_cut (const PsCut *cut, gpointer user_data)
{
  Counter *counter = user_data;
  const PsBlockDim *inner = &cut->dims[cut->n_dims - 1];
  const guint64 n_elements = cut->n_elements;
  const guint64 n_runs =
      inner->src_stride <= 1 && inner->dst_stride == 1 ? n_elements / inner->count : n_elements;
  const gboolean is_constant = ps_cut_is_constant (cut);
  const guint32 tile = ps_cut_get_tile (cut, counter->pieces);
  guint32 *latest = !is_constant                  ? &counter->latest[tile]
                    : cut->piece == PS_PIECE_FILL ? &counter->latest_fill
                                                  : &counter->latest_zeros;

  if (*latest > counter->first)
    {
      PsTransfer *transfer = &counter->transfers[*latest - 1];

      transfer->n_elements += n_elements;
      transfer->n_runs += n_runs;
    }
  else
    {
      counter->transfers[counter->n_transfers++] =
          (PsTransfer){ tile, 0, n_elements, n_runs, is_constant };
      *latest = counter->n_transfers;
    }
}

static gboolean
repeats_previous (const PsSpan *spans, guint32 span)
{
  return span > 0 && spans[span].begin == spans[span - 1].begin
         && spans[span].end == spans[span - 1].end;
}

static gboolean
has_equal_cells (const PsLayout *layout)
{
  for (guint axis = 0; layout->overlaps && axis < PS_N_GRID_AXES; axis++)
    for (guint32 span = 0; span < layout->grid.n_spans[axis]; span++)
      if (repeats_previous (layout->grid.spans[axis], span))
        return TRUE;

  return FALSE;
}

/* An earlier cell with the same elements, or PS_NONE. */
static guint32
find_equal_cell (const PsGrid *grid, guint32 cell)
{
  guint32 stride = 1;

  for (guint axis = PS_N_GRID_AXES; axis-- > 0; stride *= grid->n_spans[axis])
    if (repeats_previous (grid->spans[axis], cell / stride % grid->n_spans[axis]))
      return cell - stride;

  return PS_NONE;
}

static void
repeat_move (Counter *counter, PsRange move)
{
  for (guint32 i = move.first; i < move.first + move.count; i++)
    {
      if (counter->transfers[i].delivery == PS_DELIVERY_SINGLE)
        counter->transfers[i].delivery = PS_DELIVERY_FIRST;

      counter->transfers[counter->n_transfers] = counter->transfers[i];
      counter->transfers[counter->n_transfers++].delivery = PS_DELIVERY_REPEAT;
    }
}

PsTraffic *
ps_traffic_new (const PsLayout *src, const PsLayout *dst, gboolean fills_padding, guint n_tiles,
                GCancellable *cancellable, GError **error)
{
  g_autoptr (PsTraffic) traffic = g_new0 (PsTraffic, 1);
  g_autofree guint32 *latest = g_new0 (guint32, n_tiles);
  Counter counter = { .pieces = src->pieces, .latest = latest };
  const gboolean multicasts = has_equal_cells (dst);
  gsize capacity = 0;

  fetch_init (&traffic->fetch, src, dst, fills_padding);
  traffic->n_moves = dst->grid.spans[PS_INDEX_GROUP] != NULL ? dst->n_cells : dst->n_parts;
  traffic->moves = g_new (PsRange, traffic->n_moves);

  for (guint32 piece = 0; piece < traffic->n_moves; piece++)
    {
      /* A move has at most one transfer from each tile, and one of each constant. */
      const gsize needed = (gsize) counter.n_transfers + n_tiles + 2;

      if (piece % MOVES_BETWEEN_CHECKS == 0
          && g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;
      if (needed > capacity)
        {
          capacity = 2 * needed + (gsize) USUAL_TRANSFERS_PER_MOVE * traffic->n_moves;
          if (!ps_alloc_check ((double) capacity * sizeof (PsTransfer), error))
            return NULL;

          counter.transfers = traffic->transfers =
              g_renew (PsTransfer, traffic->transfers, capacity);
        }

      counter.first = counter.n_transfers;

      const guint32 equal = multicasts ? find_equal_cell (&dst->grid, piece) : PS_NONE;

      if (equal != PS_NONE)
        repeat_move (&counter, traffic->moves[equal]);
      else
        ps_fetch_walk (&traffic->fetch, piece, count_cut, &counter);
      traffic->moves[piece] = (PsRange){ counter.first, counter.n_transfers - counter.first };

      if (counter.n_transfers > PS_MAX_TRANSFERS)
        {
          ps_set_error (
              error, PS_ERROR_LIMIT,
              N_ ("One exchange of this plan needs more than %d transfers between tiles, "
                  "which is Poolscope’s limit. Use fewer IPUs (numIPUs), or a layout with "
                  "more channels in a group."),
              PS_MAX_TRANSFERS);
          return NULL;
        }
    }

  traffic->n_transfers = counter.n_transfers;
  traffic->takes_zeros = counter.latest_zeros > 0;
  traffic->takes_fill = counter.latest_fill > 0;
  return g_steal_pointer (&traffic);
}

void
ps_traffic_free (PsTraffic *traffic)
{
  g_free (traffic->moves);
  g_free (traffic->transfers);
  g_free (traffic);
}
