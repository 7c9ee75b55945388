#include "config.h"

#include "app/ui/window/ps-presets-popover.h"

#include "app/sources/ps-presets.h"
#include "app/ui/widgets/ps-ui.h"
#include "app/words/ps-wording.h"

struct _PsPresetsPopover
{
  GtkPopover parent_instance;

  GtkEditable *search;
  GtkListBox *list;
};

G_DEFINE_FINAL_TYPE (PsPresetsPopover, ps_presets_popover, GTK_TYPE_POPOVER)

static const PsPreset *
get_preset (GtkListBoxRow *row)
{
  return ps_presets_get (gtk_list_box_row_get_index (row));
}

static gboolean
filter_row (GtkListBoxRow *row, gpointer search)
{
  return ps_preset_matches (get_preset (row), gtk_editable_get_text (search));
}

static void
update_header (GtkListBoxRow *row, GtkListBoxRow *before, gpointer user_data)
{
  const char *group = ps_preset_get_group (get_preset (row));

  if (before != NULL && g_str_equal (group, ps_preset_get_group (get_preset (before))))
    gtk_list_box_row_set_header (row, NULL);
  else if (gtk_list_box_row_get_header (row) == NULL)
    gtk_list_box_row_set_header (row, ps_ui_paragraph_new (group, "group"));
}

static GtkWidget *
create_row (const PsPreset *preset)
{
  PsProblem problem = ps_preset_get_problem (preset);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *shape = ps_ui_paragraph_new (ps_word_problem (&problem).str, "caption");
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "tooltip-text",
                                 ps_preset_get_description (preset), NULL);

  gtk_widget_add_css_class (shape, "dim-label");
  gtk_box_append (GTK_BOX (box), ps_ui_paragraph_new (ps_preset_get_title (preset), NULL));
  gtk_box_append (GTK_BOX (box), shape);
  ps_ui_set_accessible_name (row, ps_preset_get_title (preset));
  return row;
}

static void
on_show (PsPresetsPopover *self)
{
  if (gtk_list_box_get_row_at_index (self->list, 0) == NULL)
    {
      for (guint i = 0; i < ps_presets_count (); i++)
        gtk_list_box_append (self->list, create_row (ps_presets_get (i)));
      gtk_list_box_set_filter_func (self->list, filter_row, self->search, NULL);
      gtk_list_box_set_header_func (self->list, update_header, NULL, NULL);
    }
  gtk_editable_set_text (self->search, "");
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
}

static void
on_search_changed (PsPresetsPopover *self)
{
  gtk_list_box_invalidate_filter (self->list);
}

static void
on_row_activated (PsPresetsPopover *self, GtkListBoxRow *row)
{
  gtk_popover_popdown (GTK_POPOVER (self));
  gtk_widget_activate_action (GTK_WIDGET (self), "win.preset", "s",
                              ps_preset_get_id (get_preset (row)));
}

static void
on_search_activated (PsPresetsPopover *self)
{
  for (int i = 0; i < (int) ps_presets_count (); i++)
    {
      GtkListBoxRow *row = gtk_list_box_get_row_at_index (self->list, i);

      if (filter_row (row, self->search))
        {
          on_row_activated (self, row);
          return;
        }
    }
}

static void
ps_presets_popover_class_init (PsPresetsPopoverClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               PS_RESOURCE_PATH "/window/ps-presets-popover.ui");
  gtk_widget_class_bind_template_child (widget_class, PsPresetsPopover, search);
  gtk_widget_class_bind_template_child (widget_class, PsPresetsPopover, list);
  gtk_widget_class_bind_template_callback (widget_class, on_show);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_search_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback (widget_class, gtk_popover_popdown);
}

static void
ps_presets_popover_init (PsPresetsPopover *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
