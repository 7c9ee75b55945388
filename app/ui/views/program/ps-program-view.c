/* Program: the listing at every level. A line selects what it touches, and the selection marks its
 * lines. */

#include "config.h"

#include "app/ui/views/program/ps-listing-pane.h"
#include "app/ui/views/program/ps-program-panes.h"
#include "app/ui/views/ps-view-types.h"
#include "sim/analysis/ps-tile-account.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE (PsProgramView, ps_program_view, PS, PROGRAM_VIEW, PsView)

struct _PsProgramView
{
  PsView parent_instance;

  PsListingPane *whole;
  PsListingPane *tile;
  PsListingPane *codelets;

  PsPassId pass; /* these three are what is listed */
  guint32 shown_tile;
  guint32 slowest_tile;

  /* A line can be narrower than a selection, so its touch stands while its selection does. */
  PsListingPane *picked_in;
  PsTouch picked;
  PsSelection picked_selection;
};

G_DEFINE_FINAL_TYPE (PsProgramView, ps_program_view, PS_TYPE_VIEW)

static void
show_tile (PsProgramView *self, const PsTiming *timing, guint32 tile)
{
  self->shown_tile = tile;
  ps_listing_pane_show (self->tile, timing, PS_LEVEL_TILE, PS_LEVEL_TILE, self->pass, tile,
                        tile == self->slowest_tile ? _ ("the slowest of this pass") : NULL);
  ps_listing_pane_show (self->codelets, timing, PS_LEVEL_CODELETS, PS_LEVEL_CODELETS, self->pass,
                        tile, NULL);
}

/* Nowhere, while the selection only stands for the one pool that there is. */
static PsTouch
find_place (const PsProgramView *self, const PsPlan *plan, const PsSelection *selection)
{
  if (self->picked_in != NULL)
    return self->picked;
  if (plan->recipe.n_steps == 1 && selection->step == PS_NONE && selection->worker == PS_NONE)
    return (PsTouch){ 0 };

  return ps_touch_of_selection (selection, plan);
}

static void
ps_program_view_refresh (PsView *view, PsSession *session, PsViewChanges changes)
{
  PsProgramView *self = PS_PROGRAM_VIEW (view);
  const PsTiming *timing = ps_session_get_timing (session);
  const PsSelection *selection = ps_session_get_selection (session);
  const gboolean is_new = (changes & PS_VIEW_PLAN) != 0 || selection->pass != self->pass;

  if ((changes & (PS_VIEW_SELECTION | PS_VIEW_CONTROLS)) == 0)
    return;

  if (is_new)
    {
      self->pass = selection->pass;
      self->slowest_tile = ps_scope_find_slowest_tile (ps_scope_of_pass (self->pass), timing);
      ps_listing_pane_show (self->whole, timing, PS_LEVEL_PROBLEM, PS_LEVEL_STEPS, self->pass,
                            PS_NONE, NULL);
    }

  const guint32 tile = selection->tile != PS_NONE ? selection->tile : self->slowest_tile;

  if (is_new || tile != self->shown_tile)
    show_tile (self, timing, tile);
  if (is_new || !ps_selection_equal (selection, &self->picked_selection))
    self->picked_in = NULL;

  const PsTouch place = find_place (self, timing->plan, selection);
  /* A new listing is read from its top, unless something in it is selected. */
  const gboolean reveals = self->picked_in != NULL || selection->worker != PS_NONE
                           || (!is_new && (changes & PS_VIEW_SCOPE) != 0);
  PsListingPane *const panes[] = { self->whole, self->tile, self->codelets };

  for (gsize i = 0; i < G_N_ELEMENTS (panes); i++)
    ps_listing_pane_mark (panes[i], &place, reveals && panes[i] != self->picked_in);
}

static void
on_line_picked (PsProgramView *self, const PsListing *listing, guint index, PsListingPane *pane)
{
  PsSession *session = ps_view_get_session (self);

  self->picked_in = pane;
  self->picked = ps_listing_get_line (listing, index)->touch;
  self->picked_selection = *ps_session_get_selection (session);
  ps_listing_select_line (listing, index, ps_session_get_plan (session), &self->picked_selection);
  ps_session_set_selection (session, &self->picked_selection);
  ps_view_invalidate (self, PS_VIEW_CONTROLS);
}

static void
on_line_activated (PsProgramView *self, const PsListing *listing, guint index)
{
  PsSession *session = ps_view_get_session (self);
  PsSelection selection = *ps_session_get_selection (session);
  const guint32 peer = ps_touch_get (&ps_listing_get_line (listing, index)->touch, PS_TOUCH_PEER);

  if (peer == PS_NONE)
    return;

  ps_selection_select_tile (&selection, peer);
  ps_session_set_selection (session, &selection);
}

static void
ps_program_view_class_init (PsProgramViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PS_VIEW_CLASS (klass)->refresh = ps_program_view_refresh;

  g_type_ensure (PS_TYPE_LISTING_PANE);
  g_type_ensure (PS_TYPE_PROGRAM_PANES);
  ps_view_class_set_template (klass, "program/ps-program-view");
  gtk_widget_class_bind_template_child (widget_class, PsProgramView, whole);
  gtk_widget_class_bind_template_child (widget_class, PsProgramView, tile);
  gtk_widget_class_bind_template_child (widget_class, PsProgramView, codelets);
  gtk_widget_class_bind_template_callback (widget_class, on_line_picked);
  gtk_widget_class_bind_template_callback (widget_class, on_line_activated);
}

static void
ps_program_view_init (PsProgramView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
ps_program_view_new (PsSession *session)
{
  return ps_view_new (ps_program_view_get_type (), session);
}
