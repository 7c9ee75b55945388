/* A vertex's fields and worklist, decoded once for all the vertices that share them.
 *
 * Neighbouring entries of a row often add to the same outputs. They form a bundle, so that a kernel
 * keeps each partial result in a register across them. Every output still meets its taps in
 * worklist order. */

#pragma once

#include "engine/program/ps-validate.h"

/* Offsets and strides are in grains. */
typedef struct
{
  guint32 out_offset;
  guint32 n_taps; /* of each entry */
  guint32 first_entry;
  guint32 n_entries;
} PsBundle;

typedef struct
{
  guint64 n_bundles; /* those of all six workers, one worker after another */
  PsBundle *bundles;
  guint32 *in_offsets; /* by entry, as are the next */
  guint32 *kernel_indices;

  guint64 n_scale_runs;
  const PsScaleRun *scale_runs;

  PsWorklistReach reach; /* a malformed worklist gives no bundles */
} PsTapList;

/* Without `bundled`, bundle i is entry i alone. Borrows from the state. */
PsTapList *ps_tap_list_new (const PsVertexState *state, gboolean bundled);
void ps_tap_list_free (PsTapList *list);

/* Of the list and the worklist behind it, without expanding either. */
double ps_tap_list_estimate_bytes (const PsVertexState *state);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsTapList, ps_tap_list_free)
