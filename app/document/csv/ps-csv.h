/* Text in CSV. */

#pragma once

#include <glib.h>

/* Quotes a user's text where needed, and keeps a spreadsheet from taking it for a formula. */
void ps_csv_append_text (GString *csv, const char *text);
