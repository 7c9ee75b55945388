#include "engine/cost/ps-vertex-cost.h"

PsWorkerCycles
ps_worker_cycles (const PsVertexLoad *vertex, guint worker, const PsWorkerLoad *load)
{
  const PsCodeletCost *loop = &ps_codelet_get_info (vertex->codelet)->cost;
  const guint64 unpack_pointer = vertex->kind == PS_FIGURE_PLANNER ? 2 : 0;
  const guint64 unpack_list = vertex->kind == PS_FIGURE_PLANNER ? 2 : 5;
  const guint64 groups = vertex->n_groups;
  const guint64 share = vertex->init_info * vertex->n_vectors / PS_N_WORKERS;
  /* PopLibs subtracts unsigned, so a negative remainder gives every worker the extra vector. */
  const guint64 extra = worker < vertex->init_info - PS_N_WORKERS * share;
  PsWorkerCycles cycles = { .init = 24 + 2 * unpack_pointer + groups * (4 + share + extra) };

  if (load->n_rows == 0)
    return cycles;

  const guint64 entry =
      23 + (groups - 1) * loop->next_group
      + groups * (2 + vertex->n_vectors * (3 + loop->first_vector - loop->next_vector));

  cycles.overhead = 9 + loop->start + loop->n_late_pointers * unpack_pointer + 2 * unpack_list
                    + 15 * load->n_rows + entry * load->n_entries;
  cycles.inner = groups * vertex->n_vectors * loop->next_vector * load->n_taps;

  return cycles;
}
