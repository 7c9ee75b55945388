#include "config.h"

#include "app/words/ps-layer-words.h"

#include "app/words/ps-wording.h"

#include <glib/gi18n-lib.h>

const char *
ps_name_agreement (PsAgreement agreement)
{
  static const char *const names[] = {
    [PS_AGREEMENT_UNKNOWN] = N_ ("Not compared"),
    [PS_AGREEMENT_DIFFERS] = N_ ("Differs"),
    [PS_AGREEMENT_TIE] = N_ ("Agrees, at a tie"),
    [PS_AGREEMENT_SAME] = N_ ("Agrees"),
  };

  return _ (names[agreement]);
}

char *
ps_describe_layer_shape (const GArray *shape)
{
  GString *text = g_string_new (shape->len == 0 ? "?" : NULL);

  for (guint d = 0; d < shape->len; d++)
    {
      gint64 size = g_array_index (shape, gint64, d);

      g_string_append (text, d > 0 ? "×" : "");
      if (size >= 0)
        g_string_append_printf (text, "%" G_GINT64_FORMAT, size);
      else
        g_string_append_c (text, '?');
    }

  return g_string_free (text, FALSE);
}

char *
ps_describe_logged_plan (const PsLoggedPlan *logged, guint n_dims)
{
  const char *role = ps_role_to_string (logged->role);
  PsWord cycles = ps_word_cycles (logged->cycles);
  PsWord partition = ps_word_partition (&logged->partition, n_dims);

  if (logged->agreement == PS_AGREEMENT_SAME)
    return g_strdup_printf (_ ("The logged %s plan is the same as ours."), role);
  if (logged->agreement == PS_AGREEMENT_TIE)
    return g_strdup_printf (_ ("The logged %s plan ties with ours at %s: %s."), role, cycles.str,
                            partition.str);
  if (logged->agreement == PS_AGREEMENT_UNKNOWN)
    return g_strdup_printf (_ ("We have nothing to compare with the logged %s plan of %s: %s."),
                            role, cycles.str, partition.str);

  return g_strdup_printf (_ ("The logged %s plan differs from ours, with %s against %s: %s."), role,
                          cycles.str, ps_word_cycles (logged->our_cycles).str, partition.str);
}

char *
ps_describe_logged_choice (const PsLayer *layer)
{
  if (!layer->has_logged_choice)
    return NULL;

  return g_strdup_printf (
      layer->logged_convolution_cycles < layer->logged_pooling_cycles
          ? _ ("PopLibs estimated %s for pooling and %s for a convolution, and chose the "
               "convolution.")
          : _ ("PopLibs estimated %s for pooling and %s for a convolution, and chose pooling."),
      ps_word_cycles (layer->logged_pooling_cycles).str,
      ps_word_cycles (layer->logged_convolution_cycles).str);
}
