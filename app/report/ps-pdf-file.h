/* A PDF on its way to a stream, and plain text on its pages. Units are points. */

#pragma once

#include "app/charts/toolkit/ps-palette.h"

#include <gio/gio.h>

typedef struct
{
  GOutputStream *stream;
  GCancellable *cancellable;
  GError *error;
  cairo_surface_t *surface;
  cairo_t *cr;
  PangoContext *context;
  PsPalette palette;
} PsPdfFile;

/* The file stays where it is until it is cleared. */
void ps_pdf_file_init (PsPdfFile *file, GOutputStream *stream, GCancellable *cancellable,
                       const char *title, double width, double height);
void ps_pdf_file_clear (PsPdfFile *file);

/* Tells what has gone wrong so far. The last call completes the file. */
gboolean ps_pdf_file_flush (PsPdfFile *file, gboolean is_last, GError **error);

/* Wrapped to `width`, unless that is negative. */
PangoLayout *ps_pdf_file_lay_out (const PsPdfFile *file, const char *text, const char *family,
                                  double size, gboolean bold, double width);
void ps_pdf_file_show (const PsPdfFile *file, PangoLayout *layout, double x, double y,
                       PsColor color);
double ps_layout_get_height (PangoLayout *layout);
