#include "config.h"

#include "app/lessons/ps-lesson-attempt.h"

#include "engine/formats/json/ps-problem-json.h"
#include "engine/problem/ps-problem-keys.h"
#include "sim/trace/ps-inspect.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Enough for a value that is read off the screen, and too little for a count that is off by one. */
#define TOLERANCE 0.051

typedef struct
{
  PsProblem problem;
  PsPassId pass;
  gboolean has_data;
  PsDataKind data_kind;
  gboolean has_element;
  PsElement element;
} Settings;

static void
read_position (Settings *settings, const char *value)
{
  g_auto (GStrv) indices = g_strsplit (value, ",", PS_MAX_DIMS);

  settings->has_element = TRUE;
  for (guint d = 0; indices[d] != NULL; d++)
    settings->element.field[d] = g_ascii_strtoull (indices[d], NULL, 10);
}

static gboolean
apply_setting (Settings *settings, const char *key, const char *value, GError **error)
{
  PsProblem *problem = &settings->problem;
  PsField field;

  if (g_str_equal (key, "pass"))
    settings->pass = g_str_equal (value, "bwd") ? PS_PASS_BWD : PS_PASS_FWD;
  else if (g_str_equal (key, "select"))
    read_position (settings, value);
  else if (g_str_equal (key, "data"))
    {
      settings->has_data = TRUE;
      for (PsDataKind kind = 0; kind < PS_N_DATA_KINDS; kind++)
        if (g_str_equal (value, ps_data_kind_to_string (kind)))
          settings->data_kind = kind;
    }
  else if (g_str_equal (key, "pin"))
    {
      problem->pins[PS_ROLE_FWD].is_set = TRUE;
      return ps_partition_from_json (value, problem->n_dims, &problem->pins[PS_ROLE_FWD].partition,
                                     error);
    }
  else
    return ps_field_parse (key, &field, error)
           && ps_problem_set_text (problem, field, value, error);

  return TRUE;
}

static void
apply_settings (Settings *settings, const char *text)
{
  g_auto (GStrv) words = g_strsplit_set (text, " \n", -1);

  for (guint i = 0; words[i] != NULL; i++)
    {
      g_auto (GStrv) pair = g_strsplit (words[i], "=", 2);
      g_autoptr (GError) error = NULL;

      if (pair[0] != NULL && !apply_setting (settings, pair[0], pair[1], &error))
        g_error ("Lesson setting %s: %s", words[i], error->message);
    }
}

/* Lessons keep to problems that plan at once, and choose data only for those that run at once. */
static void
prepare (PsLessonSetup *setup, const Settings *settings)
{
  const PsData data = { settings->data_kind };
  g_autoptr (GError) error = NULL;
  PsScene *scene = &setup->scene;

  setup->problem = settings->problem;
  setup->data_kind = settings->data_kind;
  scene->timing = ps_timing_new_for_problem (&setup->problem, PS_PHASE_ALL, NULL, &error);
  if (scene->timing != NULL && settings->has_data)
    scene->run = ps_run_new (scene->timing->plan, &data, NULL, NULL, &error);
  if (scene->timing == NULL || error != NULL)
    g_error ("Lesson problem: %s", error->message);

  const PsPlan *plan = scene->timing->plan;

  scene->selection = ps_selection_none (settings->pass);
  if (settings->has_element)
    ps_selection_select_element (
        &scene->selection, plan,
        ps_inspect_result_tensor (plan, ps_selection_get_step (&scene->selection, plan)),
        &settings->element);
}

PsLessonAttempt *
ps_lesson_attempt_new (const PsLesson *lesson, guint step)
{
  PsLessonAttempt *attempt = g_new0 (PsLessonAttempt, 1);
  Settings settings = { ps_problem_default () };

  attempt->step = &lesson->steps[step];
  ps_problem_set_name (&settings.problem, _ (lesson->title));
  apply_settings (&settings, lesson->set);
  apply_settings (&settings, attempt->step->set);
  prepare (&attempt->start, &settings);
  apply_settings (&settings, attempt->step->then);
  prepare (&attempt->next, &settings);

  return attempt;
}

static void
release (PsScene *scene)
{
  ps_timing_unref ((PsTiming *) scene->timing);
  if (scene->run != NULL)
    ps_run_unref ((PsRun *) scene->run);
}

void
ps_lesson_attempt_free (PsLessonAttempt *attempt)
{
  release (&attempt->start.scene);
  release (&attempt->next.scene);
  g_free (attempt);
}

/* Takes any prefix off `name`, and returns the scene that it stands for. */
static const PsScene *
resolve (const PsLessonAttempt *attempt, const char **name, const PsScene *now)
{
  const gboolean is_start = g_str_has_prefix (*name, "start.");

  if (!is_start && !g_str_has_prefix (*name, "next."))
    return now;

  *name = strchr (*name, '.') + 1;

  return is_start ? &attempt->start.scene : &attempt->next.scene;
}

char *
ps_lesson_attempt_word (const PsLessonAttempt *attempt, const char *text, const PsScene *now)
{
  /* Placeholders are the odd pieces. */
  g_auto (GStrv) pieces = g_strsplit_set (_ (text), "{}", -1);
  GString *worded = g_string_new (NULL);

  for (guint i = 0; pieces[i] != NULL; i++)
    {
      const char *name = pieces[i];
      const PsScene *scene = resolve (attempt, &name, now);
      g_autofree char *piece =
          i % 2 == 1 ? ps_scene_word_figure (scene, name) : g_strdup (pieces[i]);

      g_string_append (worded, piece != NULL ? piece : "?");
    }

  return g_string_free (worded, FALSE);
}

static double
evaluate (const PsLessonAttempt *attempt, const char *operand, const PsScene *now)
{
  if (g_ascii_isdigit (operand[0]))
    return g_ascii_strtod (operand, NULL);

  const PsScene *scene = resolve (attempt, &operand, now);

  return ps_scene_get_figure (scene, operand);
}

/* "A is B", "A below B" or "A above B", joined by "and". No comparison holds of a missing figure.
 */
static gboolean
holds (const PsLessonAttempt *attempt, const char *condition, const PsScene *now)
{
  g_auto (GStrv) comparisons = g_strsplit (condition, " and ", -1);

  for (guint i = 0; comparisons[i] != NULL; i++)
    {
      g_auto (GStrv) words = g_strsplit (comparisons[i], " ", -1);

      g_assert (g_strv_length (words) == 3);

      const double a = evaluate (attempt, words[0], now);
      const double b = evaluate (attempt, words[2], now);
      const char *relation = a < b ? "below" : a > b ? "above" : "is";

      if (isunordered (a, b) || !g_str_equal (words[1], relation))
        return FALSE;
    }

  return TRUE;
}

PsAnswer
ps_lesson_attempt_judge_number (const PsLessonAttempt *attempt, const char *typed)
{
  const double truth = ps_scene_get_figure (&attempt->next.scene, attempt->step->check);
  g_autoptr (GString) number = g_string_new (typed);
  char *end;

  /* A mark in a large answer groups thousands, and in a small one starts the fraction. */
  g_string_replace (number, " ", "", 0);
  g_string_replace (number, ",", ".", 0);
  if (fabs (truth) >= 1000)
    g_string_replace (number, ".", "", 0);

  const double guess = g_ascii_strtod (number->str, &end);

  if (number->len == 0 || *end != '\0' || !isfinite (guess))
    return PS_ANSWER_NO_NUMBER;
  if (fabs (guess - truth) <= TOLERANCE)
    return PS_ANSWER_RIGHT;

  return guess < truth ? PS_ANSWER_TOO_LOW : PS_ANSWER_TOO_HIGH;
}

PsAnswer
ps_lesson_attempt_judge_option (const PsLessonAttempt *attempt, guint option)
{
  return holds (attempt, attempt->step->options[option].when, &attempt->next.scene)
             ? PS_ANSWER_RIGHT
             : PS_ANSWER_WRONG;
}

/* Whether putting back what the task leaves free gives the starting problem. */
static gboolean
keeps_to_free_keys (const PsLessonAttempt *attempt, const PsProblem *live)
{
  const PsProblem *start = &attempt->start.problem;
  PsProblem restored = *live;

  for (char **key = attempt->step->free; *key != NULL; key++)
    {
      PsField field;

      if (g_str_equal (*key, "pin"))
        memcpy (restored.pins, start->pins, sizeof restored.pins);
      else if (live->n_dims == start->n_dims && ps_field_parse (*key, &field, NULL))
        {
          g_autofree char *text = ps_problem_get_text (start, field);

          ps_problem_set_text (&restored, field, text, NULL);
        }
    }
  ps_problem_set_name (&restored, start->name);

  return ps_problem_equal (&restored, start);
}

PsAnswer
ps_lesson_attempt_judge_scene (const PsLessonAttempt *attempt, const PsScene *live)
{
  const PsLessonSetup *start = &attempt->start;
  const PsProblem *problem = &live->timing->plan->problem;
  /* A task that frees no key is about the selection. */
  const gboolean selects = attempt->step->free[0] == NULL;

  if (!keeps_to_free_keys (attempt, problem) || live->selection.pass != start->scene.selection.pass)
    return PS_ANSWER_STRAYED;
  if (holds (attempt, attempt->step->check, live))
    return PS_ANSWER_RIGHT;
  if (selects ? ps_selection_equal (&live->selection, &start->scene.selection)
              : ps_problem_equal (problem, &start->problem))
    return PS_ANSWER_UNTRIED;

  return PS_ANSWER_WRONG;
}
