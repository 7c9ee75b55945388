/* A step's source and result, each element in the tint of the tile that reads or writes it. There
 * are far more tiles than tints, so tints are dealt out to make neighbours differ. Whatever a tile
 * reads that lay on another is hatched, which is usually far more than its halo. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/charts/ps-tensor-chart.h"
#include "app/charts/toolkit/ps-boxes.h"
#include "app/charts/toolkit/ps-legend.h"
#include "app/words/ps-tile-words.h"
#include "app/words/ps-trace-words.h"
#include "sim/trace/ps-inspect.h"

#include <glib/gi18n-lib.h>

enum
{
  SOURCE,
  RESULT,
};

typedef struct
{
  guint32 tile; /* may be PS_NONE */
  guint8 is_halo;
  guint8 is_remote;
  guint8 is_selected;
} Sample;

typedef struct
{
  PsTensorChart base;
  guint32 step;
  gboolean is_fused; /* then tiles overlap in what they write, too */
  PsOwners *owners;
  guint32 origin; /* the variable that the source is fetched from; PS_NONE if it is not fetched */
  double remote_share; /* of the bytes fetched from it */
  guint8 *tints;       /* for each tile, counting from 1; 0 until it first shows */

  Sample *samples[2];    /* for each plane, a row of bands after another */
  guint32 selected_tile; /* that the samples are marked for */
  gboolean shows_halo;
  gboolean shows_untouched;
} PartitionChart;

/* The tile that an element of the source lies on before the exchange, or PS_NONE. */
static guint32
find_home (const PartitionChart *self, const PsElement *element)
{
  const PsPlan *plan = self->base.chart.plan;
  PsElement stored;
  guint64 offset;

  if (self->origin == PS_NONE
      || !ps_inspect_rename (plan, self->base.planes[SOURCE].slice.tensor, element,
                             plan->program.variables[self->origin].tensor, &stored))
    return PS_NONE;

  guint32 buffer = ps_program_locate (&plan->program, self->origin, &stored, &offset);

  return buffer != PS_NONE ? plan->program.buffers[buffer].tile : PS_NONE;
}

static Sample
sample_element (PartitionChart *self, guint plane, const PsElement *element)
{
  gboolean is_halo = FALSE;
  guint32 tile = plane == RESULT ? ps_owners_find_writer (self->owners, element)
                                 : ps_owners_find_reader (self->owners, element, &is_halo);

  guint32 home = plane == SOURCE && tile != PS_NONE ? find_home (self, element) : PS_NONE;

  return (Sample){ tile, is_halo, home != PS_NONE && (is_halo || home != tile) };
}

static guint
tint_of (const PartitionChart *self, const Sample *sample)
{
  return sample != NULL && sample->tile != PS_NONE ? self->tints[sample->tile] : 0;
}

/* Steps through the tints by one across and by three down, so a regular split looks regular. */
static void
deal_tint (PartitionChart *self, guint32 tile, const Sample *left, const Sample *above)
{
  guint beside = tint_of (self, left);
  guint over = tint_of (self, above);
  guint tint = beside != 0 ? beside : over != 0 ? over + 2 : 0;

  if (tint % PS_N_TINTS + 1 == over)
    tint++;
  self->tints[tile] = tint % PS_N_TINTS + 1;
}

static gboolean
is_thinned (const PsPlane *plane)
{
  return plane->rows.is_thinned || plane->columns.is_thinned;
}

static void
sample_plane (PartitionChart *self, guint index)
{
  const PsPlane *plane = &self->base.planes[index];
  guint n_columns = plane->columns.n_bands;

  self->samples[index] =
      g_renew (Sample, self->samples[index], (gsize) plane->rows.n_bands * n_columns);

  Sample *sample = self->samples[index];

  for (guint r = 0; r < plane->rows.n_bands; r++)
    for (guint c = 0; c < n_columns; c++, sample++)
      {
        PsElement element =
            ps_plane_get_element (plane, plane->rows.bands[r].index, plane->columns.bands[c].index);

        *sample = sample_element (self, index, &element);
        self->shows_halo |= sample->is_halo && !is_thinned (plane);
        self->shows_untouched |= sample->tile == PS_NONE;
        if (sample->tile != PS_NONE && self->tints[sample->tile] == 0)
          deal_tint (self, sample->tile, c > 0 ? sample - 1 : NULL,
                     r > 0 ? sample - n_columns : NULL);
      }
}

static void
partition_layout (PsChart *chart, PsCanvas *canvas)
{
  PartitionChart *self = (PartitionChart *) chart;

  ps_tensor_chart_layout (chart, canvas);
  self->shows_halo = self->shows_untouched = FALSE;
  self->selected_tile = PS_NONE;
  sample_plane (self, RESULT);
  sample_plane (self, SOURCE);
}

static PsColor
halo_color (PsColor tint)
{
  return ps_color_mix (tint, 0xff1c1c38, 0.3);
}

static gboolean
has_padding (const PsPlane *plane)
{
  return ps_plane_axis_count_cells (&plane->rows) > plane->rows.size
         || ps_plane_axis_count_cells (&plane->columns) > plane->columns.size;
}

static double
partition_draw_legend (PsTensorChart *base, PsCanvas *canvas, PsRect place)
{
  PartitionChart *self = (PartitionChart *) base;
  const PsPalette *palette = &canvas->palette;
  gboolean is_dry = canvas->cr == NULL && canvas->label_func == NULL;
  g_autofree char *remote = g_strdup_printf (_ ("From other tiles: %s of all that is read"),
                                             ps_word_percent (self->remote_share).str);
  PsLegendKey keys[5] = { { _ ("One tile’s share"), palette->tints[0] } };
  guint n_keys = 1;
  double space = 0.5 * canvas->em;

  if (self->remote_share > 0)
    keys[n_keys++] = (PsLegendKey){ remote, palette->tints[0], PS_SWATCH_HATCHED };
  if (self->shows_halo || is_dry)
    keys[n_keys++] = (PsLegendKey){ _ ("Halo: read by several"), halo_color (palette->tints[0]) };
  if (has_padding (&base->planes[SOURCE]) || has_padding (&base->planes[RESULT]))
    keys[n_keys++] = (PsLegendKey){ _ ("Padding"), palette->faint };
  if (self->shows_untouched || is_dry)
    keys[n_keys++] = (PsLegendKey){ _ ("In no window"), palette->rule };

  return space + ps_legend_draw_keys (canvas, place.x, place.y + space, place.width, keys, n_keys);
}

static void
add_padding (PsBoxes *boxes, const PsPlane *plane, PsRect content, double gap, PsColor color)
{
  PsRect real = ps_plane_get_cell (plane, 0, 0);
  double across = plane->columns.pitch;
  double down = plane->rows.pitch;

  real.width *= (double) plane->columns.size;
  real.height *= (double) plane->rows.size;

  PsRect strips[] = {
    { content.x, content.y, content.width, real.y - content.y },
    { content.x, ps_rect_bottom (real), content.width,
      ps_rect_bottom (content) - ps_rect_bottom (real) },
    { content.x, real.y, real.x - content.x, real.height },
    { ps_rect_right (real), real.y, ps_rect_right (content) - ps_rect_right (real), real.height },
  };

  for (guint i = 0; i < G_N_ELEMENTS (strips); i++)
    {
      PsRect seen = strips[i];

      if (!ps_rect_clip (&seen, plane->frame))
        continue;
      if (gap == 0)
        {
          ps_boxes_add (boxes, seen, color);
          continue;
        }

      guint64 first_row = (guint64) ((seen.y - content.y) / down + 1e-6);
      guint64 first_column = (guint64) ((seen.x - content.x) / across + 1e-6);

      for (guint64 r = first_row; content.y + (double) r * down < ps_rect_bottom (seen) - 1e-3; r++)
        for (guint64 c = first_column;
             content.x + (double) c * across < ps_rect_right (seen) - 1e-3; c++)
          ps_boxes_add (boxes,
                        (PsRect){ content.x + (double) c * across, content.y + (double) r * down,
                                  across - gap, down - gap },
                        color);
    }
}

static PsColor
color_of (const PartitionChart *self, const PsPalette *palette, const PsPlane *plane,
          const Sample *sample)
{
  if (sample->tile == PS_NONE)
    return palette->rule;

  PsColor tint = palette->tints[tint_of (self, sample) - 1];

  /* Thinned bands would hit and miss the halos, and show a pattern that is not there. */
  return sample->is_halo && !is_thinned (plane) ? halo_color (tint) : tint;
}

static gboolean
ends_patch_below (const PsPlane *plane, const Sample *sample, guint row)
{
  return row + 1 < plane->rows.n_bands && sample[plane->columns.n_bands].tile != sample->tile;
}

/* Cells that look alike go as one box, unless a gap parts them. A wider gap parts the tiles, so
 * that telling them apart does not rest on colour. */
static void
add_row (PartitionChart *self, PsBoxes *boxes, guint index, guint r)
{
  const PsPlane *plane = &self->base.planes[index];
  guint n_columns = plane->columns.n_bands;
  const Sample *row = self->samples[index] + (gsize) r * n_columns;
  double gap = ps_plane_get_gap (plane, boxes->canvas);
  double hairline = ps_canvas_hairline (boxes->canvas);
  double border = MIN (plane->rows.pitch, plane->columns.pitch) >= 2.5 * hairline ? hairline : 0;

  for (guint c = 0; c < n_columns;)
    {
      const Sample *sample = &row[c];
      gboolean ends_below = ends_patch_below (plane, sample, r);
      PsRect rect = ps_plane_get_band_cell (plane, r, c);

      for (c++; gap == 0 && c < n_columns && row[c].tile == sample->tile
                && row[c].is_halo == sample->is_halo
                && ends_patch_below (plane, &row[c], r) == ends_below;
           c++)
        rect.width += plane->columns.bands[c].length;

      rect.width -= gap + (c < n_columns && row[c].tile != sample->tile ? border : 0);
      rect.height -= gap + (ends_below ? border : 0);
      ps_boxes_add (boxes, rect, color_of (self, &boxes->canvas->palette, plane, sample));
    }
}

static void
draw_cells (PartitionChart *self, PsCanvas *canvas, guint index)
{
  const PsPlane *plane = &self->base.planes[index];
  PsBoxes boxes;

  ps_boxes_begin (&boxes, canvas, plane->frame);
  add_padding (&boxes, plane, ps_chart_get_content (&self->base.chart, index),
               ps_plane_get_gap (plane, canvas), canvas->palette.faint);
  for (guint r = 0; r < plane->rows.n_bands; r++)
    add_row (self, &boxes, index, r);
  ps_boxes_end (&boxes);
}

static void
hatch_remote (PartitionChart *self, PsCanvas *canvas)
{
  const PsPlane *plane = &self->base.planes[SOURCE];
  guint n_columns = plane->columns.n_bands;

  if (canvas->cr == NULL || self->remote_share == 0)
    return;

  ps_canvas_push_clip (canvas, plane->frame);
  for (guint r = 0; r < plane->rows.n_bands; r++)
    {
      const Sample *row = self->samples[SOURCE] + (gsize) r * n_columns;

      for (guint c = 0; c < n_columns; c++)
        if (row[c].is_remote)
          {
            PsRect run = ps_plane_get_band_cell (plane, r, c);

            while (c + 1 < n_columns && row[c + 1].is_remote)
              run.width += plane->columns.bands[++c].length;
            ps_canvas_trace (canvas, run);
          }
    }
  cairo_clip (canvas->cr);
  ps_canvas_hatch (canvas, plane->frame);
  ps_canvas_pop_clip (canvas);
}

/* On a plate of its own colour, which hides the gaps between the cells under it. Returns whether
 * it fits. */
static gboolean
draw_tile_number (PsCanvas *canvas, PsRect patch, guint32 tile, PsColor color)
{
  /* Translators: a tile's number, marked so that it is not taken for a value. Keep it short. */
  g_autofree char *number = g_strdup_printf (C_ ("tile number", "#%u"), tile);
  PsTextStyle style = { PS_SMALL_TEXT, .color = ps_color_ink_on (color) };
  PsRect plate = ps_canvas_measure (canvas, number, style);

  plate.x = patch.x + (patch.width - plate.width - 1) / 2;
  plate.y = patch.y + (patch.height - plate.height - 1) / 2;
  if (!ps_rect_encloses (ps_rect_inset (patch, 1), plate))
    return FALSE;

  ps_canvas_fill (canvas, plate, color);
  ps_canvas_text (canvas, plate.x, plate.y, number, style);

  return TRUE;
}

static guint
count_run (const Sample *samples, guint32 tile, guint most)
{
  guint length = 0;

  while (length < most && samples[length].tile == tile)
    length++;

  return length;
}

/* The patch of one tile whose top left sample this is, or its first cell if that holds a number. */
static PsRect
patch_at (const PartitionChart *self, const PsCanvas *canvas, guint index, guint r, guint c)
{
  const PsPlane *plane = &self->base.planes[index];
  gsize n_columns = plane->columns.n_bands;
  const Sample *corner = self->samples[index] + r * n_columns + c;
  PsRect patch = ps_plane_get_band_cell (plane, r, c);

  if (MIN (patch.width, patch.height) >= 1.7 * canvas->em)
    return patch;

  guint width = count_run (corner, corner->tile, n_columns - c);

  for (guint i = 1; i < width; i++)
    patch.width += plane->columns.bands[c + i].length;
  for (guint i = 1; r + i < plane->rows.n_bands
                    && count_run (&corner[i * n_columns], corner->tile, width) == width;
       i++)
    patch.height += plane->rows.bands[r + i].length;

  return patch;
}

static void
draw_tile_numbers (PartitionChart *self, PsCanvas *canvas, guint index)
{
  const PsPlane *plane = &self->base.planes[index];
  guint n_columns = plane->columns.n_bands;
  const Sample *sample = self->samples[index];
  guint n_tiles = self->base.chart.plan->program.n_tiles;
  g_autofree guint8 *is_numbered = g_new0 (guint8, n_tiles);

  for (guint r = 0; r < plane->rows.n_bands; r++)
    for (guint c = 0; c < n_columns; c++, sample++)
      {
        if (sample->tile == PS_NONE || is_numbered[sample->tile]
            || (c > 0 && (sample - 1)->tile == sample->tile)
            || (r > 0 && (sample - n_columns)->tile == sample->tile))
          continue;

        PsRect patch = patch_at (self, canvas, index, r, c);
        double widest = n_tiles > 100 ? 3 : 1.7;

        if (ps_rect_clip (&patch, plane->frame) && patch.height >= 1.3 * canvas->em
            && patch.width >= widest * canvas->em)
          is_numbered[sample->tile] = draw_tile_number (
              canvas, patch, sample->tile, canvas->palette.tints[tint_of (self, sample) - 1]);
      }
}

static void
partition_draw (PsChart *chart, PsCanvas *canvas)
{
  PartitionChart *self = (PartitionChart *) chart;

  for (guint i = SOURCE; i <= RESULT; i++)
    {
      draw_cells (self, canvas, i);
      if (i == SOURCE)
        hatch_remote (self, canvas);
      draw_tile_numbers (self, canvas, i);
    }
  ps_tensor_chart_draw_labels (&self->base, canvas);
}

static void
select_samples (PartitionChart *self, guint index, const PsVertex *vertex)
{
  const PsPlane *plane = &self->base.planes[index];
  Sample *sample = self->samples[index];
  guint32 buffer = vertex->operands[index == SOURCE ? PS_OPERAND_IN : PS_OPERAND_OUT];
  guint64 offset;

  for (guint r = 0; r < plane->rows.n_bands; r++)
    for (guint c = 0; c < plane->columns.n_bands; c++, sample++)
      {
        sample->is_selected = sample->tile == vertex->tile;
        if (sample->is_selected || !(sample->is_halo || self->is_fused) || buffer == PS_NONE)
          continue;

        PsElement element =
            ps_plane_get_element (plane, plane->rows.bands[r].index, plane->columns.bands[c].index);

        sample->is_selected =
            ps_program_buffer_holds (&self->base.chart.plan->program, buffer, &element, &offset);
      }
}

/* Adds the runs of selected samples to the path, grown by `margin`. Returns whether there are any.
 */
static gboolean
trace_selected (PartitionChart *self, PsCanvas *canvas, guint index, double margin)
{
  const PsPlane *plane = &self->base.planes[index];
  guint n_columns = plane->columns.n_bands;
  gboolean found = FALSE;

  for (guint r = 0; r < plane->rows.n_bands; r++)
    {
      const Sample *row = self->samples[index] + (gsize) r * n_columns;

      for (guint c = 0; c < n_columns; c++)
        if (row[c].is_selected)
          {
            PsRect run = ps_plane_get_band_cell (plane, r, c);

            while (c + 1 < n_columns && row[c + 1].is_selected)
              run.width += plane->columns.bands[++c].length;
            if (ps_rect_clip (&run, plane->frame))
              ps_canvas_trace (canvas, ps_rect_inset (run, -margin));
            found = TRUE;
          }
    }

  return found;
}

/* Veils what the tile does not touch, and draws a line around the rest. */
static void
mark_tile (PartitionChart *self, PsCanvas *canvas, guint index)
{
  PsRect frame = self->base.planes[index].frame;
  cairo_t *cr = canvas->cr;

  if (!trace_selected (self, canvas, index, 0))
    return;

  cairo_save (cr);
  ps_canvas_trace (canvas, ps_rect_inset (frame, -canvas->em));
  cairo_set_fill_rule (cr, CAIRO_FILL_RULE_EVEN_ODD);
  cairo_clip (cr);
  cairo_set_fill_rule (cr, CAIRO_FILL_RULE_WINDING);

  ps_canvas_fill (canvas, frame, ps_color_with_alpha (canvas->palette.background, 0.5));
  trace_selected (self, canvas, index, 2 * ps_canvas_hairline (canvas));
  ps_canvas_set_color (canvas, canvas->palette.ink);
  cairo_fill (cr);
  cairo_restore (cr);
}

static void
partition_mark_selection (PsChart *chart, PsCanvas *canvas, const PsSelection *selection)
{
  PartitionChart *self = (PartitionChart *) chart;
  const PsVertex *vertex = ps_inspect_find_vertex (chart->plan, self->step, selection->tile);

  for (guint i = SOURCE; vertex != NULL && i <= RESULT; i++)
    {
      if (self->selected_tile != vertex->tile)
        select_samples (self, i, vertex);
      mark_tile (self, canvas, i);
    }
  self->selected_tile = vertex != NULL ? vertex->tile : PS_NONE;

  ps_tensor_chart_mark_selection (chart, canvas, selection);
}

static char *
partition_describe (PsChart *chart, PsChartItem item)
{
  PartitionChart *self = (PartitionChart *) chart;
  PsRect rect;
  guint plane = ps_tensor_chart_locate (chart, item, &rect);
  PsChartTarget target = ps_tensor_chart_get_target (chart, item);
  Sample sample = sample_element (self, plane, &target.element);
  GString *text =
      ps_chart_name_element (target.tensor, &target.element, self->base.planes[plane].n_field_dims);
  PsWord tile = ps_word_tile (sample.tile);

  g_string_append_c (text, '\n');
  if (sample.tile == PS_NONE)
    g_string_append (text, plane == RESULT ? _ ("No tile writes it, so it is 0")
                                           : _ ("No tile reads it"));
  else if (plane == RESULT)
    g_string_append_printf (text, _ ("Written by tile %s"), tile.str);
  else if (sample.is_halo)
    g_string_append_printf (text, _ ("Halo: read by tile %s and its neighbours"), tile.str);
  else
    g_string_append_printf (text, _ ("Read by tile %s"), tile.str);

  guint32 home = plane == SOURCE ? find_home (self, &target.element) : PS_NONE;

  if (home != PS_NONE)
    ps_chart_append_figure (text, _ ("Lies on tile"), ps_word_count (home).str);

  return g_string_free (text, FALSE);
}

static void
partition_clear (PsChart *chart)
{
  PartitionChart *self = (PartitionChart *) chart;

  ps_tensor_chart_clear (chart);
  ps_owners_free (self->owners);
  g_free (self->tints);
  g_free (self->samples[SOURCE]);
  g_free (self->samples[RESULT]);
}

static const PsChartClass partition_class = {
  .measure = ps_tensor_chart_measure,
  .draw = partition_draw,
  .clear = partition_clear,
  .describe = partition_describe,
  .get_target = ps_tensor_chart_get_target,
  .find_selected = ps_tensor_chart_find_selected,
  .mark_selection = partition_mark_selection,
  .mark_hover = ps_tensor_chart_mark_hover,
  .layout = partition_layout,
  .locate = ps_tensor_chart_locate,
  .pick = ps_tensor_chart_pick,
  .move = ps_tensor_chart_move,
};

/* From the moves that fill the vertices' `in`. */
static void
survey_fetch (PartitionChart *self, const PsProgram *program, const PsStep *step)
{
  guint32 in = step->vertices.count > 0
                   ? program->vertices[step->vertices.first].operands[PS_OPERAND_IN]
                   : PS_NONE;
  guint64 n_elements = 0;
  guint64 n_remote = 0;

  self->origin = PS_NONE;
  for (const PsMove *move = program->moves;
       in != PS_NONE && move < program->moves + program->n_moves; move++)
    {
      const PsBuffer *buffer = &program->buffers[move->dst_buffer];

      if (buffer->variable != program->buffers[in].variable
          || program->variables[buffer->variable].kind != PS_VARIABLE_RECEIVED)
        continue;

      self->origin = move->src_variable;
      for (guint32 t = 0; t < move->transfers.count; t++)
        {
          const PsTransfer *transfer = &program->transfers[move->transfers.first + t];

          n_elements += transfer->n_elements;
          n_remote += transfer->src_tile != buffer->tile ? transfer->n_elements : 0;
        }
    }
  self->remote_share = (double) n_remote / (double) MAX (n_elements, 1);
}

PsChart *
ps_partition_chart_new (const PsPlan *plan, guint32 step, const PsSlice *slice)
{
  PartitionChart *self = ps_chart_new (&partition_class, sizeof (PartitionChart), plan);
  PsChart *chart = &self->base.chart;
  const PsStep *info = &plan->program.steps[step];
  PsTensorId source = ps_inspect_source_tensor (plan, step);
  PsTensorId result = ps_inspect_result_tensor (plan, step);

  self->step = step;
  self->is_fused = info->stage != PS_NONE && plan->passes[info->pass].stages[info->stage].is_fused;
  self->owners = ps_owners_new (plan, step);
  survey_fetch (self, &plan->program, info);
  self->tints = g_new0 (guint8, plan->program.n_tiles);
  self->base.max_pitch_em = 6;
  self->base.draw_legend = partition_draw_legend;
  ps_tensor_chart_add_plane (
      &self->base, slice, source,
      ps_program_get_tensor_value (&plan->program, source) == info->recipe_step
          && ps_program_get_tensor_value (&plan->program, result) > info->recipe_step);
  ps_tensor_chart_add_plane (&self->base, slice, result, FALSE);

  chart->title = ps_chart_title_in (ps_word_step_scope (plan, step).str, _ ("Elements by tile"));
  chart->description = g_strdup_printf (
      _ ("Two slices, coloured by the tile that reads the first and writes the second: %s %s, and "
         "%s %s. The whole tensors are shared among %s."),
      self->base.planes[SOURCE].name, self->base.planes[SOURCE].subscript,
      self->base.planes[RESULT].name, self->base.planes[RESULT].subscript,
      ps_word_tiles (info->vertices.count).str);

  return chart;
}
