/* Blocks in oblique projection, painted from the back and from the bottom left. */

#include "config.h"

#include "app/charts/toolkit/ps-solid.h"

#include "app/words/ps-wording.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Where a step of one along the channels leads on the page. */
#define DEPTH_X 0.62
#define DEPTH_Y 0.42
#define MAX_COPIES 3
#define ZEROS_SHARE 0.28

typedef struct
{
  double x; /* the bottom left corner of the face */
  double y;
  double width;
  double height;
  double depth;
} Block;

static double
length_for (guint64 size)
{
  return pow ((double) size, 0.27) - 0.45;
}

static Block
unit_block (const PsShape *shape)
{
  guint64 n_columns = shape->field[shape->n_dims - 1];

  return (Block){ 0, 0, length_for (n_columns),
                  length_for (ps_shape_count_positions (shape) / MAX (n_columns, 1)),
                  length_for (shape->channels) };
}

static guint
count_copies (const PsSolid *solid)
{
  return solid->cut == PS_SOLID_CUT_BATCH ? solid->n_pieces : MIN (solid->shape.batch, MAX_COPIES);
}

static double
copy_pitch (Block block)
{
  return 1.12 * block.width + 0.3 * DEPTH_X * block.depth;
}

void
ps_solid_get_extent (const PsSolid *solid, double *width, double *height)
{
  Block block = unit_block (&solid->shape);

  *width = (count_copies (solid) - 1) * copy_pitch (block) + block.width + DEPTH_X * block.depth;
  *height = block.height + DEPTH_Y * block.depth;
}

/* A parallelogram from a corner and two edges. */
static void
draw_face (PsCanvas *canvas, const double corner[2], const double a[2], const double b[2],
           PsColor color)
{
  cairo_t *cr = canvas->cr;

  cairo_move_to (cr, corner[0], corner[1]);
  cairo_rel_line_to (cr, a[0], a[1]);
  cairo_rel_line_to (cr, b[0], b[1]);
  cairo_rel_line_to (cr, -a[0], -a[1]);
  cairo_close_path (cr);
  ps_canvas_set_color (canvas, color);
  cairo_fill_preserve (cr);
  ps_canvas_set_color (canvas, canvas->theme.high_contrast ? 0xff000000
                                                           : ps_color_mix (color, 0xff16141c, 0.4));
  cairo_set_line_width (cr, ps_canvas_hairline (canvas));
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  cairo_stroke (cr);
}

static void
draw_block (PsCanvas *canvas, Block block, PsColor color)
{
  const double right[] = { block.width, 0 };
  const double up[] = { 0, -block.height };
  const double back[] = { DEPTH_X * block.depth, -DEPTH_Y * block.depth };

  draw_face (canvas, (double[]){ block.x, block.y - block.height }, right, back,
             ps_color_mix (color, 0xffffffff, 0.35));
  draw_face (canvas, (double[]){ block.x + block.width, block.y }, up, back,
             ps_color_mix (color, 0xff16141c, 0.16));
  draw_face (canvas, (double[]){ block.x, block.y }, right, up, color);
}

/* The part of a block from `from` to `to`, as fractions along a cut. */
static Block
cut_block (Block block, PsSolidCut cut, double from, double to)
{
  if (cut == PS_SOLID_CUT_CHANNELS)
    {
      block.x += from * DEPTH_X * block.depth;
      block.y -= from * DEPTH_Y * block.depth;
      block.depth *= to - from;
    }
  else if (cut == PS_SOLID_CUT_ROWS)
    {
      block.y -= (1 - to) * block.height;
      block.height *= to - from;
    }
  else if (cut == PS_SOLID_CUT_COLUMNS)
    {
      block.x += from * block.width;
      block.width *= to - from;
    }

  return block;
}

static PsColor
grey (const PsCanvas *canvas)
{
  return canvas->palette.dark ? 0xff77767b : 0xffdeddda;
}

static PsColor
piece_color (const PsSolid *solid, const PsCanvas *canvas, guint piece)
{
  return solid->is_grey
             ? grey (canvas)
             : canvas->palette.tints[solid->first_tint + piece % MAX (solid->n_tints, 1)];
}

static void
draw_copy (const PsSolid *solid, PsCanvas *canvas, Block block, guint copy)
{
  guint n_pieces = solid->cut > PS_SOLID_CUT_BATCH ? solid->n_pieces : 1;

  if (solid->has_zeros)
    {
      draw_block (canvas, cut_block (block, PS_SOLID_CUT_CHANNELS, 1 - ZEROS_SHARE, 1),
                  grey (canvas));
      block = cut_block (block, PS_SOLID_CUT_CHANNELS, 0, 1 - ZEROS_SHARE);
    }

  for (guint i = 0; i < n_pieces; i++)
    {
      guint piece = solid->cut == PS_SOLID_CUT_COLUMNS ? i : n_pieces - 1 - i;

      draw_block (
          canvas,
          cut_block (block, solid->cut, (double) piece / n_pieces, (piece + 1.0) / n_pieces),
          piece_color (solid, canvas, solid->cut == PS_SOLID_CUT_BATCH ? copy : piece));
    }

  if (solid->has_border)
    ps_canvas_outline (canvas,
                       (PsRect){ block.x, block.y - block.height, block.width, block.height },
                       0.16 * MIN (block.width, block.height), canvas->palette.hues[PS_HUE_ORANGE]);
}

typedef enum
{
  EDGE_ROWS,
  EDGE_COLUMNS,
  EDGE_CHANNELS,
} Edge;

/* An edge's size, with its name below or, for the columns, after it. Returns the box of both. */
static PsRect
draw_size (const PsSolid *solid, PsCanvas *canvas, Edge edge, double x, double y, gboolean named)
{
  const PsShape *shape = &solid->shape;
  guint last = shape->n_dims - 1;
  PsTextStyle style = { PS_SMALL_TEXT, .xalign = edge == EDGE_ROWS      ? 1
                                                 : edge == EDGE_COLUMNS ? 0.5
                                                                        : 0 };

  if (!solid->has_sizes || (edge == EDGE_ROWS && last == 0))
    return (PsRect){ 0 };

  PsWord size = edge == EDGE_ROWS      ? ps_word_sizes (shape->field, last)
                : edge == EDGE_COLUMNS ? ps_word_count (shape->field[last])
                                       : ps_word_count (shape->channels);
  PsWord dim = ps_word_dim (edge == EDGE_ROWS ? 0 : (gint) last, shape->n_dims);
  const char *name = edge == EDGE_CHANNELS
                         ? g_dngettext (GETTEXT_PACKAGE, "channel", "channels", shape->channels)
                         : dim.str;
  g_autofree char *text = !named || (edge == EDGE_ROWS && last > 1) ? g_strdup (size.str)
                          : edge == EDGE_COLUMNS ? g_strdup_printf ("%s %s", name, size.str)
                          : edge == EDGE_ROWS    ? g_strdup_printf ("%s\n%s", name, size.str)
                                                 : g_strdup_printf ("%s\n%s", size.str, name);

  style.color = canvas->palette.muted;
  style.yalign = edge == EDGE_COLUMNS ? 0 : 1;

  return ps_canvas_text (canvas, x, y, text, style);
}

PsSolidMargins
ps_solid_get_margins (const PsSolid *solid, const PsCanvas *canvas, gboolean named)
{
  PsCanvas dry = ps_canvas_dry (canvas);
  double space = 0.4 * canvas->em;
  PsRect columns = draw_size (solid, &dry, EDGE_COLUMNS, 0, 0, named);
  double rows = draw_size (solid, &dry, EDGE_ROWS, 0, 0, named).width;
  double channels = draw_size (solid, &dry, EDGE_CHANNELS, 0, 0, named).width;

  return (PsSolidMargins){ MAX (rows + space, columns.width / 2),
                           MAX (channels + space, columns.width / 2), columns.height + space / 2 };
}

void
ps_solid_draw (const PsSolid *solid, PsCanvas *canvas, double x, double y, double scale,
               gboolean named)
{
  Block unit = unit_block (&solid->shape);
  Block block = { x, y, scale * unit.width, scale * unit.height, scale * unit.depth };
  PsCanvas dry = ps_canvas_dry (canvas);
  double space = 0.35 * canvas->em;
  double label_height = draw_size (solid, &dry, EDGE_ROWS, 0, 0, named).height;
  double spare = block.height - draw_size (solid, &dry, EDGE_CHANNELS, 0, 0, named).height;

  for (guint copy = 0; copy < count_copies (solid); copy++)
    {
      block.x = x + copy * scale * copy_pitch (unit);
      if (canvas->cr != NULL)
        draw_copy (solid, canvas, block, copy);
    }

  draw_size (solid, canvas, EDGE_ROWS, x - space, y - MAX (0, block.height - label_height) / 2,
             named);
  draw_size (solid, canvas, EDGE_COLUMNS, x + block.width / 2, y + space / 2, named);
  draw_size (solid, canvas, EDGE_CHANNELS, block.x + block.width + DEPTH_X * block.depth + space,
             y - MAX (0, DEPTH_Y * block.depth + MIN (spare, spare / 2)), named);
}
