#include "config.h"

#include "app/cli/ps-run-lesson.h"

#include "app/report/ps-handout.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>

static void
report_mistake (PsCli *cli, const GError *error)
{
  ps_cli_warn (cli, "%s", error->message);
  ps_cli_set_status (cli, PS_EXIT_BAD_INPUT);
}

/* Those that are named, or else all that are listed. One that cannot be read is reported. */
static GPtrArray *
gather (PsCli *cli, const char *const *names)
{
  GPtrArray *lessons = g_ptr_array_new_with_free_func ((GDestroyNotify) ps_lesson_unref);
  g_auto (GStrv) paths = ps_lessons_list_paths ();
  guint n_built_in;
  const PsLesson *built_in = ps_lessons_list (&n_built_in);

  for (guint i = 0; *names == NULL && i < n_built_in; i++)
    g_ptr_array_add (lessons, ps_lesson_ref (&built_in[i]));

  for (const char *const *name = *names != NULL ? names : (const char *const *) paths;
       *name != NULL; name++)
    {
      g_autoptr (GError) error = NULL;
      PsLesson *lesson = ps_lessons_find (*name, ps_cli_get_cancellable (cli), &error);

      if (lesson != NULL)
        g_ptr_array_add (lessons, lesson);
      else
        report_mistake (cli, error);
    }

  return lessons;
}

static void
list (PsCli *cli, const GPtrArray *lessons)
{
  g_autoptr (PsTable) table = ps_table_new ("lll", NULL);

  for (guint i = 0; i < lessons->len; i++)
    {
      const PsLesson *lesson = lessons->pdata[i];

      ps_table_add_row (table, lesson->name, ps_lesson_translate (lesson, lesson->title),
                        ps_lesson_translate (lesson, lesson->summary), NULL);
    }

  g_autofree char *text = ps_table_to_text (table, 0);

  ps_cli_write (cli, text);
}

static gboolean
check (PsCli *cli, const PsLesson *lesson)
{
  g_autofree char *name = ps_text_printable (lesson->name);
  g_autofree char *last = NULL;

  for (guint i = 0; i < lesson->n_steps; i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (PsPlayedStep) played =
          ps_lesson_play_step (lesson, i, ps_cli_get_cancellable (cli), &error);

      /* A mistake in the lesson's own settings fails every step alike. */
      if (played == NULL && g_strcmp0 (last, error->message) != 0)
        {
          report_mistake (cli, error);
          g_free (last);
          last = g_strdup (error->message);
        }
    }

  if (last == NULL)
    ps_cli_print (cli,
                  g_dngettext (GETTEXT_PACKAGE, "%s: played %u step and found no mistake.\n",
                               "%s: played %u steps and found no mistake.\n", lesson->n_steps),
                  name, lesson->n_steps);

  return last == NULL;
}

gboolean
ps_run_lesson (PsCli *cli, GError **error)
{
  const char *const *names = ps_cli_get_words (cli);
  const char *output = ps_cli_get (cli, "output");
  const gboolean is_worksheet = ps_cli_has (cli, "worksheet");

  if ((output != NULL && g_strv_length ((GStrv) names) != 1) || (is_worksheet && output == NULL))
    {
      ps_set_error (error, PS_ERROR_VALUE,
                    N_ ("Name one lesson and the file to write, as in “lesson 2 -o handout.pdf”."));
      return FALSE;
    }

  g_autoptr (GPtrArray) lessons = gather (cli, names);

  if (*names == NULL && !ps_cli_has (cli, "check"))
    {
      list (cli, lessons);
      return TRUE;
    }

  for (guint i = 0; i < lessons->len; i++)
    {
      const PsLesson *lesson = lessons->pdata[i];

      if (ps_cli_has (cli, "check") && (!check (cli, lesson) || output == NULL))
        continue;
      if (output != NULL)
        return ps_handout_write (lesson, is_worksheet ? PS_HANDOUT_WORKSHEET : PS_HANDOUT_SLIDES,
                                 output, ps_cli_get_cancellable (cli), error);

      g_autoptr (PsDocument) document = ps_cli_document_new (cli);

      if (!ps_document_add_lesson (document, lesson, ps_cli_get_cancellable (cli), error))
        return FALSE;
    }

  return TRUE;
}
