/* One line of a PopLibs log, taken apart. Private to the log reader. */

#pragma once

#include <glib.h>

/* Its members point into the line. */
typedef struct
{
  gboolean is_pooling; /* from popnn, the library that pools */
  const char *thread;
  gsize thread_length;
  const char *message; /* without its indent */
} PsLogRecord;

/* Removes colour codes, NULs and trailing space in place. */
void ps_log_line_clean (GString *line);

/* FALSE for a line that continues a record, or that some other program wrote. */
gboolean ps_log_line_parse (const char *line, PsLogRecord *record);

/* What follows the first `label` and any spaces, up to one of `stops` or the end. Braces are taken
 * whole. NULL if the label is not there. */
char *ps_log_line_dup_value (const char *text, const char *label, const char *stops);

/* What lies between `opening`, which ends with a quote, and the last such quote. */
char *ps_log_line_dup_quoted (const char *text, const char *opening);
