#include "config.h"

#include "app/ui/lessons/ps-lesson-page.h"

#include "app/lessons/ps-lesson-attempt.h"
#include "app/ui/widgets/ps-ui.h"
#include "app/words/ps-glossary.h"

#include <glib/gi18n-lib.h>

struct _PsLessonPage
{
  AdwBin parent_instance;

  PsSession *session; /* this and the attempt are NULL between steps */
  PsLessonAttempt *attempt;
  GSignalGroup *window_signals; /* has a target during a step */
  const PsLessonSetup *loading; /* in the session, but not yet planned */
  gboolean awaits_values;
  gboolean is_done;

  GtkScrolledWindow *scroller;
  GtkLabel *title;
  GtkLabel *text;
  GtkLabel *terms;
  GtkLabel *task_kind;
  GtkLabel *question;
  GtkWidget *guess_box;
  GtkEditable *guess;
  GtkBox *options;
  GtkWidget *response;
  GtkLabel *verdict;
  GtkLabel *explanation;
  GtkLabel *definition;
};

G_DEFINE_FINAL_TYPE (PsLessonPage, ps_lesson_page, ADW_TYPE_BIN)

static guint done_signal;

static GtkWidget *
get_window (PsLessonPage *self)
{
  return GTK_WIDGET (gtk_widget_get_root (GTK_WIDGET (self)));
}

static void
set_words (PsLessonPage *self, GtkLabel *label, const char *text, const PsScene *scene)
{
  g_autofree char *words = ps_lesson_attempt_word (self->attempt, text, scene);

  gtk_label_set_text (label, words);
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
  ps_session_request_view (self->session, step->view);

  GtkWidget *row = step->row[0] != '\0' ? ps_ui_find (window, step->row) : NULL;

  if (row != NULL)
    gtk_list_box_select_row (GTK_LIST_BOX (gtk_widget_get_parent (row)), GTK_LIST_BOX_ROW (row));
  gtk_widget_activate_action (window, "win.point-at", "s", step->point);
}

static void
stop_pointing (PsLessonPage *self)
{
  GtkWidget *window = get_window (self);

  gtk_widget_activate_action (window, "win.point-at", "s", "");
  set_shown (window, "editor", !is_on (window, "presentation"));
}

/* Closing the panel gives the window back, and opening it takes the step up again. */
static void
on_panel_toggled (PsLessonPage *self)
{
  if (is_on (get_window (self), "lessons"))
    point (self);
  else
    stop_pointing (self);
}

static void
finish_loading (PsLessonPage *self)
{
  const PsLessonSetup *setup = g_steal_pointer (&self->loading);

  /* The reader may have been quicker than the planner. */
  if (ps_problem_equal (&ps_session_get_plan (self->session)->problem, &setup->problem))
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

static void
respond (PsLessonPage *self, const char *verdict, const char *style, const char *text,
         const PsScene *scene)
{
  gtk_label_set_text (self->verdict, verdict);
  gtk_widget_set_css_classes (GTK_WIDGET (self->verdict),
                              (const char *[]){ "heading", style, NULL });
  gtk_widget_set_visible (GTK_WIDGET (self->explanation), text != NULL);
  if (text != NULL)
    set_words (self, self->explanation, text, scene);

  gtk_widget_show (self->response);
  ps_ui_reveal (self->response);
}

static void
conclude (PsLessonPage *self, const char *verdict, const char *style, const PsScene *scene)
{
  guint index = 0;

  self->is_done = TRUE;
  gtk_widget_hide (self->guess_box);
  for (GtkWidget *option = gtk_widget_get_first_child (GTK_WIDGET (self->options)); option != NULL;
       option = gtk_widget_get_next_sibling (option))
    gtk_widget_set_visible (option, ps_lesson_attempt_judge_option (self->attempt, index++)
                                        == PS_ANSWER_RIGHT);

  respond (self, verdict, style, self->attempt->step->moral, scene);
  g_signal_emit (self, done_signal, 0);
}

static const char *
word_miss (const PsLessonStep *step, PsAnswer answer)
{
  if (step->kind == PS_TASK_TRY)
    return _ ("Not yet");
  if (answer == PS_ANSWER_TOO_LOW)
    return _ ("It is more than that");
  if (answer == PS_ANSWER_TOO_HIGH)
    return _ ("It is less than that");
  if (answer == PS_ANSWER_NO_NUMBER)
    return _ ("Answer with a number");

  return _ ("Not quite");
}

static void
respond_to_miss (PsLessonPage *self, PsAnswer answer, const PsScene *scene)
{
  const PsLessonStep *step = self->attempt->step;

  if (answer == PS_ANSWER_UNTRIED)
    gtk_widget_hide (self->response);
  else if (answer == PS_ANSWER_STRAYED)
    {
      const char *advice =
          N_ ("Something changed that this task keeps fixed. Undo it, or restart the step.");

      respond (self, _ ("That is a different layer"), "warning", advice, scene);
    }
  else
    respond (self, word_miss (step, answer), "warning",
             answer == PS_ANSWER_NO_NUMBER ? NULL : step->hint, scene);
}

static void
follow_session (PsLessonPage *self)
{
  if (!is_planned (self->session))
    return;

  if (self->loading != NULL)
    finish_loading (self);
  if (self->awaits_values && ps_session_get_run (self->session) != NULL)
    choose_values (self);
  if (self->is_done || self->attempt->step->kind != PS_TASK_TRY)
    return;

  const PsScene live = { ps_session_get_timing (self->session), ps_session_get_run (self->session),
                         *ps_session_get_selection (self->session) };
  const PsAnswer answer = ps_lesson_attempt_judge_scene (self->attempt, &live);

  /* A step that chooses its data speaks of values, so it waits for them. */
  if (answer != PS_ANSWER_STRAYED && self->attempt->start.scene.run != NULL && live.run == NULL)
    return;

  if (answer == PS_ANSWER_RIGHT)
    conclude (self, _ ("That does it"), "success", &live);
  else
    respond_to_miss (self, answer, &live);
}

/* Makes the change that the task was about, so that the window bears the moral out. */
static void
show_outcome (PsLessonPage *self, const char *verdict, const char *style)
{
  const PsLessonSetup *next = &self->attempt->next;

  conclude (self, verdict, style, &next->scene);

  /* The reader may have opened something else meanwhile, and that is not ours to replace. */
  if (!g_str_equal (ps_session_get_problem (self->session)->name, next->problem.name))
    return;

  ps_session_set_problem (self->session, &next->problem);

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
    show_outcome (self, _ ("Right"), "success");
  else
    respond_to_miss (self, answer, &self->attempt->start.scene);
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
  PsGlossaryId id;

  if (ps_glossary_find (name, &id))
    {
      const char *definition = ps_glossary_get_definition (id);
      const gboolean is_open = gtk_widget_get_visible (GTK_WIDGET (self->definition))
                               && g_str_equal (gtk_label_get_text (self->definition), definition);

      gtk_label_set_text (self->definition, definition);
      gtk_widget_set_visible (GTK_WIDGET (self->definition), !is_open);
    }

  return GDK_EVENT_STOP;
}

static void
show_terms (PsLessonPage *self)
{
  g_autoptr (GString) markup = g_string_new (NULL);
  PsGlossaryId id;

  for (char **name = self->attempt->step->terms; *name != NULL; name++)
    if (ps_glossary_find (*name, &id))
      {
        g_autofree char *link =
            g_markup_printf_escaped ("%s<a href=\"%s\">%s</a>", markup->len > 0 ? " · " : "", *name,
                                     ps_glossary_get_term (id));

        g_string_append (markup, link);
      }

  gtk_label_set_markup (self->terms, markup->str);
  gtk_widget_hide (GTK_WIDGET (self->definition));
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
      g_autofree char *words = ps_lesson_attempt_word (self->attempt, step->options[i].text,
                                                       &self->attempt->start.scene);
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
  const PsScene *scene = &self->attempt->start.scene;

  set_words (self, self->title, step->title, scene);
  set_words (self, self->text, step->text, scene);
  set_words (self, self->question, step->question, scene);
  gtk_label_set_text (self->task_kind, step->kind == PS_TASK_TRY ? _ ("Try it") : _ ("Predict"));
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
}

static void
let_go (PsLessonPage *self)
{
  if (self->session != NULL)
    g_signal_handlers_disconnect_by_data (self->session, self);
  g_clear_object (&self->session);
  g_signal_group_set_target (self->window_signals, NULL);
  g_clear_pointer (&self->attempt, ps_lesson_attempt_unref);
  self->loading = NULL;
  self->is_done = FALSE;
}

void
ps_lesson_page_start (PsLessonPage *self, PsSession *session, const PsLesson *lesson, guint step)
{
  static const char *const signals[] = { "state-changed", "selection-changed", "run-changed" };

  let_go (self);
  self->session = g_object_ref (session);
  self->attempt = ps_lesson_attempt_new (lesson, step, NULL, NULL);
  self->loading = &self->attempt->start;
  g_signal_group_set_target (self->window_signals, get_window (self));
  show_step (self);

  ps_session_set_phase (session, PS_PHASE_ALL);
  ps_session_open (session, &self->loading->problem, NULL, 0);
  ps_session_set_data (session, &(PsData){ self->loading->data_kind });
  for (guint i = 0; i < G_N_ELEMENTS (signals); i++)
    g_signal_connect_swapped (session, signals[i], G_CALLBACK (follow_session), self);
  follow_session (self);
}

void
ps_lesson_page_stop (PsLessonPage *self)
{
  let_go (self);
  stop_pointing (self);
}

void
ps_lesson_page_give_away (PsLessonPage *self)
{
  show_outcome (self, _ ("The answer"), "accent");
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
  done_signal = g_signal_new ("done", PS_TYPE_LESSON_PAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                              G_TYPE_NONE, 0);

  gtk_widget_class_install_action (widget_class, "task.choose", "u", on_choose);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               PS_RESOURCE_PATH "/lessons/ps-lesson-page.ui");
  gtk_widget_class_bind_template_child (widget_class, PsLessonPage, scroller);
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
  gtk_widget_class_bind_template_callback (widget_class, on_guess);
  gtk_widget_class_bind_template_callback (widget_class, on_term_activated);
}

static void
ps_lesson_page_init (PsLessonPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->window_signals = g_signal_group_new (G_TYPE_ACTION_GROUP);
  g_signal_group_connect_swapped (self->window_signals, "action-state-changed::lessons",
                                  G_CALLBACK (on_panel_toggled), self);
}
