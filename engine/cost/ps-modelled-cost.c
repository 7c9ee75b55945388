#include "engine/cost/ps-modelled-cost.h"

#define START_CYCLES 12       /* a worker reads its state and finds its share */
#define COLUMN_CYCLES 8       /* starting and finishing one reduced or broadcast vector */
#define SCALE_RUN_CYCLES 10   /* fetching a divisor and the positions that it is for */
#define SCALE_VECTOR_CYCLES 2 /* a load and a store */

#define CONV_START_CYCLES 43
#define CONV_PARTIAL_CYCLES 4 /* clearing a vector's float partials, and storing the result */
#define CONV_ROW_CYCLES 15
#define CONV_ENTRY_CYCLES 23
#define CONV_WEIGHT_CYCLES 14 /* loading a vector of weights and filling the pipeline */
#define CONV_TAP_CYCLES 2     /* a multiply-accumulate beside its loads and store */

static guint64
worker_share (guint64 total, guint worker)
{
  return ps_span_length (ps_span_share (total, PS_N_WORKERS, worker));
}

PsWorkerCycles
ps_dense_worker_cycles (const PsDenseLoad *load, guint worker)
{
  const PsCodeletInfo *info = ps_codelet_get_info (load->codelet);
  const guint64 n_vectors =
      load->n_outer * ps_ceil_div (load->n_middle * load->n_inner, load->grain);
  PsWorkerCycles cycles = {
    .init = START_CYCLES,
    .inner = info->cost.next_vector * worker_share (n_vectors, worker),
  };

  if (info->form != PS_FORM_ELEMENTS)
    cycles.overhead =
        COLUMN_CYCLES
        * worker_share (load->n_outer * ps_ceil_div (load->n_inner, load->grain), worker);

  return cycles;
}

PsWorkerCycles
ps_convolution_worker_cycles (const PsVertexLoad *vertex, guint worker, const PsWorkerLoad *load)
{
  const guint64 n_vectors = vertex->n_groups * vertex->n_vectors;

  return (PsWorkerCycles){
    .init = CONV_START_CYCLES
            + CONV_PARTIAL_CYCLES * worker_share (vertex->init_info * n_vectors, worker),
    .overhead = CONV_ROW_CYCLES * load->n_rows
                + (CONV_ENTRY_CYCLES + CONV_WEIGHT_CYCLES * n_vectors) * load->n_entries,
    .inner = CONV_TAP_CYCLES * n_vectors * load->n_taps,
  };
}

PsWorkerCycles
ps_scaling_worker_cycles (const PsVertexLoad *vertex, guint worker, const PsWorkerLoad *load)
{
  const guint64 n_vectors = vertex->init_info * vertex->n_groups * vertex->n_vectors;

  return (PsWorkerCycles){
    .init = START_CYCLES,
    .overhead = SCALE_RUN_CYCLES * worker_share (vertex->n_scale_runs * vertex->n_groups, worker),
    .inner = SCALE_VECTOR_CYCLES * worker_share (n_vectors, worker),
  };
}
