#include "engine/cost/ps-modelled-cost.h"

#define START_CYCLES 12       /* a worker reads its state and finds its share */
#define COLUMN_CYCLES 8       /* starting and finishing one broadcast vector */
#define SCALE_RUN_CYCLES 10   /* fetching a divisor and the positions that it is for */
#define SCALE_VECTOR_CYCLES 2 /* a load and a store */

/* As in PopLibs' estimate for its strided reduction vertex. */
#define REDUCE_START_CYCLES 16
#define REDUCE_COLUMN_CYCLES 13 /* clearing, emptying and storing one vector of results */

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

/* A worker runs down whole columns, one vector wide. Where that would leave workers idle for long,
 * all share the rows, and a second pass combines their six results. */
static PsWorkerCycles
reduce_worker_cycles (const PsDenseLoad *load, guint worker)
{
  const guint64 width = ps_ceil_div (load->n_inner, load->grain);
  const guint64 n_columns = load->n_outer * width;
  const guint64 n_elements = load->n_outer * load->n_middle * load->n_inner - load->n_absent;
  const guint64 n_vectors = load->n_inner > load->grain
                                ? width * ps_ceil_div (n_elements, load->n_inner)
                                : ps_ceil_div (n_elements, load->grain);
  const guint64 depth = ps_ceil_div (n_vectors, n_columns);
  PsWorkerCycles ways[2][2]; /* by columns and by rows; for this worker and for the slowest */

  for (guint i = 0; i < 2; i++)
    {
      const guint whose = i == 0 ? worker : PS_N_WORKERS - 1;
      const guint64 n_own = worker_share (n_columns, whose);

      ways[0][i] =
          (PsWorkerCycles){ REDUCE_START_CYCLES, REDUCE_COLUMN_CYCLES * n_own, depth * n_own };
      ways[1][i] = (PsWorkerCycles){
        (guint64) 2 * REDUCE_START_CYCLES,
        REDUCE_COLUMN_CYCLES * (n_columns + n_own) + PS_N_WORKERS * n_own,
        worker_share (n_vectors, whose),
      };
    }

  return ways[ps_worker_cycles_total (ways[1][1]) < ps_worker_cycles_total (ways[0][1])][0];
}

PsWorkerCycles
ps_dense_worker_cycles (const PsDenseLoad *load, guint worker)
{
  const PsCodeletInfo *info = ps_codelet_get_info (load->codelet);

  if (info->form == PS_FORM_REDUCE)
    return reduce_worker_cycles (load, worker);

  const guint64 n_vectors =
      load->n_outer * ps_ceil_div (load->n_middle * load->n_inner, load->grain);
  PsWorkerCycles cycles = {
    .init = START_CYCLES,
    .inner = info->cost.next_vector * worker_share (n_vectors, worker),
  };

  if (info->form == PS_FORM_BROADCAST)
    cycles.overhead =
        COLUMN_CYCLES
        * worker_share (load->n_outer * ps_ceil_div (load->n_inner, load->grain), worker);

  return cycles;
}

guint64
ps_dense_load_cycles (const PsDenseLoad *load)
{
  /* Even shares leave the last worker one of the largest. */
  return ps_vertex_cycles_from_slowest (
      ps_worker_cycles_total (ps_dense_worker_cycles (load, PS_N_WORKERS - 1)));
}

guint64
ps_dense_start_cycles (void)
{
  return ps_vertex_cycles_from_slowest (START_CYCLES);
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
