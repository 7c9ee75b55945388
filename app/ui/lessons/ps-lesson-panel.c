/* Moves between lessons and their steps. What happens within a step is in ps-lesson-page.c. */

#include "config.h"

#include "app/ui/lessons/ps-lesson-panel.h"

#include "app/ui/lessons/ps-lesson-page.h"
#include "app/ui/widgets/ps-ui.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  guint lesson;
  guint step;
} Place;

struct _PsLessonPanel
{
  AdwBin parent_instance;

  PsSession *session;
  const PsLesson *lessons;
  guint n_lessons;
  Place place;
  Place wanted; /* while the window asks about an unsaved edit */

  GtkStack *stack;
  GtkListBox *list;
  AdwWindowTitle *heading;
  PsLessonPage *page;
  GtkButton *next_button;
};

G_DEFINE_FINAL_TYPE (PsLessonPanel, ps_lesson_panel, ADW_TYPE_BIN)

static gboolean
is_on_last_step (PsLessonPanel *self)
{
  return self->place.step + 1 == self->lessons[self->place.lesson].n_steps;
}

static void
update_actions (PsLessonPanel *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  const gboolean is_done = ps_lesson_page_is_done (self->page);

  gtk_widget_action_set_enabled (widget, "lesson.previous", self->place.step > 0);
  gtk_widget_action_set_enabled (widget, "lesson.show", !is_done);
  gtk_widget_action_set_enabled (widget, "lesson.next", is_done);
  gtk_button_set_label (self->next_button, is_on_last_step (self) ? _ ("Finish") : _ ("Next"));

  /* Whoever is typing in the editor keeps the focus. */
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (widget));

  if (is_done && (focus == NULL || gtk_widget_is_ancestor (focus, widget)))
    gtk_widget_grab_focus (GTK_WIDGET (self->next_button));
}

void
ps_lesson_panel_proceed (PsLessonPanel *self)
{
  const PsLesson *lesson = &self->lessons[self->wanted.lesson];
  g_autofree char *progress =
      g_strdup_printf (_ ("Step %u of %u"), self->wanted.step + 1, lesson->n_steps);

  self->place = self->wanted;
  adw_window_title_set_title (self->heading, _ (lesson->title));
  adw_window_title_set_subtitle (self->heading, progress);
  gtk_stack_set_visible_child_name (self->stack, "step");
  ps_lesson_page_start (self->page, self->session, lesson, self->place.step);
  update_actions (self);
}

/* Changes to a lesson's own problem are part of the lesson, and go without a question. */
static gboolean
holds_lesson_problem (PsLessonPanel *self)
{
  return ps_session_get_path (self->session) == NULL
         && g_str_equal (ps_session_get_problem (self->session)->name,
                         _ (self->lessons[self->place.lesson].title));
}

static void
go_to (PsLessonPanel *self, guint lesson, guint step)
{
  self->wanted = (Place){ lesson, step };

  if (holds_lesson_problem (self))
    ps_lesson_panel_proceed (self);
  else
    g_signal_emit_by_name (self, "discard-requested");
}

static void
show_list (PsLessonPanel *self)
{
  ps_lesson_page_stop (self->page);
  gtk_stack_set_visible_child_name (self->stack, "list");
}

static void
finish_lesson (PsLessonPanel *self)
{
  const guint following = MIN (self->place.lesson + 1, self->n_lessons - 1);
  GtkListBoxRow *row = gtk_list_box_get_row_at_index (self->list, (int) self->place.lesson);

  gtk_widget_show (ps_ui_find (GTK_WIDGET (row), "lesson-finished"));
  show_list (self);
  gtk_widget_grab_focus (GTK_WIDGET (gtk_list_box_get_row_at_index (self->list, (int) following)));
}

static void
on_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  PsLessonPanel *self = PS_LESSON_PANEL (widget);
  const Place place = self->place;

  if (g_str_equal (name, "lesson.list"))
    show_list (self);
  else if (g_str_equal (name, "lesson.restart"))
    go_to (self, place.lesson, place.step);
  else if (g_str_equal (name, "lesson.previous"))
    go_to (self, place.lesson, place.step - 1);
  else if (g_str_equal (name, "lesson.show"))
    ps_lesson_page_give_away (self->page);
  else if (is_on_last_step (self))
    finish_lesson (self);
  else
    go_to (self, place.lesson, place.step + 1);
}

static void
on_row_activated (PsLessonPanel *self, GtkListBoxRow *row)
{
  go_to (self, (guint) gtk_list_box_row_get_index (row), 0);
}

static GtkWidget *
lesson_row_new (const PsLesson *lesson, guint index)
{
  g_autofree char *name = g_strdup_printf ("lesson-%u", index + 1);
  g_autofree char *title = g_markup_printf_escaped ("%u. %s", index + 1, _ (lesson->title));
  g_autofree char *summary = g_markup_escape_text (_ (lesson->summary), -1);
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "name", name, "title", title, "subtitle",
                                 summary, "activatable", TRUE, NULL);
  GtkWidget *tick = g_object_new (GTK_TYPE_IMAGE, "name", "lesson-finished", "icon-name",
                                  "object-select-symbolic", "visible", FALSE, NULL);

  gtk_widget_add_css_class (tick, "success");
  ps_ui_set_accessible_name (tick, _ ("Finished"));
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), tick);

  return row;
}

static void
ps_lesson_panel_dispose (GObject *object)
{
  g_clear_object (&PS_LESSON_PANEL (object)->session);

  G_OBJECT_CLASS (ps_lesson_panel_parent_class)->dispose (object);
}

static void
ps_lesson_panel_class_init (PsLessonPanelClass *klass)
{
  static const char *const actions[] = { "lesson.list", "lesson.restart", "lesson.previous",
                                         "lesson.show", "lesson.next" };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ps_lesson_panel_dispose;

  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    gtk_widget_class_install_action (widget_class, actions[i], NULL, on_action);

  g_type_ensure (PS_TYPE_LESSON_PAGE);
  g_signal_new ("discard-requested", PS_TYPE_LESSON_PANEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               PS_RESOURCE_PATH "/lessons/ps-lesson-panel.ui");
  gtk_widget_class_bind_template_child (widget_class, PsLessonPanel, stack);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPanel, list);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPanel, heading);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPanel, page);
  gtk_widget_class_bind_template_child (widget_class, PsLessonPanel, next_button);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback (widget_class, update_actions);
}

static void
ps_lesson_panel_init (PsLessonPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  self->lessons = ps_lessons_list (&self->n_lessons);
  for (guint i = 0; i < self->n_lessons; i++)
    gtk_list_box_append (self->list, lesson_row_new (&self->lessons[i], i));
}

GtkWidget *
ps_lesson_panel_new (PsSession *session)
{
  PsLessonPanel *self = g_object_new (PS_TYPE_LESSON_PANEL, NULL);

  self->session = g_object_ref (session);

  return GTK_WIDGET (self);
}
