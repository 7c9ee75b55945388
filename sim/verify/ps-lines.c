#include "sim/verify/ps-lines.h"

static gint64
count_outputs (const PsAxis *axis, gboolean ceil_mode)
{
  const gint64 size = (gint64) axis->size;
  const gint64 stride = (gint64) axis->stride;
  const gint64 extent = (gint64) ((axis->kernel - 1) * axis->dilation + 1);
  const gint64 slack = size + axis->pad_lower + axis->pad_upper - extent;
  const gint64 last = (slack + (ceil_mode ? stride - 1 : 0)) / stride;

  /* Ceil mode lets a last window overhang, unless it would start after the input. */
  if (ceil_mode && last * stride - axis->pad_lower >= size + MIN (axis->pad_upper, 0))
    return last;

  return last + 1;
}

/* How many of an output's kernel positions come before the input `index`. */
static gint64
count_before (const PsAxis *axis, guint64 output, gint64 index)
{
  const gint64 distance = index + axis->pad_lower - (gint64) (output * axis->stride);

  return distance <= 0 ? 0 : (gint64) MIN (ps_ceil_div (distance, axis->dilation), axis->kernel);
}

static void
find_lines (const PsAxis *axis, PsAxisPass *windows, PsAxisPass *readers)
{
  windows->step = axis->dilation;
  readers->step = axis->dilation / ps_gcd (axis->stride, axis->dilation);
  windows->lines = g_new0 (PsLine, windows->n_to);
  readers->lines = g_new0 (PsLine, readers->n_to);

  for (guint64 output = 0; output < windows->n_to; output++)
    {
      const gint64 begin = count_before (axis, output, 0);
      const gint64 end =
          count_before (axis, output, (gint64) axis->size + MIN (axis->pad_upper, 0));

      if (begin < end)
        windows->lines[output] =
            (PsLine){ output * axis->stride + begin * axis->dilation - axis->pad_lower,
                      end - begin };
    }

  /* Of the outputs whose extent covers an input, every `step`th has a tap there. */
  for (guint64 input = 0; input < axis->size; input++)
    {
      const gint64 stride = (gint64) axis->stride;
      const gint64 padded = (gint64) input + axis->pad_lower;
      const gint64 reach = (gint64) ((axis->kernel - 1) * axis->dilation);
      const gint64 last = MIN (padded / stride, (gint64) windows->n_to - 1);
      gint64 first = padded <= reach ? 0 : (padded - reach - 1) / stride + 1;

      if (padded < 0 || (gint64) input >= (gint64) axis->size + MIN (axis->pad_upper, 0))
        continue;

      while (first <= last && (guint64) (padded - first * stride) % axis->dilation != 0)
        first++;
      if (first <= last)
        readers->lines[input] = (PsLine){ first, (guint64) (last - first) / readers->step + 1 };
    }
}

/* Backwards, so that it can spread the divisors of the later axes in place. */
static void
spread_divisors (const PsProblem *pool, guint dim, const PsAxisPass *windows, guint64 n_later,
                 double *divisors)
{
  const PsAxis *axis = &pool->axes[dim];

  for (guint64 output = windows->n_to; output-- > 0;)
    {
      double factor = windows->lines[output].count;

      if (factor > 0 && pool->type != PS_POOL_AVG)
        factor = 1;
      else if (factor > 0 && pool->count_include_pad)
        factor = (double) count_before (axis, output, (gint64) axis->size + axis->pad_upper);

      for (guint64 i = 0; i < n_later; i++)
        divisors[output * n_later + i] = divisors[i] * factor;
    }
}

PsLines *
ps_lines_new (const PsProblem *pool, GCancellable *cancellable)
{
  PsLines *lines = g_new0 (PsLines, 1);
  guint64 n_outputs[PS_MAX_DIMS];
  guint64 field[PS_MAX_DIMS];
  gboolean is_done[PS_MAX_DIMS] = { FALSE };
  guint order[PS_MAX_DIMS];

  lines->n_dims = pool->n_dims;
  lines->sizes[0] = 1;
  for (guint d = 0; d < pool->n_dims; d++)
    {
      field[d] = pool->axes[d].size;
      n_outputs[d] = (guint64) count_outputs (&pool->axes[d], pool->ceil_mode);
      lines->sizes[0] *= field[d];
    }
  lines->largest_size = lines->sizes[0];

  /* Axes that shrink go first, so no plane on the way is larger than both the first and the last.
   */
  for (guint n = 0, turn = 0; n < pool->n_dims; turn++)
    {
      const guint d = turn % pool->n_dims;
      PsAxisPass *pass = &lines->windows[n];

      if (is_done[d] || (turn < pool->n_dims && n_outputs[d] > field[d]))
        continue;

      *pass = (PsAxisPass){ 1, field[d], n_outputs[d], 1, .cancellable = cancellable };
      for (guint other = 0; other < pool->n_dims; other++)
        if (other != d)
          *(other < d ? &pass->n_outer : &pass->n_inner) *= field[other];
      lines->readers[n] = (PsAxisPass){ pass->n_outer, pass->n_to, pass->n_from, pass->n_inner,
                                        .cancellable = cancellable };
      lines->sizes[n + 1] = pass->n_outer * pass->n_to * pass->n_inner;
      lines->largest_size = MAX (lines->largest_size, lines->sizes[n + 1]);
      field[d] = n_outputs[d];
      is_done[d] = TRUE;
      order[d] = n++;
    }

  guint64 n_later = 1;

  lines->divisors = g_new (double, lines->sizes[pool->n_dims]);
  lines->divisors[0] = 1;
  for (guint d = pool->n_dims; d-- > 0;)
    {
      find_lines (&pool->axes[d], &lines->windows[order[d]], &lines->readers[order[d]]);
      spread_divisors (pool, d, &lines->windows[order[d]], n_later, lines->divisors);
      n_later *= n_outputs[d];
    }

  return lines;
}

void
ps_lines_free (PsLines *lines)
{
  for (guint d = 0; d < lines->n_dims; d++)
    {
      g_free (lines->windows[d].lines);
      g_free (lines->readers[d].lines);
    }
  g_free (lines->divisors);
  g_free (lines);
}
