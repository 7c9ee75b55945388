/* Shows the session's PsData, and sets it. */

#include "config.h"

#include "app/ui/views/verify/ps-data-bar.h"

#include "app/ui/session/ps-job.h"
#include "app/ui/widgets/ps-dialogs.h"
#include "app/ui/widgets/ps-job-bar.h"
#include "sim/execute/ps-npy.h"

#include <glib/gi18n.h>

typedef struct
{
  GFile *file;
  PsShape shape;
  PsDType dtype;
} Request;

struct _PsDataBar
{
  PsView parent_instance;

  GtkDropDown *kind;
  GtkWidget *seed_box;
  GtkSpinButton *seed;
  GtkLabel *input_label;
  GtkWidget *drop_input;
  GtkLabel *gradient_label;
  GtkWidget *drop_gradient;
  PsJobBar *bar;
  GtkLabel *problem;

  PsTensorId choosing; /* what the open chooser is for */
  PsTensorId wanted;   /* what the job is for */
  char *wanted_name;
  char *names[PS_N_TENSORS]; /* of the files that the session's tensors came from */
  PsJob *job;
};

G_DEFINE_FINAL_TYPE (PsDataBar, ps_data_bar, PS_TYPE_VIEW)

static void
ps_data_bar_refresh (PsView *view, PsSession *session, PsViewChanges changes)
{
  PsDataBar *self = PS_DATA_BAR (view);
  const PsData *data = ps_session_get_data (session);
  const char *input = data->input != NULL ? self->names[PS_TENSOR_INPUT] : NULL;
  const char *gradient = data->grad_output != NULL ? self->names[PS_TENSOR_GRAD_OUTPUT] : NULL;

  if ((changes & PS_VIEW_RUN) == 0)
    return;

  if (changes & PS_VIEW_PLAN)
    {
      ps_job_bar_hide (self->bar);
      ps_label_show_text (self->problem, NULL);
    }

  gtk_drop_down_set_selected (self->kind, data->kind);
  gtk_spin_button_set_value (self->seed, data->seed);
  gtk_widget_set_sensitive (self->seed_box, data->kind != PS_DATA_RAMP);
  ps_label_show_text (self->input_label, input != NULL ? input : _ ("Input .npy…"));
  ps_label_show_text (self->gradient_label, gradient != NULL ? gradient : _ ("Gradient .npy…"));
  gtk_widget_set_visible (self->drop_input, data->input != NULL);
  gtk_widget_set_visible (self->drop_gradient, data->grad_output != NULL);
}

static void
set_tensor (PsDataBar *self, PsTensorId id, const PsTensor *tensor)
{
  PsSession *session = ps_view_get_session (self);
  PsData data = *ps_session_get_data (session);

  *(id == PS_TENSOR_INPUT ? &data.input : &data.grad_output) = tensor;
  ps_session_set_data (session, &data);
}

static void
on_choice_changed (PsDataBar *self)
{
  PsSession *session = ps_view_get_session (self);

  if (session == NULL || ps_view_is_refreshing (self))
    return;

  PsData data = *ps_session_get_data (session);

  data.kind = gtk_drop_down_get_selected (self->kind);
  data.seed = (guint64) gtk_spin_button_get_value (self->seed);
  ps_session_set_data (session, &data);
}

static void
request_free (gpointer request)
{
  g_object_unref (((Request *) request)->file);
  g_free (request);
}

static gpointer
read_file (PsJob *job, gpointer input, GCancellable *cancellable, GError **error)
{
  const Request *request = input;

  return ps_npy_load (request->file, &request->shape, request->dtype, cancellable, error);
}

static void
on_read (gpointer owner, gpointer tensor, const GError *error)
{
  PsDataBar *self = owner;

  ps_job_bar_hide (self->bar);
  ps_label_show_text (self->problem, error != NULL ? error->message : NULL);
  if (tensor == NULL)
    return;

  g_free (self->names[self->wanted]);
  self->names[self->wanted] = g_steal_pointer (&self->wanted_name);
  set_tensor (self, self->wanted, tensor);
}

static void
on_progress (gpointer owner, double fraction)
{
  ps_job_bar_show (PS_DATA_BAR (owner)->bar, fraction);
}

void
ps_data_bar_load (PsDataBar *self, PsTensorId tensor, GFile *file)
{
  static const PsJobClass job = { read_file, on_read, on_progress, request_free,
                                  (GDestroyNotify) ps_tensor_unref };
  const PsPlan *plan = ps_session_get_plan (ps_view_get_session (self));
  Request request = { g_object_ref (file), *ps_plan_get_tensor_shape (plan, tensor),
                      plan->problem.dtype };
  g_autofree char *name = g_file_get_basename (file);

  g_free (self->wanted_name);
  self->wanted_name = g_filename_display_name (name);
  self->wanted = tensor;
  ps_job_start (&self->job, &job, g_memdup2 (&request, sizeof request), self);
}

static void
on_cancelled (PsDataBar *self)
{
  ps_job_clear (&self->job);
}

static PsTensorId
get_tensor (GVariant *is_gradient)
{
  return g_variant_get_boolean (is_gradient) ? PS_TENSOR_GRAD_OUTPUT : PS_TENSOR_INPUT;
}

static void
on_chosen (gpointer widget, const char *path)
{
  g_autoptr (GFile) file = path != NULL ? g_file_new_for_path (path) : NULL;

  if (file != NULL)
    ps_data_bar_load (widget, PS_DATA_BAR (widget)->choosing, file);
}

static void
on_open (GtkWidget *widget, const char *action, GVariant *parameter)
{
  PS_DATA_BAR (widget)->choosing = get_tensor (parameter);
  ps_choose_file (widget, _ ("Open a NumPy File"), NULL, on_chosen);
}

static void
on_drop (GtkWidget *widget, const char *action, GVariant *parameter)
{
  set_tensor (PS_DATA_BAR (widget), get_tensor (parameter), NULL);
}

static void
ps_data_bar_dispose (GObject *object)
{
  PsDataBar *self = PS_DATA_BAR (object);

  ps_job_clear (&self->job);
  g_clear_pointer (&self->wanted_name, g_free);
  for (guint tensor = 0; tensor < PS_N_TENSORS; tensor++)
    g_clear_pointer (&self->names[tensor], g_free);

  G_OBJECT_CLASS (ps_data_bar_parent_class)->dispose (object);
}

static void
ps_data_bar_class_init (PsDataBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ps_data_bar_dispose;
  PS_VIEW_CLASS (klass)->refresh = ps_data_bar_refresh;

  gtk_widget_class_install_action (widget_class, "data.open", "b", on_open);
  gtk_widget_class_install_action (widget_class, "data.drop", "b", on_drop);

  ps_view_class_set_template (klass, "verify/ps-data-bar");
  gtk_widget_class_bind_template_child (widget_class, PsDataBar, kind);
  gtk_widget_class_bind_template_child (widget_class, PsDataBar, seed_box);
  gtk_widget_class_bind_template_child (widget_class, PsDataBar, seed);
  gtk_widget_class_bind_template_child (widget_class, PsDataBar, input_label);
  gtk_widget_class_bind_template_child (widget_class, PsDataBar, drop_input);
  gtk_widget_class_bind_template_child (widget_class, PsDataBar, gradient_label);
  gtk_widget_class_bind_template_child (widget_class, PsDataBar, drop_gradient);
  gtk_widget_class_bind_template_child (widget_class, PsDataBar, bar);
  gtk_widget_class_bind_template_child (widget_class, PsDataBar, problem);
  gtk_widget_class_bind_template_callback (widget_class, on_choice_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_cancelled);
}

static void
ps_data_bar_init (PsDataBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
