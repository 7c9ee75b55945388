/* Reads the compiled-in lessons. They are part of the program, so a fault in one is fatal. */

#include "app/lessons/ps-lesson.h"

#include "data/lessons/ps-lesson-resources.h"
#include "engine/ps-text.h"

#define RESOURCE_FOLDER "/io/github/poolscope/Poolscope/lessons/"

typedef struct
{
  PsLesson *lesson;
  PsLessonStep *step; /* NULL before the first */
  char **text;        /* where the open element's text goes */
} Parser;

static char *
copy_attribute (const char **names, const char **values, const char *name)
{
  return g_strdup (ps_text_find_attribute (names, values, name));
}

static GStrv
split_attribute (const char **names, const char **values, const char *name)
{
  g_autofree char *value = copy_attribute (names, values, name);

  return g_strsplit (value, " ", -1);
}

static void
open_step (Parser *parser, const char **names, const char **values)
{
  g_assert (parser->lesson->n_steps < PS_MAX_LESSON_STEPS);

  parser->step = &parser->lesson->steps[parser->lesson->n_steps++];
  parser->step->set = copy_attribute (names, values, "set");
  parser->step->view = copy_attribute (names, values, "view");
  parser->step->point = copy_attribute (names, values, "point");
  parser->step->row = copy_attribute (names, values, "row");
  parser->step->shows_input = g_strv_contains (names, "shows-input");
  parser->step->terms = split_attribute (names, values, "terms");
}

static char **
open_task (PsLessonStep *step, PsTaskKind kind, const char **names, const char **values)
{
  step->kind = kind;
  step->then = copy_attribute (names, values, "then");
  step->check = copy_attribute (names, values, kind == PS_TASK_TRY ? "goal" : "figure");
  step->free = split_attribute (names, values, "free");

  return &step->question;
}

static char **
open_in_step (PsLessonStep *step, const char *element, const char **names, const char **values)
{
  static const char *const tasks[] = { "predict", "choose", "try" };

  for (PsTaskKind kind = 0; kind < G_N_ELEMENTS (tasks); kind++)
    if (g_str_equal (element, tasks[kind]))
      return open_task (step, kind, names, values);

  if (g_str_equal (element, "title"))
    return &step->title;
  if (g_str_equal (element, "text"))
    return &step->text;
  if (g_str_equal (element, "hint"))
    return &step->hint;
  if (g_str_equal (element, "moral"))
    return &step->moral;

  g_assert (g_str_equal (element, "option") && step->n_options < PS_MAX_LESSON_OPTIONS);

  PsLessonOption *option = &step->options[step->n_options++];

  option->when = copy_attribute (names, values, "when");

  return &option->text;
}

static void
on_start (GMarkupParseContext *context, const char *element, const char **names,
          const char **values, gpointer data, GError **error)
{
  Parser *parser = data;

  if (g_str_equal (element, "lesson"))
    parser->lesson->set = copy_attribute (names, values, "set");
  else if (g_str_equal (element, "step"))
    open_step (parser, names, values);
  else if (parser->step != NULL)
    parser->text = open_in_step (parser->step, element, names, values);
  else
    parser->text =
        g_str_equal (element, "title") ? &parser->lesson->title : &parser->lesson->summary;
}

/* White space collapses as it does in xgettext, so that the text is its own message id. */
static void
on_text (GMarkupParseContext *context, const char *text, gsize length, gpointer data,
         GError **error)
{
  Parser *parser = data;

  if (parser->text == NULL)
    return;

  GString *collapsed = g_string_new (NULL);

  for (gsize i = 0; i < length; i++)
    if (!g_ascii_isspace (text[i]))
      g_string_append_c (collapsed, text[i]);
    else if (i > 0 && !g_ascii_isspace (text[i - 1]))
      g_string_append_c (collapsed, ' ');

  *parser->text = g_strchomp (g_string_free (collapsed, FALSE));
  parser->text = NULL;
}

static void
read_lesson (const char *name, PsLesson *lesson)
{
  static const GMarkupParser callbacks = { .start_element = on_start, .text = on_text };
  Parser parser = { lesson };
  g_autofree char *path = g_strconcat (RESOURCE_FOLDER, name, NULL);
  g_autoptr (GBytes) bytes = g_resource_lookup_data (ps_lesson_get_resource (), path, 0, NULL);
  g_autoptr (GMarkupParseContext) context =
      g_markup_parse_context_new (&callbacks, 0, &parser, NULL);
  g_autoptr (GError) error = NULL;

  if (!g_markup_parse_context_parse (context, g_bytes_get_data (bytes, NULL),
                                     (gssize) g_bytes_get_size (bytes), &error))
    g_error ("%s: %s", name, error->message);
}

static int
compare_names (const void *a, const void *b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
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
        read_lesson (names[i], &all[i]);
      g_once_init_leave (&lessons, all);
    }

  *n_lessons = count;

  return lessons;
}
