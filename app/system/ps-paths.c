#include "config.h"

#include "app/system/ps-paths.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* Only Linux has that link, and not in every chroot. The loader knows the name that the program
 * was started by. */
static char *
find_program (void)
{
  static const char in_program = 0;
  char *linked = g_file_read_link ("/proc/self/exe", NULL);
  Dl_info info;

  if (linked != NULL || dladdr (&in_program, &info) == 0)
    return linked;

  g_autofree char *path = g_find_program_in_path (info.dli_fname);

  return path != NULL ? realpath (path, NULL) : NULL;
}

char *
ps_paths_locate (const char *installed, const char *built)
{
  g_autofree char *program = find_program ();
  g_autofree char *dir = g_path_get_dirname (program != NULL ? program : "/usr/" PS_BINDIR "/");

  /* Every program is built two folders below the top of the build tree. */
  if (!g_str_has_suffix (dir, "/" PS_BINDIR))
    return g_build_filename (dir, "..", "..", built, NULL);

  dir[strlen (dir) - strlen (PS_BINDIR)] = '\0';

  return g_canonicalize_filename (installed, dir);
}
