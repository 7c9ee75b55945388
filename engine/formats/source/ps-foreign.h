/* What people hand to Poolscope that it does not read, and what they should do instead. Each
 * function fails, with that advice, if it recognises what it is given. */

#pragma once

#include <json-glib/json-glib.h>

/* By the first bytes of a file: an archive, another framework's model, a tensor, UTF-16. */
gboolean ps_foreign_check_head (const char *head, gsize length, GError **error);

/* By the short members of a JSON document. */
gboolean ps_foreign_check_json (JsonObject *scalars, GError **error);

/* Python that builds a pooling layer, such as "nn.MaxPool2d(3, 2, 1)". */
gboolean ps_foreign_check_code (const char *text, GError **error);
