/* What the files that emit a recipe's steps share. A function that takes a `value` appends steps to
 * the program and replaces the value by their result. */

#pragma once

#include "engine/emit/ps-builder.h"
#include "engine/schedule/ps-stage.h"

typedef struct
{
  const PsProblem *problem;
  const PsShapedRecipe *recipe;
  PsPool *pools[PS_MAX_RECIPE_STEPS];        /* by step; NULL for one that is no pool */
  PsPlaced forward[PS_MAX_RECIPE_STEPS + 1]; /* each value of the forward pass */
  PsPass *pass;
  PsBuilder builder; /* its recipe step is the one that an error is about */
} PsLowering;

/* The tensor that a step yields in the pass: its result, or its operand's gradient. */
PsTensorId ps_lowering_get_result (const PsLowering *lowering, guint step);
/* Keeps a step's result for the host, for tracing, and for the backward pass. */
void ps_lowering_record (PsLowering *lowering, guint step, PsPlaced *value);
/* Opens a pool's route in the pass, and makes its step the current one. */
PsRoute *ps_lowering_add_route (PsLowering *lowering, const PsPool *pool);

/* Any step but a pool, or in the backward pass its gradient. */
gboolean ps_lower_simple_step (PsLowering *lowering, guint step, PsPlaced *value, GError **error);

/* `pools` are one pool, or those that `local` fuses, in the order in which the pass runs them. */
gboolean ps_lower_forward (PsLowering *lowering, const PsPool *const *pools, guint n_pools,
                           PsPlaced *value, GError **error);
gboolean ps_lower_backward (PsLowering *lowering, const PsPool *const *pools, guint n_pools,
                            PsPlaced *value, GError **error);

gboolean ps_lower_reduction (PsLowering *lowering, const PsPool *pool, PsRoute *route,
                             PsPlaced *value, GError **error);
gboolean ps_lower_broadcast (PsLowering *lowering, const PsPool *pool, PsRoute *route,
                             PsPlaced *value, GError **error);

/* Stages that share one exchange. */
typedef struct PsExchanged PsExchanged;

/* Schedules the stages on the layout of `value`, places them, and brings the first one that value
 * and all of them what they compare. */
PsExchanged *ps_lower_exchange (PsLowering *lowering, const PsPool *const *pools, guint n_pools,
                                PsRole role, PsPlaced *value, GError **error);
/* The vertices of the next of those stages, which read `value` where it lies. With a `route`, they
 * are its main step, or the convolution that takes their place. */
gboolean ps_lower_vertices (PsExchanged *self, PsRoute *route, PsPlaced *value, GError **error);
void ps_exchanged_free (PsExchanged *self);

/* Refuses a pool that is fused with another but would leave the pooling route. */
gboolean ps_refuse_fusion (PsMethod method, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsExchanged, ps_exchanged_free)
