/* Assertions about what a user is told. */

#pragma once

#include <glib.h>
#include <string.h>

static inline void
ps_assert_contains (const char *text, const char *part)
{
  if (strstr (text, part) == NULL)
    g_error ("“%s” is not in “%s”", part, text);
}

/* Requires an error whose message holds `part`, and clears it. */
static inline void
ps_assert_refused (GError **error, const char *part)
{
  if (*error == NULL)
    g_error ("Expected an error that says “%s”", part);

  ps_assert_contains ((*error)->message, part);
  g_assert_true (g_utf8_validate ((*error)->message, -1, NULL));
  g_clear_error (error);
}
