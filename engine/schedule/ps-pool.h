/* One pool of a recipe, as the scheduler's rules see it, and the rules that choose its route. */

#pragma once

#include "engine/recipe/ps-recipe.h"
#include "engine/schedule/ps-pass.h"
#include "engine/schedule/ps-tiling.h"

typedef struct
{
  guint recipe_step;
  gboolean is_local;
  gboolean has_direct_gradient;
  PsConvParams params; /* the problem's, as given */
  PsShape input_shape;
  PsShape output_shape;
  PsProblem problem; /* the step as a layer of its own */
} PsPool;

void ps_pool_init (PsPool *pool, const PsProblem *problem, const PsShapedRecipe *recipe,
                   guint step);

/* What the outputs of the forward parameters, gathered or not, are divided by to average them. */
PsDivisors ps_average_divisors (const PsProblem *problem, const PsConvParams *params);
guint64 ps_count_kernel_positions (const PsConvParams *params);
/* The output positions of one channel whose window is all padding. */
guint64 ps_count_empty_windows (const PsConvParams *params);

/* Each records a decision in the route, and returns whether its rule applies. */
gboolean ps_decide_whole_field (const PsPool *pool, PsPassId pass, PsRoute *route);
gboolean ps_decide_float_partials (const PsPool *pool, PsPassId pass, PsRoute *route);
gboolean ps_decide_scaled_gradient (const PsPool *pool, PsRoute *route);
gboolean ps_decide_convolution (const PsPool *pool, PsPassId pass, const PsCandidate *pooling,
                                const PsTiling *tiling, PsRoute *route);

/* Records whether a dimension's input is free of padding and truncation. */
gboolean ps_check_no_padding (PsDecision *decision, const PsConvParams *params, guint d);
