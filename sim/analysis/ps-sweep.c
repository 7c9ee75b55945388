/* Plans and times every point in parallel, then marks where the plan changes. */

#include "config.h"

#include "sim/analysis/ps-sweep.h"

#include "engine/ps-error.h"

#include <glib/gi18n-lib.h>

#define PS_MAX_STAGES (2 * PS_MAX_RECIPE_STEPS)

/* Enough of a pass to tell whether another was lowered in the same way. */
typedef struct
{
  guint32 pass_rules; /* a bit for each rule that applied */
  guint32 stage_rules[PS_MAX_STAGES];
  PsPartition partitions[PS_MAX_STAGES];
} Outline;

typedef struct
{
  PsSweep *sweep;
  Outline (*outlines)[PS_N_PASSES]; /* for each point */
} Run;

static guint32
applied_rules (const PsDecisions *decisions)
{
  guint32 rules = 0;

  for (guint i = 0; i < decisions->n_items; i++)
    if (decisions->items[i].applied)
      rules |= 1U << decisions->items[i].rule;

  return rules;
}

static void
record_pass (const PsTiming *timing, PsPassId id, PsSweepPass *result, Outline *outline)
{
  const PsPass *pass = &timing->plan->passes[id];

  result->method = pass->method;
  result->n_dims = timing->plan->problem.n_dims;
  result->has_partition = pass->n_stages > 0;
  result->fits = timing->passes[id].memory.n_overfull_tiles == 0;
  result->uncalibrated = timing->passes[id].uncalibrated != 0;
  for (PsQuantity quantity = 0; quantity < PS_N_QUANTITIES; quantity++)
    result->quantities[quantity] = ps_timing_get_quantity (timing, id, quantity);

  outline->pass_rules = applied_rules (&pass->routes->decisions);
  for (guint s = 0; s < pass->n_stages; s++)
    {
      outline->stage_rules[s] = applied_rules (&pass->stages[s].decisions);
      outline->partitions[s] = pass->stages[s].choice.chosen.partition;
      result->partition = outline->partitions[s];
    }
}

static void
run_point (guint index, GCancellable *cancellable, gpointer data)
{
  const Run *run = data;
  const PsPhase phase = run->sweep->phase;
  PsSweepPoint *point = &run->sweep->points[index];
  g_autoptr (PsTiming) timing = NULL;
  g_autoptr (GError) error = NULL;
  PsProblem problem;

  point->passes[PS_PASS_FWD].requested = phase != PS_PHASE_BWD;
  point->passes[PS_PASS_BWD].requested = phase != PS_PHASE_FWD;

  if (ps_sweep_get_problem (run->sweep, index, &problem, &error))
    timing = ps_timing_new_for_problem (&problem, phase, cancellable, &error);
  if (timing == NULL)
    {
      point->error = g_strdup (error->message);
      return;
    }

  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    if (point->passes[id].requested)
      record_pass (timing, id, &point->passes[id], &run->outlines[index][id]);
}

static void
mark_plan_change (const Run *run, PsPassId id, guint earlier, guint point)
{
  PsSweepPass *pass = &run->sweep->points[point].passes[id];
  const Outline *before = &run->outlines[earlier][id];
  const Outline *after = &run->outlines[point][id];
  const PsSweepPass *earlier_pass = &run->sweep->points[earlier].passes[id];
  gboolean is_same = earlier_pass->method == pass->method && earlier_pass->n_dims == pass->n_dims;

  pass->changed_rules = before->pass_rules ^ after->pass_rules;
  for (guint s = 0; s < PS_MAX_STAGES; s++)
    {
      pass->changed_rules |= before->stage_rules[s] ^ after->stage_rules[s];
      is_same &= ps_partition_equal (&before->partitions[s], &after->partitions[s], pass->n_dims);
    }

  pass->plan_changed = !is_same || pass->changed_rules != 0;
}

static void
mark_plan_changes (const Run *run)
{
  const PsSweep *sweep = run->sweep;
  guint last_valid = PS_NONE;

  for (guint point = 0; point < sweep->n_points; point++)
    {
      if (ps_sweep_get_value_index (sweep, point, 0) == 0)
        last_valid = PS_NONE;
      if (sweep->points[point].error != NULL)
        continue;

      for (PsPassId id = 0; id < PS_N_PASSES && last_valid != PS_NONE; id++)
        mark_plan_change (run, id, last_valid, point);
      last_valid = point;
    }
}

static gboolean
count_points (PsSweepAxis *const *axes, guint n_axes, guint *n_points, GError **error)
{
  guint64 count = 1;

  for (guint i = 0; i < n_axes; i++)
    {
      for (guint j = 0; j < i; j++)
        if (axes[i]->field.key == axes[j]->field.key && axes[i]->field.dim == axes[j]->field.dim)
          {
            ps_set_error (error, PS_ERROR_VALUE,
                          N_ ("%s is varied twice. Give all its values in one list."),
                          axes[i]->key);
            return FALSE;
          }

      count *= axes[i]->n_values;
      if (count > PS_MAX_SWEEP_POINTS)
        {
          ps_set_error (error, PS_ERROR_LIMIT,
                        N_ ("The sweep has more than %u points, the most that it takes. Use larger "
                            "steps or vary fewer keys."),
                        PS_MAX_SWEEP_POINTS);
          return FALSE;
        }
    }

  *n_points = (guint) count;

  return TRUE;
}

PsSweep *
ps_sweep_new (const PsProblem *base, PsPhase phase, PsSweepAxis *const *axes, guint n_axes,
              PsJobProgressFunc progress, gpointer progress_data, GCancellable *cancellable,
              GError **error)
{
  guint n_points = 0;

  g_return_val_if_fail (n_axes > 0, NULL);

  if (!count_points (axes, n_axes, &n_points, error))
    return NULL;

  g_autoptr (PsSweep) sweep = g_new0 (PsSweep, 1);
  g_autofree Outline *outlines = g_new0 (Outline, (gsize) n_points * PS_N_PASSES);
  Run run = { sweep, (Outline (*)[PS_N_PASSES]) outlines };

  sweep->base = *base;
  sweep->phase = phase;
  sweep->n_points = n_points;
  sweep->points = g_new0 (PsSweepPoint, n_points);
  sweep->n_axes = n_axes;
  sweep->axes = g_new0 (PsSweepAxis *, n_axes);
  for (guint i = 0; i < n_axes; i++)
    {
      sweep->axes[i] = g_memdup2 (axes[i], sizeof (PsSweepAxis));
      sweep->axes[i]->key = g_strdup (axes[i]->key);
      sweep->axes[i]->values = g_strdupv (axes[i]->values);
    }

  if (!ps_jobs_run (n_points, run_point, &run, progress, progress_data, cancellable, error))
    return NULL;
  mark_plan_changes (&run);

  return g_steal_pointer (&sweep);
}

void
ps_sweep_free (PsSweep *sweep)
{
  for (guint i = 0; i < sweep->n_axes; i++)
    ps_sweep_axis_free (sweep->axes[i]);
  for (guint i = 0; i < sweep->n_points; i++)
    g_free (sweep->points[i].error);

  g_free (sweep->axes);
  g_free (sweep->points);
  g_free (sweep);
}

guint
ps_sweep_get_value_index (const PsSweep *sweep, guint point, guint axis)
{
  for (guint i = 0; i < axis; i++)
    point /= sweep->axes[i]->n_values;

  return point % sweep->axes[axis]->n_values;
}

static gboolean
set_field (const PsSweep *sweep, guint point, PsField field, PsProblem *problem, GError **error)
{
  for (guint i = 0; i < sweep->n_axes; i++)
    {
      const PsSweepAxis *axis = sweep->axes[i];

      if (axis->field.key == field.key && axis->field.dim == field.dim)
        return ps_problem_set_text (
            problem, field, axis->values[ps_sweep_get_value_index (sweep, point, i)], error);
    }

  return TRUE;
}

gboolean
ps_sweep_get_problem (const PsSweep *sweep, guint point, PsProblem *problem, GError **error)
{
  *problem = sweep->base;

  /* In the keys' own order, a whole shape before one of its dimensions, so that the order of the
   * axes does not matter. */
  for (PsKey key = 0; key < PS_N_KEYS; key++)
    for (gint dim = PS_ALL_DIMS; dim < PS_MAX_DIMS; dim++)
      if (!set_field (sweep, point, (PsField){ key, dim }, problem, error))
        return FALSE;

  return TRUE;
}
