#include "config.h"

#include "app/ui/summary/ps-offer.h"

#include "app/words/ps-offer-words.h"

#include <glib/gi18n-lib.h>

struct _PsOffer
{
  PsView parent_instance;

  GtkWidget *button;
  GtkLabel *label;
  GtkLabel *brief;
};

G_DEFINE_FINAL_TYPE (PsOffer, ps_offer, PS_TYPE_VIEW)

static void
ps_offer_refresh (PsView *view, PsSession *session, PsViewChanges changes)
{
  PsOffer *self = PS_OFFER (view);

  if ((changes & PS_VIEW_SEARCH) == 0)
    return;

  const PsOptimisation *found = ps_session_get_optimisation (session);
  const PsTiming *timing = ps_session_get_timing (session);
  const PsFaster *better =
      found != NULL ? ps_optimisation_beat (found, PS_NEEDS_PATCH, timing->cycles) : NULL;

  if (better != NULL && ps_plan_is_unproved (timing->plan))
    better = NULL;

  gtk_widget_set_visible (self->button, better != NULL);
  if (better == NULL)
    return;

  const PsWord speedup = ps_word_speedup ((double) timing->cycles / (double) better->cycles);
  g_autofree char *text = g_strdup_printf (_ ("%s faster is possible"), speedup.str);
  /* Translators: for a narrow window, on two short lines. %s is a speed-up, such as 5.1×. */
  g_autofree char *brief = g_strdup_printf (_ ("%s\npossible"), speedup.str);
  g_autofree char *sentence = ps_describe_offer (found, timing);

  gtk_label_set_text (self->label, text);
  gtk_label_set_text (self->brief, brief);
  ps_widget_update_tooltip (self->button, sentence);
}

static void
ps_offer_class_init (PsOfferClass *klass)
{
  PS_VIEW_CLASS (klass)->refresh = ps_offer_refresh;

  ps_view_class_set_template (klass, "/summary/ps-offer");
  gtk_widget_class_bind_template_child (GTK_WIDGET_CLASS (klass), PsOffer, button);
  gtk_widget_class_bind_template_child (GTK_WIDGET_CLASS (klass), PsOffer, label);
  gtk_widget_class_bind_template_child (GTK_WIDGET_CLASS (klass), PsOffer, brief);
}

static void
ps_offer_init (PsOffer *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
