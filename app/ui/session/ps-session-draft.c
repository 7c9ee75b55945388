/* The problem as it is being edited, with its history and its errors. */

#include "app/ui/session/ps-session-private.h"

#include "app/words/ps-key-words.h"

#define MAX_UNDO_STEPS 200
#define RECIPE_FIELD ((PsField){ PS_N_KEYS, PS_ALL_DIMS }) /* as a `typed_field` */

typedef struct
{
  PsProblem problem;
  char *recipe_text;
} Step;

static void
step_free (gpointer step)
{
  g_free (((Step *) step)->recipe_text);
  g_free (step);
}

static void
announce (PsSession *self)
{
  g_signal_emit_by_name (self, "problem-changed");
  g_signal_emit_by_name (self, "state-changed");
}

static void
clear_errors (PsSession *self)
{
  g_clear_error (&self->draft.text_error);
  g_clear_error (&self->draft.problem_error);
  g_clear_error (&self->draft.recipe_error);
}

static void
check_recipe (PsSession *self)
{
  const PsProblem *problem = &self->draft.problem;
  PsRecipeLines *lines = &self->draft.lines;
  GError **error = &self->draft.recipe_error;
  PsShapedRecipe shaped;
  PsRecipe recipe;
  guint culprit = 0;

  if (!ps_recipe_parse (self->draft.recipe_text, problem->n_dims, &recipe, lines, error))
    ps_error_use_labels (*error, 0);
  else if (self->draft.problem_error == NULL && recipe.n_steps > 0
           && !ps_recipe_shape (problem, &shaped, &culprit, error))
    {
      lines->of_error = lines->of_step[culprit];
      ps_error_use_labels (*error, problem->recipe.steps[culprit].n_dims);
    }
}

/* Without `recipe_text`, the text stays as it was typed unless the recipe is another. */
static void
replace_problem (PsSession *self, const PsProblem *problem, const char *recipe_text)
{
  if (recipe_text != NULL || self->draft.recipe_text == NULL
      || !ps_recipe_equal (&problem->recipe, &self->draft.problem.recipe))
    {
      g_autofree char *old G_GNUC_UNUSED = self->draft.recipe_text;

      self->draft.recipe_text =
          recipe_text != NULL ? g_strdup (recipe_text) : ps_recipe_to_text (&problem->recipe, "\n");
    }

  self->draft.problem = *problem;
  clear_errors (self);
  if (!ps_problem_check (problem, &self->draft.culprit, &self->draft.problem_error))
    ps_error_use_labels (self->draft.problem_error, problem->n_dims);
  check_recipe (self);
  ps_session_replan (self);
  announce (self);
}

static void
push_problem (PsSession *self, GQueue *steps)
{
  Step *step = g_new (Step, 1);

  *step = (Step){ self->draft.problem, g_strdup (self->draft.recipe_text) };
  g_queue_push_head (steps, step);
  if (steps->length > MAX_UNDO_STEPS)
    step_free (g_queue_pop_tail (steps));
  ps_session_mark_plan (self, FALSE);
}

static void
begin_step (PsSession *self)
{
  push_problem (self, &self->draft.undo);
  g_queue_clear_full (&self->draft.redo, step_free);
}

static void
forget_text_error (PsSession *self)
{
  if (self->draft.text_error == NULL)
    return;

  g_clear_error (&self->draft.text_error);
  announce (self);
}

void
ps_session_set_problem (PsSession *self, const PsProblem *problem)
{
  self->draft.typing = FALSE;
  if (ps_problem_equal (problem, &self->draft.problem))
    {
      forget_text_error (self);
      return;
    }

  begin_step (self);
  replace_problem (self, problem, NULL);
}

static void
turn_to_field (PsSession *self, PsField field)
{
  if (field.key != self->draft.typed_field.key || field.dim != self->draft.typed_field.dim)
    self->draft.typing = FALSE;
  self->draft.typed_field = field;
}

static void
type_problem (PsSession *self, const PsProblem *problem, const char *recipe_text)
{
  if (!self->draft.typing)
    begin_step (self);
  self->draft.typing = TRUE;
  replace_problem (self, problem, recipe_text);
}

void
ps_session_edit (PsSession *self, PsField field, const char *text)
{
  g_autoptr (GError) error = NULL;
  PsProblem problem = self->draft.problem;

  turn_to_field (self, field);
  if (!ps_problem_set_text (&problem, field, text, &error))
    {
      ps_error_use_labels (error, problem.n_dims);
      g_clear_error (&self->draft.text_error);
      self->draft.text_error = g_steal_pointer (&error);
      announce (self);
    }
  else if (ps_problem_equal (&problem, &self->draft.problem))
    forget_text_error (self);
  else
    type_problem (self, &problem, NULL);
}

void
ps_session_edit_recipe (PsSession *self, const char *text)
{
  PsProblem problem = self->draft.problem;

  if (g_str_equal (text, self->draft.recipe_text))
    return;

  turn_to_field (self, RECIPE_FIELD);
  if (ps_recipe_parse (text, problem.n_dims, &problem.recipe, NULL, NULL)
      && problem.recipe.n_steps > 0)
    memset (problem.pins, 0, sizeof problem.pins);
  type_problem (self, &problem, text);
}

const char *
ps_session_get_recipe_text (PsSession *self)
{
  return self->draft.recipe_text;
}

void
ps_session_end_edit (PsSession *self)
{
  self->draft.typing = FALSE;
}

static void
travel (PsSession *self, GQueue *from, GQueue *to)
{
  Step *step = g_queue_pop_head (from);

  if (step == NULL)
    return;

  self->draft.typing = FALSE;
  push_problem (self, to);
  replace_problem (self, &step->problem, step->recipe_text);
  step_free (step);
}

gboolean
ps_session_can_undo (PsSession *self)
{
  return self->draft.undo.length > 0 || self->draft.text_error != NULL;
}

gboolean
ps_session_can_redo (PsSession *self)
{
  return self->draft.redo.length > 0;
}

void
ps_session_undo (PsSession *self)
{
  if (self->draft.text_error != NULL && !self->draft.typing)
    forget_text_error (self);
  else
    travel (self, &self->draft.undo, &self->draft.redo);
}

void
ps_session_redo (PsSession *self)
{
  travel (self, &self->draft.redo, &self->draft.undo);
}

const PsProblem *
ps_session_get_problem (PsSession *self)
{
  return &self->draft.problem;
}

const PsProblem *
ps_session_get_valid_draft (PsSession *self)
{
  return self->draft.problem_error == NULL && self->draft.recipe_error == NULL
             ? &self->draft.problem
             : NULL;
}

const GError *
ps_session_get_error (PsSession *self)
{
  guint step;
  const GError *errors[] = { self->draft.text_error, self->draft.problem_error,
                             self->draft.recipe_error, ps_session_get_plan_error (self, &step) };

  for (gsize i = 0; i < G_N_ELEMENTS (errors); i++)
    if (errors[i] != NULL)
      return errors[i];
  return NULL;
}

const GError *
ps_session_get_recipe_error (PsSession *self, guint *line)
{
  guint step;
  const GError *error = ps_session_get_plan_error (self, &step);

  *line = self->draft.lines.of_error;
  if (error == NULL || step >= self->draft.problem.recipe.n_steps)
    return self->draft.recipe_error;

  *line = self->draft.lines.of_step[step];
  return error;
}

gboolean
ps_session_get_error_field (PsSession *self, PsField *field)
{
  *field = self->draft.text_error != NULL ? self->draft.typed_field : self->draft.culprit;
  return self->draft.text_error != NULL || self->draft.problem_error != NULL;
}

void
ps_session_clear_draft (PsSession *self)
{
  g_queue_clear_full (&self->draft.undo, step_free);
  g_queue_clear_full (&self->draft.redo, step_free);
  g_clear_pointer (&self->draft.recipe_text, g_free);
  clear_errors (self);
  self->draft.typing = FALSE;
}

void
ps_session_reset_draft (PsSession *self, const PsProblem *problem)
{
  ps_session_clear_draft (self);
  ps_session_mark_plan (self, TRUE);
  replace_problem (self, problem, NULL);
}
