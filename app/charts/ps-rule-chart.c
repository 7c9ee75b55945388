/* A lowering rule as a picture: the tensor before and after, cut into tinted pieces that show what
 * moves where. It draws what the decision recorded and judges nothing itself. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/charts/toolkit/ps-chart-private.h"
#include "app/charts/toolkit/ps-solid.h"
#include "app/words/ps-wording.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define MAX_PIECES 4
#define ARROW_EM 3.0

typedef struct
{
  PsChart chart;
  guint n_solids;
  PsSolid solids[2];
  char *captions[2];
} RuleChart;

/* Shows `factor` pieces along one cut moving to another. */
static void
sketch_move (RuleChart *self, PsSolidCut from, PsSolidCut to, guint64 factor)
{
  for (guint i = 0; i < 2; i++)
    {
      self->solids[i].cut = i == 0 ? from : to;
      self->solids[i].n_pieces = self->solids[i].n_tints = CLAMP (factor, 1, MAX_PIECES);
    }
}

static void
sketch_flatten (RuleChart *self, const PsDecision *decision)
{
  guint last = decision->before.n_dims - 1;
  PsSolidCut from = decision->after.field[last] < decision->before.field[last]
                        ? PS_SOLID_CUT_COLUMNS
                    : decision->after.batch < decision->before.batch ? PS_SOLID_CUT_BATCH
                                                                     : PS_SOLID_CUT_ROWS;

  sketch_move (self, from, PS_SOLID_CUT_CHANNELS,
               decision->after.channels / decision->before.channels);
  /* Neighbouring positions part ways, so the pattern repeats along the field. */
  if (from != PS_SOLID_CUT_BATCH)
    self->solids[0].n_pieces *= 2;
}

/* For a rule that changes something other than the shape. Takes the captions. */
static void
recaption (RuleChart *self, char *before, char *after)
{
  for (guint i = 0; i < 2; i++)
    {
      g_free (self->captions[i]);
      self->captions[i] = i == 0 ? before : after;
      self->solids[i].has_sizes = FALSE;
    }
}

static char *
name_groups (guint64 n_channels)
{
  return g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "Groups of %s channel", "Groups of %s channels", n_channels),
      ps_word_count (n_channels).str);
}

static void
sketch_grouped_width (RuleChart *self, const PsDecision *decision)
{
  const PsCondition *groups = NULL;

  for (guint i = 0; i < decision->n_conditions; i++)
    if (decision->conditions[i].id == PS_CONDITION_BELOW_PREFERRED)
      groups = &decision->conditions[i];

  if (groups == NULL)
    {
      self->n_solids = 1;
      return;
    }

  guint64 n_wide = CLAMP (decision->before.channels / groups->b, 1, 2);

  sketch_move (self, PS_SOLID_CUT_CHANNELS, PS_SOLID_CUT_CHANNELS, n_wide);
  self->solids[0].n_pieces *= CLAMP (groups->b / MAX (groups->a, 1), 2, MAX_PIECES);
  self->solids[0].n_tints = MAX_PIECES;
  recaption (self, name_groups (groups->a), name_groups (groups->b));
}

static void
sketch_rule (RuleChart *self, const PsDecision *decision)
{
  const PsShape *before = &decision->before;
  guint last = before->n_dims - 1;
  guint64 widening = decision->after.field[last] / MAX (before->field[last], 1);
  PsSolid *after = &self->solids[1];

  switch (decision->rule)
    {
    case PS_RULE_WHOLE_FIELD:
      sketch_move (self, PS_SOLID_CUT_CHANNELS, PS_SOLID_CUT_CHANNELS, before->channels);
      break;
    case PS_RULE_GATHER_BATCH:
      sketch_move (self, PS_SOLID_CUT_BATCH, PS_SOLID_CUT_CHANNELS, before->batch);
      break;
    case PS_RULE_GATHER_ROWS:
      sketch_move (self, PS_SOLID_CUT_ROWS, PS_SOLID_CUT_COLUMNS, widening);
      break;
    case PS_RULE_GATHER_CHANNELS:
      sketch_move (self, PS_SOLID_CUT_CHANNELS, PS_SOLID_CUT_COLUMNS, widening);
      break;
    case PS_RULE_FLATTEN:
      sketch_flatten (self, decision);
      break;
    case PS_RULE_GROUPED_WIDTH:
      sketch_grouped_width (self, decision);
      break;
    case PS_RULE_PAD_CHANNELS:
      after->has_zeros = TRUE;
      break;
    case PS_RULE_FLOAT_PARTIALS:
      after->first_tint = 2;
      recaption (self, g_strdup (_ ("Half values")), g_strdup (_ ("Summed in float")));
      break;
    case PS_RULE_SCALED_GRADIENT:
      after->first_tint = 2;
      recaption (self, g_strdup (_ ("The gradient")),
                 g_strdup (_ ("Divided by the number of ties")));
      break;
    case PS_RULE_CONVOLUTION:
      sketch_move (self, PS_SOLID_CUT_NONE, PS_SOLID_CUT_CHANNELS, before->channels);
      self->solids[0].n_tints = 1;
      recaption (self, g_strdup (_ ("A pool")), g_strdup (_ ("A convolution for each channel")));
      break;
    case PS_RULE_ZERO_OUTPUT:
      after->has_border = TRUE;
      recaption (self, g_strdup (_ ("The output")), g_strdup (_ ("Zero where no vertex writes")));
      break;
    case PS_RULE_SELECTIVE_SCALING:
      after->has_border = TRUE;
      recaption (self, g_strdup (_ ("Sums")), g_strdup (_ ("Each divided by its own count")));
      break;
    }
}

static double
draw_caption (const RuleChart *self, PsCanvas *canvas, guint index, PsRect half)
{
  PsTextStyle style = { PS_SMALL_TEXT, .bold = TRUE, .xalign = 0.5, .max_width = half.width,
                        .wrap = TRUE };

  return ps_canvas_text (canvas, half.x + half.width / 2, ps_rect_bottom (half),
                         self->captions[index], style)
      .height;
}

static double
half_width (const RuleChart *self, const PsCanvas *canvas, double width)
{
  double half = self->n_solids == 1 ? width : (width - ARROW_EM * canvas->em) / 2;

  return CLAMP (half, 1, 24 * canvas->em);
}

static double
measure_captions (const RuleChart *self, const PsCanvas *canvas, double width)
{
  PsCanvas dry = ps_canvas_dry (canvas);
  double height = 0;

  for (guint i = 0; i < self->n_solids; i++)
    height = MAX (height,
                  draw_caption (self, &dry, i, (PsRect){ 0, 0, half_width (self, canvas, width) }));

  return ceil (height);
}

static void
rule_measure (PsChart *chart, PsCanvas *canvas, double width, double *minimum, double *natural)
{
  double captions = measure_captions ((RuleChart *) chart, canvas, width);

  *minimum = captions + 5 * canvas->em;
  *natural = captions + 8.5 * canvas->em;
}

/* One scale for both solids, so that their sizes compare. */
static double
fit_scale (const RuleChart *self, const PsCanvas *canvas, PsRect half, gboolean named,
           double *tallest)
{
  double scale = 4 * canvas->em;

  *tallest = 0;
  for (guint i = 0; i < self->n_solids; i++)
    {
      PsSolidMargins margins = ps_solid_get_margins (&self->solids[i], canvas, named);
      double width;
      double height;

      ps_solid_get_extent (&self->solids[i], &width, &height);
      scale = MIN (scale, (half.width - margins.left - margins.right) / width);
      scale = MIN (scale, (half.height - margins.below - 0.3 * canvas->em) / height);
      *tallest = MAX (*tallest, height);
    }

  scale = MAX (scale, 0.1);
  *tallest *= scale;

  return scale;
}

static void
rule_draw (PsChart *chart, PsCanvas *canvas)
{
  RuleChart *self = (RuleChart *) chart;
  PsRect body = chart->body;
  double arrow = ARROW_EM * canvas->em;
  PsRect half = { 0, body.y, half_width (self, canvas, body.width),
                  MIN (body.height - measure_captions (self, canvas, body.width),
                       16 * canvas->em) };
  gboolean named = half.width >= 15 * canvas->em;
  double tallest;
  double scale = fit_scale (self, canvas, half, named, &tallest);

  /* In a tall place, the solids keep to the middle. */
  half.height = MIN (half.height, tallest + 3 * canvas->em);
  half.y += (body.height - half.height - measure_captions (self, canvas, body.width)) / 2;
  half.x = body.x + (body.width - self->n_solids * (half.width + arrow) + arrow) / 2;
  for (guint i = 0; i < self->n_solids; i++)
    {
      PsSolidMargins margins = ps_solid_get_margins (&self->solids[i], canvas, named);
      double floor_y = ps_rect_bottom (half) - margins.below - 0.2 * canvas->em;
      double width;
      double height;

      ps_solid_get_extent (&self->solids[i], &width, &height);

      double x = half.x + (half.width - scale * width + margins.left - margins.right) / 2;

      ps_solid_draw (&self->solids[i], canvas, ps_canvas_snap (canvas, x) + 0.5,
                     ps_canvas_snap (canvas, floor_y) - 0.5, scale, named);
      draw_caption (self, canvas, i, half);
      if (i > 0)
        ps_canvas_arrow (canvas, half.x - 0.8 * arrow, half.x - 0.2 * arrow, floor_y - tallest / 2,
                         canvas->palette.muted);
      half.x += half.width + arrow;
    }
}

static void
rule_clear (PsChart *chart)
{
  g_free (((RuleChart *) chart)->captions[0]);
  g_free (((RuleChart *) chart)->captions[1]);
}

static const PsChartClass rule_class = {
  .measure = rule_measure,
  .draw = rule_draw,
  .clear = rule_clear,
};

PsChart *
ps_shapes_chart_new (const PsPlan *plan, const PsShape *before, const PsShape *after)
{
  RuleChart *self = ps_chart_new (&rule_class, sizeof (RuleChart), plan);

  self->n_solids = 2;
  for (guint i = 0; i < 2; i++)
    {
      const PsShape *shape = i == 0 ? before : after;

      self->solids[i] = (PsSolid){ *shape, .has_sizes = TRUE };
      self->captions[i] = g_strdup (ps_word_shape (shape).str);
    }
  self->chart.title = g_strdup_printf ("%s → %s", self->captions[0], self->captions[1]);
  self->chart.description = g_strdup (self->chart.title);

  return &self->chart;
}

PsChart *
ps_rule_chart_new (const PsPlan *plan, const PsDecision *decision)
{
  RuleChart *self = (RuleChart *) ps_shapes_chart_new (plan, &decision->before, &decision->after);

  if (decision->applied)
    sketch_rule (self, decision);
  else
    {
      self->n_solids = 1;
      self->solids[0].is_grey = TRUE;
    }

  g_free (self->chart.title);
  g_free (self->chart.description);
  self->chart.title = g_strdup (ps_name_rule (decision->rule));
  self->chart.description = ps_describe_decision (decision);

  return &self->chart;
}
