/* Blocks: a window of a*b as blocks of a, then b of those. PopLibs never splits a window among
 * tiles, so where outputs are few, this is what gives the idle tiles work. */

#include "engine/strategy/ps-site.h"

#include <math.h>

static guint
list_blocks (const PsSite *site, guint d, PsAxisSplit *splits)
{
  const PsWindowAxis *axis = &site->step->pool.axes[d];
  const gboolean is_single = site->output->field[d] == 1;
  const double root = sqrt (axis->kernel);
  guint32 sizes[PS_MAX_AXIS_SPLITS];
  const guint n_sizes =
      ps_list_divisors (is_single ? axis->kernel : (guint32) ps_gcd (axis->kernel, axis->stride),
                        root, sizes, G_N_ELEMENTS (sizes));
  guint n_splits = 0;

  for (guint i = 0; i < n_sizes; i++)
    if (sizes[i] < axis->kernel)
      splits[n_splits++] = (PsAxisSplit){ sizes[i], sizes[i], axis->kernel / sizes[i], 1 };

  /* A lone window that ends with the input can end in a short block. */
  if (is_single && n_splits < 2
      && (gint64) axis->kernel >= (gint64) site->input->field[d] + axis->pad_lower)
    {
      const guint32 size = (guint32) ceil (root);

      splits[n_splits++] =
          (PsAxisSplit){ size, size, (guint32) ps_ceil_div (axis->kernel, size), 1 };
    }

  return n_splits;
}

void
ps_propose_blocks (const PsSite *site)
{
  ps_site_split (site, list_blocks);
}
