/* The window's parts, and how they follow the session. Commands are in the other files here. */

#include "config.h"

#include "app/ui/window/ps-window-private.h"

#include "app/ui/editor/ps-editor.h"
#include "app/ui/lessons/ps-lesson-panel.h"
#include "app/ui/summary/ps-diagnostics-bar.h"
#include "app/ui/summary/ps-summary.h"
#include "app/ui/views/ps-views.h"
#include "app/ui/widgets/ps-ui.h"
#include "app/ui/window/ps-navigator.h"
#include "app/ui/window/ps-presets-popover.h"
#include "app/words/ps-wording.h"

#include <glib/gi18n-lib.h>

/* A plan that takes less than this replaces the last one without a flicker. */
#define PATIENCE_MS 150

G_DEFINE_FINAL_TYPE (PsWindow, ps_window, ADW_TYPE_APPLICATION_WINDOW)

PsSession *
ps_window_get_session (PsWindow *self)
{
  return self->session;
}

static void
hide_welcome (PsWindow *self)
{
  gtk_widget_hide (GTK_WIDGET (self->welcome));
}

void
ps_window_show_view (PsWindow *self, const char *id)
{
  hide_welcome (self);
  if (g_str_equal (id, "inspector"))
    adw_flap_set_reveal_flap (self->inspector_flap, TRUE);
  else
    gtk_stack_set_visible_child_name (self->views, id);
}

static void
forget_toast (PsWindow *self, AdwToast *toast)
{
  if (self->toast == toast)
    self->toast = NULL;
}

void
ps_window_show_toast (PsWindow *self, const char *plain_text)
{
  g_autofree char *markup = g_markup_escape_text (plain_text, -1);
  AdwToast *toast = adw_toast_new (markup);

  /* The one before would otherwise come back afterwards, out of date. */
  if (self->toast != NULL)
    adw_toast_dismiss (self->toast);

  self->toast = toast;
  g_signal_connect_object (toast, "dismissed", G_CALLBACK (forget_toast), self, G_CONNECT_SWAPPED);
  adw_toast_set_timeout (toast, 3);
  adw_toast_overlay_add_toast (self->toasts, toast);
}

gboolean
ps_window_point_at (PsWindow *self, const char *name)
{
  GtkWidget *widget = name != NULL ? ps_ui_find (GTK_WIDGET (self), name) : NULL;

  if (self->pointed_at != NULL)
    gtk_widget_remove_css_class (self->pointed_at, "pointed-at");
  g_set_weak_pointer (&self->pointed_at, widget);
  if (widget == NULL)
    return FALSE;

  for (GtkWidget *part = widget; part != NULL; part = gtk_widget_get_parent (part))
    if (part == GTK_WIDGET (self->editor_bin))
      adw_flap_set_reveal_flap (self->editor_flap, TRUE);
    else if (part == GTK_WIDGET (self->inspector_bin))
      adw_flap_set_reveal_flap (self->inspector_flap, TRUE);
    else if (GTK_IS_STACK (gtk_widget_get_parent (part)))
      gtk_stack_set_visible_child (GTK_STACK (gtk_widget_get_parent (part)), part);

  gtk_widget_add_css_class (widget, "pointed-at");
  ps_ui_reveal (widget);
  return TRUE;
}

/* Following the session */

static char *
describe_origin (PsWindow *self)
{
  const char *path = ps_session_get_path (self->session);
  const PsLayers *layers = ps_session_get_layers (self->session);
  const PsPlan *plan = ps_session_get_plan (self->session);

  if (path != NULL)
    return g_filename_display_basename (path);
  if (ps_session_get_layer_index (self->session) != PS_NONE && layers->name != NULL)
    return g_path_get_basename (layers->name);
  return g_strdup (plan != NULL ? ps_word_problem (&plan->problem).str : "");
}

static void
show_title (PsWindow *self)
{
  const char *name = ps_session_get_problem (self->session)->name;
  g_autofree char *origin = describe_origin (self);
  g_autofree char *title = g_strconcat (ps_session_is_dirty (self->session) ? "• " : "",
                                        *name != '\0' ? name : _ ("Untitled Layer"), NULL);
  g_autofree char *window_title = g_strconcat (title, " – Poolscope", NULL);
  gboolean is_welcoming = gtk_widget_get_visible (GTK_WIDGET (self->welcome));

  adw_window_title_set_title (self->title, is_welcoming ? "Poolscope" : title);
  adw_window_title_set_subtitle (self->title, is_welcoming ? "" : origin);
  if (g_strcmp0 (window_title, gtk_window_get_title (GTK_WINDOW (self))) != 0)
    gtk_window_set_title (GTK_WINDOW (self), window_title);
}

static void
on_kept_waiting (gpointer user_data)
{
  PsWindow *self = user_data;

  self->waiting_source = 0;
  gtk_widget_add_css_class (self->results, "stale");
  ps_status_bar_set_waiting (self->status_bar, TRUE);
}

/* Dimming restyles every view, and typing over a selection leaves a field empty for an instant. So
 * this waits until the keystroke has been handled. */
static gboolean
dim_if_at_fault (gpointer user_data)
{
  PsWindow *self = user_data;

  self->dimming_source = 0;
  if (!ps_session_is_busy (self->session))
    ps_ui_set_class (self->results, "stale", ps_session_get_error (self->session) != NULL);

  return G_SOURCE_REMOVE;
}

static void
on_state_changed (PsWindow *self)
{
  show_title (self);

  if (!ps_session_is_busy (self->session))
    {
      g_clear_handle_id (&self->waiting_source, g_source_remove);
      ps_status_bar_set_waiting (self->status_bar, FALSE);
      if (self->dimming_source == 0)
        self->dimming_source = g_idle_add_full (G_PRIORITY_DEFAULT, dim_if_at_fault, self, NULL);
    }
  else if (self->waiting_source == 0)
    self->waiting_source = g_timeout_add_once (PATIENCE_MS, on_kept_waiting, self);
}

static void
on_layers_changed (PsWindow *self)
{
  hide_welcome (self);
  if (ps_session_get_layers (self->session) == NULL
      && g_strcmp0 (gtk_stack_get_visible_child_name (self->views), "layers") == 0)
    ps_window_show_view (self, "tiles");
  show_title (self);
}

static void
on_welcome_toggled (PsWindow *self)
{
  if (adw_bin_get_child (self->welcome) == NULL)
    {
      g_autoptr (GtkBuilder) builder =
          gtk_builder_new_from_resource (PS_RESOURCE_PATH "/window/ps-welcome.ui");

      adw_bin_set_child (self->welcome, GTK_WIDGET (gtk_builder_get_object (builder, "page")));
    }

  /* Its way to the lessons toggles them. */
  if (gtk_widget_get_visible (GTK_WIDGET (self->welcome)))
    gtk_widget_hide (GTK_WIDGET (self->lessons_bin));
  show_title (self);
}

static void
start_lesson (PsWindow *self, gpointer panel)
{
  ps_lesson_panel_proceed (panel);
}

static void
on_lesson_wanted (PsWindow *self, PsLessonPanel *panel)
{
  ps_window_confirm_discard (self, start_lesson, g_object_ref (panel), g_object_unref);
}

static void
add_parts (PsWindow *self)
{
  PsSession *session = self->session;
  guint n_views;
  const PsViewInfo *views = ps_views_list (&n_views);

  for (guint i = 0; i < n_views; i++)
    gtk_stack_add_titled (self->views, views[i].create (session), views[i].id, _ (views[i].title));
  ps_window_show_view (self, "tiles");

  self->status_bar = PS_STATUS_BAR (ps_status_bar_new (session));
  adw_bin_set_child (self->status_bin, GTK_WIDGET (self->status_bar));
  adw_bin_set_child (self->lessons_bin, ps_lesson_panel_new (session, self->settings));
  ps_ui_follow (self, adw_bin_get_child (self->lessons_bin), "discard-requested",
                G_CALLBACK (on_lesson_wanted));
  adw_bin_set_child (self->editor_bin, ps_editor_new (session));
  adw_bin_set_child (self->summary_bin, ps_summary_new (session));
  adw_bin_set_child (self->navigator_bin, ps_navigator_new (session, self->views));
  adw_bin_set_child (self->diagnostics_bin, ps_diagnostics_bar_new (session));
  adw_bin_set_child (self->inspector_bin, ps_inspector_new (session));
}

/* Window state */

static void
restore_state (PsWindow *self)
{
  gtk_window_set_default_size (GTK_WINDOW (self),
                               g_settings_get_int (self->settings, "window-width"),
                               g_settings_get_int (self->settings, "window-height"));
  if (g_settings_get_boolean (self->settings, "window-maximized"))
    gtk_window_maximize (GTK_WINDOW (self));
  adw_flap_set_reveal_flap (self->editor_flap,
                            g_settings_get_boolean (self->settings, "show-editor"));
}

static void
store_state_and_close (PsWindow *self, gpointer user_data)
{
  int width;
  int height;

  gtk_window_get_default_size (GTK_WINDOW (self), &width, &height);
  g_settings_set_int (self->settings, "window-width", width);
  g_settings_set_int (self->settings, "window-height", height);
  g_settings_set_boolean (self->settings, "window-maximized",
                          gtk_window_is_maximized (GTK_WINDOW (self)));
  g_settings_set_boolean (self->settings, "show-editor",
                          self->presenting ? self->editor_was_shown
                                           : adw_flap_get_reveal_flap (self->editor_flap));
  gtk_window_destroy (GTK_WINDOW (self));
}

static gboolean
ps_window_close_request (GtkWindow *window)
{
  if (PS_WINDOW (window)->exporting.job != NULL)
    ps_window_ask_about_export (PS_WINDOW (window));
  else
    ps_window_confirm_discard (PS_WINDOW (window), store_state_and_close, NULL, NULL);
  return GDK_EVENT_STOP;
}

static void
ps_window_dispose (GObject *object)
{
  PsWindow *self = PS_WINDOW (object);

  ps_job_clear (&self->opening.job);
  ps_job_clear (&self->exporting.job);
  ps_window_settle_pending (self, FALSE);
  g_clear_handle_id (&self->dimming_source, g_source_remove);
  g_clear_handle_id (&self->waiting_source, g_source_remove);
  g_clear_weak_pointer (&self->pointed_at);
  g_clear_weak_pointer (&self->question);
  if (self->session != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->session, self);
      g_signal_handlers_disconnect_by_data (self->views, self);
    }

  G_OBJECT_CLASS (ps_window_parent_class)->dispose (object);

  /* Stops its work, even if something else still holds it. */
  if (self->session != NULL)
    g_object_run_dispose (G_OBJECT (self->session));
  g_clear_object (&self->session);
}

static void
ps_window_finalize (GObject *object)
{
  PsWindow *self = PS_WINDOW (object);

  g_clear_object (&self->settings);
  g_free (self->opening.label);
  g_free (self->exporting.label);

  G_OBJECT_CLASS (ps_window_parent_class)->finalize (object);
}

static void
ps_window_class_init (PsWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ps_window_dispose;
  G_OBJECT_CLASS (klass)->finalize = ps_window_finalize;
  GTK_WINDOW_CLASS (klass)->close_request = ps_window_close_request;

  /* Not an accelerator, so that an entry with the focus pastes first. */
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_v, GDK_CONTROL_MASK, "win.paste",
                                       NULL);

  g_type_ensure (PS_TYPE_PRESETS_POPOVER);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               PS_RESOURCE_PATH "/window/ps-window.ui");
  gtk_widget_class_bind_template_child (widget_class, PsWindow, title);
  gtk_widget_class_bind_template_child (widget_class, PsWindow, open_button);
  gtk_widget_class_bind_template_child (widget_class, PsWindow, presets_button);
  gtk_widget_class_bind_template_child (widget_class, PsWindow, end_presentation_button);
  gtk_widget_class_bind_template_child (widget_class, PsWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, PsWindow, lessons_bin);
  gtk_widget_class_bind_template_child (widget_class, PsWindow, slide_bin);
  gtk_widget_class_bind_template_child (widget_class, PsWindow, header_bar);
  gtk_widget_class_bind_template_child (widget_class, PsWindow, editor_flap);
  gtk_widget_class_bind_template_child (widget_class, PsWindow, editor_bin);
  gtk_widget_class_bind_template_child (widget_class, PsWindow, results);
  gtk_widget_class_bind_template_child (widget_class, PsWindow, summary_bin);
  gtk_widget_class_bind_template_child (widget_class, PsWindow, navigator_bin);
  gtk_widget_class_bind_template_child (widget_class, PsWindow, welcome);
  gtk_widget_class_bind_template_child (widget_class, PsWindow, inspector_flap);
  gtk_widget_class_bind_template_child (widget_class, PsWindow, inspector_bin);
  gtk_widget_class_bind_template_child (widget_class, PsWindow, views);
  gtk_widget_class_bind_template_child (widget_class, PsWindow, diagnostics_bin);
  gtk_widget_class_bind_template_child (widget_class, PsWindow, status_bin);
}

static void
ps_window_init (PsWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->opening.window = self;
  self->exporting.window = self;
}

PsWindow *
ps_window_new (PsApplication *application, const PsProblem *problem)
{
  PsWindow *self = g_object_new (PS_TYPE_WINDOW, "application", application, NULL);

  self->settings = g_object_ref (ps_application_get_settings (application));
  self->session = ps_session_new (problem);
  add_parts (self);
  restore_state (self);
  ps_window_add_actions (self);
  ps_window_add_presentation (self);
  ps_window_add_open_actions (self);
  ps_window_add_save_actions (self);
  ps_window_add_layer_actions (self);
  ps_window_add_export_actions (self);

  ps_ui_follow (self, self->session, "state-changed", G_CALLBACK (on_state_changed));
  ps_ui_follow (self, self->session, "layers-changed", G_CALLBACK (on_layers_changed));
  ps_ui_follow (self, self->session, "view-requested", G_CALLBACK (ps_window_show_view));
  ps_ui_follow (self, self->session, "toast-requested", G_CALLBACK (ps_window_show_toast));
  ps_ui_follow (self, self->welcome, "notify::visible", G_CALLBACK (on_welcome_toggled));
  ps_ui_follow (self, self->lessons_bin, "show", G_CALLBACK (hide_welcome));
  on_state_changed (self);
  return self;
}
