#include "config.h"

#include "engine/ps-text.h"

#include "engine/ps-error.h"

#include <float.h>
#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#define EXCERPT_CHARS 48
#define COMPARED_BYTES 64
#define BOM "\xef\xbb\xbf"

char *
ps_text_make_valid (const char *text)
{
  /* json-glib escapes every control character but this one. */
  return g_strdelimit (g_utf8_make_valid (text, -1), "\x1f", ' ');
}

char *
ps_text_printable (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  GString *printable = g_string_new (NULL);

  for (const char *at = valid; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar c = g_utf8_get_char (at);

      /* XML and cairo refuse Unicode's noncharacters. */
      if ((c & 0xfffe) == 0xfffe || (c >= 0xfdd0 && c <= 0xfdef))
        c = 0xfffd;
      g_string_append_unichar (printable, g_unichar_iscntrl (c) ? ' ' : c);
    }

  return g_string_free (printable, FALSE);
}

char *
ps_text_excerpt (const char *text)
{
  g_autofree char *head = g_strndup (text, (gsize) 4 * (EXCERPT_CHARS + 1));
  g_autofree char *printable = ps_text_printable (head);

  if (g_utf8_strlen (printable, -1) <= EXCERPT_CHARS)
    return g_steal_pointer (&printable);

  *g_utf8_offset_to_pointer (printable, EXCERPT_CHARS) = '\0';

  return g_strconcat (printable, "…", NULL);
}

/* Levenshtein's, ignoring letter case. */
static gsize
edit_distance (const char *a, const char *b)
{
  gsize b_length = strnlen (b, COMPARED_BYTES);
  gsize row[COMPARED_BYTES + 1];

  for (gsize j = 0; j <= b_length; j++)
    row[j] = j;

  for (gsize i = 0; i < COMPARED_BYTES && a[i] != '\0'; i++)
    {
      gsize diagonal = row[0]++;

      for (gsize j = 0; j < b_length; j++)
        {
          gsize replace = diagonal + (g_ascii_tolower (a[i]) != g_ascii_tolower (b[j]));

          diagonal = row[j + 1];
          row[j + 1] = MIN (replace, MIN (row[j], diagonal) + 1);
        }
    }

  return row[b_length];
}

static gboolean
resembles (const char *text, const char *candidate)
{
  return (strnlen (text, 3) == 3 && strcasestr (candidate, text) != NULL)
         || 2 * edit_distance (text, candidate) <= MIN (strlen (text), strlen (candidate));
}

const char *
ps_text_nearest (const char *text, const char *const *candidates)
{
  const char *nearest = candidates[0];
  gsize least = G_MAXSIZE;
  gboolean is_telling = strnlen (text, COMPARED_BYTES) >= 3;

  for (; *candidates != NULL; candidates++)
    {
      gsize distance = edit_distance (text, *candidates);

      /* "channels" is nearer to "numChannels" than a count of letters suggests. */
      if (is_telling && strcasestr (*candidates, text) != NULL)
        distance = (distance + 7) / 8;

      if (distance < least)
        {
          least = distance;
          nearest = *candidates;
        }
    }

  return nearest;
}

const char *
ps_text_suggest (const char *text, const char *const *candidates)
{
  const char *nearest = ps_text_nearest (text, candidates);

  return resembles (text, nearest) ? nearest : NULL;
}

void
ps_text_refuse_key (const char *key, const char *const *known, GError **error)
{
  g_autofree char *excerpt = ps_text_excerpt (key);
  const char *nearest = ps_text_suggest (key, known);

  if (nearest != NULL)
    ps_set_error (error, PS_ERROR_VALUE, N_ ("Unknown key “%s”. Did you mean “%s”?"), excerpt,
                  nearest);
  else
    ps_set_error (error, PS_ERROR_VALUE,
                  N_ ("Unknown key “%s”. Remove it; the manual’s “File formats” lists the keys."),
                  excerpt);
}

char *
ps_text_from_typed (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  GString *plain = g_string_new (NULL);

  for (const char *at = valid; *at != '\0'; at = g_utf8_next_char (at))
    {
      const gunichar c = g_utf8_get_char (at);
      const GUnicodeType type = g_unichar_type (c);

      if (c == '\r' && at[1] != '\n')
        g_string_append_c (plain, '\n');
      else if (type == G_UNICODE_SPACE_SEPARATOR)
        g_string_append_c (plain, ' ');
      else if (type == G_UNICODE_DASH_PUNCTUATION || c == U'−')
        g_string_append_c (plain, '-');
      else if (c == U'×')
        g_string_append_c (plain, 'x');
      else if (c != '\r' && type != G_UNICODE_FORMAT)
        g_string_append_unichar (plain, c);
    }

  return g_string_free (plain, FALSE);
}

/* Decimal only: strtod() would also take "inf", "nan" and hexadecimal. */
gboolean
ps_text_to_number (const char *text, double *value)
{
  char *end = NULL;

  *value = g_ascii_strtod (text, &end);

  return end != text && *end == '\0' && text[strspn (text, "0123456789+-.eE")] == '\0';
}

char *
ps_text_from_number (double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  if (fabs (value) < 1e18 && value == trunc (value))
    return g_strdup_printf ("%" G_GINT64_FORMAT, (gint64) value);

  g_ascii_formatd (text, sizeof text, "%." G_STRINGIFY (DBL_DIG) "g", value);
  if (g_ascii_strtod (text, NULL) != value)
    g_ascii_dtostr (text, sizeof text, value);

  return g_strdup (text);
}

gsize
ps_text_count_space (const char *text, gsize length)
{
  gsize count = 0;

  while (count < length && g_ascii_isspace (text[count]))
    count++;

  return count;
}

const char *
ps_text_skip_bom (const char *text, gsize *length)
{
  if (*length < strlen (BOM) || memcmp (text, BOM, strlen (BOM)) != 0)
    return text;

  *length -= strlen (BOM);

  return text + strlen (BOM);
}

const char *
ps_text_find_attribute (const char **names, const char **values, const char *name)
{
  for (guint i = 0; names[i] != NULL; i++)
    if (g_str_equal (names[i], name))
      return values[i];

  return "";
}
