#include "tests/support/ps-test-locale.h"

GStrv
ps_test_make_german_environment (const char *directory)
{
  g_autofree char *path = g_build_filename (directory, "de_DE.UTF-8", NULL);
  const char *words[] = { "localedef", "-i", "de_DE", "-f", "UTF-8", path, NULL };
  int waited = 0;

  if (!g_spawn_sync (NULL, (char **) words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL,
                     &waited, NULL)
      || waited != 0)
    {
      g_test_skip ("The de_DE locale's sources are not installed");
      return NULL;
    }

  GStrv environment = g_environ_setenv (g_get_environ (), "LOCPATH", directory, TRUE);

  environment = g_environ_unsetenv (environment, "LANGUAGE");

  return g_environ_setenv (environment, "LC_ALL", "de_DE.UTF-8", TRUE);
}
