/* A model with each pool replaced by the fastest stock recipe that ONNX can express. For inference,
 * a pool may also go on from the output of a smaller pool of the same tensor. Cycles are simulated,
 * and so modelled. */

#pragma once

#include "engine/formats/onnx/ps-onnx-editor.h"
#include "sim/analysis/ps-jobs.h"
#include "sim/timing/ps-timing.h"

typedef struct
{
  gboolean is_planned; /* and so counted in the totals */
  guint64 cycles_before;
  guint64 cycles_after; /* without the shared steps */
  /* If it is replaced, those steps as one recipe. Where this is less, `cycles_after` is what the
   * new pools cost one by one. */
  guint64 recipe_cycles;
  PsUncalibrated uncalibrated;

  /* If the layer is replaced. The first steps may be shared: they give the output of `source`. */
  PsRecipe *recipe;
  guint n_shared_steps;
  guint source;

  PsMessage *obstacle; /* why it is kept; NULL if only because nothing is faster */
} PsLayerRewrite;

typedef struct
{
  const PsLayers *layers;
  PsSpan picked; /* the indices of those that were looked at */
  PsPhase phase;
  PsLayerRewrite *items; /* one for each of `layers` */

  guint n_replaced;
  guint64 cycles_before;
  guint64 cycles_after;
  PsUncalibrated uncalibrated;
  gboolean could_share;        /* were it for inference */
  const char *missing_weights; /* a file that the new model needs beside it, or NULL */

  PsOnnxEditor *editor;
} PsRewrite;

typedef struct
{
  const char *input;      /* the model's file */
  const char *output;     /* where it will be written, which is refused if that is the input */
  const PsLayers *layers; /* as loaded from `input`. One that has a recipe gets that one. */
  PsSpan picked;
  PsPhase phase;
  PsJobProgressFunc progress; /* may be NULL */
  gpointer progress_data;
} PsRewriteRequest;

/* Uses all cores, and writes nothing. A layer that cannot be replaced is no failure. */
PsRewrite *ps_rewrite_new (const PsRewriteRequest *request, GCancellable *cancellable,
                           GError **error);
void ps_rewrite_free (PsRewrite *rewrite);

/* The steps of a replaced layer that are not shared; none if it is the same as its source. */
PsRecipe ps_layer_rewrite_get_own_steps (const PsLayerRewrite *item);

/* Writes the new model of a PsRewrite. It is made to be given to ps_atomic_file_write(). */
gboolean ps_rewrite_write (GOutputStream *stream, gpointer rewrite, GCancellable *cancellable,
                           GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsRewrite, ps_rewrite_free)
