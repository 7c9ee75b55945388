/* One chart as a picture of its own, with title and legend on an opaque ground: fit for a slide. */

#pragma once

#include "app/charts/toolkit/ps-chart.h"

#include <gio/gio.h>

#define PS_PICTURE_WIDTH 1600
#define PS_PICTURE_HEIGHT 900
#define PS_MIN_PICTURE_SIZE 200
#define PS_MAX_PICTURE_SIZE 6000

typedef struct
{
  guint width; /* both 0 for the default, which is no higher than the chart needs */
  guint height;
  gboolean dark;
} PsPictureStyle;

/* Both allocate the chart anew, so a widget that shows it must allocate it again. */
GBytes *ps_picture_to_png (PsChart *chart, PsPictureStyle style);
GBytes *ps_picture_to_svg (PsChart *chart, PsPictureStyle style);

/* As SVG or PNG by the path's ending, atomically. */
gboolean ps_picture_write (PsChart *chart, PsPictureStyle style, const char *path,
                           GCancellable *cancellable, GError **error);

/* Says under the title which layer the chart is of. */
void ps_picture_set_caption (PsChart *chart, const PsProblem *problem);

/* Reads the value of --size. */
gboolean ps_picture_parse_size (const char *text, guint *width, guint *height, GError **error);
