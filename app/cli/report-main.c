/* `report` and `lesson`, as the program poolscope-report. It is apart from poolscope-cli because it
 * loads the drawing libraries, which takes longer than a whole plan. */

#include "config.h"

#include "app/cli/ps-cli-plans.h"
#include "app/cli/ps-commands.h"
#include "app/cli/ps-run-lesson.h"
#include "app/report/ps-picture.h"
#include "app/report/ps-report.h"
#include "engine/ps-error.h"

#include <glib/gi18n-lib.h>

static gboolean
read_size (PsCli *cli, PsReportRequest *request, GError **error)
{
  const char *text = ps_cli_get (cli, "size");

  return text == NULL || ps_picture_parse_size (text, &request->width, &request->height, error);
}

static gboolean
read_sources (PsCli *cli, PsReportFormat format, PsReportRequest *request, GError **error)
{
  PsCliSource baseline = { 0 };
  guint32 step = PS_NONE;
  PsCliLayer layer;
  PsSpan picked;

  request->layers = ps_cli_get_layers (cli, &picked, error);
  if (request->layers == NULL)
    return FALSE;
  request->phase = request->layers->phase;

  /* A JSON report may be brought up to date in place, if that drops none of its layers. */
  const gboolean may_update = request->layers->kind == PS_SOURCE_RESULT && format == PS_REPORT_JSON
                              && ps_span_length (picked) == request->layers->layers->len;

  if (!(may_update ? ps_cli_check_update (cli, "output", error)
                   : ps_cli_check_output (cli, "output", NULL, error)))
    return FALSE;

  if (ps_cli_has (cli, "baseline") && !ps_cli_get_option_source (cli, "baseline", &baseline, error))
    return FALSE;

  /* A model or a log keeps its table and its notes, even if it has just one layer. */
  const gboolean is_whole = ps_layers_is_list (request->layers)
                            && ps_span_length (picked) == request->layers->layers->len;
  const gboolean compares_all =
      is_whole && baseline.is_whole && (picked.end != 1 || baseline.picked.end != 1);
  const gboolean is_listed =
      compares_all || (is_whole && baseline.layers == NULL && !ps_cli_has (cli, "step"));

  if (ps_span_length (picked) == 1 && !is_listed)
    {
      const PsLayer *only = ps_layers_get (request->layers, (guint) picked.begin);

      if (only->unsupported != NULL)
        {
          g_set_error_literal (error, PS_ERROR, PS_ERROR_UNSUPPORTED,
                               ps_message_get_text (only->unsupported));
          return FALSE;
        }
      request->problem = &only->problem;
      request->origin = only;
    }

  if (ps_span_length (picked) > 0
      && !ps_cli_get_step (cli, &ps_layers_get (request->layers, (guint) picked.begin)->problem,
                           &step, error))
    return FALSE;
  request->step_number = step != PS_NONE ? step + 1 : 0;

  if (compares_all)
    {
      request->baselines = baseline.layers;
    }
  else if (baseline.layers != NULL)
    {
      if (!ps_cli_get_only_layer (cli, &baseline, &layer, error))
        return FALSE;
      request->baseline = &layer.layer->problem;
    }

  return TRUE;
}

static void
show_progress (double fraction, gpointer cli)
{
  ps_cli_progress (cli, _ ("Writing the report"), fraction);
}

static gboolean
run_command (PsCli *cli, GError **error)
{
  const char *path = ps_cli_get (cli, "output");
  PsReportRequest request = {
    .chart = ps_cli_get (cli, "chart"),
    .dark = ps_cli_has (cli, "dark"),
    .progress = show_progress,
    .progress_data = cli,
  };
  PsReportFormat format = PS_REPORT_HTML;
  gboolean verified = TRUE;

  if (path == NULL)
    {
      g_set_error_literal (error, PS_ERROR, PS_ERROR_VALUE,
                           _ ("Name the file to write with -o, as in -o report.html."));
      return FALSE;
    }

  if (!ps_report_format_for_path (path, &format, error) || !read_size (cli, &request, error))
    return FALSE;

  if (format == PS_REPORT_JSON || format == PS_REPORT_CSV || format == PS_REPORT_TRACE)
    ps_cli_set_for_programs (cli);

  if (!read_sources (cli, format, &request, error))
    return FALSE;

  g_autoptr (GPtrArray) refusals = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_set_size (refusals, request.problem == NULL ? (gint) request.layers->layers->len : 0);
  request.refusals = refusals;
  if (!ps_report_write (&request, path, &verified, ps_cli_get_cancellable (cli), error))
    return FALSE;

  for (guint i = 0; i < refusals->len; i++)
    if (refusals->pdata[i] != NULL)
      ps_cli_refuse_layer (cli, request.layers, i, refusals->pdata[i]);

  if (!verified)
    {
      ps_cli_warn (cli, _ ("Verification failed. The report says where."));
      ps_cli_set_status (cli, PS_EXIT_VERIFICATION_FAILED);
    }
  return TRUE;
}

int
main (int argc, char **argv)
{
  PsCommand report = ps_command_report;
  PsCommand lesson = ps_command_lesson;

  report.program = lesson.program = NULL;
  report.run = run_command;
  lesson.run = ps_run_lesson;
  return ps_cli_main ((const PsCommand *const[]){ &report, &lesson, NULL }, argc, argv);
}
