/* A form for any partition. It says, as the user types, what the partition costs and why the
 * planner passed it over, and pins it if it is legal. */

#include "config.h"

#include "app/ui/views/ps-view-actions.h"
#include "app/ui/views/search/ps-search-panels.h"
#include "app/ui/widgets/ps-ui.h"
#include "app/words/ps-glossary.h"
#include "app/words/ps-wording.h"
#include "sim/analysis/ps-trials.h"

#include <glib/gi18n.h>

/* Row 0 is the channel group, and row 1 + s is split s. */
#define N_ROWS (1 + PS_MAX_SPLITS)

struct _PsPartitionPanel
{
  PsView parent_instance;

  GtkGrid *form;
  GtkCheckButton *wide;
  GtkLabel *cost;
  GtkLabel *verdict;
  GtkWidget *unpin;
  GtkWidget *compare;
  GtkLabel *labels[N_ROWS];
  GtkSpinButton *spins[N_ROWS];

  PsPartition partition;
  gboolean is_given; /* the partition is newer than the form */
  PsJob *compare_job;
};

G_DEFINE_FINAL_TYPE (PsPartitionPanel, ps_partition_panel, PS_TYPE_VIEW)

static guint64 *
get_row_value (PsPartition *partition, guint row)
{
  guint64 *values[] = { &partition->chans_per_group, &partition->chan_groups, &partition->batch };

  return row < G_N_ELEMENTS (values) ? values[row] : &partition->field[row - 1 - PS_SPLIT_FIELD];
}

static void
write_form (PsPartitionPanel *self, const PsStage *stage)
{
  guint n_dims = stage->view.params.n_dims;
  guint grain = ps_dtype_grain (stage->space.dtype);

  gtk_spin_button_set_range (self->spins[0], grain, PS_MAX_SIZE);
  gtk_spin_button_set_increments (self->spins[0], grain, 4 * grain);
  gtk_check_button_set_active (self->wide, self->partition.use_grouped_width);

  for (guint row = 0; row < N_ROWS; row++)
    {
      gboolean exists = row < 1 + PS_SPLIT_FIELD + n_dims;

      gtk_widget_set_visible (GTK_WIDGET (self->labels[row]), exists);
      gtk_widget_set_visible (GTK_WIDGET (self->spins[row]), exists);
      if (exists)
        gtk_spin_button_set_value (self->spins[row], *get_row_value (&self->partition, row));
      if (exists && row > 0)
        ps_label_show_text (
            self->labels[row],
            ps_word_printf (_ ("Parts of %s"), ps_word_split (row - 1, n_dims).str).str);
    }
}

static void
read_form (PsPartitionPanel *self, guint n_dims)
{
  for (guint row = 0; row < 1 + PS_SPLIT_FIELD + n_dims; row++)
    *get_row_value (&self->partition, row) = (guint64) gtk_spin_button_get_value (self->spins[row]);
  self->partition.use_grouped_width = gtk_check_button_get_active (self->wide);
}

static void
show_verdict (PsPartitionPanel *self, const PsStage *stage)
{
  guint n_dims = stage->view.params.n_dims;
  PsWhyNot why_not = ps_why_not (&stage->space, &stage->choice, &self->partition);
  gboolean is_legal = why_not.verdict != PS_WHY_NOT_ILLEGAL;
  /* A fused stage counts as pinned, but may have no pin to remove. */
  const PsPlan *plan = ps_session_get_timing (ps_view_get_session (self))->plan;
  PsProblem unpinned = ps_problem_with_pin (plan, stage, NULL);
  gboolean has_pin = !ps_problem_equal (&unpinned, &plan->problem);
  gboolean is_pinned =
      has_pin && ps_partition_equal (&self->partition, &stage->choice.chosen.partition, n_dims);
  g_autofree char *verdict = ps_describe_why_not (&why_not);
  PsWord cost = ps_word_printf ("%s", _ ("Not a legal partition"));

  if (is_legal)
    cost = ps_word_printf (_ ("%s, estimated at %s"),
                           ps_word_tiles (ps_partition_count_tiles (&self->partition, n_dims)).str,
                           ps_word_cycles (why_not.candidate.cycles).str);

  gtk_label_set_text (self->cost, cost.str);
  gtk_label_set_text (self->verdict, verdict);
  ps_ui_set_class (self->cost, "error", !is_legal);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "partition.pin", is_legal && !is_pinned);
  gtk_widget_set_visible (self->unpin, has_pin);
  gtk_widget_set_visible (self->compare, has_pin);
}

static void
ps_partition_panel_refresh (PsView *view, PsSession *session, PsViewChanges changes)
{
  PsPartitionPanel *self = PS_PARTITION_PANEL (view);
  const PsStage *stage = ps_session_get_stage (session);

  if (stage == NULL || (changes & (PS_VIEW_SCOPE | PS_VIEW_CONTROLS)) == 0)
    return;

  if (changes & PS_VIEW_SCOPE)
    self->partition = stage->choice.chosen.partition;
  if ((changes & PS_VIEW_SCOPE) || self->is_given)
    write_form (self, stage);

  self->is_given = FALSE;
  read_form (self, stage->view.params.n_dims);
  show_verdict (self, stage);
}

void
ps_partition_panel_set_partition (PsPartitionPanel *self, const PsPartition *partition)
{
  self->partition = *partition;
  self->is_given = TRUE;
  ps_view_invalidate (self, PS_VIEW_CONTROLS);
}

static void
ps_partition_panel_expire (PsView *view)
{
  ps_job_clear (&PS_PARTITION_PANEL (view)->compare_job);
}

static void
on_pin (GtkWidget *widget, const char *action, GVariant *parameter)
{
  PsSession *session = ps_view_get_session (widget);
  const PsProblem problem = ps_problem_with_pin (
      ps_session_get_plan (session), ps_session_get_stage (session),
      g_str_equal (action, "partition.pin") ? &PS_PARTITION_PANEL (widget)->partition : NULL);

  ps_session_set_problem (session, &problem);
}

static void
on_compare (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ps_compare_with_planner (ps_view_get_session (widget), &PS_PARTITION_PANEL (widget)->compare_job);
}

static void
ps_partition_panel_class_init (PsPartitionPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PS_VIEW_CLASS (klass)->refresh = ps_partition_panel_refresh;
  PS_VIEW_CLASS (klass)->expire = ps_partition_panel_expire;

  gtk_widget_class_install_action (widget_class, "partition.pin", NULL, on_pin);
  gtk_widget_class_install_action (widget_class, "partition.unpin", NULL, on_pin);
  gtk_widget_class_install_action (widget_class, "partition.compare", NULL, on_compare);

  ps_view_class_set_template (klass, "search/ps-partition-panel");
  gtk_widget_class_bind_template_child (widget_class, PsPartitionPanel, form);
  gtk_widget_class_bind_template_child (widget_class, PsPartitionPanel, wide);
  gtk_widget_class_bind_template_child (widget_class, PsPartitionPanel, cost);
  gtk_widget_class_bind_template_child (widget_class, PsPartitionPanel, verdict);
  gtk_widget_class_bind_template_child (widget_class, PsPartitionPanel, unpin);
  gtk_widget_class_bind_template_child (widget_class, PsPartitionPanel, compare);
}

static void
ps_partition_panel_init (PsPartitionPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->wide),
                               ps_glossary_get_definition (PS_GLOSSARY_VIEW));
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->cost),
                               ps_glossary_get_definition (PS_GLOSSARY_PLANNER_ESTIMATE));

  for (guint row = 0; row < N_ROWS; row++)
    {
      PsWord name = ps_word_printf ("search-form-%u", row);
      PsGlossaryId term = row == 0 ? PS_GLOSSARY_CHANNEL_GROUP : PS_GLOSSARY_PARTITION;

      self->spins[row] = GTK_SPIN_BUTTON (gtk_spin_button_new_with_range (1, PS_MAX_SIZE, 1));
      g_object_set (self->spins[row], "name", name.str, "width-chars", 4, "max-width-chars", 4,
                    NULL);
      self->labels[row] = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "wrap",
                                        TRUE, "mnemonic-widget", self->spins[row], "tooltip-text",
                                        ps_glossary_get_definition (term), NULL);
      g_signal_connect_swapped (self->spins[row], "value-changed",
                                G_CALLBACK (ps_view_controls_changed), self);
      gtk_grid_attach (self->form, GTK_WIDGET (self->labels[row]), 0, (int) row, 1, 1);
      gtk_grid_attach (self->form, GTK_WIDGET (self->spins[row]), 1, (int) row, 1, 1);
    }

  gtk_label_set_text (self->labels[0], _ ("Channels per group"));
}
