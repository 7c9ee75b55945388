#include "config.h"

#include "app/ui/summary/ps-summary.h"

#include "app/ui/summary/ps-figure-strip.h"
#include "app/ui/summary/ps-figure.h"
#include "app/ui/widgets/ps-ui.h"
#include "app/words/ps-compare-words.h"
#include "app/words/ps-glossary.h"
#include "app/words/ps-timing-words.h"
#include "app/words/ps-wording.h"

#include <glib/gi18n-lib.h>

static const struct
{
  const char *name; /* of the widget */
  const char *title;
  const char *view;
  PsQuantity quantity;
  PsGlossaryId term;
  guint rank; /* in a narrow strip, the lowest give way */
} quantities[] = {
  { "planner-cycles", N_ ("Planner cycles"), "search", PS_QUANTITY_PLANNER_CYCLES,
    PS_GLOSSARY_PLANNER_ESTIMATE, 4 },
  { "vertex-cycles", N_ ("Slowest vertex"), "cycles", PS_QUANTITY_MAX_VERTEX_CYCLES,
    PS_GLOSSARY_VERTEX_CYCLES, 1 },
  { "simulated-cycles", N_ ("Simulated cycles"), "cycles", PS_QUANTITY_SIMULATED_CYCLES,
    PS_GLOSSARY_SIMULATED_CYCLES, 6 },
  { "lower-bound", N_ ("Lower bound"), "cycles", PS_QUANTITY_LOWER_BOUND, PS_GLOSSARY_LOWER_BOUND,
    0 },
  { "tiles-used", N_ ("Tiles used"), "tiles", PS_QUANTITY_TILES_USED, PS_GLOSSARY_TILE, 2 },
  { "fullest-tile", N_ ("Fullest tile"), "tiles", PS_QUANTITY_FULLEST_TILE_BYTES,
    PS_GLOSSARY_TILE_MEMORY, 3 },
};

#define VALUES_RANK 5

struct _PsSummary
{
  AdwBin parent_instance;

  PsFigureStrip *strip;
  PsFigure *figures[G_N_ELEMENTS (quantities)];
  PsFigure *values;

  PsSession *session;
};

G_DEFINE_FINAL_TYPE (PsSummary, ps_summary, ADW_TYPE_BIN)

static char *
describe_kind (const PsTiming *timing, PsPassId pass, PsQuantity quantity)
{
  const PsMemory *memory = &timing->passes[pass].memory;
  PsFigureKind kind;

  if (quantity == PS_QUANTITY_SIMULATED_CYCLES && timing->passes[pass].uncalibrated != 0)
    return g_strdup (_ ("Modelled, uncalibrated"));
  if (ps_quantity_get_figure_kind (quantity, &kind))
    return g_strdup (ps_name_figure_kind (kind));

  /* A tile's figure leaves the reserve out, so its capacity must too. */
  guint64 usable_bytes =
      memory->capacity_bytes - MIN (memory->reserve_bytes, memory->capacity_bytes);

  /* Translators: under a figure, the whole of which it is a part, as in "of 1,472". */
  return g_strdup_printf (_ ("of %s"), quantity == PS_QUANTITY_TILES_USED
                                           ? ps_word_count (timing->n_tiles).str
                                           : ps_word_bytes (usable_bytes).str);
}

static void
show_quantity (PsSummary *self, const PsTiming *timing, guint index)
{
  const PsTiming *baseline = ps_session_get_baseline (self->session);
  PsPassId pass = ps_session_get_pass (self->session);
  PsMethod method = timing->plan->passes[pass].method;
  PsQuantity quantity = quantities[index].quantity;
  guint64 now = ps_timing_get_quantity (timing, pass, quantity);
  PsFigureChange change = { baseline != NULL ? ps_timing_get_quantity (baseline, pass, quantity)
                                             : 0,
                            now };
  g_autofree char *value = ps_quantity_format (quantity, now);
  g_autofree char *percent = ps_figure_change_format (change);
  g_autofree char *kind = describe_kind (timing, pass, quantity);
  PsFigureText text = { _ (quantities[index].title), value, NULL, kind,
                        ps_glossary_get_definition (quantities[index].term) };

  if (method != PS_METHOD_POOLING
      && (quantity == PS_QUANTITY_PLANNER_CYCLES || quantity == PS_QUANTITY_MAX_VERTEX_CYCLES))
    {
      text.value = "—";
      text.detail = ps_name_method (method);
      text.definition = ps_purpose_method (method);
    }
  else if (change.before != 0 && change.before != now)
    {
      text.change = percent;
      if (quantity != PS_QUANTITY_TILES_USED)
        text.change_class = now < change.before ? "success" : "warning";
    }

  if (quantity == PS_QUANTITY_FULLEST_TILE_BYTES
      && timing->passes[pass].memory.n_overfull_tiles > 0)
    text.value_class = "error";
  ps_figure_show (self->figures[index], &text);
}

static void
show_values (PsSummary *self)
{
  const PsRun *run = ps_session_get_run (self->session);
  const GError *error = ps_session_get_run_error (self->session);
  PsWord progress = ps_word_percent (ps_session_get_run_progress (self->session));
  PsFigureText text = { _ ("Values"), "…", NULL, _ ("Checking"),
                        _ ("The plan is run on simulated tiles, and its results are compared with "
                           "a plain pool in double precision.") };

  if (run != NULL && run->passed)
    {
      const PsVerdict *verdict = &run->verdicts[ps_session_get_pass (self->session)];

      text.value = _ ("Verified");
      text.value_class = verdict->n_saturated > 0 ? "warning" : "success";
      if (verdict->n_saturated > 0)
        text.detail = _ ("But saturated");
      else
        text.detail = verdict->is_exact ? _ ("Exact") : _ ("Within rounding");
    }
  else if (run != NULL)
    {
      text.value = _ ("Wrong");
      text.value_class = "error";
      text.detail = ps_name_pass (run->verdicts[PS_PASS_FWD].passed ? PS_PASS_BWD : PS_PASS_FWD);
    }
  else if (error != NULL || ps_session_get_run_state (self->session) == PS_RUN_STOPPED)
    {
      text.value = "—";
      text.detail = _ ("Not checked");
      if (error != NULL)
        text.definition = error->message;
    }
  else if (ps_session_get_run_progress (self->session) > 0)
    text.value = progress.str;

  ps_figure_show (self->values, &text);
}

static void
show_quantities (PsSummary *self)
{
  const PsTiming *timing = ps_session_get_timing (self->session);

  for (guint i = 0; i < G_N_ELEMENTS (quantities); i++)
    if (timing != NULL)
      show_quantity (self, timing, i);
    else
      ps_figure_show (self->figures[i],
                      &(PsFigureText){ _ (quantities[i].title), "…", NULL, "", "" });
  show_values (self);
}

static PsFigure *
add_figure (PsSummary *self, const char *name, const char *view, guint rank)
{
  GtkWidget *figure = ps_figure_new (name, view);

  ps_figure_strip_append (self->strip, figure, rank);
  return PS_FIGURE (figure);
}

static void
ps_summary_finalize (GObject *object)
{
  PsSummary *self = PS_SUMMARY (object);

  g_clear_object (&self->session);

  G_OBJECT_CLASS (ps_summary_parent_class)->finalize (object);
}

static void
ps_summary_class_init (PsSummaryClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ps_summary_finalize;

  g_type_ensure (PS_TYPE_FIGURE_STRIP);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               PS_RESOURCE_PATH "/summary/ps-summary.ui");
  gtk_widget_class_bind_template_child (widget_class, PsSummary, strip);
}

static void
ps_summary_init (PsSummary *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
ps_summary_new (PsSession *session)
{
  PsSummary *self = g_object_new (PS_TYPE_SUMMARY, NULL);

  self->session = g_object_ref (session);
  for (guint i = 0; i < G_N_ELEMENTS (quantities); i++)
    self->figures[i] =
        add_figure (self, quantities[i].name, quantities[i].view, quantities[i].rank);
  self->values = add_figure (self, "values", "verify", VALUES_RANK);

  ps_ui_follow (self, session, "plan-changed", G_CALLBACK (show_quantities));
  ps_ui_follow (self, session, "scope-changed", G_CALLBACK (show_quantities));
  ps_ui_follow (self, session, "baseline-changed", G_CALLBACK (show_quantities));
  ps_ui_follow (self, session, "run-changed", G_CALLBACK (show_values));
  ps_ui_follow (self, session, "run-progress", G_CALLBACK (show_values));
  show_quantities (self);
  return GTK_WIDGET (self);
}
