/* A folder for one test's files. With G_TEST_OPTION_ISOLATE_DIRS, GLib gives each test its own and
 * removes it. */

#pragma once

#include <glib/gstdio.h>

static inline const char *
ps_test_scratch_dir (void)
{
  g_assert_no_errno (g_mkdir_with_parents (g_get_user_cache_dir (), 0700));

  return g_get_user_cache_dir ();
}

static inline void
ps_test_scratch_write (const char *name, const char *text)
{
  g_autofree char *path = g_build_filename (ps_test_scratch_dir (), name, NULL);

  g_assert_true (g_file_set_contents (path, text, -1, NULL));
}
