/* What opening, saving and exporting have in common: errors, file choosers and progress. */

#include "config.h"

#include "app/ui/ps-window-private.h"

#include <glib/gi18n-lib.h>

#define MAX_STEM_CHARS 48

void
ps_window_show_error (PsWindow *self, const char *heading, const char *message)
{
  GtkWidget *dialog = adw_message_dialog_new (GTK_WINDOW (self), heading, message);

  adw_message_dialog_add_response (ADW_MESSAGE_DIALOG (dialog), "close", _("_Close"));
  gtk_window_present (GTK_WINDOW (dialog));
}

static void
on_chooser_response (PsWindow *self, int response)
{
  g_autoptr (GtkNativeDialog) chooser = g_steal_pointer (&self->chooser);
  g_autoptr (GFile) file = response == GTK_RESPONSE_ACCEPT
                               ? gtk_file_chooser_get_file (GTK_FILE_CHOOSER (chooser))
                               : NULL;
  g_autofree char *path = file != NULL ? g_file_get_path (file) : NULL;

  if (file != NULL && path == NULL)
    ps_window_show_error (self, _("Not a Local File"),
                                   _("Choose a file on this computer, or in a mounted folder."));
  self->on_chosen (self, path);
}

void
ps_window_choose_file (PsWindow *self, const char *title, const char *name,
                       PsWindowPathFunc on_chosen)
{
  GtkFileChooserNative *native = gtk_file_chooser_native_new (
      title, GTK_WINDOW (self),
      name != NULL ? GTK_FILE_CHOOSER_ACTION_SAVE : GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL);
  GtkFileChooser *chooser = GTK_FILE_CHOOSER (native);

  if (name != NULL)
    gtk_file_chooser_set_current_name (chooser, name);

  g_clear_object (&self->chooser);
  self->chooser = GTK_NATIVE_DIALOG (native);
  self->on_chosen = on_chosen;
  g_signal_connect_swapped (native, "response", G_CALLBACK (on_chooser_response), self);
  gtk_native_dialog_set_modal (self->chooser, TRUE);
  gtk_native_dialog_show (self->chooser);
}

char *
ps_window_suggest_name (PsWindow *self, const char *ending)
{
  const char *name = ps_session_get_problem (self->session)->name;
  g_autoptr (GString) stem = g_string_new (NULL);

  for (guint n_chars = 0; *name != '\0' && n_chars < MAX_STEM_CHARS; n_chars++)
    {
      gunichar character = g_utf8_get_char (name);

      if (g_unichar_isalnum (character))
        g_string_append_unichar (stem, g_unichar_tolower (character));
      else if (stem->len > 0 && !g_str_has_suffix (stem->str, "-"))
        g_string_append_c (stem, '-');
      name = g_utf8_next_char (name);
    }
  if (g_str_has_suffix (stem->str, "-"))
    g_string_truncate (stem, stem->len - 1);

  /* Translators: the start of a file's name. */
  return g_strconcat (stem->len > 0 ? stem->str : _("layer"), ".", ending, NULL);
}

void
ps_window_start_task (PsWindow *self, char *label, const PsJobClass *klass, gpointer input)
{
  ps_window_end_task (self);
  self->task_label = label;
  ps_job_start (&self->task, klass, input, self);
}

void
ps_window_show_progress (gpointer window, double fraction)
{
  PsWindow *self = window;

  ps_status_bar_show_task (self->status_bar, self->task_label, fraction > 0 ? fraction : -1);
}

void
ps_window_end_task (PsWindow *self)
{
  ps_job_clear (&self->task);
  g_clear_pointer (&self->task_label, g_free);
  ps_status_bar_hide_task (self->status_bar);
}
