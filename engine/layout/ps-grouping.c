/* A line is a box whose digits are dense, innermost first. Its grouping is what its leading run of
 * consecutive addresses and its longest run on one tile have in common. */

#include "engine/layout/ps-grouping.h"

#include "engine/layout/ps-cut.h"
#include "engine/layout/ps-lens.h"

typedef struct
{
  const PsLayout *layout;
  PsIndexMap map; /* from the view to the layout */
} Probe;

static void
probe_init (Probe *probe, const PsLayout *layout, const PsView *view)
{
  probe->layout = layout;
  probe->map.n_moves = 0;
  ps_index_map_append_inverse (&probe->map, &view->map);
  ps_index_map_append_map (&probe->map, &layout->map);
}

#define NO_ADDRESS G_MAXUINT64 /* of a constant */

static guint64
address_at (const Probe *probe, const PsBox *line, guint64 place)
{
  PsIndex index = { 0 };
  guint64 position = 0;

  for (const PsDigit *digit = line->digits; digit < line->digits + line->n_digits; digit++)
    index.at[digit->axis] += place / digit->dst_stride % digit->count * digit->step;
  ps_index_map_apply (&probe->map, &index);

  const PsLayout *layout = ps_lens_resolve (probe->layout, &index);

  if (layout == NULL)
    return NO_ADDRESS;

  for (guint axis = PS_INDEX_BATCH; axis < PS_INDEX_CHANNEL; axis++)
    position = position * layout->sizes.at[axis] + index.at[axis];

  const guint64 group_size = layout->sizes.at[PS_INDEX_CHANNEL];
  const guint64 group = index.at[PS_INDEX_GROUP];
  const guint64 n_real = MIN (group_size, layout->n_channels - group * group_size);

  return group * layout->strides.at[PS_INDEX_GROUP] + position * n_real
         + index.at[PS_INDEX_CHANNEL];
}

static guint64
leading_run (const Probe *probe, const PsBox *line, guint64 length)
{
  const guint64 first = address_at (probe, line, 0);
  guint64 run = 1;

  while (first != NO_ADDRESS && run < length && address_at (probe, line, run) == first + run)
    run++;

  return run;
}

static void
paint (guint32 *tiles, guint32 tile, const PsBlockDim *dims, guint n_dims)
{
  if (n_dims == 1)
    for (guint64 i = 0; i < dims->count; i++)
      tiles[i * dims->dst_stride] = tile;
  else
    for (guint64 i = 0; i < dims->count; i++)
      paint (tiles + i * dims->dst_stride, tile, dims + 1, n_dims - 1);
}

typedef struct
{
  const PsPiece *pieces;
  guint32 *tiles;
} Canvas;

static void
paint_cut (const PsCut *cut, gpointer user_data)
{
  const Canvas *canvas = user_data;

  paint (canvas->tiles + cut->dst_offset, ps_cut_get_tile (cut, canvas->pieces), cut->dims,
         cut->n_dims);
}

static guint64
longest_run_on_a_tile (const Probe *probe, PsBox line, guint64 length)
{
  g_autofree guint32 *tiles = g_new0 (guint32, length);
  Canvas canvas = { probe->layout->pieces, tiles };
  guint64 longest = 0;
  guint64 start = 0;

  ps_cut_box (probe->layout, &probe->map, &line, paint_cut, &canvas);
  for (guint64 i = 1; i < length; i++)
    if (tiles[i] != tiles[i - 1])
      {
        longest = MAX (longest, i - start);
        start = i;
      }

  return MAX (longest, length - start);
}

/* Of the line that `block` makes when it takes all of `steps`. */
static guint64
line_grouping (const Probe *probe, const PsBox *block, PsDigit steps)
{
  const guint64 full_length = steps.count * steps.dst_stride;
  PsBox line = *block;

  steps.count = MIN (steps.count, PS_MAX_GROUPING_LINE / steps.dst_stride);
  ps_box_add_digit (&line, steps);

  const guint64 length = steps.count * steps.dst_stride;
  const guint64 leading = leading_run (probe, &line, length);

  if (leading == 1)
    return 1;

  const guint64 grouping = ps_gcd (leading, longest_run_on_a_tile (probe, line, length));

  if (grouping == length)
    return full_length;

  return full_length % grouping == 0 ? grouping : 1;
}

guint64
ps_grouping_detect_channels (const PsLayout *layout, const PsView *view)
{
  Probe probe;

  probe_init (&probe, layout, view);
  return line_grouping (&probe, &(PsBox){ 0 },
                        (PsDigit){ PS_INDEX_CHANNEL, view->shape.channels, 1, 1 });
}

PsGroupedAxes
ps_grouping_detect_axes (const PsLayout *layout, const PsView *view)
{
  const PsIndex sizes = ps_index_sizes_of (&view->shape);
  PsIndex left = sizes;
  PsGroupedAxes grouped = { 0 };
  PsBox block = { 0 };
  guint64 block_size = 1;
  Probe probe;

  probe_init (&probe, layout, view);
  while (grouped.n_items < PS_MAX_GROUPED_AXES && 2 * block_size <= PS_MAX_GROUPING_LINE)
    {
      PsDigit best = { .count = 1 };

      for (guint axis = PS_INDEX_BATCH; axis < PS_N_INDEX_AXES; axis++)
        {
          if (left.at[axis] == 1)
            continue;

          PsDigit steps = { axis, left.at[axis], sizes.at[axis] / left.at[axis], block_size };
          const guint64 grouping = line_grouping (&probe, &block, steps);

          steps.count =
              grouping % block_size == 0 ? ps_gcd (grouping / block_size, steps.count) : 1;
          if (steps.count > best.count)
            best = steps;
        }

      if (best.count == 1)
        break;

      grouped.items[grouped.n_items++] = (PsGroupedAxis){ best.axis, best.count };
      ps_box_add_digit (&block, best);
      block_size *= best.count;
      left.at[best.axis] /= best.count;
    }

  return grouped;
}
