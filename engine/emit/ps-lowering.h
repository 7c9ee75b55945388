/* What the files of the lowering share. Each function that returns a variable appends the steps
 * that compute it, and returns PS_NONE when it sets the error. */

#pragma once

#include "engine/emit/ps-builder.h"
#include "engine/plan/ps-plan.h"
#include "engine/schedule/ps-tiling.h"

typedef struct
{
  const PsProblem *problem;
  PsPlan *plan;
  PsPass *pass;
  PsBuilder builder;
  PsConvParams params; /* the problem's, as given */
} PsLowering;

/* One run of the pooling planner. */
typedef struct
{
  PsRole role;
  PsCodelet codelet;
  PsConvParams params;
  guint32 in;
  guint32 like_in; /* PS_NONE if the codelet has no such operand, as is the next */
  guint32 like_out;
  PsTensorId result;
} PsStageRequest;

/* A stage's tensors and parameters as gathering and flattening leave them. */
typedef struct
{
  PsConvParams params;
  PsView in;
  PsView out;
  guint n_flatten_dims;
  PsFlattenDim flatten_dims[PS_MAX_DIMS + 1];
  PsDecisions decisions;
} PsStageView;

void ps_stage_view_init (PsStageView *view, const PsConvParams *params);
/* Brings the parameters up to date with `in`. */
void ps_stage_view_update (PsStageView *view);

/* Moves work into the channels, or out of them down to `width`. */
void ps_gather (PsStageView *view, guint64 width);
/* Fills a grain of channels from dimensions that the kernel does not act in. */
void ps_flatten (PsStageView *view, const PsLayout *layout, guint64 grain);

guint32 ps_lower_forward (PsLowering *lowering, GError **error);
guint32 ps_lower_backward (PsLowering *lowering, GError **error);
guint32 ps_lower_stage (PsLowering *lowering, const PsStageRequest *request, GError **error);
guint32 ps_lower_reduction (PsLowering *lowering, guint32 input, GError **error);
guint32 ps_lower_broadcast (PsLowering *lowering, guint32 gradient, GError **error);

/* The steps of a stage whose partition is chosen. With DepthwiseConv for its codelet, they are the
 * convolution that replaces it. Sets the stage's compute step and its vertex figures. */
guint32 ps_lower_vertices (PsLowering *lowering, const PsStageRequest *request,
                           const PsStageView *view, const PsTiling *tiling, PsStage *stage,
                           GError **error);

/* Each records a decision of the pass, and returns whether its rule applies. */
gboolean ps_decide_whole_field (PsLowering *lowering);
gboolean ps_decide_float_partials (PsLowering *lowering);
gboolean ps_decide_scaled_gradient (PsLowering *lowering);
gboolean ps_decide_convolution (PsLowering *lowering, const PsCandidate *pooling,
                                const PsTiling *tiling);

/* Records whether a dimension's input is free of padding and truncation. */
gboolean ps_check_no_padding (PsDecision *decision, const PsConvParams *params, guint d);

/* What the outputs of the forward parameters, gathered or not, are divided by to average them. */
PsDivisors ps_average_divisors (const PsProblem *problem, const PsConvParams *params);
guint64 ps_count_kernel_positions (const PsConvParams *params);
