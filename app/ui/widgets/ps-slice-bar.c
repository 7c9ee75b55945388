/* Holds a PsSlice and keeps its controls in step with it. */

#include "config.h"

#include "app/ui/widgets/ps-slice-bar.h"

#include "app/ui/widgets/ps-view.h"
#include "app/ui/widgets/ps-wrap-box.h"

#include <glib/gi18n.h>

#define MAX_DIMS (PS_SLICE_FIELD + PS_MAX_DIMS)

typedef struct
{
  guint row_dim;
  guint column_dim;
} Plane;

struct _PsSliceBar
{
  GtkBox parent_instance;

  GtkDropDown *plane_choice;
  GtkLabel *labels[MAX_DIMS];
  GtkSpinButton *spins[MAX_DIMS];

  PsSlice slice;
  PsShape shape; /* of no dimensions until there is a slice */
  Plane usual;   /* the plan's default */
  Plane planes[MAX_DIMS * MAX_DIMS];
  gboolean is_updating;
};

G_DEFINE_FINAL_TYPE (PsSliceBar, ps_slice_bar, GTK_TYPE_BOX)

/* Every pair of dimensions in which there is something to see. */
static void
update_planes (PsSliceBar *self)
{
  guint n_dims = PS_SLICE_FIELD + self->shape.n_dims;
  g_autoptr (GPtrArray) labels = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  guint selected = 0;

  for (guint row = n_dims; row-- > 0;)
    for (guint column = n_dims - 1; column > row; column--)
      {
        gboolean is_shown = row == self->slice.row_dim && column == self->slice.column_dim;
        gboolean is_usual = row == self->usual.row_dim && column == self->usual.column_dim;
        g_autofree char *rows = ps_slice_name_dim (row, self->shape.n_dims);
        g_autofree char *columns = ps_slice_name_dim (column, self->shape.n_dims);

        if (!is_shown && !is_usual
            && (ps_shape_get_dim (&self->shape, row) == 1
                || ps_shape_get_dim (&self->shape, column) == 1))
          continue;

        if (is_shown)
          selected = labels->len;
        self->planes[labels->len] = (Plane){ row, column };
        g_ptr_array_add (labels, g_strdup_printf ("%s × %s", rows, columns));
      }

  ps_drop_down_set_choices (self->plane_choice, (const char *const *) labels->pdata);
  gtk_drop_down_set_selected (self->plane_choice, selected);
  gtk_widget_set_visible (GTK_WIDGET (self->plane_choice), labels->len > 1);
}

static void
update_controls (PsSliceBar *self)
{
  self->is_updating = TRUE;
  update_planes (self);

  for (guint dim = 0; dim < MAX_DIMS; dim++)
    {
      guint64 size =
          dim < PS_SLICE_FIELD + self->shape.n_dims ? ps_shape_get_dim (&self->shape, dim) : 1;
      gboolean is_needed = size > 1 && !ps_slice_shows_dim (&self->slice, dim);

      gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (self->spins[dim])), is_needed);
      if (!is_needed)
        continue;

      g_autofree char *name = ps_slice_name_dim (dim, self->shape.n_dims);

      ps_label_show_text (self->labels[dim], name);
      gtk_spin_button_set_range (self->spins[dim], 0, size - 1);
      gtk_spin_button_set_value (self->spins[dim], ps_element_get_dim (&self->slice.at, dim));
    }

  self->is_updating = FALSE;
}

void
ps_slice_bar_set_tensor (PsSliceBar *self, const PsPlan *plan, PsTensorId tensor)
{
  const PsShape *shape = ps_plan_get_tensor_shape (plan, tensor);
  PsSlice slice = ps_slice_default (plan, tensor);

  if (shape->n_dims == self->shape.n_dims && slice.row_dim == self->usual.row_dim
      && slice.column_dim == self->usual.column_dim)
    slice = ps_slice_translate (&self->slice, plan, tensor);
  else
    self->usual = (Plane){ slice.row_dim, slice.column_dim };

  self->slice = slice;
  self->shape = *shape;
  update_controls (self);
}

gboolean
ps_slice_bar_follow (PsSliceBar *self, const PsPlan *plan, const PsSelection *selection)
{
  if (!ps_slice_follow (&self->slice, plan, selection))
    return FALSE;

  self->shape = *ps_plan_get_tensor_shape (plan, self->slice.tensor);
  update_controls (self);
  return TRUE;
}

const PsSlice *
ps_slice_bar_get_slice (PsSliceBar *self)
{
  return &self->slice;
}

static void
on_index_changed (PsSliceBar *self, GtkSpinButton *spin)
{
  if (self->is_updating)
    return;

  for (guint dim = 0; dim < MAX_DIMS; dim++)
    if (spin == self->spins[dim])
      ps_element_set_dim (&self->slice.at, dim, (guint64) gtk_spin_button_get_value (spin));
  g_signal_emit_by_name (self, "changed");
}

static void
on_plane_changed (PsSliceBar *self)
{
  guint selected = gtk_drop_down_get_selected (self->plane_choice);

  if (self->is_updating || selected == GTK_INVALID_LIST_POSITION)
    return;

  self->slice.row_dim = self->planes[selected].row_dim;
  self->slice.column_dim = self->planes[selected].column_dim;
  update_controls (self);
  g_signal_emit_by_name (self, "changed");
}

static void
ps_slice_bar_class_init (PsSliceBarClass *klass)
{
  g_signal_new ("changed", PS_TYPE_SLICE_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                0);
}

static void
ps_slice_bar_init (PsSliceBar *self)
{
  PsWrapBox *row = g_object_new (PS_TYPE_WRAP_BOX, "hexpand", TRUE, NULL);

  self->plane_choice = g_object_new (GTK_TYPE_DROP_DOWN, "tooltip-text",
                                     _ ("The two dimensions that are drawn"), NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->plane_choice),
                                  GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Dimensions drawn"), -1);
  g_signal_connect_swapped (self->plane_choice, "notify::selected", G_CALLBACK (on_plane_changed),
                            self);
  ps_wrap_box_append (row, GTK_WIDGET (self->plane_choice));

  for (guint dim = 0; dim < MAX_DIMS; dim++)
    {
      GtkWidget *box = g_object_new (GTK_TYPE_BOX, "spacing", 6, "visible", FALSE, NULL);

      self->spins[dim] = GTK_SPIN_BUTTON (gtk_spin_button_new_with_range (0, 1, 1));
      self->labels[dim] = g_object_new (GTK_TYPE_LABEL, "mnemonic-widget", self->spins[dim], NULL);
      g_signal_connect_swapped (self->spins[dim], "value-changed", G_CALLBACK (on_index_changed),
                                self);
      gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->labels[dim]));
      gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->spins[dim]));
      ps_wrap_box_append (row, box);
    }

  gtk_box_append (GTK_BOX (self), GTK_WIDGET (row));
}
