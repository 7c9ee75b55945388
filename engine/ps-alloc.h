/* GLib aborts when memory runs out. Whatever grows with a layer asks here first, so that a layer
 * which is too large for the computer is an error like any other: PS_ERROR_LIMIT. */

#pragma once

#include <glib.h>

/* Whether the process can have that much more now, with some left for what it does next. */
gboolean ps_alloc_check (double size_bytes, GError **error);

/* The same for appending to an array. Quick unless the array has to grow. */
gboolean ps_alloc_check_append (GArray *array, guint64 n_more, GError **error);

/* Not initialised, and aligned for vectors; free with g_free(). */
gpointer ps_alloc_aligned (guint64 size_bytes, GError **error);
