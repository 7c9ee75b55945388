/* The colours of a theme. Scales and hues stay distinct under the common colour blindnesses. */

#pragma once

#include "app/charts/toolkit/ps-chart.h"
#include "sim/timing/ps-timing.h"

typedef guint32 PsColor; /* 0xAARRGGBB, not premultiplied */

typedef enum
{
  PS_HUE_BLUE,
  PS_HUE_ORANGE,
  PS_HUE_GREEN,
  PS_HUE_PURPLE,
  PS_HUE_SKY,
  PS_HUE_RED,
  PS_HUE_GREY,
} PsHue;
#define PS_N_HUES 7

#define PS_N_TINTS 7

typedef struct
{
  gboolean dark;
  PsColor background;
  PsColor ink;
  PsColor muted; /* secondary text */
  PsColor rule;  /* axes, outlines and idle tiles */
  PsColor faint; /* grid lines and empty tracks */
  PsColor mark;  /* a selected element and its window */
  PsColor hues[PS_N_HUES];
  PsColor tints[PS_N_TINTS]; /* for areas that carry text and marks */
} PsPalette;

PsPalette ps_palette_for_theme (const PsChartTheme *theme);

/* For `t` from 0 to 1. The first rises evenly in lightness; the second is neutral at 0.5. */
PsColor ps_palette_sequential (const PsPalette *palette, double t);
PsColor ps_palette_diverging (const PsPalette *palette, double t);

/* Orange is kept for the exchange and what it brings, in every chart. */
PsHue ps_hue_for_activity (PsActivity activity);
PsHue ps_hue_for_figure_kind (PsFigureKind kind);
PsHue ps_hue_for_pass (PsPassId pass);

PsColor ps_color_mix (PsColor a, PsColor b, double share_of_b);
PsColor ps_color_with_alpha (PsColor color, double alpha);
/* Near black or white, whichever reads better on an opaque `ground`. */
PsColor ps_color_ink_on (PsColor ground);

void ps_color_set_source (cairo_t *cr, PsColor color);
