/* One element followed through a whole recipe: what it is tied to in every value, and where each
 * step of a pass computes that. */

#pragma once

#include "sim/trace/ps-inspect.h"

/* A stage finds the tiles of no more tied elements than this. */
#define PS_MAX_TRACED_ELEMENTS 4096

typedef struct
{
  guint32 step;       /* of the program; it does a pool's own work, or is a stage */
  PsTensorId tensor;  /* that the step writes */
  const PsTies *ties; /* in that tensor */
  /* Of guint32, ascending: the tiles that compute them. Fused stages overlap, so an element may
   * have several. */
  GArray *tiles;
  gboolean has_all_tiles;
  PsElement element;       /* the first of the ties */
  PsElementRecord *record; /* of that element: its tile, worker and entries. NULL without ties */
} PsTraceStage;

typedef struct
{
  guint n_values;
  PsTies *values[PS_MAX_RECIPE_STEPS + 1]; /* value i is the operand of the recipe's step i */
  guint n_stages;
  PsTraceStage *stages; /* in the order in which they run */
} PsTrace;

/* `tensor` may be of either pass. The plan must outlive the trace. */
PsTrace *ps_trace_new (const PsPlan *plan, PsPassId pass, PsTensorId tensor,
                       const PsElement *element);
void ps_trace_free (PsTrace *trace);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsTrace, ps_trace_free)
