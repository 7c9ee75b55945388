/* PopLibs' estimate for a pooling vertex. A worker's cost is linear in its rows, entries and
 * taps, so three totals stand for a worklist. The planner and the real vertex share the formula
 * and differ in what unpacking the vertex state costs. */

#pragma once

#include "engine/cost/ps-codelet.h"

#define PS_SUPERVISOR_CYCLES 13

PsWorkerCycles ps_worker_cycles (const PsVertexLoad *vertex, guint worker,
                                 const PsWorkerLoad *load);

static inline guint64
ps_worker_cycles_total (PsWorkerCycles cycles)
{
  return cycles.init + cycles.overhead + cycles.inner;
}

static inline guint64
ps_vertex_cycles_from_slowest (guint64 slowest_worker)
{
  return PS_SUPERVISOR_CYCLES + PS_N_WORKERS * slowest_worker;
}
