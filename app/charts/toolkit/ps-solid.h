/* A tensor drawn as a block: the field on its face, the channels going back, and a block for each
 * batch item. It is a sketch: lengths grow slowly with sizes, and a few pieces stand for many. */

#pragma once

#include "app/charts/toolkit/ps-canvas.h"

typedef enum
{
  PS_SOLID_CUT_NONE,
  PS_SOLID_CUT_BATCH,
  PS_SOLID_CUT_CHANNELS,
  PS_SOLID_CUT_ROWS,
  PS_SOLID_CUT_COLUMNS,
} PsSolidCut;

typedef struct
{
  PsShape shape;
  PsSolidCut cut;
  guint n_pieces; /* along the cut */
  guint n_tints;  /* that the pieces take in turn, from `first_tint` */
  guint first_tint;
  gboolean is_grey;
  gboolean has_zeros;  /* a last slab of channels that is only padding */
  gboolean has_border; /* the edge of the field stands out */
  gboolean has_sizes;
} PsSolid;

/* The room that the sizes take around the blocks. */
typedef struct
{
  double left;
  double right;
  double below;
} PsSolidMargins;

/* In units that a scale turns into the canvas's. */
void ps_solid_get_extent (const PsSolid *solid, double *width, double *height);
/* `named` puts the name of each dimension beside its size. */
PsSolidMargins ps_solid_get_margins (const PsSolid *solid, const PsCanvas *canvas, gboolean named);
/* (x, y) is the bottom left corner of the first block's face. */
void ps_solid_draw (const PsSolid *solid, PsCanvas *canvas, double x, double y, double scale,
                    gboolean named);
