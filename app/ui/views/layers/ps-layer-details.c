#include "config.h"

#include "app/ui/views/layers/ps-layer-details.h"

#include "app/ui/widgets/ps-facts.h"
#include "app/ui/widgets/ps-ui.h"
#include "app/words/ps-layer-words.h"
#include "app/words/ps-wording.h"

#include <glib/gi18n-lib.h>

static void
add_button (GtkBox *box, const char *label, const char *action, GVariant *target)
{
  gtk_box_append (box, g_object_new (GTK_TYPE_BUTTON, "label", label, "valign", GTK_ALIGN_CENTER,
                                     "action-target", target, "action-name", action, NULL));
}

static GtkWidget *
create_header (const PsLayerItem *item)
{
  const PsLayer *layer = item->layer;
  gboolean supported = layer != NULL && layer->unsupported == NULL;
  GtkBox *header = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6));
  GtkBox *titles =
      g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "hexpand", TRUE, NULL);

  gtk_box_append (titles,
                  ps_ui_paragraph_new (*item->node != '\0' ? item->node : item->op, "heading"));
  gtk_box_append (
      titles, supported ? ps_ui_paragraph_new (ps_word_problem (item->row.problem).str, "dim-label")
                        : ps_ui_paragraph_new (item->obstacle, "warning"));
  if (item->edit != NULL)
    gtk_box_append (
        titles, ps_ui_paragraph_new (
                    _ ("This row and the total follow your edit, until you open another layer."),
                    "accent"));
  if (supported && item->obstacle != NULL)
    gtk_box_append (titles, ps_ui_paragraph_new (item->obstacle, "warning"));
  gtk_box_append (header, GTK_WIDGET (titles));

  if (layer != NULL && layer->needs_dtype && !supported)
    {
      add_button (header, _ ("Plan All as Half"), "win.set-data-type",
                  g_variant_new_string ("half"));
      add_button (header, _ ("Plan All as Float"), "win.set-data-type",
                  g_variant_new_string ("float"));
    }
  if (supported && layer->n_logged > 0)
    add_button (header, _ ("Pin the Logged Plan"), "win.pin-logged",
                g_variant_new_uint32 (item->index));
  if (supported)
    add_button (header, _ ("Show Tiles"), "win.layer", g_variant_new_uint32 (item->index));
  return GTK_WIDGET (header);
}

static GtkWidget *
create_logged_plans (const PsLayerItem *item)
{
  PsFacts *facts = g_object_new (PS_TYPE_FACTS, NULL);
  g_autoptr (PsTable) table = ps_table_of_logged_plans (item->layer, item->index, NULL);

  ps_facts_show_table (facts, table);
  return GTK_WIDGET (facts);
}

GtkWidget *
ps_layer_details_new (const PsLayerItem *item)
{
  const PsLayer *layer = item->layer;
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 6));

  gtk_box_append (box, create_header (item));
  if (layer == NULL)
    return GTK_WIDGET (box);

  if (layer->n_logged > 0)
    gtk_box_append (box, create_logged_plans (item));
  if (layer->has_logged_choice)
    {
      g_autofree char *choice = ps_describe_logged_choice (layer);

      gtk_box_append (box, ps_ui_paragraph_new (choice, NULL));
    }
  for (guint i = 0; i < layer->notes.len; i++)
    gtk_box_append (box,
                    ps_ui_paragraph_new (ps_message_get_text (layer->notes.items[i]), "caption"));
  return GTK_WIDGET (box);
}
