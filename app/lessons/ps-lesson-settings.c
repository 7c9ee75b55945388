#include "config.h"

#include "app/lessons/ps-lesson-settings.h"

#include "app/lessons/ps-lesson-places.h"
#include "app/words/ps-wording.h"
#include "engine/formats/json/ps-problem-json.h"
#include "engine/problem/ps-problem-keys.h"
#include "engine/ps-text.h"
#include "sim/timing/ps-scope.h"
#include "sim/trace/ps-inspect.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  PsLessonSetup *setup;
  PsPassId pass;
  gboolean has_data;
  gboolean has_element;
  PsElement element;
  guint64 tile;        /* PS_NONE unless one is chosen, as is the next */
  guint64 recipe_step; /* from 1 */
} Settings;

static gboolean
read_choice (const char *key, const char *value, const char *const *names, guint *index,
             GError **error)
{
  for (*index = 0; names[*index] != NULL; (*index)++)
    if (g_str_equal (value, names[*index]))
      return TRUE;

  return ps_lesson_check_name (key, value, names, error);
}

static gboolean
read_index (const char *key, const char *value, guint64 *index, GError **error)
{
  if (g_ascii_string_to_unsigned (value, 10, 0, PS_NONE - 1, index, NULL))
    return TRUE;

  g_autofree char *shown = ps_text_excerpt (value);

  ps_set_error (error, PS_ERROR_VALUE, N_ ("%s takes whole numbers, not “%s”."), key, shown);
  return FALSE;
}

static gboolean
read_position (Settings *settings, const char *value, GError **error)
{
  g_auto (GStrv) indices = g_strsplit (value, ",", PS_MAX_DIMS);

  settings->has_element = TRUE;
  settings->tile = PS_NONE;
  settings->element = (PsElement){ 0 };
  for (guint d = 0; indices[d] != NULL; d++)
    if (!read_index ("select", indices[d], &settings->element.field[d], error))
      return FALSE;

  return TRUE;
}

static gboolean
apply_setting (Settings *settings, const char *key, const char *value, GError **error)
{
  PsProblem *problem = &settings->setup->problem;
  gboolean is_read = FALSE;
  guint index = 0;
  PsField field;

  if (g_str_equal (key, "pass"))
    {
      is_read = read_choice (key, value, (const char *[]){ "fwd", "bwd", NULL }, &index, error);
      settings->pass = index == 0 ? PS_PASS_FWD : PS_PASS_BWD;
    }
  else if (g_str_equal (key, "phase"))
    {
      is_read = read_choice (key, value, (const char *[]){ "training", "inference", NULL }, &index,
                             error);
      settings->setup->phase = index == 0 ? PS_PHASE_ALL : PS_PHASE_FWD;
    }
  else if (g_str_equal (key, "data"))
    {
      const char *kinds[PS_N_DATA_KINDS + 1] = { NULL };

      for (PsDataKind kind = 0; kind < PS_N_DATA_KINDS; kind++)
        kinds[kind] = ps_data_kind_to_string (kind);
      is_read = settings->has_data = read_choice (key, value, kinds, &index, error);
      settings->setup->data_kind = index;
    }
  else if (g_str_equal (key, "select"))
    is_read = read_position (settings, value, error);
  else if (g_str_equal (key, "tile"))
    {
      settings->has_element = FALSE;
      is_read = read_index (key, value, &settings->tile, error);
    }
  else if (g_str_equal (key, "step"))
    is_read = read_index (key, value, &settings->recipe_step, error);
  else if (g_str_equal (key, "pin"))
    {
      problem->pins[PS_ROLE_FWD].is_set = TRUE;
      is_read = ps_partition_from_json (value, problem->n_dims,
                                        &problem->pins[PS_ROLE_FWD].partition, error);
    }
  else
    is_read =
        ps_field_parse (key, &field, error) && ps_problem_set_text (problem, field, value, error);

  return is_read;
}

static gboolean
apply_change (Settings *settings, const PsLesson *lesson, const PsLessonChange *change,
              GError **error)
{
  PsProblem *problem = &settings->setup->problem;
  g_auto (GStrv) words = g_strsplit (change->settings, " ", -1);

  for (char **word = words; *word != NULL; word++)
    {
      g_auto (GStrv) pair = g_strsplit (*word, "=", 2);
      g_autofree char *shown = ps_text_excerpt (*word);
      const gboolean is_pair = g_strv_length (pair) == 2 && *pair[0] != '\0' && *pair[1] != '\0';

      if (!is_pair)
        ps_set_error (error, PS_ERROR_PARSE,
                      N_ ("“%s” is no setting. Write KEY=VALUE, with no space in it."), shown);
      if (!is_pair || !apply_setting (settings, pair[0], pair[1], error))
        return ps_lesson_blame (lesson, change->settings, error);
    }

  if (change->recipe == NULL)
    return TRUE;

  /* The steps of another recipe are not these. */
  if (strstr (change->settings, "step=") == NULL)
    settings->recipe_step = PS_NONE;

  return ps_recipe_from_string (change->recipe, problem->n_dims, &problem->recipe, error)
         || ps_lesson_blame (lesson, change->recipe, error);
}

static gboolean
check_index (const char *key, guint64 index, guint64 first, guint64 last, GError **error)
{
  if (index >= first && index <= last)
    return TRUE;

  ps_set_error (error, PS_ERROR_VALUE, N_ ("%s has %s, where this layer allows %s to %s."), key,
                ps_word_count (index).str, ps_word_count (first).str, ps_word_count (last).str);
  return FALSE;
}

static gboolean
select_in (PsScene *scene, const Settings *settings, GError **error)
{
  const PsPlan *plan = scene->timing->plan;
  PsSelection *selection = &scene->selection;

  *selection = ps_selection_none (settings->pass);
  if (!plan->passes[settings->pass].requested)
    {
      ps_set_error (error, PS_ERROR_VALUE, N_ ("Inference has no backward pass to show."));
      return FALSE;
    }

  if (settings->has_element)
    {
      const PsTensorId tensor =
          plan->problem.recipe.n_steps > 0
              ? ps_pass_result_tensor (settings->pass)
              : ps_inspect_result_tensor (plan, ps_selection_get_step (selection, plan));
      const PsShape *shape = ps_plan_get_tensor_shape (plan, tensor);

      for (guint d = 0; d < PS_MAX_DIMS; d++)
        if (!check_index ("select", settings->element.field[d], 0,
                          d < shape->n_dims ? shape->field[d] - 1 : 0, error))
          return FALSE;
      ps_selection_select_element (selection, plan, tensor, &settings->element);
    }

  if (settings->tile != PS_NONE)
    {
      if (!check_index ("tile", settings->tile, 0, plan->program.n_tiles - 1, error))
        return FALSE;
      ps_selection_select_tile (selection, settings->tile);
    }

  if (settings->recipe_step == PS_NONE)
    return TRUE;
  if (!check_index ("step", settings->recipe_step, 1, plan->recipe.n_steps, error))
    return FALSE;

  const PsScope scope = ps_scope_of_recipe_step (settings->pass, settings->recipe_step - 1);

  ps_selection_follow_to_step (selection, plan, ps_scope_get_main_step (scope, plan));

  return TRUE;
}

static gboolean
prepare (const Settings *settings, GCancellable *cancellable, GError **error)
{
  PsLessonSetup *setup = settings->setup;
  PsScene *scene = &setup->scene;

  scene->timing = ps_timing_new_for_problem (&setup->problem, setup->phase, cancellable, error);
  if (scene->timing == NULL || !select_in (scene, settings, error))
    return FALSE;

  if (settings->has_data)
    scene->run =
        ps_run_new (scene->timing->plan, &(PsData){ setup->data_kind }, NULL, cancellable, error);

  return !settings->has_data || scene->run != NULL;
}

gboolean
ps_lesson_setup_init (PsLessonSetup *setup, const PsLesson *lesson, const PsLessonStep *step,
                      gboolean is_changed, GCancellable *cancellable, GError **error)
{
  Settings settings = { setup, .tile = PS_NONE, .recipe_step = PS_NONE };

  setup->problem = ps_problem_default ();
  if (!apply_change (&settings, lesson, &lesson->set, error)
      || !apply_change (&settings, lesson, &step->set, error)
      || (is_changed && !apply_change (&settings, lesson, &step->then, error)))
    return FALSE;

  /* The window knows a lesson's layer by this name. */
  ps_problem_set_name (&setup->problem, ps_lesson_translate (lesson, lesson->title));

  return prepare (&settings, cancellable, error)
         || ps_lesson_blame (lesson, is_changed ? step->then.settings : step->set.settings, error);
}

void
ps_lesson_setup_copy (const PsLessonSetup *setup, PsLessonSetup *copy)
{
  *copy = *setup;
  copy->scene = ps_scene_acquire (&setup->scene);
}

void
ps_lesson_setup_clear (PsLessonSetup *setup)
{
  ps_scene_release (&setup->scene);
}

PsScene
ps_scene_acquire (const PsScene *scene)
{
  return (PsScene){ ps_timing_ref (scene->timing),
                    scene->run != NULL ? ps_run_ref (scene->run) : NULL, scene->selection };
}

void
ps_scene_release (PsScene *scene)
{
  if (scene->timing != NULL)
    ps_timing_unref ((PsTiming *) scene->timing);
  if (scene->run != NULL)
    ps_run_unref ((PsRun *) scene->run);
  *scene = (PsScene){ NULL };
}
