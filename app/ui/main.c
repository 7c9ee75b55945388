/* poolscope [SOURCE] */

#include "config.h"

#include "app/sources/ps-presets.h"
#include "app/system/ps-i18n.h"
#include "app/ui/window/ps-window.h"

#include <glib/gi18n.h>

#define EXIT_BAD_INPUT 2

typedef struct
{
  PsProblem problem;  /* shown first */
  PsSourceArgs *args; /* what the window then opens, if anything */
} Start;

static void
print_help (void)
{
  g_print ("%s\n\n%s\n\n%s\n"
           "  poolscope model.onnx --dim batch=4\n"
           "  poolscope mine.lesson\n"
           "  poolscope --preset resnet50-stem --stride 1\n"
           "  poolscope --field 56x56 --channels 128 --kernel-size 2 --stride 2\n",
           _ ("Usage: poolscope [SOURCE]"),
           _ ("Opens a window that shows how a pooling layer is lowered onto an IPU.\n"
              "SOURCE is a problem file, a JSON report, JSON Lines, an ONNX model, a PopLibs\n"
              "log, -, --preset NAME, or the flags of pooling_layer. For all of them, see\n"
              "“poolscope-cli plan --help”."),
           _ ("Examples:"));
}

/* A mistake in what was typed is reported where it was typed. A file may be large, so the window
 * reads that. */
static gboolean
read_arguments (Start *start, const char *const *words, GError **error)
{
  g_autoptr (PsSourceArgs) args = ps_source_args_parse (words, error);

  if (args == NULL)
    return FALSE;

  start->problem = ps_preset_get_problem (ps_presets_find (PS_DEFAULT_PRESET, NULL));
  if (*words == NULL)
    return TRUE;
  if (ps_source_args_is_empty (args))
    args->preset = g_strdup (PS_DEFAULT_PRESET);

  if (args->path == NULL)
    {
      g_autoptr (PsLayers) layers = ps_source_args_load (args, NULL, NULL, NULL, error);

      if (layers == NULL)
        return FALSE;
      start->problem = ps_layers_get (layers, 0)->problem;
    }
  start->args = g_steal_pointer (&args);
  return TRUE;
}

static void
on_activate (PsApplication *application, Start *start)
{
  PsWindow *window = ps_window_new (application, &start->problem);
  GSettings *settings = ps_application_get_settings (application);

  if (start->args != NULL)
    ps_window_open (window, g_steal_pointer (&start->args));
  else if (!g_settings_get_boolean (settings, "welcomed"))
    {
      g_action_group_activate_action (G_ACTION_GROUP (window), "welcome", NULL);
      g_settings_set_boolean (settings, "welcomed", TRUE);
    }
  gtk_window_present (GTK_WINDOW (window));
}

static int
fail (const char *message, int status)
{
  g_printerr ("poolscope: %s\n", message);
  return status;
}

int
main (int argc, char **argv)
{
  const char *const *words = (const char *const *) argv + 1;
  g_autoptr (GError) error = NULL;
  Start start = { 0 };

  ps_i18n_init ();
  g_set_application_name ("Poolscope");

  if (g_strv_contains (words, "--help") || g_strv_contains (words, "-h"))
    {
      print_help ();
      return EXIT_SUCCESS;
    }
  if (g_strv_contains (words, "--version"))
    {
      g_print ("poolscope %s\n", PS_VERSION);
      return EXIT_SUCCESS;
    }
  if (!read_arguments (&start, words, &error))
    return fail (error->message, EXIT_BAD_INPUT);

  g_set_prgname (PS_APP_ID); /* by which a desktop finds the window's icon */
  if (!gtk_init_check ())
    return fail (_ ("There is no display to open a window on. In a terminal, use poolscope-cli."),
                 EXIT_FAILURE);

  g_autoptr (PsApplication) application = ps_application_new (&error);

  if (application == NULL)
    return fail (error->message, EXIT_FAILURE);

  g_signal_connect (application, "activate", G_CALLBACK (on_activate), &start);
  return g_application_run (G_APPLICATION (application), 0, NULL);
}
