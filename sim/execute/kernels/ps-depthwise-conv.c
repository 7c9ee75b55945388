/* DepthwiseConv: each tap adds weight × input to a float, and the sums are rounded at the end. */

#include "sim/execute/kernels/ps-kernels.h"

PS_INLINE void
clear (const PsSite *site)
{
  ps_lanes_store (site->call.partials, site->out, site->n, PS_DTYPE_FLOAT, ps_lanes_splat (0));
}

PS_INLINE void
accumulate (const PsSite *site)
{
  const guint32 *kernel_indices = site->call.taps->kernel_indices + site->first_entry;
  guint64 n_channels = ps_vertex_state_count_channels (site->call.vertex->state, site->dtype);
  PsLanes sum = ps_lanes_load (site->call.partials, site->out, site->n, PS_DTYPE_FLOAT);

  for (guint64 e = 0; e < site->n_entries; e++)
    sum += ps_site_load (site, PS_OPERAND_WEIGHTS, kernel_indices[e] * n_channels + site->channel)
           * ps_site_load (site, PS_OPERAND_IN, ps_site_tap (site, e));

  ps_lanes_store (site->call.partials, site->out, site->n, PS_DTYPE_FLOAT, sum);
}

PS_INLINE void
round_off (const PsSite *site)
{
  ps_site_store (site, ps_lanes_load (site->call.partials, site->out, site->n, PS_DTYPE_FLOAT));
}

static void
begin (const PsCall *call)
{
  ps_for_each_in_window (call, clear);
}

static void
run (const PsCall *call, PsSpan bundles)
{
  ps_for_each_bundled (call, bundles, PS_N_LANES, 0, accumulate);
}

static void
finish (const PsCall *call)
{
  ps_for_each_in_window (call, round_off);
}

const PsKernel PS_KERNEL (PS_CODELET_DEPTHWISE_CONV) = { begin, run, finish };
