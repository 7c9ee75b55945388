/* A chart of a plan or a run, as the report of one layer that is asked for as SVG. */

#include "app/lib/ps-lib.h"
#include "app/report/ps-picture.h"
#include "app/report/ps-report.h"
#include "app/sources/ps-source-args.h"
#include "engine/ps-error.h"
#include "engine/ps-text.h"

static gboolean
take_option (const char *const *words, guint *n_used, PsReportRequest *request, GError **error)
{
  const gboolean is_size = ps_flags_word_is (words[0], "size");
  guint32 step = PS_NONE;

  *n_used = 1;
  if (g_str_equal (words[0], "--dark"))
    {
      request->dark = TRUE;
      return TRUE;
    }

  if (!is_size && !ps_flags_word_is (words[0], "step"))
    {
      g_autofree char *shown = ps_text_excerpt (words[0]);

      g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
                   "A chart has no option “%s”. Use --dark, --size or --step.", shown);
      return FALSE;
    }

  const char *value = ps_flags_take_value (words, n_used, error);

  if (value == NULL)
    return FALSE;
  if (is_size)
    return ps_picture_parse_size (value, &request->width, &request->height, error);
  if (!ps_source_args_parse_step (value, request->problem, &step, error))
    return FALSE;

  request->step_number = step + 1;
  return TRUE;
}

char *
ps_lib_draw (const PoolscopePlan *plan, const PsRun *run, const PoolscopePlan *baseline,
             const char *chart, const char *const *options, GCancellable *cancellable,
             GError **error)
{
  g_auto (PsUntranslated) english = ps_lib_enter ();
  PsReportRequest request = {
    .problem = &plan->timing->plan->problem,
    .phase = plan->timing->plan->phase,
    .timing = plan->timing,
    .run = run,
    .baseline = baseline != NULL ? &baseline->timing->plan->problem : NULL,
    .origin = ps_lib_origin_get_layer (plan->origin),
    .chart = chart,
  };

  for (guint n_used = 0; options != NULL && *options != NULL; options += n_used)
    if (!take_option (options, &n_used, &request, error))
      return NULL;

  g_autoptr (GBytes) svg = ps_report_to_bytes (&request, PS_REPORT_SVG, cancellable, error);

  return svg != NULL ? g_strndup (g_bytes_get_data (svg, NULL), g_bytes_get_size (svg)) : NULL;
}
