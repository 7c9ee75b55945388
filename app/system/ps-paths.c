#include "config.h"

#include "app/system/ps-paths.h"

#include <string.h>

char *
ps_paths_locate (const char *installed, const char *built)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *dir = g_path_get_dirname (program != NULL ? program : "/usr/" PS_BINDIR "/");

  /* Every program is built two folders below the top of the build tree. */
  if (!g_str_has_suffix (dir, "/" PS_BINDIR))
    return g_build_filename (dir, "..", "..", built, NULL);

  dir[strlen (dir) - strlen (PS_BINDIR)] = '\0';

  return g_canonicalize_filename (installed, dir);
}
