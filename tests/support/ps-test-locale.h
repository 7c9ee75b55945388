/* A real German locale, on a system that may have none installed. */

#pragma once

#include <glib.h>

/* Compiles de_DE into `directory`, and returns an environment with German messages and decimal
 * commas. Without the locale's sources, it skips the test and returns NULL. */
GStrv ps_test_make_german_environment (const char *directory);

/* A process has one language, so this runs the program again, for the tests under `path`. Fails
 * unless they pass and print `expected`. */
void ps_test_rerun_in_german (const char *path, const char *expected);
