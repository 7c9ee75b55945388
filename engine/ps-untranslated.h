/* JSON and CSV are the same in any locale, so the sentences in them stay in English. */

#pragma once

#include <glib.h>
#include <locale.h>

/* The locale to go back to. */
typedef locale_t PsUntranslated;

/* Until it ends, the calling thread's messages and numbers are those of the C locale:
 * `g_auto(PsUntranslated) english = ps_untranslated_begin ();` */
PsUntranslated ps_untranslated_begin (void);
void ps_untranslated_end (PsUntranslated previous);

/* Whether the calling thread's messages come from a translation. */
gboolean ps_translation_is_in_use (void);

G_DEFINE_AUTO_CLEANUP_FREE_FUNC (PsUntranslated, ps_untranslated_end, NULL)
