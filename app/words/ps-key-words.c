#include "config.h"

#include "app/words/ps-key-words.h"

#include "app/words/ps-wording.h"

#include <glib/gi18n-lib.h>

const char *
ps_name_key (PsKey key)
{
  static const char *const labels[PS_KEY_MODEL] = {
    [PS_KEY_NAME] = N_ ("Name"),
    [PS_KEY_POOLING_TYPE] = N_ ("Pooling type"),
    [PS_KEY_DTYPE] = N_ ("Data type"),
    [PS_KEY_BATCH] = N_ ("Batch"),
    [PS_KEY_CHANNELS] = N_ ("Channels"),
    [PS_KEY_FIELD] = N_ ("Size"),
    [PS_KEY_KERNEL] = N_ ("Kernel"),
    [PS_KEY_STRIDE] = N_ ("Stride"),
    [PS_KEY_PAD_LOWER] = N_ ("Pad before"),
    [PS_KEY_PAD_UPPER] = N_ ("Pad after"),
    [PS_KEY_DILATION] = N_ ("Dilation"),
    [PS_KEY_INTROSPECTIVE_MAPPING] = N_ ("Place work near its input"),
    [PS_KEY_OPTIMIZE_FOR_SPEED] = N_ ("Optimise for speed"),
    [PS_KEY_FLOAT_PARTIALS] = N_ ("Float partials"),
    [PS_KEY_SCALED_GRADIENT] = N_ ("Scaled gradient"),
    [PS_KEY_CEIL_MODE] = N_ ("Round the output size up"),
    [PS_KEY_COUNT_INCLUDE_PAD] = N_ ("Count padding in averages"),
    [PS_KEY_WANTS_INDICES] = N_ ("Indices are wanted"),
    [PS_KEY_FWD_CHANS_PER_GROUP] = N_ ("Forward group"),
    [PS_KEY_BWD_CHANS_PER_GROUP] = N_ ("Backward group"),
    [PS_KEY_ARCH] = N_ ("Chip"),
    [PS_KEY_N_IPUS] = N_ ("IPUs"),
    [PS_KEY_TILES_PER_IPU] = N_ ("Tiles per IPU"),
    [PS_KEY_BYTES_PER_TILE] = N_ ("Bytes per tile"),
    [PS_KEY_CLOCK_HZ] = N_ ("Clock in Hz"),
  };

  return _ (key < PS_KEY_MODEL ? labels[key] : ps_constant_get_info (key - PS_KEY_MODEL)->label);
}

static gboolean
append_label (const GMatchInfo *match, GString *result, gpointer user_data)
{
  guint n_dims = GPOINTER_TO_UINT (user_data);
  g_autofree char *text = g_match_info_fetch (match, 0);
  PsField field;

  if (!ps_field_parse (text, &field, NULL)
      || !g_str_has_prefix (text, ps_key_get_info (field.key).name))
    g_string_append (result, text);
  else if (field.dim == PS_ALL_DIMS || (guint) field.dim >= n_dims)
    g_string_append (result, ps_name_key (field.key));
  else
    g_string_append_printf (result, "%s (%s)", ps_name_key (field.key),
                            ps_word_dim (field.dim, n_dims).str);
  return FALSE;
}

void
ps_error_use_labels (GError *error, guint n_dims)
{
  /* A key that is also a word, such as "stride", counts only with an index or as the subject. */
  g_autoptr (GRegex) keys =
      g_regex_new ("[“„][^“”]*[”“]|\\w+\\[\\d\\]|^\\w+|\\b[a-z]+[A-Z]\\w*", 0, 0, NULL);
  g_autofree char *message = error->message;

  error->message =
      g_regex_replace_eval (keys, message, -1, 0, 0, append_label, GUINT_TO_POINTER (n_dims), NULL);
}

static const char *
name_recipe (const char *text)
{
  return g_str_equal (text, "null") ? _ ("PopLibs’ plan") : text;
}

char *
ps_describe_labelled_change (const PsKeyChange *change)
{
  PsField field;

  if (g_str_equal (change->key, "recipe"))
    return g_strdup_printf ("%s: %s → %s", _ ("Recipe"), name_recipe (change->before),
                            name_recipe (change->after));

  return g_strdup_printf ("%s: %s → %s",
                          ps_field_parse (change->key, &field, NULL) ? ps_name_key (field.key)
                                                                     : change->key,
                          change->before, change->after);
}
