#include "config.h"

#include "app/lessons/ps-lesson.h"

#include "app/words/ps-glossary.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>

PsLesson *
ps_lesson_load (const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *name = g_filename_display_basename (path);
  g_autoptr (GFileInputStream) stream = g_file_read (file, cancellable, error);
  g_autofree char *text = g_malloc (PS_MAX_LESSON_BYTES + 1);
  gsize length = 0;

  if (stream == NULL
      || !g_input_stream_read_all (G_INPUT_STREAM (stream), text, PS_MAX_LESSON_BYTES + 1, &length,
                                   cancellable, error))
    return NULL;

  if (length > PS_MAX_LESSON_BYTES)
    {
      ps_set_error (error, PS_ERROR_LIMIT, N_ ("%s is larger than 1 MiB, the limit for a lesson."),
                    name);
      return NULL;
    }

  g_autoptr (GBytes) bytes = g_bytes_new_static (text, length);

  return ps_lesson_new_from_bytes (bytes, name, g_file_peek_path (file), error);
}

PsLesson *
ps_lesson_ref (const PsLesson *lesson)
{
  PsLesson *shared = (PsLesson *) lesson;

  g_atomic_ref_count_inc (&shared->ref_count);

  return shared;
}

void
ps_lesson_unref (PsLesson *lesson)
{
  if (!g_atomic_ref_count_dec (&lesson->ref_count))
    return;

  for (guint i = 0; i < lesson->n_steps; i++)
    {
      g_strfreev (lesson->steps[i].terms);
      g_strfreev (lesson->steps[i].free);
    }
  g_hash_table_unref (lesson->lines);
  g_free (lesson->name);
  g_free (lesson->path);
  g_free (lesson);
}

gboolean
ps_path_is_lesson (const char *path)
{
  const char *ending = strrchr (path, '.');

  return ending != NULL && g_ascii_strcasecmp (ending, PS_LESSON_ENDING) == 0;
}

const char *
ps_lesson_translate (const PsLesson *lesson, const char *text)
{
  return lesson->path == NULL && *text != '\0' ? _ (text) : text;
}

gboolean
ps_lesson_find_term (const PsLesson *lesson, const char *name, const char **title,
                     const char **definition)
{
  PsGlossaryId id;

  for (guint i = 0; i < lesson->n_terms; i++)
    if (g_str_equal (lesson->terms[i].name, name))
      {
        *title = ps_lesson_translate (lesson, lesson->terms[i].title);
        *definition = ps_lesson_translate (lesson, lesson->terms[i].text);
        return TRUE;
      }

  if (!ps_glossary_find (name, &id))
    return FALSE;

  *title = ps_glossary_get_term (id);
  *definition = ps_glossary_get_definition (id);

  return TRUE;
}

gboolean
ps_lesson_blame_line (const PsLesson *lesson, guint line, GError **error)
{
  g_autofree char *name = ps_text_printable (lesson->name);

  if (error != NULL && !g_error_matches (*error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    ps_prefix_error (error, N_ ("%s.lesson, line %u: "), name, line);

  return FALSE;
}

gboolean
ps_lesson_blame (const PsLesson *lesson, const char *string, GError **error)
{
  return ps_lesson_blame_line (
      lesson, GPOINTER_TO_UINT (g_hash_table_lookup (lesson->lines, string)), error);
}

const char *
ps_name_task (PsTaskKind kind)
{
  if (kind == PS_TASK_NONE)
    return "";
  if (kind == PS_TASK_WRITE)
    return _ ("Exercise");

  return kind == PS_TASK_TRY ? _ ("Try it") : _ ("Predict");
}
