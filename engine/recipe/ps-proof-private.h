/* What the parts of the proof share. Batch items and channels never mix, so an element is its
 * row-major index in the field. */

#pragma once

#include "engine/recipe/ps-proof.h"

#include <math.h>

/* A step, as what each element of its result reads. */
typedef struct
{
  PsOp op;
  guint64 operand[PS_MAX_DIMS]; /* sizes, which are 1 past the last dimension */
  guint64 result[PS_MAX_DIMS];
  PsWindowAxis axes[PS_MAX_DIMS]; /* pointwise unless it is a pool or a pad */
  guint order[PS_MAX_DIMS];       /* the operand's axis for each of the result's */
  PsPoolType type;                /* a sum unless it is a pool with a kernel above 1 */
  gboolean counts_padding;
  gboolean splits_ties; /* useScaledGradient */
  double factor;
  double filler; /* the value of an element that reads nothing */
} PsLink;

typedef struct
{
  PsLink layer;
  guint n_links;
  PsLink links[PS_MAX_RECIPE_STEPS];
} PsChain;

/* The elements `first + Σ i[d] * step[d]`, for each i[d] below count[d]. */
typedef struct
{
  guint64 first;
  guint64 count[PS_MAX_DIMS];
  guint64 step[PS_MAX_DIMS];
  guint64 n_taps;
  double divisor;     /* 1 unless it is an average */
  guint clipped_axes; /* a bit for each axis on which the window hangs over an end */
} PsWindow;

gboolean ps_chain_init (PsChain *chain, const PsProblem *problem, GError **error);
PsWindow ps_link_get_window (const PsLink *link, guint64 element);
/* Writes `n_taps` indices, in rising order. */
void ps_window_list (const PsWindow *window, guint64 *taps);

static inline guint64
ps_sizes_product (const guint64 *sizes, guint begin, guint end)
{
  guint64 product = 1;

  for (guint d = begin; d < end; d++)
    product *= sizes[d];

  return product;
}

static inline gboolean
ps_weights_agree (double found, double wanted)
{
  return fabs (found - wanted) <= PS_PROOF_TOLERANCE * fabs (wanted);
}

/* Takes `work` from what is left of PS_PROOF_MAX_WORK, or fails. */
gboolean ps_proof_spend (guint64 *budget, guint64 work, GError **error);

typedef enum
{
  PS_SURVEY_RIGHT,
  PS_SURVEY_OPEN, /* only the outputs one by one can tell */
  PS_SURVEY_WRONG,
} PsSurveyOutcome;

typedef struct
{
  PsSurveyOutcome outcome;
  guint64 suspect; /* an output that is wrong, or the likeliest to be */
  gboolean has_repeated_paths;
} PsSurvey;

/* Judges all outputs together, an axis at a time. */
gboolean ps_chain_survey (const PsChain *chain, gboolean with_gradient, guint64 *budget,
                          PsSurvey *survey, GError **error);

/* Judges one output of any recipe. The shapes are the layer's. */
gboolean ps_chain_examine (const PsChain *chain, const PsShape *input, const PsShape *output,
                           guint64 element, gboolean with_gradient, guint64 *budget, PsFlaw *flaw,
                           GError **error);
