/* Cascade and doubling: a maximum does not mind seeing an element twice, so smaller windows that
 * overlap can cover a window of any size. Its gradient does mind, so this is for inference. */

#include "engine/strategy/ps-site.h"

#include <math.h>

static guint
list_overlaps (const PsSite *site, guint d, PsAxisSplit *splits)
{
  const PsWindowAxis *axis = &site->step->pool.axes[d];
  const guint32 n_strides = axis->kernel / axis->stride;
  const guint32 root = (guint32) sqrt (n_strides);
  const guint32 taps[] = { root, root + 1, 2, n_strides };
  guint n_splits = 0;

  /* Each of the first windows starts on a stride, and reaches at least to the next tap. */
  for (guint i = 0; i < G_N_ELEMENTS (taps) && site->output->field[d] > 1; i++)
    if (taps[i] >= 2 && taps[i] <= n_strides)
      {
        const guint32 gap = n_strides / taps[i];
        const guint32 kernel = axis->kernel - (taps[i] - 1) * gap * axis->stride;

        if (kernel > gap * axis->stride)
          splits[n_splits++] = (PsAxisSplit){ kernel, axis->stride, taps[i], gap };
      }

  /* Two halves, with no gap to fold. */
  if (axis->stride == 1 && site->output->field[d] > 1)
    splits[n_splits++] =
        (PsAxisSplit){ axis->kernel / 2 + 1, 1, axis->kernel - axis->kernel / 2, 1 };

  return n_splits;
}

void
ps_propose_cascade (const PsSite *site)
{
  if (site->type == PS_POOL_MAX && site->proposer->phase == PS_PHASE_FWD)
    ps_site_split (site, list_overlaps);
}
