/* A list of labelled horizontal bars, each of stacked segments: the form of every chart that
 * compares a handful of figures. Items are the rows. */

#pragma once

#include "app/charts/toolkit/ps-chart-private.h"
#include "app/charts/toolkit/ps-ruler.h"

#define PS_MAX_BAR_SEGMENTS 6

typedef struct
{
  double from;
  double to; /* may be below `from` */
  PsHue hue;
} PsBarSegment;

typedef struct
{
  char *label;
  char *figure;
  char *tooltip;
  PsChartTarget target;
  gboolean bold;
  guint n_segments;
  PsBarSegment segments[PS_MAX_BAR_SEGMENTS];
} PsBar;

typedef struct
{
  PsChart chart;
  GArray *rows;
  PsRuler range;               /* grows to cover the segments */
  const char *keys[PS_N_HUES]; /* what a hue means; those that no segment has are left out */
  char *note;
  gboolean is_waterfall; /* a line joins the end of each bar to the next */
  gboolean has_names;    /* labels are users' names, which may be shortened */
} PsBars;

PsBars *ps_bars_new (const PsPlan *plan, PsUnit unit);

/* Takes `tooltip`. The row is valid until the next is added. */
PsBar *ps_bars_add (PsBars *bars, const char *label, const char *figure, char *tooltip);
void ps_bars_add_segment (PsBars *bars, PsBar *row, double from, double length, PsHue hue);
/* Adds a segment after the row's last. */
void ps_bars_stack (PsBars *bars, PsBar *row, double length, PsHue hue);

/* Takes `title`, and unless the chart has a description, lists its rows as one. */
PsChart *ps_bars_finish (PsBars *bars, char *title);
