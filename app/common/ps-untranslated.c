#include "app/common/ps-untranslated.h"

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
