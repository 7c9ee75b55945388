#include "config.h"

#include "app/ui/views/program/ps-listing-pane.h"

#include "app/ui/widgets/ps-view.h"

#include <glib/gi18n.h>

#define MAX_ITEMS 200
#define NOTE_COLUMN 190 /* pixels to the first tab stop, and from each to the next */
#define NOTE_STEP 24

typedef struct
{
  PsListing *listing;
  int first_line; /* in the buffer */
} Section;

struct _PsListingPane
{
  GtkBox parent_instance;

  GtkWidget *buttons;
  GtkLabel *title;
  GtkLabel *remark;
  GtkTextView *text;
  GtkTextBuffer *buffer;

  GtkTextMark *target; /* to scroll to */
  Section sections[PS_N_LEVELS];
  guint n_sections;
  gboolean is_filling;
};

G_DEFINE_FINAL_TYPE (PsListingPane, ps_listing_pane, GTK_TYPE_BOX)

static guint picked_signal;
static guint activated_signal;

static void
clear_sections (PsListingPane *self)
{
  for (guint i = 0; i < self->n_sections; i++)
    ps_listing_free (self->sections[i].listing);
  self->n_sections = 0;
}

static void
scroll_to_line (PsListingPane *self, int line, gboolean to_top)
{
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line (self->buffer, &iter, line);
  gtk_text_buffer_move_mark (self->buffer, self->target, &iter);
  gtk_text_view_scroll_to_mark (self->text, self->target, to_top ? 0 : 0.15, to_top, 0, 0);
}

/* Filling */

static void
append (PsListingPane *self, const char *text, const char *tag)
{
  GtkTextIter end;

  gtk_text_buffer_get_end_iter (self->buffer, &end);
  gtk_text_buffer_insert_with_tags_by_name (self->buffer, &end, text, -1, tag, NULL);
}

/* Notes follow a tab and may wrap, since a pane is narrower than a terminal. */
static void
append_line (PsListingPane *self, const PsLine *line)
{
  static const char *const tags[PS_LINE_COMMENT + 1] = {
    [PS_LINE_REMOVED] = "removed",
    [PS_LINE_ADDED] = "added",
  };
  g_autofree char *code = ps_line_dup_code (line);

  append (self, code, tags[line->kind]);
  if (*line->code != '\0' && *line->note != '\0')
    append (self, " \t", NULL);
  append (self, line->note, "note");
  append (self, "\n", NULL);
}

static void
append_heading (PsListingPane *self, const PsListing *listing)
{
  g_autofree char *title = ps_listing_dup_title (listing);
  g_autofree char *purpose = g_strdup_printf ("   %s\n", ps_level_get_purpose (listing->level));

  append (self, title, "heading");
  append (self, purpose, "note");
}

static void
on_jump (GtkWidget *widget, const char *action, GVariant *parameter)
{
  PsListingPane *self = PS_LISTING_PANE (widget);
  const guint section = g_variant_get_uint32 (parameter);

  if (section < self->n_sections)
    scroll_to_line (self, self->sections[section].first_line - 1, TRUE);
}

static void
add_buttons (PsListingPane *self)
{
  for (guint i = 0; i < self->n_sections; i++)
    {
      const PsListing *listing = self->sections[i].listing;
      g_autofree char *title = ps_listing_dup_title (listing);
      GtkWidget *button = gtk_button_new_with_label (title);

      gtk_widget_set_tooltip_text (button, ps_level_get_purpose (listing->level));
      gtk_widget_add_css_class (button, "flat");
      gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "listing.jump");
      gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "u", i);
      gtk_box_append (GTK_BOX (self->buttons), button);
    }
}

void
ps_listing_pane_show (PsListingPane *self, const PsTiming *timing, PsLevel first, PsLevel last,
                      PsPassId pass, guint32 tile, const char *remark)
{
  self->is_filling = TRUE;
  clear_sections (self);
  gtk_text_buffer_set_text (self->buffer, "", 0);

  for (PsLevel level = first; level <= last; level++)
    {
      Section *section = &self->sections[self->n_sections++];

      section->listing = ps_listing_new (timing, level, pass, tile, MAX_ITEMS);
      if (first != last)
        append_heading (self, section->listing);
      section->first_line = gtk_text_buffer_get_line_count (self->buffer) - 1;
      for (guint i = 0; i < section->listing->lines->len; i++)
        append_line (self, ps_listing_get_line (section->listing, i));
    }

  GtkTextIter start;

  gtk_text_buffer_get_start_iter (self->buffer, &start);
  gtk_text_buffer_place_cursor (self->buffer, &start);
  self->is_filling = FALSE;

  g_autofree char *title = ps_listing_dup_title (self->sections[0].listing);

  if (first != last && gtk_widget_get_first_child (self->buttons) == NULL)
    add_buttons (self);
  ps_label_show_text (self->title, first == last ? title : NULL);
  ps_label_show_text (self->remark, remark);
  ps_widget_update_tooltip (self->title, ps_level_get_purpose (first));
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->text), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  first == last ? title : _ ("Program"), -1);
}

/* Marking */

static guint
count_keys (const PsTouch *touch)
{
  guint count = 0;

  for (guint key = 0; key < PS_N_TOUCH_KEYS; key++)
    count += touch->keys[key].count > 0;

  return count;
}

static void
tag_line (PsListingPane *self, int line, const char *tag)
{
  GtkTextIter start;
  GtkTextIter end;

  gtk_text_buffer_get_iter_at_line (self->buffer, &start, line);
  end = start;
  gtk_text_iter_forward_to_line_end (&end);
  gtk_text_buffer_apply_tag_by_name (self->buffer, tag, &start, &end);
}

void
ps_listing_pane_mark (PsListingPane *self, const PsTouch *place, gboolean reveals)
{
  GtkTextIter start;
  GtkTextIter end;
  int closest = -1;
  int least_distance = G_MAXINT;

  gtk_text_buffer_get_bounds (self->buffer, &start, &end);
  gtk_text_buffer_remove_tag_by_name (self->buffer, "holds", &start, &end);
  gtk_text_buffer_remove_tag_by_name (self->buffer, "within", &start, &end);

  for (const Section *section = self->sections; section < self->sections + self->n_sections;
       section++)
    for (guint i = 0; i < section->listing->lines->len; i++)
      {
        const PsTouch *touch = &ps_listing_get_line (section->listing, i)->touch;
        const PsRelation relation = ps_touch_relate (touch, place);
        const int distance = ABS ((int) count_keys (touch) - (int) count_keys (place));

        if (relation == PS_RELATION_NONE)
          continue;

        tag_line (self, section->first_line + (int) i,
                  relation == PS_RELATION_HOLDS ? "holds" : "within");
        if (distance < least_distance)
          {
            least_distance = distance;
            closest = section->first_line + (int) i;
          }
      }

  if (reveals && closest >= 0)
    scroll_to_line (self, closest, FALSE);
}

/* Picking */

static void
emit_for_cursor (PsListingPane *self, guint signal)
{
  GtkTextIter cursor;

  gtk_text_buffer_get_iter_at_mark (self->buffer, &cursor,
                                    gtk_text_buffer_get_insert (self->buffer));
  for (guint i = 0; i < self->n_sections; i++)
    {
      const guint index = gtk_text_iter_get_line (&cursor) - self->sections[i].first_line;

      if (index < self->sections[i].listing->lines->len)
        {
          g_signal_emit (self, signal, 0, self->sections[i].listing, index);
          return;
        }
    }
}

static void
on_mark_set (PsListingPane *self, const GtkTextIter *iter, GtkTextMark *mark)
{
  if (!self->is_filling && mark == gtk_text_buffer_get_insert (self->buffer)
      && !gtk_text_buffer_get_has_selection (self->buffer))
    emit_for_cursor (self, picked_signal);
}

static void
on_pressed (PsListingPane *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  if (n_presses != 2)
    return;

  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  emit_for_cursor (self, activated_signal);
}

static void
on_activate (GtkWidget *widget, const char *action, GVariant *parameter)
{
  emit_for_cursor (PS_LISTING_PANE (widget), activated_signal);
}

/* Colours */

static void
choose_colors (PsListingPane *self)
{
  static const struct
  {
    const char *tag;
    const char *property;
    const char *light;
    const char *dark;
  } colors[] = {
    { "note", "foreground", "#66656b", "#a8a7ad" },
    { "removed", "foreground", "#c01c28", "#ff8c82" },
    { "added", "foreground", "#17753f", "#8ff0a4" },
    { "within", "paragraph-background", "rgba(53,132,228,0.07)", "rgba(120,174,237,0.09)" },
    { "holds", "paragraph-background", "rgba(53,132,228,0.22)", "rgba(120,174,237,0.25)" },
  };
  GtkTextTagTable *table = gtk_text_buffer_get_tag_table (self->buffer);
  const gboolean is_dark = adw_style_manager_get_dark (adw_style_manager_get_default ());

  for (gsize i = 0; i < G_N_ELEMENTS (colors); i++)
    g_object_set (gtk_text_tag_table_lookup (table, colors[i].tag), colors[i].property,
                  is_dark ? colors[i].dark : colors[i].light, NULL);
}

static void
ps_listing_pane_finalize (GObject *object)
{
  clear_sections (PS_LISTING_PANE (object));

  G_OBJECT_CLASS (ps_listing_pane_parent_class)->finalize (object);
}

static void
ps_listing_pane_class_init (PsListingPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ps_listing_pane_finalize;

  picked_signal = g_signal_new ("line-picked", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0,
                                NULL, NULL, NULL, G_TYPE_NONE, 2, G_TYPE_POINTER, G_TYPE_UINT);
  activated_signal =
      g_signal_new ("line-activated", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                    NULL, G_TYPE_NONE, 2, G_TYPE_POINTER, G_TYPE_UINT);

  ps_view_class_set_template (klass, "program/ps-listing-pane");
  gtk_widget_class_bind_template_child (widget_class, PsListingPane, buttons);
  gtk_widget_class_bind_template_child (widget_class, PsListingPane, title);
  gtk_widget_class_bind_template_child (widget_class, PsListingPane, remark);
  gtk_widget_class_bind_template_child (widget_class, PsListingPane, text);
  gtk_widget_class_bind_template_callback (widget_class, on_pressed);
  gtk_widget_class_install_action (widget_class, "listing.jump", "u", on_jump);
  gtk_widget_class_install_action (widget_class, "listing.activate", NULL, on_activate);
}

static void
ps_listing_pane_init (PsListingPane *self)
{
  PangoTabArray *tabs = pango_tab_array_new_with_positions (
      2, TRUE, PANGO_TAB_LEFT, NOTE_COLUMN, PANGO_TAB_LEFT, NOTE_COLUMN + NOTE_STEP);
  GtkTextIter start;

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_text_view_set_tabs (self->text, tabs);
  pango_tab_array_free (tabs);
  self->buffer = gtk_text_view_get_buffer (self->text);
  gtk_text_buffer_set_enable_undo (self->buffer, FALSE);
  gtk_text_buffer_get_start_iter (self->buffer, &start);
  self->target = gtk_text_buffer_create_mark (self->buffer, NULL, &start, TRUE);

  gtk_text_buffer_create_tag (self->buffer, "heading", "family", "Sans", "weight",
                              PANGO_WEIGHT_BOLD, "scale", 1.1, "pixels-above-lines", 9,
                              "pixels-below-lines", 3, NULL);
  gtk_text_buffer_create_tag (self->buffer, "note", "family", "Sans", "scale", 0.92, NULL);
  gtk_text_buffer_create_tag (self->buffer, "removed", NULL);
  gtk_text_buffer_create_tag (self->buffer, "added", NULL);
  gtk_text_buffer_create_tag (self->buffer, "within", NULL);
  gtk_text_buffer_create_tag (self->buffer, "holds", NULL);
  choose_colors (self);

  g_signal_connect_object (self->buffer, "mark-set", G_CALLBACK (on_mark_set), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (choose_colors), self, G_CONNECT_SWAPPED);
}
