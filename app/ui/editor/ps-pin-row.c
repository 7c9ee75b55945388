#include "config.h"

#include "app/ui/editor/ps-pin-row.h"

#include "app/ui/widgets/ps-ui.h"
#include "app/words/ps-glossary.h"
#include "app/words/ps-wording.h"

#include <glib/gi18n-lib.h>

struct _PsPinRow
{
  GtkBox parent_instance;

  GtkLabel *title;
  GtkLabel *partition;
  GtkSwitch *toggle;

  PsSession *session;
  PsRole role;
};

G_DEFINE_FINAL_TYPE (PsPinRow, ps_pin_row, GTK_TYPE_BOX)

static const PsStage *
find_stage (PsPinRow *self)
{
  const PsPlan *plan = ps_session_get_plan (self->session);

  if (plan == NULL || plan->problem.recipe.n_steps > 0
      || plan->problem.n_dims != ps_session_get_problem (self->session)->n_dims)
    return NULL;
  return ps_plan_find_stage (plan, self->role);
}

static void
on_switched (PsPinRow *self)
{
  PsProblem problem = *ps_session_get_problem (self->session);
  const PsStage *stage = find_stage (self);
  PsPin *pin = &problem.pins[self->role];

  if (gtk_switch_get_active (self->toggle) == pin->is_set)
    return;

  if (pin->is_set || stage == NULL)
    *pin = (PsPin){ FALSE };
  else
    *pin = (PsPin){ TRUE, stage->choice.chosen.partition };
  ps_session_set_problem (self->session, &problem);
}

static void
update (PsPinRow *self)
{
  const PsProblem *problem = ps_session_get_problem (self->session);
  const PsPin *pin = &problem->pins[self->role];
  const PsStage *stage = find_stage (self);

  if (pin->is_set || stage != NULL)
    gtk_label_set_text (
        self->partition,
        ps_word_partition (pin->is_set ? &pin->partition : &stage->choice.chosen.partition,
                           problem->n_dims)
            .str);
  else
    gtk_label_set_text (self->partition, _ ("Not a stage of this plan"));
  gtk_switch_set_active (self->toggle, pin->is_set);
  gtk_widget_set_sensitive (GTK_WIDGET (self), pin->is_set || stage != NULL);
}

static void
ps_pin_row_finalize (GObject *object)
{
  PsPinRow *self = PS_PIN_ROW (object);

  g_clear_object (&self->session);

  G_OBJECT_CLASS (ps_pin_row_parent_class)->finalize (object);
}

static void
ps_pin_row_class_init (PsPinRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ps_pin_row_finalize;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               PS_RESOURCE_PATH "/editor/ps-pin-row.ui");
  gtk_widget_class_bind_template_child (widget_class, PsPinRow, title);
  gtk_widget_class_bind_template_child (widget_class, PsPinRow, partition);
  gtk_widget_class_bind_template_child (widget_class, PsPinRow, toggle);
  gtk_widget_class_bind_template_callback (widget_class, on_switched);
}

static void
ps_pin_row_init (PsPinRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
ps_pin_row_new (PsSession *session, PsRole role)
{
  PsPinRow *self = g_object_new (PS_TYPE_PIN_ROW, "tooltip-text",
                                 ps_glossary_get_definition (PS_GLOSSARY_PIN), NULL);
  /* Translators: %s is the name of a stage, such as "Forward". */
  g_autofree char *name = g_strdup_printf (_ ("Pin the partition: %s"), ps_name_role (role));

  self->session = g_object_ref (session);
  self->role = role;
  gtk_label_set_text (self->title, ps_name_role (role));
  ps_ui_set_accessible_name (self->toggle, name);
  ps_ui_follow (self, session, "problem-changed", G_CALLBACK (update));
  ps_ui_follow (self, session, "plan-changed", G_CALLBACK (update));
  update (self);
  return GTK_WIDGET (self);
}
