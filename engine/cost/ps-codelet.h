/* The kernels that a program can run. All that the planner, the validator, the simulator and the
 * listing know of a codelet is its row in ps-codelet-rows.h. */

#pragma once

#include "engine/shape/ps-types.h"

typedef enum
{
#define PS_CODELET_ROW(id, ...) id,
#include "engine/cost/ps-codelet-rows.h"
#undef PS_CODELET_ROW
  PS_N_CODELETS,
} PsCodelet;

typedef enum
{
  PS_OPERAND_IN,
  PS_OPERAND_OUT,
  PS_OPERAND_LIKE_IN,  /* indexed as `in` is */
  PS_OPERAND_LIKE_OUT, /* indexed as `out` is */
  PS_OPERAND_WEIGHTS,
} PsOperand;
#define PS_N_OPERANDS 5

/* The loops around a codelet's arithmetic. The first two read a PsVertexState, and their operands
 * are [groups][window positions][chans_per_group]. */
typedef enum
{
  PS_FORM_WORKLIST,
  PS_FORM_SCALE_RUNS, /* in place, over the scale runs of the pooling vertex before it */
  PS_FORM_ELEMENTS,   /* n_inner elements, one by one */
  PS_FORM_REDUCE,     /* from [n_outer][n_middle][n_inner] to [n_outer][n_inner] */
  PS_FORM_BROADCAST,  /* the other way */
} PsCodeletForm;

/* Which of its form's offsets index an operand, and so how far the operand is reached. */
typedef enum
{
  PS_REACH_NONE, /* the codelet has no such operand */
  PS_REACH_IN,
  PS_REACH_OUT,
  PS_REACH_KERNEL, /* [an entry's kernel index][channel in its group] */
} PsReach;

/* How an output follows from its terms. Results are rounded to the operands' type after every
 * operation, except by PS_ARITHMETIC_ADD_IN_FLOAT. */
typedef enum
{
  PS_ARITHMETIC_ZERO,         /* it has no term */
  PS_ARITHMETIC_COPY,         /* one term, as it is */
  PS_ARITHMETIC_SCALE,        /* one term times the factor */
  PS_ARITHMETIC_SELECT,       /* the largest term */
  PS_ARITHMETIC_ADD,          /* the sum of each term times the factor */
  PS_ARITHMETIC_ADD_IN_FLOAT, /* the same, rounded once at the end */
  PS_ARITHMETIC_COUNT_TIES,   /* one over the number of terms equal to `like_out`; 0 for none */
} PsCodeletArithmetic;

/* What a term is multiplied by. */
typedef enum
{
  PS_FACTOR_NONE,
  PS_FACTOR_SCALE,   /* the vertex's `scale` */
  PS_FACTOR_WEIGHT,  /* an element of `weights` */
  PS_FACTOR_OPERAND, /* the element of `like_in` */
  PS_FACTOR_DIVISOR, /* one over the scale run's divisor, or 0 where that is 0 */
  PS_FACTOR_TIE,     /* 1 where `like_in` equals `like_out`, else 0 */
} PsCodeletFactor;

typedef struct
{
  PsCodelet codelet;
  PsFigureKind kind; /* PS_FIGURE_PLANNER selects the planner's unpack costs */
  guint64 n_groups;
  guint64 n_vectors; /* grains in a channel group */
  guint64 init_info;
  guint64 n_scale_runs;
} PsVertexLoad;

typedef struct
{
  guint64 n_rows;
  guint64 n_entries;
  guint64 n_taps;
} PsWorkerLoad;

/* In one worker's own cycles; the six share the tile, so each takes six tile cycles. */
typedef struct
{
  guint64 init;     /* starting, and initialising the output */
  guint64 overhead; /* rows, entries and loop set-up */
  guint64 inner;    /* the loop over taps */
} PsWorkerCycles;

/* Why Graphcore's published totals say nothing about a total. */
typedef enum
{
  PS_UNCALIBRATED_BROADCAST = 1 << 0,
  PS_UNCALIBRATED_CONVOLUTION = 1 << 1,
  PS_UNCALIBRATED_LINK = 1 << 2,
} PsUncalibrated;

/* A formula and the worker cycles that go into it. */
typedef struct
{
  /* For the forms with a state; the others share ps_dense_worker_cycles(). */
  PsWorkerCycles (*formula) (const PsVertexLoad *vertex, guint worker, const PsWorkerLoad *load);
  guint start;           /* more than MaxPooling takes, once for a worker that has rows */
  guint n_late_pointers; /* that such a worker also unpacks */
  guint next_group;
  guint first_vector;
  guint next_vector;
} PsCodeletCost;

/* Statements of pseudo-code: for each output at the start, for each term, and for each output at
 * the end. The first and the last may be NULL. */
typedef struct
{
  const char *begin;
  const char *each;
  const char *finish;
} PsCodeletCode;

typedef struct
{
  const char *name;  /* as JSON and PopLibs have it */
  const char *label; /* what it does; to be translated */
  PsCodeletForm form;
  PsReach reach[PS_N_OPERANDS];
  gboolean converts; /* `out` may have another type than the other operands */
  PsCodeletArithmetic arithmetic;
  PsCodeletFactor factor;
  PsFigureKind figure;         /* of its cycles */
  PsUncalibrated uncalibrated; /* 0 unless it makes a total uncalibrated */
  PsCodeletCost cost;
  const char *operand_names[PS_N_OPERANDS]; /* in pseudo-code, beyond `in` and `out` */
  PsCodeletCode code;
} PsCodeletInfo;

extern const PsCodeletInfo ps_codelet_table[PS_N_CODELETS];

static inline const PsCodeletInfo *
ps_codelet_get_info (PsCodelet codelet)
{
  return &ps_codelet_table[codelet];
}

static inline const char *
ps_codelet_to_string (PsCodelet codelet)
{
  return ps_codelet_get_info (codelet)->name;
}

static inline PsFigureKind
ps_codelet_figure_kind (PsCodelet codelet)
{
  return ps_codelet_get_info (codelet)->figure;
}

static inline gboolean
ps_codelet_walks_worklist (PsCodelet codelet)
{
  return ps_codelet_get_info (codelet)->form == PS_FORM_WORKLIST;
}

/* Whether its vertices have a PsVertexState. */
static inline gboolean
ps_codelet_has_state (PsCodelet codelet)
{
  return ps_codelet_walks_worklist (codelet)
         || ps_codelet_get_info (codelet)->form == PS_FORM_SCALE_RUNS;
}

static inline gboolean
ps_codelet_has_operand (PsCodelet codelet, PsOperand operand)
{
  return ps_codelet_get_info (codelet)->reach[operand] != PS_REACH_NONE;
}

/* Whether it keeps a float for each output while it walks its worklist. */
static inline gboolean
ps_codelet_has_partials (PsCodelet codelet)
{
  return ps_codelet_walks_worklist (codelet)
         && ps_codelet_get_info (codelet)->arithmetic == PS_ARITHMETIC_ADD_IN_FLOAT;
}

/* As its pseudo-code calls the operand. */
const char *ps_codelet_name_operand (PsCodelet codelet, PsOperand operand);
