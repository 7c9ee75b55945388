/* Where lessons are found: compiled in, and in the user's data folder. */

#include "config.h"

#include "app/lessons/ps-lesson.h"

#include "data/lessons/ps-lesson-resources.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>

#define RESOURCE_FOLDER "/io/github/poolscope/Poolscope/lessons/"

/* By any number in front, so that 10 follows 9. */
static int
compare_names (const void *a, const void *b)
{
  const char *first = *(const char *const *) a;
  const char *second = *(const char *const *) b;
  const guint64 m = g_ascii_strtoull (first, NULL, 10);
  const guint64 n = g_ascii_strtoull (second, NULL, 10);

  return m != n ? (m > n) - (m < n) : strcmp (first, second);
}

/* It is part of the program, so a fault in it is fatal. Its first reference is never dropped. */
static void
read_built_in (const char *name, PsLesson *place)
{
  g_autofree char *path = g_strconcat (RESOURCE_FOLDER, name, NULL);
  g_autoptr (GBytes) bytes = g_resource_lookup_data (ps_lesson_get_resource (), path, 0, NULL);
  g_autoptr (GError) error = NULL;
  g_autofree PsLesson *lesson = ps_lesson_new_from_bytes (bytes, name, NULL, &error);

  if (lesson == NULL)
    g_error ("%s", error->message);
  else
    *place = *lesson;
}

const PsLesson *
ps_lessons_list (guint *n_lessons)
{
  static PsLesson *lessons;
  static guint count;

  if (g_once_init_enter (&lessons))
    {
      g_auto (GStrv) names =
          g_resource_enumerate_children (ps_lesson_get_resource (), RESOURCE_FOLDER, 0, NULL);

      count = g_strv_length (names);
      qsort (names, count, sizeof *names, compare_names);

      PsLesson *all = g_new0 (PsLesson, count);

      for (guint i = 0; i < count; i++)
        read_built_in (names[i], &all[i]);
      g_once_init_leave (&lessons, all);
    }

  *n_lessons = count;

  return lessons;
}

char *
ps_lessons_dup_folder (void)
{
  return g_build_filename (g_get_user_data_dir (), "poolscope", "lessons", NULL);
}

GStrv
ps_lessons_list_paths (void)
{
  g_autofree char *folder = ps_lessons_dup_folder ();
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();
  const char *name;

  while (dir != NULL && (name = g_dir_read_name (dir)) != NULL)
    if (name[0] != '.' && ps_path_is_lesson (name))
      g_ptr_array_add (names, g_strdup (name));
  g_ptr_array_sort (names, compare_names);

  for (guint i = 0; i < names->len; i++)
    {
      g_autofree char *path = g_build_filename (folder, names->pdata[i], NULL);

      if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
        g_strv_builder_add (paths, path);
    }

  return g_strv_builder_end (paths);
}

PsLesson *
ps_lessons_find (const char *name, GCancellable *cancellable, GError **error)
{
  if (ps_path_is_lesson (name) || strchr (name, G_DIR_SEPARATOR) != NULL)
    return ps_lesson_load (name, cancellable, error);

  g_auto (GStrv) paths = ps_lessons_list_paths ();
  guint64 number = 0;
  guint n_lessons;
  const PsLesson *lessons = ps_lessons_list (&n_lessons);

  for (char **path = paths; *path != NULL; path++)
    {
      g_autofree char *base = g_path_get_basename (*path);

      base[strlen (base) - strlen (PS_LESSON_ENDING)] = '\0';
      if (g_str_equal (base, name))
        return ps_lesson_load (*path, cancellable, error);
    }

  if (g_ascii_string_to_unsigned (name, 10, 1, n_lessons, &number, NULL))
    return ps_lesson_ref (&lessons[number - 1]);

  for (guint i = 0; i < n_lessons; i++)
    if (g_ascii_strcasecmp (name, lessons[i].name) == 0
        || g_ascii_strcasecmp (name, lessons[i].name + strspn (lessons[i].name, "0123456789-"))
               == 0)
      return ps_lesson_ref (&lessons[i]);

  if (g_file_test (name, G_FILE_TEST_IS_REGULAR))
    return ps_lesson_load (name, cancellable, error);

  g_autofree char *shown = ps_text_excerpt (name);

  ps_set_error (error, PS_ERROR_VALUE,
                N_ ("There is no lesson “%s”. “poolscope-cli lesson” lists them."), shown);
  return NULL;
}
