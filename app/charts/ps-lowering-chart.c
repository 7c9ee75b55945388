/* A pass's lowering as a strip of panels: each step of the recipe, the rules that applied
 * to it, and how its work is shared among the tiles. The panels are other charts. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/charts/toolkit/ps-chart-private.h"
#include "app/words/ps-trace-words.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define MIN_PANEL_WIDTH_EM 24
#define SKETCH_EM 11 /* the least heights of pictures */
#define TENSORS_EM 17
#define SPARE_EM 3 /* that each takes where there is room */
#define SPACE_EM 1.5

typedef struct
{
  PsChart *chart;
  char *title;
  char *note;
  double least_em; /* of its picture */
} Panel;

typedef struct
{
  PsChart chart;
  GArray *panels;
} LoweringChart;

/* Takes the chart and the note. */
static void
add_panel (LoweringChart *self, PsChart *chart, double least_em, const char *title, char *note)
{
  Panel panel = { chart, g_strdup (title), note, least_em };

  g_array_append_val (self->panels, panel);
}

static void
add_rules (LoweringChart *self, const PsDecisions *decisions)
{
  for (guint i = 0; i < decisions->n_items; i++)
    if (decisions->items[i].applied)
      add_panel (self, ps_rule_chart_new (self->chart.plan, &decisions->items[i]), SKETCH_EM,
                 ps_name_rule (decisions->items[i].rule),
                 ps_describe_decision (&decisions->items[i]));
}

static void
add_recipe_step (LoweringChart *self, const PsPass *pass, guint index)
{
  const PsPlan *plan = self->chart.plan;
  const guint from = pass->id == PS_PASS_FWD ? index : index + 1;
  const guint to = pass->id == PS_PASS_FWD ? index + 1 : index;
  const PsRoute *route = ps_pass_find_route (pass, index);
  const PsWord title = plan->recipe.n_steps == 1
                           ? ps_word_printf ("%s", _ ("The layer"))
                           : ps_word_printf (_ ("Step %u: %s"), index + 1,
                                             ps_op_to_string (plan->recipe.steps[index].op));

  add_panel (
      self,
      ps_shapes_chart_new (plan, &plan->recipe.values[from].shape, &plan->recipe.values[to].shape),
      SKETCH_EM, title.str,
      g_strdup_printf ("%s → %s",
                       ps_name_tensor (ps_program_get_tensor (&plan->program, from, pass->id)),
                       ps_name_tensor (ps_program_get_tensor (&plan->program, to, pass->id))));
  if (route == NULL)
    return;

  const PsSlice slice = ps_slice_default (plan, ps_inspect_result_tensor (plan, route->main_step));

  add_rules (self, &route->decisions);
  for (guint s = 0; s < pass->n_stages; s++)
    if (pass->stages[s].recipe_step == index)
      add_rules (self, &pass->stages[s].decisions);
  add_panel (
      self, ps_partition_chart_new (plan, route->main_step, &slice), TENSORS_EM,
      _ ("Elements by tile"),
      g_strdup_printf (_ ("%s, on %s."), ps_name_method (route->method),
                       ps_word_tiles (plan->program.steps[route->main_step].vertices.count).str));
}

/* Returns their height. */
static double
draw_panel_words (const Panel *panel, PsCanvas *canvas, PsRect box)
{
  const PsTextStyle bold = { .bold = TRUE, .max_width = box.width, .wrap = TRUE };
  const double title = ps_canvas_text (canvas, box.x, box.y, panel->title, bold).height;

  return title + ps_canvas_note (canvas, box.x, box.y + title, box.width, panel->note)
         + 0.5 * canvas->em;
}

typedef struct
{
  guint n_columns;
  guint n_rows;
  double width;  /* of a panel */
  double height; /* the least, of all rows and the space between them */
} Arrangement;

/* The least height of a row: that of its tallest panel. */
static double
measure_row (const LoweringChart *self, const PsCanvas *canvas, const Arrangement *grid, guint row)
{
  PsCanvas dry = ps_canvas_dry (canvas);
  double height = 0;

  for (guint i = row * grid->n_columns; i < MIN ((row + 1) * grid->n_columns, self->panels->len);
       i++)
    {
      const Panel *panel = &g_array_index (self->panels, Panel, i);
      const double words = draw_panel_words (panel, &dry, (PsRect){ 0, 0, grid->width });

      height = MAX (height, words + panel->least_em * canvas->em);
    }

  return height;
}

static Arrangement
arrange (const LoweringChart *self, const PsCanvas *canvas, double width)
{
  const double space = SPACE_EM * canvas->em;
  const guint most = MAX ((guint) ((width + space) / (MIN_PANEL_WIDTH_EM * canvas->em + space)), 1);
  Arrangement grid = { .n_rows = ps_ceil_div (self->panels->len, most) };

  grid.n_columns = ps_ceil_div (self->panels->len, grid.n_rows);
  grid.width = (width + space) / grid.n_columns - space;
  for (guint row = 0; row < grid.n_rows; row++)
    grid.height += measure_row (self, canvas, &grid, row) + (row > 0 ? space : 0);

  return grid;
}

static void
lowering_measure (PsChart *chart, PsCanvas *canvas, double width, double *minimum, double *natural)
{
  const Arrangement grid = arrange ((LoweringChart *) chart, canvas, width);

  *minimum = grid.height;
  *natural = grid.height + grid.n_rows * SPARE_EM * canvas->em;
}

static void
lowering_draw (PsChart *chart, PsCanvas *canvas)
{
  const LoweringChart *self = (LoweringChart *) chart;
  const Arrangement grid = arrange (self, canvas, chart->body.width);
  const double space = SPACE_EM * canvas->em;
  const double spare = (chart->body.height - grid.height) / grid.n_rows;
  PsCanvas dry = ps_canvas_dry (canvas);
  PsRect box = { 0, chart->body.y - space, grid.width, 0 };

  for (guint i = 0; i < self->panels->len; i++)
    {
      const Panel *panel = &g_array_index (self->panels, Panel, i);

      box.x = floor (chart->body.x + i % grid.n_columns * (grid.width + space));
      if (i % grid.n_columns == 0)
        {
          box.y = floor (box.y + box.height + space);
          box.height = measure_row (self, canvas, &grid, i / grid.n_columns) + spare;
        }

      const double words = ceil (draw_panel_words (panel, canvas, box));

      panel->chart->canvas = dry;
      panel->chart->body = (PsRect){ box.x, box.y + words, box.width, MAX (box.height - words, 1) };
      if (panel->chart->class->layout != NULL)
        panel->chart->class->layout (panel->chart, &dry);
      panel->chart->class->draw (panel->chart, canvas);
    }
}

static void
clear_panel (gpointer data)
{
  Panel *panel = data;

  ps_chart_unref (panel->chart);
  g_free (panel->title);
  g_free (panel->note);
}

static void
lowering_clear (PsChart *chart)
{
  g_array_unref (((LoweringChart *) chart)->panels);
}

static const PsChartClass lowering_class = {
  .measure = lowering_measure,
  .draw = lowering_draw,
  .clear = lowering_clear,
};

PsChart *
ps_lowering_chart_new (const PsPlan *plan, PsPassId pass)
{
  LoweringChart *self = ps_chart_new (&lowering_class, sizeof (LoweringChart), plan);
  const guint n_steps = plan->recipe.n_steps;
  GString *description = g_string_new (NULL);

  self->panels = g_array_new (FALSE, FALSE, sizeof (Panel));
  g_array_set_clear_func (self->panels, clear_panel);
  for (guint i = 0; i < n_steps; i++)
    add_recipe_step (self, &plan->passes[pass], pass == PS_PASS_FWD ? i : n_steps - 1 - i);

  for (guint i = 0; i < self->panels->len; i++)
    {
      const Panel *panel = &g_array_index (self->panels, Panel, i);
      g_autofree char *line = ps_chart_title_in (panel->title, panel->note);

      g_string_append_printf (description, "%s%s", i > 0 ? "\n" : "", line);
    }
  self->chart.title = ps_chart_title_in (ps_name_pass (pass), _ ("Lowering"));
  self->chart.description = g_string_free (description, FALSE);

  return &self->chart;
}
