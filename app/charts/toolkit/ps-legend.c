/* Draws keys and colour scales. */

#include "app/charts/toolkit/ps-legend.h"

#include <math.h>

/* More would not be told apart, and each colour costs a path in a document. */
#define N_SCALE_COLORS 64

static void
draw_swatch (PsCanvas *canvas, PsRect box, const PsLegendKey *key)
{
  double middle = box.y + box.height / 2;

  switch (key->shape)
    {
    case PS_SWATCH_FILL:
      ps_canvas_fill_rounded (canvas, box, 0.15 * canvas->em, key->color);
      break;
    case PS_SWATCH_HATCHED:
      ps_canvas_fill (canvas, box, key->color);
      ps_canvas_hatch (canvas, box);
      break;
    case PS_SWATCH_OUTLINE:
      ps_canvas_outline (canvas, box, 2 * ps_canvas_hairline (canvas), key->color);
      break;
    case PS_SWATCH_SMALL:
      ps_canvas_fill (canvas, ps_rect_inset (box, ps_canvas_snap (canvas, 0.3 * box.width)),
                      key->color);
      break;
    case PS_SWATCH_DASHED:
      ps_canvas_dashed_line (canvas, box.x, middle, ps_rect_right (box) + 1, middle, key->color);
      break;
    case PS_SWATCH_BAR:
      ps_canvas_fill (
          canvas,
          (PsRect){ box.x + 0.4 * box.width, box.y, 2 * ps_canvas_hairline (canvas), box.height },
          key->color);
      break;
    case PS_SWATCH_DOT:
      ps_canvas_dot (canvas, box.x + box.width / 2, middle, 0.35 * box.width, key->color);
      break;
    case PS_SWATCH_NONE:
      break;
    }
}

double
ps_legend_draw_keys (PsCanvas *canvas, double x, double y, double width, const PsLegendKey *keys,
                     guint n_keys)
{
  double em = canvas->em;
  double side = ps_canvas_snap (canvas, 0.8 * em);
  double swatch_width = side + 0.35 * em;
  PsTextStyle style = { PS_SMALL_TEXT, .color = canvas->palette.muted,
                        .max_width = MAX (width - swatch_width, em), .wrap = TRUE };
  double line = ps_canvas_measure (canvas, "0", style).height;
  double left = 0;
  double top = 0;
  double bottom = 0;

  for (guint i = 0; i < n_keys; i++)
    {
      PsRect size = ps_canvas_measure (canvas, keys[i].label, style);
      double indent = keys[i].shape != PS_SWATCH_NONE ? swatch_width : 0;

      if (left > 0 && left + indent + size.width > width)
        {
          left = 0;
          top = ceil (bottom + 0.2 * em);
        }

      draw_swatch (canvas, (PsRect){ x + left, y + top + (line - side) / 2, side, side }, &keys[i]);
      ps_canvas_text (canvas, x + left + indent, y + top, keys[i].label, style);
      left += indent + size.width + em;
      bottom = MAX (bottom, top + size.height);
    }

  return bottom;
}

static double
scale_fraction (const PsScale *scale, double value)
{
  if (scale->logarithmic)
    return ps_ruler_fraction ((PsRuler){ log (scale->range.min), log (scale->range.max) },
                              log (value));

  return ps_ruler_fraction (scale->range, value);
}

static PsColor
color_at (const PsScale *scale, const PsPalette *palette, double t)
{
  t = round (CLAMP (t, 0, 1) * N_SCALE_COLORS) / N_SCALE_COLORS;

  return scale->diverging ? ps_palette_diverging (palette, t) : ps_palette_sequential (palette, t);
}

void
ps_scale_keep_proportion (PsScale *scale)
{
  const double half = scale->range.max / 2;

  scale->range.min =
      MIN (scale->range.min, scale->range.unit == PS_UNIT_FRACTION ? half : floor (half));
}

PsColor
ps_scale_color (const PsScale *scale, const PsPalette *palette, double value)
{
  return color_at (scale, palette, scale_fraction (scale, value));
}

void
ps_scale_count (PsScale *scale, double value)
{
  double bin = scale_fraction (scale, value) * PS_N_BINS;

  scale->bins[(guint) CLAMP (bin, 0, PS_N_BINS - 1)]++;
}

static void
draw_histogram (PsCanvas *canvas, const PsScale *scale, PsRect plot)
{
  double hairline = ps_canvas_hairline (canvas);
  double pitch = plot.width / PS_N_BINS;
  guint tallest = 0;

  for (guint i = 0; i < PS_N_BINS; i++)
    tallest = MAX (tallest, scale->bins[i]);

  for (guint i = 0; i < PS_N_BINS; i++)
    if (scale->bins[i] > 0)
      {
        /* A single slow tile sets the total, so even a bin of one stays visible. */
        double height = MAX (plot.height * scale->bins[i] / tallest, 2 * hairline);
        PsRect bar = { plot.x + i * pitch, ps_rect_bottom (plot) - height, pitch - hairline,
                       height };

        ps_canvas_fill (canvas, bar, color_at (scale, &canvas->palette, (i + 0.5) / PS_N_BINS));
      }
}

/* The two ends are the figures that a reader wants, so they are labelled exactly. */
static void
draw_figures (PsCanvas *canvas, const PsScale *scale, PsRect bar)
{
  PsRuler range = scale->range;
  PsTextStyle style = { PS_SMALL_TEXT, .color = canvas->palette.muted, .xalign = 0.5 };
  double y = ps_rect_bottom (bar) + 0.3 * canvas->em;
  PsWord middle = ps_unit_word (range.unit, scale->logarithmic ? sqrt (range.min * range.max)
                                                               : (range.min + range.max) / 2);
  PsWord low = ps_unit_word (range.unit, range.min);
  PsWord high = ps_unit_word (range.unit, range.max);
  gboolean has_room = TRUE;

  if (range.min < range.max)
    {
      PsTextStyle end = { PS_SMALL_TEXT, .color = style.color, .max_width = bar.width / 2 - 1 };
      double taken = ps_canvas_text (canvas, bar.x, y, low.str, end).width;

      end.xalign = 1;
      taken = MAX (taken, ps_canvas_measure (canvas, high.str, end).width);
      ps_canvas_text (canvas, ps_rect_right (bar), y, high.str, end);
      has_room =
          2 * (taken + canvas->em) + ps_canvas_measure (canvas, middle.str, style).width < bar.width
          && !g_str_equal (middle.str, low.str) && !g_str_equal (middle.str, high.str);
    }

  if (has_room)
    ps_canvas_text (canvas, bar.x + bar.width / 2, y, middle.str, style);
}

double
ps_legend_draw_scale (PsCanvas *canvas, double x, double y, double width, const PsScale *scale,
                      const char *label, double histogram_height, PsRect *bar)
{
  PsTextStyle style = { PS_SMALL_TEXT, .max_width = width, .wrap = TRUE };
  double top = y + ps_canvas_text (canvas, x, y, label, style).height + 0.3 * canvas->em;

  if (histogram_height > 0)
    {
      draw_histogram (canvas, scale, (PsRect){ x, top, width, histogram_height });
      top += histogram_height + 2 * ps_canvas_hairline (canvas);
    }

  PsRect colors = { x, top, width, ps_canvas_snap (canvas, 0.55 * canvas->em) };
  guint n_steps = scale->range.min < scale->range.max ? N_SCALE_COLORS : 1;

  /* Each step runs on under the next, so that no seam shows between them. */
  for (guint i = 0; i < n_steps; i++)
    ps_canvas_fill (canvas,
                    (PsRect){ x + width * i / n_steps, top, width * MIN (2, n_steps - i) / n_steps,
                              colors.height },
                    color_at (scale, &canvas->palette, (i + 0.5) / n_steps));
  draw_figures (canvas, scale, colors);

  if (bar != NULL)
    *bar = colors;

  return ceil (ps_rect_bottom (colors) + ps_ruler_height (canvas) - y);
}

void
ps_legend_mark_scale (PsCanvas *canvas, const PsScale *scale, PsRect bar, double value)
{
  double hairline = ps_canvas_hairline (canvas);
  double x = bar.x + bar.width * CLAMP (scale_fraction (scale, value), 0, 1);
  PsRect needle = { x - hairline, bar.y - 3 * hairline, 2 * hairline, bar.height + 5 * hairline };

  ps_canvas_fill (canvas, ps_rect_inset (needle, -hairline), canvas->palette.background);
  ps_canvas_fill (canvas, needle, canvas->palette.ink);
}
