#include "config.h"

#include "app/report/ps-report.h"

#include "app/report/ps-export.h"
#include "app/system/ps-atomic-file.h"
#include "engine/ps-error.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>

static const struct
{
  const char *ending;
  gboolean (*write) (PsExport *export, GError **error);
} formats[PS_N_REPORT_FORMATS] = {
  [PS_REPORT_HTML] = { ".html", ps_export_document },
  [PS_REPORT_PDF] = { ".pdf", ps_export_document },
  [PS_REPORT_SVG] = { ".svg", ps_export_chart },
  [PS_REPORT_PNG] = { ".png", ps_export_chart },
  [PS_REPORT_TRACE] = { ".trace.json", ps_export_trace },
  [PS_REPORT_JSON] = { ".json", ps_export_json },
  [PS_REPORT_CSV] = { ".csv", ps_export_csv },
};

const char *
ps_report_format_get_ending (PsReportFormat format)
{
  return formats[format].ending;
}

gboolean
ps_report_format_for_path (const char *path, PsReportFormat *format, GError **error)
{
  g_autofree char *base = g_path_get_basename (path);
  g_autofree char *lower = g_ascii_strdown (base, -1);
  g_autofree char *dotted = g_strconcat (".", lower, NULL); /* so that trace.json is a trace */

  for (*format = 0; *format < PS_N_REPORT_FORMATS; (*format)++)
    if (g_str_has_suffix (*format == PS_REPORT_TRACE ? dotted : lower, formats[*format].ending))
      return TRUE;

  g_autofree char *shown = ps_text_excerpt (base);

  g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
               _ ("The ending of “%s” names no report format. Use .html, .pdf, .svg, .png, .json, "
                  ".csv or .trace.json."),
               shown);
  return FALSE;
}

static gboolean
check_request (const PsExport *export, GError **error)
{
  const PsReportRequest *request = export->request;
  const gboolean is_picture = export->format == PS_REPORT_SVG || export->format == PS_REPORT_PNG;

  if (!is_picture && (request->chart != NULL || request->width > 0 || request->dark))
    g_set_error_literal (error, PS_ERROR, PS_ERROR_VALUE,
                         _ ("--chart, --size and --dark are for one chart. Write an .svg or a .png "
                            "file, or leave them out."));
  else if (request->problem == NULL && request->baseline != NULL)
    g_set_error_literal (error, PS_ERROR, PS_ERROR_VALUE,
                         _ ("A baseline is compared with one layer, and the source has several. "
                            "Pick one with --layer."));
  else if (request->problem == NULL && request->step_number > 0)
    g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
                 _ ("--%s is for one layer, and the source has several. Pick one with --layer."),
                 "step");
  else if (export->n_layers == 0)
    g_set_error_literal (error, PS_ERROR, PS_ERROR_VALUE,
                         _ ("The source has no pooling layer to report on."));
  else if (export->n_layers > PS_MAX_REPORT_LAYERS)
    g_set_error (
        error, PS_ERROR, PS_ERROR_LIMIT,
        _ ("The source has %u layers, and a report holds at most %d. Pick one with --layer."),
        export->n_layers, PS_MAX_REPORT_LAYERS);
  else
    return TRUE;

  return FALSE;
}

static gboolean
survey_layers (PsExport *export, GError **error)
{
  const PsReportRequest *request = export->request;

  if (request->problem != NULL)
    return TRUE;

  export->survey = ps_survey_new (request->layers, ps_layers_get_all (request->layers),
                                  request->phase, NULL, NULL, export->cancellable, error);
  if (export->survey == NULL)
    return FALSE;

  for (guint i = 0; request->refusals != NULL && i < export->n_layers; i++)
    request->refusals->pdata[i] =
        g_strdup (ps_message_get_text (export->survey->costs[i].obstacle));
  if (request->baselines == NULL)
    return TRUE;

  g_autoptr (PsSurvey) before =
      ps_survey_new (request->baselines, ps_layers_get_all (request->baselines), request->phase,
                     NULL, NULL, export->cancellable, error);

  if (before != NULL)
    export->matching = ps_matching_new (before, export->survey);
  return before != NULL;
}

static gboolean
write_contents (GOutputStream *stream, gpointer user_data, GCancellable *cancellable,
                GError **error)
{
  PsExport *export = user_data;

  export->stream = stream;
  return formats[export->format].write (export, error);
}

static PsExport
begin_export (const PsReportRequest *request, GCancellable *cancellable)
{
  return (PsExport){
    .request = request,
    .cancellable = cancellable,
    .n_layers = request->problem != NULL ? 1 : request->layers->layers->len,
    .step = request->step_number > 0 ? request->step_number - 1 : PS_NONE,
  };
}

static void
end_export (PsExport *export)
{
  g_clear_pointer (&export->matching, ps_matching_free);
  g_clear_pointer (&export->survey, ps_survey_unref);
}

gboolean
ps_report_write (const PsReportRequest *request, const char *path, gboolean *verified,
                 GCancellable *cancellable, GError **error)
{
  PsExport export = begin_export (request, cancellable);
  const gboolean is_written =
      ps_report_format_for_path (path, &export.format, error) && check_request (&export, error)
      && survey_layers (&export, error)
      && ps_atomic_file_write (path, write_contents, &export, cancellable, error);

  end_export (&export);
  if (verified != NULL)
    *verified = export.n_graded[PS_GRADE_FAILED] == 0;

  return is_written;
}

GBytes *
ps_report_to_bytes (const PsReportRequest *request, PsReportFormat format,
                    GCancellable *cancellable, GError **error)
{
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  PsExport export = begin_export (request, cancellable);

  export.format = format;

  const gboolean is_written = check_request (&export, error) && survey_layers (&export, error)
                              && write_contents (stream, &export, cancellable, error)
                              && g_output_stream_close (stream, cancellable, error);

  end_export (&export);

  return is_written ? g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (stream))
                    : NULL;
}
