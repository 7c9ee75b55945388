/* Small operations on text: reading it, and quoting what a user typed in a message. */

#pragma once

#include <glib.h>

/* Any bytes as text that can be kept and written as JSON. */
char *ps_text_make_valid (const char *text);

/* `text` as it can be shown on one line of a terminal: valid UTF-8 with no control characters or
 * noncharacters. */
char *ps_text_printable (const char *text);

/* The same, and cut short with an ellipsis if it is too long to quote in a message. */
char *ps_text_excerpt (const char *text);

/* The candidate that `text` is most likely a slip for. The list ends with NULL and is not empty. */
const char *ps_text_nearest (const char *text, const char *const *candidates);

/* The same if it is near enough for “Did you mean”, and else NULL. */
const char *ps_text_suggest (const char *text, const char *const *candidates);

/* The error for a key that is none of `known`. It offers one only if that is near. */
void ps_text_refuse_key (const char *key, const char *const *known, GError **error);

/* Undoes what editors and word processors do to numbers and keywords: spaces, dashes, "×" and line
 * ends become ASCII's, and invisible characters such as a byte-order mark go. */
char *ps_text_from_typed (const char *text);

/* Whether all of `text` is a decimal number, in any locale. */
gboolean ps_text_to_number (const char *text, double *value);

/* A number in any locale, with as many digits as it needs and no exponent if it is whole. */
char *ps_text_from_number (double value);

/* Of the first `length` bytes, how many are white space before anything else. */
gsize ps_text_count_space (const char *text, gsize length);

/* Skips a UTF-8 byte-order mark. */
const char *ps_text_skip_bom (const char *text, gsize *length);

/* The value of an XML attribute, from the lists that GMarkup gives. Empty if there is none. */
const char *ps_text_find_attribute (const char **names, const char **values, const char *name);
