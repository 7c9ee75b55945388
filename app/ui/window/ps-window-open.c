/* Opening files, lessons, presets and what is pasted or dropped. A source is loaded first, and the
 * user is asked about an unsaved edit only once there is something to replace it with. */

#include "config.h"

#include "app/ui/window/ps-window-private.h"

#include "app/report/ps-lesson-picture.h"
#include "app/ui/lessons/ps-lesson-panel.h"
#include "app/ui/widgets/ps-ui.h"
#include "app/ui/window/ps-recent.h"

#include <glib/gi18n-lib.h>

/* Reference counted, as it passes from the job to the question. */
typedef struct
{
  PsSourceArgs *args;
  GBytes *text; /* instead of a file or preset in `args` */
  PsLayers *layers;
  guint index; /* of the layer to edit; PS_NONE if none can be planned */
} Opening;

static void
opening_clear (gpointer data)
{
  Opening *opening = data;

  g_clear_pointer (&opening->args, ps_source_args_free);
  g_clear_pointer (&opening->text, g_bytes_unref);
  g_clear_pointer (&opening->layers, ps_layers_unref);
}

static void
opening_unref (gpointer opening)
{
  g_rc_box_release_full (opening, opening_clear);
}

static gboolean
names_file (const PsSourceArgs *args)
{
  return args->path != NULL && !g_str_equal (args->path, "-");
}

static guint
find_first_supported (const PsLayers *layers)
{
  for (guint i = 0; i < layers->layers->len; i++)
    if (ps_layers_get (layers, i)->unsupported == NULL)
      return i;
  return PS_NONE;
}

static gpointer
load (PsJob *job, gpointer input, GCancellable *cancellable, GError **error)
{
  Opening *opening = input;
  const PsSourceOptions options = { .progress = ps_job_report, .progress_data = job };

  opening->layers =
      opening->text != NULL
          ? ps_source_load_bytes (opening->text, &options, cancellable, error)
          : ps_source_args_load (opening->args, ps_job_report, job, cancellable, error);
  if (opening->layers == NULL)
    return NULL;

  if (opening->args->layer == NULL)
    opening->index = find_first_supported (opening->layers);
  else if (!ps_layers_find (opening->layers, opening->args->layer, &opening->index, error))
    return NULL;
  else if (ps_layers_get (opening->layers, opening->index)->unsupported != NULL)
    opening->index = PS_NONE;
  return opening;
}

static void
show_opened (PsWindow *self, gpointer data)
{
  Opening *opening = data;
  const PsLayers *layers = opening->layers;
  const PsSourceArgs *args = opening->args;
  gboolean is_list = layers->kind == PS_SOURCE_ONNX || layers->kind == PS_SOURCE_LOG
                     || layers->kind == PS_SOURCE_LINES;

  ps_session_take_origin (self->session, g_steal_pointer (&opening->args));
  if (layers->phase != PS_PHASE_ALL)
    ps_session_set_phase (self->session,
                          layers->phase == PS_PHASE_FWD ? PS_PHASE_FWD : PS_PHASE_ALL);
  if (opening->index == PS_NONE)
    ps_session_set_layers (self->session, layers);
  else
    {
      const PsProblem *problem = &ps_layers_get (layers, opening->index)->problem;

      ps_session_open (self->session, problem, is_list ? layers : NULL, opening->index);
      if (layers->kind == PS_SOURCE_PROBLEM && names_file (args))
        ps_session_mark_saved (self->session, args->path, problem);
    }

  if (layers->phase == PS_PHASE_BWD)
    ps_session_set_pass (self->session, PS_PASS_BWD);
  if (is_list && (args->layer == NULL || opening->index == PS_NONE))
    ps_window_show_view (self, "layers");
  if (names_file (args))
    ps_recent_add (self->settings, args->path);
}

static void
on_loaded (gpointer task, gpointer result, const GError *error)
{
  PsWindow *window = ((PsWindowTask *) task)->window;
  Opening *opening = result;

  ps_window_task_end (task);
  if (opening == NULL)
    ps_show_error (window, _ ("Could Not Open"), error->message);
  else if (opening->index == PS_NONE)
    show_opened (window, opening);
  else
    ps_window_confirm_discard (window, show_opened, g_rc_box_acquire (opening), opening_unref);
}

static const PsJobClass open_job = { load, on_loaded, ps_window_task_show_progress, opening_unref };

/* Every step is played first, so that its author hears of a mistake before a class does. */
static gpointer
load_lesson (PsJob *job, gpointer input, GCancellable *cancellable, GError **error)
{
  g_autoptr (PsLesson) lesson =
      ps_lesson_load (((Opening *) input)->args->path, cancellable, error);

  for (guint i = 0; lesson != NULL && i < lesson->n_steps; i++)
    {
      g_autoptr (PsPlayedStep) played = ps_lesson_play_step (lesson, i, cancellable, error);

      if (played == NULL)
        return NULL;
      ps_job_report ((i + 1.0) / lesson->n_steps, job);
    }

  return g_steal_pointer (&lesson);
}

static void
on_lesson_loaded (gpointer task, gpointer result, const GError *error)
{
  PsWindow *window = ((PsWindowTask *) task)->window;
  const PsLesson *lesson = result;

  ps_window_task_end (task);
  if (lesson == NULL)
    {
      ps_show_error (window, _ ("Could Not Open"), error->message);
      return;
    }

  ps_recent_add (window->settings, lesson->path);
  ps_lesson_panel_open (PS_LESSON_PANEL (ps_ui_find (GTK_WIDGET (window), "lessons")), lesson);
  g_action_group_change_action_state (G_ACTION_GROUP (window), "lessons",
                                      g_variant_new_boolean (TRUE));
}

static const PsJobClass lesson_job = { load_lesson, on_lesson_loaded, ps_window_task_show_progress,
                                       opening_unref, (GDestroyNotify) ps_lesson_unref };

static void
start_opening (PsWindow *self, PsSourceArgs *args, GBytes *text)
{
  Opening *opening = g_rc_box_new0 (Opening);
  g_autofree char *name = names_file (args) ? g_filename_display_basename (args->path) : NULL;

  opening->args = args;
  opening->text = text;
  ps_window_task_start (
      &self->opening,
      name != NULL ? g_strdup_printf (_ ("Opening %s"), name) : g_strdup (_ ("Opening")),
      name != NULL && ps_path_is_lesson (name) ? &lesson_job : &open_job, opening);
}

void
ps_window_open (PsWindow *self, PsSourceArgs *args)
{
  start_opening (self, args, NULL);
}

static void
open_path (PsWindow *self, const char *path)
{
  if (path == NULL)
    return;

  PsSourceArgs *args = ps_source_args_new ();

  args->path = g_strdup (path);
  ps_window_open (self, args);
}

/* What was pasted or dropped: files, or text. */
static gboolean
open_value (PsWindow *self, const GValue *value)
{
  if (G_VALUE_HOLDS_STRING (value))
    {
      const char *text = g_value_get_string (value);

      start_opening (self, ps_source_args_new (), g_bytes_new (text, strlen (text)));
      return TRUE;
    }

  const GSList *files = g_value_get_boxed (value);
  g_autofree char *path = files != NULL ? g_file_get_path (files->data) : NULL;

  if (path == NULL)
    ps_window_show_toast (self, _ ("Only files on this computer can be opened"));
  else if (files->next != NULL)
    ps_window_show_toast (self, _ ("Opening the first of the files"));
  open_path (self, path);
  return path != NULL;
}

static void
on_clipboard_read (GObject *clipboard, GAsyncResult *result, gpointer user_data)
{
  g_autofree GWeakRef *window = user_data;
  g_autoptr (PsWindow) self = g_weak_ref_get (window);
  const GValue *value = gdk_clipboard_read_value_finish (GDK_CLIPBOARD (clipboard), result, NULL);

  g_weak_ref_clear (window);
  if (self == NULL)
    return;

  if (value != NULL)
    open_value (self, value);
  else
    ps_window_show_toast (self, _ ("Copy a problem, a command line, a log or a file first"));
}

/* Actions */

static void
choose_and_open (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ps_choose_file (window, _ ("Open a Problem, Model, Log or Lesson"), NULL, (PsPathFunc) open_path);
}

static void
open_recent (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  /* The parameter belongs to a menu item, which goes if the list changes. */
  g_autofree char *path = g_variant_dup_bytestring (parameter, NULL);

  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    ps_recent_remove (PS_WINDOW (window)->settings, path);
  open_path (window, path);
}

static void
show_presets (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  gtk_menu_button_popup (PS_WINDOW (window)->presets_button);
}

static void
open_preset (GSimpleAction *action, GVariant *id, gpointer window)
{
  PsSourceArgs *args = ps_source_args_new ();

  args->preset = g_variant_dup_string (id, NULL);
  ps_window_open (window, args);
}

static void
paste (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  GdkClipboard *clipboard = gtk_widget_get_clipboard (window);
  gboolean has_files =
      gdk_content_formats_contain_gtype (gdk_clipboard_get_formats (clipboard), GDK_TYPE_FILE_LIST);
  GWeakRef *weak = g_new (GWeakRef, 1);

  g_weak_ref_init (weak, window);
  gdk_clipboard_read_value_async (clipboard, has_files ? GDK_TYPE_FILE_LIST : G_TYPE_STRING,
                                  G_PRIORITY_DEFAULT, NULL, on_clipboard_read, weak);
}

static void
cancel (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ps_window_task_end (ps_window_get_front_task (window));
}

void
ps_window_add_open_actions (PsWindow *self)
{
  static const GActionEntry entries[] = {
    { "open", choose_and_open }, { "open-path", open_recent, "ay" },
    { "presets", show_presets }, { "preset", open_preset, "s" },
    { "paste", paste },          { "cancel", cancel },
  };
  GType droppable[] = { GDK_TYPE_FILE_LIST, G_TYPE_STRING };
  GtkDropTarget *target = gtk_drop_target_new (G_TYPE_INVALID, GDK_ACTION_COPY);
  g_autoptr (GMenuModel) recent = ps_recent_menu_new (self->settings);

  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
  adw_split_button_set_menu_model (self->open_button, recent);

  gtk_drop_target_set_gtypes (target, droppable, G_N_ELEMENTS (droppable));
  g_signal_connect_swapped (target, "drop", G_CALLBACK (open_value), self);
  gtk_widget_add_controller (GTK_WIDGET (self->toasts), GTK_EVENT_CONTROLLER (target));
}
