#include "config.h"

#include "app/lib/ps-lib.h"

#include "app/document/json/ps-layers-json.h"
#include "engine/ps-error.h"

/* The engine's errors are handed on as they are. */
G_STATIC_ASSERT ((int) POOLSCOPE_ERROR_PARSE == PS_ERROR_PARSE);
G_STATIC_ASSERT ((int) POOLSCOPE_ERROR_VALUE == PS_ERROR_VALUE);
G_STATIC_ASSERT ((int) POOLSCOPE_ERROR_SHAPE == PS_ERROR_SHAPE);
G_STATIC_ASSERT ((int) POOLSCOPE_ERROR_LIMIT == PS_ERROR_LIMIT);
G_STATIC_ASSERT ((int) POOLSCOPE_ERROR_NO_PLAN == PS_ERROR_NO_PLAN);
G_STATIC_ASSERT ((int) POOLSCOPE_ERROR_UNSUPPORTED == PS_ERROR_UNSUPPORTED);

GQuark
poolscope_error_quark (void)
{
  return PS_ERROR;
}

const char *
poolscope_get_version (void)
{
  return PS_VERSION;
}

PsUntranslated
ps_lib_enter (void)
{
  static gsize is_settled;

  /* GLib decides at its first message whether the process is translated at all. Were that message
   * one of ours, it would find the host's catalogue silent, and leave the host in English. */
  if (g_once_init_enter (&is_settled))
    g_once_init_leave (&is_settled, 1 + ps_translation_is_in_use ());

  return ps_untranslated_begin ();
}

gboolean
ps_lib_check_index (guint index, guint count, const char *what, GError **error)
{
  if (index >= count)
    g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
                 "The index is %u, and the number of %s is %u. Count from 0.", index, what, count);

  return index < count;
}

PsLibOrigin
ps_lib_origin_copy (PsLibOrigin origin)
{
  return (PsLibOrigin){ ps_layers_ref (origin.layers), origin.index };
}

const PsLayer *
ps_lib_origin_get_layer (PsLibOrigin origin)
{
  return ps_layers_get (origin.layers, origin.index);
}

char *
ps_lib_take_json (JsonNode *result, const PsLibOrigin *origin)
{
  g_autoptr (JsonNode) owned = result;

  if (origin != NULL)
    ps_json_put_origin (json_node_get_object (owned), origin->layers, origin->index);

  return json_to_string (owned, FALSE);
}
