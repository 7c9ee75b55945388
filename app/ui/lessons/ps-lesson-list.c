#include "config.h"

#include "app/ui/lessons/ps-lesson-list.h"

#include "app/lessons/ps-lesson-progress.h"
#include "app/system/ps-atomic-file.h"
#include "app/ui/widgets/ps-ui.h"

#include <glib/gi18n-lib.h>

#define LESSON_KEY "lesson"

typedef struct
{
  GtkListBox *list;
  GVariant *progress;
  GPtrArray *lessons;
  guint n_rows;
} Filling;

/* `title` and `subtitle` are plain. */
static GtkWidget *
add_row (Filling *filling, const char *title, const char *subtitle)
{
  g_autofree char *name = g_strdup_printf ("lesson-%u", ++filling->n_rows);
  g_autofree char *title_markup = g_markup_escape_text (title, -1);
  g_autofree char *subtitle_markup = g_markup_escape_text (subtitle, -1);
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "name", name, "title", title_markup,
                                 "subtitle", subtitle_markup, NULL);

  gtk_list_box_append (filling->list, row);

  return row;
}

static void
add_icon (GtkWidget *row, const char *icon_name, const char *style, const char *label)
{
  GtkWidget *icon = gtk_image_new_from_icon_name (icon_name);

  gtk_widget_add_css_class (icon, style);
  ps_ui_set_accessible_name (icon, label);
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), icon);
}

static void
add_lesson (Filling *filling, const PsLesson *lesson)
{
  const PsTally tally = ps_progress_tally (filling->progress, lesson);
  g_autofree char *counts = ps_describe_tally (&tally);
  g_autoptr (GString) subtitle = g_string_new (ps_lesson_translate (lesson, lesson->summary));
  g_autofree char *title = lesson->path == NULL
                               ? g_strdup_printf ("%u. %s", filling->n_rows + 1,
                                                  ps_lesson_translate (lesson, lesson->title))
                               : g_strdup (lesson->title);

  if (tally.n_solved + tally.n_shown > 0)
    g_string_append_printf (subtitle, "%s%s", subtitle->len > 0 ? "\n" : "", counts);

  GtkWidget *row = add_row (filling, title, subtitle->str);

  gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (row), TRUE);
  g_object_set_data_full (G_OBJECT (row), LESSON_KEY, ps_lesson_ref (lesson),
                          (GDestroyNotify) ps_lesson_unref);
  g_ptr_array_add (filling->lessons, ps_lesson_ref (lesson));
  if (tally.n_tasks > 0 && tally.n_solved == tally.n_tasks)
    add_icon (row, "object-select-symbolic", "success", _ ("Finished"));
}

static void
add_file (Filling *filling, const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (PsLesson) lesson = ps_lesson_load (path, NULL, &error);
  g_autofree char *name = g_filename_display_basename (path);

  if (lesson != NULL)
    add_lesson (filling, lesson);
  else
    add_icon (add_row (filling, name, error->message), "dialog-warning-symbolic", "warning",
              _ ("Could Not Open"));
}

static gboolean
is_among (const char *path, char **paths)
{
  for (; *paths != NULL; paths++)
    if (ps_is_same_file (path, *paths))
      return TRUE;

  return FALSE;
}

GPtrArray *
ps_lesson_list_fill (GtkListBox *list, const GPtrArray *other_paths, GVariant *progress)
{
  Filling filling = { list, progress,
                      g_ptr_array_new_with_free_func ((GDestroyNotify) ps_lesson_unref) };
  g_auto (GStrv) paths = ps_lessons_list_paths ();
  guint n_lessons;
  const PsLesson *lessons = ps_lessons_list (&n_lessons);
  GtkListBoxRow *row;

  while ((row = gtk_list_box_get_row_at_index (list, 0)) != NULL)
    gtk_list_box_remove (list, GTK_WIDGET (row));

  for (guint i = 0; i < n_lessons; i++)
    add_lesson (&filling, &lessons[i]);
  for (char **path = paths; *path != NULL; path++)
    add_file (&filling, *path);
  for (guint i = 0; i < other_paths->len; i++)
    if (!is_among (other_paths->pdata[i], paths))
      add_file (&filling, other_paths->pdata[i]);

  return filling.lessons;
}

const PsLesson *
ps_lesson_row_get_lesson (GtkListBoxRow *row)
{
  return g_object_get_data (G_OBJECT (row), LESSON_KEY);
}
