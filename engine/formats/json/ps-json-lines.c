#include "config.h"

#include "engine/formats/json/ps-json-lines.h"

#include "engine/formats/json/ps-json-reader.h"
#include "engine/formats/json/ps-problem-json.h"
#include "engine/ps-error.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>
#include <string.h>

typedef struct
{
  const char *next;
  const char *end;
  gsize number;
  const char *text; /* without its trailing space */
  gsize length;
} Line;

/* Skips blank ones. */
static gboolean
next_line (Line *line)
{
  while (line->next < line->end)
    {
      const char *newline = memchr (line->next, '\n', (gsize) (line->end - line->next));

      line->number++;
      line->text = line->next;
      line->next = newline != NULL ? newline + 1 : line->end;
      line->length = (gsize) (line->next - line->text);
      line->text = ps_text_skip_bom (line->text, &line->length);
      while (line->length > 0 && g_ascii_isspace (line->text[line->length - 1]))
        line->length--;

      if (line->length > 0)
        return TRUE;
    }

  return FALSE;
}

PsJsonLinesCount
ps_json_lines_count (const char *text, gsize length)
{
  PsJsonLinesCount count = { 0 };

  for (Line line = { text, text + length }; next_line (&line);)
    {
      /* A comment is better named as a slip in one document. */
      count.n_lines += line.text[0] != '/';
      count.n_objects += line.text[0] == '{' && line.text[line.length - 1] == '}';
    }

  return count;
}

gboolean
ps_json_lines_sniff (const char *text, gsize length)
{
  const PsJsonLinesCount count = ps_json_lines_count (text, length);
  Line first = { text, text + length };

  /* A list, or an object spread over lines, is one document even if it has a slip. */
  return count.n_lines >= 2 && count.n_objects > 0 && next_line (&first) && first.text[0] != '['
         && (first.text[0] != '{' || first.length > 1) && !ps_json_is_valid (text, length);
}

static gboolean
check_count (const char *text, gsize length, GError **error)
{
  if (ps_json_lines_count (text, length).n_lines <= PS_MAX_LAYERS)
    return TRUE;

  ps_set_error (error, PS_ERROR_LIMIT,
                N_ ("There are more than %d lines, which is the limit. Split the file."),
                PS_MAX_LAYERS);

  return FALSE;
}

static gboolean
add_layer (PsLayers *layers, PsJsonExtent json, GCancellable *cancellable, GError **error)
{
  g_autoptr (GError) fault = NULL;
  PsProblem problem;

  ps_problem_from_json (json.text, json.length, json.line, &problem, &fault);

  return ps_layers_add_read (layers, &problem, fault,
                             layers->kind == PS_SOURCE_LINES ? json.line : 0, error)
         && !g_cancellable_set_error_if_cancelled (cancellable, error);
}

PsLayers *
ps_json_lines_read (const char *text, gsize length, GCancellable *cancellable, GError **error)
{
  g_autoptr (PsLayers) layers = ps_layers_new (PS_SOURCE_LINES);

  if (!check_count (text, length, error))
    return NULL;

  for (Line line = { text, text + length }; next_line (&line);)
    if (!add_layer (layers, (PsJsonExtent){ line.text, line.length, line.number }, cancellable,
                    error))
      return NULL;

  return g_steal_pointer (&layers);
}

PsLayers *
ps_json_outline_read (const PsJsonOutline *outline, GCancellable *cancellable, GError **error)
{
  g_autoptr (PsLayers) layers =
      ps_layers_new (outline->is_list ? PS_SOURCE_LINES : PS_SOURCE_RESULT);
  const GArray *problems = outline->held;

  if (!ps_layers_check_count (problems->len, error))
    return NULL;

  for (guint i = 0; i < problems->len; i++)
    if (!add_layer (layers, g_array_index (problems, PsJsonExtent, i), cancellable, error))
      return NULL;

  return g_steal_pointer (&layers);
}
