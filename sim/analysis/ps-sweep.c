/* Plans and times every point in parallel, and marks in their order where the plan changes. */

#include "config.h"

#include "sim/analysis/ps-sweep.h"

#include "engine/ps-error.h"

#include <glib/gi18n-lib.h>

/* Enough of a pass to tell whether another was lowered in the same way. */
typedef struct
{
  guint32 route_rules; /* a bit for each rule that applied */
  guint32 stage_rules[PS_N_ROLES];
  GArray *choices; /* of guint64: each route's method, and each stage's rules and partition */
} Outline;

typedef struct
{
  PsSweep *sweep;
  Outline (*outlines)[PS_N_PASSES]; /* for each point, until the next valid one is marked */
  guint n_marked;
  guint32 last_valid; /* among those, or PS_NONE */
  PsJobProgressFunc progress;
  gpointer progress_data;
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
outline_pass (const PsPass *pass, Outline *outline)
{
  outline->choices = g_array_new (FALSE, FALSE, sizeof (guint64));

  for (const PsRoute *route = pass->routes; route < pass->routes + pass->n_routes; route++)
    {
      const guint64 choices[] = { route->method, applied_rules (&route->decisions) };

      outline->route_rules |= applied_rules (&route->decisions);
      g_array_append_vals (outline->choices, choices, G_N_ELEMENTS (choices));
    }

  for (const PsStage *stage = pass->stages; stage < pass->stages + pass->n_stages; stage++)
    {
      const PsPartition *partition = &stage->choice.chosen.partition;
      const guint64 choices[] = { applied_rules (&stage->decisions), partition->chans_per_group,
                                  partition->chan_groups, partition->batch,
                                  partition->use_grouped_width };

      outline->stage_rules[stage->role] |= applied_rules (&stage->decisions);
      g_array_append_vals (outline->choices, choices, G_N_ELEMENTS (choices));
      g_array_append_vals (outline->choices, partition->field, stage->view.params.n_dims);
    }
}

static void
record_pass (const PsTiming *timing, PsPassId id, guint32 step, PsSweepPass *result)
{
  const PsPass *pass = &timing->plan->passes[id];

  result->method = pass->method;
  result->has_stages = pass->n_stages > 0;
  result->fits = timing->passes[id].memory.n_overfull_tiles == 0;
  result->uncalibrated = timing->passes[id].uncalibrated != 0;
  for (PsQuantity quantity = 0; quantity < PS_N_QUANTITIES; quantity++)
    result->quantities[quantity] = ps_timing_get_quantity (timing, id, quantity);

  if (step != PS_NONE)
    {
      const PsRoute *route = ps_pass_find_route (pass, step);

      result->method = route != NULL ? route->method : PS_METHOD_ELEMENTWISE;
      result->step_cycles = timing->passes[id].recipe_step_cycles[step];
    }

  for (const PsStage *stage = pass->stages; stage < pass->stages + pass->n_stages; stage++)
    if (step == PS_NONE || step == stage->recipe_step)
      {
        result->has_partition = TRUE;
        result->n_dims = stage->view.params.n_dims;
        result->partition = stage->choice.chosen.partition;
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
      point->error = ps_message_from_error (error);
      return;
    }

  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    if (point->passes[id].requested)
      {
        record_pass (timing, id, run->sweep->step, &point->passes[id]);
        outline_pass (&timing->plan->passes[id], &run->outlines[index][id]);
      }
}

static void
mark_plan_change (const Outline *before, const Outline *after, PsSweepPass *pass)
{
  pass->changed_rules = before->route_rules ^ after->route_rules;
  for (PsRole role = 0; role < PS_N_ROLES; role++)
    pass->changed_rules |= before->stage_rules[role] ^ after->stage_rules[role];

  pass->plan_changed = before->choices->len != after->choices->len
                       || (after->choices->len > 0
                           && memcmp (before->choices->data, after->choices->data,
                                      after->choices->len * sizeof (guint64))
                                  != 0);
}

static void
drop_outlines (Run *run, guint32 point)
{
  for (PsPassId id = 0; point != PS_NONE && id < PS_N_PASSES; id++)
    g_clear_pointer (&run->outlines[point][id].choices, g_array_unref);
}

static void
on_points_done (guint n_done, guint n_points, gpointer data)
{
  Run *run = data;
  const guint row_length = run->sweep->axes[0]->n_values;

  for (; run->n_marked < n_done; run->n_marked++)
    {
      PsSweepPoint *point = &run->sweep->points[run->n_marked];
      const gboolean follows_one =
          run->last_valid != PS_NONE && run->last_valid / row_length == run->n_marked / row_length;

      if (point->error != NULL)
        continue;

      for (PsPassId id = 0; id < PS_N_PASSES && follows_one; id++)
        if (point->passes[id].requested)
          mark_plan_change (&run->outlines[run->last_valid][id], &run->outlines[run->n_marked][id],
                            &point->passes[id]);
      drop_outlines (run, run->last_valid);
      run->last_valid = run->n_marked;
    }

  if (run->progress != NULL)
    run->progress (n_done, n_points, run->progress_data);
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
ps_sweep_prepare (const PsProblem *base, PsPhase phase, guint32 step, PsSweepAxis *const *axes,
                  guint n_axes, GError **error)
{
  guint n_points = 0;

  g_return_val_if_fail (n_axes > 0, NULL);

  if (!count_points (axes, n_axes, &n_points, error))
    return NULL;

  PsSweep *sweep = g_new0 (PsSweep, 1);

  sweep->base = *base;
  sweep->phase = phase;
  sweep->step = step;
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

  return sweep;
}

gboolean
ps_sweep_run (PsSweep *sweep, PsJobProgressFunc progress, gpointer progress_data,
              GCancellable *cancellable, GError **error)
{
  g_autofree Outline *outlines = g_new0 (Outline, (gsize) sweep->n_points * PS_N_PASSES);
  Run run = { sweep, (Outline (*)[PS_N_PASSES]) outlines, 0, PS_NONE, progress, progress_data };
  const gboolean is_done =
      ps_jobs_run (sweep->n_points, run_point, &run, on_points_done, &run, cancellable, error);

  for (guint point = 0; point < sweep->n_points; point++)
    drop_outlines (&run, point);

  return is_done;
}

PsSweep *
ps_sweep_new (const PsProblem *base, PsPhase phase, PsSweepAxis *const *axes, guint n_axes,
              PsJobProgressFunc progress, gpointer progress_data, GCancellable *cancellable,
              GError **error)
{
  g_autoptr (PsSweep) sweep = ps_sweep_prepare (base, phase, PS_NONE, axes, n_axes, error);

  if (sweep == NULL || !ps_sweep_run (sweep, progress, progress_data, cancellable, error))
    return NULL;

  return g_steal_pointer (&sweep);
}

void
ps_sweep_free (PsSweep *sweep)
{
  for (guint i = 0; i < sweep->n_axes; i++)
    ps_sweep_axis_free (sweep->axes[i]);
  for (guint i = 0; i < sweep->n_points; i++)
    ps_message_unref (sweep->points[i].error);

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
