/* Judges answers. A recipe is marked by the proof first, and by its timing only if it is right. */

#include "config.h"

#include "app/lessons/ps-lesson-attempt.h"

#include "app/lessons/ps-lesson-totals.h"
#include "app/words/ps-trace-words.h"
#include "app/words/ps-verdict-words.h"
#include "engine/problem/ps-problem-keys.h"
#include "engine/ps-text.h"
#include "engine/recipe/ps-recipe-text.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Enough for a value that is read off the screen, and too little for a count that is off by one. */
#define TOLERANCE 0.051
#define PERCENT_TOLERANCE 0.51

PsAnswer
ps_lesson_attempt_judge_number (const PsLessonAttempt *attempt, const char *typed)
{
  g_autofree char *plain = ps_text_from_typed (typed);
  g_autoptr (GString) number = g_string_new (plain);
  double truth = attempt->truth;
  double tolerance = TOLERANCE;
  char *unit;

  /* A mark in a large answer groups thousands, and in a small one starts the fraction. */
  g_string_replace (number, " ", "", 0);
  g_string_replace (number, ",", ".", 0);
  if (fabs (truth) >= 1000)
    {
      g_string_replace (number, ".", "", 0);
      truth = round (truth);
    }

  const double guess = g_ascii_strtod (number->str, &unit);

  if (unit == number->str || !isfinite (guess)
      || !g_strv_contains ((const char *[]){ "", "%", "x", NULL }, unit))
    return PS_ANSWER_NO_NUMBER;

  if (g_str_has_suffix (attempt->step->check, "-share") && (*unit == '%' || guess > 1))
    {
      truth *= 100;
      tolerance = PERCENT_TOLERANCE;
    }
  if (fabs (guess - truth) <= tolerance)
    return PS_ANSWER_RIGHT;

  return guess < truth ? PS_ANSWER_TOO_LOW : PS_ANSWER_TOO_HIGH;
}

PsAnswer
ps_lesson_attempt_judge_option (const PsLessonAttempt *attempt, guint option)
{
  return attempt->is_right[option] ? PS_ANSWER_RIGHT : PS_ANSWER_WRONG;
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
      else if (g_str_equal (*key, "recipe"))
        restored.recipe = start->recipe;
      else if (live->n_dims == start->n_dims && ps_field_parse (*key, &field, NULL))
        {
          g_autofree char *text = ps_problem_get_text (start, field);

          ps_problem_set_text (&restored, field, text, NULL);
        }
    }
  ps_problem_set_name (&restored, start->name);

  return ps_problem_equal (&restored, start);
}

gboolean
ps_lesson_attempt_owns (const PsLessonAttempt *attempt, const PsProblem *problem)
{
  return ps_problem_equal (problem, &attempt->next.problem)
         || keeps_to_free_keys (attempt, problem);
}

static gboolean
has_strayed (const PsLessonAttempt *attempt, const PsScene *live)
{
  const PsLessonSetup *start = &attempt->start;

  return live->timing->plan->phase != start->phase
         || !keeps_to_free_keys (attempt, &live->timing->plan->problem)
         || live->selection.pass != start->scene.selection.pass;
}

static gboolean
casts_narrower (const PsProblem *problem)
{
  for (guint i = 0; i < problem->recipe.n_steps; i++)
    if (problem->recipe.steps[i].op == PS_OP_CAST
        && ps_dtype_grain (problem->recipe.steps[i].dtype) > ps_dtype_grain (problem->dtype))
      return TRUE;

  return FALSE;
}

/* What the lesson's own solution does is open to the reader too. */
static const char *
find_objection (const PsLessonAttempt *attempt, const PsTiming *timing)
{
  const PsTiming *solution = attempt->next.scene.timing;

  if (!ps_timing_fits (timing))
    return _ ("The recipe is right, but it does not fit in tile memory.");
  if (casts_narrower (&timing->plan->problem) && !casts_narrower (&solution->plan->problem))
    return _ ("The recipe rounds to a narrower type than the layer’s, so its results differ.");
  if (timing->uncalibrated & ~solution->uncalibrated & PS_UNCALIBRATED_CONVOLUTION)
    return _ ("The recipe runs as a convolution, whose cycles Poolscope only assumes.");

  return NULL;
}

static PsAnswer
examine_recipe (const PsLessonAttempt *attempt, const PsTiming *timing, PsLessonMark *mark)
{
  const PsPlan *plan = timing->plan;
  g_autoptr (GError) error = NULL;

  if (!ps_proof_check_recipe (&plan->problem, plan->phase, &mark->flaw, &error))
    {
      mark->finding = g_strdup (error->message);
      return PS_ANSWER_INELIGIBLE;
    }

  if (mark->flaw.kind != PS_FLAW_NONE)
    {
      g_auto (GStrv) lines = ps_flaw_describe (plan, &mark->flaw);

      mark->finding = g_strjoinv ("\n", lines);
      return PS_ANSWER_FLAWED;
    }

  mark->finding = g_strdup (find_objection (attempt, timing));
  if (mark->finding != NULL)
    return PS_ANSWER_INELIGIBLE;

  g_autoptr (PsTiming) baseline = ps_timing_dup_baseline (timing, NULL, NULL);

  /* The gain is rounded down, so that a near miss does not read as the goal. */
  if (baseline != NULL)
    mark->finding = g_strdup_printf (
        _ ("Proved right for all inputs. It takes %s modelled cycles where PopLibs’ plan takes %s: "
           "a gain of %s×."),
        ps_word_count (timing->cycles).str, ps_word_count (baseline->cycles).str,
        ps_word_decimal (floor (100 * (double) baseline->cycles / (double) timing->cycles) / 100, 2)
            .str);

  return PS_ANSWER_RIGHT;
}

static PsAnswer
judge (const PsLessonAttempt *attempt, const PsScene *live, PsLessonMark *mark)
{
  const PsLessonSetup *start = &attempt->start;
  /* A task that frees no key is about the selection. */
  const gboolean is_untried =
      attempt->step->free[0] == NULL
          ? ps_selection_equal (&live->selection, &start->scene.selection)
          : ps_problem_equal (&live->timing->plan->problem, &start->problem);
  PsAnswer answer = PS_ANSWER_RIGHT;
  gboolean holds = FALSE;

  if (has_strayed (attempt, live))
    return PS_ANSWER_STRAYED;

  if (attempt->step->kind == PS_TASK_WRITE)
    answer = examine_recipe (attempt, live->timing, mark);
  if (answer == PS_ANSWER_RIGHT
      && !(ps_lesson_attempt_test (attempt, attempt->step->check, live, &holds, NULL) && holds))
    answer = PS_ANSWER_WRONG;

  return answer != PS_ANSWER_RIGHT && is_untried ? PS_ANSWER_UNTRIED : answer;
}

PsLessonMark *
ps_lesson_mark_new (const PsLessonAttempt *attempt, const PsScene *live)
{
  const PsLessonStep *step = attempt->step;
  const PsSelection *own = &attempt->start.scene.selection;
  PsLessonMark *mark = g_new0 (PsLessonMark, 1);
  PsScene scene = *live;

  /* A recipe is marked as a whole, whichever part of it is being looked at. */
  if (step->kind == PS_TASK_WRITE && live->timing->plan->phase == attempt->start.phase)
    {
      scene.selection = ps_selection_none (own->pass);
      if (own->has_element && !has_strayed (attempt, &scene))
        ps_selection_select_element (&scene.selection, scene.timing->plan,
                                     ps_pass_result_tensor (own->pass), &own->element);
    }

  mark->answer = judge (attempt, &scene, mark);
  if (mark->answer == PS_ANSWER_STRAYED)
    return mark;

  const char *advice = mark->answer == PS_ANSWER_RIGHT ? step->moral : step->hint;

  if (advice != NULL)
    mark->advice = ps_lesson_attempt_word (attempt, advice, &scene);
  mark->solution = ps_lesson_attempt_describe_change (attempt, &scene);

  return mark;
}

void
ps_lesson_mark_free (PsLessonMark *mark)
{
  g_free (mark->finding);
  g_free (mark->advice);
  g_free (mark->solution);
  g_free (mark);
}

PsAnswer
ps_lesson_attempt_judge_scene (const PsLessonAttempt *attempt, const PsScene *live)
{
  g_autoptr (PsLessonMark) mark = ps_lesson_mark_new (attempt, live);

  return mark->answer;
}

static char *
describe_free_key (const char *key, const PsProblem *start, const PsProblem *now)
{
  PsField field;

  if (g_str_equal (key, "recipe"))
    return now->recipe.n_steps > 0 ? ps_recipe_to_text (&now->recipe, "; ") : NULL;

  for (PsRole role = 0; g_str_equal (key, "pin") && role < PS_N_ROLES; role++)
    if (now->pins[role].is_set && now->recipe.n_steps == 0)
      return g_strdup (ps_word_partition (&now->pins[role].partition, now->n_dims).str);

  if (!ps_field_parse (key, &field, NULL))
    return NULL;

  g_autofree char *before = ps_problem_get_text (start, field);
  g_autofree char *after = ps_problem_get_text (now, field);

  return g_str_equal (before, after) ? NULL : g_strconcat (key, "=", after, NULL);
}

char *
ps_lesson_attempt_describe_change (const PsLessonAttempt *attempt, const PsScene *now)
{
  const PsPlan *plan = now->timing->plan;
  const PsSelection *selection = &now->selection;
  GString *change = g_string_new (NULL);

  for (char **key = attempt->step->free; *key != NULL; key++)
    {
      g_autofree char *part = describe_free_key (*key, &attempt->start.problem, &plan->problem);

      if (part != NULL)
        g_string_append_printf (change, "%s%s", change->len > 0 ? " " : "", part);
    }

  if (attempt->step->free[0] == NULL && selection->has_element)
    g_string_append_printf (
        change, "%s", ps_word_tensor_element (plan, selection->tensor, &selection->element).str);
  else if (attempt->step->free[0] == NULL && selection->tile != PS_NONE)
    g_string_append_printf (change, "tile=%u", selection->tile);

  return g_string_free (change, FALSE);
}
