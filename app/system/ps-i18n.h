/* The locale and the translations, set up alike for both programs. */

#pragma once

/* Call first in main(). Adopts the user's locale and makes Poolscope's the default text domain.
 * Translated messages are UTF-8 whatever the locale's encoding. */
void ps_i18n_init (void);
