#include "config.h"

#include "app/system/ps-paths.h"

char *
ps_paths_locate (const char *installed, const char *built)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *dir = g_path_get_dirname (program != NULL ? program : "/");

  if (g_str_has_suffix (dir, "/" PS_BINDIR))
    {
      dir[strlen (dir) - strlen (PS_BINDIR)] = '\0';
      return g_canonicalize_filename (installed, dir);
    }

  /* Meson marks the top of a build tree with this directory. */
  for (char *end = dir + strlen (dir); end != NULL && end != dir; end = strrchr (dir, '/'))
    {
      *end = '\0';

      g_autofree char *marker = g_build_filename (dir, "meson-private", NULL);

      if (g_file_test (marker, G_FILE_TEST_IS_DIR))
        return g_build_filename (dir, built, NULL);
    }

  return g_canonicalize_filename (installed, "/usr");
}
