/* Where the running program's own files are. Nothing absolute is compiled in, so an installed
 * prefix can be moved and the programs run from the build tree. */

#pragma once

#include <glib.h>

/* `installed` is a directory relative to the prefix, such as "share/locale", and `built` is its
 * counterpart relative to the top of the build tree, such as "po". Returns the absolute path of
 * whichever applies, whether or not it exists. */
char *ps_paths_locate (const char *installed, const char *built);
