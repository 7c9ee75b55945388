/* Whether a recipe computes its layer: for all finite inputs, in exact arithmetic, and without a
 * plan. docs/verification.md explains the method and its limits. */

#pragma once

#include "engine/problem/ps-problem.h"

#define PS_PROOF_TOLERANCE 1e-6     /* of a weight, relative */
#define PS_PROOF_MAX_WORK 100000000 /* taps followed in all */
#define PS_PROOF_MAX_CONE 4000000   /* taps behind one output, over all steps */
#define PS_PROOF_MAX_TIES 16        /* inputs whose every pattern of ties can be tried */
#define PS_MAX_FLAW_TAPS 4

typedef enum
{
  PS_FLAW_NONE,
  PS_FLAW_TAPS,      /* it lacks taps, has too many, or weighs them wrongly */
  PS_FLAW_CONSTANT,  /* `constant` reaches it, and should not */
  PS_FLAW_OPERATION, /* it adds where the layer takes a maximum, or the reverse */
  PS_FLAW_STRAY,     /* in a program: a wrong constant or unwritten memory reaches it */
} PsFlawKind;

/* What one element of a pass's source counts for: an input forward, and backward an output's
 * gradient. Under a maximum, a forward weight is 1 however often the tap occurs. */
typedef struct
{
  PsElement source;
  double found;  /* 0 if the tap is lacking; NaN if all that is known is that it is wrong */
  double wanted; /* 0 if it does not belong */
} PsFlawTap;

typedef struct
{
  PsFlawKind kind;
  PsPassId pass;
  PsElement element; /* of the pass's result: an output, or backward an input's gradient */
  guint64 n_wrong_taps;
  guint n_taps; /* the first of those; any that lack or do not belong come before the rest */
  PsFlawTap taps[PS_MAX_FLAW_TAPS];
  double constant;
  guint64 n_tied; /* a maximum's gradient: how many inputs tie when it goes wrong; otherwise 0 */
  gboolean is_in_program; /* the recipe is right, and the emitted program departs from it */
} PsFlaw;

/* Takes a valid problem. A wrong recipe is a result: `flaw` then has a kind. A forward flaw counts
 * in every phase, since the backward pass builds on the forward one. Fails if the recipe is
 * malformed, with PS_ERROR_LIMIT past the limits above, and with PS_ERROR_UNSUPPORTED for a recipe
 * that takes minima and that no probe shows wrong. */
gboolean ps_proof_check_recipe (const PsProblem *problem, PsPhase phase, PsFlaw *flaw,
                                GError **error);

/* TRUE only if the above would succeed and find no flaw. Quicker for a wrong recipe. */
gboolean ps_proof_accepts (const PsProblem *problem, PsPhase phase);

/* The pass in which the recipe is shown to be wrong. FALSE if it is right, or cannot be decided. */
gboolean ps_proof_refutes (const PsProblem *problem, PsPhase phase, PsPassId *pass);

/* Whether the recipe takes maxima and some input reaches an output by more than one path, right or
 * wrong as it may be otherwise. FALSE if it is malformed or past the limits. */
gboolean ps_proof_has_repeated_paths (const PsProblem *problem);

/* Counts a tap if its weight is wrong, and lists it if there is room. */
void ps_flaw_compare_tap (PsFlaw *flaw, const PsFlawTap *tap);

const char *ps_flaw_kind_to_string (PsFlawKind kind);
