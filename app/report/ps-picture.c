#include "config.h"

#include "app/report/ps-picture.h"

#include "app/report/ps-report.h"
#include "app/report/ps-svg.h"
#include "app/system/ps-atomic-file.h"
#include "app/words/ps-wording.h"
#include "engine/ps-error.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* How many letters' heights a picture is wide and high, at least. */
#define EMS_ACROSS 64
#define EMS_DOWN 24

/* Sizes the text to the picture, and fills in the default size. */
static void
allocate (PsChart *chart, PsPictureStyle *style, gboolean vector)
{
  const gboolean is_sized = style->width > 0;
  PsChartTheme theme = ps_chart_theme_default ();
  double minimum = 0;
  double natural = 0;

  if (!is_sized)
    *style = (PsPictureStyle){ PS_PICTURE_WIDTH, PS_PICTURE_HEIGHT, style->dark };

  theme.dark = style->dark;
  theme.opaque = theme.titled = TRUE;
  theme.vector = vector;
  theme.font_size = MIN ((double) style->width / EMS_ACROSS, (double) style->height / EMS_DOWN);
  ps_chart_measure (chart, &theme, style->width, &minimum, &natural);

  /* A chart that is too tall gets smaller text; at that size it can only be shorter. */
  if (minimum > style->height)
    theme.font_size *= style->height / minimum;
  else if (!is_sized)
    style->height = (guint) MIN (natural, style->height);

  ps_chart_allocate (chart, &theme, style->width, style->height);
}

static cairo_status_t
append_chunk (void *closure, const unsigned char *data, unsigned int length)
{
  g_byte_array_append (closure, data, length);
  return CAIRO_STATUS_SUCCESS;
}

GBytes *
ps_picture_to_png (PsChart *chart, PsPictureStyle style)
{
  allocate (chart, &style, FALSE);

  GByteArray *png = g_byte_array_new ();
  cairo_surface_t *surface =
      cairo_image_surface_create (CAIRO_FORMAT_RGB24, (int) style.width, (int) style.height);
  cairo_t *cr = cairo_create (surface);

  ps_chart_draw (chart, cr);
  cairo_destroy (cr);
  cairo_surface_write_to_png_stream (surface, append_chunk, png);
  cairo_surface_destroy (surface);

  return g_byte_array_free_to_bytes (png);
}

static void
append_label (PangoLayout *layout, const PsRect *rect, gpointer user_data)
{
  ps_markup_append (user_data, "\n%s", pango_layout_get_text (layout));
}

GBytes *
ps_picture_to_svg (PsChart *chart, PsPictureStyle style)
{
  g_autoptr (PsSvgWriter) writer = ps_svg_writer_new ();
  GString *svg = g_string_new ("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
  g_autoptr (GString) body = g_string_new (NULL);

  allocate (chart, &style, TRUE);
  ps_svg_writer_draw (writer, chart, style.width, style.height, body);

  ps_markup_append (svg,
                    "<svg xmlns=\"http://www.w3.org/2000/svg\" "
                    "xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"%u\" height=\"%u\" "
                    "viewBox=\"0 0 %u %u\" role=\"img\">\n<title>%s</title>\n<desc>%s\n",
                    style.width, style.height, style.width, style.height,
                    ps_chart_get_title (chart), ps_chart_get_description (chart));
  /* The letters are outlines, so this is what a search or a screen reader finds. */
  ps_chart_foreach_label (chart, append_label, svg);
  g_string_append (svg, "</desc>\n");
  ps_svg_writer_append_letters (writer, svg);
  g_string_append_printf (svg, "%s</svg>\n", body->str);

  return g_string_free_to_bytes (svg);
}

gboolean
ps_picture_write (PsChart *chart, PsPictureStyle style, const char *path, GCancellable *cancellable,
                  GError **error)
{
  PsReportFormat format = PS_REPORT_HTML;

  if (!ps_report_format_for_path (path, &format, NULL)
      || (format != PS_REPORT_SVG && format != PS_REPORT_PNG))
    {
      g_set_error_literal (
          error, PS_ERROR, PS_ERROR_VALUE,
          _ ("A chart is saved as SVG or PNG. End the file’s name with .svg or .png."));
      return FALSE;
    }

  g_autoptr (GBytes) bytes =
      format == PS_REPORT_SVG ? ps_picture_to_svg (chart, style) : ps_picture_to_png (chart, style);

  return ps_atomic_file_write_data (path, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes),
                                    cancellable, error);
}

void
ps_picture_set_caption (PsChart *chart, const PsProblem *problem)
{
  g_autofree char *name = ps_text_printable (problem->name);
  g_autofree char *caption =
      g_strconcat (name, *name != '\0' ? " · " : "", ps_word_problem (problem).str, NULL);

  ps_chart_set_caption (chart, caption);
}

gboolean
ps_picture_parse_size (const char *text, guint *width, guint *height, GError **error)
{
  g_auto (GStrv) parts = g_regex_split_simple ("\\s*[xX×,]\\s*", text, 0, 0);
  guint64 sizes[2] = { 0, 0 };
  gboolean is_valid = g_strv_length (parts) == 2;

  for (guint i = 0; is_valid && i < 2; i++)
    is_valid = g_ascii_string_to_unsigned (parts[i], 10, PS_MIN_PICTURE_SIZE, PS_MAX_PICTURE_SIZE,
                                           &sizes[i], NULL);
  if (!is_valid)
    {
      g_autofree char *shown = ps_text_excerpt (text);

      g_set_error (
          error, PS_ERROR, PS_ERROR_VALUE,
          _ ("--size is “%s”. Give a width and a height from %d to %d, such as 1920x1080."), shown,
          PS_MIN_PICTURE_SIZE, PS_MAX_PICTURE_SIZE);
      return FALSE;
    }

  *width = (guint) sizes[0];
  *height = (guint) sizes[1];
  return TRUE;
}
