#include "config.h"

#include "app/report/ps-pdf-file.h"

#include <cairo-pdf.h>

static cairo_status_t
write_chunk (void *closure, const unsigned char *data, unsigned int length)
{
  PsPdfFile *file = closure;

  /* The failure is kept here, since cairo would forget its cause. */
  if (file->error == NULL)
    g_output_stream_write_all (file->stream, data, length, NULL, file->cancellable, &file->error);

  return CAIRO_STATUS_SUCCESS;
}

void
ps_pdf_file_init (PsPdfFile *file, GOutputStream *stream, GCancellable *cancellable,
                  const char *title, double width, double height)
{
  const PsChartTheme theme = ps_chart_theme_default ();

  *file = (PsPdfFile){ stream, cancellable, .palette = ps_palette_for_theme (&theme) };
  file->surface = cairo_pdf_surface_create_for_stream (write_chunk, file, width, height);
  cairo_pdf_surface_set_metadata (file->surface, CAIRO_PDF_METADATA_TITLE, title);
  cairo_pdf_surface_set_metadata (file->surface, CAIRO_PDF_METADATA_CREATOR,
                                  "Poolscope " PS_VERSION);
  /* What is no date removes the time of day that cairo would put in. */
  cairo_pdf_surface_set_metadata (file->surface, CAIRO_PDF_METADATA_CREATE_DATE, "");

  file->cr = cairo_create (file->surface);
  file->context = pango_cairo_create_context (file->cr);
  pango_context_set_round_glyph_positions (file->context, FALSE);
}

void
ps_pdf_file_clear (PsPdfFile *file)
{
  g_object_unref (file->context);
  cairo_destroy (file->cr);
  cairo_surface_destroy (file->surface);
  g_clear_error (&file->error);
}

gboolean
ps_pdf_file_flush (PsPdfFile *file, gboolean is_last, GError **error)
{
  if (is_last)
    cairo_surface_finish (file->surface);

  if (file->error == NULL && cairo_surface_status (file->surface) != CAIRO_STATUS_SUCCESS)
    g_set_error_literal (&file->error, G_IO_ERROR, G_IO_ERROR_FAILED,
                         cairo_status_to_string (cairo_surface_status (file->surface)));
  if (file->error != NULL)
    g_propagate_error (error, g_error_copy (file->error));

  return file->error == NULL;
}

PangoLayout *
ps_pdf_file_lay_out (const PsPdfFile *file, const char *text, const char *family, double size,
                     gboolean bold, double width)
{
  PangoLayout *layout = pango_layout_new (file->context);
  g_autoptr (PangoFontDescription) font = pango_font_description_from_string (family);

  pango_font_description_set_absolute_size (font, size * PANGO_SCALE);
  pango_font_description_set_weight (font, bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
  pango_layout_set_font_description (layout, font);
  pango_layout_set_spacing (layout, (int) (0.15 * size * PANGO_SCALE));
  pango_layout_set_wrap (layout, PANGO_WRAP_WORD_CHAR);
  pango_layout_set_width (layout, width > 0 ? (int) (width * PANGO_SCALE) : -1);
  pango_layout_set_text (layout, text, -1);

  /* A hyphen that is not in a name or a command must not appear in it. */
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  pango_layout_set_attributes (layout, attributes);

  return layout;
}

void
ps_pdf_file_show (const PsPdfFile *file, PangoLayout *layout, double x, double y, PsColor color)
{
  ps_color_set_source (file->cr, color);
  cairo_move_to (file->cr, x, y);
  pango_cairo_show_layout (file->cr, layout);
}

double
ps_layout_get_height (PangoLayout *layout)
{
  int height = 0;

  pango_layout_get_size (layout, NULL, &height);
  return pango_units_to_double (height);
}
