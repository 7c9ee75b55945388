/* A record has one of two prefixes, and anything at all may come before it:
 *
 *   2024-04-03T08:27:01.208343Z PL:POPNN     4711.4712 I: message
 *   08:27:01.208 4712 PL:POPNN     [I] message
 */

#include "engine/formats/log/ps-log-line.h"

#include <string.h>

#define TAG "PL:"
#define LEVELS "TDIWEC"
#define ESCAPE '\033'

void
ps_log_line_clean (GString *line)
{
  gsize length = strcspn (line->str, "\033");

  for (gsize i = length; i < line->len; i++)
    {
      if (line->str[i] == ESCAPE && line->str[i + 1] == '[')
        i += 2 + strspn (line->str + i + 2, "0123456789;?");
      else if (line->str[i] != '\0')
        line->str[length++] = line->str[i];
    }

  while (length > 0 && g_ascii_isspace (line->str[length - 1]))
    length--;

  g_string_truncate (line, length);

  /* As in a log that was copied from a web page. */
  g_string_replace (line, "\u00a0", " ", 0);
}

static const char *
skip_spaces (const char *text)
{
  return text + strspn (text, " \t");
}

static gboolean
is_level (char letter)
{
  return letter != '\0' && strchr (LEVELS, letter) != NULL;
}

static gboolean
parse_at (const char *line, const char *tag, PsLogRecord *record)
{
  const char *library = tag + strlen (TAG);
  const char *at = library;

  while (g_ascii_isupper (*at))
    at++;

  record->is_pooling = g_str_has_prefix (library, "POPNN ");
  record->thread = at = skip_spaces (at);
  record->thread_length = strspn (at, "0123456789.");
  at = skip_spaces (at + record->thread_length);

  if (record->thread_length > 0 && is_level (at[0]) && at[1] == ':')
    {
      record->message = skip_spaces (at + 2);
      return TRUE;
    }

  if (at[0] != '[' || !is_level (at[1]) || at[2] != ']')
    return FALSE;

  record->message = skip_spaces (at + 3);
  while (tag > line && tag[-1] == ' ')
    tag--;
  record->thread = tag;
  while (record->thread > line && g_ascii_isdigit (record->thread[-1]))
    record->thread--;
  record->thread_length = (gsize) (tag - record->thread);

  return TRUE;
}

gboolean
ps_log_line_parse (const char *line, PsLogRecord *record)
{
  for (const char *tag = strstr (line, TAG); tag != NULL; tag = strstr (tag + 1, TAG))
    if (parse_at (line, tag, record))
      return TRUE;

  return FALSE;
}

char *
ps_log_line_dup_value (const char *text, const char *label, const char *stops)
{
  const char *found = strstr (text, label);

  if (found == NULL)
    return NULL;

  const char *value = skip_spaces (found + strlen (label));

  return g_strndup (value, *value == '{' ? strcspn (value, "}") + 1 : strcspn (value, stops));
}

char *
ps_log_line_dup_quoted (const char *text, const char *opening)
{
  const char *found = strstr (text, opening);

  if (found == NULL)
    return NULL;

  const char *value = found + strlen (opening);
  const char *end = strrchr (value, value[-1]);

  return end != NULL ? g_strndup (value, (gsize) (end - value)) : g_strdup (value);
}
