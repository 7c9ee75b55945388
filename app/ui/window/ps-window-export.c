/* Export: reports, lessons and a faster model, written off the main thread. */

#include "config.h"

#include "app/ui/window/ps-window-private.h"

#include "app/document/ps-rewrite-sections.h"
#include "app/report/ps-handout.h"
#include "app/report/ps-report.h"
#include "app/system/ps-atomic-file.h"
#include "app/ui/lessons/ps-lesson-panel.h"
#include "app/ui/widgets/ps-dialogs.h"
#include "app/ui/widgets/ps-document-window.h"
#include "app/ui/widgets/ps-job-bar.h"
#include "app/ui/widgets/ps-ui.h"
#include "sim/analysis/ps-survey.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  char *path;
  PsProblem problem;
  PsLayers *layers; /* instead of the problem */
  PsLesson *lesson; /* instead of either */
  PsHandoutKind handout;
  PsPhase phase;
  gboolean has_baseline;
  PsProblem baseline;
  char *model_path; /* of the layers, to rewrite in place of a report */
  PsRewrite *rewrite;
} Export;

static void
export_free (gpointer data)
{
  Export *export = data;

  g_free (export->path);
  g_free (export->model_path);
  g_clear_pointer (&export->rewrite, ps_rewrite_free);
  g_clear_pointer (&export->layers, ps_layers_unref);
  g_clear_pointer (&export->lesson, ps_lesson_unref);
  g_free (export);
}

static gpointer
write_report (PsJob *job, gpointer input, GCancellable *cancellable, GError **error)
{
  Export *export = input;
  const PsReportRequest request = {
    .problem = export->layers == NULL ? &export->problem : NULL,
    .layers = export->layers,
    .phase = export->phase,
    .baseline = export->has_baseline ? &export->baseline : NULL,
    .progress = ps_job_report,
    .progress_data = job,
  };

  if (export->lesson != NULL)
    return ps_handout_write (export->lesson, export->handout, export->path, cancellable, error)
               ? export
               : NULL;

  return ps_report_write (&request, export->path, NULL, cancellable, error) ? export : NULL;
}

static gpointer
write_export (PsJob *job, gpointer input, GCancellable *cancellable, GError **error)
{
  Export *export = input;

  if (export->model_path == NULL)
    return write_report (job, export, cancellable, error);

  const PsRewriteRequest request = {
    .input = export->model_path,
    .output = export->path,
    .layers = export->layers,
    .picked = ps_layers_get_all (export->layers),
    .phase = export->phase,
    .progress = ps_job_report_count,
    .progress_data = job,
  };

  export->rewrite = ps_rewrite_new (&request, cancellable, error);
  return export->rewrite != NULL
                 && ps_atomic_file_write (export->path, ps_rewrite_write, export->rewrite,
                                          cancellable, error)
             ? export
             : NULL;
}

static void
show_rewrite (PsWindow *self, const PsRewrite *rewrite, const char *title)
{
  g_autoptr (PsDocument) document = ps_window_document_new (self, title);

  ps_document_add_rewrite (document, rewrite);
  if (ps_session_is_dirty (self->session))
    ps_document_add_text (document, PS_TEXT_NOTE,
                          _ ("Your edit of the open layer is not part of the new model."));
  document->flush (document, TRUE, NULL);
}

static void
on_written (gpointer task, gpointer result, const GError *error)
{
  PsWindow *window = ((PsWindowTask *) task)->window;
  gboolean closes = window->closes_after_export;

  window->closes_after_export = FALSE;
  ps_window_task_end (task);
  if (result == NULL)
    {
      ps_show_error (window, _ ("Could Not Export"), error->message);
      return;
    }

  g_autofree char *name = g_filename_display_basename (((Export *) result)->path);
  g_autofree char *message = g_strdup_printf (_ ("Exported %s"), name);

  if (((Export *) result)->rewrite != NULL && !closes)
    show_rewrite (window, ((Export *) result)->rewrite, message);
  else
    ps_window_show_toast (window, message);
  if (closes)
    gtk_window_close (GTK_WINDOW (window));
}

static void
on_answered (PsWindow *self, const char *response)
{
  if (g_str_equal (response, "stop"))
    ps_window_task_end (&self->exporting);

  self->closes_after_export = g_str_equal (response, "wait") && self->exporting.job != NULL;
  if (!g_str_equal (response, "cancel") && self->exporting.job == NULL)
    gtk_window_close (GTK_WINDOW (self));
}

void
ps_window_ask_about_export (PsWindow *self)
{
  if (self->question != NULL)
    return;

  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (
      GTK_WINDOW (self), _ ("Close During an Export?"),
      _ ("The file is not written yet. If the export stops, nothing of it is kept.")));

  adw_message_dialog_add_responses (dialog, "cancel", _ ("_Cancel"), "stop", _ ("_Stop Export"),
                                    "wait", _ ("Close _When Done"), NULL);
  adw_message_dialog_set_response_appearance (dialog, "stop", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_default_response (dialog, "wait");
  ps_window_ask (self, dialog, on_answered);
}

static Export *
export_new (PsWindow *self, const char *path)
{
  Export *export = g_new0 (Export, 1);

  export->path = g_strdup (path);
  export->phase = ps_session_get_phase (self->session);
  return export;
}

static void
start_export (PsWindow *self, Export *export)
{
  static const PsJobClass export_job = { write_export, on_written, ps_window_task_show_progress,
                                         export_free };
  g_autofree char *name = g_filename_display_basename (export->path);
  g_autoptr (GError) error = NULL;

  if (!ps_session_check_output (self->session, export->path, &error))
    {
      ps_show_error (self, _ ("Could Not Export"), error->message);
      export_free (export);
      return;
    }

  self->closes_after_export = FALSE;
  ps_window_task_start (&self->exporting, g_strdup_printf (_ ("Exporting %s"), name), &export_job,
                        export);
}

void
ps_window_export_to (PsWindow *self, const char *path)
{
  const PsTiming *baseline = ps_session_get_baseline (self->session);
  PsReportFormat format = PS_REPORT_HTML;

  if (path == NULL)
    return;

  Export *export = export_new (self, path);

  ps_report_format_for_path (path, &format, NULL); /* writing reports a wrong ending */
  export->problem = *ps_session_get_problem (self->session);
  if (format == PS_REPORT_SVG || format == PS_REPORT_PNG)
    export->phase =
        ps_session_get_pass (self->session) == PS_PASS_BWD ? PS_PHASE_BWD : PS_PHASE_FWD;
  else if (baseline != NULL && (format == PS_REPORT_HTML || format == PS_REPORT_PDF))
    {
      export->has_baseline = TRUE;
      export->baseline = baseline->plan->problem;
    }
  start_export (self, export);
}

static void
export_layers_to (PsWindow *self, const char *path)
{
  const PsLayers *layers = ps_session_get_layers (self->session);

  if (path == NULL || layers == NULL)
    return;

  Export *export = export_new (self, path);

  export->layers = ps_layers_ref (layers);
  start_export (self, export);
}

static const PsLessonAttempt *
get_attempt (PsWindow *self)
{
  return ps_lesson_panel_get_attempt (PS_LESSON_PANEL (ps_ui_find (GTK_WIDGET (self), "lessons")));
}

static void
export_lesson_to (PsWindow *self, PsHandoutKind kind, const char *path)
{
  if (path == NULL || get_attempt (self) == NULL)
    return;

  Export *export = export_new (self, path);

  export->lesson = ps_lesson_ref (get_attempt (self)->lesson);
  export->handout = kind;
  start_export (self, export);
}

void
ps_window_export_slides_to (PsWindow *self, const char *path)
{
  export_lesson_to (self, PS_HANDOUT_SLIDES, path);
}

void
ps_window_export_worksheet_to (PsWindow *self, const char *path)
{
  export_lesson_to (self, PS_HANDOUT_WORKSHEET, path);
}

/* NULL unless the session's layers are those of an ONNX file. */
static const char *
get_model_path (PsWindow *self)
{
  const PsLayers *layers = ps_session_get_layers (self->session);
  const PsSourceArgs *origin = ps_session_get_origin (self->session);

  return layers != NULL && layers->kind == PS_SOURCE_ONNX && origin != NULL ? origin->path : NULL;
}

void
ps_window_export_model_to (PsWindow *self, const char *path)
{
  if (path == NULL || get_model_path (self) == NULL)
    return;

  Export *export = export_new (self, path);

  export->layers = ps_layers_ref (ps_session_get_layers (self->session));
  export->model_path = g_strdup (get_model_path (self));
  start_export (self, export);
}

static void
choose (PsWindow *self, const char *name, void (*on_chosen) (PsWindow *, const char *))
{
  if (self->exporting.job != NULL)
    ps_window_show_toast (self, _ ("Wait for the export under way, or cancel it"));
  else
    ps_choose_file (self, _ ("Export"), name, (PsPathFunc) on_chosen);
}

static void
choose_and_export (GSimpleAction *action, GVariant *ending, gpointer window)
{
  g_autofree char *name =
      ps_suggest_file_name (ps_session_get_problem (PS_WINDOW (window)->session)->name,
                            g_variant_get_string (ending, NULL));

  choose (window, name, ps_window_export_to);
}

static void
choose_and_export_layers (GSimpleAction *action, GVariant *ending, gpointer window)
{
  /* Translators: the start of a file's name. */
  g_autofree char *name =
      g_strconcat (_ ("layers"), ".", g_variant_get_string (ending, NULL), NULL);

  choose (window, name, export_layers_to);
}

static void
choose_and_export_lesson (GSimpleAction *action, GVariant *kind, gpointer window)
{
  const gboolean is_slides = g_str_equal (g_variant_get_string (kind, NULL), "slides");

  if (get_attempt (window) == NULL)
    return;

  /* Translators: the end of a file's name, as is the next. */
  g_autofree char *stem = g_strjoin (" ", get_attempt (window)->lesson->name,
                                     is_slides ? _ ("slides") : _ ("worksheet"), NULL);
  g_autofree char *name = ps_suggest_file_name (stem, "pdf");

  choose (window, name, is_slides ? ps_window_export_slides_to : ps_window_export_worksheet_to);
}

static void
choose_and_export_model (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  /* Translators: the name of a file. */
  choose (window, _ ("faster.onnx"), ps_window_export_model_to);
}

static void
update_states (PsWindow *self)
{
  ps_window_enable_action (self, "export", ps_session_get_error (self->session) == NULL);
  ps_window_enable_action (self, "export-model", get_model_path (self) != NULL);
  ps_window_enable_action (self, "export-layers", ps_session_get_layers (self->session) != NULL);
}

void
ps_window_add_export_actions (PsWindow *self)
{
  static const GActionEntry entries[] = {
    { "export", choose_and_export, "s" },
    { "export-lesson", choose_and_export_lesson, "s" },
    { "export-layers", choose_and_export_layers, "s" },
    { "export-model", choose_and_export_model },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
  ps_ui_follow (self, self->session, "state-changed", G_CALLBACK (update_states));
  ps_ui_follow (self, self->session, "layers-changed", G_CALLBACK (update_states));
  update_states (self);
}
