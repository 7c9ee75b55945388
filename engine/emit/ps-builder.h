/* Appends variables and steps to a program. A function that returns a variable returns PS_NONE
 * when it sets the error. */

#pragma once

#include "engine/program/ps-program-private.h"

typedef struct
{
  PsProgram *program;
  GCancellable *cancellable;
  PsPassId pass; /* that new steps belong to, like the next two */
  guint32 stage;
  guint recipe_step;
  struct
  {
    gsize variables, buffers, steps, moves, transfers, vertices;
  } capacity;
} PsBuilder;

/* A value as it lies on the tiles: a variable, seen through the lenses of the views since. */
typedef struct
{
  guint32 variable;
  PsTensorId tensor;
  const PsLayout *layout; /* the variable's own, or a lens on it */
  gboolean is_transposed;
  gboolean has_fill;
  float fill; /* of every lens that has one */
} PsPlaced;

/* `values` are those of the recipe, from its input to its output. */
void ps_builder_init (PsBuilder *builder, PsProgram *program, const PsTarget *target,
                      const PsValue *values, guint n_values, GCancellable *cancellable);

/* Adding to a program cannot fail, so this comes first: whether there is memory for the work of
 * some pools, or of another step, and for some transfers. */
gboolean ps_builder_check_room (const PsBuilder *builder, guint n_pools, gsize n_transfers,
                                GError **error);

/* The program takes over a layout, and returns it. It shares an array of vertex states. */
PsLayout *ps_builder_keep_layout (PsBuilder *builder, PsLayout *layout);
void ps_builder_keep_states (PsBuilder *builder, GPtrArray *states);

const PsLayout *ps_builder_get_layout (const PsBuilder *builder, guint32 variable);

/* The layout must be placed, and kept. */
guint32 ps_builder_add_variable (PsBuilder *builder, PsVariableKind kind, PsTensorId tensor,
                                 PsDType dtype, const PsLayout *layout);
/* `n_elements` of `value`, on the tile of each cell of a variable. */
guint32 ps_builder_add_weights (PsBuilder *builder, guint32 variable, guint64 n_elements,
                                float value);
/* Stored as the value's variable is: 1 over the divisor of each of the value's elements. */
guint32 ps_builder_add_reciprocals (PsBuilder *builder, const PsPlaced *value,
                                    const PsDivisors *divisors);

/* Moves and vertices join the last step. */
guint32 ps_builder_add_step (PsBuilder *builder, PsStepKind kind);

/* Returns the variable that the moves fill from `src`. The traffic's destination must be placed. */
guint32 ps_builder_add_moves (PsBuilder *builder, const PsPlaced *src, const PsTraffic *traffic);
/* The same, for traffic that has not been counted. */
guint32 ps_builder_fetch (PsBuilder *builder, const PsPlaced *src, const PsLayout *layout,
                          GError **error);

/* The variables of a step's operands: vertex i has buffer i of each. */
typedef struct
{
  guint32 variables[PS_N_OPERANDS];
} PsOperands;

PsOperands ps_operands_new (guint32 in, guint32 out);

/* A vertex for each of `pieces` (NULL for the first ones), in order of tile, with codelet, tile and
 * operands set and a scale of 1. The caller sets the rest before it adds anything else. */
PsVertex *ps_builder_add_vertices (PsBuilder *builder, PsCodelet codelet,
                                   const PsOperands *operands, const guint32 *pieces,
                                   guint32 n_pieces);

/* Which piece of its variable a vertex writes. */
guint32 ps_builder_get_piece (const PsBuilder *builder, const PsVertex *vertex);

/* A step that applies a codelet to each element of operands that share a layout. */
void ps_builder_add_elementwise (PsBuilder *builder, PsCodelet codelet, const PsOperands *operands,
                                 float scale);

/* The rest work on whole values. Those that add steps replace `value` by their result. */

PsPlaced ps_builder_place (const PsBuilder *builder, guint32 variable);
PsDType ps_builder_get_dtype (const PsBuilder *builder, const PsPlaced *value);
/* Says which of the program's tensors the value is. */
void ps_builder_name (PsBuilder *builder, PsPlaced *value, PsTensorId tensor);

/* A copy step into a layout that is placed, and kept. */
gboolean ps_builder_copy (PsBuilder *builder, PsPlaced *value, const PsLayout *layout,
                          GError **error);
/* The same, into a linear layout. */
gboolean ps_builder_regroup (PsBuilder *builder, PsPlaced *value, guint64 chans_per_group,
                             GError **error);
/* The same, in the groups that the value has, and only if no copy could fill its layout: one with a
 * lens, or with a remainder beside its cells. */
gboolean ps_builder_settle (PsBuilder *builder, PsPlaced *value, GError **error);

/* Applies a codelet to each element where it lies, beneath the lenses. Their fill must be 0.
 * `factors` is the codelet's `like_in`, or PS_NONE. */
void ps_builder_map (PsBuilder *builder, PsPlaced *value, PsCodelet codelet, PsDType dtype,
                     guint32 factors, float scale);
/* Does nothing to a value of that type. */
gboolean ps_builder_cast (PsBuilder *builder, PsPlaced *value, PsDType dtype, GError **error);
