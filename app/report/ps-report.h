/* Writes plans to a file for someone else to read. The window's Export and `poolscope-cli report`
 * both come here, and the same request gives the same bytes. Needs no display; any thread will do.
 */

#pragma once

#include "engine/formats/layers/ps-layers.h"
#include "sim/timing/ps-timing.h"
#include "sim/verify/ps-run.h"

#include <gio/gio.h>

typedef enum
{
  PS_REPORT_HTML,
  PS_REPORT_PDF,
  PS_REPORT_SVG,
  PS_REPORT_PNG,
  PS_REPORT_TRACE, /* before JSON, whose ending it has too */
  PS_REPORT_JSON,
  PS_REPORT_CSV,
} PsReportFormat;
#define PS_N_REPORT_FORMATS 7

#define PS_MAX_REPORT_LAYERS 500

/* What is left 0 takes its default. */
typedef struct
{
  const PsProblem *problem; /* one layer; or NULL for all of `layers` */
  const PsLayers *layers;
  PsPhase phase;
  const PsProblem *baseline; /* makes a comparison of one layer */
  const PsLayers *baselines; /* and this one of all */
  const PsLayer *origin;     /* of `problem`, if that is one layer of a model */
  guint step_number;         /* of the recipe of `problem`, from 1 */
  const PsTiming *timing;    /* of `problem`, if it is planned already */
  const PsRun *run;          /* of that plan, in place of one on random data */

  /* For SVG and PNG. */
  const char *chart;
  guint width;
  guint height;
  gboolean dark;

  void (*progress) (double fraction, gpointer user_data); /* on the calling thread */
  gpointer progress_data;

  /* Unless NULL, has a place for each of `layers`, and gets the reason for each that is not
   * planned. The caller frees them. */
  GPtrArray *refusals;
} PsReportRequest;

const char *ps_report_format_get_ending (PsReportFormat format); /* ".html" */
gboolean ps_report_format_for_path (const char *path, PsReportFormat *format, GError **error);

/* The format is that of the path's ending, and the write is atomic. `verified`, which may be NULL,
 * becomes FALSE if the report says that a layer's values are wrong. */
gboolean ps_report_write (const PsReportRequest *request, const char *path, gboolean *verified,
                          GCancellable *cancellable, GError **error);

/* What that would write. */
GBytes *ps_report_to_bytes (const PsReportRequest *request, PsReportFormat format,
                            GCancellable *cancellable, GError **error);
