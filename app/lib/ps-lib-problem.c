/* PoolscopeProblem. Whatever reads one works on a copy, so a key can be set during a long search.
 */

#include "app/lib/ps-lib.h"
#include "engine/formats/flags/ps-flags.h"
#include "engine/formats/json/ps-problem-json.h"
#include "engine/recipe/ps-recipe-text.h"

typedef struct
{
  PsProblem value;
  PsPhase phase;
} State;

struct PoolscopeProblem
{
  PsLibOrigin origin;
  GMutex lock; /* for the state */
  State state;
};

static void
clear (gpointer data)
{
  PoolscopeProblem *problem = data;

  ps_layers_unref (problem->origin.layers);
  g_mutex_clear (&problem->lock);
}

PS_LIB_DEFINE_TYPE (PoolscopeProblem, poolscope_problem, clear)

PoolscopeProblem *
ps_lib_problem_new (const PsProblem *value, PsPhase phase, PsLibOrigin origin)
{
  PoolscopeProblem *problem = g_atomic_rc_box_new0 (PoolscopeProblem);

  problem->origin = ps_lib_origin_copy (origin);
  problem->state = (State){ *value, phase };
  g_mutex_init (&problem->lock);

  return problem;
}

static State
copy_state (PoolscopeProblem *problem)
{
  g_mutex_lock (&problem->lock);
  const State state = problem->state;
  g_mutex_unlock (&problem->lock);

  return state;
}

PoolscopeProblem *
poolscope_problem_copy (PoolscopeProblem *problem)
{
  g_return_val_if_fail (problem != NULL, NULL);

  const State state = copy_state (problem);

  return ps_lib_problem_new (&state.value, state.phase, problem->origin);
}

static gboolean
key_is (const char *key, const char *name)
{
  return g_ascii_strcasecmp (key, name) == 0;
}

static char *
pins_to_text (const PsProblem *value)
{
  g_autoptr (JsonObject) parent = json_object_new ();

  ps_pins_write_json (value->pins, value->n_dims, parent);

  JsonNode *pins = json_object_get_member (parent, "pin");

  return pins != NULL ? json_to_string (pins, FALSE) : g_strdup ("");
}

char *
poolscope_problem_get (PoolscopeProblem *problem, const char *key, GError **error)
{
  g_return_val_if_fail (problem != NULL && key != NULL, NULL);

  g_auto (PsUntranslated) english = ps_lib_enter ();
  const State state = copy_state (problem);
  PsField field;

  if (key_is (key, "phase"))
    return g_strdup (ps_phase_to_string (state.phase));
  if (key_is (key, "recipe"))
    return ps_recipe_to_text (&state.value.recipe, "; ");
  if (key_is (key, "pin"))
    return pins_to_text (&state.value);

  if (!ps_field_parse (key, &field, error)
      || !ps_lib_check_index (MAX (field.dim, 0), state.value.n_dims, "dimensions", error))
    return NULL;

  return ps_problem_get_text (&state.value, field);
}

gboolean
poolscope_problem_set (PoolscopeProblem *problem, const char *key, const char *value,
                       GError **error)
{
  g_return_val_if_fail (problem != NULL && key != NULL && value != NULL, FALSE);

  g_auto (PsUntranslated) english = ps_lib_enter ();
  g_autofree char *flag = key_is (key, "phase") ? g_strconcat ("--single-phase=", value, NULL)
                                                : g_strconcat ("--set=", key, "=", value, NULL);
  g_auto (PsFlags) flags = { 0 };
  guint n_used = 0;

  if (!ps_flags_take (&flags, (const char *const[]){ flag, NULL }, &n_used, error))
    return FALSE;

  g_mutex_lock (&problem->lock);

  PsProblem changed = problem->state.value;
  const gboolean is_set = ps_flags_apply (&flags, &changed, error);

  if (is_set)
    problem->state = (State){ changed, flags.has_phase ? flags.phase : problem->state.phase };
  g_mutex_unlock (&problem->lock);

  return is_set;
}

char *
poolscope_problem_to_json (PoolscopeProblem *problem, GError **error)
{
  g_return_val_if_fail (problem != NULL, NULL);

  g_auto (PsUntranslated) english = ps_lib_enter ();
  const State state = copy_state (problem);

  return ps_problem_validate (&state.value, error) ? ps_problem_to_file_text (&state.value) : NULL;
}

PoolscopePlan *
poolscope_problem_plan (PoolscopeProblem *problem, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (problem != NULL, NULL);

  g_auto (PsUntranslated) english = ps_lib_enter ();
  const State state = copy_state (problem);

  return ps_lib_plan_new (&state.value, state.phase, problem->origin, cancellable, error);
}

PoolscopeOptimization *
poolscope_problem_optimize (PoolscopeProblem *problem, PoolscopeNeeds needs,
                            GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (problem != NULL && needs <= POOLSCOPE_NEEDS_PATCH, NULL);

  g_auto (PsUntranslated) english = ps_lib_enter ();
  const State state = copy_state (problem);

  return ps_lib_optimization_new (&state.value, state.phase, needs, problem->origin, cancellable,
                                  error);
}
