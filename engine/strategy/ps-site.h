/* What a strategy works with: one pool of a draft, and ways to replace it. */

#pragma once

#include "engine/strategy/ps-strategy.h"

typedef struct
{
  const PsProposer *proposer;
  PsStrategy strategy;
  const PsDraft *draft;
  const PsShapedRecipe *shaped;
  guint index;
  const PsRecipeStep *step;
  const PsShape *input;
  const PsShape *output;
  PsPoolType type;
} PsSite;

/* Proposes the draft with these steps for the pool. Transposes that meet become one. */
void ps_site_replace (const PsSite *site, const PsRecipeStep *steps, guint n_steps);

/* One axis of a window as two: the second takes `taps` of the first one's outputs, `gap` apart. */
typedef struct
{
  guint32 kernel; /* of the first; 1 leaves the whole axis to the second */
  guint32 stride; /* of the first */
  guint32 taps;   /* 1 leaves the whole axis to the first */
  guint32 gap;
} PsAxisSplit;

#define PS_MAX_AXIS_SPLITS 6

/* Lists at most PS_MAX_AXIS_SPLITS ways to split an axis that is not dilated, best first. */
typedef guint (*PsAxisSplitFunc) (const PsSite *site, guint d, PsAxisSplit *splits);

/* Proposes two pools for each way to give every axis whole to one of them, or to split it. With a
 * `func`, at least one axis is split. */
void ps_site_split (const PsSite *site, PsAxisSplitFunc func);

/* The divisors of `n` but 1, those nearest to `near` in ratio first. Returns at most `n_most`. */
guint ps_list_divisors (guint32 n, double near, guint32 *divisors, guint n_most);

/* A dilated pool as stock steps: an axis seen as [n / dilation, dilation] has its taps side by
 * side. Returns how many steps, or 0 if the pool has a stride there or too many dimensions. */
#define PS_MAX_FOLD_STEPS 5
guint ps_fold_dilation (const PsRecipeStep *pool, const PsShape *input, PsRecipeStep *steps);

/* One file each. */
void ps_propose_separate (const PsSite *site);
void ps_propose_blocks (const PsSite *site);
void ps_propose_strided_taps (const PsSite *site);
void ps_propose_cascade (const PsSite *site);
void ps_propose_orient (const PsSite *site);
void ps_propose_widen (const PsSite *site);
void ps_propose_options (const PsSite *site);
void ps_propose_fuse (const PsSite *site);
