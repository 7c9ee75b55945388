/* A real German locale, on a system that may have none installed. */

#pragma once

#include <glib.h>

/* Compiles de_DE into `directory`, and returns an environment with German messages and decimal
 * commas. Without the locale's sources, it skips the test and returns NULL. */
GStrv ps_test_make_german_environment (const char *directory);
