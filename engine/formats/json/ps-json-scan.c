/* A recursive descent that only looks for what is wrong, so as to say it in the user's terms. */

#include "config.h"

#include "engine/formats/json/ps-json-scan.h"

#include "engine/ps-error.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#define MAX_INTEGER_DIGITS 18 /* always fits 64 bits */
#define MAX_NUMBER_BYTES 64
#define QUOTED_BYTES 24
#define MAX_SCALARS_BYTES 4096
/* An object with more keys than this is refused by whoever reads it, for its unknown ones. */
#define KEYS_COMPARED 32

typedef struct
{
  const char *text;
  const char *at;
  const char *end;
  gsize first_line;
  PsJsonExtent key; /* the latest, without its quotes */
  PsJsonPick *pick;
  GError **error;
} Scanner;

static gboolean scan_value (Scanner *scanner, guint depth);

gsize
ps_json_line_of (const char *text, const char *at, gsize first_line)
{
  for (; text < at; text++)
    first_line += *text == '\n';

  return first_line;
}

static gboolean
fail_with (Scanner *scanner, PsError code, const char *slip)
{
  ps_set_error (scanner->error, code, N_ ("Not valid JSON at line %zu: %s"),
                ps_json_line_of (scanner->text, scanner->at, scanner->first_line), slip);

  return FALSE;
}

static gboolean
fail (Scanner *scanner, const char *slip)
{
  return fail_with (scanner, PS_ERROR_PARSE, slip);
}

static char *
quote (const char *text, gsize length)
{
  g_autofree char *copy = g_strndup (text, MIN (length, 256));

  copy[strcspn (copy, "\r\n")] = '\0';

  return ps_text_excerpt (copy);
}

static char
peek (const Scanner *scanner)
{
  return scanner->at < scanner->end ? *scanner->at : '\0';
}

static inline gboolean
accept (Scanner *scanner, const char *word)
{
  const char *at = scanner->at;

  for (; *word != '\0'; word++, at++)
    if (at == scanner->end || *at != *word)
      return FALSE;

  scanner->at = at;

  return TRUE;
}

static inline void
skip_space (Scanner *scanner)
{
  for (char c = peek (scanner); c == ' ' || c == '\n' || c == '\r' || c == '\t'; c = peek (scanner))
    scanner->at++;
}

/* Names the usual slips, and otherwise what was `expected` here. */
static gboolean
fail_unexpected (Scanner *scanner, const char *expected)
{
  if (scanner->at == scanner->end)
    {
      while (g_ascii_isspace (scanner->at[-1]))
        scanner->at--;

      return fail (scanner, _ ("the text is cut short. Close every bracket and quote."));
    }

  if (accept (scanner, "//"))
    return fail (scanner, _ ("a // comment, which JSON does not allow. Remove it."));
  if (accept (scanner, "/*") || accept (scanner, "#"))
    return fail (scanner, _ ("a comment, which JSON does not allow. Remove it."));
  if (accept (scanner, "'") || accept (scanner, "“") || accept (scanner, "”"))
    return fail (scanner, _ ("the wrong kind of quotes. Use plain double quotes."));

  const char *stop = scanner->at + MIN (scanner->end - scanner->at, QUOTED_BYTES);

  g_utf8_validate_len (scanner->at, (gsize) (stop - scanner->at), &stop);

  g_autofree char *found = quote (scanner->at, (gsize) (stop - scanner->at));
  /* Translators: the second %s is a phrase such as “a value”. */
  g_autofree char *slip = g_strdup_printf (_ ("found “%s” in place of %s."), found, expected);

  return fail (scanner, slip);
}

/* After "\u". Returns -1 unless four hexadecimal digits follow. */
static int
scan_code_unit (Scanner *scanner)
{
  int unit = 0;

  for (guint i = 0; i < 4; i++, scanner->at++)
    {
      if (!g_ascii_isxdigit (peek (scanner)))
        return -1;
      unit = unit * 16 + g_ascii_xdigit_value (peek (scanner));
    }

  return unit;
}

static gboolean
scan_escape (Scanner *scanner)
{
  if (!accept (scanner, "u"))
    return peek (scanner) != '\0' && strchr ("\"\\/bfnrt", *scanner->at++) != NULL;

  int unit = scan_code_unit (scanner);

  if (unit >= 0xd800 && unit < 0xdc00)
    return accept (scanner, "\\u") && (scan_code_unit (scanner) & ~0x3ff) == 0xdc00;

  return unit > 0 && (unit & ~0x3ff) != 0xdc00;
}

/* After the opening quote. */
static gboolean
scan_string (Scanner *scanner)
{
  while (scanner->at < scanner->end)
    {
      guchar c = (guchar) *scanner->at;

      if (c < ' ')
        return fail (
            scanner,
            _ ("a line break or tab inside quotes. Close the quotes, or write it as \\n or \\t."));

      scanner->at++;
      if (c == '"')
        return TRUE;
      if (c == '\\' && !scan_escape (scanner))
        return fail (scanner, _ ("a backslash that does not stand for a character. Write a plain "
                                 "backslash as \\\\."));
    }

  return fail_unexpected (scanner, "");
}

static gsize
skip_digits (Scanner *scanner)
{
  const char *start = scanner->at;

  while (g_ascii_isdigit (peek (scanner)))
    scanner->at++;

  return (gsize) (scanner->at - start);
}

static gboolean
is_representable (const char *text, gsize length)
{
  g_autofree char *number = length <= MAX_NUMBER_BYTES ? g_strndup (text, length) : NULL;

  return number != NULL && isfinite (g_ascii_strtod (number, NULL));
}

static gboolean
scan_number (Scanner *scanner)
{
  const char *start = scanner->at;

  accept (scanner, "-");

  gboolean starts_with_zero = peek (scanner) == '0';
  gsize n_digits = skip_digits (scanner);
  const char *integer_end = scanner->at;
  gboolean well_formed = n_digits == 1 || (n_digits > 1 && !starts_with_zero);

  if (accept (scanner, "."))
    well_formed &= skip_digits (scanner) > 0;
  if (accept (scanner, "e") || accept (scanner, "E"))
    {
      if (!accept (scanner, "+"))
        accept (scanner, "-");
      well_formed &= skip_digits (scanner) > 0;
    }

  gsize length = (gsize) (scanner->at - start);

  if (!well_formed || g_ascii_isalpha (peek (scanner)))
    {
      scanner->at = start;
      return fail_unexpected (scanner, _ ("a decimal number"));
    }

  if (scanner->at == integer_end ? n_digits <= MAX_INTEGER_DIGITS
                                 : is_representable (start, length))
    return TRUE;

  g_autofree char *key = quote (scanner->key.text, scanner->key.length);
  g_autofree char *number = quote (start, length);

  ps_set_error (scanner->error, PS_ERROR_LIMIT,
                N_ ("%s is %s at line %zu, which has too many digits. Use a smaller number."), key,
                number, ps_json_line_of (scanner->text, start, scanner->first_line));

  return FALSE;
}

/* After an item of a list or an object that ends with `close`. */
static gboolean
scan_separator (Scanner *scanner, const char *close, gboolean *closed)
{
  skip_space (scanner);

  const char *comma = scanner->at;

  *closed = accept (scanner, close);
  if (*closed)
    return TRUE;
  if (!accept (scanner, ","))
    return fail_unexpected (scanner, _ ("a comma or a closing bracket"));

  skip_space (scanner);
  if (peek (scanner) != *close)
    return TRUE;

  scanner->at = comma;

  return fail (scanner, _ ("a trailing comma before the closing bracket. Remove it."));
}

static gboolean
extent_is (PsJsonExtent extent, const char *text, gsize length)
{
  return extent.length == length && memcmp (extent.text, text, length) == 0;
}

static gboolean
scan_key (Scanner *scanner, const PsJsonExtent *earlier, guint n_earlier)
{
  if (!accept (scanner, "\""))
    return fail_unexpected (scanner, _ ("a key in double quotes"));

  const char *start = scanner->at;

  if (!scan_string (scanner))
    return FALSE;

  scanner->key = (PsJsonExtent){ start, (gsize) (scanner->at - 1 - start) };
  for (guint i = 0; i < n_earlier; i++)
    if (extent_is (earlier[i], start, scanner->key.length))
      {
        g_autofree char *key = quote (start, scanner->key.length);
        g_autofree char *slip =
            g_strdup_printf (_ ("the key “%s” appears twice. Remove the duplicate."), key);

        return fail (scanner, slip);
      }

  skip_space (scanner);

  return accept (scanner, ":") || fail_unexpected (scanner, _ ("a colon"));
}

static void
pick_member (PsJsonPick *pick, guint depth, PsJsonExtent key, PsJsonExtent value)
{
  gboolean is_object = value.text[0] == '{';

  if (is_object && pick->member != NULL && extent_is (key, pick->member, strlen (pick->member)))
    {
      if (depth == 1)
        pick->found = value;
      else if (depth == 3 && pick->nested != NULL)
        g_array_append_val (pick->nested, value);
    }

  if (depth == 1 && !is_object && value.text[0] != '[' && pick->scalars != NULL
      && pick->scalars->len + key.length + value.length < MAX_SCALARS_BYTES)
    g_string_append_printf (pick->scalars, "%s\"%.*s\":%.*s", pick->scalars->len > 0 ? "," : "",
                            (int) key.length, key.text, (int) value.length, value.text);
}

static gboolean
scan_object (Scanner *scanner, guint depth)
{
  PsJsonExtent keys[KEYS_COMPARED];
  guint n_keys = 0;

  skip_space (scanner);
  for (gboolean closed = accept (scanner, "}"); !closed;)
    {
      if (!scan_key (scanner, keys, n_keys))
        return FALSE;
      if (n_keys < KEYS_COMPARED)
        keys[n_keys++] = scanner->key;

      skip_space (scanner);

      PsJsonExtent key = scanner->key;
      const char *start = scanner->at;

      if (!scan_value (scanner, depth))
        return FALSE;

      pick_member (scanner->pick, depth, key,
                   (PsJsonExtent){ start, (gsize) (scanner->at - start) });
      if (!scan_separator (scanner, "}", &closed))
        return FALSE;
    }

  return TRUE;
}

static gboolean
scan_list (Scanner *scanner, guint depth)
{
  skip_space (scanner);
  for (gboolean closed = accept (scanner, "]"); !closed;)
    if (!scan_value (scanner, depth) || !scan_separator (scanner, "]", &closed))
      return FALSE;

  return TRUE;
}

static gboolean
scan_value (Scanner *scanner, guint depth)
{
  char first = peek (scanner);

  if (first == '-' || g_ascii_isdigit (first))
    return scan_number (scanner);
  if (accept (scanner, "\""))
    return scan_string (scanner);
  if (first != '{' && first != '[')
    return accept (scanner, "true") || accept (scanner, "false") || accept (scanner, "null")
           || fail_unexpected (scanner, _ ("a value"));

  if (depth == PS_MAX_JSON_DEPTH)
    {
      g_autofree char *slip = g_strdup_printf (
          _ ("brackets are nested past the limit of %d levels."), PS_MAX_JSON_DEPTH);

      return fail_with (scanner, PS_ERROR_LIMIT, slip);
    }

  scanner->at++;

  return first == '{' ? scan_object (scanner, depth + 1) : scan_list (scanner, depth + 1);
}

gboolean
ps_json_scan (const char *text, gsize length, gsize first_line, PsJsonPick *pick, GError **error)
{
  Scanner scanner = {
    .text = text,
    .at = text,
    .end = text + length,
    .first_line = first_line,
    .key = { "JSON", strlen ("JSON") },
    .pick = pick,
    .error = error,
  };

  pick->found = (PsJsonExtent){ text, length };
  skip_space (&scanner);
  if (!scan_value (&scanner, 0))
    return FALSE;

  skip_space (&scanner);

  return scanner.at == scanner.end || fail_unexpected (&scanner, _ ("the end of the text"));
}
