#include "config.h"

#include "engine/ps-untranslated.h"

PsUntranslated
ps_untranslated_begin (void)
{
  return uselocale (newlocale (LC_ALL_MASK, "C", (locale_t) 0));
}

void
ps_untranslated_end (PsUntranslated previous)
{
  freelocale (uselocale (previous));
}

/* A catalogue translates the empty message into its own header. */
gboolean
ps_translation_is_in_use (void)
{
  static const char header[] = "";

  return *g_dgettext (GETTEXT_PACKAGE, header) != '\0';
}
