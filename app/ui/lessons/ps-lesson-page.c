#include "config.h"

#include "app/ui/lessons/ps-lesson-page.h"

#include "app/lessons/ps-lesson-progress.h"
#include "app/ui/session/ps-job.h"
#include "app/ui/views/flow/ps-flow-view.h"
#include "app/ui/widgets/ps-recipe-editor.h"
#include "app/ui/widgets/ps-ui.h"

#include <glib/gi18n-lib.h>

/* Longer words scroll, so that the picture above them stays large. */
#define WIDE_MAX_HEIGHT 380

struct _PsLessonPage
{
  AdwBin parent_instance;

  PsSession *session; /* this and the attempt are NULL between steps */
  PsLessonAttempt *attempt;
  GSignalGroup *window_signals; /* has a target during a step */
  const PsLessonSetup *loading; /* in the session, but not yet planned */
  gboolean awaits_values;
  gboolean is_done;
  gboolean is_wide;
  PsJob *marking;
  PsScene marked; /* the last live scene that was sent to be marked */
  PsFlaw flaw;    /* that was found in it */

  GtkScrolledWindow *scroller;
  GtkBox *columns;
  GtkBox *words_column;
  GtkBox *task_column;
  GtkLabel *title;
  GtkLabel *text;
  GtkLabel *terms;
  GtkWidget *task;
  GtkLabel *task_kind;
  GtkLabel *question;
  GtkWidget *guess_box;
  GtkEditable *guess;
  GtkBox *options;
  AdwBin *recipe_bin;
  GtkWidget *response;
  GtkLabel *verdict;
  GtkLabel *finding;
  GtkWidget *where_button;
  GtkLabel *explanation;
  GtkLabel *definition;
};

G_DEFINE_FINAL_TYPE (PsLessonPage, ps_lesson_page, ADW_TYPE_BIN)

static GtkWidget *
get_window (PsLessonPage *self)
{
  return GTK_WIDGET (gtk_widget_get_root (GTK_WIDGET (self)));
}

static void
show_text (GtkLabel *label, const char *text)
{
  gtk_label_set_text (label, text != NULL ? text : "");
  gtk_widget_set_visible (GTK_WIDGET (label), text != NULL && *text != '\0');
}

/* Loading a setup */

static void
set_shown (GtkWidget *window, const char *side, gboolean shown)
{
  g_action_group_change_action_state (G_ACTION_GROUP (window), side, g_variant_new_boolean (shown));
}

static gboolean
is_on (GtkWidget *window, const char *action)
{
  g_autoptr (GVariant) state = g_action_group_get_action_state (G_ACTION_GROUP (window), action);

  return g_variant_get_boolean (state);
}

/* The Verify view turns to the input for a step that asks about it, and else to the result. */
static void
choose_values (PsLessonPage *self)
{
  GtkWidget *chooser = ps_ui_find (get_window (self), "verify-tensor");
  const PsTensorId result = ps_pass_result_tensor (ps_session_get_pass (self->session));

  gtk_drop_down_set_selected (GTK_DROP_DOWN (chooser),
                              self->attempt->step->shows_input ? PS_TENSOR_INPUT : result);
  self->awaits_values = FALSE;
}

static void
point (PsLessonPage *self)
{
  const PsLessonStep *step = self->attempt->step;
  GtkWidget *window = get_window (self);

  /* Beside this panel the views need the room. Pointing opens whichever side the step is about. */
  set_shown (window, "editor", FALSE);
  set_shown (window, "inspector", FALSE);
  if (step->view[0] != '\0')
    ps_session_request_view (self->session, step->view);
  if (step->scene[0] != '\0')
    ps_flow_view_open_at (self->session, step->scene);

  GtkWidget *row = step->row[0] != '\0' ? ps_ui_find (window, step->row) : NULL;

  if (row != NULL)
    gtk_list_box_select_row (GTK_LIST_BOX (gtk_widget_get_parent (row)), GTK_LIST_BOX_ROW (row));
  gtk_widget_activate_action (window, "win.point-at", "s", step->point);
}

static void
stop_pointing (PsLessonPage *self)
{
  GtkWidget *window = get_window (self);
  GtkWidget *flap = gtk_widget_get_ancestor (ps_ui_find (window, "editor"), ADW_TYPE_FLAP);
  /* In a narrow window, beside the list, the editor would lie over the views. */
  const gboolean would_cover = is_on (window, "lessons") && adw_flap_get_folded (ADW_FLAP (flap));

  gtk_widget_activate_action (window, "win.point-at", "s", "");
  set_shown (window, "editor", !is_on (window, "presentation") && !would_cover);
}

/* Closing the panel gives the window back, and opening it takes the step up again. */
static void
on_panel_toggled (PsLessonPage *self)
{
  if (!is_on (get_window (self), "lessons"))
    stop_pointing (self);
  else if (ps_lesson_attempt_owns (self->attempt, ps_session_get_problem (self->session)))
    point (self);
  else
    g_signal_emit_by_name (self, "displaced", TRUE);
}

static void
finish_loading (PsLessonPage *self)
{
  const PsLessonSetup *setup = g_steal_pointer (&self->loading);
  const PsPlan *plan = ps_session_get_plan (self->session);

  /* The reader may have been quicker than the planner. */
  if (ps_problem_equal (&plan->problem, &setup->problem) && plan->phase == setup->phase)
    ps_session_set_selection (self->session, &setup->scene.selection);
  point (self);
  self->awaits_values = setup->scene.run != NULL;
}

static gboolean
is_planned (PsSession *session)
{
  return !ps_session_is_busy (session) && ps_session_get_error (session) == NULL
         && ps_session_get_plan (session) != NULL;
}

/* Responding */

/* On a wide page the moral takes the place of the text, whose picture has gone. So does the mark of
 * a recipe that the reader has tried, which is too long to go under its editor. */
static void
arrange_columns (PsLessonPage *self)
{
  const gboolean has_task = gtk_widget_get_visible (self->task);
  const gboolean is_writing = gtk_widget_get_visible (GTK_WIDGET (self->recipe_bin));
  const gboolean is_beside = self->is_wide && has_task && (self->is_done || is_writing);
  const gboolean has_advice = gtk_widget_get_visible (self->response)
                              && gtk_widget_get_visible (GTK_WIDGET (self->explanation));
  GtkBox *from = GTK_BOX (gtk_widget_get_parent (self->response));
  GtkBox *to = is_beside ? self->words_column : self->task_column;

  gtk_widget_set_visible (GTK_WIDGET (self->task_column), has_task);
  gtk_widget_set_visible (GTK_WIDGET (self->text), !(is_beside && (self->is_done || has_advice)));
  if (from != to)
    ps_ui_move (self->response, to, GTK_WIDGET (is_beside ? (gpointer) self->text : self->task));
}

static GtkSizeRequestMode
get_wide_request_mode (GtkWidget *page)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

/* A scrolled window asks for the height of its words at their narrowest, which would leave the
 * picture little room. This asks for their height at the page's width. */
static void
measure_wide (GtkWidget *page, GtkOrientation orientation, int for_size, int *minimum, int *natural,
              int *minimum_baseline, int *natural_baseline)
{
  PsLessonPage *self = PS_LESSON_PAGE (page);
  int height;

  gtk_widget_measure (GTK_WIDGET (self->scroller), orientation, -1, minimum, natural, NULL, NULL);
  if (orientation == GTK_ORIENTATION_HORIZONTAL || for_size < 0)
    return;

  gtk_widget_measure (GTK_WIDGET (self->columns), orientation, for_size, NULL, &height, NULL, NULL);
  *natural = MAX (*minimum, MIN (height, WIDE_MAX_HEIGHT));
}

static void
allocate_wide (GtkWidget *page, int width, int height, int baseline)
{
  gtk_widget_allocate (GTK_WIDGET (PS_LESSON_PAGE (page)->scroller), width, height, baseline, NULL);
}

void
ps_lesson_page_set_wide (PsLessonPage *self, gboolean is_wide)
{
  self->is_wide = is_wide;
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self->columns),
                                  is_wide ? GTK_ORIENTATION_HORIZONTAL : GTK_ORIENTATION_VERTICAL);
  gtk_box_set_homogeneous (self->columns, is_wide);
  gtk_box_set_spacing (self->columns, is_wide ? 24 : 10);
  gtk_widget_set_hexpand (GTK_WIDGET (self->words_column), is_wide);
  gtk_widget_set_layout_manager (
      GTK_WIDGET (self),
      is_wide ? gtk_custom_layout_new (get_wide_request_mode, measure_wide, allocate_wide)
              : gtk_bin_layout_new ());
  arrange_columns (self);
}

/* `finding` and `text` may be NULL. */
static void
respond (PsLessonPage *self, const char *verdict, const char *style, const char *finding,
         const char *text)
{
  gtk_label_set_text (self->verdict, verdict);
  gtk_widget_set_css_classes (GTK_WIDGET (self->verdict),
                              (const char *[]){ "heading", style, NULL });
  show_text (self->finding, finding);
  show_text (self->explanation, text);
  gtk_widget_set_visible (self->where_button, self->flaw.kind != PS_FLAW_NONE);
  gtk_widget_show (self->response);
  arrange_columns (self);

  /* Scrolling would take a recipe away from under the cursor. */
  if (self->is_done || self->attempt->step->kind != PS_TASK_WRITE)
    ps_ui_reveal (self->response);
}

static void
conclude (PsLessonPage *self)
{
  guint index = 0;

  self->is_done = TRUE;
  self->flaw.kind = PS_FLAW_NONE;
  ps_job_clear (&self->marking);
  gtk_widget_hide (self->guess_box);
  arrange_columns (self);
  for (GtkWidget *option = gtk_widget_get_first_child (GTK_WIDGET (self->options)); option != NULL;
       option = gtk_widget_get_next_sibling (option))
    gtk_widget_set_visible (option, self->attempt->is_right[index++]);
}

static const char *
word_miss (const PsLessonStep *step, PsAnswer answer)
{
  if (answer == PS_ANSWER_FLAWED)
    return _ ("This recipe is wrong");
  if (answer == PS_ANSWER_INELIGIBLE)
    return _ ("This recipe does not count");
  if (ps_task_is_live (step->kind))
    return _ ("Not yet");
  if (answer == PS_ANSWER_TOO_LOW)
    return _ ("It is more than that");
  if (answer == PS_ANSWER_TOO_HIGH)
    return _ ("It is less than that");

  return _ ("Not quite");
}

/* Tasks that are done in the live window */

typedef struct
{
  PsLessonAttempt *attempt;
  PsScene scene;
} Marking;

static gpointer
mark_scene (PsJob *job, gpointer input, GCancellable *cancellable, GError **error)
{
  const Marking *marking = input;

  return ps_lesson_mark_new (marking->attempt, &marking->scene);
}

static void
marking_free (gpointer data)
{
  Marking *marking = data;

  ps_lesson_attempt_unref (marking->attempt);
  ps_scene_release (&marking->scene);
  g_free (marking);
}

static void
on_marked (gpointer owner, gpointer result, const GError *error)
{
  PsLessonPage *self = owner;
  const PsLessonStep *step = self->attempt->step;
  const PsLessonMark *mark = result;

  self->flaw = mark->flaw;
  if (mark->answer == PS_ANSWER_STRAYED)
    respond (self, _ ("That is a different layer"), "warning", NULL,
             _ ("Something changed that this task keeps fixed. Undo it, or restart the step."));
  else if (mark->answer == PS_ANSWER_UNTRIED && mark->flaw.kind != PS_FLAW_NONE)
    respond (self, word_miss (step, PS_ANSWER_FLAWED), "warning", mark->finding, NULL);
  else if (mark->answer == PS_ANSWER_UNTRIED)
    gtk_widget_hide (self->response);
  else if (self->attempt->start.scene.run != NULL && self->marked.run == NULL)
    return; /* a step that chooses its data speaks of values, so it waits for them */
  else if (mark->answer != PS_ANSWER_RIGHT)
    respond (self, word_miss (step, mark->answer), "warning", mark->finding, mark->advice);
  else
    {
      conclude (self);
      respond (self, _ ("That does it"), "success", mark->finding, mark->advice);
      g_signal_emit_by_name (self, "answered", PS_OUTCOME_SOLVED, mark->solution);
    }
}

static void
mark_live_scene (PsLessonPage *self)
{
  static const PsJobClass mark_job = { mark_scene, on_marked, NULL, marking_free,
                                       (GDestroyNotify) ps_lesson_mark_free };
  const PsScene live = { ps_session_get_timing (self->session), ps_session_get_run (self->session),
                         *ps_session_get_selection (self->session) };

  if (live.timing == self->marked.timing && live.run == self->marked.run
      && ps_selection_equal (&live.selection, &self->marked.selection))
    return;

  Marking *marking = g_new (Marking, 1);

  ps_scene_release (&self->marked);
  self->marked = ps_scene_acquire (&live);
  *marking = (Marking){ ps_lesson_attempt_ref (self->attempt), ps_scene_acquire (&live) };
  ps_job_start (&self->marking, &mark_job, marking, self);
}

static void
on_where (PsLessonPage *self)
{
  const PsPlan *plan = ps_session_get_plan (self->session);
  PsSelection selection = ps_selection_none (self->flaw.pass);

  if (self->marking != NULL || ps_session_get_timing (self->session) != self->marked.timing)
    return;

  ps_selection_select_element (&selection, plan, ps_pass_result_tensor (self->flaw.pass),
                               &self->flaw.element);
  ps_session_set_selection (self->session, &selection);
  ps_session_request_view (self->session, "verify");
}

/* Opening forgets the history, which tells it from an edit. */
static gboolean
has_opened_another (PsLessonPage *self)
{
  const PsProblem *problem = ps_session_get_problem (self->session);

  return !ps_session_can_undo (self->session) && !ps_lesson_attempt_owns (self->attempt, problem);
}

/* The Faster view lists solutions, so unless the step leads there, it gives an exercise away. */
static void
on_view_changed (PsLessonPage *self, const char *action, GVariant *view)
{
  const PsLessonStep *step = self->attempt->step;

  if (self->is_done || self->loading != NULL || step->kind != PS_TASK_WRITE
      || g_str_equal (step->view, "faster") || has_opened_another (self)
      || !g_str_equal (g_variant_get_string (view, NULL), "faster"))
    return;

  ps_session_request_toast (self->session, _ ("Faster lists solutions, so this counts as shown"));
  g_signal_emit_by_name (self, "answered", PS_OUTCOME_SHOWN, "");
}

static void
follow_session (PsLessonPage *self)
{
  const gboolean is_marked = !self->is_done && ps_task_is_live (self->attempt->step->kind);

  if (!is_planned (self->session))
    {
      /* What was said of the last plan does not hold for this text. */
      ps_job_clear (&self->marking);
      ps_scene_release (&self->marked);
      if (is_marked && ps_session_get_error (self->session) != NULL)
        gtk_widget_hide (self->response);
      return;
    }

  if (self->loading != NULL)
    finish_loading (self);
  if (self->awaits_values && ps_session_get_run (self->session) != NULL)
    choose_values (self);
  if (is_marked)
    mark_live_scene (self);
}

static void
on_session_changed (PsLessonPage *self)
{
  if (!has_opened_another (self))
    follow_session (self);
  else if (is_on (get_window (self), "lessons"))
    g_signal_emit_by_name (self, "displaced", FALSE);
}

/* Tasks that are answered */

static void
choose_conditions (PsLessonPage *self, const PsLessonSetup *setup)
{
  ps_session_set_phase (self->session, setup->phase);
  ps_session_set_data (self->session, &(PsData){ setup->data_kind });
}

/* Makes the change that the task was about, so that the window bears the moral out. */
static void
show_outcome (PsLessonPage *self, PsOutcome outcome)
{
  const PsLessonSetup *next = &self->attempt->next;
  const PsLessonWords *words = &self->attempt->words;
  /* The right option stays on screen, a recipe is in its editor, and a slide has controls. */
  const PsTaskKind kind = self->attempt->step->kind;
  const char *answer =
      kind == PS_TASK_PREDICT || (kind == PS_TASK_TRY && !self->is_wide) ? words->answer : NULL;

  conclude (self);
  if (outcome == PS_OUTCOME_SOLVED)
    respond (self, _ ("Right"), "success", NULL, words->moral);
  else
    respond (self, _ ("The answer"), "accent", answer, words->moral);
  g_signal_emit_by_name (self, "answered", outcome, words->answer);

  ps_session_set_problem (self->session, &next->problem);
  choose_conditions (self, next);

  /* The lesson's own change is nothing for the reader to save. */
  if (ps_session_get_path (self->session) == NULL)
    ps_session_mark_saved (self->session, NULL, &next->problem);

  self->loading = next;
  follow_session (self);
}

static void
take_answer (PsLessonPage *self, PsAnswer answer)
{
  if (answer == PS_ANSWER_RIGHT)
    show_outcome (self, PS_OUTCOME_SOLVED);
  else if (answer == PS_ANSWER_NO_NUMBER)
    respond (self, _ ("Answer with a number"), "warning", NULL, NULL);
  else
    {
      respond (self, word_miss (self->attempt->step, answer), "warning", NULL,
               self->attempt->words.hint);
      g_signal_emit_by_name (self, "answered", PS_OUTCOME_OPEN, "");
    }
}

static void
on_guess (PsLessonPage *self)
{
  take_answer (self,
               ps_lesson_attempt_judge_number (self->attempt, gtk_editable_get_text (self->guess)));
}

static void
on_choose (GtkWidget *widget, const char *name, GVariant *option)
{
  PsLessonPage *self = PS_LESSON_PAGE (widget);

  if (!self->is_done)
    take_answer (self,
                 ps_lesson_attempt_judge_option (self->attempt, g_variant_get_uint32 (option)));
}

/* Laying out a step */

static gboolean
on_term_activated (PsLessonPage *self, const char *name)
{
  const char *title;
  const char *definition;

  if (ps_lesson_find_term (self->attempt->lesson, name, &title, &definition))
    show_text (self->definition,
               g_str_equal (gtk_label_get_text (self->definition), definition) ? NULL : definition);

  return GDK_EVENT_STOP;
}

static void
show_terms (PsLessonPage *self)
{
  g_autoptr (GString) markup = g_string_new (NULL);
  const char *title;
  const char *definition;

  for (char **name = self->attempt->step->terms; *name != NULL; name++)
    if (ps_lesson_find_term (self->attempt->lesson, *name, &title, &definition))
      {
        g_autofree char *link = g_markup_printf_escaped (
            "%s<a href=\"%s\">%s</a>", markup->len > 0 ? " · " : "", *name, title);

        g_string_append (markup, link);
      }

  gtk_label_set_markup (self->terms, markup->str);
  gtk_widget_set_visible (GTK_WIDGET (self->terms), markup->len > 0);
  show_text (self->definition, NULL);
}

static void
show_options (PsLessonPage *self)
{
  const PsLessonStep *step = self->attempt->step;

  ps_ui_clear_box (self->options);
  gtk_widget_set_visible (GTK_WIDGET (self->options), step->n_options > 0);

  for (guint i = 0; i < step->n_options; i++)
    {
      g_autofree char *name = g_strdup_printf ("lesson-option-%u", i + 1);
      const char *words = self->attempt->words.options[i];
      GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "name", name, "child",
                                        ps_ui_paragraph_new (words, NULL), NULL);

      ps_ui_set_accessible_name (button, words);
      gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "u", i);
      gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "task.choose");
      gtk_box_append (self->options, button);
    }
}

static void
show_step (PsLessonPage *self)
{
  const PsLessonStep *step = self->attempt->step;
  const PsLessonWords *words = &self->attempt->words;

  show_text (self->title, words->title);
  show_text (self->text, words->text);
  show_text (self->question, words->question);
  show_text (self->task_kind, ps_name_task (step->kind));
  gtk_widget_set_visible (self->task, step->kind != PS_TASK_NONE);
  gtk_widget_set_visible (GTK_WIDGET (self->recipe_bin), step->kind == PS_TASK_WRITE);
  if (step->kind == PS_TASK_WRITE)
    adw_bin_set_child (self->recipe_bin, ps_recipe_editor_new (self->session));
  arrange_columns (self);
  show_terms (self);
  show_options (self);
  gtk_editable_set_text (self->guess, "");
  gtk_widget_set_visible (self->guess_box, step->kind == PS_TASK_PREDICT);
  gtk_widget_hide (self->response);
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);

  if (step->kind == PS_TASK_PREDICT)
    gtk_widget_grab_focus (GTK_WIDGET (self->guess));
  else if (step->kind == PS_TASK_CHOOSE)
    gtk_widget_grab_focus (gtk_widget_get_first_child (GTK_WIDGET (self->options)));
  else if (step->kind == PS_TASK_WRITE)
    gtk_widget_child_focus (GTK_WIDGET (self->recipe_bin), GTK_DIR_TAB_FORWARD);
}

static void
let_go (PsLessonPage *self)
{
  if (self->session != NULL)
    g_signal_handlers_disconnect_by_data (self->session, self);
  g_clear_object (&self->session);
  g_signal_group_set_target (self->window_signals, NULL);
  ps_job_clear (&self->marking);
  ps_scene_release (&self->marked);
  g_clear_pointer (&self->attempt, ps_lesson_attempt_unref);
  self->flaw.kind = PS_FLAW_NONE;
  self->awaits_values = FALSE;
  self->loading = NULL;
  self->is_done = FALSE;
}

void
ps_lesson_page_start (PsLessonPage *self, PsSession *session, const PsLessonAttempt *attempt)
{
  static const char *const signals[] = { "state-changed", "selection-changed", "run-changed" };

  let_go (self);
  adw_bin_set_child (self->recipe_bin, NULL);
  self->session = g_object_ref (session);
  self->attempt = ps_lesson_attempt_ref (attempt);
  self->loading = &attempt->start;
  self->is_done = attempt->step->kind == PS_TASK_NONE;
  g_signal_group_set_target (self->window_signals, get_window (self));

  ps_session_open (session, &attempt->start.problem, NULL, 0);
  choose_conditions (self, &attempt->start);
  show_step (self);
  for (guint i = 0; i < G_N_ELEMENTS (signals); i++)
    g_signal_connect_swapped (session, signals[i], G_CALLBACK (on_session_changed), self);
  follow_session (self);
}

void
ps_lesson_page_stop (PsLessonPage *self)
{
  if (self->attempt == NULL)
    return;

  let_go (self);
  adw_bin_set_child (self->recipe_bin, NULL);
  stop_pointing (self);
}

const PsLessonAttempt *
ps_lesson_page_get_attempt (PsLessonPage *self)
{
  return self->attempt;
}

void
ps_lesson_page_give_away (PsLessonPage *self)
{
  show_outcome (self, PS_OUTCOME_SHOWN);
}

gboolean
ps_lesson_page_is_done (PsLessonPage *self)
{
  return self->is_done;
}

static void
ps_lesson_page_dispose (GObject *object)
{
  let_go (PS_LESSON_PAGE (object));

  G_OBJECT_CLASS (ps_lesson_page_parent_class)->dispose (object);
}

static void
ps_lesson_page_finalize (GObject *object)
{
  g_object_unref (PS_LESSON_PAGE (object)->window_signals);

  G_OBJECT_CLASS (ps_lesson_page_parent_class)->finalize (object);
}

static void
ps_lesson_page_class_init (PsLessonPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ps_lesson_page_dispose;
  G_OBJECT_CLASS (klass)->finalize = ps_lesson_page_finalize;
  g_signal_new ("answered", PS_TYPE_LESSON_PAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 2, G_TYPE_UINT, G_TYPE_STRING);
  g_signal_new ("displaced", PS_TYPE_LESSON_PAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 1, G_TYPE_BOOLEAN);

  gtk_widget_class_install_action (widget_class, "task.choose", "u", on_choose);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               PS_RESOURCE_PATH "/lessons/ps-lesson-page.ui");
  gtk_widget_class_bind_template_child (widget_class, PsLessonPage, scroller);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPage, columns);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPage, words_column);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPage, task_column);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPage, title);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPage, text);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPage, terms);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPage, task_kind);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPage, question);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPage, guess_box);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPage, guess);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPage, options);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPage, response);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPage, verdict);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPage, explanation);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPage, definition);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPage, task);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPage, recipe_bin);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPage, finding);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPage, where_button);
  gtk_widget_class_bind_template_callback (widget_class, on_where);
  gtk_widget_class_bind_template_callback (widget_class, on_guess);
  gtk_widget_class_bind_template_callback (widget_class, on_term_activated);
}

static void
ps_lesson_page_init (PsLessonPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ps_ui_follow (self, self->response, "hide", G_CALLBACK (arrange_columns));
  self->window_signals = g_signal_group_new (G_TYPE_ACTION_GROUP);
  g_signal_group_connect_swapped (self->window_signals, "action-state-changed::lessons",
                                  G_CALLBACK (on_panel_toggled), self);
  g_signal_group_connect_swapped (self->window_signals, "action-state-changed::view",
                                  G_CALLBACK (on_view_changed), self);
}
