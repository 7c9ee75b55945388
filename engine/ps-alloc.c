#include "config.h"

#include "engine/ps-alloc.h"

#include "engine/ps-error.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>

#define SMALL_BYTES (64 << 10) /* not worth asking for */
#define SPARE_BYTES (4 << 20)  /* for the small allocations that follow, and for the error */
#define CACHE_LINE_BYTES 64

static gboolean
refuse (double size_bytes, GError **error)
{
  g_autofree char *size =
      g_format_size_full ((guint64) MIN (size_bytes, 0x1p63), G_FORMAT_SIZE_IEC_UNITS);

  ps_set_error (error, PS_ERROR_LIMIT,
                N_ ("There is not enough memory for this layer: the system refused a further %s. "
                    "Free some memory, or use a smaller batch, field or channel count."),
                size);
  return FALSE;
}

gboolean
ps_alloc_check (double size_bytes, GError **error)
{
  if (size_bytes < SMALL_BYTES)
    return TRUE;

  g_autofree gpointer trial =
      size_bytes < (double) G_MAXSSIZE / 2 ? g_try_malloc ((gsize) size_bytes + SPARE_BYTES) : NULL;

  return trial != NULL || refuse (size_bytes + SPARE_BYTES, error);
}

gboolean
ps_alloc_check_append (GArray *array, guint64 n_more, GError **error)
{
  const guint64 size = g_array_get_element_size (array);
  const guint64 before = array->len * size;
  const guint64 after = before + n_more * size;

  /* An array's storage is a power of two. */
  return after < SMALL_BYTES
         || (before > 0 && g_bit_storage (after - 1) == g_bit_storage (before - 1))
         || ps_alloc_check (2.0 * (double) after, error);
}

gpointer
ps_alloc_aligned (guint64 size_bytes, GError **error)
{
  if (!ps_alloc_check ((double) size_bytes, error))
    return NULL;

  gpointer memory =
      aligned_alloc (CACHE_LINE_BYTES, (size_bytes / CACHE_LINE_BYTES + 1) * CACHE_LINE_BYTES);

  if (memory == NULL)
    refuse ((double) size_bytes, error);

  return memory;
}
