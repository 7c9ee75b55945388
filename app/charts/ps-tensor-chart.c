/* Arranges planes side by side or one above the other, and numbers their elements as items: plane
 * by plane, row by row. */

#include "app/charts/ps-tensor-chart.h"

#include "sim/trace/ps-inspect.h"

#include <math.h>

#define ZOOMED_PITCH_EM 4.2
#define MAX_MARKED_CELLS 256

typedef struct
{
  guint plane;
  guint64 row;
  guint64 column;
} Place;

static guint64
count_elements (const PsPlane *plane)
{
  return plane->rows.size * plane->columns.size;
}

static PsChartItem
item_at (const PsTensorChart *self, Place place)
{
  return (place.plane > 0 ? count_elements (&self->planes[0]) : 0)
         + place.row * self->planes[place.plane].columns.size + place.column;
}

static Place
place_of (const PsTensorChart *self, PsChartItem item)
{
  guint plane = item >= count_elements (&self->planes[0]);
  guint64 index = item - item_at (self, (Place){ plane });
  guint64 n_columns = self->planes[plane].columns.size;

  return (Place){ plane, index / n_columns, index % n_columns };
}

void
ps_tensor_chart_add_plane (PsTensorChart *self, const PsSlice *slice, PsTensorId tensor,
                           gboolean with_padding)
{
  PsPlane *plane = &self->planes[self->n_planes++];

  ps_plane_init (plane, self->chart.plan, slice, tensor, with_padding);
  self->chart.n_items += count_elements (plane);
  self->chart.can_zoom = TRUE;
}

void
ps_tensor_chart_clear (PsChart *chart)
{
  PsTensorChart *self = (PsTensorChart *) chart;

  for (guint i = 0; i < self->n_planes; i++)
    ps_plane_clear (&self->planes[i]);
}

/* Two planes share a length by their cells, within limits, so that the larger can fill the room. */
static void
share_length (const PsTensorChart *self, const PsCanvas *canvas, gboolean stacked, double length,
              double lengths[PS_CHART_MAX_FRAMES])
{
  double cells[PS_CHART_MAX_FRAMES] = { 0 };

  for (guint i = 0; i < self->n_planes; i++)
    cells[i] = (double) ps_plane_axis_count_cells (stacked ? &self->planes[i].rows
                                                           : &self->planes[i].columns);

  double least = self->n_planes == 1 ? 0 : CLAMP (10 * canvas->em / length, 0.3, 0.5);

  lengths[0] = length * CLAMP (cells[0] / (cells[0] + cells[1]), least, 1 - least);
  lengths[1] = length - lengths[0];
}

/* Fits `planes` into the room and centres them across it. Returns the box around them. */
static PsRect
arrange (const PsTensorChart *self, const PsCanvas *canvas, PsPlane *planes, PsRect room,
         gboolean stacked)
{
  double space = ps_canvas_snap (canvas, (stacked ? 0.5 : 1.2) * canvas->em);
  double spaces = (self->n_planes - 1) * space;
  PsRect share = room;
  PsRect all = { room.x, room.y };

  double lengths[PS_CHART_MAX_FRAMES] = { 0 };
  double heading = 0;

  share_length (self, canvas, stacked, (stacked ? room.height : room.width) - spaces, lengths);
  for (guint i = 0; i < self->n_planes; i++)
    heading = MAX (
        heading, ps_plane_measure_heading (&planes[i], canvas, stacked ? room.width : lengths[i]));

  for (guint i = 0; i < self->n_planes; i++)
    {
      *(stacked ? &share.height : &share.width) = i == 0 ? lengths[0] : lengths[1];
      ps_plane_fit (&planes[i], canvas, share, heading, self->max_pitch_em * canvas->em);
      all.width = MAX (all.width, ps_rect_right (planes[i].box) - room.x);
      all.height = MAX (all.height, ps_rect_bottom (planes[i].box) - room.y);
      if (stacked)
        share.y = ps_rect_bottom (planes[i].box) + space;
      else
        share.x = ps_rect_right (planes[i].box) + space;
    }

  double dx = MAX (0, floor ((room.width - all.width) / 2));

  for (guint i = 0; i < self->n_planes; i++)
    ps_plane_shift (&planes[i], dx, 0);
  all.x += dx;

  return all;
}

static double
area_of_cells (const PsTensorChart *self, const PsPlane *planes)
{
  double area = 0;

  for (guint i = 0; i < self->n_planes; i++)
    area += planes[i].frame.width * planes[i].frame.height;

  return area;
}

static PsRect
arrange_best (const PsTensorChart *self, const PsCanvas *canvas, PsPlane *planes, PsRect room)
{
  arrange (self, canvas, planes, room, TRUE);

  double stacked_area = area_of_cells (self, planes);
  PsRect all = arrange (self, canvas, planes, room, FALSE);

  if (stacked_area > 1.05 * area_of_cells (self, planes))
    return arrange (self, canvas, planes, room, TRUE);

  return all;
}

void
ps_tensor_chart_measure (PsChart *chart, PsCanvas *canvas, double width, double *minimum,
                         double *natural)
{
  PsTensorChart *self = (PsTensorChart *) chart;
  double legend = self->draw_legend (self, canvas, (PsRect){ 0, 0, width });
  gboolean is_narrow = self->n_planes > 1 && width < 24 * canvas->em;
  double tallest =
      is_narrow ? 36 * canvas->em : MIN (width / self->n_planes + 3 * canvas->em, 26 * canvas->em);
  PsPlane planes[PS_CHART_MAX_FRAMES];

  memcpy (planes, self->planes, sizeof planes);
  *natural =
      arrange_best (self, canvas, planes, (PsRect){ 0, 0, width, tallest }).height + legend + 1;
  *minimum = MIN (*natural, (is_narrow ? 14 : 10) * canvas->em + legend);
}

static double
max_zoom (const PsCanvas *canvas, double pitch, double other_pitch)
{
  /* A stretched axis that already has wide cells has nothing more to show. */
  if (pitch > 1.5 * other_pitch && pitch >= 2 * canvas->em)
    return 1;

  return ZOOMED_PITCH_EM * canvas->em / pitch;
}

void
ps_tensor_chart_layout (PsChart *chart, PsCanvas *canvas)
{
  PsTensorChart *self = (PsTensorChart *) chart;
  PsRect room = chart->body;
  double legend_height = self->draw_legend (self, canvas, room);

  room.height -= legend_height;

  PsRect all = arrange_best (self, canvas, self->planes, room);

  double dy = floor (MAX (room.height - all.height, 0) / 2);

  for (guint i = 0; i < self->n_planes; i++)
    ps_plane_shift (&self->planes[i], 0, dy);
  all.y += dy;

  /* The legend lines up with the planes, unless it would then wrap onto more lines. */
  self->legend = (PsRect){ all.x, ps_rect_bottom (all), all.width };
  if (all.width < 14 * canvas->em
      || self->draw_legend (self, canvas, self->legend) > legend_height + 1)
    self->legend = (PsRect){ room.x, ps_rect_bottom (all), room.width };

  chart->n_frames = self->n_planes;
  chart->max_zoom_x = chart->max_zoom_y = 1;
  for (guint i = 0; i < self->n_planes; i++)
    {
      PsPlane *plane = &self->planes[i];
      double across = plane->frame.width / (double) ps_plane_axis_count_cells (&plane->columns);
      double down = plane->frame.height / (double) ps_plane_axis_count_cells (&plane->rows);

      chart->frames[i] = plane->frame;
      chart->max_zoom_x = MAX (chart->max_zoom_x, max_zoom (canvas, across, down));
      chart->max_zoom_y = MAX (chart->max_zoom_y, max_zoom (canvas, down, across));
      ps_plane_view (plane, ps_chart_get_content (chart, i));
    }
}

void
ps_tensor_chart_draw_labels (PsTensorChart *self, PsCanvas *canvas)
{
  for (guint i = 0; i < self->n_planes; i++)
    ps_plane_draw_labels (&self->planes[i], canvas);
  self->draw_legend (self, canvas, self->legend);
}

guint
ps_tensor_chart_locate (PsChart *chart, PsChartItem item, PsRect *rect)
{
  PsTensorChart *self = (PsTensorChart *) chart;
  Place place = place_of (self, item);

  *rect = ps_plane_get_cell (&self->planes[place.plane], place.row, place.column);

  return place.plane;
}

PsChartItem
ps_tensor_chart_pick (PsChart *chart, guint frame, double x, double y)
{
  PsTensorChart *self = (PsTensorChart *) chart;
  const PsPlane *plane = &self->planes[frame];
  double row = (y - plane->rows.origin) / plane->rows.pitch;
  double column = (x - plane->columns.origin) / plane->columns.pitch;

  if (row < 0 || row >= (double) plane->rows.size || column < 0
      || column >= (double) plane->columns.size)
    return PS_CHART_NO_ITEM;

  return item_at (self, (Place){ frame, (guint64) row, (guint64) column });
}

PsChartItem
ps_tensor_chart_move (PsChart *chart, PsChartItem item, PsChartMove move)
{
  PsTensorChart *self = (PsTensorChart *) chart;
  Place place = place_of (self, item);
  const PsPlane *plane = &self->planes[place.plane];
  PsChartItem first = item_at (self, (Place){ place.plane });
  PsChartItem next =
      first
      + ps_chart_move_in_grid (item - first, move, plane->columns.size, count_elements (plane));

  if (next != item)
    return next;

  /* Past the end of one plane lies the start of the other. */
  if (move == PS_CHART_LEFT || move == PS_CHART_UP)
    return place.plane > 0 ? first - 1 : item;

  return place.plane + 1 < self->n_planes ? first + count_elements (plane) : item;
}

PsChartTarget
ps_tensor_chart_get_target (PsChart *chart, PsChartItem item)
{
  PsTensorChart *self = (PsTensorChart *) chart;
  Place place = place_of (self, item);
  const PsPlane *plane = &self->planes[place.plane];

  return (PsChartTarget){ PS_CHART_TARGET_ELEMENT, .tensor = plane->slice.tensor,
                          .element = ps_plane_get_element (plane, place.row, place.column) };
}

static PsProgression
window_along (const PsElementWindow *window, guint dim)
{
  if (dim >= PS_SLICE_FIELD)
    return window->field[dim - PS_SLICE_FIELD];

  return (PsProgression){ dim == PS_SLICE_BATCH ? window->batch : window->channel, 1, 1 };
}

/* The rows and columns of a plane that are tied to an element; FALSE if it has none. */
static gboolean
cut_window (const PsPlan *plan, const PsPlane *plane, PsTensorId tensor, const PsElement *element,
            PsProgression *rows, PsProgression *columns)
{
  PsElementWindow window = ps_inspect_window (plan, tensor, element, plane->slice.tensor);

  if (window.n_elements == 0)
    return FALSE;

  *rows = window_along (&window, plane->slice.row_dim);
  *columns = window_along (&window, plane->slice.column_dim);

  PsElement corner = ps_plane_get_element (plane, rows->first, columns->first);

  return ps_element_window_contains (&window, plane->n_field_dims, &corner);
}

PsChartItem
ps_tensor_chart_find_selected (PsChart *chart, const PsSelection *selection)
{
  PsTensorChart *self = (PsTensorChart *) chart;
  PsProgression rows;
  PsProgression columns;

  for (guint i = self->n_planes; selection->has_element && i-- > 0;)
    if (self->planes[i].slice.tensor == selection->tensor
        && cut_window (chart->plan, &self->planes[i], selection->tensor, &selection->element, &rows,
                       &columns))
      return item_at (self, (Place){ i, rows.first, columns.first });

  return PS_CHART_NO_ITEM;
}

static void
mark_cells (const PsPlane *plane, PsCanvas *canvas, PsRect from, PsRect to, double line_width,
            PsColor color)
{
  double gap = ps_plane_get_gap (plane, canvas);
  PsRect rect = { from.x, from.y, ps_rect_right (to) - from.x - gap,
                  ps_rect_bottom (to) - from.y - gap };

  if (ps_rect_clip (&rect, plane->frame))
    ps_canvas_ring (canvas, rect, line_width, color);
}

static void
mark_listed (const PsPlane *plane, PsCanvas *canvas, const PsTies *ties, double line_width,
             PsColor color)
{
  for (guint64 i = 0; i < ps_ties_count (ties); i++)
    {
      PsElement tied = ps_ties_get (ties, i);
      guint64 row = ps_element_get_dim (&tied, plane->slice.row_dim);
      guint64 column = ps_element_get_dim (&tied, plane->slice.column_dim);
      PsElement shown = ps_plane_get_element (plane, row, column);
      PsRect cell = ps_plane_get_cell (plane, row, column);

      if (memcmp (&shown, &tied, sizeof tied) == 0)
        mark_cells (plane, canvas, cell, cell, line_width, color);
    }
}

void
ps_tensor_chart_mark_element (PsTensorChart *self, PsCanvas *canvas, PsTensorId tensor,
                              const PsElement *element, double line_width, PsColor color)
{
  for (guint i = 0; i < self->n_planes; i++)
    {
      const PsPlane *plane = &self->planes[i];
      PsProgression rows;
      PsProgression columns;

      g_autoptr (PsTies) ties =
          ps_ties_new (self->chart.plan, tensor, element, plane->slice.tensor);

      if (ties->positions != NULL && ties->positions->len <= MAX_MARKED_CELLS)
        {
          mark_listed (plane, canvas, ties, line_width, color);
          continue;
        }
      if (!cut_window (self->chart.plan, plane, tensor, element, &rows, &columns))
        continue;

      if (MAX (rows.step, columns.step) == 1 || rows.count * columns.count > MAX_MARKED_CELLS)
        {
          PsRect last =
              ps_plane_get_cell (plane, ps_progression_last (rows), ps_progression_last (columns));

          mark_cells (plane, canvas, ps_plane_get_cell (plane, rows.first, columns.first), last,
                      line_width, color);
          continue;
        }

      for (guint64 n = 0; n < rows.count * columns.count; n++)
        {
          PsRect cell = ps_plane_get_cell (plane, rows.first + n / columns.count * rows.step,
                                           columns.first + n % columns.count * columns.step);

          mark_cells (plane, canvas, cell, cell, line_width, color);
        }
    }
}

void
ps_tensor_chart_mark_selection (PsChart *chart, PsCanvas *canvas, const PsSelection *selection)
{
  if (selection->has_element)
    ps_tensor_chart_mark_element (
        (PsTensorChart *) chart, canvas, selection->tensor, &selection->element,
        MAX (2 * ps_canvas_hairline (canvas), floor (canvas->em / 4)), canvas->palette.mark);
}

void
ps_tensor_chart_mark_hover (PsChart *chart, PsCanvas *canvas, PsChartItem item, PsRect rect)
{
  PsChartTarget target = ps_tensor_chart_get_target (chart, item);

  ps_tensor_chart_mark_element ((PsTensorChart *) chart, canvas, target.tensor, &target.element,
                                ps_canvas_hairline (canvas), canvas->palette.ink);
}
