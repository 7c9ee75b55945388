/* Appends variables and steps to a program. A function that returns a variable returns PS_NONE
 * when it sets the error. */

#pragma once

#include "engine/program/ps-program-private.h"

typedef struct
{
  PsProgram *program;
  GCancellable *cancellable;
  PsPassId pass; /* that new steps belong to, as is the stage */
  guint32 stage;
  struct
  {
    gsize variables, buffers, steps, moves, transfers, vertices;
  } capacity;
} PsBuilder;

void ps_builder_init (PsBuilder *builder, PsProgram *program, guint n_tiles,
                      GCancellable *cancellable);

/* The program takes over a layout, and returns it. It shares an array of vertex states. */
PsLayout *ps_builder_keep_layout (PsBuilder *builder, PsLayout *layout);
void ps_builder_keep_states (PsBuilder *builder, GPtrArray *states);

const PsLayout *ps_builder_get_layout (const PsBuilder *builder, guint32 variable);

/* The layout must be placed, and kept. */
guint32 ps_builder_add_variable (PsBuilder *builder, PsVariableKind kind, PsTensorId tensor,
                                 PsDType dtype, const PsLayout *layout);
guint32 ps_builder_add_clone (PsBuilder *builder, guint32 variable, PsDType dtype);
/* `n_elements` of `value`, on the tile of each cell of a variable. */
guint32 ps_builder_add_weights (PsBuilder *builder, guint32 variable, guint64 n_elements,
                                float value);
/* Laid out as a variable of the forward output's shape: 1 over each element's divisor. */
guint32 ps_builder_add_reciprocals (PsBuilder *builder, guint32 variable,
                                    const PsDivisors *divisors);

/* Makes a variable the home of one of the host's tensors. */
void ps_builder_publish (PsBuilder *builder, guint32 variable, PsTensorId tensor);

/* Moves and vertices join the last step. */
guint32 ps_builder_add_step (PsBuilder *builder, PsStepKind kind);

/* Returns the variable that the moves fill from `src`. The traffic's destination must be placed. */
guint32 ps_builder_add_moves (PsBuilder *builder, guint32 src, const PsTraffic *traffic);
/* The same, for traffic that has not been counted. */
guint32 ps_builder_fetch (PsBuilder *builder, guint32 src, const PsLayout *layout, GError **error);
/* A copy step. */
guint32 ps_builder_copy (PsBuilder *builder, guint32 src, const PsLayout *layout, GError **error);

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

/* A cast step, unless the variable has that type. */
guint32 ps_builder_cast (PsBuilder *builder, guint32 variable, PsDType dtype);
