/* What the tiles do: the one form that every route lowers to.
 *
 * A variable is stored as buffers, each dense and on one tile. Steps run in order. An exchange or
 * copy step has moves, each of which fills one buffer through transfers from tiles, its own
 * included. Any other step has vertices, which touch only buffers on their own tile. Items refer
 * to each other by index into the program's arrays. */

#pragma once

#include "engine/layout/ps-block.h"
#include "engine/problem/ps-steps.h"
#include "engine/problem/ps-target.h"
#include "engine/program/ps-worklist.h"

/* The four tensors that the host sees. The values between a recipe's steps, and their gradients,
 * are numbered on from them: see ps_program_get_tensor(). */
typedef enum
{
  PS_TENSOR_INPUT,
  PS_TENSOR_OUTPUT,
  PS_TENSOR_GRAD_OUTPUT,
  PS_TENSOR_GRAD_INPUT,
} PsTensorId;
#define PS_N_TENSORS 4 /* the host's */
#define PS_MAX_TENSORS (PS_N_PASSES * (PS_MAX_RECIPE_STEPS + 1))

typedef enum
{
  PS_VARIABLE_TENSOR,    /* where one of the four tensors lives */
  PS_VARIABLE_TEMPORARY, /* a cast, scaled, rearranged or partial value */
  PS_VARIABLE_RECEIVED,  /* vertices' copies of what they read, halos included */
  PS_VARIABLE_CONSTANT,  /* set before the program starts */
} PsVariableKind;

typedef struct
{
  PsVariableKind kind;
  PsTensorId tensor; /* what it holds or derives from; its elements have that tensor's shape */
  PsDType dtype;
  PsRange buffers;
} PsVariable;

typedef struct
{
  guint32 variable;
  guint32 tile;
  guint64 n_elements; /* that offsets can address */
  /* Those that take tile memory. Fewer only where a linearly mapped output keeps what no vertex's
   * window took. */
  guint64 n_live;
} PsBuffer;

typedef struct
{
  guint32 src_variable; /* zeros for padding channels come from another, on tile 0 */
  guint32 dst_buffer;
  PsRange transfers;
} PsMove;

typedef struct
{
  PsCodelet codelet;
  guint32 tile;
  guint32 operands[PS_N_OPERANDS]; /* buffers, or PS_NONE */
  float scale;                     /* not yet rounded to the operands' type */
  const PsVertexState *state;      /* NULL unless the codelet has a worklist */
  guint64 n_outer;                 /* these three are for codelets without one */
  guint64 n_middle;
  guint64 n_inner;
  /* A reduction of what a tile already holds has only a stretch of [n_outer][n_middle][n_inner]:
   * its `in` lacks this many elements at the start, and this many at the end. */
  guint64 n_skipped;
  guint64 n_dropped;
  guint64 cycles; /* of the kind that ps_codelet_figure_kind() gives */
} PsVertex;

typedef enum
{
  PS_STEP_EXCHANGE, /* brings vertices what they read */
  PS_STEP_COPY,     /* puts a tensor into another layout */
  PS_STEP_CAST,
  PS_STEP_ZERO,
  PS_STEP_COMPUTE,
} PsStepKind;

typedef struct
{
  PsStepKind kind;
  PsPassId pass;
  guint recipe_step; /* that it belongs to */
  /* It does a pool's own work. A pass has at least one such step, and one for each pool. */
  gboolean is_main;
  guint32 stage;     /* among the pass's stages, or PS_NONE */
  PsRange moves;     /* at most one of moves and vertices is not empty */
  PsRange transfers; /* those of all its moves */
  PsRange vertices;  /* all of one codelet, in order of tile */
} PsStep;

typedef struct PsProgramLayout PsProgramLayout;

typedef struct
{
  PsRange steps;  /* none if it was not lowered */
  guint64 n_taps; /* real ones, of all its pools, without the halos that fused stages repeat */
} PsProgramPass;

typedef struct
{
  PsTarget target;
  guint n_tiles;
  PsProgramPass passes[PS_N_PASSES];

  guint n_tensors;
  PsValue values[PS_MAX_TENSORS];
  /* The variable that each tensor is, or is a view of; PS_NONE in a pass that was not lowered. */
  guint32 tensors[PS_MAX_TENSORS];

  guint32 n_variables;
  PsVariable *variables;
  guint32 n_buffers;
  PsBuffer *buffers;
  guint32 n_steps;
  PsStep *steps;
  guint32 n_moves;
  PsMove *moves;
  guint32 n_transfers;
  PsTransfer *transfers;
  guint32 n_vertices;
  PsVertex *vertices;

  PsProgramLayout *layout; /* private: the index maps behind the functions below */
} PsProgram;

/* Value i is the operand of a recipe's step i; in the backward pass, this gives its gradient. */
PsTensorId ps_program_get_tensor (const PsProgram *program, guint value, PsPassId pass);
/* And back. */
guint ps_program_get_tensor_value (const PsProgram *program, PsTensorId tensor);
PsPassId ps_tensor_id_get_pass (PsTensorId tensor);

/* The copies that make up a move's transfers. All functions here are safe from any thread. */
void ps_program_foreach_move_block (const PsProgram *program, const PsMove *move, PsBlockFunc func,
                                    gpointer user_data);

/* Where a tensor lives: the destination of each block is the host's row-major [N, C, field…]. */
void ps_program_foreach_tensor_block (const PsProgram *program, PsTensorId tensor, PsBlockFunc func,
                                      gpointer user_data);

/* The value at `offset` in a buffer of a constant, not yet rounded to its type. */
float ps_program_constant_value (const PsProgram *program, guint32 buffer, guint64 offset);

/* Which element of its variable's tensor is at `offset`. FALSE for a padding channel or a
 * constant. */
gboolean ps_program_identify (const PsProgram *program, guint32 buffer, guint64 offset,
                              PsElement *element);

/* Whether a buffer holds an element of its variable's tensor, and if so where. */
gboolean ps_program_buffer_holds (const PsProgram *program, guint32 buffer,
                                  const PsElement *element, guint64 *offset);

/* The buffer of `variable` that holds an element: the first, if several hold partial values or
 * copies of it. PS_NONE if none does. Constant time, except for a PS_VARIABLE_RECEIVED. */
guint32 ps_program_locate (const PsProgram *program, guint32 variable, const PsElement *element,
                           guint64 *offset);

/* The buffer that holds an element of a tensor, through any views. PS_NONE for a constant of a pad,
 * and for what a fused stage did not need to compute. */
guint32 ps_program_locate_in_tensor (const PsProgram *program, PsTensorId tensor,
                                     const PsElement *element, guint64 *offset);

/* The channel group that PopLibs would detect in a tensor. */
guint64 ps_program_detect_group (const PsProgram *program, PsTensorId tensor);

/* The vertex of a step that writes an element of the step's result, with the offset in its `out`.
 * NULL if none does, as for an output whose window is all padding. */
const PsVertex *ps_program_find_writer (const PsProgram *program, guint32 step,
                                        const PsElement *element, guint64 *offset);

/* What one output of a PS_FORM_REDUCE vertex combines: `count` elements of `in`, which may be none,
 * from `first` on and `n_inner` apart. */
typedef struct
{
  guint64 first;
  guint64 count;
  guint64 n_alike; /* outputs from this one on whose terms lie side by side with its own */
} PsReducedTerms;

PsReducedTerms ps_vertex_get_reduced_terms (const PsVertex *vertex, guint64 out);

/* A vertex's `cycles` are ps_vertex_cycles_from_slowest() of the largest of these. */
PsWorkerCycles ps_vertex_worker_cycles (const PsProgram *program, const PsVertex *vertex,
                                        guint worker);

/* Of a step whose vertices run that codelet. */
PsStepKind ps_step_kind_of_codelet (PsCodelet codelet);
const char *ps_step_kind_to_string (PsStepKind kind);

static inline PsDType
ps_program_buffer_dtype (const PsProgram *program, guint32 buffer)
{
  return program->variables[program->buffers[buffer].variable].dtype;
}
