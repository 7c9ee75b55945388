#include "config.h"

#include "app/lessons/ps-lesson-progress.h"

#include "app/document/ps-document.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  guint32 outcome;
  guint32 n_misses;
  const char *answer; /* lent by the progress */
} Record;

/* With the title in it, a step that its author moves or replaces starts afresh. */
static char *
make_key (const PsLesson *lesson, guint step)
{
  return g_strdup_printf ("%s/%u/%s", lesson->name, step + 1, lesson->steps[step].title);
}

static Record
look_up (GVariant *progress, const PsLesson *lesson, guint step)
{
  g_autofree char *key = make_key (lesson, step);
  Record record = { PS_OUTCOME_OPEN, 0, "" };

  g_variant_lookup (progress, key, "(uu&s)", &record.outcome, &record.n_misses, &record.answer);

  return record;
}

GVariant *
ps_progress_record (GVariant *progress, const PsLesson *lesson, guint step, PsOutcome outcome,
                    const char *answer)
{
  g_autofree char *key = make_key (lesson, step);
  Record record = look_up (progress, lesson, step);
  GVariantBuilder builder;

  if (record.outcome == PS_OUTCOME_OPEN)
    record = (Record){ outcome, record.n_misses + (outcome == PS_OUTCOME_OPEN),
                       outcome == PS_OUTCOME_SOLVED ? answer : "" };

  g_variant_builder_init (&builder, G_VARIANT_TYPE (PS_PROGRESS_TYPE));
  for (gsize i = 0; i < g_variant_n_children (progress); i++)
    {
      g_autoptr (GVariant) entry = g_variant_get_child_value (progress, i);
      const char *other;

      g_variant_get_child (entry, 0, "&s", &other);
      if (!g_str_equal (other, key))
        g_variant_builder_add_value (&builder, entry);
    }
  g_variant_builder_add (&builder, "{s(uus)}", key, record.outcome, record.n_misses, record.answer);

  return g_variant_builder_end (&builder);
}

PsTally
ps_progress_tally (GVariant *progress, const PsLesson *lesson)
{
  PsTally tally = { 0 };

  for (guint i = 0; i < lesson->n_steps; i++)
    if (lesson->steps[i].kind != PS_TASK_NONE)
      {
        const Record record = look_up (progress, lesson, i);

        tally.n_tasks++;
        tally.n_solved += record.outcome == PS_OUTCOME_SOLVED;
        tally.n_shown += record.outcome == PS_OUTCOME_SHOWN;
      }

  return tally;
}

char *
ps_describe_tally (const PsTally *tally)
{
  return tally->n_shown > 0
             ? g_strdup_printf (_ ("%u of %u solved, %u shown"), tally->n_solved, tally->n_tasks,
                                tally->n_shown)
             : g_strdup_printf (_ ("%u of %u solved"), tally->n_solved, tally->n_tasks);
}

static const char *
name_outcome (guint32 outcome)
{
  if (outcome == PS_OUTCOME_SOLVED)
    return C_ ("task", "Solved");

  return outcome == PS_OUTCOME_SHOWN ? C_ ("task", "Shown") : C_ ("task", "Not solved");
}

static gboolean
add_lesson (PsDocument *document, GVariant *progress, const PsLesson *lesson)
{
  const PsTally tally = ps_progress_tally (progress, lesson);
  g_autofree char *counts = ps_describe_tally (&tally);
  g_autofree char *title = ps_text_printable (ps_lesson_translate (lesson, lesson->title));
  g_autoptr (PsTable) table = ps_table_new ("rllrl", "", _ ("Step"), _ ("Outcome"),
                                            _ ("Wrong answers"), _ ("Answer"), NULL);
  gboolean is_begun = FALSE;

  for (guint i = 0; i < lesson->n_steps; i++)
    {
      const PsLessonStep *step = &lesson->steps[i];
      const Record record = look_up (progress, lesson, i);

      if (step->kind == PS_TASK_NONE)
        continue;

      is_begun |= record.outcome != PS_OUTCOME_OPEN || record.n_misses > 0;
      ps_table_addf (table, "%u", i + 1);
      ps_table_add (table, ps_lesson_translate (lesson, step->title));
      ps_table_add (table, name_outcome (record.outcome));
      /* A live task is marked at every key, so its misses say nothing. */
      ps_table_take (table, ps_task_is_live (step->kind) ? g_strdup ("")
                                                         : g_strdup_printf ("%u", record.n_misses));
      ps_table_add (table, record.answer);
    }

  if (is_begun)
    {
      ps_document_print (document, PS_TEXT_SECTION, "%s: %s", title, counts);
      ps_document_take_table (document, g_steal_pointer (&table));
    }

  return is_begun;
}

static void
append (gpointer text, const char *block)
{
  g_string_append (text, block);
}

char *
ps_progress_to_text (GVariant *progress, const GPtrArray *lessons, const char *reader,
                     GDateTime *date)
{
  GString *text = g_string_new (NULL);
  g_autoptr (PsDocument) document = ps_terminal_document_new (append, text);
  g_autofree char *when = g_date_time_format (date, "%F %R");
  gboolean has_any = FALSE;

  ps_document_print (document, PS_TEXT_BODY, _ ("Lessons in Poolscope %s, taken by %s. Saved %s."),
                     PS_VERSION, reader, when);
  for (guint i = 0; i < lessons->len; i++)
    has_any |= add_lesson (document, progress, lessons->pdata[i]);
  if (!has_any)
    ps_document_add_text (document, PS_TEXT_BODY, _ ("No task has been tried yet."));

  return g_string_free (text, FALSE);
}
