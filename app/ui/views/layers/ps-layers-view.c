#include "config.h"

#include "app/ui/views/layers/ps-layers-view.h"

#include "app/ui/session/ps-job.h"
#include "app/ui/views/layers/ps-layer-details.h"
#include "app/ui/views/layers/ps-layers-settings.h"
#include "app/ui/views/ps-view-types.h"
#include "app/ui/widgets/ps-job-bar.h"
#include "app/ui/widgets/ps-ui.h"
#include "app/ui/widgets/ps-wrap-box.h"
#include "app/words/ps-offer-words.h"

#include <glib/gi18n-lib.h>

struct _PsLayersView
{
  AdwBin parent_instance;

  GtkLabel *total;
  GtkLabel *outlook;
  GtkLabel *notes;
  GtkWidget *tools;
  GtkMenuButton *settings;
  GtkWidget *rewrite;
  AdwBin *dims;
  PsJobBar *job_bar;
  GtkColumnView *table;
  GtkSingleSelection *selection;
  GtkSortListModel *sorted;
  GListStore *store;
  AdwBin *details;
  GtkColumnViewColumn *log_column;

  PsSession *session;
  PsLayers *layers; /* those in the table */
  PsPhase phase;    /* that they are planned for */
  PsSurvey *survey; /* NULL until the first job is done */
  PsGains *gains;   /* which the second fills in */
  PsJob *job;
  double fraction; /* of the second job, as last shown */
  PsTiming *edit;  /* of the session's layer, unless that is as in the file */
  gboolean updating;
};

G_DEFINE_FINAL_TYPE (PsLayersView, ps_layers_view, ADW_TYPE_BIN)

static gboolean
is_editable (const PsLayerItem *item)
{
  return item != NULL && item->layer != NULL && item->layer->unsupported == NULL;
}

static void
on_row_selected (PsLayersView *self)
{
  const PsLayerItem *item = gtk_single_selection_get_selected_item (self->selection);

  adw_bin_set_child (self->details, item != NULL ? ps_layer_details_new (item) : NULL);
  if (self->updating || !is_editable (item)
      || item->index == ps_session_get_layer_index (self->session))
    return;

  if (ps_session_is_dirty (self->session))
    ps_session_request_toast (
        self->session, _ ("Your edited layer stays open. “Show Tiles” switches to this one."));
  else
    ps_session_open (self->session, &item->layer->problem, self->layers, item->index);
}

static void
on_row_activated (PsLayersView *self, guint position)
{
  g_autoptr (PsLayerItem) item = g_list_model_get_item (G_LIST_MODEL (self->sorted), position);

  if (is_editable (item))
    gtk_widget_activate_action (GTK_WIDGET (self), "win.layer", "u", item->index);
}

static void
select_index (PsLayersView *self, guint index)
{
  self->updating = TRUE;
  for (guint position = 0; position < g_list_model_get_n_items (G_LIST_MODEL (self->sorted));
       position++)
    {
      g_autoptr (PsLayerItem) item = g_list_model_get_item (G_LIST_MODEL (self->sorted), position);

      if (item->index == index)
        gtk_single_selection_set_selected (self->selection, position);
    }
  self->updating = FALSE;
}

/* `totals` is NULL until the layers are planned. */
static char *
describe_total (PsLayersView *self, const PsLayerTotals *totals)
{
  guint n_layers = self->layers->layers->len;

  if (n_layers == 0)
    return g_strdup (_ ("There is no pooling layer in this file"));
  if (totals == NULL)
    return g_strdup_printf (ngettext ("%u pooling layer", "%u pooling layers", n_layers), n_layers);

  /* Translators: as in "Forward: 13 of 14 layers planned, 52,100 cycles in all (modelled)". */
  return g_strdup_printf (
      ngettext ("%s: %u of %u layer planned, %s in all (modelled)",
                "%s: %u of %u layers planned, %s in all (modelled)", n_layers),
      ps_name_pass (ps_session_get_pass (self->session)), totals->n_planned, n_layers,
      ps_word_printf ("%s%s", totals->cost.uncalibrated != 0 ? PS_UNCALIBRATED_MARK : "",
                      ps_word_cycles (totals->cost.cycles).str)
          .str);
}

static void
show_totals (PsLayersView *self, const PsLayerTotals *totals)
{
  g_autofree char *total = describe_total (self, totals);
  const PsRunState edit_state =
      self->edit != NULL ? ps_session_get_search_state (self->session) : PS_RUN_DONE;
  g_autofree char *outlook = NULL;

  if (totals != NULL
      && (self->job != NULL || edit_state == PS_RUN_WAITING || edit_state == PS_RUN_RUNNING))
    outlook = g_strdup (_ ("Looking for faster lowerings…"));
  else if (totals != NULL && self->fraction == 1 && edit_state == PS_RUN_DONE
           && totals->gain.cycles_before > 0)
    outlook = ps_describe_phase_gain (self->phase, &totals->gain);

  gtk_label_set_text (self->total, total);
  ps_label_show_text (self->outlook, outlook);
}

static PsGain
get_edit_gain (PsLayersView *self)
{
  const PsOptimisation *found = ps_session_get_optimisation (self->session);

  return self->edit != NULL && found != NULL ? ps_gain_of_optimisation (found, self->edit->cycles)
                                             : (PsGain){ 0 };
}

/* Only on screen, so that a large model does not slow edits in another view. */
static void
update_table (PsLayersView *self)
{
  if (self->survey == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  const PsLayerFigures figures = { self->survey,
                                   self->gains,
                                   ps_session_get_pass (self->session),
                                   ps_session_get_layer_index (self->session),
                                   self->edit,
                                   get_edit_gain (self) };
  const PsLayerItem *selected = gtk_single_selection_get_selected_item (self->selection);
  const PsTiming *edit = selected != NULL ? selected->edit : NULL;
  const char *obstacle = selected != NULL ? selected->obstacle : NULL;
  const PsLayerTotals totals = ps_layers_table_update (self->store, &figures);

  self->updating = TRUE;
  gtk_sorter_changed (gtk_sort_list_model_get_sorter (self->sorted), GTK_SORTER_CHANGE_DIFFERENT);
  if (selected != NULL && (selected->edit != edit || selected->obstacle != obstacle))
    on_row_selected (self);
  self->updating = FALSE;
  show_totals (self, &totals);
}

/* Symbolic dimensions */

static void
on_dim_entered (GtkEntry *entry)
{
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (GTK_EDITABLE (entry))));
  guint64 size;
  gboolean valid = g_ascii_string_to_unsigned (text, 10, 1, PS_MAX_SIZE, &size, NULL);

  ps_ui_set_class (entry, "error", !valid);
  if (valid)
    gtk_widget_activate_action (GTK_WIDGET (entry), "win.set-dim", "(su)",
                                g_object_get_data (G_OBJECT (entry), "dim"), (guint32) size);
  else
    gtk_widget_activate_action (GTK_WIDGET (entry), "win.toast", "s",
                                _ ("A size is a whole number, 1 or more"));
}

static GtkWidget *
create_dim (const PsSymbolicDim *dim)
{
  g_autofree char *size = g_strdup_printf ("%llu", (unsigned long long) dim->value);
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6));
  GtkWidget *entry = g_object_new (
      GTK_TYPE_ENTRY, "name", "symbolic-dim", "text", dim->value > 0 ? size : "", "width-chars", 7,
      "max-width-chars", 7, "secondary-icon-name", "object-select-symbolic",
      "secondary-icon-tooltip-text", _ ("Plan every layer with this size"), NULL);

  g_object_set_data_full (G_OBJECT (entry), "dim", g_strdup (dim->name), g_free);
  g_signal_connect (entry, "activate", G_CALLBACK (on_dim_entered), NULL);
  g_signal_connect (entry, "icon-release", G_CALLBACK (on_dim_entered), NULL);
  ps_ui_set_accessible_name (entry, dim->name);

  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", dim->name, "ellipsize",
                                     PANGO_ELLIPSIZE_END, "max-width-chars", 24, NULL));
  gtk_box_append (box, entry);
  return GTK_WIDGET (box);
}

static void
show_notes (PsLayersView *self)
{
  const PsLayers *layers = self->layers;
  g_autoptr (GString) notes = g_string_new (NULL);
  PsWrapBox *dims = g_object_new (PS_TYPE_WRAP_BOX, NULL);

  for (guint i = 0; i < layers->notes.len; i++)
    g_string_append_printf (notes, "%s%s", i > 0 ? " " : "",
                            ps_message_get_text (layers->notes.items[i]));
  gtk_label_set_text (self->notes, notes->str);
  gtk_widget_set_visible (GTK_WIDGET (self->notes), notes->len > 0);

  for (guint i = 0; i < layers->dims->len; i++)
    ps_wrap_box_append (dims, create_dim (g_ptr_array_index (layers->dims, i)));
  adw_bin_set_child (self->dims, GTK_WIDGET (dims));
  gtk_widget_set_visible (GTK_WIDGET (self->dims), layers->dims->len > 0);
}

/* Planning every layer */

typedef struct
{
  PsLayers *layers;
  PsPhase phase;
} Request;

static void
request_free (gpointer request)
{
  ps_layers_unref (((Request *) request)->layers);
  g_free (request);
}

static gpointer
survey_layers (PsJob *job, gpointer input, GCancellable *cancellable, GError **error)
{
  const Request *request = input;

  return ps_survey_new (request->layers, ps_layers_get_all (request->layers), request->phase,
                        ps_job_report_count, job, cancellable, error);
}

static gpointer
search_layers (PsJob *job, gpointer gains, GCancellable *cancellable, GError **error)
{
  return ps_gains_search (gains, ps_job_report_count, job, cancellable, error) ? gains : NULL;
}

/* Both jobs fail only when they are cancelled, and then are not heard. */
static void
on_searched (gpointer owner, gpointer gains, const GError *error)
{
  PsLayersView *self = owner;

  self->fraction = 1;
  ps_job_bar_hide (self->job_bar);
  update_table (self);
}

static void
on_progress (gpointer owner, double fraction)
{
  PsLayersView *self = owner;

  ps_job_bar_show (self->job_bar, fraction);
  if (self->survey != NULL && fraction != self->fraction)
    {
      self->fraction = fraction;
      update_table (self);
    }
}

static void
on_surveyed (gpointer owner, gpointer survey, const GError *error)
{
  static const PsJobClass search_job = { search_layers, on_searched, on_progress,
                                         (GDestroyNotify) ps_gains_unref };
  PsLayersView *self = owner;

  self->survey = ps_survey_ref (survey);
  self->gains = ps_gains_new (survey);
  self->fraction = 0;
  ps_job_start (&self->job, &search_job, ps_gains_ref (self->gains), self);
  update_table (self);
}

static void
on_cancelled (PsLayersView *self)
{
  ps_job_clear (&self->job);
  ps_job_bar_hide (self->job_bar);
  update_table (self);
}

static void
forget_layers (PsLayersView *self)
{
  g_clear_pointer (&self->gains, ps_gains_unref);
  g_clear_pointer (&self->survey, ps_survey_unref);
  g_clear_pointer (&self->layers, ps_layers_unref);
}

static void
show_layers (PsLayersView *self, const PsLayers *layers)
{
  static const PsJobClass survey_job = { survey_layers, on_surveyed, on_progress, request_free,
                                         (GDestroyNotify) ps_survey_unref };
  const PsSourceArgs *origin = ps_session_get_origin (self->session);

  forget_layers (self);
  on_cancelled (self);
  self->phase = ps_session_get_phase (self->session);
  self->updating = TRUE;
  ps_layers_table_fill (self->store, layers);
  select_index (self, 0);
  if (layers == NULL)
    return;

  self->layers = ps_layers_ref (layers);
  gtk_column_view_column_set_visible (self->log_column, layers->kind == PS_SOURCE_LOG);
  gtk_widget_set_visible (self->tools, origin != NULL && origin->path != NULL
                                           && !g_str_equal (origin->path, "-")
                                           && layers->layers->len > 0);
  gtk_widget_set_visible (self->rewrite, layers->kind == PS_SOURCE_ONNX);
  show_notes (self);
  show_totals (self, NULL);
  ps_job_start (&self->job, &survey_job,
                g_memdup2 (&(Request){ ps_layers_ref (layers), self->phase }, sizeof (Request)),
                self);
}

static void
on_layers_changed (PsLayersView *self)
{
  g_clear_pointer (&self->edit, ps_timing_unref);
  if (ps_session_get_layers (self->session) != self->layers)
    show_layers (self, ps_session_get_layers (self->session));
  select_index (self, ps_session_get_layer_index (self->session));
}

static void
on_plan_changed (PsLayersView *self)
{
  const PsTiming *timing = ps_session_get_timing (self->session);
  const guint index = ps_session_get_layer_index (self->session);

  if (self->phase != ps_session_get_phase (self->session))
    {
      show_layers (self, ps_session_get_layers (self->session));
      select_index (self, index);
    }

  g_clear_pointer (&self->edit, ps_timing_unref);
  if (index != PS_NONE
      && !ps_problem_equal (&timing->plan->problem, &ps_layers_get (self->layers, index)->problem))
    self->edit = ps_timing_ref (timing);
  update_table (self);
}

static void
ps_layers_view_dispose (GObject *object)
{
  PsLayersView *self = PS_LAYERS_VIEW (object);

  ps_job_clear (&self->job);
  if (self->selection != NULL)
    g_signal_handlers_disconnect_by_data (self->selection, self);

  G_OBJECT_CLASS (ps_layers_view_parent_class)->dispose (object);
}

static void
ps_layers_view_finalize (GObject *object)
{
  PsLayersView *self = PS_LAYERS_VIEW (object);

  forget_layers (self);
  g_clear_pointer (&self->edit, ps_timing_unref);
  g_clear_object (&self->session);

  G_OBJECT_CLASS (ps_layers_view_parent_class)->finalize (object);
}

static void
ps_layers_view_class_init (PsLayersViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ps_layers_view_finalize;
  G_OBJECT_CLASS (klass)->dispose = ps_layers_view_dispose;

  g_type_ensure (PS_TYPE_JOB_BAR);
  g_type_ensure (PS_TYPE_LAYER_ITEM);
  g_type_ensure (PS_TYPE_WRAP_BOX);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               PS_RESOURCE_PATH "/views/layers/ps-layers-view.ui");
  gtk_widget_class_bind_template_child (widget_class, PsLayersView, total);
  gtk_widget_class_bind_template_child (widget_class, PsLayersView, outlook);
  gtk_widget_class_bind_template_child (widget_class, PsLayersView, tools);
  gtk_widget_class_bind_template_child (widget_class, PsLayersView, settings);
  gtk_widget_class_bind_template_child (widget_class, PsLayersView, rewrite);
  gtk_widget_class_bind_template_child (widget_class, PsLayersView, notes);
  gtk_widget_class_bind_template_child (widget_class, PsLayersView, dims);
  gtk_widget_class_bind_template_child (widget_class, PsLayersView, job_bar);
  gtk_widget_class_bind_template_child (widget_class, PsLayersView, table);
  gtk_widget_class_bind_template_child (widget_class, PsLayersView, selection);
  gtk_widget_class_bind_template_child (widget_class, PsLayersView, sorted);
  gtk_widget_class_bind_template_child (widget_class, PsLayersView, store);
  gtk_widget_class_bind_template_child (widget_class, PsLayersView, details);
  gtk_widget_class_bind_template_callback (widget_class, on_cancelled);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_row_selected);
}

static void
ps_layers_view_init (PsLayersView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->log_column = ps_layers_table_add_columns (self->table);
  gtk_sort_list_model_set_sorter (self->sorted, gtk_column_view_get_sorter (self->table));
}

GtkWidget *
ps_layers_view_new (PsSession *session)
{
  PsLayersView *self = g_object_new (PS_TYPE_LAYERS_VIEW, NULL);

  self->session = g_object_ref (session);
  gtk_menu_button_set_popover (self->settings, ps_layers_settings_new (session));
  ps_ui_follow (self, session, "layers-changed", G_CALLBACK (on_layers_changed));
  ps_ui_follow (self, session, "scope-changed", G_CALLBACK (update_table));
  ps_ui_follow (self, session, "search-changed", G_CALLBACK (update_table));
  g_signal_connect (self, "map", G_CALLBACK (update_table), NULL);
  ps_ui_follow (self, session, "plan-changed", G_CALLBACK (on_plan_changed));
  on_layers_changed (self);
  return GTK_WIDGET (self);
}
