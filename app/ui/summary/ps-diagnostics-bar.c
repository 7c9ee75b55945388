#include "config.h"

#include "app/ui/summary/ps-diagnostics-bar.h"

#include "app/ui/session/ps-job.h"
#include "app/ui/widgets/ps-ui.h"
#include "app/words/ps-diagnostic-words.h"

#include <glib/gi18n-lib.h>

struct _PsDiagnosticsBar
{
  GtkBox parent_instance;

  GtkToggleButton *header;
  GtkImage *icon;
  GtkLabel *headline;
  GtkLabel *count;
  GtkBox *list;

  PsSession *session;
  PsJob *job;
  GArray *shown; /* of PsDiagnostic; it stays until the job has the next ones ready */

  /* What the last job was given. */
  PsTiming *timing;
  guint n_found;
};

typedef struct
{
  PsTiming *timing;
  GArray *diagnostics;
} Request;

G_DEFINE_FINAL_TYPE (PsDiagnosticsBar, ps_diagnostics_bar, GTK_TYPE_BOX)

static const struct
{
  const char *icon_name;
  const char *css_class;
} looks[] = {
  [PS_SEVERITY_INFO] = { "dialog-information-symbolic", "accent" },
  [PS_SEVERITY_WARNING] = { "dialog-warning-symbolic", "warning" },
  [PS_SEVERITY_ERROR] = { "dialog-error-symbolic", "error" },
};

static void
show_severity (GtkImage *icon, const PsDiagnostic *diagnostic)
{
  PsSeverity severity = ps_diagnostic_get_severity (diagnostic);

  gtk_image_set_from_icon_name (icon, looks[severity].icon_name);
  gtk_widget_set_css_classes (GTK_WIDGET (icon),
                              (const char *[]){ looks[severity].css_class, NULL });
  ps_ui_set_accessible_name (icon, ps_severity_get_label (severity));
}

static void
show_tile (GtkWidget *widget, const char *action, GVariant *parameter)
{
  PsSession *session = PS_DIAGNOSTICS_BAR (widget)->session;
  guint32 pass;
  guint32 tile;

  g_variant_get (parameter, "(uu)", &pass, &tile);

  PsSelection selection = ps_selection_none (pass);

  ps_selection_select_tile (&selection, tile);
  ps_session_set_selection (session, &selection);
  ps_session_request_view (session, "inspector");
}

/* The list is as high as its text would be at its natural width. */
static GtkWidget *
create_paragraph (const char *text, const char *css_class)
{
  GtkWidget *label = ps_ui_paragraph_new (text, css_class);

  gtk_label_set_max_width_chars (GTK_LABEL (label), 100);
  return label;
}

static GtkWidget *
create_row (const PsDiagnostic *diagnostic)
{
  g_auto (PsDiagnosticWords) words = ps_diagnostic_describe (diagnostic);
  g_autofree char *message = ps_diagnostic_to_message (diagnostic);
  GtkBox *row = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8));
  GtkBox *text =
      g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "hexpand", TRUE, NULL);
  GtkImage *icon = g_object_new (GTK_TYPE_IMAGE, "valign", GTK_ALIGN_START, "margin-top", 2, NULL);

  show_severity (icon, diagnostic);
  gtk_box_append (text, create_paragraph (words.title, "heading"));
  gtk_box_append (text, create_paragraph (message, NULL));
  gtk_box_append (row, GTK_WIDGET (icon));
  gtk_box_append (row, GTK_WIDGET (text));

  if (diagnostic->tile != PS_NONE)
    gtk_box_append (row, g_object_new (GTK_TYPE_BUTTON, "label", _ ("Inspect Tile"), "valign",
                                       GTK_ALIGN_CENTER, "action-target",
                                       g_variant_new ("(uu)", diagnostic->pass, diagnostic->tile),
                                       "action-name", "diagnostics.show-tile", NULL));
  return GTK_WIDGET (row);
}

static void
show_headline (PsDiagnosticsBar *self, const GArray *diagnostics, gboolean unfolded)
{
  const PsDiagnostic *first = &g_array_index (diagnostics, PsDiagnostic, 0);
  g_auto (PsDiagnosticWords) words = ps_diagnostic_describe (first);
  g_autofree char *headline = g_markup_printf_escaped ("<b>%s</b>  %s", words.title, words.what);
  guint n_more = diagnostics->len - 1;
  g_autofree char *count = g_strdup_printf (ngettext ("%u more", "%u more", n_more), n_more);

  show_severity (self->icon, first);
  if (unfolded)
    gtk_label_set_text (self->headline, _ ("Diagnostics"));
  else
    gtk_label_set_markup (self->headline, headline);
  gtk_widget_set_visible (GTK_WIDGET (self->icon), !unfolded);
  gtk_label_set_text (self->count, n_more > 0 && !unfolded ? count : "");
}

static void
show (PsDiagnosticsBar *self)
{
  const gboolean unfolded = gtk_toggle_button_get_active (self->header);
  const guint n_shown = self->shown != NULL ? self->shown->len : 0;

  gtk_widget_set_visible (GTK_WIDGET (self), n_shown > 0);
  if (n_shown > 0)
    show_headline (self, self->shown, unfolded);

  ps_ui_clear_box (self->list);
  for (guint i = 0; unfolded && i < n_shown; i++)
    gtk_box_append (self->list, create_row (&g_array_index (self->shown, PsDiagnostic, i)));
}

static void
request_free (gpointer data)
{
  Request *request = data;

  ps_timing_unref (request->timing);
  g_array_unref (request->diagnostics);
  g_free (request);
}

static gpointer
advise (PsJob *job, gpointer input, GCancellable *cancellable, GError **error)
{
  const Request *request = input;

  ps_diagnostics_advise (request->diagnostics, request->timing, cancellable);
  return g_array_ref (request->diagnostics);
}

static void
on_advised (gpointer owner, gpointer diagnostics, const GError *error)
{
  PsDiagnosticsBar *self = owner;

  g_clear_pointer (&self->shown, g_array_unref);
  self->shown = diagnostics != NULL ? g_array_ref (diagnostics) : NULL;
  show (self);
}

static void
update (PsDiagnosticsBar *self)
{
  static const PsJobClass job = { advise, on_advised, NULL, request_free,
                                  (GDestroyNotify) g_array_unref };
  const PsTiming *timing = ps_session_get_timing (self->session);
  const PsRun *run = ps_session_get_run (self->session);
  const guint index = ps_session_get_layer_index (self->session);

  if (timing == NULL)
    return;

  const PsLayer *layer =
      index != PS_NONE ? ps_layers_get (ps_session_get_layers (self->session), index) : NULL;
  g_autoptr (GArray) found =
      ps_diagnostics_find (layer, timing, run != NULL ? run->verdicts : NULL);

  /* A run only adds to those of its plan, and is cleared before the next one. */
  if (timing == self->timing && found->len == self->n_found)
    return;

  g_clear_pointer (&self->timing, ps_timing_unref);
  self->timing = ps_timing_ref (timing);
  self->n_found = found->len;
  ps_job_clear (&self->job);

  if (found->len == 0)
    on_advised (self, NULL, NULL);
  else
    ps_job_start (&self->job, &job,
                  g_memdup2 (&(Request){ ps_timing_ref (timing), g_steal_pointer (&found) },
                             sizeof (Request)),
                  self);
}

static void
ps_diagnostics_bar_dispose (GObject *object)
{
  ps_job_clear (&PS_DIAGNOSTICS_BAR (object)->job);

  G_OBJECT_CLASS (ps_diagnostics_bar_parent_class)->dispose (object);
}

static void
ps_diagnostics_bar_finalize (GObject *object)
{
  PsDiagnosticsBar *self = PS_DIAGNOSTICS_BAR (object);

  g_clear_object (&self->session);
  g_clear_pointer (&self->shown, g_array_unref);
  g_clear_pointer (&self->timing, ps_timing_unref);

  G_OBJECT_CLASS (ps_diagnostics_bar_parent_class)->finalize (object);
}

static void
ps_diagnostics_bar_class_init (PsDiagnosticsBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ps_diagnostics_bar_dispose;
  G_OBJECT_CLASS (klass)->finalize = ps_diagnostics_bar_finalize;
  gtk_widget_class_install_action (widget_class, "diagnostics.show-tile", "(uu)", show_tile);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               PS_RESOURCE_PATH "/summary/ps-diagnostics-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, PsDiagnosticsBar, header);
  gtk_widget_class_bind_template_child (widget_class, PsDiagnosticsBar, icon);
  gtk_widget_class_bind_template_child (widget_class, PsDiagnosticsBar, headline);
  gtk_widget_class_bind_template_child (widget_class, PsDiagnosticsBar, count);
  gtk_widget_class_bind_template_child (widget_class, PsDiagnosticsBar, list);
}

static void
ps_diagnostics_bar_init (PsDiagnosticsBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
ps_diagnostics_bar_new (PsSession *session)
{
  PsDiagnosticsBar *self = g_object_new (PS_TYPE_DIAGNOSTICS_BAR, NULL);

  self->session = g_object_ref (session);
  ps_ui_follow (self, session, "run-changed", G_CALLBACK (update)); /* as it does with each plan */
  ps_ui_follow (self, self->header, "toggled", G_CALLBACK (show));
  update (self);
  return GTK_WIDGET (self);
}
