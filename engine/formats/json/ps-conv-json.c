/* Each list in the JSON holds one member of PsConvDim for every dimension, so one table of keys and
 * offsets serves reading and writing. */

#include "config.h"

#include "engine/formats/json/ps-conv-json.h"

#include "engine/formats/json/ps-json-reader.h"
#include "engine/ps-error.h"

#include <glib/gi18n-lib.h>

#define MAX_LISTS 6

/* The list called "flip" holds booleans, and the others guint64. */
typedef struct
{
  const char *name;
  const char *keys[MAX_LISTS + 1];
  gsize offsets[MAX_LISTS];
} Transform;

#define AT(member) offsetof (PsConvDim, member)

static const Transform transforms[] = {
  {
      "inputTransform",
      { "truncationLower", "truncationUpper", "dilation", "paddingLower", "paddingUpper", "flip" },
      { AT (input.trunc_lower), AT (input.trunc_upper), AT (input.dilation), AT (input.pad_lower),
        AT (input.pad_upper), AT (input.flip) },
  },
  {
      "kernelTransform",
      { "truncationLower", "truncationUpper", "dilation", "paddingLower", "paddingUpper", "flip" },
      { AT (kernel.trunc_lower), AT (kernel.trunc_upper), AT (kernel.dilation),
        AT (kernel.pad_lower), AT (kernel.pad_upper), AT (kernel.flip) },
  },
  {
      "outputTransform",
      { "truncationLower", "truncationUpper", "stride", "paddingLower", "paddingUpper" },
      { AT (output.trunc_lower), AT (output.trunc_upper), AT (output.stride), AT (output.pad_lower),
        AT (output.pad_upper) },
  },
};

static JsonNode *
require (JsonObject *object, const char *key, GError **error)
{
  JsonNode *node = json_object_get_member (object, key);

  if (node == NULL)
    ps_set_error (error, PS_ERROR_VALUE,
                  N_ ("%s is missing. Convolution parameters need it; add it."), key);

  return node;
}

static gboolean
read_dtype (JsonObject *object, const char *own_key, PsDType *dtype, GError **error)
{
  const char *key = json_object_has_member (object, own_key) ? own_key : "dataType";
  JsonNode *node = require (object, key, error);
  const char *name = node != NULL ? ps_json_read_string (node, key, error) : NULL;

  if (name == NULL)
    return FALSE;

  for (*dtype = PS_DTYPE_HALF; *dtype <= PS_DTYPE_QUARTER; (*dtype)++)
    if (g_ascii_strcasecmp (name, ps_dtype_to_string (*dtype)) == 0)
      return TRUE;

  ps_set_error (error, PS_ERROR_VALUE, N_ ("%s is “%s”. Use half, float or quarter."), key, name);
  return FALSE;
}

static gboolean
read_count (JsonObject *object, const char *key, guint64 *count, GError **error)
{
  JsonNode *node = require (object, key, error);

  return node != NULL && ps_json_read_int (node, key, 0, G_MAXINT64, (gint64 *) count, error);
}

static gboolean
read_list (JsonNode *node, const char *key, gsize offset, PsConvParams *params, GError **error)
{
  if (!JSON_NODE_HOLDS_ARRAY (node)
      || json_array_get_length (json_node_get_array (node)) != params->n_dims)
    {
      ps_set_error (error, PS_ERROR_SHAPE,
                    N_ ("%s must be a list of length %u, like inputFieldShape."), key,
                    params->n_dims);
      return FALSE;
    }

  for (guint d = 0; d < params->n_dims; d++)
    {
      JsonNode *item = json_array_get_element (json_node_get_array (node), d);
      gpointer member = G_STRUCT_MEMBER_P (&params->dims[d], offset);

      if (g_str_has_suffix (key, "flip")
              ? !ps_json_read_boolean (item, key, member, error)
              : !ps_json_read_int (item, key, 0, G_MAXINT64, member, error))
        return FALSE;
    }

  return TRUE;
}

static gboolean
read_shapes (JsonObject *object, PsConvParams *params, GError **error)
{
  JsonNode *field = require (object, "inputFieldShape", error);
  JsonNode *kernel = field != NULL ? require (object, "kernelShape", error) : NULL;
  gint64 sizes[PS_MAX_DIMS];

  if (kernel == NULL
      || !ps_json_read_ints (field, "inputFieldShape", 0, G_MAXINT64, sizes, PS_MAX_DIMS,
                             &params->n_dims, error))
    return FALSE;

  for (guint d = 0; d < params->n_dims; d++)
    params->dims[d] = (PsConvDim){
      .input = { .size = (guint64) sizes[d], .dilation = 1 },
      .kernel = { .dilation = 1 },
      .output = { .stride = 1 },
    };

  return read_list (kernel, "kernelShape", AT (kernel.size), params, error);
}

static gboolean
read_transform (JsonObject *root, const Transform *transform, PsConvParams *params, GError **error)
{
  JsonNode *node = json_object_get_member (root, transform->name);

  if (node == NULL)
    return TRUE;

  JsonObject *object = ps_json_read_object (node, transform->name, error);

  if (object == NULL || !ps_json_check_keys (object, transform->keys, error))
    return FALSE;

  for (guint i = 0; transform->keys[i] != NULL; i++)
    {
      JsonNode *list = json_object_get_member (object, transform->keys[i]);
      g_autofree char *path = g_strjoin (".", transform->name, transform->keys[i], NULL);

      if (list != NULL && !read_list (list, path, transform->offsets[i], params, error))
        return FALSE;
    }

  return TRUE;
}

gboolean
ps_conv_params_from_json (JsonObject *object, PsConvParams *params, GError **error)
{
  static const char *const keys[] = {
    "dataType",
    "inputType",
    "outputType",
    "batchSize",
    "numConvGroups",
    "inputChannelsPerConvGroup",
    "outputChannelsPerConvGroup",
    "inputFieldShape",
    "kernelShape",
    "inputTransform",
    "kernelTransform",
    "outputTransform",
    /* PopLibs' own files have these, and it reads none of them. */
    "fp8FormatFwd",
    "fp8FormatBwd",
    "fp8FormatWeights",
    "fp8ScaleFwd",
    "fp8ScaleBwd",
    "fp8ScaleWeights",
    NULL,
  };

  *params = (PsConvParams){ 0 };

  if (!ps_json_check_keys (object, keys, error)
      || !read_dtype (object, "inputType", &params->input_dtype, error)
      || !read_dtype (object, "outputType", &params->output_dtype, error)
      || !read_count (object, "batchSize", &params->batch, error)
      || !read_count (object, "numConvGroups", &params->n_conv_groups, error)
      || !read_count (object, "inputChannelsPerConvGroup", &params->input_channels, error)
      || !read_count (object, "outputChannelsPerConvGroup", &params->output_channels, error)
      || !read_shapes (object, params, error))
    return FALSE;

  for (guint i = 0; i < G_N_ELEMENTS (transforms); i++)
    if (!read_transform (object, &transforms[i], params, error))
      return FALSE;

  return ps_conv_params_validate (params, error);
}

static void
write_list (JsonObject *object, const char *key, gsize offset, const PsConvParams *params)
{
  JsonArray *list = json_array_sized_new (params->n_dims);

  for (guint d = 0; d < params->n_dims; d++)
    if (g_str_equal (key, "flip"))
      json_array_add_boolean_element (list, G_STRUCT_MEMBER (gboolean, &params->dims[d], offset));
    else
      json_array_add_int_element (list, G_STRUCT_MEMBER (gint64, &params->dims[d], offset));

  json_object_set_array_member (object, key, list);
}

JsonNode *
ps_conv_params_to_json (const PsConvParams *params)
{
  g_autoptr (JsonObject) root = json_object_new ();

  if (params->input_dtype == params->output_dtype)
    json_object_set_string_member (root, "dataType", ps_dtype_to_string (params->input_dtype));
  else
    {
      json_object_set_string_member (root, "inputType", ps_dtype_to_string (params->input_dtype));
      json_object_set_string_member (root, "outputType", ps_dtype_to_string (params->output_dtype));
    }

  json_object_set_int_member (root, "batchSize", (gint64) params->batch);
  json_object_set_int_member (root, "numConvGroups", (gint64) params->n_conv_groups);
  json_object_set_int_member (root, "inputChannelsPerConvGroup", (gint64) params->input_channels);
  json_object_set_int_member (root, "outputChannelsPerConvGroup", (gint64) params->output_channels);
  write_list (root, "inputFieldShape", AT (input.size), params);
  write_list (root, "kernelShape", AT (kernel.size), params);

  for (guint t = 0; t < G_N_ELEMENTS (transforms); t++)
    {
      const Transform *transform = &transforms[t];
      JsonObject *object = json_object_new ();

      for (guint i = 0; transform->keys[i] != NULL; i++)
        write_list (object, transform->keys[i], transform->offsets[i], params);
      json_object_set_object_member (root, transform->name, object);
    }

  return json_node_init_object (json_node_alloc (), root);
}
