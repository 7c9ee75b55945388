/* Reports as the window makes them: several in one process, with progress and cancelling.
 * test-report-formats.py reads their contents back. */

#include "app/charts/ps-charts.h"
#include "app/report/ps-picture.h"
#include "app/report/ps-report.h"
#include "engine/problem/ps-problem-keys.h"
#include "tests/support/ps-test-problems.h"

#include <glib/gstdio.h>
#include <string.h>

/* A new, empty file. */
static char *
make_path (PsReportFormat format)
{
  g_autofree char *pattern =
      g_strconcat ("report-XXXXXX", ps_report_format_get_ending (format), NULL);
  char *path = NULL;

  g_assert_true (g_close (g_file_open_tmp (pattern, &path, NULL), NULL));
  return path;
}

static GBytes *
write_report (const PsReportRequest *request, PsReportFormat format)
{
  g_autofree char *path = make_path (format);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GError) error = NULL;
  gboolean verified = FALSE;

  ps_report_write (request, path, &verified, NULL, &error);
  g_assert_no_error (error);
  g_assert_true (verified);

  GBytes *contents = g_file_load_bytes (file, NULL, NULL, NULL);

  g_unlink (path);
  return contents;
}

static void
test_second_export_has_the_same_bytes (void)
{
  const PsProblem problem = ps_test_problem (PS_POOL_AVG, 6, 9, 3, 2, 1, 8);
  const PsReportRequest request = { &problem };

  for (PsReportFormat format = 0; format < PS_N_REPORT_FORMATS; format++)
    {
      g_autoptr (GBytes) first = write_report (&request, format);
      g_autoptr (GBytes) second = write_report (&request, format);
      gsize size = 0;
      const char *data = g_bytes_get_data (first, &size);

      g_assert_true (g_bytes_equal (first, second));
      g_assert_null (memmem (data, size, "CreationDate", strlen ("CreationDate")));
    }
}

static void
test_random_comparisons_make_documents (void)
{
  for (guint i = 0; i < 8; i++)
    {
      const PsProblem problem = ps_test_random_problem ();
      const PsProblem baseline = ps_test_random_problem ();
      const PsReportRequest request = { &problem, .phase = i % 3, .baseline = &baseline };
      g_autoptr (GBytes) page =
          write_report (&request, i % 2 == 0 ? PS_REPORT_HTML : PS_REPORT_PDF);

      g_assert_cmpuint (g_bytes_get_size (page), >, 10000);
    }
}

static void
cancel_at_once (double fraction, gpointer cancellable)
{
  g_assert_cmpfloat (fraction, >=, 0);
  g_assert_cmpfloat (fraction, <=, 1);
  g_cancellable_cancel (cancellable);
}

static void
test_cancelled_export_leaves_the_old_file (void)
{
  const PsProblem problem = ps_test_problem (PS_POOL_MAX, 16, 12, 3, 2, 1, 8);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  const PsReportRequest request = { &problem, .progress = cancel_at_once,
                                    .progress_data = cancellable };
  g_autofree char *path = make_path (PS_REPORT_PDF);
  g_autofree char *contents = NULL;
  g_autoptr (GError) error = NULL;

  g_assert_true (g_file_set_contents (path, "precious", -1, NULL));
  g_assert_false (ps_report_write (&request, path, NULL, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_true (g_file_get_contents (path, &contents, NULL, NULL));
  g_assert_cmpstr (contents, ==, "precious");
  g_unlink (path);
}

static void
check_label (PangoLayout *layout, const PsRect *rect, gpointer user_data)
{
  const char **name = user_data;

  g_assert_cmpint (pango_layout_get_unknown_glyphs_count (layout), ==, 0);
  if (*name != NULL && g_str_has_prefix (pango_layout_get_text (layout), *name))
    *name = NULL;
}

static void
test_picture_draws_any_name (void)
{
  static const char *const names[] = { "=cmd()<script>\"&'", "最大プーリング層" };
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 16, 12, 3, 2, 1, 8);
  g_autoptr (PsTiming) timing = ps_timing_new_for_problem (&problem, PS_PHASE_FWD, NULL, NULL);
  g_autoptr (PsChart) chart = ps_breakdown_chart_new (timing, PS_PASS_FWD);

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      const char *unseen = names[i];

      ps_problem_set_name (&problem, names[i]);
      ps_picture_set_caption (chart, &problem);
      g_bytes_unref (ps_picture_to_png (chart, (PsPictureStyle){ 0 }));
      ps_chart_foreach_label (chart, check_label, &unseen);
      g_assert_null (unseen);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/report/same-bytes", test_second_export_has_the_same_bytes);
  g_test_add_func ("/report/random", test_random_comparisons_make_documents);
  g_test_add_func ("/report/cancel", test_cancelled_export_leaves_the_old_file);
  g_test_add_func ("/report/names", test_picture_draws_any_name);

  return g_test_run ();
}
