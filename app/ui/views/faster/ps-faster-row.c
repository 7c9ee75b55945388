/* Naming the patches and writing code both plan the candidate again, so both are jobs. */

#include "config.h"

#include "app/ui/views/faster/ps-faster-row.h"

#include "app/ui/session/ps-job.h"
#include "app/ui/widgets/ps-ui.h"
#include "app/ui/widgets/ps-view.h"
#include "app/words/ps-offer-words.h"

#include <glib/gi18n-lib.h>

struct _PsFasterRow
{
  AdwExpanderRow parent_instance;

  GtkLabel *speedup;
  GtkButton *apply;
  GtkLabel *recipe;
  GtkLabel *reason;
  GtkLabel *proof;
  GtkLabel *caveats;
  GtkLabel *patches;

  PsSession *session;
  PsOptimisation *found;
  const PsFaster *faster;
  PsJob *patches_job;
  PsJob *copy_job;
};

G_DEFINE_FINAL_TYPE (PsFasterRow, ps_faster_row, ADW_TYPE_EXPANDER_ROW)

typedef struct
{
  PsOptimisation *found;
  PsFaster faster; /* under the layer's present name */
  PsCodeKind kind;
  gboolean is_substitute; /* set by the job: the code is not the candidate's */
  gboolean is_plain;      /* nor that of any other */
  char *code;
} Request;

static Request *
request_new (PsFasterRow *self, PsCodeKind kind)
{
  Request *request = g_new (Request, 1);

  *request = (Request){ ps_optimisation_ref (self->found), *self->faster, kind };
  g_strlcpy (request->faster.problem.name, ps_session_get_problem (self->session)->name,
             PS_MAX_NAME_BYTES);
  return request;
}

static void
request_free (gpointer data)
{
  Request *request = data;

  ps_optimisation_unref (request->found);
  g_free (request->code);
  g_free (request);
}

static char *
make_list (GStrv sentences)
{
  GString *text = g_string_new (NULL);

  for (char **sentence = sentences; *sentence != NULL; sentence++)
    g_string_append_printf (text, "%s• %s", text->len > 0 ? "\n" : "", *sentence);
  return g_string_free (text, FALSE);
}

static gpointer
list_patches (PsJob *job, gpointer input, GCancellable *cancellable, GError **error)
{
  const Request *request = input;
  g_auto (GStrv) patches =
      ps_describe_patches (&request->faster.problem, request->found->baseline->plan->phase);

  return make_list (patches);
}

static void
on_patches_listed (gpointer owner, gpointer text, const GError *error)
{
  ps_label_show_text (PS_FASTER_ROW (owner)->patches, text);
}

static gpointer
write_code (PsJob *job, gpointer input, GCancellable *cancellable, GError **error)
{
  Request *request = input;
  const PsFaster *faster = &request->faster;
  PsProblem layer = request->found->plain.problem;

  g_strlcpy (layer.name, faster->problem.name, sizeof layer.name);
  request->is_substitute =
      request->kind == PS_CODE_TORCH
      && (faster->needs == PS_NEEDS_PATCH || !ps_torch_can_express (&faster->problem, &layer));
  if (!request->is_substitute)
    {
      request->code = ps_faster_to_code (request->found, faster, request->kind);
      return request;
    }

  const PsOptimiseOptions options = { .phase = request->found->baseline->plan->phase,
                                      .needs = PS_NEEDS_MODEL,
                                      .accepts = ps_torch_can_express,
                                      .user_data = &layer };
  g_autoptr (PsOptimisation) found = ps_optimise (&layer, &options, cancellable, error);

  if (found == NULL)
    return NULL;

  faster = ps_optimisation_get_best (found, options.needs);
  request->is_plain = faster == NULL;
  request->faster = faster != NULL ? *faster : found->plain;
  request->code = ps_faster_to_code (found, faster, request->kind);
  return request;
}

static void
put_on_clipboard (PsFasterRow *self, const char *text, const char *toast)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), text);
  ps_session_request_toast (self->session, toast);
}

static void
on_code_written (gpointer owner, gpointer result, const GError *error)
{
  PsFasterRow *self = owner;
  const Request *request = result;

  if (request == NULL)
    ps_session_request_toast (self->session, error->message);
  else if (request->is_plain)
    put_on_clipboard (self, request->code,
                      _ ("Copied the plain layer: PyTorch can express no faster one"));
  else if (request->is_substitute)
    put_on_clipboard (
        self, request->code,
        /* Translators: a speed-up, such as 5.1×. */
        ps_word_printf (
            _ ("Copied the best that PyTorch can express instead: %s"),
            ps_word_speedup (ps_optimisation_get_speedup (self->found, &request->faster)).str)
            .str);
  else
    put_on_clipboard (self, request->code, _ ("Code copied"));
}

static void
on_copy (GtkWidget *widget, const char *action, GVariant *parameter)
{
  static const PsJobClass job = { write_code, on_code_written, NULL, request_free };
  PsFasterRow *self = PS_FASTER_ROW (widget);

  ps_job_clear (&self->copy_job);
  for (PsCodeKind kind = 0; kind < PS_N_CODE_KINDS; kind++)
    if (g_str_equal (g_variant_get_string (parameter, NULL), ps_code_kind_to_string (kind)))
      ps_job_start (&self->copy_job, &job, request_new (self, kind), self);

  if (self->copy_job == NULL)
    put_on_clipboard (self, gtk_label_get_text (self->recipe), _ ("Recipe copied"));
}

static void
on_apply (GtkWidget *widget, const char *action, GVariant *parameter)
{
  PsFasterRow *self = PS_FASTER_ROW (widget);

  if (ps_session_get_optimisation (self->session) == self->found)
    ps_session_apply_found (self->session, &self->faster->problem);
}

/* The button stays sensitive once it is pressed, so that it keeps the keyboard's focus. */
static void
show_whether_applied (PsFasterRow *self)
{
  const gboolean is_applied =
      ps_optimisation_find (self->found, ps_session_get_problem (self->session)) == self->faster;
  const gboolean is_best = ps_optimisation_get_best (self->found, PS_NEEDS_PATCH) == self->faster;

  gtk_button_set_label (self->apply, is_applied ? _ ("Applied") : _ ("Apply"));
  ps_ui_set_class (self->apply, "suggested-action", is_best && !is_applied);
  ps_ui_set_class (self->apply, "success", is_applied);
}

static void
describe (PsFasterRow *self, guint index)
{
  const PsFaster *faster = self->faster;
  g_autofree char *name = ps_describe_faster_title (faster);
  g_autofree char *title = g_strdup_printf ("%u. %s", index + 1, name);
  /* Translators: what a candidate needs, such as "Model rewrite". */
  g_autofree char *subtitle = g_strdup_printf (_ ("%s · Proved"), ps_name_needs (faster->needs));
  g_autofree char *recipe = ps_describe_faster_recipe (self->found, faster);
  g_autofree char *reason = ps_describe_faster_reason (self->found, faster);
  g_autofree char *gain = ps_describe_faster_gain (self->found, faster);
  g_autofree char *why = g_strjoin (" ", reason, gain, NULL);
  g_autofree char *proof = g_strjoin (
      " ",
      self->found->baseline->plan->phase == PS_PHASE_FWD
          ? _ ("It is proved to compute the layer’s output, and fits in tile memory.")
          : _ ("It is proved to compute the layer’s output and gradient, and fits in tile memory."),
      ps_purpose_needs (faster->needs), NULL);
  g_auto (GStrv) sentences = ps_describe_faster_caveats (self->found, faster);
  g_autofree char *caveats = make_list (sentences);

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (self), title);
  adw_expander_row_set_subtitle (ADW_EXPANDER_ROW (self), subtitle);
  gtk_label_set_text (self->speedup,
                      ps_word_speedup (ps_optimisation_get_speedup (self->found, faster)).str);
  gtk_label_set_text (self->recipe, recipe);
  gtk_label_set_text (self->reason, why);
  gtk_label_set_text (self->proof, proof);
  ps_label_show_text (self->caveats, caveats);
}

static void
ps_faster_row_dispose (GObject *object)
{
  PsFasterRow *self = PS_FASTER_ROW (object);

  ps_job_clear (&self->patches_job);
  ps_job_clear (&self->copy_job);

  G_OBJECT_CLASS (ps_faster_row_parent_class)->dispose (object);
}

static void
ps_faster_row_finalize (GObject *object)
{
  PsFasterRow *self = PS_FASTER_ROW (object);

  ps_optimisation_unref (self->found);
  g_object_unref (self->session);

  G_OBJECT_CLASS (ps_faster_row_parent_class)->finalize (object);
}

static void
ps_faster_row_class_init (PsFasterRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ps_faster_row_dispose;
  G_OBJECT_CLASS (klass)->finalize = ps_faster_row_finalize;

  gtk_widget_class_install_action (widget_class, "candidate.apply", NULL, on_apply);
  gtk_widget_class_install_action (widget_class, "candidate.copy", "s", on_copy);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               PS_RESOURCE_PATH "/views/faster/ps-faster-row.ui");
  gtk_widget_class_bind_template_child (widget_class, PsFasterRow, speedup);
  gtk_widget_class_bind_template_child (widget_class, PsFasterRow, apply);
  gtk_widget_class_bind_template_child (widget_class, PsFasterRow, recipe);
  gtk_widget_class_bind_template_child (widget_class, PsFasterRow, reason);
  gtk_widget_class_bind_template_child (widget_class, PsFasterRow, proof);
  gtk_widget_class_bind_template_child (widget_class, PsFasterRow, caveats);
  gtk_widget_class_bind_template_child (widget_class, PsFasterRow, patches);
}

static void
ps_faster_row_init (PsFasterRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
ps_faster_row_new (PsSession *session, guint index)
{
  static const PsJobClass job = { list_patches, on_patches_listed, NULL, request_free, g_free };
  g_autofree char *name = g_strdup_printf ("faster-%u", index + 1);
  g_autofree char *apply_name = g_strconcat (name, "-apply", NULL);
  PsFasterRow *self = g_object_new (PS_TYPE_FASTER_ROW, "name", name, "expanded", index == 0, NULL);

  self->session = g_object_ref (session);
  self->found = ps_optimisation_ref (ps_session_get_optimisation (session));
  self->faster = &g_array_index (self->found->candidates, PsFaster, index);
  gtk_widget_set_name (GTK_WIDGET (self->apply), apply_name);

  describe (self, index);
  show_whether_applied (self);
  ps_ui_follow (self, session, "problem-changed", G_CALLBACK (show_whether_applied));
  if (self->faster->needs == PS_NEEDS_PATCH)
    ps_job_start (&self->patches_job, &job, request_new (self, PS_CODE_POPLIBS), self);
  return GTK_WIDGET (self);
}
