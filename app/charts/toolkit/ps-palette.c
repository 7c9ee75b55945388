/* The sequential scale interpolates nine samples of viridis (van der Walt, Smith and Firing, CC0).
 * The hues are Okabe and Ito's, and the tints follow Paul Tol's light scheme. */

#include "app/charts/toolkit/ps-palette.h"

#include <math.h>

static const PsColor viridis[] = {
  0xff440154, 0xff472d7b, 0xff3b528b, 0xff2c728e, 0xff21918c,
  0xff28ae80, 0xff5ec962, 0xffaddc30, 0xfffde725,
};

static const PsPalette light = {
  .background = 0xffffffff,
  .ink = 0xff241f31,
  .muted = 0xff5e5c64,
  .rule = 0x59241f31,
  .faint = 0x17241f31,
  .mark = 0xffd4004f,
  .hues = { 0xff0072b2, 0xffe69f00, 0xff009e73, 0xffcc79a7, 0xff56b4e9, 0xffd55e00, 0xff8b8a93 },
  .tints = { 0xff8fbae6, 0xfff0e09a, 0xff6cc9af, 0xfff2a085, 0xffade3ff, 0xffc9d664, 0xffffbbc9 },
};

static const PsPalette dark = {
  .dark = TRUE,
  .background = 0xff242424,
  .ink = 0xfff6f5f4,
  .muted = 0xffb5b4b0,
  .rule = 0x59ffffff,
  .faint = 0x1affffff,
  .mark = 0xffff3d7f,
  .hues = { 0xff2f8ad0, 0xffe69f00, 0xff1fb288, 0xffd98cb7, 0xff8fd0f5, 0xfff0742a, 0xff8f8e96 },
  .tints = { 0xff6c9bcb, 0xffd1c27a, 0xff48ab90, 0xffd4805f, 0xff8cc6e3, 0xffa5b342, 0xffdc96a6 },
};

PsPalette
ps_palette_for_theme (const PsChartTheme *theme)
{
  PsPalette palette = theme->dark ? dark : light;

  if (theme->high_contrast)
    {
      palette.ink = theme->dark ? 0xffffffff : 0xff000000;
      palette.muted = palette.ink;
      palette.rule = ps_color_with_alpha (palette.ink, 0.8);
      palette.faint = ps_color_with_alpha (palette.ink, 0.25);
    }

  return palette;
}

static PsColor
interpolate (const PsColor *stops, guint n_stops, double t)
{
  double position = CLAMP (t, 0, 1) * (n_stops - 1);
  guint below = MIN ((guint) position, n_stops - 2);

  return ps_color_mix (stops[below], stops[below + 1], position - below);
}

PsColor
ps_palette_sequential (const PsPalette *palette, double t)
{
  /* Each theme gives up the end of the scale that would fade into its background. */
  double low = palette->dark ? 0.18 : 0;
  double high = palette->dark ? 1 : 0.96;

  return interpolate (viridis, G_N_ELEMENTS (viridis), low + t * (high - low));
}

PsColor
ps_palette_diverging (const PsPalette *palette, double t)
{
  static const PsColor on_light[] = { 0xff0b5394, 0xff6aaed6, 0xffe4e3e1, 0xfff0a04b, 0xffa84300 };
  static const PsColor on_dark[] = { 0xff8fd0f5, 0xff3479ad, 0xff4a4a4e, 0xffb06c1c, 0xffffbe6f };

  return interpolate (palette->dark ? on_dark : on_light, G_N_ELEMENTS (on_light), t);
}

PsHue
ps_hue_for_figure_kind (PsFigureKind kind)
{
  static const PsHue hues[] = {
    [PS_FIGURE_PLANNER] = PS_HUE_PURPLE,
    [PS_FIGURE_VERTEX] = PS_HUE_BLUE,
    [PS_FIGURE_MODELLED] = PS_HUE_SKY,
  };

  return hues[kind];
}

PsHue
ps_hue_for_activity (PsActivity activity)
{
  static const PsHue hues[PS_N_ACTIVITIES] = {
    [PS_ACTIVITY_SYNC] = PS_HUE_GREY,
    [PS_ACTIVITY_EXCHANGE] = PS_HUE_ORANGE,
    [PS_ACTIVITY_COPY] = PS_HUE_GREEN,
    [PS_ACTIVITY_COMPUTE] = PS_HUE_BLUE,
  };

  return hues[activity];
}

PsHue
ps_hue_for_pass (PsPassId pass)
{
  return pass == PS_PASS_FWD ? PS_HUE_BLUE : PS_HUE_PURPLE;
}

PsColor
ps_color_mix (PsColor a, PsColor b, double share_of_b)
{
  guint weight = (guint) lround (share_of_b * 256);
  PsColor mixed = 0;

  for (guint shift = 0; shift < 32; shift += 8)
    mixed |= (((a >> shift & 0xff) * (256 - weight) + (b >> shift & 0xff) * weight) >> 8) << shift;

  return mixed;
}

PsColor
ps_color_with_alpha (PsColor color, double alpha)
{
  return (color & 0xffffff) | (PsColor) lround (alpha * 255) << 24;
}

PsColor
ps_color_ink_on (PsColor ground)
{
  double luma =
      0.299 * (ground >> 16 & 0xff) + 0.587 * (ground >> 8 & 0xff) + 0.114 * (ground & 0xff);

  return luma > 112 ? 0xff16141c : 0xffffffff;
}

void
ps_color_set_source (cairo_t *cr, PsColor color)
{
  cairo_set_source_rgba (cr, (color >> 16 & 0xff) / 255.0, (color >> 8 & 0xff) / 255.0,
                         (color & 0xff) / 255.0, (color >> 24) / 255.0);
}
