/* The state of a pooling vertex. Vertices whose slices have the same shape share one PsVertexState.
 * Its cycles come from totals, so planning never spells out a worklist: that happens on first use.
 * Fields that are 16-bit on the IPU are wide here. */

#pragma once

#include "engine/cost/ps-vertex-cost.h"

/* Tap i adds input position `in_base + in_offset + i * in_stride_d / V` to output position
 * `out_base + out_offset + i * out_stride_d / V`, V being `chans_per_group_dm1 + 1`. */
typedef struct
{
  guint64 out_offset;
  gint64 in_offset;
  guint64 count_m1;
  guint64 kernel_index; /* row-major; not part of PopLibs' worklist */
} PsWorkEntry;

typedef struct
{
  guint64 out_base;
  guint64 in_base;
  guint64 first_entry;
  guint64 n_entries;
} PsWorkRow;

/* Consecutive output positions that share a divisor. */
typedef struct
{
  PsSpan positions;
  guint64 divisor;
} PsScaleRun;

typedef struct
{
  guint64 start_pos[PS_N_WORKERS]; /* the running total of rows after each worker */
  guint64 n_rows;
  PsWorkRow *rows;
  guint64 n_entries;
  PsWorkEntry *entries;
  guint64 n_scale_runs; /* 0 unless the vertex is followed by SelectiveScaling */
  PsScaleRun *scale_runs;
} PsWorklist;

typedef struct
{
  guint64 init_info;
  guint64 n_chan_groups_m1;
  guint64 chans_per_group_dm1;
  guint64 in_stride_d;
  guint64 out_stride_d;
  guint64 in_slice_size;
  guint64 out_slice_size;
  PsWorkerLoad workers[PS_N_WORKERS];
  guint64 n_scale_runs; /* as in the worklist, but without expanding it */
} PsVertexState;

/* Lent by the plan; safe from any thread. Takes time and memory in the state's entries. */
const PsWorklist *ps_vertex_state_get_worklist (const PsVertexState *state);

/* The largest value that PopLibs would store in one of the vertex's 16-bit fields. */
guint64 ps_vertex_state_largest_field (const PsVertexState *state);

/* What the fields and worklists take in tile memory, at PopLibs' widths. */
guint64 ps_vertex_state_size_bytes (const PsVertexState *state);
