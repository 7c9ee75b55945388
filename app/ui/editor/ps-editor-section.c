#include "config.h"

#include "app/ui/editor/ps-editor-section.h"

#include "app/ui/widgets/ps-ui.h"

struct _PsEditorSection
{
  GtkBox parent_instance;

  GtkToggleButton *header;
  GtkLabel *title;
  GtkLabel *badge;
  GtkBox *rows;
};

#define PROP_TITLE 1

static GtkBuildableIface *parent_buildable;

static void
add_child (GtkBuildable *buildable, GtkBuilder *builder, GObject *child, const char *type)
{
  PsEditorSection *self = PS_EDITOR_SECTION (buildable);

  if (self->rows != NULL)
    ps_editor_section_append (self, GTK_WIDGET (child));
  else
    parent_buildable->add_child (buildable, builder, child, type);
}

static void
buildable_init (GtkBuildableIface *iface)
{
  parent_buildable = g_type_interface_peek_parent (iface);
  iface->add_child = add_child;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (PsEditorSection, ps_editor_section, GTK_TYPE_BOX,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_BUILDABLE, buildable_init));

void
ps_editor_section_append (PsEditorSection *self, GtkWidget *row)
{
  gtk_box_append (self->rows, row);
}

void
ps_editor_section_set_badge (PsEditorSection *self, const char *badge)
{
  if (!g_str_equal (badge, gtk_label_get_text (self->badge)))
    gtk_label_set_text (self->badge, badge);
}

static void
expand (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_toggle_button_set_active (PS_EDITOR_SECTION (widget)->header, TRUE);
}

static void
ps_editor_section_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  PsEditorSection *self = PS_EDITOR_SECTION (object);

  g_assert (id == PROP_TITLE);

  gtk_label_set_text (self->title, g_value_get_string (value));
  ps_ui_set_accessible_name (self->header, g_value_get_string (value));
}

static void
ps_editor_section_class_init (PsEditorSectionClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->set_property = ps_editor_section_set_property;
  g_object_class_install_property (
      G_OBJECT_CLASS (klass), PROP_TITLE,
      g_param_spec_string ("title", NULL, NULL, NULL, G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
  gtk_widget_class_install_action (widget_class, "section.expand", NULL, expand);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               PS_RESOURCE_PATH "/editor/ps-editor-section.ui");
  gtk_widget_class_bind_template_child (widget_class, PsEditorSection, header);
  gtk_widget_class_bind_template_child (widget_class, PsEditorSection, title);
  gtk_widget_class_bind_template_child (widget_class, PsEditorSection, badge);
  gtk_widget_class_bind_template_child (widget_class, PsEditorSection, rows);
}

static void
ps_editor_section_init (PsEditorSection *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
