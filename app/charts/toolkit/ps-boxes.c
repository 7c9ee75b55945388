/* For a screen, boxes are written straight into an image. For a document they become one path for
 * each colour, which keeps the file small and leaves no seam between boxes of a colour. */

#include "app/charts/toolkit/ps-boxes.h"

#include <math.h>

#define MAX_IMAGE_SIDE 16384

typedef struct
{
  PsRect rect;
  PsColor color;
} Shape;

void
ps_boxes_begin (PsBoxes *boxes, PsCanvas *canvas, PsRect frame)
{
  *boxes = (PsBoxes){ .canvas = canvas, .frame = frame };
  if (canvas->cr == NULL || frame.width <= 0 || frame.height <= 0)
    return;

  if (canvas->theme.vector)
    {
      boxes->shapes = g_array_new (FALSE, FALSE, sizeof (Shape));
      return;
    }

  double device_scale;
  double dx = 1;
  double dy = 0;

  cairo_surface_get_device_scale (cairo_get_group_target (canvas->cr), &device_scale, NULL);
  cairo_user_to_device_distance (canvas->cr, &dx, &dy);
  boxes->scale =
      MIN (device_scale * hypot (dx, dy), MAX_IMAGE_SIDE / (MAX (frame.width, frame.height) + 1));
  boxes->width = (int) ceil ((ps_rect_right (frame) - floor (frame.x)) * boxes->scale);
  boxes->height = (int) ceil ((ps_rect_bottom (frame) - floor (frame.y)) * boxes->scale);
  boxes->image = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, boxes->width, boxes->height);
  boxes->pixels = (guint32 *) cairo_image_surface_get_data (boxes->image);
}

static guint32
premultiply (PsColor color)
{
  if (color >> 24 == 0xff)
    return color;

  return ps_color_mix (0, color | 0xff000000, (color >> 24) / 255.0);
}

static void
write_pixels (PsBoxes *boxes, PsRect rect, PsColor color)
{
  /* With half a pixel added, truncation rounds. The extra keeps two boxes that meet in the middle
   * of a pixel from rounding apart. */
  double x = (rect.x - (int) boxes->frame.x) * boxes->scale + 0.5001;
  double y = (rect.y - (int) boxes->frame.y) * boxes->scale + 0.5001;
  int right = MIN ((int) (x + rect.width * boxes->scale), boxes->width);
  int bottom = MIN ((int) (y + rect.height * boxes->scale), boxes->height);
  guint32 pixel = premultiply (color);

  for (int row = (int) y; row < bottom; row++)
    {
      guint32 *line = boxes->pixels + (gsize) row * boxes->width;

      for (int column = (int) x; column < right; column++)
        line[column] = pixel;
    }
}

void
ps_boxes_add (PsBoxes *boxes, PsRect rect, PsColor color)
{
  if (!ps_rect_clip (&rect, boxes->frame))
    return;

  if (boxes->pixels != NULL)
    write_pixels (boxes, rect, color);
  else if (boxes->shapes != NULL)
    g_array_append_vals (boxes->shapes, &(Shape){ rect, color }, 1);
}

/* By colour, and then so that boxes that stack are neighbours. */
static int
compare_shapes (gconstpointer a, gconstpointer b)
{
  const Shape *p = a;
  const Shape *q = b;

  if (p->color != q->color)
    return p->color < q->color ? -1 : 1;
  if (p->rect.x != q->rect.x)
    return p->rect.x < q->rect.x ? -1 : 1;

  return (p->rect.y > q->rect.y) - (p->rect.y < q->rect.y);
}

static gboolean
lies_below (const Shape *upper, const Shape *lower)
{
  return lower->color == upper->color && lower->rect.x == upper->rect.x
         && fabs (lower->rect.width - upper->rect.width) < 1e-6
         && fabs (lower->rect.y - ps_rect_bottom (upper->rect)) < 1e-6;
}

static void
fill_shapes (PsCanvas *canvas, GArray *array)
{
  g_array_sort (array, compare_shapes);

  const Shape *shapes = (const Shape *) array->data;

  for (guint i = 0; i < array->len;)
    {
      Shape stack = shapes[i++];

      while (i < array->len && lies_below (&stack, &shapes[i]))
        stack.rect.height += shapes[i++].rect.height;

      cairo_rectangle (canvas->cr, stack.rect.x, stack.rect.y, stack.rect.width, stack.rect.height);
      if (i == array->len || shapes[i].color != stack.color)
        {
          ps_canvas_set_color (canvas, stack.color);
          cairo_fill (canvas->cr);
        }
    }
}

void
ps_boxes_end (PsBoxes *boxes)
{
  cairo_t *cr = boxes->canvas->cr;

  if (boxes->shapes != NULL)
    {
      fill_shapes (boxes->canvas, boxes->shapes);
      g_clear_pointer (&boxes->shapes, g_array_unref);
    }

  if (boxes->image != NULL)
    {
      cairo_surface_mark_dirty (boxes->image);
      cairo_save (cr);
      cairo_translate (cr, floor (boxes->frame.x), floor (boxes->frame.y));
      cairo_scale (cr, 1 / boxes->scale, 1 / boxes->scale);
      cairo_set_source_surface (cr, boxes->image, 0, 0);
      cairo_pattern_set_filter (cairo_get_source (cr), CAIRO_FILTER_NEAREST);
      cairo_paint (cr);
      cairo_restore (cr);
      g_clear_pointer (&boxes->image, cairo_surface_destroy);
    }
}
