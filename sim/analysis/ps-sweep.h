/* One problem, planned and timed at every combination of values of some of its keys. A point keeps
 * its figures and not its plan, so a sweep stays small. */

#pragma once

#include "engine/problem/ps-problem-keys.h"
#include "engine/ps-message.h"
#include "sim/analysis/ps-compare.h"
#include "sim/analysis/ps-jobs.h"

#define PS_MAX_SWEEP_POINTS 100000

typedef struct
{
  char *key; /* as it was given */
  PsField field;
  guint n_values;
  char **values; /* as a user would type them */
} PsSweepAxis;

/* `values` is a list such as "half,float" or "{2,2},{3,3}". Any item may be a range "FIRST:LAST" or
 * "FIRST:LAST:STEP", with its end included. Fails for an unknown key. */
PsSweepAxis *ps_sweep_axis_new (const char *key, const char *values, GError **error);
void ps_sweep_axis_free (PsSweepAxis *axis);

typedef struct
{
  gboolean requested;
  PsMethod method;
  gboolean has_stages;
  gboolean has_partition;
  guint n_dims;
  PsPartition partition; /* of the last stage, or the last of the sweep's `step` */
  guint64 step_cycles;   /* simulated, of the sweep's `step` */
  guint64 quantities[PS_N_QUANTITIES];
  gboolean fits; /* in tile memory */
  gboolean uncalibrated;
  /* The method, a rule's outcome or a partition differs from the last valid point before this one
   * along the first axis. */
  gboolean plan_changed;
  guint32 changed_rules; /* a bit for each PsRule whose outcome differs from that point's */
} PsSweepPass;

typedef struct
{
  PsMessage *error; /* why the point is invalid, or NULL */
  PsSweepPass passes[PS_N_PASSES];
} PsSweepPoint;

typedef struct
{
  PsProblem base;
  PsPhase phase;
  guint32 step; /* of the recipe, whose route and partition the points keep; or PS_NONE */
  guint n_axes;
  PsSweepAxis **axes;
  guint n_points;
  PsSweepPoint *points; /* the first axis varies fastest */
} PsSweep;

/* A sweep whose points are yet to be run. Copies the axes. Fails for too many points, or a key
 * given twice. */
PsSweep *ps_sweep_prepare (const PsProblem *base, PsPhase phase, guint32 step,
                           PsSweepAxis *const *axes, guint n_axes, GError **error);
/* Uses all cores, and fails only when cancelled; an invalid point is no failure. `progress`, which
 * may be NULL, may read the first `n_done` points. */
gboolean ps_sweep_run (PsSweep *sweep, PsJobProgressFunc progress, gpointer progress_data,
                       GCancellable *cancellable, GError **error);
/* Both, for no step in particular. */
PsSweep *ps_sweep_new (const PsProblem *base, PsPhase phase, PsSweepAxis *const *axes, guint n_axes,
                       PsJobProgressFunc progress, gpointer progress_data,
                       GCancellable *cancellable, GError **error);
void ps_sweep_free (PsSweep *sweep);

/* The index into an axis's values at a point. */
guint ps_sweep_get_value_index (const PsSweep *sweep, guint point, guint axis);
/* The problem at a point, not yet validated. Fails if a key cannot take its value. */
gboolean ps_sweep_get_problem (const PsSweep *sweep, guint point, PsProblem *problem,
                               GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsSweepAxis, ps_sweep_axis_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsSweep, ps_sweep_free)
