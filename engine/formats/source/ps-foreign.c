#include "config.h"

#include "engine/formats/source/ps-foreign.h"

#include "engine/ps-error.h"

#include <glib/gi18n-lib.h>
#include <string.h>

static gboolean
refuse_compressed (const char *format, const char *tool, GError **error)
{
  ps_set_error (error, PS_ERROR_UNSUPPORTED,
                N_ ("It is compressed with %s. Decompress it first, or pipe it in: %s FILE | "
                    "poolscope-cli layers -"),
                format, tool);

  return FALSE;
}

static gboolean
refuse_model (const char *framework, const char *exporter, GError **error)
{
  ps_set_error (error, PS_ERROR_UNSUPPORTED,
                N_ ("It looks like a %s model. Export it to ONNX with %s, and open that."),
                framework, exporter);

  return FALSE;
}

gboolean
ps_foreign_check_head (const char *head, gsize length, GError **error)
{
  static const struct
  {
    const char *magic;
    gboolean (*refuse) (const char *name, const char *tool, GError **error);
    const char *name;
    const char *tool;
    gsize offset;
  } signatures[] = {
    { "\x1f\x8b", refuse_compressed, "gzip", "zcat" },
    { "1AY&SY", refuse_compressed, "bzip2", "bzcat", 4 },
    { "\3757zXZ", refuse_compressed, "xz", "xzcat" },
    { "\x28\xb5\x2f\xfd", refuse_compressed, "zstd", "zstdcat" },
    { "\x04\x22\x4d\x18", refuse_compressed, "lz4", "lz4cat" },
    { "\x89HDF", refuse_model, "Keras", "tf2onnx" },
    { "TFL3", refuse_model, "TensorFlow Lite", "tf2onnx", 4 },
    { "\x80\x02", refuse_model, "PyTorch", "torch.onnx.export" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (signatures); i++)
    if (length > signatures[i].offset
        && g_str_has_prefix (head + signatures[i].offset, signatures[i].magic))
      return signatures[i].refuse (signatures[i].name, signatures[i].tool, error);

  if (g_str_has_prefix (head, "PK\x03\x04"))
    ps_set_error (error, PS_ERROR_UNSUPPORTED,
                  N_ ("It is a compressed ZIP archive. Unpack it; or, if it is a PyTorch or Keras "
                      "model, export it to ONNX."));
  else if (g_str_has_prefix (head, "\x93NUMPY"))
    ps_set_error (error, PS_ERROR_UNSUPPORTED,
                  N_ ("It is a NumPy tensor, not a layer. Give it to “run” with --input."));
  else if (g_str_has_prefix (head, "\xff\xfe") || g_str_has_prefix (head, "\xfe\xff"))
    ps_set_error (error, PS_ERROR_PARSE, N_ ("It is UTF-16 text. Save it as UTF-8."));
  else
    return TRUE;

  return FALSE;
}

gboolean
ps_foreign_check_json (JsonObject *scalars, GError **error)
{
  if (json_object_has_member (scalars, "class_name")
      || json_object_has_member (scalars, "keras_version"))
    return refuse_model ("Keras", "tf2onnx", error);
  if (!json_object_has_member (scalars, "inputChannelsPerConvGroup"))
    return TRUE;

  ps_set_error (error, PS_ERROR_UNSUPPORTED,
                N_ ("It describes a convolution. Give it to “poolscope-cli conv”."));

  return FALSE;
}

gboolean
ps_foreign_check_code (const char *text, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  if (!g_regex_match_simple ("(max|avg|average)_?pool(ing)?_?([123]d)?\\(", valid, G_REGEX_CASELESS,
                             0))
    return TRUE;

  ps_set_error (error, PS_ERROR_UNSUPPORTED,
                N_ ("It is PyTorch or Keras code, which does not give the input’s size. Export the "
                    "model to ONNX, or give the layer as flags: --field 112x112 --channels 64 "
                    "--kernel 3 --stride 2 --padding 1"));

  return FALSE;
}
