#include "config.h"

#include "app/ui/views/layers/ps-layers-settings.h"

#include "app/ui/widgets/ps-ui.h"
#include "app/ui/widgets/ps-view.h"
#include "app/words/ps-key-words.h"

#include <glib/gi18n-lib.h>

static const PsKey keys[] = {
  PS_KEY_DTYPE,
  PS_KEY_BATCH,
  PS_KEY_ARCH,
  PS_KEY_N_IPUS,
  PS_KEY_TILES_PER_IPU,
  PS_KEY_INTROSPECTIVE_MAPPING,
  PS_KEY_OPTIMIZE_FOR_SPEED,
  PS_KEY_FLOAT_PARTIALS,
  PS_KEY_SCALED_GRADIENT,
  PS_KEY_FWD_CHANS_PER_GROUP,
  PS_KEY_BWD_CHANS_PER_GROUP,
};

struct _PsLayersSettings
{
  GtkPopover parent_instance;

  GtkGrid *grid;
  GtkLabel *reason;

  PsSession *session;
  /* An entry, or a menu whose first choice, like an empty entry, leaves the key to the file. */
  GtkWidget *controls[G_N_ELEMENTS (keys)];
};

G_DEFINE_FINAL_TYPE (PsLayersSettings, ps_layers_settings, GTK_TYPE_POPOVER)

static char *
read_control (GtkWidget *control, PsKey key)
{
  if (GTK_IS_ENTRY (control))
    return g_strstrip (g_strdup (gtk_editable_get_text (GTK_EDITABLE (control))));

  const guint selected = gtk_drop_down_get_selected (GTK_DROP_DOWN (control));
  PsProblem problem = ps_problem_default ();

  if (selected == 0)
    return g_strdup ("");

  ps_problem_set_number (&problem, (PsField){ key, PS_ALL_DIMS }, selected - 1, NULL);
  return ps_problem_get_text (&problem, (PsField){ key, PS_ALL_DIMS });
}

/* `text` is NULL for a key that is left to the file. */
static void
write_control (GtkWidget *control, PsKey key, const char *text)
{
  const PsField field = { key, PS_ALL_DIMS };
  PsProblem problem = ps_problem_default ();

  if (GTK_IS_ENTRY (control))
    gtk_editable_set_text (GTK_EDITABLE (control), text != NULL ? text : "");
  else
    gtk_drop_down_set_selected (GTK_DROP_DOWN (control),
                                text != NULL && ps_problem_set_text (&problem, field, text, NULL)
                                    ? 1 + (guint) ps_problem_get_number (&problem, field)
                                    : 0);
}

static void
on_apply (PsLayersSettings *self)
{
  g_auto (GVariantBuilder) settings = G_VARIANT_BUILDER_INIT ((const GVariantType *) "a{us}");
  PsProblem problem = ps_problem_default ();

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      g_autofree char *text = read_control (self->controls[i], keys[i]);
      g_autoptr (GError) error = NULL;

      if (*text != '\0'
          && !ps_problem_set_text (&problem, (PsField){ keys[i], PS_ALL_DIMS }, text, &error))
        {
          ps_error_use_labels (error, 0);
          ps_label_show_text (self->reason, error->message);
          gtk_widget_grab_focus (self->controls[i]);
          return;
        }
      g_variant_builder_add (&settings, "{us}", (guint32) keys[i], text);
    }

  gtk_popover_popdown (GTK_POPOVER (self));
  gtk_widget_activate_action_variant (GTK_WIDGET (self), "win.set-all",
                                      g_variant_builder_end (&settings));
}

static GtkWidget *
create_control (PsLayersSettings *self, PsKey key)
{
  const PsKeyInfo info = ps_key_get_info (key);

  if (info.kind != PS_KEY_KIND_CHOICE && info.kind != PS_KEY_KIND_BOOLEAN)
    {
      GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "placeholder-text", _ ("As in the file"),
                                       "width-chars", 12, NULL);

      g_signal_connect_swapped (entry, "activate", G_CALLBACK (on_apply), self);
      return entry;
    }

  GtkStringList *choices = gtk_string_list_new ((const char *[]){ _ ("As in the file"), NULL });

  if (info.kind == PS_KEY_KIND_BOOLEAN)
    gtk_string_list_splice (choices, 1, 0, (const char *[]){ _ ("Off"), _ ("On"), NULL });
  for (guint i = 0; info.kind == PS_KEY_KIND_CHOICE && i <= (guint) info.max; i++)
    gtk_string_list_append (choices, ps_key_get_choice (key, i));
  return gtk_drop_down_new (G_LIST_MODEL (choices), NULL);
}

static void
add_row (PsLayersSettings *self, guint row)
{
  g_autofree char *name = g_strconcat ("all-", ps_key_get_info (keys[row]).name, NULL);
  GtkWidget *control = create_control (self, keys[row]);

  self->controls[row] = control;
  gtk_widget_set_name (control, name);
  ps_ui_set_accessible_name (control, ps_name_key (keys[row]));
  gtk_grid_attach (self->grid,
                   g_object_new (GTK_TYPE_LABEL, "label", ps_name_key (keys[row]), "xalign", 0.0,
                                 "hexpand", TRUE, "mnemonic-widget", control, NULL),
                   0, (int) row, 1, 1);
  gtk_grid_attach (self->grid, control, 1, (int) row, 1, 1);
}

/* Most windows never open the form, so its rows wait until now. */
static void
ps_layers_settings_show (GtkWidget *widget)
{
  PsLayersSettings *self = PS_LAYERS_SETTINGS (widget);
  const PsFlags *flags = &ps_session_get_origin (self->session)->flags;

  for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      if (self->controls[i] == NULL)
        add_row (self, i);
      write_control (self->controls[i], keys[i], flags->values[keys[i]][0]);
    }
  ps_label_show_text (self->reason, NULL);

  GTK_WIDGET_CLASS (ps_layers_settings_parent_class)->show (widget);
}

static void
ps_layers_settings_finalize (GObject *object)
{
  g_object_unref (PS_LAYERS_SETTINGS (object)->session);

  G_OBJECT_CLASS (ps_layers_settings_parent_class)->finalize (object);
}

static void
ps_layers_settings_class_init (PsLayersSettingsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ps_layers_settings_finalize;
  widget_class->show = ps_layers_settings_show;

  gtk_widget_class_set_template_from_resource (widget_class, PS_RESOURCE_PATH
                                               "/views/layers/ps-layers-settings.ui");
  gtk_widget_class_bind_template_child (widget_class, PsLayersSettings, grid);
  gtk_widget_class_bind_template_child (widget_class, PsLayersSettings, reason);
  gtk_widget_class_bind_template_callback (widget_class, on_apply);
}

static void
ps_layers_settings_init (PsLayersSettings *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
ps_layers_settings_new (PsSession *session)
{
  PsLayersSettings *self = g_object_new (PS_TYPE_LAYERS_SETTINGS, NULL);

  self->session = g_object_ref (session);
  return GTK_WIDGET (self);
}
