#include "config.h"

#include "app/ui/editor/ps-editor.h"

#include "app/ui/editor/ps-editor-section.h"
#include "app/ui/editor/ps-field-row.h"
#include "app/ui/editor/ps-pin-row.h"
#include "app/ui/widgets/ps-recipe-editor.h"
#include "app/ui/widgets/ps-ui.h"
#include "app/words/ps-wording.h"
#include "engine/ps-error.h"

#include <glib/gi18n-lib.h>

struct _PsEditor
{
  AdwBin parent_instance;

  GtkWidget *form;
  GtkBox *dim_names;
  GtkLabel *output;
  PsEditorSection *recipe_section;
  PsEditorSection *model_section;
  PsEditorSection *pins_section;
  GtkLabel *pin_reason;

  PsSession *session;
  guint n_named_dims;
  gboolean had_recipe;
};

G_DEFINE_FINAL_TYPE (PsEditor, ps_editor, ADW_TYPE_BIN)

static void
change_dims (GtkWidget *widget, const char *action, GVariant *parameter)
{
  PsEditor *self = PS_EDITOR (widget);
  PsProblem problem = *ps_session_get_problem (self->session);

  ps_problem_set_n_dims (&problem, g_str_equal (action, "editor.add-dimension")
                                       ? problem.n_dims + 1
                                       : problem.n_dims - 1);
  ps_session_set_problem (self->session, &problem);
}

static void
show_dims (PsEditor *self, guint n_dims)
{
  if (n_dims == self->n_named_dims)
    return;

  self->n_named_dims = n_dims;
  ps_ui_clear_box (self->dim_names);
  for (guint dim = 0; dim < n_dims; dim++)
    gtk_box_append (self->dim_names,
                    g_object_new (GTK_TYPE_LABEL, "label", ps_word_dim ((int) dim, n_dims).str,
                                  "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 1, NULL));
  ps_ui_set_class (self->form, "many-dims", n_dims > 2);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "editor.add-dimension", n_dims < PS_MAX_DIMS);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "editor.remove-dimension", n_dims > 1);
}

static guint
count_changed_fields (GtkWidget *section, const PsProblem *problem)
{
  guint n_changed = 0;

  for (GtkWidget *row = section; row != NULL; row = ps_ui_walk (section, row))
    if (PS_IS_FIELD_ROW (row))
      n_changed += !ps_problem_is_default (problem, ps_field_row_get_key (PS_FIELD_ROW (row)));
  return n_changed;
}

static guint
count_pins (const PsProblem *problem)
{
  guint n_pins = 0;

  for (guint role = 0; role < PS_N_ROLES; role++)
    n_pins += problem->pins[role].is_set;
  return n_pins;
}

static void
show_badge (PsEditor *self, PsEditorSection *section, const PsProblem *problem)
{
  guint n = count_changed_fields (GTK_WIDGET (section), problem);
  /* Translators: how many settings differ from their defaults. */
  PsWord badge = ps_word_printf (ngettext ("%u set", "%u set", n), n);

  if (section == self->pins_section)
    {
      n = count_pins (problem);
      badge = ps_word_printf (ngettext ("%u pinned", "%u pinned", n), n);
    }
  else if (section == self->recipe_section)
    {
      n = problem->recipe.n_steps;
      badge = ps_word_printf (ngettext ("%u step", "%u steps", n), n);
    }

  ps_editor_section_set_badge (section, n > 0 ? badge.str : "");
}

static void
on_problem_changed (PsEditor *self)
{
  const PsProblem *problem = ps_session_get_problem (self->session);
  gboolean has_recipe = problem->recipe.n_steps > 0;
  PsField culprit;

  show_dims (self, problem->n_dims);

  /* A recipe has its pins in its text. */
  gtk_widget_set_visible (GTK_WIDGET (self->pins_section), !has_recipe);
  if (has_recipe && !self->had_recipe)
    gtk_widget_activate_action (GTK_WIDGET (self->recipe_section), "section.expand", NULL);
  self->had_recipe = has_recipe;

  if (!ps_session_get_error_field (self->session, &culprit))
    {
      PsShape output = ps_problem_output_shape (problem);

      gtk_label_set_text (self->output, ps_word_shape (&output).str);
    }
  else
    gtk_label_set_text (self->output, "—");

  for (GtkWidget *child = gtk_widget_get_first_child (self->form); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (PS_IS_EDITOR_SECTION (child))
      show_badge (self, PS_EDITOR_SECTION (child), problem);
}

/* Only the planner can judge a pin, so this error comes later than a field's. */
static void
show_pin_error (PsEditor *self)
{
  const GError *error = ps_session_get_error (self->session);
  gboolean at_fault = g_error_matches (error, PS_ERROR, PS_ERROR_NO_PLAN)
                      && count_pins (ps_session_get_problem (self->session)) > 0;

  gtk_widget_set_visible (GTK_WIDGET (self->pin_reason), at_fault);
  if (at_fault)
    {
      gtk_label_set_text (self->pin_reason, error->message);
      gtk_widget_activate_action (GTK_WIDGET (self->pins_section), "section.expand", NULL);
    }
}

static void
add_model_rows (PsEditor *self)
{
  for (guint i = 0; i < PS_N_CONSTANTS; i++)
    {
      const PsConstantInfo *info = ps_constant_get_info (i);

      ps_editor_section_append (self->model_section,
                                g_object_new (PS_TYPE_FIELD_ROW, "key", info->key, "tooltip-text",
                                              _ (info->description), NULL));
    }
}

static void
ps_editor_finalize (GObject *object)
{
  PsEditor *self = PS_EDITOR (object);

  g_clear_object (&self->session);

  G_OBJECT_CLASS (ps_editor_parent_class)->finalize (object);
}

static void
ps_editor_class_init (PsEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ps_editor_finalize;
  gtk_widget_class_install_action (widget_class, "editor.add-dimension", NULL, change_dims);
  gtk_widget_class_install_action (widget_class, "editor.remove-dimension", NULL, change_dims);

  g_type_ensure (PS_TYPE_EDITOR_SECTION);
  g_type_ensure (PS_TYPE_FIELD_ROW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               PS_RESOURCE_PATH "/editor/ps-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, PsEditor, form);
  gtk_widget_class_bind_template_child (widget_class, PsEditor, dim_names);
  gtk_widget_class_bind_template_child (widget_class, PsEditor, output);
  gtk_widget_class_bind_template_child (widget_class, PsEditor, recipe_section);
  gtk_widget_class_bind_template_child (widget_class, PsEditor, model_section);
  gtk_widget_class_bind_template_child (widget_class, PsEditor, pins_section);
}

static void
ps_editor_init (PsEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
ps_editor_new (PsSession *session)
{
  PsEditor *self = g_object_new (PS_TYPE_EDITOR, NULL);

  self->session = g_object_ref (session);
  add_model_rows (self);
  ps_editor_section_append (self->recipe_section, ps_recipe_editor_new (session));
  for (GtkWidget *row = self->form; row != NULL; row = ps_ui_walk (self->form, row))
    if (PS_IS_FIELD_ROW (row))
      ps_field_row_bind (PS_FIELD_ROW (row), session);

  self->pin_reason = GTK_LABEL (ps_ui_paragraph_new ("", "reason"));
  ps_editor_section_append (self->pins_section, GTK_WIDGET (self->pin_reason));
  for (guint role = 0; role < PS_N_ROLES; role++)
    ps_editor_section_append (self->pins_section, ps_pin_row_new (session, role));

  ps_ui_follow (self, session, "problem-changed", G_CALLBACK (on_problem_changed));
  ps_ui_follow (self, session, "state-changed", G_CALLBACK (show_pin_error));
  on_problem_changed (self);
  show_pin_error (self);
  return GTK_WIDGET (self);
}
