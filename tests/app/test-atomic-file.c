/* Whatever interrupts a write, the directory ends up as it began. */

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "app/system/ps-atomic-file.h"
#include "tests/support/ps-test-errors.h"

typedef struct
{
  char *dir;
  char *path; /* holds "old" */
} Fixture;

static void
set_up (Fixture *fixture, gconstpointer unused)
{
  fixture->dir = g_dir_make_tmp (NULL, NULL);
  fixture->path = g_build_filename (fixture->dir, "report", NULL);
  g_assert_true (g_file_set_contents (fixture->path, "old", -1, NULL));
}

/* Removing the directory fails if a draft is left in it. */
static void
tear_down (Fixture *fixture, gconstpointer expected)
{
  g_autofree char *contents = NULL;

  g_assert_true (g_file_get_contents (fixture->path, &contents, NULL, NULL));
  g_assert_cmpstr (contents, ==, expected);
  g_assert_no_errno (g_unlink (fixture->path));
  g_assert_no_errno (g_rmdir (fixture->dir));
  g_free (fixture->path);
  g_free (fixture->dir);
}

static void
test_replaces_through_a_link (Fixture *fixture, gconstpointer unused)
{
  g_autofree char *link = g_build_filename (fixture->dir, "link", NULL);
  GStatBuf status;

  g_assert_no_errno (g_chmod (fixture->path, 0640));
  g_assert_no_errno (symlink ("report", link));
  g_assert_true (ps_atomic_file_write_data (link, "new", 3, NULL, NULL));
  g_assert_no_errno (g_stat (fixture->path, &status));
  g_assert_cmpuint (status.st_mode & 0777, ==, 0640);
  g_assert_no_errno (g_unlink (link));
}

static gboolean
write_new (GOutputStream *stream, gpointer unused, GCancellable *cancellable, GError **error)
{
  return g_output_stream_write_all (stream, "new", 3, NULL, cancellable, error);
}

static void
test_streams_through_a_link (Fixture *fixture, gconstpointer unused)
{
  g_autofree char *link = g_build_filename (fixture->dir, "link", NULL);
  GStatBuf status;

  g_assert_no_errno (g_chmod (fixture->path, 0640));
  g_assert_no_errno (symlink ("report", link));
  g_assert_true (ps_atomic_file_write (link, write_new, NULL, NULL, NULL));
  g_assert_no_errno (g_stat (fixture->path, &status));
  g_assert_cmpuint (status.st_mode & 0777, ==, 0640);
  g_assert_no_errno (g_unlink (link));
}

/* Writes a part, then raises the signal or, given none, cancels. */
static gboolean
write_then_stop (GOutputStream *stream, gpointer signal_number, GCancellable *cancellable,
                 GError **error)
{
  g_assert_true (g_output_stream_write_all (stream, "part", 4, NULL, NULL, NULL));
  g_assert_true (g_output_stream_flush (stream, NULL, NULL));

  if (signal_number != NULL)
    raise (GPOINTER_TO_INT (signal_number));
  g_cancellable_cancel (cancellable);

  return TRUE;
}

static void
test_cancelled (Fixture *fixture, gconstpointer unused)
{
  g_autofree char *fresh = g_build_filename (fixture->dir, "fresh", NULL);
  const char *const paths[] = { fixture->path, fresh };

  for (gsize i = 0; i < G_N_ELEMENTS (paths); i++)
    {
      g_autoptr (GCancellable) cancellable = g_cancellable_new ();
      g_autoptr (GError) error = NULL;

      g_assert_false (ps_atomic_file_write (paths[i], write_then_stop, NULL, cancellable, &error));
      g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    }
}

static void
test_interrupted (Fixture *fixture, gconstpointer unused)
{
  pid_t child = fork ();
  int status = 0;

  if (child == 0)
    {
      signal (SIGINT, SIG_DFL);
      ps_atomic_file_write (fixture->path, write_then_stop, GINT_TO_POINTER (SIGINT), NULL, NULL);
      _exit (0);
    }

  g_assert_no_errno (waitpid (child, &status, 0));
  g_assert_true (WIFSIGNALED (status) && WTERMSIG (status) == SIGINT);
}

/* A limit on file size makes a write fail part way, as a full disk does. */
static void
test_out_of_space (Fixture *fixture, gconstpointer unused)
{
  g_autoptr (GError) error = NULL;
  struct rlimit limit;

  signal (SIGXFSZ, SIG_IGN);
  g_assert_no_errno (getrlimit (RLIMIT_FSIZE, &limit));
  g_assert_no_errno (setrlimit (RLIMIT_FSIZE, &(struct rlimit){ 4, limit.rlim_max }));
  gboolean written = ps_atomic_file_write_data (fixture->path, "too long", 8, NULL, &error);
  g_assert_no_errno (setrlimit (RLIMIT_FSIZE, &limit));

  g_assert_false (written);
  ps_assert_contains (error->message, fixture->path);
}

static void
test_an_input_is_known_by_any_name (Fixture *fixture, gconstpointer unused)
{
  g_autofree char *soft = g_build_filename (fixture->dir, "soft", NULL);
  g_autofree char *hard = g_build_filename (fixture->dir, "hard", NULL);
  g_autofree char *dotted = g_build_filename (fixture->dir, ".", "hard", NULL);

  g_assert_true (ps_check_keeps_input (hard, fixture->path, NULL));
  g_assert_true (ps_is_same_file (hard, dotted));
  g_assert_no_errno (symlink ("report", soft));
  g_assert_no_errno (link (fixture->path, hard));
  g_assert_false (ps_check_keeps_input (soft, fixture->path, NULL));
  g_assert_false (ps_check_keeps_input (dotted, soft, NULL));
  g_assert_no_errno (g_unlink (soft));
  g_assert_no_errno (g_unlink (hard));
}

static void
test_missing_directory (Fixture *fixture, gconstpointer unused)
{
  g_autofree char *path = g_build_filename (fixture->dir, "absent", "report", NULL);
  g_autoptr (GError) error = NULL;

  g_assert_false (ps_atomic_file_write_data (path, "new", 3, NULL, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND);
}

static void
test_pipe_is_written_in_place (void)
{
  int ends[2];
  char received[8] = "";

  g_assert_no_errno (pipe (ends));

  g_autofree char *path = g_strdup_printf ("/dev/fd/%d", ends[1]);

  g_assert_true (ps_atomic_file_write_data (path, "new", 3, NULL, NULL));
  g_assert_cmpint (read (ends[0], received, sizeof received - 1), ==, 3);
  g_assert_cmpstr (received, ==, "new");
  close (ends[0]);
  close (ends[1]);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add ("/atomic-file/replaces-through-a-link", Fixture, "new", set_up,
              test_replaces_through_a_link, tear_down);
  g_test_add ("/atomic-file/streams-through-a-link", Fixture, "new", set_up,
              test_streams_through_a_link, tear_down);
  g_test_add ("/atomic-file/cancelled", Fixture, "old", set_up, test_cancelled, tear_down);
  g_test_add ("/atomic-file/interrupted", Fixture, "old", set_up, test_interrupted, tear_down);
  g_test_add ("/atomic-file/out-of-space", Fixture, "old", set_up, test_out_of_space, tear_down);
  g_test_add ("/atomic-file/missing-directory", Fixture, "old", set_up, test_missing_directory,
              tear_down);
  g_test_add ("/atomic-file/an-input-is-known-by-any-name", Fixture, "old", set_up,
              test_an_input_is_known_by_any_name, tear_down);
  g_test_add_func ("/atomic-file/pipe-is-written-in-place", test_pipe_is_written_in_place);

  return g_test_run ();
}
