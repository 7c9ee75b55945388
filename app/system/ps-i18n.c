#include "config.h"

#include "app/system/ps-i18n.h"

#include <libintl.h>
#include <locale.h>

#include "app/system/ps-paths.h"

void
ps_i18n_init (void)
{
  g_autofree char *catalogues = ps_paths_locate (PS_LOCALEDIR, "po");

  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, catalogues);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
}
