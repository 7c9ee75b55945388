/* What the scheduler decided for one pass of a recipe: a route for each pool, and a stage for each
 * run of PopLibs' planner. */

#pragma once

#include "engine/layout/ps-block.h"
#include "engine/schedule/ps-decision.h"
#include "engine/search/ps-search.h"

typedef enum
{
  PS_METHOD_POOLING,
  PS_METHOD_REDUCTION,
  PS_METHOD_BROADCAST,
  PS_METHOD_CONVOLUTION,
  PS_METHOD_ELEMENTWISE, /* of a recipe without a pool */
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
  guint recipe_step;
  PsRole role;
  /* It shares one partition, and its tiles, with the stages of the pools that `local` joins it to.
   * Its choice counts as pinned, and its planner estimate leaves out the halo that it computes. */
  gboolean is_fused;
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

/* How one pool of the recipe is computed in a pass. Its stages are those with its step. */
typedef struct
{
  guint recipe_step;
  PsMethod method;
  PsDecisions decisions;
  guint32 main_step; /* of the program: where the method does its own work */
} PsRoute;

typedef struct
{
  PsPassId id;
  /* Whether the phase asked for it. A forward pass is lowered regardless, because the gradient of
   * a maximum reads its output. */
  gboolean requested;
  guint64 flops; /* PopLibs' figures for the plain layer, as are the perfect cycles */
  double perfect_cycles;

  /* Both in the order in which they run. Only the pooling method has stages. */
  guint n_routes;
  PsRoute *routes;
  guint n_stages;
  PsStage *stages;

  /* The main step with the slowest vertex, and its method: what to show until a step is chosen. */
  guint32 lead_step;
  PsMethod method;
} PsPass;

void ps_pass_clear (PsPass *pass);

/* Both are NULL if the step has none. */
const PsRoute *ps_pass_find_route (const PsPass *pass, guint recipe_step);
const PsStage *ps_pass_find_stage (const PsPass *pass, guint recipe_step, PsRole role);

/* The sum over its stages; 0 for a method that has none. */
guint64 ps_pass_planner_cycles (const PsPass *pass);

const char *ps_method_to_string (PsMethod method);
