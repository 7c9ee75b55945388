/* Symbolic layouts against the same maps applied to one element at a time. */

#include "engine/layout/ps-grouping.h"
#include "engine/layout/ps-traffic.h"

static guint64
pick (guint64 low, guint64 high)
{
  return (guint64) g_test_rand_int_range ((gint32) low, (gint32) high + 1);
}

static guint64
pick_factor (guint64 number)
{
  guint64 factor = pick (1, number);

  while (number % factor != 0)
    factor--;

  return factor;
}

static PsShape
random_shape (void)
{
  PsShape shape = { .n_dims = (guint) pick (1, 3), .batch = pick (1, 6), .channels = pick (1, 12) };

  for (guint d = 0; d < shape.n_dims; d++)
    shape.field[d] = pick (1, 24 / shape.n_dims);

  return shape;
}

/* A reshaped view, cut into even cells or mapped linearly. */
static PsLayout *
random_layout (const PsShape *shape)
{
  if (g_test_rand_bit ())
    return ps_layout_new_linear (shape, pick_factor (shape->channels), PS_DTYPE_HALF, 9);

  const PsIndexAxis last = PS_INDEX_FIELD + shape->n_dims - 1;
  g_auto (PsGrid) grid = { 0 };
  PsView view;

  ps_view_init (&view, shape);
  ps_view_move_outer (&view, PS_INDEX_BATCH, pick_factor (view.shape.batch), PS_INDEX_CHANNEL);
  ps_view_move_outer (&view, PS_INDEX_CHANNEL, pick_factor (view.shape.channels), last);
  ps_view_move_inner (&view, PS_INDEX_FIELD, pick_factor (view.shape.field[0]), PS_INDEX_CHANNEL);

  const guint64 group_size = pick (1, 8);
  PsIndex sizes = ps_index_sizes_of (&view.shape);
  PsIndex splits = { 0 };

  sizes.at[PS_INDEX_GROUP] = ps_ceil_div (view.shape.channels, group_size);
  for (guint axis = 0; axis < PS_N_GRID_AXES; axis++)
    splits.at[axis] = pick (1, MIN (3, sizes.at[axis]));
  ps_grid_init_even (&grid, &sizes, &splits);

  PsLayout *layout = ps_layout_new_cells (shape, &view, group_size, &grid);

  for (guint32 cell = 0; cell < layout->n_cells; cell++)
    layout->pieces[cell].tile = cell % 9;

  return layout;
}

typedef struct
{
  const PsFetch *fetch;
  guint32 piece;
  guint8 *n_writes;
  guint64 by_tile[9];
} Fill;

static void
check_cut (const PsCut *cut, gpointer user_data)
{
  Fill *fill = user_data;

  for (guint64 i = 0; i < cut->n_elements; i++)
    {
      guint64 src = cut->src_offset;
      guint64 dst = cut->dst_offset;
      guint64 rest = i;
      PsElement wanted;
      PsElement given;

      for (guint d = 0; d < cut->n_dims; rest /= cut->dims[d++].count)
        {
          src += rest % cut->dims[d].count * cut->dims[d].src_stride;
          dst += rest % cut->dims[d].count * cut->dims[d].dst_stride;
        }

      g_assert_cmpuint (dst, <, fill->fetch->dst->pieces[fill->piece].n_elements);
      fill->n_writes[dst]++;
      g_assert_cmpint (ps_layout_identify (fill->fetch->dst, fill->piece, dst, &wanted), ==,
                       cut->piece != PS_NONE);
      if (cut->piece == PS_NONE)
        continue;

      g_assert_true (ps_layout_identify (fill->fetch->src, cut->piece, src, &given));
      g_assert_cmpmem (&given, sizeof given, &wanted, sizeof wanted);
      fill->by_tile[fill->fetch->src->pieces[cut->piece].tile]++;
    }
}

static void
check_move (const PsTraffic *traffic, guint32 piece)
{
  const guint64 n_elements = traffic->fetch.dst->pieces[piece].n_elements;
  g_autofree guint8 *n_writes = g_new0 (guint8, n_elements);
  Fill fill = { &traffic->fetch, piece, n_writes };
  guint64 n_transferred = 0;

  ps_fetch_walk (&traffic->fetch, piece, check_cut, &fill);
  for (guint64 i = 0; i < n_elements; i++)
    g_assert_cmpuint (n_writes[i], ==, 1);

  for (guint32 i = 0; i < traffic->moves[piece].count; i++)
    {
      const PsTransfer *transfer = &traffic->transfers[traffic->moves[piece].first + i];

      n_transferred += transfer->n_elements;
      if (!transfer->is_constant)
        g_assert_cmpuint (transfer->n_elements, ==, fill.by_tile[transfer->src_tile]);
    }
  g_assert_cmpuint (n_transferred, ==, n_elements);
}

static void
test_a_move_brings_each_element_once (void)
{
  for (guint i = 0; i < 300; i++)
    {
      const PsShape shape = random_shape ();
      g_autoptr (PsLayout) src = random_layout (&shape);
      g_autoptr (PsLayout) dst = random_layout (&shape);
      g_autoptr (PsTraffic) traffic = ps_traffic_new (src, dst, TRUE, 9, NULL, NULL);

      g_assert_cmpuint (traffic->n_moves, ==, dst->n_pieces);
      for (guint32 piece = 0; piece < traffic->n_moves; piece++)
        check_move (traffic, piece);
    }
}

static void
test_locate_undoes_identify (void)
{
  for (guint i = 0; i < 100; i++)
    {
      const PsShape shape = random_shape ();
      g_autoptr (PsLayout) layout = random_layout (&shape);

      for (guint64 index = 0; index < ps_shape_count_elements (&shape); index++)
        {
          const PsElement element = ps_shape_element_at (&shape, index);
          guint64 offset = 0;
          const guint32 piece = ps_layout_locate (layout, &element, &offset);
          PsElement found;

          g_assert_true (ps_layout_identify (layout, piece, offset, &found));
          g_assert_cmpuint (ps_shape_index_of (&shape, &found), ==, index);
        }
    }
}

static void
test_linear_mapping_gives_a_tile_at_least_sixteen_grains (void)
{
  /* 200 halves are 50 grains: three tiles of 16, 17 and 17, although there are eight. */
  const PsShape shape = { .n_dims = 1, .batch = 1, .channels = 4, .field = { 50 } };
  g_autoptr (PsLayout) layout = ps_layout_new_linear (&shape, 4, PS_DTYPE_HALF, 8);

  g_assert_cmpuint (layout->n_pieces, ==, 3);
  g_assert_cmpuint (layout->pieces[0].n_elements, ==, 64);
  g_assert_cmpuint (layout->pieces[1].n_elements, ==, 68);
  g_assert_cmpuint (layout->pieces[2].n_elements, ==, 68);
}

static void
test_grouping_is_read_from_addresses_and_tiles (void)
{
  const PsShape shape = { .n_dims = 2, .batch = 1, .channels = 32, .field = { 16, 16 } };
  PsView view;

  ps_view_init (&view, &shape);
  for (guint64 group_size = 1; group_size <= 32; group_size *= 2)
    {
      g_autoptr (PsLayout) layout = ps_layout_new_linear (&shape, group_size, PS_DTYPE_HALF, 64);
      const PsGroupedAxes grouped = ps_grouping_detect_axes (layout, &view);

      g_assert_cmpuint (ps_grouping_detect_channels (layout, &view), ==, group_size);
      g_assert_cmpint (grouped.items[0].axis, ==,
                       group_size > 1 ? PS_INDEX_CHANNEL : PS_INDEX_FIELD + 1);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/layout/move-brings-each-element-once", test_a_move_brings_each_element_once);
  g_test_add_func ("/layout/locate-undoes-identify", test_locate_undoes_identify);
  g_test_add_func ("/layout/linear-mapping",
                   test_linear_mapping_gives_a_tile_at_least_sixteen_grains);
  g_test_add_func ("/layout/grouping", test_grouping_is_read_from_addresses_and_tiles);

  return g_test_run ();
}
