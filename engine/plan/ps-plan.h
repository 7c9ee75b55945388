/* A problem, lowered. A plan is immutable and reference counted, so threads can share it. */

#pragma once

#include "engine/problem/ps-problem.h"
#include "engine/program/ps-program.h"
#include "engine/schedule/ps-decision.h"
#include "engine/search/ps-search.h"

typedef enum
{
  PS_METHOD_POOLING,
  PS_METHOD_REDUCTION,
  PS_METHOD_BROADCAST,
  PS_METHOD_CONVOLUTION,
} PsMethod;

typedef struct
{
  guint dim; /* as PopLibs numbers them: 0 is batch, then the field */
  guint64 factor;
} PsFlattenDim;

/* Part of a stage's tensor, after gathering and flattening. */
typedef struct
{
  PsSpan groups;
  PsSpan batch;
  PsSpan field[PS_MAX_DIMS];
} PsRegion;

typedef struct
{
  PsRegion slice;  /* the outputs that the partition gives the tile */
  PsRegion output; /* the bounding boxes of the slice's taps */
  PsRegion input;
} PsVertexRegions;

/* One run of the pooling planner, and the vertices that it led to. */
typedef struct
{
  PsRole role;
  PsSearchSpace space;
  PsChoice choice;
  PsSearchView view; /* the one that the chosen partition is of */
  guint n_flatten_dims;
  PsFlattenDim flatten_dims[PS_MAX_DIMS + 1];
  PsDecisions decisions;
  gboolean zero_required;

  guint32 compute_step;
  PsVertexRegions *regions; /* one for each vertex of that step */
  guint32 n_vertices;
  guint64 max_vertex_cycles;
  guint64 sum_vertex_cycles;
} PsStage;

#define PS_MAX_STAGES 2

typedef struct
{
  PsPassId id;
  /* Whether the phase asked for it. A forward pass is lowered regardless, because the gradient of
   * a maximum reads its output. */
  gboolean requested;
  PsMethod method;
  PsDecisions decisions;

  guint64 flops; /* PopLibs' figures, as are the perfect cycles */
  double perfect_cycles;
  guint64 n_taps; /* real ones, over all batch items and channels */

  guint n_stages; /* 0 unless the method is pooling */
  PsStage stages[PS_MAX_STAGES];

  PsRange steps;
  guint32 main_step; /* the compute step that does the method's own work */
} PsPass;

typedef struct
{
  PsProblem problem;
  PsPhase phase;
  PsShape input_shape;
  PsShape output_shape;
  guint64 n_empty_windows; /* output positions of one channel whose window is all padding */
  PsPass passes[PS_N_PASSES];
  PsProgram program;
} PsPlan;

/* Validates the problem first. Takes time in tiles and transfers, not in elements. */
PsPlan *ps_plan_new (const PsProblem *problem, PsPhase phase, GCancellable *cancellable,
                     GError **error);
PsPlan *ps_plan_ref (const PsPlan *plan);
void ps_plan_unref (PsPlan *plan);

/* NULL if no requested pass has a stage of that role. */
const PsStage *ps_plan_find_stage (const PsPlan *plan, PsRole role);
const PsShape *ps_plan_get_tensor_shape (const PsPlan *plan, PsTensorId tensor);

/* The sum over its stages; 0 for a method that has none. */
guint64 ps_pass_planner_cycles (const PsPass *pass);

const char *ps_method_to_string (PsMethod method);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsPlan, ps_plan_unref)
