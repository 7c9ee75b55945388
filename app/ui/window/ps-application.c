#include "config.h"

#include "app/ui/window/ps-application.h"

#include "app/system/ps-paths.h"
#include "app/ui/session/ps-job.h"
#include "app/ui/views/ps-views.h"

#include <glib/gi18n-lib.h>

struct _PsApplication
{
  AdwApplication parent_instance;

  GSettings *settings;
};

G_DEFINE_FINAL_TYPE (PsApplication, ps_application, ADW_TYPE_APPLICATION)

/* help-overlay.ui lists these. */
static const struct
{
  const char *action;
  const char *accelerators[3];
} shortcuts[] = {
  { "app.quit", { "<Control>q" } },
  { "window.close", { "<Control>w" } },
  { "win.open", { "<Control>o" } },
  { "win.presets", { "<Control>p" } },
  { "win.save", { "<Control>s" } },
  { "win.save-as", { "<Control><Shift>s" } },
  { "win.export::html", { "<Control>e" } },
  { "win.paste", { "<Control><Shift>v" } },
  { "win.copy-command", { "<Control><Shift>c" } },
  { "win.undo", { "<Control>z" } },
  { "win.redo", { "<Control><Shift>z", "<Control>y" } },
  { "win.baseline", { "<Control>b" } },
  { "win.other-pass", { "<Control>d" } },
  { "win.editor", { "F9" } },
  { "win.inspector", { "<Control>i" } },
  { "win.presentation", { "F5" } },
  { "win.lessons", { "F1" } },
};

static void
quit (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  g_autoptr (GList) windows = g_list_copy (gtk_application_get_windows (application));

  /* Each may first ask about an unsaved edit. */
  for (const GList *window = windows; window != NULL; window = window->next)
    gtk_window_close (window->data);
}

static void
show_about (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  adw_show_about_window (
      gtk_application_get_active_window (application), "application-name", "Poolscope",
      "application-icon", PS_APP_ID, "version", PS_VERSION, "license-type", GTK_LICENSE_MIT_X11,
      "developer-name", _ ("See how a pooling layer is lowered onto the tiles of an IPU"),
      "comments",
      _ ("Poolscope plans a pooling layer as Graphcore’s PopLibs does, runs the plan on a "
         "simulator and checks the values.\n\nPlanner estimates and vertex cycles are PopLibs’ own "
         "figures. Totals come from Poolscope’s model. None is a hardware measurement, and "
         "Poolscope is not a Graphcore product."),
      "translator-credits", _ ("translator-credits"), NULL);
}

static void
apply_color_scheme (PsApplication *self)
{
  g_autofree char *name = g_settings_get_string (self->settings, "color-scheme");
  AdwColorScheme scheme = ADW_COLOR_SCHEME_DEFAULT;

  if (g_str_equal (name, "light"))
    scheme = ADW_COLOR_SCHEME_FORCE_LIGHT;
  else if (g_str_equal (name, "dark"))
    scheme = ADW_COLOR_SCHEME_FORCE_DARK;
  adw_style_manager_set_color_scheme (adw_style_manager_get_default (), scheme);
}

static void
add_shortcuts (GtkApplication *application)
{
  for (gsize i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    gtk_application_set_accels_for_action (application, shortcuts[i].action,
                                           shortcuts[i].accelerators);

  for (guint i = 0; i < PS_N_VIEW_GROUPS; i++)
    {
      g_autofree char *action = g_strdup_printf ("win.question(uint32 %u)", i);
      g_autofree char *accelerator = g_strdup_printf ("<Alt>%u", i + 1);

      gtk_application_set_accels_for_action (application, action,
                                             (const char *[]){ accelerator, NULL });
    }
}

static void
ps_application_startup (GApplication *application)
{
  static const GActionEntry entries[] = { { "quit", quit }, { "about", show_about } };
  PsApplication *self = PS_APPLICATION (application);
  g_autoptr (GAction) color_scheme = g_settings_create_action (self->settings, "color-scheme");

  G_APPLICATION_CLASS (ps_application_parent_class)->startup (application);

  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
  g_action_map_add_action (G_ACTION_MAP (self), color_scheme);
  add_shortcuts (GTK_APPLICATION (self));
  gtk_window_set_default_icon_name (PS_APP_ID);

  g_signal_connect_object (self->settings, "changed::color-scheme", G_CALLBACK (apply_color_scheme),
                           self, G_CONNECT_SWAPPED);
  apply_color_scheme (self);
}

static void
clear_id (gpointer id)
{
  *(guint *) id = 0;
}

static void
ps_application_shutdown (GApplication *application)
{
  /* Closing cancelled all work, but an export still has its draft to remove. A read that blocks,
   * as on standard input, must not keep the program from ending. */
  guint deadline = 0;

  deadline = g_timeout_add_once (2000, clear_id, &deadline);
  gdk_display_flush (gdk_display_get_default ());
  while (ps_jobs_are_running () && deadline != 0)
    g_main_context_iteration (NULL, TRUE);
  g_clear_handle_id (&deadline, g_source_remove);

  G_APPLICATION_CLASS (ps_application_parent_class)->shutdown (application);
}

static void
ps_application_finalize (GObject *object)
{
  g_clear_object (&PS_APPLICATION (object)->settings);

  G_OBJECT_CLASS (ps_application_parent_class)->finalize (object);
}

static void
ps_application_class_init (PsApplicationClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ps_application_finalize;
  G_APPLICATION_CLASS (klass)->startup = ps_application_startup;
  G_APPLICATION_CLASS (klass)->shutdown = ps_application_shutdown;
}

static void
ps_application_init (PsApplication *self)
{
}

/* GLib looks only in the system's data directories, and this prefix may be none of them. */
static GSettings *
open_settings (GError **error)
{
  g_autofree char *directory = ps_paths_locate ("share/glib-2.0/schemas", "data");
  GSettingsSchemaSource *system = g_settings_schema_source_get_default ();
  g_autoptr (GSettingsSchemaSource) own =
      g_settings_schema_source_new_from_directory (directory, system, TRUE, NULL);
  GSettingsSchemaSource *source = own != NULL ? own : system;
  g_autoptr (GSettingsSchema) schema =
      source != NULL ? g_settings_schema_source_lookup (source, PS_APP_ID, TRUE) : NULL;

  if (schema != NULL)
    return g_settings_new_full (schema, NULL, NULL);

  g_autofree char *name = g_filename_display_name (directory);

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
               _ ("The settings schema is not compiled. Run glib-compile-schemas on %s."), name);
  return NULL;
}

PsApplication *
ps_application_new (GError **error)
{
  GSettings *settings = open_settings (error);

  if (settings == NULL)
    return NULL;

  PsApplication *self = g_object_new (PS_TYPE_APPLICATION, "application-id", PS_APP_ID, "flags",
                                      G_APPLICATION_NON_UNIQUE, NULL);

  self->settings = settings;
  return self;
}

GSettings *
ps_application_get_settings (PsApplication *self)
{
  return self->settings;
}
