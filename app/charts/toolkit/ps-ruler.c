/* Picks ticks from the room that their labels need, and draws them. */

#include "app/charts/toolkit/ps-ruler.h"

#include <math.h>

#define MAX_TICKS 64

PsWord
ps_unit_word (PsUnit unit, double value)
{
  if (unit == PS_UNIT_VALUE)
    return ps_word_value (value);

  guint64 size = (guint64) MIN (round (fabs (value)), 0x1p63);
  PsWord word = unit == PS_UNIT_FRACTION ? ps_word_percent (fabs (value))
                : unit == PS_UNIT_BYTES  ? ps_word_bytes (size)
                                         : ps_word_count (size);
  PsWord negative = { "−" };

  g_strlcat (negative.str, word.str, sizeof negative.str);

  return value < 0 ? negative : word;
}

double
ps_ruler_fraction (PsRuler ruler, double value)
{
  return ruler.max != ruler.min ? (value - ruler.min) / (ruler.max - ruler.min) : 0.5;
}

static double
round_step (double distance)
{
  double decade = pow (10, floor (log10 (distance)));
  double leading = distance / decade;

  return decade * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}

guint64
ps_ruler_round_step (double distance)
{
  return (guint64) round (round_step (CLAMP (distance, 1, 1e18)));
}

/* Ticks at least `spacing` apart along `length`, rising. */
static guint
choose_ticks (PsRuler ruler, double length, double spacing, double ticks[MAX_TICKS])
{
  double low = MIN (ruler.min, ruler.max);
  double high = MAX (ruler.min, ruler.max);
  double distance = (high - low) * MAX (spacing / length, 1.0 / (MAX_TICKS - 1));
  guint n_ticks = 0;

  if (length <= 0 || !(distance > 0))
    {
      ticks[0] = low;
      return length > 0;
    }

  double step = ruler.unit == PS_UNIT_BYTES      ? exp2 (ceil (log2 (MAX (distance, 1))))
                : ruler.unit == PS_UNIT_COUNT    ? round_step (MAX (distance, 1))
                : ruler.unit == PS_UNIT_FRACTION ? round_step (MAX (distance, 0.01))
                                                 : round_step (distance);
  double first = ceil (low / step - 1e-9);

  while (n_ticks < MAX_TICKS && (first + n_ticks) * step <= high + step * 1e-9)
    {
      ticks[n_ticks] = (first + n_ticks) * step;
      n_ticks++;
    }

  return n_ticks;
}

static PsTextStyle
label_style (const PsCanvas *canvas)
{
  return (PsTextStyle){ PS_SMALL_TEXT, .color = canvas->palette.muted };
}

static double
widest_label (const PsCanvas *canvas, PsRuler ruler)
{
  double width = 0;

  /* An end can be shorter than the figures between: 1 MiB against 512 KiB. */
  for (guint i = 0; i <= 2; i++)
    {
      PsWord word = ps_unit_word (ruler.unit, ruler.min + (ruler.max - ruler.min) * i / 2);

      width = MAX (width, ps_canvas_measure (canvas, word.str, label_style (canvas)).width);
    }

  return width;
}

double
ps_ruler_height (const PsCanvas *canvas)
{
  return ceil (ps_canvas_measure (canvas, "0", label_style (canvas)).height + 0.35 * canvas->em);
}

double
ps_ruler_width (const PsCanvas *canvas, PsRuler ruler)
{
  return ceil (widest_label (canvas, ruler) + (ruler.unit == PS_UNIT_COUNT ? 0.5 : 1) * canvas->em);
}

void
ps_ruler_draw_below (PsCanvas *canvas, PsRuler ruler, PsRect plot, gboolean grid)
{
  double ticks[MAX_TICKS] = { 0 };
  double spacing = MAX (widest_label (canvas, ruler) + canvas->em, 3.5 * canvas->em);
  guint n_ticks = choose_ticks (ruler, plot.width, spacing, ticks);
  double bottom = ps_rect_bottom (plot);
  double free_from = plot.x;

  for (guint i = 0; i < n_ticks; i++)
    {
      double x = plot.x + plot.width * ps_ruler_fraction (ruler, ticks[i]);
      PsWord word = ps_unit_word (ruler.unit, ticks[i]);
      double width = ps_canvas_measure (canvas, word.str, label_style (canvas)).width;
      double left = MAX (plot.x, MIN (x - width / 2, ps_rect_right (plot) - width));

      if (grid)
        ps_canvas_vline (canvas, x, plot.y, bottom, canvas->palette.faint);
      ps_canvas_vline (canvas, x, bottom, bottom + 0.25 * canvas->em, canvas->palette.rule);

      if (left >= free_from && width <= plot.width)
        {
          ps_canvas_text (canvas, left, bottom + 0.3 * canvas->em, word.str, label_style (canvas));
          free_from = left + width + 0.5 * canvas->em;
        }
    }
}

void
ps_ruler_draw_beside (PsCanvas *canvas, PsRuler ruler, PsRect plot, gboolean grid)
{
  double ticks[MAX_TICKS] = { 0 };
  gboolean are_rows = ruler.min > ruler.max && ruler.min - ruler.max <= 16;
  guint n_ticks = choose_ticks (ruler, plot.height, (are_rows ? 1.45 : 2.4) * canvas->em, ticks);
  PsTextStyle style = label_style (canvas);
  double height = ps_canvas_measure (canvas, "0", style).height;

  double previous_top = INFINITY;

  style.xalign = 1;
  for (guint i = 0; i < n_ticks && height <= plot.height; i++)
    {
      double y = ps_rect_bottom (plot) - plot.height * ps_ruler_fraction (ruler, ticks[i]);
      double top = CLAMP (y - height / 2, plot.y, ps_rect_bottom (plot) - height);

      if (grid)
        ps_canvas_hline (canvas, plot.x, ps_rect_right (plot), y, canvas->palette.faint);
      /* A label pushed in from an end can meet its neighbour. */
      if (fabs (top - previous_top) < height)
        continue;

      previous_top = top;
      ps_canvas_text (canvas, plot.x - 0.4 * canvas->em, top,
                      ps_unit_word (ruler.unit, ticks[i]).str, style);
    }
}
