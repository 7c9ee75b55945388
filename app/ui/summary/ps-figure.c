#include "config.h"

#include "app/ui/summary/ps-figure.h"

#include "app/ui/widgets/ps-ui.h"
#include "app/ui/widgets/ps-view.h"

struct _PsFigure
{
  GtkButton parent_instance;

  GtkLabel *title;
  GtkLabel *value;
  GtkLabel *change;
  GtkLabel *detail;
};

G_DEFINE_FINAL_TYPE (PsFigure, ps_figure, GTK_TYPE_BUTTON)

static void
show_text (GtkLabel *label, const char *text, const char *css_class)
{
  static const char *const colors[] = { "success", "warning", "error" };

  if (g_strcmp0 (text, gtk_label_get_text (label)) != 0)
    gtk_label_set_text (label, text);
  for (gsize i = 0; i < G_N_ELEMENTS (colors); i++)
    ps_ui_set_class (label, colors[i], g_strcmp0 (colors[i], css_class) == 0);
}

void
ps_figure_show (PsFigure *self, const PsFigureText *text)
{
  g_autofree char *name = g_strjoin (", ", text->title, text->value, text->detail, NULL);
  g_autofree char *tooltip = g_strconcat (name, "\n\n", text->definition, NULL);

  show_text (self->title, text->title, NULL);
  show_text (self->value, text->value, text->value_class);
  show_text (self->change, text->change != NULL ? text->change : "", text->change_class);
  show_text (self->detail, text->detail, NULL);
  ps_ui_set_accessible_name (self, name);
  ps_widget_update_tooltip (self, tooltip);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  text->definition, -1);
}

static void
ps_figure_class_init (PsFigureClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               PS_RESOURCE_PATH "/summary/ps-figure.ui");
  gtk_widget_class_bind_template_child (widget_class, PsFigure, title);
  gtk_widget_class_bind_template_child (widget_class, PsFigure, value);
  gtk_widget_class_bind_template_child (widget_class, PsFigure, change);
  gtk_widget_class_bind_template_child (widget_class, PsFigure, detail);
}

static void
ps_figure_init (PsFigure *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
ps_figure_new (const char *name, const char *view_id)
{
  return g_object_new (PS_TYPE_FIGURE, "name", name, "hexpand", TRUE, "action-target",
                       g_variant_new_string (view_id), "action-name", "win.view", NULL);
}
