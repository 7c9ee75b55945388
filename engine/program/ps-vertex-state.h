/* The making of a PsVertexState from the shape of a slice. Private to the engine. */

#pragma once

#include "engine/program/ps-divisors.h"

typedef struct
{
  PsSpan slice;
  PsSpan output; /* the bounding boxes of the slice's taps */
  PsSpan input;
} PsSliceAxis;

typedef struct
{
  PsConvParams params;
  gboolean divides;
  PsDivisors divisors;
  guint64 chans_per_group;
  guint64 n_groups;
  guint64 batch;
  PsSliceAxis axes[PS_MAX_DIMS];
} PsVertexSlice;

typedef struct
{
  PsVertexState state; /* first, so that either leads to the other */
  PsVertexSlice slice;
  guint64 divisor;      /* that all outputs share, or 1 if they share none */
  PsWorklist *worklist; /* once it is asked for */
} PsSliceState;

PsSliceState *ps_slice_state_new (const PsVertexSlice *slice);
void ps_slice_state_free (PsSliceState *self);

/* For a codelet with a worklist, and SelectiveScaling. */
PsWorkerCycles ps_vertex_state_worker_cycles (const PsVertexState *state, PsCodelet codelet,
                                              guint worker);
guint64 ps_vertex_state_cycles (const PsVertexState *state, PsCodelet codelet);

/* A stretch of a worker's share that does not wrap in the last dimension. */
typedef struct
{
  guint64 batch;              /* within the slice */
  guint64 outer[PS_MAX_DIMS]; /* outputs of the stage, as is `last` */
  PsSpan last;
} PsSliceRow;

PsSpan ps_slice_worker_share (const PsVertexSlice *slice, guint worker);
/* Takes the first row off a share. FALSE once it is empty. */
gboolean ps_slice_take_row (const PsVertexSlice *slice, PsSpan *share, PsSliceRow *row);

void ps_worklist_free (PsWorklist *worklist);
