/* The window's commands for editing and for what is shown. */

#include "config.h"

#include "app/ui/window/ps-window-private.h"

#include "app/ui/lessons/ps-glossary-dialog.h"
#include "app/ui/widgets/ps-ui.h"
#include "app/ui/window/ps-navigator.h"
#include "engine/formats/flags/ps-command-line.h"

#include <glib/gi18n-lib.h>

static GSimpleAction *
find_action (PsWindow *self, const char *name)
{
  return G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), name));
}

void
ps_window_enable_action (PsWindow *self, const char *name, gboolean enabled)
{
  g_simple_action_set_enabled (find_action (self, name), enabled);
}

static void
undo (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ps_session_undo (PS_WINDOW (window)->session);
}

static void
redo (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ps_session_redo (PS_WINDOW (window)->session);
}

static void
copy_command (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  PsSession *session = PS_WINDOW (window)->session;
  g_autofree char *command =
      ps_command_line_format (ps_session_get_problem (session), ps_session_get_phase (session));

  gdk_clipboard_set_text (gtk_widget_get_clipboard (window), command);
  ps_window_show_toast (window, _ ("Command line copied"));
}

static void
show_view (GSimpleAction *action, GVariant *id, gpointer window)
{
  ps_window_show_view (window, g_variant_get_string (id, NULL));
}

static void
ask_question (GSimpleAction *action, GVariant *group, gpointer window)
{
  ps_navigator_ask (PS_NAVIGATOR (adw_bin_get_child (PS_WINDOW (window)->navigator_bin)),
                    g_variant_get_uint32 (group));
}

static void
show_inspector (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ps_window_show_view (window, "inspector");
}

static void
point_at (GSimpleAction *action, GVariant *name, gpointer window)
{
  ps_window_point_at (window, g_variant_get_string (name, NULL));
}

static void
show_toast (GSimpleAction *action, GVariant *text, gpointer window)
{
  ps_window_show_toast (window, g_variant_get_string (text, NULL));
}

static void
change_pass (GSimpleAction *action, GVariant *pass, gpointer window)
{
  gboolean backward =
      g_str_equal (g_variant_get_string (pass, NULL), ps_pass_id_to_string (PS_PASS_BWD));

  ps_session_set_pass (PS_WINDOW (window)->session, backward ? PS_PASS_BWD : PS_PASS_FWD);
}

static void
show_other_pass (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  PsSession *session = PS_WINDOW (window)->session;

  ps_session_set_pass (session,
                       ps_session_get_pass (session) == PS_PASS_FWD ? PS_PASS_BWD : PS_PASS_FWD);
}

static void
change_inference (GSimpleAction *action, GVariant *state, gpointer window)
{
  ps_session_set_phase (PS_WINDOW (window)->session,
                        g_variant_get_boolean (state) ? PS_PHASE_FWD : PS_PHASE_ALL);
}

static void
change_baseline (GSimpleAction *action, GVariant *keep, gpointer window)
{
  PsSession *session = PS_WINDOW (window)->session;

  ps_session_set_baseline (session,
                           g_variant_get_boolean (keep) ? ps_session_get_timing (session) : NULL);
  if (ps_session_get_baseline (session) != NULL)
    ps_window_show_toast (window, _ ("Baseline kept. Edit the layer, then see Compare."));
}

static void
update_states (PsWindow *self)
{
  PsSession *session = self->session;

  ps_window_enable_action (self, "undo", ps_session_can_undo (session));
  ps_window_enable_action (self, "redo", ps_session_can_redo (session));
  ps_window_enable_action (self, "copy-command", ps_session_get_error (session) == NULL);
  g_simple_action_set_state (
      find_action (self, "pass"),
      g_variant_new_string (ps_pass_id_to_string (ps_session_get_pass (session))));
  g_simple_action_set_state (find_action (self, "view"),
                             g_variant_new_string (gtk_stack_get_visible_child_name (self->views)));
  g_simple_action_set_state (
      find_action (self, "inference"),
      g_variant_new_boolean (ps_session_get_phase (session) == PS_PHASE_FWD));
  g_simple_action_set_state (find_action (self, "baseline"),
                             g_variant_new_boolean (ps_session_get_baseline (session) != NULL));
}

static void
show_glossary (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  ps_glossary_dialog_present (user_data);
}

static void
add_toggle (PsWindow *self, const char *name, gpointer object, const char *property)
{
  g_autoptr (GPropertyAction) action = g_property_action_new (name, object, property);

  g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (action));
}

void
ps_window_add_actions (PsWindow *self)
{
  static const GActionEntry entries[] = {
    { "undo", undo },
    { "redo", redo },
    { "copy-command", copy_command },
    { "glossary", show_glossary },
    { "view", NULL, "s", "''", show_view },
    { "question", ask_question, "u" },
    { "show-inspector", show_inspector },
    { "point-at", point_at, "s" },
    { "toast", show_toast, "s" },
    { "pass", NULL, "s", "'fwd'", change_pass },
    { "inference", NULL, NULL, "false", change_inference },
    { "other-pass", show_other_pass },
    { "baseline", NULL, NULL, "false", change_baseline },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
  add_toggle (self, "editor", self->editor_flap, "reveal-flap");
  add_toggle (self, "inspector", self->inspector_flap, "reveal-flap");
  add_toggle (self, "lessons", self->lessons_bin, "visible");
  add_toggle (self, "welcome", self->welcome, "visible");

  ps_ui_follow (self, self->session, "state-changed", G_CALLBACK (update_states));
  ps_ui_follow (self, self->session, "scope-changed", G_CALLBACK (update_states));
  ps_ui_follow (self, self->session, "baseline-changed", G_CALLBACK (update_states));
  ps_ui_follow (self, self->views, "notify::visible-child", G_CALLBACK (update_states));
  update_states (self);
}
