#include "config.h"

#include "app/ui/editor/ps-field-row.h"

#include "app/ui/widgets/ps-ui.h"
#include "app/ui/widgets/ps-view.h"
#include "app/words/ps-glossary.h"
#include "app/words/ps-key-words.h"
#include "app/words/ps-wording.h"

#include <glib/gi18n-lib.h>
#include <math.h>

struct _PsFieldRow
{
  GtkBox parent_instance;

  GtkLabel *title;
  GtkBox *controls;
  GtkLabel *note;
  GtkLabel *reason;

  PsSession *session;
  PsKey key;
  GtkWidget *parts[PS_MAX_DIMS]; /* an entry for each dimension, or a button for each choice */
  guint n_parts;
  guint n_named_dims;
  GtkWidget *typed_in; /* while its edit is being announced, so that its text stays as typed */
  gboolean updating;
};

G_DEFINE_FINAL_TYPE (PsFieldRow, ps_field_row, GTK_TYPE_BOX)

enum
{
  PROP_KEY = 1,
  PROP_TERM,
  PROP_WIDE,
};

static guint
find_part (PsFieldRow *self, gconstpointer widget)
{
  guint part = 0;

  while (self->parts[part] != widget)
    part++;
  return part;
}

static PsField
field_of_part (PsFieldRow *self, guint part)
{
  gboolean is_shape = ps_key_get_info (self->key).kind == PS_KEY_KIND_SHAPE;

  return (PsField){ self->key, is_shape ? (int) part : PS_ALL_DIMS };
}

/* From the controls to the session */

static void
on_typed (PsFieldRow *self, GtkEditable *entry)
{
  if (self->updating)
    return;

  self->typed_in = GTK_WIDGET (entry);
  ps_session_edit (self->session, field_of_part (self, find_part (self, entry)),
                   gtk_editable_get_text (entry));
  self->typed_in = NULL;
}

static void
on_finished_typing (PsFieldRow *self)
{
  ps_session_end_edit (self->session);
}

static guint64
get_group (PsFieldRow *self)
{
  return ps_problem_chans_per_group (ps_session_get_problem (self->session),
                                     self->key == PS_KEY_FWD_CHANS_PER_GROUP ? PS_PASS_FWD
                                                                             : PS_PASS_BWD);
}

/* Group sizes are powers of two in practice, and below 1 comes "auto". */
static double
step_group (PsFieldRow *self, double group, gboolean up)
{
  if (group <= 0)
    group = (double) get_group (self);
  return up ? group * 2 : floor (group / 2);
}

static gboolean
on_key_pressed (PsFieldRow *self, guint keyval, guint keycode, GdkModifierType state,
                GtkEventController *controller)
{
  if (keyval != GDK_KEY_Up && keyval != GDK_KEY_Down)
    return GDK_EVENT_PROPAGATE;

  GtkWidget *entry = gtk_event_controller_get_widget (controller);
  PsField field = field_of_part (self, find_part (self, entry));
  PsProblem problem = *ps_session_get_problem (self->session);
  double value = ps_problem_get_number (&problem, field);

  if (ps_key_get_info (self->key).kind == PS_KEY_KIND_GROUP)
    value = step_group (self, value, keyval == GDK_KEY_Up);
  else
    value += keyval == GDK_KEY_Up ? 1 : -1;

  if (ps_problem_set_number (&problem, field, value, NULL))
    {
      g_autofree char *text = ps_problem_get_text (&problem, field);

      ps_session_edit (self->session, field, text);
      gtk_editable_set_position (GTK_EDITABLE (entry), -1);
    }
  return GDK_EVENT_STOP;
}

static void
set_number (PsFieldRow *self, double value)
{
  PsProblem problem = *ps_session_get_problem (self->session);

  if (!self->updating && ps_problem_set_number (&problem, field_of_part (self, 0), value, NULL))
    ps_session_set_problem (self->session, &problem);
}

static void
on_choice_toggled (PsFieldRow *self, GtkToggleButton *button)
{
  if (gtk_toggle_button_get_active (button))
    set_number (self, find_part (self, button));
}

static void
on_switched (PsFieldRow *self)
{
  set_number (self, gtk_switch_get_active (GTK_SWITCH (self->parts[0])));
}

/* From the session to the controls */

static void
show_text (PsFieldRow *self, guint part, gboolean at_fault)
{
  GtkWidget *entry = self->parts[part];
  g_autofree char *text =
      ps_problem_get_text (ps_session_get_problem (self->session), field_of_part (self, part));

  if (entry != self->typed_in && !g_str_equal (text, gtk_editable_get_text (GTK_EDITABLE (entry))))
    gtk_editable_set_text (GTK_EDITABLE (entry), text);

  if (at_fault != gtk_widget_has_css_class (entry, "error"))
    gtk_accessible_update_state (
        GTK_ACCESSIBLE (entry), GTK_ACCESSIBLE_STATE_INVALID,
        at_fault ? GTK_ACCESSIBLE_INVALID_TRUE : GTK_ACCESSIBLE_INVALID_FALSE, -1);
  ps_ui_set_class (entry, "error", at_fault);
}

static void
show_dims (PsFieldRow *self, guint n_dims)
{
  if (n_dims == self->n_named_dims)
    return;

  for (guint dim = n_dims; dim < self->n_named_dims; dim++)
    gtk_widget_hide (self->parts[dim]);
  for (guint dim = 0; dim < n_dims; dim++)
    {
      /* Translators: a field and one of its dimensions, as in "Stride, height". */
      g_autofree char *name = g_strdup_printf (_ ("%s, %s"), gtk_label_get_text (self->title),
                                               ps_word_dim ((int) dim, n_dims).str);

      ps_ui_set_accessible_name (self->parts[dim], name);
      gtk_widget_show (self->parts[dim]);
    }
  self->n_named_dims = n_dims;
}

static void
show_reason (PsFieldRow *self, const GError *error)
{
  gtk_label_set_text (self->reason, error != NULL ? error->message : "");
  gtk_widget_set_visible (GTK_WIDGET (self->reason), error != NULL);
  if (error != NULL)
    ps_ui_reveal (GTK_WIDGET (self));
}

/* What a value comes to, where that is not plain from the entry. */
static PsWord
word_note (PsFieldRow *self, double value)
{
  if (ps_key_get_info (self->key).kind == PS_KEY_KIND_GROUP && value <= 0)
    return ps_word_printf (_ ("comes to %s"), ps_word_count (get_group (self)).str);
  if (self->key == PS_KEY_BYTES_PER_TILE)
    return ps_word_bytes ((guint64) value);
  if (self->key == PS_KEY_CLOCK_HZ)
    return ps_word_printf ("%s GHz", ps_word_decimal (value / 1e9, 2).str);
  return (PsWord){ "" };
}

static void
update (PsFieldRow *self)
{
  const PsProblem *problem = ps_session_get_problem (self->session);
  PsField field = field_of_part (self, 0);
  PsField culprit;
  gboolean has_culprit = ps_session_get_error_field (self->session, &culprit);
  gboolean at_fault = has_culprit && culprit.key == self->key;

  self->updating = TRUE;
  switch (ps_key_get_info (self->key).kind)
    {
    case PS_KEY_KIND_CHOICE:
      gtk_toggle_button_set_active (
          GTK_TOGGLE_BUTTON (self->parts[(guint) ps_problem_get_number (problem, field)]), TRUE);
      break;
    case PS_KEY_KIND_BOOLEAN:
      gtk_switch_set_active (GTK_SWITCH (self->parts[0]),
                             ps_problem_get_number (problem, field) != 0);
      break;
    case PS_KEY_KIND_SHAPE:
      show_dims (self, problem->n_dims);
      for (guint dim = 0; dim < problem->n_dims; dim++)
        show_text (self, dim, at_fault && (culprit.dim == PS_ALL_DIMS || culprit.dim == (int) dim));
      break;
    default:
      show_text (self, 0, at_fault);
      if (self->key != PS_KEY_NAME && !has_culprit)
        ps_label_show_text (self->note,
                            word_note (self, ps_problem_get_number (problem, field)).str);
    }
  self->updating = FALSE;

  show_reason (self, at_fault ? ps_session_get_error (self->session) : NULL);
}

/* Building */

static void
add_part (PsFieldRow *self, GtkWidget *part)
{
  g_assert (self->n_parts < G_N_ELEMENTS (self->parts));

  self->parts[self->n_parts++] = part;
  gtk_box_append (self->controls, part);
}

static void
add_entry (PsFieldRow *self, PsKeyKind kind)
{
  /* The session has the only history. */
  GtkWidget *entry =
      g_object_new (GTK_TYPE_ENTRY, "width-chars", 2, "max-width-chars", 2, "enable-undo", FALSE,
                    "visible", kind != PS_KEY_KIND_SHAPE, NULL);
  GtkEventController *focus = gtk_event_controller_focus_new ();

  if (kind == PS_KEY_KIND_TEXT)
    gtk_entry_set_placeholder_text (GTK_ENTRY (entry), gtk_label_get_text (self->title));
  else
    {
      GtkEventController *keys = gtk_event_controller_key_new ();

      gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
      g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
      gtk_widget_add_controller (entry, keys);
      gtk_widget_add_css_class (entry, "numeric");
      gtk_editable_set_alignment (GTK_EDITABLE (entry), 0.5F);
    }

  g_signal_connect_swapped (focus, "leave", G_CALLBACK (on_finished_typing), self);
  gtk_widget_add_controller (entry, focus);
  g_signal_connect_swapped (entry, "activate", G_CALLBACK (on_finished_typing), self);
  g_signal_connect_swapped (entry, "changed", G_CALLBACK (on_typed), self);
  ps_ui_set_accessible_name (entry, gtk_label_get_text (self->title));
  add_part (self, entry);
}

static void
add_choice (PsFieldRow *self, guint choice)
{
  GtkWidget *button = gtk_toggle_button_new_with_label (
      self->key == PS_KEY_POOLING_TYPE ? ps_name_pool_type (choice)
                                       : ps_key_get_choice (self->key, choice));

  if (choice > 0)
    gtk_toggle_button_set_group (GTK_TOGGLE_BUTTON (button), GTK_TOGGLE_BUTTON (self->parts[0]));
  g_signal_connect_swapped (button, "toggled", G_CALLBACK (on_choice_toggled), self);
  add_part (self, button);
}

static void
add_switch (PsFieldRow *self)
{
  GtkWidget *toggle = gtk_switch_new ();

  gtk_widget_remove_css_class (GTK_WIDGET (self->controls), "controls");
  g_signal_connect_swapped (toggle, "notify::active", G_CALLBACK (on_switched), self);
  ps_ui_set_accessible_name (toggle, gtk_label_get_text (self->title));
  add_part (self, toggle);
}

void
ps_field_row_bind (PsFieldRow *self, PsSession *session)
{
  PsKeyInfo info = ps_key_get_info (self->key);

  if (info.kind == PS_KEY_KIND_BOOLEAN)
    add_switch (self);
  else if (info.kind == PS_KEY_KIND_CHOICE)
    for (guint choice = 0; choice <= (guint) info.max; choice++)
      add_choice (self, choice);
  else
    for (guint i = 0; i < (info.kind == PS_KEY_KIND_SHAPE ? PS_MAX_DIMS : 1); i++)
      add_entry (self, info.kind);

  self->session = g_object_ref (session);
  ps_ui_follow (self, session, "problem-changed", G_CALLBACK (update));
  update (self);
}

PsKey
ps_field_row_get_key (PsFieldRow *self)
{
  return self->key;
}

static void
set_key (PsFieldRow *self, const char *name)
{
  PsField field;

  if (!ps_field_parse (name, &field, NULL))
    g_return_if_reached ();
  self->key = field.key;
  gtk_label_set_text (self->title, ps_name_key (field.key));
  gtk_widget_set_name (GTK_WIDGET (self), name);
}

static void
set_term (PsFieldRow *self, const char *name)
{
  PsGlossaryId term;

  if (!ps_glossary_find (name, &term))
    g_return_if_reached ();
  gtk_widget_set_tooltip_text (GTK_WIDGET (self), ps_glossary_get_definition (term));
}

static void
ps_field_row_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  PsFieldRow *self = PS_FIELD_ROW (object);

  switch (id)
    {
    case PROP_KEY:
      set_key (self, g_value_get_string (value));
      break;
    case PROP_TERM:
      set_term (self, g_value_get_string (value));
      break;
    case PROP_WIDE:
      gtk_widget_set_visible (GTK_WIDGET (self->title), !g_value_get_boolean (value));
      gtk_widget_set_hexpand (GTK_WIDGET (self->controls), g_value_get_boolean (value));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
ps_field_row_finalize (GObject *object)
{
  g_clear_object (&PS_FIELD_ROW (object)->session);

  G_OBJECT_CLASS (ps_field_row_parent_class)->finalize (object);
}

static void
ps_field_row_class_init (PsFieldRowClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  const GParamFlags flags = G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS;

  object_class->set_property = ps_field_row_set_property;
  object_class->finalize = ps_field_row_finalize;

  g_object_class_install_property (object_class, PROP_KEY,
                                   g_param_spec_string ("key", NULL, NULL, NULL, flags));
  g_object_class_install_property (object_class, PROP_TERM,
                                   g_param_spec_string ("term", NULL, NULL, NULL, flags));
  g_object_class_install_property (object_class, PROP_WIDE,
                                   g_param_spec_boolean ("wide", NULL, NULL, FALSE, flags));

  gtk_widget_class_set_template_from_resource (widget_class,
                                               PS_RESOURCE_PATH "/editor/ps-field-row.ui");
  gtk_widget_class_bind_template_child (widget_class, PsFieldRow, title);
  gtk_widget_class_bind_template_child (widget_class, PsFieldRow, controls);
  gtk_widget_class_bind_template_child (widget_class, PsFieldRow, note);
  gtk_widget_class_bind_template_child (widget_class, PsFieldRow, reason);
}

static void
ps_field_row_init (PsFieldRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
