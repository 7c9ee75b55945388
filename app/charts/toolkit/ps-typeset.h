/* Shaped text. Charts measure and draw the same labels again and again, and shaping is the dearest
 * part of that, so each thread keeps its recent layouts. */

#pragma once

#include "app/charts/toolkit/ps-chart.h"

typedef struct
{
  int size;  /* in Pango units, as is the width */
  int width; /* -1 is any; longer text is ellipsized unless it wraps */
  gboolean bold;
  gboolean wrap;
  PangoAlignment alignment;
} PsTypeSpec;

/* Lent until the thread's next call, and not to be changed. */
PangoLayout *ps_typeset (const PsChartTheme *theme, PsTypeSpec spec, const char *text);
