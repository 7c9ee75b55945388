/* A chooser is kept as data of the widget that asked for it, until it is answered or the widget
 * leaves the screen for good. */

#include "config.h"

#include "app/ui/widgets/ps-dialogs.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

#define MAX_STEM_CHARS 48
#define CHOICE_KEY "file-choice"

typedef struct
{
  GtkNativeDialog *chooser;
  GtkWidget *widget;
  PsPathFunc on_chosen;
  gulong unrealize_handler;
} Choice;

void
ps_show_error (gpointer widget, const char *heading, const char *message)
{
  GtkWidget *dialog =
      adw_message_dialog_new (GTK_WINDOW (gtk_widget_get_root (widget)), heading, message);

  adw_message_dialog_add_response (ADW_MESSAGE_DIALOG (dialog), "close", _ ("_Close"));
  gtk_window_present (GTK_WINDOW (dialog));
}

static void
choice_free (gpointer data)
{
  Choice *choice = data;

  g_signal_handler_disconnect (choice->widget, choice->unrealize_handler);
  g_object_unref (choice->chooser);
  g_free (choice);
}

static void
drop_choice (GtkWidget *widget)
{
  g_object_set_data (G_OBJECT (widget), CHOICE_KEY, NULL);
}

static void
on_response (GtkFileChooser *chooser, int response, Choice *choice)
{
  GtkWidget *widget = choice->widget;
  PsPathFunc on_chosen = choice->on_chosen;
  g_autoptr (GFile) file =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file (chooser) : NULL;
  g_autofree char *path = file != NULL ? g_file_get_path (file) : NULL;

  drop_choice (widget);
  if (file != NULL && path == NULL)
    ps_show_error (widget, _ ("Not a Local File"),
                   _ ("Choose a file on this computer, or in a mounted folder."));
  on_chosen (widget, path);
}

void
ps_choose_file (gpointer widget, const char *title, const char *name, PsPathFunc on_chosen)
{
  GtkFileChooserNative *native = gtk_file_chooser_native_new (
      title, GTK_WINDOW (gtk_widget_get_root (widget)),
      name != NULL ? GTK_FILE_CHOOSER_ACTION_SAVE : GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL);
  Choice *choice = g_new (Choice, 1);

  if (name != NULL)
    gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (native), name);

  *choice = (Choice){ GTK_NATIVE_DIALOG (native), widget, on_chosen,
                      g_signal_connect (widget, "unrealize", G_CALLBACK (drop_choice), NULL) };
  g_object_set_data_full (widget, CHOICE_KEY, choice, choice_free);
  g_signal_connect (native, "response", G_CALLBACK (on_response), choice);
  gtk_native_dialog_set_modal (choice->chooser, TRUE);
  gtk_native_dialog_show (choice->chooser);
}

char *
ps_suggest_file_name (const char *text, const char *ending)
{
  g_autoptr (GString) stem = g_string_new (NULL);

  for (guint n_chars = 0; *text != '\0' && n_chars < MAX_STEM_CHARS; n_chars++)
    {
      gunichar character = g_utf8_get_char (text);

      if (g_unichar_isalnum (character))
        g_string_append_unichar (stem, g_unichar_tolower (character));
      else if (stem->len > 0 && !g_str_has_suffix (stem->str, "-"))
        g_string_append_c (stem, '-');
      text = g_utf8_next_char (text);
    }
  if (g_str_has_suffix (stem->str, "-"))
    g_string_truncate (stem, stem->len - 1);

  /* Translators: the start of a file's name. */
  return g_strconcat (stem->len > 0 ? stem->str : _ ("layer"), ".", ending, NULL);
}
