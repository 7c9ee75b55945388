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

void
ps_test_rerun_in_german (const char *path, const char *expected)
{
  /* Test programs run side by side, so each has a locale of its own. */
  g_autofree char *directory = g_test_build_filename (G_TEST_BUILT, "locales", path, NULL);

  g_assert_cmpint (g_mkdir_with_parents (directory, 0755), ==, 0);

  g_auto (GStrv) german = ps_test_make_german_environment (directory);
  const char *words[] = { "/proc/self/exe", "-p", path, NULL };
  g_autofree char *out = NULL;
  int waited = 0;

  if (german == NULL)
    return;

  g_assert_true (
      g_spawn_sync (NULL, (char **) words, german, 0, NULL, NULL, &out, NULL, &waited, NULL));
  if (waited != 0 || strstr (out, expected) == NULL)
    {
      g_test_message ("%s", out);
      g_test_fail ();
    }
}
