/* Reads a lesson's XML, and refuses whatever the format lacks, so that a slip is never ignored. */

#include "config.h"

#include "app/lessons/ps-lesson-condition.h"
#include "app/lessons/ps-lesson-places.h"
#include "app/words/ps-glossary.h"
#include "engine/problem/ps-problem-keys.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  PsLesson *lesson;
  const char *source;
  guint line; /* that an error is about */
  guint lesson_line;

  const char **names; /* the attributes of the element that is opening */
  const char **values;
  const char *tag; /* where it starts in the source */

  PsLessonStep *step; /* these three are NULL unless one is open */
  PsLessonTerm *term;
  const char **text; /* where the open element's text goes */
  GString *words;
  guint tag_line;
} Reader;

/* The first name of each list is the element's own. */
static const char *const *const attributes_of[] = {
  (const char *const[]){ "lesson", "set", "recipe", NULL },
  (const char *const[]){ "term", "name", NULL },
  (const char *const[]){ "step", "set", "recipe", "view", "point", "row", "scene", "picture",
                         "shows-input", "terms", NULL },
  (const char *const[]){ "predict", "figure", "then", "recipe", NULL },
  (const char *const[]){ "choose", "then", "recipe", NULL },
  (const char *const[]){ "try", "goal", "free", "then", "recipe", NULL },
  (const char *const[]){ "write", "goal", "recipe", NULL },
  (const char *const[]){ "option", "when", NULL },
  (const char *const[]){ "moral", "terms", NULL },
};

/* The first four are in the order of PsTaskKind. */
static const char *const in_step[] = { "predict", "choose", "try",  "write", "title",
                                       "text",    "option", "hint", "moral", NULL };
static const char *const in_lesson[] = { "title", "summary", "term", "step", NULL };
static const char *const in_term[] = { "title", "text", NULL };

/* Places */

static guint
get_line_at (const Reader *reader, const char *place)
{
  guint line = 1;

  for (const char *c = reader->source; c < place; c++)
    line += *c == '\n';

  return line;
}

/* GMarkup counts a line end as part of the line after it. */
static guint
get_parsed_line (GMarkupParseContext *context)
{
  int line = 0;
  int column = 0;

  g_markup_parse_context_get_position (context, &line, &column);

  return (guint) MAX (column == 1 ? line - 1 : line, 1);
}

/* Moves on to the next start tag, past any comment that quotes one. */
static void
find_tag (Reader *reader)
{
  const char *c = reader->tag != NULL ? reader->tag + 1 : reader->source;

  while ((c = strchr (c, '<')) != NULL && strchr ("/?!", c[1]) != NULL)
    {
      const char *end = g_str_has_prefix (c, "<!--")        ? strstr (c, "-->")
                        : g_str_has_prefix (c, "<![CDATA[") ? strstr (c, "]]>")
                                                            : NULL;

      c = end != NULL ? end : c + 1;
    }

  if (c != NULL)
    {
      for (const char *d = reader->tag != NULL ? reader->tag : reader->source; d < c; d++)
        reader->tag_line += *d == '\n';
      reader->tag = c;
    }
  reader->line = reader->tag_line;
}

static guint
get_attribute_line (const Reader *reader, const char *name)
{
  g_autofree char *start = g_strconcat (name, "=", NULL);
  const char *place =
      g_strv_contains (reader->names, name) ? strstr (reader->tag, start) : reader->tag;
  guint line = reader->tag_line;

  for (const char *c = reader->tag; place != NULL && c < place; c++)
    line += *c == '\n';

  return line;
}

/* Strings */

/* White space collapses as it does in xgettext, so that a text is its own message id. */
static const char *
keep (Reader *reader, const char *text, guint line)
{
  GString *collapsed = g_string_new (NULL);

  for (gsize i = 0; text[i] != '\0'; i++)
    if (!g_ascii_isspace (text[i]))
      g_string_append_c (collapsed, text[i]);
    else if (i > 0 && !g_ascii_isspace (text[i - 1]))
      g_string_append_c (collapsed, ' ');

  char *kept = g_strchomp (g_string_free (collapsed, FALSE));

  g_hash_table_insert (reader->lesson->lines, kept, GUINT_TO_POINTER (line));

  return kept;
}

/* An error that follows is about this attribute. */
static const char *
take (Reader *reader, const char *name)
{
  g_autofree char *typed =
      ps_text_from_typed (ps_text_find_attribute (reader->names, reader->values, name));

  reader->line = get_attribute_line (reader, name);

  return keep (reader, typed, reader->line);
}

static gboolean
take_checked (Reader *reader, const char *name, gboolean (*check) (const char *, GError **),
              const char **value, GError **error)
{
  *value = take (reader, name);

  return check (*value, error);
}

static gboolean
take_required (Reader *reader, const char *element, const char *name, const char **value,
               GError **error)
{
  *value = take (reader, name);
  if (**value == '\0')
    ps_set_error (error, PS_ERROR_PARSE, N_ ("<%s> needs the attribute “%s”."), element, name);

  return **value != '\0';
}

static gboolean
take_condition (Reader *reader, const char *element, const char *name, const char **value,
                GError **error)
{
  return take_required (reader, element, name, value, error)
         && ps_condition_evaluate (*value, NULL, NULL, NULL, error);
}

static PsLessonChange
take_change (Reader *reader, const char *settings)
{
  return (PsLessonChange){ take (reader, settings), g_strv_contains (reader->names, "recipe")
                                                        ? take (reader, "recipe")
                                                        : NULL };
}

/* Opening elements */

static gboolean
check_room (guint count, guint limit, const char *element, GError **error)
{
  if (count == limit)
    ps_set_error (error, PS_ERROR_LIMIT, N_ ("This is one <%s> too many. The limit is %u."),
                  element, limit);

  return count < limit;
}

static gboolean
open_text (Reader *reader, const char *element, const char **text, GError **error)
{
  if (*text != NULL)
    return check_room (1, 1, element, error);

  reader->text = text;
  g_string_truncate (reader->words, 0);

  return TRUE;
}

static gboolean
open_step (Reader *reader, GError **error)
{
  PsLesson *lesson = reader->lesson;
  PsPictureName picture;

  if (!check_room (lesson->n_steps, PS_MAX_LESSON_STEPS, "step", error))
    return FALSE;

  PsLessonStep *step = reader->step = &lesson->steps[lesson->n_steps++];
  const char *shows_input = take (reader, "shows-input");

  step->line = reader->tag_line;
  step->kind = PS_TASK_NONE;
  step->set = take_change (reader, "set");
  step->then.settings = step->check = keep (reader, "", step->line);
  step->shows_input =
      g_strv_contains (reader->names, "shows-input") && !g_str_equal (shows_input, "false");
  step->terms = g_strsplit (take (reader, "terms"), " ", -1);
  step->n_step_terms = g_strv_length (step->terms);
  step->free = g_new0 (char *, 1);
  if (!take_checked (reader, "view", ps_lesson_check_view, &step->view, error)
      || !take_checked (reader, "point", ps_lesson_check_point, &step->point, error)
      || !take_checked (reader, "row", ps_lesson_check_row, &step->row, error)
      || !take_checked (reader, "scene", ps_lesson_check_scene, &step->scene, error))
    return FALSE;

  if (*step->view == '\0' && (*step->scene != '\0' || *step->row != '\0'))
    step->view = keep (reader, *step->scene != '\0' ? "flow" : "lowering", step->line);

  step->picture = take (reader, "picture");
  step->names_picture = *step->picture != '\0';
  if (!step->names_picture)
    {
      g_autofree char *suggested = ps_lesson_step_suggest_picture (step);

      step->picture = keep (reader, suggested, step->line);
    }

  return ps_picture_name_parse (step->picture, &picture, error);
}

static gboolean
take_free_keys (Reader *reader, PsLessonStep *step, GError **error)
{
  g_strfreev (step->free);
  step->free =
      g_strsplit (step->kind == PS_TASK_WRITE ? "recipe pin" : take (reader, "free"), " ", -1);

  for (char **key = step->free; *key != NULL; key++)
    if (!g_str_equal (*key, "pin") && !g_str_equal (*key, "recipe")
        && !ps_field_parse (*key, &(PsField){ 0 }, error))
      return FALSE;

  return TRUE;
}

static gboolean
open_task (Reader *reader, PsTaskKind kind, GError **error)
{
  PsLessonStep *step = reader->step;
  const char *element = in_step[kind];

  if (step->kind != PS_TASK_NONE)
    {
      ps_set_error (error, PS_ERROR_PARSE, N_ ("A step has one task. Start a new <step>."));
      return FALSE;
    }

  /* An exercise must not start on whatever view was open, which may list its solutions. */
  if (kind == PS_TASK_WRITE && *step->view == '\0')
    step->view = keep (reader, "cycles", step->line);

  step->kind = kind;
  step->then = take_change (reader, "then");

  return (kind != PS_TASK_PREDICT || take_required (reader, element, "figure", &step->check, error))
         && (kind != PS_TASK_WRITE
             || take_required (reader, element, "recipe", &step->then.recipe, error))
         && (!ps_task_is_live (kind)
             || take_condition (reader, element, "goal", &step->check, error))
         && take_free_keys (reader, step, error)
         && open_text (reader, element, &step->question, error);
}

static gboolean
open_option (Reader *reader, GError **error)
{
  PsLessonStep *step = reader->step;

  if (step->kind != PS_TASK_CHOOSE)
    {
      ps_set_error (error, PS_ERROR_PARSE, N_ ("An <option> must follow a <choose>."));
      return FALSE;
    }
  if (!check_room (step->n_options, PS_MAX_LESSON_OPTIONS, "option", error))
    return FALSE;

  PsLessonOption *option = &step->options[step->n_options++];

  return take_condition (reader, "option", "when", &option->when, error)
         && open_text (reader, "option", &option->text, error);
}

static void
add_moral_terms (Reader *reader)
{
  g_autoptr (GStrvBuilder) all = g_strv_builder_new ();
  g_auto (GStrv) earlier = g_steal_pointer (&reader->step->terms);
  g_auto (GStrv) later = g_strsplit (take (reader, "terms"), " ", -1);

  g_strv_builder_addv (all, (const char **) earlier);
  g_strv_builder_addv (all, (const char **) later);
  reader->step->terms = g_strv_builder_end (all);
}

static gboolean
open_in_step (Reader *reader, const char *element, GError **error)
{
  PsLessonStep *step = reader->step;

  for (PsTaskKind kind = 0; kind < PS_TASK_NONE; kind++)
    if (g_str_equal (element, in_step[kind]))
      return open_task (reader, kind, error);
  if (g_str_equal (element, "option"))
    return open_option (reader, error);
  if (g_str_equal (element, "moral"))
    add_moral_terms (reader);

  return open_text (reader, element,
                    g_str_equal (element, "title")  ? &step->title
                    : g_str_equal (element, "text") ? &step->text
                    : g_str_equal (element, "hint") ? &step->hint
                                                    : &step->moral,
                    error);
}

static gboolean
open_in_lesson (Reader *reader, const char *element, GError **error)
{
  PsLesson *lesson = reader->lesson;

  if (g_str_equal (element, "step"))
    return open_step (reader, error);
  if (!g_str_equal (element, "term"))
    return open_text (reader, element,
                      g_str_equal (element, "title") ? &lesson->title : &lesson->summary, error);
  if (!check_room (lesson->n_terms, PS_MAX_LESSON_TERMS, element, error))
    return FALSE;

  reader->term = &lesson->terms[lesson->n_terms++];

  return take_required (reader, element, "name", &reader->term->name, error);
}

/* Inside a text only the format's own elements tell of a missing end tag; <b> does not. */
static gboolean
follows_unclosed (const Reader *reader, const char *element)
{
  if (reader->text != NULL)
    return g_strv_contains (in_step, element) || g_strv_contains (in_lesson, element);

  return (reader->step != NULL || reader->term != NULL)
         && (g_str_equal (element, "step") || g_str_equal (element, "term"));
}

static gboolean
check_element (const Reader *reader, const GSList *open, GError **error)
{
  const char *element = open->data;
  g_autofree char *shown = ps_text_excerpt (element);

  if (follows_unclosed (reader, element))
    {
      ps_set_error (error, PS_ERROR_PARSE, N_ ("</%s> is missing before this <%s>."),
                    (const char *) open->next->data, element);
      return FALSE;
    }

  if (reader->text != NULL)
    {
      ps_set_error (
          error, PS_ERROR_PARSE,
          N_ ("A lesson’s text is plain, so <%s> cannot stand in it. Write &lt; for a “<”."),
          shown);
      return FALSE;
    }

  if (reader->lesson_line == 0 && !g_str_equal (element, "lesson"))
    {
      ps_set_error (error, PS_ERROR_PARSE, N_ ("A lesson starts with <lesson>, not <%s>."), shown);
      return FALSE;
    }

  /* Translators: stands in "%s cannot be “x”." */
  return reader->lesson_line == 0
         || ps_lesson_check_name (_ ("An element here"), element,
                                  reader->step != NULL   ? in_step
                                  : reader->term != NULL ? in_term
                                                         : in_lesson,
                                  error);
}

static gboolean
check_attributes (Reader *reader, const char *element, GError **error)
{
  g_autofree char *what = g_strdup_printf (_ ("An attribute of <%s>"), element);
  const char *const *known = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (attributes_of); i++)
    if (g_str_equal (element, attributes_of[i][0]))
      known = attributes_of[i] + 1;

  for (const char **name = reader->names; *name != NULL; name++)
    {
      reader->line = get_attribute_line (reader, *name);
      if (known == NULL)
        ps_set_error (error, PS_ERROR_PARSE, N_ ("<%s> takes no attributes."), element);
      if (known == NULL || !ps_lesson_check_name (what, *name, known, error))
        return FALSE;
    }
  reader->line = reader->tag_line;

  return TRUE;
}

static void
on_start (GMarkupParseContext *context, const char *element, const char **names,
          const char **values, gpointer data, GError **error)
{
  Reader *reader = data;

  reader->names = names;
  reader->values = values;
  find_tag (reader);
  if (!check_element (reader, g_markup_parse_context_get_element_stack (context), error)
      || !check_attributes (reader, element, error))
    return;

  if (reader->lesson_line == 0)
    {
      reader->lesson_line = reader->line;
      reader->lesson->set = take_change (reader, "set");
    }
  else if (reader->step != NULL)
    open_in_step (reader, element, error);
  else if (reader->term != NULL)
    open_text (reader, element,
               g_str_equal (element, "title") ? &reader->term->title : &reader->term->text, error);
  else
    open_in_lesson (reader, element, error);
}

static void
on_text (GMarkupParseContext *context, const char *text, gsize length, gpointer data,
         GError **error)
{
  Reader *reader = data;
  const gsize n_spaces = ps_text_count_space (text, length);

  if (reader->text != NULL)
    g_string_append_len (reader->words, text, (gssize) length);
  else if (n_spaces < length)
    {
      g_autofree char *stray = g_strchomp (g_strndup (text + n_spaces, length - n_spaces));
      g_autofree char *shown = ps_text_excerpt (stray);

      reader->line = get_parsed_line (context);
      for (gsize i = n_spaces; i < length; i++)
        reader->line -= text[i] == '\n' && reader->line > 1;
      ps_set_error (error, PS_ERROR_PARSE,
                    N_ ("“%s” stands between elements. Put it in one, such as <text>."), shown);
    }
}

/* Closing elements */

static gboolean
require (const char *text, const char *parent, const char *element, GError **error)
{
  if (text == NULL || *text == '\0')
    ps_set_error (error, PS_ERROR_PARSE, N_ ("This <%s> needs a <%s>."), parent, element);

  return text != NULL && *text != '\0';
}

static void
close_step (Reader *reader, GError **error)
{
  const PsLessonStep *step = g_steal_pointer (&reader->step);

  reader->line = step->line;
  if (require (step->title, "step", "title", error) && require (step->text, "step", "text", error)
      && step->kind == PS_TASK_CHOOSE && step->n_options < 2)
    ps_set_error (error, PS_ERROR_PARSE, N_ ("A <choose> needs at least two <option>s after it."));
}

static void
on_end (GMarkupParseContext *context, const char *element, gpointer data, GError **error)
{
  Reader *reader = data;

  if (reader->text != NULL)
    *g_steal_pointer (&reader->text) = keep (reader, reader->words->str, reader->tag_line);
  else if (reader->step != NULL)
    close_step (reader, error);
  else if (reader->term != NULL)
    {
      const PsLessonTerm *term = g_steal_pointer (&reader->term);

      reader->line = GPOINTER_TO_UINT (g_hash_table_lookup (reader->lesson->lines, term->name));
      if (require (term->title, "term", "title", error))
        require (term->text, "term", "text", error);
    }
}

/* The whole */

static void
refuse_term (const PsLesson *lesson, const char *name, GError **error)
{
  const char *known[PS_MAX_LESSON_TERMS + PS_N_GLOSSARY_IDS + 1] = { NULL };
  g_autofree char *shown = ps_text_excerpt (name);

  for (guint i = 0; i < lesson->n_terms; i++)
    known[i] = lesson->terms[i].name;
  for (PsGlossaryId id = 0; id < PS_N_GLOSSARY_IDS; id++)
    known[lesson->n_terms + id] = ps_glossary_get_name (id);

  const char *nearest = ps_text_suggest (name, known);
  g_autofree char *offered = nearest != NULL ? ps_text_excerpt (nearest) : NULL;

  if (offered != NULL)
    ps_set_error (error, PS_ERROR_VALUE,
                  N_ ("There is no term “%s”. Did you mean “%s”? If not, define it with a <term>."),
                  shown, offered);
  else
    ps_set_error (error, PS_ERROR_VALUE,
                  N_ ("The glossary has no term “%s”. Define it with a <term>."), shown);
}

static gboolean
check_terms (Reader *reader, GError **error)
{
  const PsLesson *lesson = reader->lesson;
  const char *title;
  const char *definition;

  for (guint i = 0; i < lesson->n_steps; i++)
    for (char **name = lesson->steps[i].terms; *name != NULL; name++)
      if (!ps_lesson_find_term (lesson, *name, &title, &definition))
        {
          reader->line = lesson->steps[i].line;
          refuse_term (lesson, *name, error);
          return FALSE;
        }

  return TRUE;
}

static gboolean
parse (Reader *reader, gsize length, GError **error)
{
  static const GMarkupParser callbacks = { on_start, on_end, on_text };
  g_autoptr (GMarkupParseContext) context =
      g_markup_parse_context_new (&callbacks, G_MARKUP_TREAT_CDATA_AS_TEXT, reader, NULL);
  g_autoptr (GError) fault = NULL;
  PsLesson *lesson = reader->lesson;
  const char *end;

  if (!g_utf8_validate_len (reader->source, length, &end))
    {
      reader->line = get_line_at (reader, end);
      ps_set_error (error, PS_ERROR_PARSE, N_ ("This is not UTF-8. Save the lesson as UTF-8."));
      return FALSE;
    }

  if (g_markup_parse_context_parse (context, reader->source, (gssize) length, &fault)
      && g_markup_parse_context_end_parse (context, &fault))
    {
      reader->line = MAX (reader->lesson_line, 1);
      if (lesson->summary == NULL)
        lesson->summary = keep (reader, "", reader->line);

      return require (lesson->title, "lesson", "title", error)
             && require (lesson->steps[0].title, "lesson", "step", error)
             && check_terms (reader, error);
    }

  if (fault->domain != G_MARKUP_ERROR)
    {
      g_propagate_error (error, g_steal_pointer (&fault));
      return FALSE;
    }

  /* GMarkup's message starts with its own idea of the place. */
  const char *colon = strstr (fault->message, ": ");
  g_autofree char *cause = ps_text_printable (colon != NULL ? colon + 2 : fault->message);

  reader->line = get_parsed_line (context);
  ps_set_error (error, PS_ERROR_PARSE, "%s", cause);

  return FALSE;
}

PsLesson *
ps_lesson_new_from_bytes (GBytes *bytes, const char *file_name, const char *path, GError **error)
{
  gsize length = 0;
  const char *data = g_bytes_get_data (bytes, &length);
  const char *start = ps_text_skip_bom (data != NULL ? data : "", &length);
  g_autoptr (GString) source = g_string_new_len (start, (gssize) length);
  g_autoptr (GString) words = g_string_new (NULL);
  g_autoptr (PsLesson) lesson = g_new0 (PsLesson, 1);
  Reader reader = { lesson, source->str, .words = words, .tag_line = 1 };

  g_atomic_ref_count_init (&lesson->ref_count);
  lesson->lines = g_hash_table_new_full (NULL, NULL, g_free, NULL);
  lesson->path = g_strdup (path);
  lesson->name =
      g_strndup (file_name, strlen (file_name)
                                - (ps_path_is_lesson (file_name) ? strlen (PS_LESSON_ENDING) : 0));

  if (parse (&reader, source->len, error))
    return g_steal_pointer (&lesson);

  ps_lesson_blame_line (lesson, reader.line, error);

  return NULL;
}
