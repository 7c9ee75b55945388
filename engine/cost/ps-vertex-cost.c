#include "engine/cost/ps-vertex-cost.h"

typedef struct
{
  guint next_group;
  guint first_tap;
  guint next_tap;
} LoopCosts;

static const LoopCosts loop_costs[] = {
  [PS_CODELET_MAX_POOLING] = { 4, 4, 3 },
  [PS_CODELET_SUM_POOLING] = { 4, 5, 3 },
  [PS_CODELET_MAX_POOLING_GRAD] = { 6, 7, 5 },
  [PS_CODELET_MAX_POOLING_GRADIENT_SCALE] = { 4, 4, 3 },
};

PsWorkerCycles
ps_worker_cycles (const PsVertexLoad *vertex, guint worker, const PsWorkerLoad *load)
{
  const LoopCosts *loop = &loop_costs[vertex->codelet];
  const guint64 unpack_pointer = vertex->kind == PS_FIGURE_PLANNER ? 2 : 0;
  const guint64 unpack_list = vertex->kind == PS_FIGURE_PLANNER ? 2 : 5;
  const guint64 groups = vertex->n_groups;
  const guint64 share = vertex->init_info * vertex->n_vectors / PS_N_WORKERS;
  /* PopLibs subtracts unsigned, so a negative remainder gives every worker the extra vector. */
  const guint64 extra = worker < vertex->init_info - PS_N_WORKERS * share;
  PsWorkerCycles cycles = { .init = 24 + 2 * unpack_pointer + groups * (4 + share + extra) };

  if (load->n_rows == 0)
    return cycles;

  const guint64 entry = 23 + (groups - 1) * loop->next_group
                        + groups * (2 + vertex->n_vectors * (3 + loop->first_tap - loop->next_tap));

  cycles.overhead = 9 + 2 * unpack_list + 15 * load->n_rows + entry * load->n_entries;
  if (vertex->codelet == PS_CODELET_SUM_POOLING)
    cycles.overhead += 1;
  if (vertex->codelet == PS_CODELET_MAX_POOLING_GRAD)
    cycles.overhead += 6 + 2 * unpack_pointer;
  cycles.inner = groups * vertex->n_vectors * loop->next_tap * load->n_taps;

  return cycles;
}
