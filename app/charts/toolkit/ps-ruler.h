/* A range of numbers laid along an edge of a plot, with round ticks whose labels never touch. */

#pragma once

#include "app/charts/toolkit/ps-canvas.h"
#include "app/words/ps-wording.h"

typedef enum
{
  PS_UNIT_COUNT,
  PS_UNIT_BYTES,
  PS_UNIT_FRACTION,
  PS_UNIT_VALUE, /* of a tensor */
} PsUnit;

typedef struct
{
  double min;
  double max;
  PsUnit unit;
} PsRuler;

PsWord ps_unit_word (PsUnit unit, double value);

/* From 0 at `min` to 1 at `max`; 0.5 if the two are equal. */
double ps_ruler_fraction (PsRuler ruler, double value);

/* Of one line of labels, with its distance from the plot. */
double ps_ruler_height (const PsCanvas *canvas);
/* Enough for the labels of a vertical ruler, however far it is zoomed in. */
double ps_ruler_width (const PsCanvas *canvas, PsRuler ruler);

/* Labels go below the plot, and stay within its width. */
void ps_ruler_draw_below (PsCanvas *canvas, PsRuler ruler, PsRect plot, gboolean grid);
/* Labels go left of the plot, and stay within its height. Values rise up the page, unless `min`
 * is above `max`. */
void ps_ruler_draw_beside (PsCanvas *canvas, PsRuler ruler, PsRect plot, gboolean grid);

/* The least of 1, 2, 5, 10, 20… that is at least `distance`. */
guint64 ps_ruler_round_step (double distance);
