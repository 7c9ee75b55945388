/* Takes a choice from a table of parameters and a line of text, and produces a PsSweepAxis. */

#include "config.h"

#include "app/ui/views/sweep/ps-sweep-axis-row.h"

#include "app/ui/widgets/ps-ui.h"
#include "app/ui/widgets/ps-view.h"

#include <glib/gi18n.h>

typedef struct
{
  PsKey key;
  const char *label;
  const char *values;
  const char *fewer; /* for the second axis, where `values` would make a map too slow; or NULL */
} Parameter;

static const Parameter parameters[] = {
  { PS_KEY_CHANNELS, N_ ("Channels"), "8:256:8", "16,32,64,128,256" },
  { PS_KEY_BATCH, N_ ("Batch"), "1:256", "1,2,4,8,16" },
  { PS_KEY_FIELD, N_ ("Field size"), "8:224:4", "14,28,56,112,224" },
  { PS_KEY_KERNEL, N_ ("Kernel"), "1:9" },
  { PS_KEY_STRIDE, N_ ("Stride"), "1:6" },
  { PS_KEY_DILATION, N_ ("Dilation"), "1:4" },
  { PS_KEY_PAD_LOWER, N_ ("Padding before"), "0:3" },
  { PS_KEY_PAD_UPPER, N_ ("Padding after"), "0:3" },
  { PS_KEY_POOLING_TYPE, N_ ("Pooling"), "max,avg,sum" },
  { PS_KEY_DTYPE, N_ ("Data type"), "half,float" },
  { PS_KEY_FWD_CHANS_PER_GROUP, N_ ("Input group"), "1,2,4,8,16" },
  { PS_KEY_BWD_CHANS_PER_GROUP, N_ ("Gradient group"), "1,2,4,8,16" },
  { PS_KEY_TILES_PER_IPU, N_ ("Tiles"), "32:1216:32", "16,64,256,1216" },
  { PS_KEY_N_IPUS, N_ ("IPUs"), "1,2,4,8" },
  { PS_KEY_ARCH, N_ ("Architecture"), "ipu1,ipu2,bow" },
};

struct _PsSweepAxisRow
{
  GtkBox parent_instance;

  GtkDropDown *key;
  GtkEditable *values;
  gboolean is_optional;
};

G_DEFINE_FINAL_TYPE (PsSweepAxisRow, ps_sweep_axis_row, GTK_TYPE_BOX)

/* NULL if none is chosen. */
static const Parameter *
get_parameter (PsSweepAxisRow *self)
{
  guint index = gtk_drop_down_get_selected (self->key) - (self->is_optional ? 1 : 0);

  return index < G_N_ELEMENTS (parameters) ? &parameters[index] : NULL;
}

gboolean
ps_sweep_axis_row_read (PsSweepAxisRow *self, GPtrArray *axes, GError **error)
{
  const Parameter *parameter = get_parameter (self);

  gtk_widget_remove_css_class (GTK_WIDGET (self->values), "error");
  if (parameter == NULL)
    return TRUE;

  PsSweepAxis *axis = ps_sweep_axis_new (ps_key_get_info (parameter->key).name,
                                         gtk_editable_get_text (self->values), error);

  if (axis == NULL)
    {
      gtk_widget_add_css_class (GTK_WIDGET (self->values), "error");
      return FALSE;
    }

  g_ptr_array_add (axes, axis);
  return TRUE;
}

const char *
ps_sweep_axis_row_get_label (PsSweepAxisRow *self)
{
  return gtk_string_object_get_string (gtk_drop_down_get_selected_item (self->key));
}

static void
on_values_changed (PsSweepAxisRow *self)
{
  g_signal_emit_by_name (self, "changed");
}

static void
on_key_changed (PsSweepAxisRow *self)
{
  const Parameter *parameter = get_parameter (self);
  const char *values = "";

  if (parameter != NULL)
    values = self->is_optional && parameter->fewer != NULL ? parameter->fewer : parameter->values;

  gtk_widget_set_visible (GTK_WIDGET (self->values), parameter != NULL);
  gtk_editable_set_text (self->values, values);
  on_values_changed (self);
}

static void
ps_sweep_axis_row_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  PsSweepAxisRow *self = PS_SWEEP_AXIS_ROW (object);
  const char *labels[G_N_ELEMENTS (parameters) + 2] = { _ ("Nothing else") };

  for (gsize i = 0; i < G_N_ELEMENTS (parameters); i++)
    labels[i + 1] = _ (parameters[i].label);

  self->is_optional = g_value_get_boolean (value);
  ps_drop_down_set_choices (self->key, self->is_optional ? labels : labels + 1);
  on_key_changed (self);
}

static void
ps_sweep_axis_row_class_init (PsSweepAxisRowClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->set_property = ps_sweep_axis_row_set_property;
  g_object_class_install_property (
      object_class, 1,
      g_param_spec_boolean ("optional", NULL, NULL, FALSE,
                            G_PARAM_WRITABLE | G_PARAM_CONSTRUCT_ONLY | G_PARAM_STATIC_STRINGS));
  g_signal_new ("changed", PS_TYPE_SWEEP_AXIS_ROW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (widget_class, PS_RESOURCE_PATH
                                               "/views/sweep/ps-sweep-axis-row.ui");
  gtk_widget_class_bind_template_child (widget_class, PsSweepAxisRow, key);
  gtk_widget_class_bind_template_child (widget_class, PsSweepAxisRow, values);
  gtk_widget_class_bind_template_callback (widget_class, on_key_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_values_changed);
}

static void
ps_sweep_axis_row_init (PsSweepAxisRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
