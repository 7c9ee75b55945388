/* A figure against two parameters, as a table of coloured cells. Items are cells, row by row from
 * the bottom. */

#pragma once

#include "app/charts/toolkit/ps-chart-private.h"
#include "app/charts/toolkit/ps-legend.h"

typedef struct
{
  double value; /* NAN for a cell that has none */
  char *tooltip;
  PsChartTarget target;
  gboolean is_ringed;
  gboolean is_dotted;
  gboolean has_edge; /* a line parts it from the cell to its left */
} PsMatrixCell;

typedef struct
{
  char *name;
  guint n_labels;
  char **labels; /* NULL-terminated */
} PsMatrixAxis;

/* The caller fills in the strings, which the chart then owns, and the cells. */
typedef struct
{
  PsChart chart;
  PsMatrixAxis x;
  PsMatrixAxis y;
  PsMatrixCell *cells;
  PsScale scale;
  char *scale_label;

  /* Lent. Each shows in the legend only if some cell needs it. */
  const char *blank_key;
  const char *ring_key;
  const char *dot_key;
  const char *edge_key;

  PsRect plot;
} PsMatrix;

PsMatrix *ps_matrix_new (guint n_columns, guint n_rows, PsUnit unit);
/* Sets the scale from the cells. It is logarithmic if they span more than a factor of ten. */
PsChart *ps_matrix_finish (PsMatrix *matrix);

/* Draws as many of an axis's labels below `plot` as fit, each under the middle of its column. */
void ps_matrix_axis_draw_below (const PsMatrixAxis *axis, PsCanvas *canvas, PsRect plot);
/* Of the labels and the name below them. */
double ps_matrix_axis_height (const PsCanvas *canvas);
void ps_matrix_axis_clear (PsMatrixAxis *axis);
