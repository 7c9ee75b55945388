/* Moves between lessons and their steps. What happens within a step is in ps-lesson-page.c. */

#include "config.h"

#include "app/ui/lessons/ps-lesson-panel.h"

#include "app/lessons/ps-lesson-progress.h"
#include "app/system/ps-atomic-file.h"
#include "app/ui/lessons/ps-lesson-list.h"
#include "app/ui/lessons/ps-lesson-page.h"
#include "app/ui/session/ps-job.h"
#include "app/ui/widgets/ps-dialogs.h"
#include "app/ui/widgets/ps-ui.h"

#include <glib/gi18n-lib.h>

#define PROGRESS_KEY "lesson-progress"

typedef struct
{
  PsLesson *lesson;
  guint step;
} Place;

struct _PsLessonPanel
{
  AdwBin parent_instance;

  PsSession *session;
  GSettings *settings;
  GPtrArray *opened_paths;
  GPtrArray *lessons; /* that the list shows */

  PsJob *job;               /* prepares a step */
  guint coming_step;        /* that one */
  PsLessonAttempt *wanted;  /* while the window asks about an unsaved edit */
  PsLessonAttempt *current; /* the last to start, if the session may still hold its layer */
  Place paused;             /* by another layer */

  GtkStack *stack;
  GtkListBox *list;
  AdwWindowTitle *heading;
  PsLessonPage *page;
  GtkButton *next_button;
  GtkBox *step_box;
  GtkWidget *top_bar;
  GtkWidget *top_rule;
  GtkBox *bottom_bar;
  GtkWidget *leave_button;
  GtkWidget *show_button;
};

G_DEFINE_FINAL_TYPE (PsLessonPanel, ps_lesson_panel, ADW_TYPE_BIN)

const PsLessonAttempt *
ps_lesson_panel_get_attempt (PsLessonPanel *self)
{
  return ps_lesson_page_get_attempt (self->page);
}

gboolean
ps_lesson_panel_is_done (PsLessonPanel *self)
{
  return ps_lesson_page_is_done (self->page);
}

void
ps_lesson_panel_set_wide (PsLessonPanel *self, gboolean is_wide)
{
  if (gtk_widget_get_visible (self->leave_button) == is_wide)
    return;

  gtk_widget_set_visible (self->leave_button, is_wide);
  gtk_widget_set_visible (self->top_rule, !is_wide);
  gtk_widget_set_hexpand (self->show_button, !is_wide);
  gtk_stack_set_vhomogeneous (self->stack, !is_wide);
  ps_ui_move (self->top_bar, is_wide ? self->bottom_bar : self->step_box, NULL);
  ps_lesson_page_set_wide (self->page, is_wide);
}

static void
announce_step (PsLessonPanel *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  const PsLessonAttempt *attempt = ps_lesson_panel_get_attempt (self);
  const gboolean is_done = ps_lesson_panel_is_done (self);

  gtk_widget_action_set_enabled (widget, "lesson.previous", attempt != NULL && attempt->index > 0);
  gtk_widget_action_set_enabled (widget, "lesson.show", attempt != NULL && !is_done);
  gtk_widget_action_set_enabled (widget, "lesson.next", attempt != NULL);
  gtk_widget_action_set_enabled (widget, "lesson.restart", attempt != NULL);

  if (attempt != NULL)
    {
      const gboolean is_last = attempt->index + 1 == attempt->lesson->n_steps;
      GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (widget));

      gtk_button_set_label (self->next_button, is_last   ? _ ("Finish")
                                               : is_done ? _ ("Next")
                                                         : _ ("Skip"));
      ps_ui_set_class (self->next_button, "suggested-action", is_done);

      /* Whoever is typing in an editor keeps the focus. */
      if (is_done
          && (focus == NULL
              || (gtk_widget_is_ancestor (focus, widget) && !GTK_IS_TEXT_VIEW (focus))))
        gtk_widget_grab_focus (GTK_WIDGET (self->next_button));
    }

  g_signal_emit_by_name (self, "step-changed");
}

/* The list */

static void
fill_list (PsLessonPanel *self)
{
  g_autoptr (GVariant) progress = g_settings_get_value (self->settings, PROGRESS_KEY);

  g_clear_pointer (&self->lessons, g_ptr_array_unref);
  self->lessons = ps_lesson_list_fill (self->list, self->opened_paths, progress);
}

static void
show_list (PsLessonPanel *self)
{
  ps_job_clear (&self->job);
  ps_lesson_page_stop (self->page);
  fill_list (self);
  gtk_stack_set_visible_child_name (self->stack, "list");
  announce_step (self);
}

static gboolean
is_same_lesson (const PsLesson *a, const PsLesson *b)
{
  return a != NULL && b != NULL && g_str_equal (a->name, b->name)
         && g_strcmp0 (a->path, b->path) == 0;
}

static void
finish_lesson (PsLessonPanel *self)
{
  GtkListBoxRow *row;

  show_list (self);
  for (int i = 0; (row = gtk_list_box_get_row_at_index (self->list, i)) != NULL; i++)
    if (is_same_lesson (ps_lesson_row_get_lesson (row), self->current->lesson))
      {
        GtkListBoxRow *following = gtk_list_box_get_row_at_index (self->list, i + 1);

        gtk_widget_grab_focus (GTK_WIDGET (following != NULL ? following : row));
      }
}

/* Going to a step */

void
ps_lesson_panel_proceed (PsLessonPanel *self)
{
  if (self->wanted == NULL)
    return;

  g_clear_pointer (&self->paused.lesson, ps_lesson_unref);
  g_clear_pointer (&self->current, ps_lesson_attempt_unref);
  self->current = g_steal_pointer (&self->wanted);

  const PsLesson *lesson = self->current->lesson;
  g_autofree char *progress =
      g_strdup_printf (_ ("Step %u of %u"), self->current->index + 1, lesson->n_steps);

  adw_window_title_set_title (self->heading, ps_lesson_translate (lesson, lesson->title));
  adw_window_title_set_subtitle (self->heading, progress);
  gtk_stack_set_visible_child_name (self->stack, "step");
  ps_lesson_page_start (self->page, self->session, self->current);

  /* The other tasks take the focus themselves. Left to GTK, it would fall on the first button,
   * where Space leaves the lesson. */
  if (self->current->step->kind == PS_TASK_TRY || self->current->step->kind == PS_TASK_NONE)
    gtk_widget_grab_focus (GTK_WIDGET (self->next_button));
  announce_step (self);
}

/* Changes to a lesson's own problem are part of the lesson, and go without a question. */
static gboolean
holds_lesson_problem (PsLessonPanel *self)
{
  return self->current != NULL && ps_session_get_path (self->session) == NULL
         && g_str_equal (ps_session_get_problem (self->session)->name,
                         self->current->start.problem.name);
}

static gpointer
prepare_step (PsJob *job, gpointer input, GCancellable *cancellable, GError **error)
{
  const Place *place = input;

  return ps_lesson_attempt_new (place->lesson, place->step, cancellable, error);
}

static void
on_prepared (gpointer owner, gpointer attempt, const GError *error)
{
  PsLessonPanel *self = owner;

  if (attempt == NULL)
    {
      ps_show_error (self, _ ("The Lesson Has a Mistake"), error->message);
      return;
    }

  g_clear_pointer (&self->wanted, ps_lesson_attempt_unref);
  self->wanted = ps_lesson_attempt_ref (attempt);
  if (holds_lesson_problem (self))
    ps_lesson_panel_proceed (self);
  else
    g_signal_emit_by_name (self, "discard-requested");
}

static void
place_free (gpointer place)
{
  ps_lesson_unref (((Place *) place)->lesson);
  g_free (place);
}

static void
go_to (PsLessonPanel *self, const PsLesson *lesson, guint step)
{
  static const PsJobClass step_job = { prepare_step, on_prepared, NULL, place_free,
                                       (GDestroyNotify) ps_lesson_attempt_unref };
  Place *place = g_new (Place, 1);

  *place = (Place){ ps_lesson_ref (lesson), step };
  self->coming_step = step;
  ps_job_start (&self->job, &step_job, place, self);
}

void
ps_lesson_panel_open (PsLessonPanel *self, const PsLesson *lesson)
{
  if (!g_ptr_array_find_with_equal_func (self->opened_paths, lesson->path, g_str_equal, NULL))
    g_ptr_array_add (self->opened_paths, g_strdup (lesson->path));

  show_list (self);
  go_to (self, lesson, 0);
}

static void
on_row_activated (PsLessonPanel *self, GtkListBoxRow *row)
{
  const PsLesson *lesson = ps_lesson_row_get_lesson (row);
  const gboolean resumes =
      is_same_lesson (lesson, self->paused.lesson) && self->paused.step < lesson->n_steps;

  go_to (self, lesson, resumes ? self->paused.step : 0);
}

/* The step's text is never left standing beside a layer that is not its own. */
static void
on_displaced (PsLessonPanel *self, gboolean resumes)
{
  g_autoptr (PsLessonAttempt) attempt = g_steal_pointer (&self->current);

  g_clear_pointer (&self->paused.lesson, ps_lesson_unref);
  self->paused = (Place){ ps_lesson_ref (attempt->lesson), attempt->index };
  show_list (self);
  if (resumes)
    go_to (self, attempt->lesson, attempt->index);
}

static void
on_step_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  PsLessonPanel *self = PS_LESSON_PANEL (widget);
  const PsLesson *lesson = self->current->lesson;
  /* Keys may come faster than steps are planned. */
  const guint step = self->job != NULL ? self->coming_step : self->current->index;

  if (g_str_equal (name, "lesson.restart"))
    go_to (self, lesson, step);
  else if (g_str_equal (name, "lesson.previous"))
    go_to (self, lesson, MAX (step, 1) - 1);
  else if (g_str_equal (name, "lesson.show"))
    ps_lesson_page_give_away (self->page);
  else if (step + 1 < lesson->n_steps)
    go_to (self, lesson, step + 1);
  else
    finish_lesson (self);
}

/* Progress */

static void
on_answered (PsLessonPanel *self, guint outcome, const char *answer)
{
  g_autoptr (GVariant) progress = g_settings_get_value (self->settings, PROGRESS_KEY);

  g_settings_set_value (
      self->settings, PROGRESS_KEY,
      ps_progress_record (progress, self->current->lesson, self->current->index, outcome, answer));
  if (outcome != PS_OUTCOME_OPEN)
    announce_step (self);
}

void
ps_lesson_panel_save_progress_to (PsLessonPanel *self, const char *path)
{
  if (path == NULL)
    return;

  fill_list (self);

  g_autoptr (GVariant) progress = g_settings_get_value (self->settings, PROGRESS_KEY);
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *reader = g_filename_display_name (g_get_user_name ());
  g_autofree char *text = ps_progress_to_text (progress, self->lessons, reader, now);
  g_autoptr (GError) error = NULL;

  for (guint i = 0; error == NULL && i < self->lessons->len; i++)
    ps_check_keeps_input (path, ((PsLesson *) self->lessons->pdata[i])->path, &error);

  if (error == NULL && ps_atomic_file_write_data (path, text, strlen (text), NULL, &error))
    ps_session_request_toast (self->session, _ ("Progress saved"));
  else
    ps_show_error (self, _ ("Could Not Save"), error->message);
}

static void
forget_progress (PsLessonPanel *self)
{
  g_settings_reset (self->settings, PROGRESS_KEY);
  fill_list (self);
}

static void
ask_to_forget (PsLessonPanel *self)
{
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (
      GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))), _ ("Forget All Progress?"),
      _ ("Every task will count as not yet tried.")));

  adw_message_dialog_add_responses (dialog, "cancel", _ ("_Cancel"), "forget", _ ("_Forget"), NULL);
  adw_message_dialog_set_response_appearance (dialog, "forget", ADW_RESPONSE_DESTRUCTIVE);
  g_signal_connect_object (dialog, "response::forget", G_CALLBACK (forget_progress), self,
                           G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (dialog));
}

static void
on_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  PsLessonPanel *self = PS_LESSON_PANEL (widget);

  if (g_str_equal (name, "lesson.list"))
    show_list (self);
  else if (g_str_equal (name, "lesson.forget"))
    ask_to_forget (self);
  else
    /* Translators: the name of a file. */
    ps_choose_file (self, _ ("Save Progress"), _ ("progress.txt"),
                    (PsPathFunc) ps_lesson_panel_save_progress_to);
}

/* The user's folder may have changed since the panel was last open. */
static void
ps_lesson_panel_map (GtkWidget *widget)
{
  fill_list (PS_LESSON_PANEL (widget));

  GTK_WIDGET_CLASS (ps_lesson_panel_parent_class)->map (widget);
}

static void
ps_lesson_panel_dispose (GObject *object)
{
  PsLessonPanel *self = PS_LESSON_PANEL (object);

  ps_job_clear (&self->job);
  g_clear_object (&self->session);
  g_clear_object (&self->settings);
  g_clear_pointer (&self->opened_paths, g_ptr_array_unref);
  g_clear_pointer (&self->lessons, g_ptr_array_unref);
  g_clear_pointer (&self->wanted, ps_lesson_attempt_unref);
  g_clear_pointer (&self->current, ps_lesson_attempt_unref);
  g_clear_pointer (&self->paused.lesson, ps_lesson_unref);

  G_OBJECT_CLASS (ps_lesson_panel_parent_class)->dispose (object);
}

static void
ps_lesson_panel_class_init (PsLessonPanelClass *klass)
{
  static const char *const actions[] = { "lesson.list", "lesson.forget", "lesson.save-progress" };
  static const char *const step_actions[] = { "lesson.restart", "lesson.previous", "lesson.show",
                                              "lesson.next" };
  static const char *const signals[] = { "discard-requested", "step-changed" };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ps_lesson_panel_dispose;
  widget_class->map = ps_lesson_panel_map;

  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    gtk_widget_class_install_action (widget_class, actions[i], NULL, on_action);
  for (guint i = 0; i < G_N_ELEMENTS (step_actions); i++)
    gtk_widget_class_install_action (widget_class, step_actions[i], NULL, on_step_action);
  for (guint i = 0; i < G_N_ELEMENTS (signals); i++)
    g_signal_new (signals[i], PS_TYPE_LESSON_PANEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                  G_TYPE_NONE, 0);

  g_type_ensure (PS_TYPE_LESSON_PAGE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               PS_RESOURCE_PATH "/lessons/ps-lesson-panel.ui");
  gtk_widget_class_bind_template_child (widget_class, PsLessonPanel, stack);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPanel, list);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPanel, heading);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPanel, page);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPanel, next_button);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPanel, step_box);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPanel, top_bar);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPanel, bottom_bar);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPanel, top_rule);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPanel, leave_button);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPanel, show_button);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_answered);
  gtk_widget_class_bind_template_callback (widget_class, on_displaced);
}

static void
ps_lesson_panel_init (PsLessonPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->opened_paths = g_ptr_array_new_with_free_func (g_free);
  announce_step (self);
}

GtkWidget *
ps_lesson_panel_new (PsSession *session, GSettings *settings)
{
  PsLessonPanel *self = g_object_new (PS_TYPE_LESSON_PANEL, NULL);

  self->session = g_object_ref (session);
  self->settings = g_object_ref (settings);

  return GTK_WIDGET (self);
}
