/* The geometry and the labels of one slice of a tensor. */

#include "app/charts/ps-plane.h"

#include "app/charts/toolkit/ps-ruler.h"
#include "app/words/ps-trace-words.h"

#include <math.h>

/* Bounds the work of a redraw, and the size of a document. */
#define MAX_BANDS 160
#define MAX_SQUARE_ASPECT 3

static PsPlaneAxis
axis_for (const PsPlan *plan, PsTensorId tensor, guint dim, gboolean with_padding)
{
  PsPlaneAxis axis = { ps_shape_get_dim (ps_plan_get_tensor_shape (plan, tensor), dim) };

  guint value = ps_program_get_tensor_value (&plan->program, tensor);

  if (with_padding && dim >= PS_SLICE_FIELD && value < plan->recipe.n_steps
      && plan->recipe.steps[value].op == PS_OP_POOL)
    {
      PsProblem pool;

      ps_pool_step_to_problem (&plan->problem, &plan->recipe.steps[value],
                               &plan->recipe.values[value], &pool);

      PsConvOperand input = ps_problem_conv_params (&pool).dims[dim - PS_SLICE_FIELD].input;
      /* Padding that dwarfs the tensor would leave no room to see it. */
      guint64 most = MAX (axis.size, 8);

      axis.pad_before = MIN (input.pad_lower, most);
      axis.pad_after = MIN (input.pad_upper, most);
    }

  return axis;
}

static char *
write_subscript (const PsSlice *slice, guint n_field_dims)
{
  GString *text = g_string_new ("[");

  for (guint dim = 0; dim < PS_SLICE_FIELD + n_field_dims; dim++)
    {
      g_autofree char *name = ps_slice_name_dim (dim, n_field_dims);

      if (dim > 0)
        g_string_append (text, ", ");
      if (ps_slice_shows_dim (slice, dim))
        g_string_append_printf (text, "%s\u00a0%s", name, dim == slice->row_dim ? "↓" : "→");
      else
        g_string_append_printf (text, "%" G_GUINT64_FORMAT, ps_element_get_dim (&slice->at, dim));
    }
  g_string_append_c (text, ']');

  return g_string_free (text, FALSE);
}

void
ps_plane_init (PsPlane *plane, const PsPlan *plan, const PsSlice *slice, PsTensorId tensor,
               gboolean with_padding)
{
  PsSlice own = ps_slice_translate (slice, plan, tensor);
  guint n_dims = ps_plan_get_tensor_shape (plan, tensor)->n_dims;

  *plane = (PsPlane){
    .slice = own,
    .n_field_dims = n_dims,
    .name = ps_name_tensor (tensor),
    .subscript = write_subscript (&own, n_dims),
    .rows = axis_for (plan, tensor, own.row_dim, with_padding),
    .columns = axis_for (plan, tensor, own.column_dim, with_padding),
  };
}

void
ps_plane_clear (PsPlane *plane)
{
  g_free (plane->subscript);
  g_free (plane->rows.bands);
  g_free (plane->columns.bands);
}

/* The subscript follows the name on its line if it fits there. Returns the box of both. */
static PsRect
draw_heading (const PsPlane *plane, PsCanvas *canvas, PsRect room)
{
  PsTextStyle bold = { PS_SMALL_TEXT, .bold = TRUE, .max_width = room.width, .wrap = TRUE };
  PsTextStyle plain = { PS_SMALL_TEXT, .color = canvas->palette.muted, .max_width = room.width,
                        .wrap = TRUE };
  PsRect name = ps_canvas_text (canvas, room.x, room.y, plane->name, bold);
  double indent = name.width + 0.4 * canvas->em;
  gboolean follows =
      indent + ps_canvas_measure (canvas, plane->subscript, plain).width <= room.width;
  PsRect rest = ps_canvas_text (canvas, room.x + (follows ? indent : 0),
                                follows ? room.y : ps_rect_bottom (name), plane->subscript, plain);

  return (PsRect){ room.x, room.y, MAX (name.width, ps_rect_right (rest) - room.x),
                   ps_rect_bottom (rest) - room.y };
}

static double
snap_pitch (const PsCanvas *canvas, double pitch)
{
  return !canvas->theme.vector && floor (pitch) >= 0.9 * pitch ? floor (pitch) : pitch;
}

double
ps_plane_measure_heading (const PsPlane *plane, const PsCanvas *canvas, double width)
{
  PsCanvas dry = ps_canvas_dry (canvas);

  return draw_heading (plane, &dry, (PsRect){ 0, 0, width }).height;
}

void
ps_plane_fit (PsPlane *plane, const PsCanvas *canvas, PsRect room, double heading_height,
              double max_pitch)
{
  PsCanvas dry = ps_canvas_dry (canvas);
  double gutter = ps_ruler_width (canvas, (PsRuler){ 0, (double) plane->rows.size - 1 });
  PsRect heading = draw_heading (plane, &dry, room);
  double above = ceil (heading_height + 0.3 * canvas->em);
  double below = ps_ruler_height (canvas);
  double n_columns = (double) ps_plane_axis_count_cells (&plane->columns);
  double n_rows = (double) ps_plane_axis_count_cells (&plane->rows);
  double across = MIN (MAX (room.width - gutter, 1) / n_columns, max_pitch);
  double down = MIN (MAX (room.height - above - below, 1) / n_rows, max_pitch);
  double least = MIN (across, down);
  gboolean is_oblong = MAX (n_rows, n_columns) > MAX_SQUARE_ASPECT * MIN (n_rows, n_columns);
  double most = is_oblong && least < canvas->em ? 2.4 * canvas->em : least;

  /* Only the short side of the plane stretches, and to no more than the long one. */
  most = MIN (most, least * MAX (n_rows, n_columns) / MIN (n_rows, n_columns));

  plane->frame = (PsRect){
    ps_canvas_snap (canvas, room.x + gutter),
    ps_canvas_snap (canvas, room.y + above),
    n_columns * snap_pitch (canvas, MIN (across, most)),
    n_rows * snap_pitch (canvas, MIN (down, most)),
  };
  plane->box = (PsRect){ room.x, room.y, MAX (gutter + plane->frame.width, heading.width + 1),
                         above + plane->frame.height + below };
}

void
ps_plane_shift (PsPlane *plane, double dx, double dy)
{
  plane->box.x += dx;
  plane->box.y += dy;
  plane->frame.x += dx;
  plane->frame.y += dy;
}

static void
view_axis (PsPlaneAxis *axis, double content_start, double content_length, double frame_start,
           double frame_length)
{
  axis->pitch = content_length / (double) ps_plane_axis_count_cells (axis);
  axis->origin = content_start + (double) axis->pad_before * axis->pitch;

  double size = (double) axis->size;
  double from = (frame_start - axis->origin) / axis->pitch;
  guint64 begin = (guint64) CLAMP (floor (from + 1e-6), 0, size);
  guint64 end = (guint64) CLAMP (ceil (from + frame_length / axis->pitch - 1e-6), 0, size);
  guint64 most = (guint64) CLAMP (frame_length, 1, MAX_BANDS);
  guint64 width = MAX (ps_ceil_div (end - begin, most), 1);

  /* Bands start at multiples of their width, so that the picture does not shimmer as it pans. */
  begin -= begin % width;
  axis->is_thinned = width > 1;
  axis->n_bands = ps_ceil_div (end - begin, width);
  axis->bands = g_renew (PsBand, axis->bands, axis->n_bands);
  for (guint i = 0; i < axis->n_bands; i++)
    {
      guint64 index = begin + i * width;

      axis->bands[i] = (PsBand){ index, axis->origin + (double) index * axis->pitch,
                                 (double) MIN (width, axis->size - index) * axis->pitch };
    }
}

void
ps_plane_view (PsPlane *plane, PsRect content)
{
  view_axis (&plane->columns, content.x, content.width, plane->frame.x, plane->frame.width);
  view_axis (&plane->rows, content.y, content.height, plane->frame.y, plane->frame.height);
}

/* Labels round indices at the middle of their cells. */
static void
draw_indices (PsCanvas *canvas, const PsPlaneAxis *axis, gboolean vertical, PsRect frame)
{
  PsTextStyle style = { PS_SMALL_TEXT, .color = canvas->palette.muted, .xalign = vertical };
  PsRect widest = ps_canvas_measure (canvas, ps_word_count (axis->size - 1).str, style);
  double extent = vertical ? widest.height : widest.width;
  double start = vertical ? frame.y : frame.x;
  double end = vertical ? ps_rect_bottom (frame) : ps_rect_right (frame);
  double spacing =
      axis->pitch >= extent + (vertical ? 0.2 : 0.6) * canvas->em ? 0 : extent + 1.4 * canvas->em;
  guint64 step = ps_ruler_round_step (spacing / axis->pitch);
  double free_from = start;

  if (axis->n_bands == 0 || extent > end - start)
    return;

  for (guint64 i = ps_ceil_div (axis->bands[0].index, step) * step; i < axis->size; i += step)
    {
      double middle = axis->origin + ((double) i + 0.5) * axis->pitch;
      PsWord word = ps_word_count (i);
      double length = vertical ? extent : ps_canvas_measure (canvas, word.str, style).width;
      double from = CLAMP (middle - length / 2, start, end - length);

      if (middle > end)
        break;
      if (middle < start || from < free_from)
        continue;

      if (vertical)
        ps_canvas_text (canvas, frame.x - 0.35 * canvas->em, from, word.str, style);
      else
        ps_canvas_text (canvas, from, ps_rect_bottom (frame) + 0.2 * canvas->em, word.str, style);
      free_from = from + length + 0.2 * canvas->em;
    }
}

void
ps_plane_draw_labels (const PsPlane *plane, PsCanvas *canvas)
{
  draw_heading (plane, canvas, plane->box);
  draw_indices (canvas, &plane->rows, TRUE, plane->frame);
  draw_indices (canvas, &plane->columns, FALSE, plane->frame);
}

PsElement
ps_plane_get_element (const PsPlane *plane, guint64 row, guint64 column)
{
  PsElement element = plane->slice.at;

  ps_element_set_dim (&element, plane->slice.row_dim, row);
  ps_element_set_dim (&element, plane->slice.column_dim, column);

  return element;
}

PsRect
ps_plane_get_cell (const PsPlane *plane, guint64 row, guint64 column)
{
  return (PsRect){ plane->columns.origin + (double) column * plane->columns.pitch,
                   plane->rows.origin + (double) row * plane->rows.pitch, plane->columns.pitch,
                   plane->rows.pitch };
}

double
ps_plane_get_gap (const PsPlane *plane, const PsCanvas *canvas)
{
  return MIN (plane->rows.pitch, plane->columns.pitch) >= 0.6 * canvas->em
             ? ps_canvas_hairline (canvas)
             : 0;
}
