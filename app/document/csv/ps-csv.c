#include "app/document/csv/ps-csv.h"

#include <string.h>

static gboolean
looks_like_formula (const char *text)
{
  const char *start = text + strspn (text, " ");
  const gboolean is_negative_number = text[0] == '-' && g_ascii_isdigit (text[1])
                                      && text[1 + strspn (text + 1, "0123456789.")] == '\0';

  return *start != '\0' && strchr ("=+-@\t\r\n", *start) != NULL && !is_negative_number;
}

void
ps_csv_append_text (GString *csv, const char *text)
{
  const gboolean quoted = strpbrk (text, ",;\"\t\r\n") != NULL;

  if (quoted)
    g_string_append_c (csv, '"');
  if (looks_like_formula (text))
    g_string_append_c (csv, '\'');

  for (const char *at = text; *at != '\0'; at++)
    {
      if (*at == '"')
        g_string_append_c (csv, '"');
      g_string_append_c (csv, *at);
    }

  if (quoted)
    g_string_append_c (csv, '"');
}
