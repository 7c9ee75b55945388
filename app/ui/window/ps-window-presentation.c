/* Presentation mode fills the screen and enlarges the text. While the lessons are open it leaves
 * out the rest of the window, and shows a step as one picture above its words. */

#include "app/ui/window/ps-window-private.h"

#include "app/ui/lessons/ps-lesson-panel.h"
#include "app/ui/lessons/ps-slide.h"
#include "app/ui/widgets/ps-ui.h"

static PsLessonPanel *
get_panel (PsWindow *self)
{
  return PS_LESSON_PANEL (adw_bin_get_child (self->lessons_bin));
}

static gboolean
is_lecturing (PsWindow *self)
{
  return self->presenting && gtk_widget_get_visible (GTK_WIDGET (self->lessons_bin));
}

static void
arrange (PsWindow *self)
{
  const gboolean lectures = is_lecturing (self);
  const PsLessonAttempt *attempt = lectures ? ps_lesson_panel_get_attempt (get_panel (self)) : NULL;
  GtkWidget *lessons = GTK_WIDGET (self->lessons_bin);

  gtk_widget_set_visible (self->header_bar, attempt == NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->status_bin), !lectures);
  gtk_widget_set_visible (GTK_WIDGET (self->editor_flap), !lectures);
  gtk_widget_set_visible (GTK_WIDGET (self->slide_bin), attempt != NULL);
  ps_slide_set_attempt (PS_SLIDE (adw_bin_get_child (self->slide_bin)), attempt);

  gtk_orientable_set_orientation (GTK_ORIENTABLE (gtk_widget_get_parent (lessons)),
                                  lectures ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL);
  gtk_widget_set_vexpand (lessons, attempt == NULL);
  ps_ui_set_class (self->toasts, "lecturing", lectures);
  ps_lesson_panel_set_wide (get_panel (self), lectures);
}

/* Beside a lesson the views need the room, unless its step is about one of the editor's keys. */
static gboolean
wants_editor (PsWindow *self)
{
  const PsLessonAttempt *attempt = ps_lesson_panel_get_attempt (get_panel (self));

  if (attempt == NULL || !gtk_widget_get_visible (GTK_WIDGET (self->lessons_bin)))
    return self->editor_was_shown;

  return ps_field_parse (attempt->step->point, &(PsField){ 0 }, NULL);
}

static void
change_presentation (GSimpleAction *action, GVariant *state, gpointer window)
{
  PsWindow *self = window;

  if (self->presenting == g_variant_get_boolean (state))
    return;

  self->presenting = !self->presenting;
  if (self->presenting)
    self->editor_was_shown = adw_flap_get_reveal_flap (self->editor_flap);
  adw_flap_set_reveal_flap (self->editor_flap, !self->presenting && wants_editor (self));
  ps_ui_set_class (self->toasts, "presenting", self->presenting);
  gtk_widget_set_visible (self->end_presentation_button, self->presenting);
  arrange (self);
  g_object_set (self, "fullscreened", self->presenting, NULL);
  g_simple_action_set_state (action, state);
}

static gboolean
turn_page (GtkWidget *window, GVariant *arguments, gpointer action)
{
  PsWindow *self = PS_WINDOW (window);

  if (!gtk_widget_get_visible (GTK_WIDGET (self->slide_bin)))
    return GDK_EVENT_PROPAGATE;

  gtk_widget_activate_action (GTK_WIDGET (get_panel (self)), action, NULL);

  return GDK_EVENT_STOP;
}

static gboolean
leave (GtkWidget *window, GVariant *arguments, gpointer user_data)
{
  return PS_WINDOW (window)->presenting
         && gtk_widget_activate_action (window, "win.presentation", NULL);
}

static void
add_key (PsWindow *self, GtkPropagationPhase phase, guint key, GtkShortcutFunc func,
         const char *action)
{
  GtkEventController *controller = gtk_shortcut_controller_new ();

  gtk_event_controller_set_propagation_phase (controller, phase);
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (controller),
      gtk_shortcut_new (gtk_keyval_trigger_new (key, 0),
                        gtk_callback_action_new (func, (gpointer) action, NULL)));
  gtk_widget_add_controller (GTK_WIDGET (self), controller);
}

void
ps_window_add_presentation (PsWindow *self)
{
  static const GActionEntry entry = { "presentation", NULL, NULL, "false", change_presentation };

  g_action_map_add_action_entries (G_ACTION_MAP (self), &entry, 1, self);
  adw_bin_set_child (self->slide_bin, ps_view_new (PS_TYPE_SLIDE, self->session));
  ps_ui_follow (self, self->lessons_bin, "notify::visible", G_CALLBACK (arrange));
  ps_ui_follow (self, get_panel (self), "step-changed", G_CALLBACK (arrange));

  /* A presenter's remote must turn the page wherever the focus is. Escape first restores a chart
   * that is maximised. */
  add_key (self, GTK_PHASE_CAPTURE, GDK_KEY_Page_Down, turn_page, "lesson.next");
  add_key (self, GTK_PHASE_CAPTURE, GDK_KEY_KP_Page_Down, turn_page, "lesson.next");
  add_key (self, GTK_PHASE_CAPTURE, GDK_KEY_Page_Up, turn_page, "lesson.previous");
  add_key (self, GTK_PHASE_CAPTURE, GDK_KEY_KP_Page_Up, turn_page, "lesson.previous");
  add_key (self, GTK_PHASE_BUBBLE, GDK_KEY_Escape, leave, NULL);
}
