/* Collects a session's signals as flags, and hands them to the subclass when it is mapped. An outer
 * view is always refreshed before those inside it. */

#include "config.h"

#include "app/ui/widgets/ps-view.h"

#include "app/ui/widgets/ps-chart-view.h"
#include "app/ui/widgets/ps-facts.h"
#include "app/ui/widgets/ps-job-bar.h"
#include "app/ui/widgets/ps-slice-bar.h"
#include "app/ui/widgets/ps-ui.h"
#include "app/ui/widgets/ps-wrap-box.h"

#define TOOLTIP_KEY "updated-tooltip"
#define ALL_CHANGES ((PsViewChanges) (2 * PS_VIEW_CONTROLS - 1))

typedef struct
{
  PsSession *session;
  PsViewChanges pending;
  gboolean is_refreshing;
} PsViewPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (PsView, ps_view, GTK_TYPE_BOX)

static const struct
{
  const char *signal;
  PsViewChanges changes;
} session_signals[] = {
  { "plan-changed",
    PS_VIEW_PLAN | PS_VIEW_SCOPE | PS_VIEW_SELECTION | PS_VIEW_RUN | PS_VIEW_SEARCH },
  { "scope-changed", PS_VIEW_SCOPE | PS_VIEW_SELECTION },
  { "selection-changed", PS_VIEW_SELECTION },
  { "run-changed", PS_VIEW_RUN },
  { "run-progress", PS_VIEW_PROGRESS },
  { "baseline-changed", PS_VIEW_BASELINE },
  { "search-changed", PS_VIEW_SEARCH },
};

static void
flush (PsView *self)
{
  PsViewPrivate *priv = ps_view_get_instance_private (self);

  if (priv->is_refreshing || priv->session == NULL)
    return;

  /* No control has to ask whether there is a plan. */
  gtk_widget_set_sensitive (GTK_WIDGET (self), ps_session_get_plan (priv->session) != NULL);
  if (ps_session_get_plan (priv->session) == NULL)
    return;

  priv->is_refreshing = TRUE;
  while (priv->pending != 0)
    {
      PsViewChanges changes = priv->pending;

      priv->pending = 0;
      PS_VIEW_GET_CLASS (self)->refresh (self, priv->session, changes);
    }
  priv->is_refreshing = FALSE;
}

static void
expire (PsView *self)
{
  if (PS_VIEW_GET_CLASS (self)->expire != NULL)
    PS_VIEW_GET_CLASS (self)->expire (self);
}

void
ps_view_invalidate (gpointer view, PsViewChanges changes)
{
  PsViewPrivate *priv = ps_view_get_instance_private (view);

  priv->pending |= changes;
  if (gtk_widget_get_mapped (view))
    flush (view);
}

static void
on_session_changed (PsSession *session, PsView *self)
{
  const char *signal = g_signal_name (g_signal_get_invocation_hint (session)->signal_id);

  for (gsize i = 0; i < G_N_ELEMENTS (session_signals); i++)
    if (g_str_equal (signal, session_signals[i].signal))
      {
        if (session_signals[i].changes & PS_VIEW_SCOPE)
          expire (self);
        ps_view_invalidate (self, session_signals[i].changes);
      }
}

static void
set_session (PsView *self, PsSession *session)
{
  PsViewPrivate *priv = ps_view_get_instance_private (self);

  priv->session = g_object_ref (session);
  for (gsize i = 0; i < G_N_ELEMENTS (session_signals); i++)
    g_signal_connect (session, session_signals[i].signal, G_CALLBACK (on_session_changed), self);
}

GtkWidget *
ps_view_new (GType type, PsSession *session)
{
  GtkWidget *view = g_object_new (type, NULL);

  set_session (PS_VIEW (view), session);
  return view;
}

PsSession *
ps_view_get_session (gpointer view)
{
  return ((PsViewPrivate *) ps_view_get_instance_private (view))->session;
}

gboolean
ps_view_is_refreshing (gpointer view)
{
  return ((PsViewPrivate *) ps_view_get_instance_private (view))->is_refreshing;
}

static void
ps_view_map (GtkWidget *widget)
{
  if (ps_view_get_session (widget) == NULL)
    set_session (PS_VIEW (widget), ps_view_get_session (gtk_widget_get_ancestor (
                                       gtk_widget_get_parent (widget), PS_TYPE_VIEW)));

  flush (PS_VIEW (widget));
  GTK_WIDGET_CLASS (ps_view_parent_class)->map (widget);
}

static void
ps_view_dispose (GObject *object)
{
  PsViewPrivate *priv = ps_view_get_instance_private (PS_VIEW (object));

  if (priv->session != NULL)
    {
      expire (PS_VIEW (object));
      g_signal_handlers_disconnect_by_data (priv->session, object);
      g_clear_object (&priv->session);
    }

  G_OBJECT_CLASS (ps_view_parent_class)->dispose (object);
}

void
ps_view_controls_changed (gpointer view)
{
  if (!ps_view_is_refreshing (view))
    ps_view_invalidate (view, PS_VIEW_CONTROLS);
}

void
ps_view_class_set_template (gpointer klass, const char *name)
{
  g_autofree char *resource =
      g_strconcat (PS_RESOURCE_PATH, *name == '/' ? "" : "/views/", name, ".ui", NULL);

  g_type_ensure (PS_TYPE_CHART_VIEW);
  g_type_ensure (PS_TYPE_FACTS);
  g_type_ensure (PS_TYPE_JOB_BAR);
  g_type_ensure (PS_TYPE_SLICE_BAR);
  g_type_ensure (PS_TYPE_WRAP_BOX);

  gtk_widget_class_set_template_from_resource (klass, resource);
  gtk_widget_class_bind_template_callback (klass, ps_view_controls_changed);
}

static void
ps_view_class_init (PsViewClass *klass)
{
  g_autoptr (GtkCssProvider) style = gtk_css_provider_new ();

  G_OBJECT_CLASS (klass)->dispose = ps_view_dispose;
  GTK_WIDGET_CLASS (klass)->map = ps_view_map;

  gtk_css_provider_load_from_resource (style, PS_RESOURCE_PATH "/widgets/views.css");
  gtk_style_context_add_provider_for_display (gdk_display_get_default (),
                                              GTK_STYLE_PROVIDER (style),
                                              GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
}

static void
ps_view_init (PsView *self)
{
  PsViewPrivate *priv = ps_view_get_instance_private (self);

  priv->pending = ALL_CHANGES;
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
}

void
ps_label_show_text (GtkLabel *label, const char *text)
{
  gboolean has_text = text != NULL && *text != '\0';

  if (has_text && !g_str_equal (text, gtk_label_get_text (label)))
    gtk_label_set_text (label, text);
  gtk_widget_set_visible (GTK_WIDGET (label), has_text);
}

static gboolean
on_query_tooltip (GtkWidget *widget, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
  const char *text = g_object_get_data (G_OBJECT (widget), TOOLTIP_KEY);

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

void
ps_widget_update_tooltip (gpointer widget, const char *text)
{
  g_object_set_data_full (widget, TOOLTIP_KEY, g_strdup (text), g_free);
  if (text == NULL || gtk_widget_get_has_tooltip (widget))
    return;

  g_signal_connect (widget, "query-tooltip", G_CALLBACK (on_query_tooltip), NULL);
  gtk_widget_set_has_tooltip (widget, TRUE);
}

void
ps_drop_down_set_choices (GtkDropDown *drop_down, const char *const *labels)
{
  GListModel *old = gtk_drop_down_get_model (drop_down);
  guint selected = gtk_drop_down_get_selected (drop_down);
  guint n_labels = 0;
  gboolean same = old != NULL;

  for (; labels[n_labels] != NULL; n_labels++)
    same = same
           && g_strcmp0 (labels[n_labels],
                         gtk_string_list_get_string (GTK_STRING_LIST (old), n_labels))
                  == 0;
  if (same && g_list_model_get_n_items (old) == n_labels)
    return;

  g_autoptr (GtkStringList) model = gtk_string_list_new (labels);

  gtk_drop_down_set_model (drop_down, G_LIST_MODEL (model));
  gtk_drop_down_set_selected (drop_down, selected < n_labels ? selected : 0);
}
