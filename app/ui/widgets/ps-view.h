/* The base of everything that shows part of a session: a vertical box that is refreshed when the
 * session changes, but only while it is on screen. A view inside another takes its session. */

#pragma once

#include "app/ui/session/ps-session.h"

#include <adwaita.h>

/* A change comes with those that follow from it: a plan with a scope, a run and a search, and a
 * scope with a selection. The first refresh has them all. */
typedef enum
{
  PS_VIEW_PLAN = 1 << 0,
  PS_VIEW_SCOPE = 1 << 1,
  PS_VIEW_SELECTION = 1 << 2,
  PS_VIEW_RUN = 1 << 3,
  PS_VIEW_PROGRESS = 1 << 4, /* of the run */
  PS_VIEW_BASELINE = 1 << 5,
  PS_VIEW_SEARCH = 1 << 6,   /* for faster lowerings */
  PS_VIEW_CONTROLS = 1 << 7, /* the view's own */
} PsViewChanges;

#define PS_TYPE_VIEW (ps_view_get_type ())
G_DECLARE_DERIVABLE_TYPE (PsView, ps_view, PS, VIEW, GtkBox)

struct _PsViewClass
{
  GtkBoxClass parent_class;

  /* Called only when the session has a plan, and never from within itself. */
  void (*refresh) (PsView *self, PsSession *session, PsViewChanges changes);
  /* Optional. Called at once, on screen or not, for a new plan or scope and on disposal: the time
   * to cancel work and let go of results. */
  void (*expire) (PsView *self);
};

/* Sets the template `name`.ui, in which the widgets of this folder may be used. The name starts
 * from views/, or after a slash from app/ui. */
void ps_view_class_set_template (gpointer klass, const char *name);

GtkWidget *ps_view_new (GType type, PsSession *session);

/* These take any PsView. The session is NULL for an inner view that has never been shown. */
PsSession *ps_view_get_session (gpointer view);
void ps_view_invalidate (gpointer view, PsViewChanges changes);
/* Whether a control's signal comes from the view setting it, and not from the user. */
gboolean ps_view_is_refreshing (gpointer view);
/* The handler, in any template, for a control that the view reads when it refreshes. */
void ps_view_controls_changed (gpointer view);

/* Shows plain text, or hides the label if there is none. */
void ps_label_show_text (GtkLabel *label, const char *text);
/* For a tooltip that changes often: gtk_widget_set_tooltip_text() asks the display server where the
 * pointer is each time. `text` may be NULL. */
void ps_widget_update_tooltip (gpointer widget, const char *text);
/* Replaces the choices, if they differ, keeping the position. `labels` ends with NULL. */
void ps_drop_down_set_choices (GtkDropDown *drop_down, const char *const *labels);
