/* Text and simple shapes. On pixels, edges are rounded so that they stay sharp. */

#include "app/charts/toolkit/ps-canvas.h"

#include "app/charts/toolkit/ps-typeset.h"
#include "app/words/ps-wording.h"

#include <math.h>

void
ps_canvas_init (PsCanvas *canvas, const PsChartTheme *theme)
{
  *canvas = (PsCanvas){ .theme = *theme,
                        .palette = ps_palette_for_theme (theme),
                        .em = theme->font_size };
}

PsCanvas
ps_canvas_dry (const PsCanvas *canvas)
{
  PsCanvas dry = *canvas;

  dry.cr = NULL;
  dry.label_func = NULL;

  return dry;
}

double
ps_canvas_snap (const PsCanvas *canvas, double position)
{
  return canvas->theme.vector ? position : floor (position + 0.5);
}

static PangoLayout *
typeset (const PsCanvas *canvas, const char *text, const PsTextStyle *style)
{
  double size = ps_canvas_snap (canvas, canvas->em * (style->scale > 0 ? style->scale : 1));
  PsTypeSpec spec = {
    .size = pango_units_from_double (MAX (size, 1)),
    .width = style->max_width == 0 ? -1 : (int) ceil (MAX (style->max_width, 1) * PANGO_SCALE),
    .bold = style->bold,
    .wrap = style->wrap,
    .alignment = style->xalign == 0   ? PANGO_ALIGN_LEFT
                 : style->xalign == 1 ? PANGO_ALIGN_RIGHT
                                      : PANGO_ALIGN_CENTER,
  };

  return ps_typeset (&canvas->theme, spec, text);
}

PsRect
ps_canvas_text (PsCanvas *canvas, double x, double y, const char *text, PsTextStyle style)
{
  PangoLayout *layout = typeset (canvas, text, &style);
  PangoRectangle extents;

  pango_layout_get_extents (layout, NULL, &extents);

  PsRect box = { 0, 0, pango_units_to_double (extents.width),
                 pango_units_to_double (extents.height) };

  box.x = ps_canvas_snap (canvas, x - style.xalign * box.width);
  box.y = ps_canvas_snap (canvas, y - style.yalign * box.height);

  if (canvas->label_func != NULL)
    canvas->label_func (layout, &box, canvas->label_data);
  if (canvas->cr != NULL)
    {
      ps_canvas_set_color (canvas, style.color != 0 ? style.color : canvas->palette.ink);
      cairo_move_to (canvas->cr, box.x - pango_units_to_double (extents.x), box.y);
      pango_cairo_show_layout (canvas->cr, layout);
      cairo_new_path (canvas->cr);
    }

  return box;
}

PsRect
ps_canvas_measure (const PsCanvas *canvas, const char *text, PsTextStyle style)
{
  PsCanvas dry = ps_canvas_dry (canvas);

  return ps_canvas_text (&dry, 0, 0, text, style);
}

double
ps_canvas_note (PsCanvas *canvas, double x, double y, double width, const char *text)
{
  PsTextStyle style = { PS_SMALL_TEXT, .color = canvas->palette.muted, .max_width = width,
                        .wrap = TRUE };

  return ps_canvas_text (canvas, x, y, text, style).height;
}

gboolean
ps_canvas_cell_text (PsCanvas *canvas, PsRect cell, const char *text, double scale, PsColor ground)
{
  PsTextStyle style = { scale, .color = ps_color_ink_on (ground), .xalign = 0.5, .yalign = 0.5 };
  PsRect size = ps_canvas_measure (canvas, text, style);

  if (size.width + 2 > cell.width || size.height + 1 > cell.height)
    return FALSE;

  ps_canvas_text (canvas, cell.x + cell.width / 2, cell.y + cell.height / 2, text, style);

  return TRUE;
}

void
ps_canvas_cell_value (PsCanvas *canvas, PsRect cell, double value, PsColor ground)
{
  double scale = cell.width >= 2.8 * canvas->em ? PS_SMALL_TEXT : 0.72;
  gboolean is_plain = !isfinite (value) || value == floor (value);

  /* An error map is all such values: they share one notation, and must not read as zeros. */
  for (int n_places = 1; !is_plain && fabs (value) < 0.001 && n_places >= 0; n_places--)
    if (ps_canvas_cell_text (canvas, cell, ps_word_power (value, (guint) n_places).str, scale,
                             ground))
      return;

  if ((is_plain || cell.width >= 4 * canvas->em)
      && ps_canvas_cell_text (canvas, cell, ps_word_value (value).str, scale, ground))
    return;

  for (guint n_places = fabs (value) < 0.01 ? 3 : 2; !is_plain && n_places > 0; n_places--)
    {
      gboolean vanishes = fabs (value) < 0.5 * pow (10, -(double) n_places);

      if (ps_canvas_cell_text (
              canvas, cell, vanishes ? "≈0" : ps_word_decimal (value, n_places).str, scale, ground))
        return;
    }

  if (!is_plain)
    {
      g_autofree char *rounded = g_strconcat ("≈", ps_word_value (round (value)).str, NULL);

      ps_canvas_cell_text (canvas, cell, rounded, scale, ground);
    }
}

void
ps_canvas_set_color (PsCanvas *canvas, PsColor color)
{
  ps_color_set_source (canvas->cr, color);
}

static PsRect
snap_rect (const PsCanvas *canvas, PsRect rect)
{
  double x = ps_canvas_snap (canvas, rect.x);
  double y = ps_canvas_snap (canvas, rect.y);

  return (PsRect){ x, y, ps_canvas_snap (canvas, ps_rect_right (rect)) - x,
                   ps_canvas_snap (canvas, ps_rect_bottom (rect)) - y };
}

static void
add_rect (PsCanvas *canvas, PsRect rect)
{
  cairo_rectangle (canvas->cr, rect.x, rect.y, rect.width, rect.height);
}

void
ps_canvas_trace (PsCanvas *canvas, PsRect rect)
{
  add_rect (canvas, snap_rect (canvas, rect));
}

void
ps_canvas_fill (PsCanvas *canvas, PsRect rect, PsColor color)
{
  if (canvas->cr == NULL || rect.width <= 0 || rect.height <= 0)
    return;

  ps_canvas_set_color (canvas, color);
  ps_canvas_trace (canvas, rect);
  cairo_fill (canvas->cr);
}

void
ps_canvas_fill_rounded (PsCanvas *canvas, PsRect rect, double radius, PsColor color)
{
  if (canvas->cr == NULL || rect.width <= 0 || rect.height <= 0)
    return;

  rect = snap_rect (canvas, rect);
  radius = MIN (radius, MIN (rect.width, rect.height) / 2);

  PsRect centres = ps_rect_inset (rect, radius);

  cairo_new_sub_path (canvas->cr);
  cairo_arc (canvas->cr, ps_rect_right (centres), centres.y, radius, -G_PI_2, 0);
  cairo_arc (canvas->cr, ps_rect_right (centres), ps_rect_bottom (centres), radius, 0, G_PI_2);
  cairo_arc (canvas->cr, centres.x, ps_rect_bottom (centres), radius, G_PI_2, G_PI);
  cairo_arc (canvas->cr, centres.x, centres.y, radius, G_PI, 3 * G_PI_2);
  ps_canvas_set_color (canvas, color);
  cairo_fill (canvas->cr);
}

static void
stroke_diagonals (cairo_t *cr, PsRect rect, double pitch, double line_width)
{
  for (guint i = 0; i * pitch <= rect.width + rect.height; i++)
    {
      cairo_move_to (cr, rect.x + i * pitch + pitch, rect.y - pitch);
      cairo_rel_line_to (cr, -rect.height - 2 * pitch, rect.height + 2 * pitch);
    }
  ps_color_set_source (cr, 0x6616141c);
  cairo_set_line_width (cr, line_width);
  cairo_stroke (cr);
}

void
ps_canvas_hatch (PsCanvas *canvas, PsRect rect)
{
  if (canvas->cr == NULL)
    return;

  double pitch = MAX (ps_canvas_snap (canvas, 0.45 * canvas->em), 2);

  ps_canvas_push_clip (canvas, rect);
  if (canvas->theme.vector)
    stroke_diagonals (canvas->cr, rect, pitch, ps_canvas_hairline (canvas));
  else
    {
      /* On pixels, repeating a small patch is many times quicker than long lines. */
      int side = 8 * (int) pitch;
      cairo_surface_t *patch = cairo_surface_create_similar (cairo_get_target (canvas->cr),
                                                             CAIRO_CONTENT_COLOR_ALPHA, side, side);
      cairo_t *cr = cairo_create (patch);

      stroke_diagonals (cr, (PsRect){ 0, 0, side, side }, pitch, ps_canvas_hairline (canvas));
      cairo_destroy (cr);
      cairo_set_source_surface (canvas->cr, patch, 0, 0);
      cairo_pattern_set_extend (cairo_get_source (canvas->cr), CAIRO_EXTEND_REPEAT);
      cairo_paint (canvas->cr);
      cairo_surface_destroy (patch);
    }
  ps_canvas_pop_clip (canvas);
}

void
ps_canvas_outline (PsCanvas *canvas, PsRect rect, double line_width, PsColor color)
{
  if (canvas->cr == NULL)
    return;

  ps_canvas_set_color (canvas, color);
  cairo_set_line_width (canvas->cr, line_width);
  add_rect (canvas, ps_rect_inset (snap_rect (canvas, rect), line_width / 2));
  cairo_stroke (canvas->cr);
}

void
ps_canvas_ring (PsCanvas *canvas, PsRect rect, double line_width, PsColor color)
{
  double rim = ps_canvas_hairline (canvas);

  ps_canvas_outline (canvas, ps_rect_inset (rect, -line_width - rim), line_width + 2 * rim,
                     canvas->palette.background);
  ps_canvas_outline (canvas, ps_rect_inset (rect, -line_width), line_width, color);
}

void
ps_canvas_hline (PsCanvas *canvas, double x0, double x1, double y, PsColor color)
{
  double width = ps_canvas_hairline (canvas);

  ps_canvas_fill (canvas, (PsRect){ x0, y - width / 2, x1 - x0, width }, color);
}

void
ps_canvas_vline (PsCanvas *canvas, double x, double y0, double y1, PsColor color)
{
  double width = ps_canvas_hairline (canvas);

  ps_canvas_fill (canvas, (PsRect){ x - width / 2, y0, width, y1 - y0 }, color);
}

void
ps_canvas_dashed_line (PsCanvas *canvas, double x0, double y0, double x1, double y1, PsColor color)
{
  if (canvas->cr == NULL)
    return;

  double dash = ps_canvas_snap (canvas, canvas->em * 0.3);
  double width = ps_canvas_hairline (canvas);
  double dx = x0 == x1 ? width / 2 : 0;
  double dy = y0 == y1 ? width / 2 : 0;

  cairo_save (canvas->cr);
  cairo_set_dash (canvas->cr, &dash, dash > 0, 0);
  cairo_set_line_width (canvas->cr, width);
  cairo_move_to (canvas->cr, ps_canvas_snap (canvas, x0) + dx, ps_canvas_snap (canvas, y0) + dy);
  cairo_line_to (canvas->cr, ps_canvas_snap (canvas, x1) + dx, ps_canvas_snap (canvas, y1) + dy);
  ps_canvas_set_color (canvas, color);
  cairo_stroke (canvas->cr);
  cairo_restore (canvas->cr);
}

void
ps_canvas_dot (PsCanvas *canvas, double x, double y, double radius, PsColor color)
{
  if (canvas->cr == NULL)
    return;

  cairo_new_sub_path (canvas->cr);
  cairo_arc (canvas->cr, x, y, radius, 0, 2 * G_PI);
  ps_canvas_set_color (canvas, color);
  cairo_fill (canvas->cr);
}

void
ps_canvas_arrow (PsCanvas *canvas, double x0, double x1, double y, PsColor color)
{
  if (canvas->cr == NULL)
    return;

  double head = canvas->em * 0.55;
  double half_shaft = ps_canvas_hairline (canvas);

  y = ps_canvas_snap (canvas, y);
  cairo_move_to (canvas->cr, x0, y - half_shaft);
  cairo_line_to (canvas->cr, x1 - head, y - half_shaft);
  cairo_line_to (canvas->cr, x1 - head, y - head * 0.6);
  cairo_line_to (canvas->cr, x1, y);
  cairo_line_to (canvas->cr, x1 - head, y + head * 0.6);
  cairo_line_to (canvas->cr, x1 - head, y + half_shaft);
  cairo_line_to (canvas->cr, x0, y + half_shaft);
  ps_canvas_set_color (canvas, color);
  cairo_fill (canvas->cr);
}

void
ps_canvas_push_clip (PsCanvas *canvas, PsRect rect)
{
  if (canvas->cr == NULL)
    return;

  cairo_save (canvas->cr);
  ps_canvas_trace (canvas, rect);
  cairo_clip (canvas->cr);
}

void
ps_canvas_pop_clip (PsCanvas *canvas)
{
  if (canvas->cr != NULL)
    cairo_restore (canvas->cr);
}
