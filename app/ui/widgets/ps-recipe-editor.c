#include "config.h"

#include "app/ui/widgets/ps-recipe-editor.h"

#include "app/ui/widgets/ps-ui.h"
#include "app/ui/widgets/ps-view.h"
#include "engine/recipe/ps-recipe-text.h"

struct _PsRecipeEditor
{
  GtkBox parent_instance;

  GtkWidget *text;
  GtkTextBuffer *buffer;
  GtkLabel *reason;
  GtkWidget *start;

  PsSession *session;
  GtkTextTag *fault;
  int n_lines;
  gboolean updating;
};

G_DEFINE_FINAL_TYPE (PsRecipeEditor, ps_recipe_editor, GTK_TYPE_BOX)

static char *
copy_text (PsRecipeEditor *self)
{
  char *text;

  g_object_get (self->buffer, "text", &text, NULL);
  return text;
}

static void
on_typed (PsRecipeEditor *self)
{
  g_autofree char *text = copy_text (self);
  int n_lines = gtk_text_buffer_get_line_count (self->buffer);
  gboolean has_new_line = n_lines > self->n_lines;

  self->n_lines = n_lines;
  if (self->updating)
    return;

  /* Undo takes back a line at a time. */
  if (has_new_line)
    ps_session_end_edit (self->session);
  ps_session_edit_recipe (self->session, text);
}

static void
on_left (PsRecipeEditor *self)
{
  ps_session_end_edit (self->session);
}

static void
on_start (PsRecipeEditor *self)
{
  PsRecipeStep step = ps_pool_step_from_problem (ps_session_get_problem (self->session));
  g_autofree char *text = ps_recipe_step_to_text (&step);

  ps_session_edit_recipe (self->session, text);
  ps_session_end_edit (self->session);
  gtk_widget_grab_focus (self->text);
}

static gboolean
resize_once (GtkWidget *text, GdkFrameClock *clock, gpointer user_data)
{
  gtk_widget_queue_resize (text);
  return G_SOURCE_REMOVE;
}

/* A text that was set while hidden is first laid out during allocation, too late to ask for room.
 */
static void
on_extent_changed (GtkAdjustment *rows, GtkWidget *text)
{
  if (gtk_adjustment_get_upper (rows) > gtk_adjustment_get_page_size (rows))
    gtk_widget_add_tick_callback (text, resize_once, NULL, NULL);
}

static void
show_error (PsRecipeEditor *self)
{
  guint line;
  const GError *error = ps_session_get_recipe_error (self->session, &line);
  GtkTextIter start;
  GtkTextIter end;

  if (error == NULL && !gtk_widget_get_visible (GTK_WIDGET (self->reason)))
    return;

  gtk_text_buffer_get_bounds (self->buffer, &start, &end);
  gtk_text_buffer_remove_tag (self->buffer, self->fault, &start, &end);
  gtk_accessible_update_state (
      GTK_ACCESSIBLE (self->text), GTK_ACCESSIBLE_STATE_INVALID,
      error != NULL ? GTK_ACCESSIBLE_INVALID_TRUE : GTK_ACCESSIBLE_INVALID_FALSE, -1);
  ps_label_show_text (self->reason, error != NULL ? error->message : NULL);
  if (error == NULL)
    return;

  gtk_text_buffer_get_iter_at_line (self->buffer, &start, (int) MAX (line, 1) - 1);
  gtk_text_buffer_get_iter_at_line (self->buffer, &end, (int) MAX (line, 1));
  gtk_text_buffer_apply_tag (self->buffer, self->fault, &start, &end);
  if (gtk_widget_has_focus (self->text))
    ps_ui_reveal (GTK_WIDGET (self->reason));
}

static void
update (PsRecipeEditor *self)
{
  const char *text = ps_session_get_recipe_text (self->session);
  g_autofree char *shown = copy_text (self);

  self->updating = TRUE;
  if (!g_str_equal (text, shown))
    gtk_text_buffer_set_text (self->buffer, text, -1);
  self->updating = FALSE;

  gtk_widget_set_visible (self->start, *text == '\0');
  gtk_widget_set_sensitive (self->start, ps_session_get_error (self->session) == NULL);
  show_error (self);
}

static void
ps_recipe_editor_finalize (GObject *object)
{
  g_clear_object (&PS_RECIPE_EDITOR (object)->session);

  G_OBJECT_CLASS (ps_recipe_editor_parent_class)->finalize (object);
}

static void
ps_recipe_editor_class_init (PsRecipeEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ps_recipe_editor_finalize;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               PS_RESOURCE_PATH "/widgets/ps-recipe-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, PsRecipeEditor, text);
  gtk_widget_class_bind_template_child (widget_class, PsRecipeEditor, buffer);
  gtk_widget_class_bind_template_child (widget_class, PsRecipeEditor, reason);
  gtk_widget_class_bind_template_child (widget_class, PsRecipeEditor, start);
  gtk_widget_class_bind_template_callback (widget_class, on_typed);
  gtk_widget_class_bind_template_callback (widget_class, on_left);
  gtk_widget_class_bind_template_callback (widget_class, on_start);
}

static void
ps_recipe_editor_init (PsRecipeEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_object (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->text)), "changed",
                           G_CALLBACK (on_extent_changed), self->text, 0);
  self->n_lines = 1;
  self->fault = gtk_text_buffer_create_tag (
      self->buffer, "fault", "underline", PANGO_UNDERLINE_ERROR, "underline-rgba",
      &(GdkRGBA){ 0.88F, 0.11F, 0.14F, 1 }, "paragraph-background-rgba",
      &(GdkRGBA){ 0.88F, 0.11F, 0.14F, 0.16F }, NULL);
}

GtkWidget *
ps_recipe_editor_new (PsSession *session)
{
  PsRecipeEditor *self = g_object_new (PS_TYPE_RECIPE_EDITOR, NULL);

  self->session = g_object_ref (session);
  ps_ui_follow (self, session, "state-changed", G_CALLBACK (update));
  update (self);
  return GTK_WIDGET (self);
}
