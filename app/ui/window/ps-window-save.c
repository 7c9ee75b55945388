/* Saving, and the question that is asked before an unsaved edit is lost. */

#include "config.h"

#include "app/ui/window/ps-window-private.h"

#include "app/system/ps-atomic-file.h"
#include "app/ui/widgets/ps-ui.h"
#include "app/ui/window/ps-recent.h"
#include "engine/formats/json/ps-problem-json.h"

#include <glib/gi18n-lib.h>

void
ps_window_settle_pending (PsWindow *self, gboolean go_on)
{
  PsWindowFunc func = self->pending.func;
  gpointer data = self->pending.data;
  GDestroyNotify destroy = self->pending.destroy;

  memset (&self->pending, 0, sizeof self->pending);
  if (func != NULL && go_on)
    func (self, data);
  if (destroy != NULL)
    destroy (data);
}

/* A file with an invalid field could not be opened again. */
static gboolean
check_fields (PsWindow *self)
{
  PsField field;
  guint line;

  if (!ps_session_get_error_field (self->session, &field)
      && ps_session_get_recipe_error (self->session, &line) == NULL)
    return TRUE;

  ps_show_error (self, _ ("Correct the Marked Field First"),
                 ps_session_get_error (self->session)->message);
  return FALSE;
}

gboolean
ps_window_save_to (PsWindow *self, const char *path)
{
  if (!check_fields (self))
    return FALSE;

  const PsProblem *problem = ps_session_get_problem (self->session);
  g_autofree char *text = ps_problem_to_file_text (problem);
  g_autoptr (GError) error = NULL;

  if (!ps_atomic_file_write_data (path, text, strlen (text), NULL, &error))
    {
      /* Translators: %s is the sentence that says why. */
      g_autofree char *message =
          g_strdup_printf (_ ("%s\n\nYour edit is still here."), error->message);

      ps_show_error (self, _ ("Could Not Save"), message);
      return FALSE;
    }

  ps_recent_add (self->settings, path);
  ps_session_mark_saved (self->session, path, problem);
  return TRUE;
}

static void
save_and_go_on (PsWindow *self, const char *path)
{
  ps_window_settle_pending (self, path != NULL && ps_window_save_to (self, path));
}

static void
save_as (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  PsWindow *self = window;
  const char *path = ps_session_get_path (self->session);
  g_autofree char *name =
      path != NULL
          ? g_filename_display_basename (path)
          : ps_suggest_file_name (ps_session_get_problem (self->session)->name, "pool.json");

  if (check_fields (self))
    ps_choose_file (self, _ ("Save Problem"), name, (PsPathFunc) save_and_go_on);
  else
    ps_window_settle_pending (self, FALSE);
}

static void
save (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  const char *path = ps_session_get_path (PS_WINDOW (window)->session);

  if (path != NULL)
    save_and_go_on (window, path);
  else
    save_as (action, parameter, window);
}

/* An answer may close the window, which the dialog must not then refer to. */
static void
let_question_go (PsWindow *self, const char *response, GtkWindow *dialog)
{
  g_clear_weak_pointer (&self->question);
  gtk_window_set_transient_for (dialog, NULL);
}

void
ps_window_ask (PsWindow *self, AdwMessageDialog *dialog,
               void (*on_answer) (PsWindow *self, const char *response))
{
  adw_message_dialog_set_close_response (dialog, "cancel");
  ps_ui_follow (self, dialog, "response", G_CALLBACK (let_question_go));
  ps_ui_follow (self, dialog, "response", G_CALLBACK (on_answer));
  g_set_weak_pointer (&self->question, GTK_WINDOW (dialog));
  gtk_window_present (self->question);
}

static void
on_answered (PsWindow *self, const char *response)
{
  if (g_str_equal (response, "save"))
    save (NULL, NULL, self);
  else
    ps_window_settle_pending (self, g_str_equal (response, "discard"));
}

static void
ask (PsWindow *self)
{
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (
      GTK_WINDOW (self), _ ("Save Changes?"),
      _ ("This layer has edits that are not saved. Discarding them cannot be undone.")));

  adw_message_dialog_add_response (dialog, "cancel", _ ("_Cancel"));
  adw_message_dialog_add_response (dialog, "discard", _ ("_Discard"));
  adw_message_dialog_add_response (dialog, "save", _ ("_Save"));
  adw_message_dialog_set_response_appearance (dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_response_appearance (dialog, "save", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "save");
  ps_window_ask (self, dialog, on_answered);
}

void
ps_window_confirm_discard (PsWindow *self, PsWindowFunc func, gpointer user_data,
                           GDestroyNotify destroy)
{
  ps_window_settle_pending (self, FALSE);
  self->pending.func = func;
  self->pending.data = user_data;
  self->pending.destroy = destroy;

  if (!ps_session_is_dirty (self->session))
    ps_window_settle_pending (self, TRUE);
  else if (self->question == NULL)
    ask (self);
}

void
ps_window_add_save_actions (PsWindow *self)
{
  static const GActionEntry entries[] = { { "save", save }, { "save-as", save_as } };

  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
}
