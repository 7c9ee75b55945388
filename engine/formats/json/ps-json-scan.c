/* One pass over the tokens, for what json-glib lets through, misnames or crashes on. How commas and
 * colons join the tokens is left to json-glib. */

#include "config.h"

#include "engine/formats/json/ps-json-scan.h"

#include "engine/ps-error.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#define MAX_INTEGER_DIGITS 18 /* always fits 64 bits */
#define MAX_SCALARS_BYTES 4096
/* An object with more keys than this is refused by whoever reads it, for its unknown ones. */
#define KEYS_COMPARED 32

/* An open bracket. */
typedef struct
{
  PsJsonExtent start;
  PsJsonExtent key; /* with its quotes, while its value is being read; else empty */
  PsJsonExtent keys[KEYS_COMPARED];
  guint n_keys;
} Level;

typedef struct
{
  PsJsonExtent token;
  const char *end;
  guint depth;
  Level *levels; /* from 1 to `depth` */
  PsJsonPick *pick;
  GError **error;
} Scanner;

static gboolean
fail (Scanner *scanner, PsMessage *taken)
{
  g_autoptr (PsMessage) slip = taken;

  ps_set_error (scanner->error,
                scanner->depth > PS_MAX_JSON_DEPTH ? PS_ERROR_LIMIT : PS_ERROR_PARSE,
                N_ ("Not valid JSON at line %zu: %p"), scanner->token.line, slip);

  return FALSE;
}

static char *
quote (PsJsonExtent extent)
{
  const gboolean is_string = extent.length > 1 && *extent.text == '"';
  g_autofree char *copy =
      g_strndup (extent.text + is_string, MIN (extent.length - (is_string ? 2 : 0), 256));

  return ps_text_excerpt (copy);
}

static gboolean
extents_equal (PsJsonExtent a, PsJsonExtent b)
{
  return a.length == b.length && memcmp (a.text, b.text, a.length) == 0;
}

/* The code unit of a "\uXXXX" at `at`, or -1. */
static int
read_escape (const char *at, const char *end)
{
  int unit = end - at >= 6 && at[0] == '\\' && at[1] == 'u' ? 0 : -1;

  for (guint i = 2; i < 6 && unit >= 0; i++)
    unit = g_ascii_isxdigit (at[i]) ? unit * 16 + g_ascii_xdigit_value (at[i]) : -1;

  return unit;
}

/* Of the escape at `at`; 0 if it stands for no character. */
static gsize
measure_escape (const char *at, const char *end)
{
  const int unit = read_escape (at, end);

  if ((unit & ~0x3ff) == 0xd800)
    return (read_escape (at + 6, end) & ~0x3ff) == 0xdc00 ? 12 : 0;
  if (unit > 0 && (unit & ~0x3ff) != 0xdc00)
    return 6;

  return end - at >= 2 && strchr ("\"\\/bfnrt", at[1]) != NULL ? 2 : 0;
}

static gboolean
scan_string (Scanner *scanner)
{
  const char *at = scanner->token.text + 1;

  for (gsize length = 0; at < scanner->end && *at != '"'; at += length)
    {
      length = *at == '\\' ? measure_escape (at, scanner->end) : 1;
      if (length == 0)
        return fail (scanner, ps_message_new (N_ (
                                  "a backslash that does not stand for a character. Write a plain "
                                  "backslash as \\\\.")));
      if ((guchar) *at < ' ')
        return fail (scanner, ps_message_new (N_ ("a line break or tab inside quotes. Close the "
                                                  "quotes, or write it as \\n or \\t.")));
    }

  /* A string that is cut short leaves its brackets open. */
  scanner->token.length = (gsize) (at - scanner->token.text) + (at < scanner->end);

  return TRUE;
}

/* Whether a word is a number in JSON's decimal form, which json-glib does not insist on. */
static gboolean
is_decimal (const char *word, double *value)
{
  const char *digits = word + (*word == '-');
  const char *point = strchr (word, '.');

  return g_ascii_isdigit (digits[0]) && (digits[0] != '0' || !g_ascii_isdigit (digits[1]))
         && (point == NULL || g_ascii_isdigit (point[1])) && ps_text_to_number (word, value);
}

static gboolean
ends_word (char c)
{
  return c == ',' || (!g_ascii_isalnum (c) && strchr (" \t\r\n:{}[]\"/", c) != NULL);
}

static gboolean
scan_word (Scanner *scanner)
{
  PsJsonExtent *token = &scanner->token;
  gboolean is_plain = g_ascii_isdigit (*token->text); /* digits alone, as most words are */

  for (const char *at = token->text + 1; at < scanner->end && !ends_word (*at); at++)
    {
      is_plain &= g_ascii_isdigit (*at);
      token->length++;
    }

  if (is_plain && token->length <= (*token->text == '0' ? 1 : MAX_INTEGER_DIGITS))
    return TRUE;

  char word[64] = "";
  double value = 0;

  memcpy (word, token->text, MIN (token->length, sizeof word - 1));

  const gboolean is_number = is_decimal (word, &value);

  if (is_number ? token->length < sizeof word && isfinite (value)
                      && (token->length <= MAX_INTEGER_DIGITS || strpbrk (word, ".eE") != NULL)
                : g_strv_contains ((const char *const[]){ "true", "false", "null", NULL }, word))
    return TRUE;

  if (*word == '/' || *word == '#')
    return fail (scanner, ps_message_new (N_ ("a comment, which JSON does not allow. Remove it.")));
  if (*word == '\'' || g_str_has_prefix (word, "“") || g_str_has_prefix (word, "”"))
    return fail (scanner,
                 ps_message_new (N_ ("the wrong kind of quotes. Use plain double quotes.")));

  const PsJsonExtent key = scanner->levels[scanner->depth].key;
  g_autofree char *found = quote (*token);
  g_autofree char *name = key.length > 0 ? quote (key) : g_strdup ("JSON");

  if (!is_number)
    return fail (
        scanner,
        ps_message_new (
            N_ ("“%s” is not a decimal number, true, false, null or text in double quotes."),
            found));

  ps_set_error (scanner->error, PS_ERROR_LIMIT,
                N_ ("%s is %s at line %zu, which has too many digits. Use a smaller number."), name,
                found, token->line);

  return FALSE;
}

static gboolean
take_key (Scanner *scanner, PsJsonExtent key)
{
  Level *level = &scanner->levels[scanner->depth];

  for (guint i = 0; i < level->n_keys; i++)
    if (extents_equal (level->keys[i], key))
      {
        g_autofree char *name = quote (key);

        return fail (scanner, ps_message_new (
                                  N_ ("the key “%s” appears twice. Remove the duplicate."), name));
      }

  level->key = key;
  if (level->n_keys < KEYS_COMPARED)
    level->keys[level->n_keys++] = key;

  return TRUE;
}

static void
take_value (Scanner *scanner, PsJsonExtent value)
{
  PsJsonPick *pick = scanner->pick;
  const guint depth = scanner->depth;
  const PsJsonExtent key = scanner->levels[depth].key;
  const gboolean is_member = *value.text == '{' && pick->member != NULL
                             && key.length == strlen (pick->member) + 2
                             && memcmp (key.text + 1, pick->member, key.length - 2) == 0;

  pick->is_list = depth > 0 ? *scanner->levels[1].start.text == '[' : *value.text == '[';
  scanner->levels[depth].key.length = 0;

  if (pick->nested != NULL && (pick->is_list ? depth == 1 : is_member && depth == 3))
    g_array_append_val (pick->nested, value);
  else if (is_member && depth == 1)
    pick->found = value;
  else if (depth == 1 && key.length > 0 && strchr ("{[", *value.text) == NULL
           && pick->scalars != NULL
           && pick->scalars->len + key.length + value.length < MAX_SCALARS_BYTES)
    g_string_append_printf (pick->scalars, "%s%.*s:%.*s", pick->scalars->len > 0 ? "," : "",
                            (int) key.length, key.text, (int) value.length, value.text);
}

static gboolean
scan_token (Scanner *scanner, PsJsonExtent previous)
{
  const char c = *scanner->token.text;
  const gboolean closes = c == '}' || c == ']';
  Level *level = &scanner->levels[scanner->depth];

  if (closes && *previous.text == ',')
    {
      scanner->token = previous;
      return fail (scanner,
                   ps_message_new (N_ ("a trailing comma before the closing bracket. Remove it.")));
    }

  if (scanner->depth == 0 && (closes || (previous.length > 0 && c != '/' && c != '#')))
    return fail (scanner,
                 ps_message_new (N_ ("more follows the closing bracket. For several problems, use "
                                     "a list, or one object on each line.")));

  if (c == '{' || c == '[')
    {
      if (++scanner->depth > PS_MAX_JSON_DEPTH)
        return fail (scanner,
                     ps_message_new (N_ ("brackets are nested past the limit of %d levels."),
                                     PS_MAX_JSON_DEPTH));

      level[1].start = scanner->token;
      level[1].key.length = level[1].n_keys = 0;
    }
  else if (closes)
    {
      level->start.length = (gsize) (scanner->token.text + 1 - level->start.text);
      scanner->depth--;
      take_value (scanner, level->start);
    }
  else if (c == ':')
    {
      return *previous.text != '"' || take_key (scanner, previous);
    }
  else if (c != ',')
    {
      if (!(c == '"' ? scan_string (scanner) : scan_word (scanner)))
        return FALSE;

      take_value (scanner, scanner->token);
    }

  return TRUE;
}

gboolean
ps_json_scan (PsJsonExtent json, PsJsonPick *pick, GError **error)
{
  g_autofree Level *levels = g_new (Level, PS_MAX_JSON_DEPTH + 1);
  Scanner scanner = { { "", 0, json.line }, json.text + json.length, 0, levels, pick, error };
  gsize line = json.line;

  levels[0] = (Level){ 0 };
  pick->found = json;

  for (const char *at = json.text; at < scanner.end; at++)
    {
      const PsJsonExtent previous = scanner.token;

      line += *at == '\n';
      if (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')
        continue;

      scanner.token = (PsJsonExtent){ at, 1, line };
      if (!scan_token (&scanner, previous))
        return FALSE;
      at += scanner.token.length - 1;
    }

  return scanner.depth == 0
         || fail (&scanner,
                  ps_message_new (N_ ("the text is cut short. Close every bracket and quote.")));
}
