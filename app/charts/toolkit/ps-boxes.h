/* Fills thousands of rectangles that do not overlap, faster than cairo would one by one. */

#pragma once

#include "app/charts/toolkit/ps-canvas.h"

typedef struct
{
  PsCanvas *canvas;
  PsRect frame;
  double scale;           /* pixels to a unit */
  cairo_surface_t *image; /* unless the theme is for vectors */
  guint32 *pixels;
  int width;
  int height;
  GArray *shapes; /* if it is */
} PsBoxes;

/* Boxes are cut down to `frame`, and nothing shows before the end. */
void ps_boxes_begin (PsBoxes *boxes, PsCanvas *canvas, PsRect frame);
void ps_boxes_add (PsBoxes *boxes, PsRect rect, PsColor color);
void ps_boxes_end (PsBoxes *boxes);
