/* What a chart's colours mean: a row of keys, or a colour scale under a histogram. */

#pragma once

#include "app/charts/toolkit/ps-ruler.h"

typedef enum
{
  PS_SWATCH_FILL,
  PS_SWATCH_HATCHED,
  PS_SWATCH_OUTLINE,
  PS_SWATCH_SMALL, /* a shrunken square, as for an idle tile */
  PS_SWATCH_DASHED,
  PS_SWATCH_BAR, /* upright */
  PS_SWATCH_DOT,
  PS_SWATCH_NONE, /* a remark among the keys */
} PsSwatchShape;

typedef struct
{
  const char *label;
  PsColor color;
  PsSwatchShape shape;
} PsLegendKey;

#define PS_N_BINS 32

typedef struct
{
  PsRuler range;
  gboolean diverging;   /* then the range is centred on 0 */
  gboolean logarithmic; /* then it lies above 0 */
  guint bins[PS_N_BINS];
} PsScale;

/* Keys wrap onto as many lines as they need. Returns their height. */
double ps_legend_draw_keys (PsCanvas *canvas, double x, double y, double width,
                            const PsLegendKey *keys, guint n_keys);

/* Stretches the range to half of its largest value at least, so that costs which differ little get
 * colours which differ little. */
void ps_scale_keep_proportion (PsScale *scale);
PsColor ps_scale_color (const PsScale *scale, const PsPalette *palette, double value);
/* Adds a value to the histogram. */
void ps_scale_count (PsScale *scale, double value);

/* The label, a histogram unless its height is 0, the colours and their figures. Returns the
 * height of it all; `bar`, which may be NULL, gets the place of the colours. */
double ps_legend_draw_scale (PsCanvas *canvas, double x, double y, double width,
                             const PsScale *scale, const char *label, double histogram_height,
                             PsRect *bar);

/* A pointer at a value on the scale's bar. */
void ps_legend_mark_scale (PsCanvas *canvas, const PsScale *scale, PsRect bar, double value);
