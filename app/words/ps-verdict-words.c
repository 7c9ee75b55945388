#include "config.h"

#include "app/words/ps-verdict-words.h"

#include "app/words/ps-wording.h"

#include <glib/gi18n-lib.h>

char *
ps_verdict_describe (const PsVerdict *verdict, guint n_dims)
{
  const PsWord n_elements = ps_word_count (verdict->n_elements);
  const PsFinding *first = &verdict->first_mismatch;
  const PsElementCheck *worst = &verdict->worst.check;

  if (!verdict->passed)
    return g_strdup_printf (
        _ ("FAILED at %s of %s elements. The first is %s, on tile %u: %s instead "
           "of %s, with a bound of %s."),
        ps_word_count (verdict->n_mismatches).str, n_elements.str,
        ps_word_element (&first->element, n_dims).str, first->tile,
        ps_word_value (first->check.actual).str, ps_word_value (first->check.expected).str,
        ps_word_value (first->check.bound).str);

  if (worst->error == 0)
    return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "passed: %s element, exact",
                                         "passed: %s elements, all exact", verdict->n_elements),
                            n_elements.str);

  return g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "passed: %s element, with an error of %s and a bound of %s",
                   "passed: %s elements; the worst error is %s, with a bound of %s",
                   verdict->n_elements),
      n_elements.str, ps_word_value (worst->error).str, ps_word_value (worst->bound).str);
}
