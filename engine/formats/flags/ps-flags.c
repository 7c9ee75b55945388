/* Flags are read by hand because GOption cannot undo a shell's brace expansion, which turns
 * `--field={9,14}` into `--field=9 --field=14` and `--field {9,14}` into `--field 9 14`. */

#include "config.h"

#include "engine/formats/flags/ps-flags.h"

#include "engine/formats/json/ps-json-reader.h"
#include "engine/formats/json/ps-problem-json.h"
#include "engine/ps-error.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>
#include <string.h>

typedef gboolean (*TakeFunc) (PsFlags *flags, const char *value, GError **error);

/* A flag that is not simply one key's. */
typedef struct
{
  const char *name;
  gboolean has_value;
  TakeFunc take; /* NULL if it steers only pooling_layer's own run, and is ignored */
} OtherFlag;

static void
set_value (PsFlags *flags, PsField field, const char *value)
{
  char **values = flags->values[field.key];

  for (int slot = 0; slot <= PS_MAX_DIMS; slot++)
    if (field.dim == PS_ALL_DIMS || slot == field.dim + 1)
      g_clear_pointer (&values[slot], g_free);

  values[field.dim + 1] = g_strdup (value);
}

static gboolean
take_device_type (PsFlags *flags, const char *value, GError **error)
{
  static const char *const devices[PS_N_ARCHS][7] = {
    [PS_ARCH_IPU1] = { "ipu1", "ipumodel1", "sim1", "ipumodel", "sim" },
    [PS_ARCH_IPU2] = { "ipu2", "ipumodel2", "sim2", "ipumodel21", "sim21", "hw" },
    [PS_ARCH_BOW] = { "bow" },
  };
  g_autofree char *device = g_ascii_strdown (value, -1);
  g_autofree char *excerpt = ps_text_excerpt (value);

  for (PsArch arch = 0; arch < PS_N_ARCHS; arch++)
    if (g_strv_contains (devices[arch], device))
      {
        set_value (flags, (PsField){ PS_KEY_ARCH, PS_ALL_DIMS }, ps_arch_get_info (arch)->name);
        return TRUE;
      }

  ps_set_error (error, PS_ERROR_VALUE,
                N_ ("--device-type is “%s”, which is not an IPU. Use IpuModel1, IpuModel2, Sim1, "
                    "Sim2, Hw or bow."),
                excerpt);

  return FALSE;
}

static gboolean
take_phase (PsFlags *flags, const char *value, GError **error)
{
  g_autofree char *excerpt = ps_text_excerpt (value);

  for (PsPhase phase = PS_PHASE_ALL; phase <= PS_PHASE_BWD; phase++)
    if (g_ascii_strcasecmp (value, ps_phase_to_string (phase)) == 0)
      {
        flags->has_phase = TRUE;
        flags->phase = phase;
        return TRUE;
      }

  ps_set_error (error, PS_ERROR_VALUE, N_ ("--single-phase is “%s”. Use all, fwd or bwd."),
                excerpt);

  return FALSE;
}

static gboolean
take_inference_only (PsFlags *flags, const char *value, GError **error)
{
  return take_phase (flags, ps_phase_to_string (PS_PHASE_FWD), error);
}

static gboolean
take_padding (PsFlags *flags, const char *value, GError **error)
{
  flags->pads_same = g_ascii_strcasecmp (value, "same") == 0;
  if (g_ascii_strcasecmp (value, "valid") == 0)
    value = "0";

  PsKeyInfo info = ps_key_get_info (PS_KEY_PAD_LOWER);
  g_autoptr (GArray) numbers = ps_key_info_parse (&info, PS_ALL_DIMS, value, NULL, NULL);
  g_autofree char *excerpt = ps_text_excerpt (value);

  if (numbers == NULL && !flags->pads_same)
    {
      ps_set_error (
          error, PS_ERROR_VALUE,
          N_ ("--padding is “%s”. Use a whole number, one for each dimension, “same” or “valid”."),
          excerpt);
      return FALSE;
    }

  for (PsKey key = PS_KEY_PAD_LOWER; key <= PS_KEY_PAD_UPPER; key++)
    set_value (flags, (PsField){ key, PS_ALL_DIMS }, flags->pads_same ? NULL : value);

  return TRUE;
}

/* NULL leaves the text as it is. */
static void
replace_text (char **text, const char *later)
{
  if (later != NULL)
    {
      g_free (*text);
      *text = g_strdup (later);
    }
}

static gboolean
take_recipe (PsFlags *flags, const char *value, GError **error)
{
  replace_text (&flags->recipe, value);

  return TRUE;
}

static gboolean
take_assignment (PsFlags *flags, const char *value, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (value, "=", 2);
  g_autofree char *excerpt = ps_text_excerpt (value);
  PsField field;

  if (g_strv_length (parts) != 2)
    {
      ps_set_error (error, PS_ERROR_VALUE,
                    N_ ("--set is “%s”. Write KEY=VALUE, such as ceilMode=true."), excerpt);
      return FALSE;
    }

  if (g_ascii_strcasecmp (g_strstrip (parts[0]), "recipe") == 0)
    return take_recipe (flags, parts[1], error);

  if (g_ascii_strcasecmp (parts[0], "padding") == 0)
    return take_padding (flags, parts[1], error);

  if (g_ascii_strcasecmp (parts[0], "pin") == 0)
    {
      replace_text (&flags->pin, g_strstrip (parts[1]));
      return TRUE;
    }

  if (!ps_field_parse (parts[0], &field, error))
    return FALSE;

  set_value (flags, field, parts[1]);

  return TRUE;
}

static const OtherFlag other_flags[] = {
  { "device-type", TRUE, take_device_type },
  { "single-phase", TRUE, take_phase },
  { "set", TRUE, take_assignment },
  { "recipe", TRUE, take_recipe },
  { "padding", TRUE, take_padding },
  { "tolerance", TRUE },
  { "profile-dir", TRUE },
  { "ignore-data" },
  { "compile-only" },
  { "profile" },
  /* Those of older releases. */
  { "inference-only", FALSE, take_inference_only },
  { "profile-format", TRUE },
  { "profile-json", TRUE },
  { "use-unstable-format" },
};

static gboolean
is_integer (const char *word)
{
  return word != NULL && g_ascii_string_to_signed (word, 10, G_MININT64, G_MAXINT64, NULL, NULL);
}

static gboolean
is_boolean (PsKey key, const char *word)
{
  PsProblem scratch = ps_problem_default ();

  return word != NULL && ps_problem_set_text (&scratch, (PsField){ key, PS_ALL_DIMS }, word, NULL);
}

gboolean
ps_flags_word_is (const char *word, const char *name)
{
  gsize length = strlen (name);

  return g_str_has_prefix (word, "--") && strncmp (word + 2, name, length) == 0
         && (word[2 + length] == '\0' || word[2 + length] == '=');
}

gboolean
ps_flags_word_has_long_dash (const char *word)
{
  g_autofree char *plain = ps_text_from_typed (word);
  const gsize n_dashes = strspn (plain, "-");

  return n_dashes > strspn (word, "-") && g_ascii_isalpha (plain[n_dashes]);
}

const char *
ps_flags_take_value (const char *const *words, guint *n_used, GError **error)
{
  const char *equals = strchr (words[0], '=');

  *n_used = equals != NULL ? 1 : 2;
  if (equals != NULL)
    return equals + 1;
  if (words[1] != NULL && !g_str_has_prefix (words[1], "--"))
    return words[1];

  ps_set_error (error, PS_ERROR_VALUE, N_ ("%s needs a value."), words[0]);

  return NULL;
}

/* Joins the words that a shell made of one shape. */
static char *
gather_shape (const char *first, const char *const *words, guint *n_used)
{
  GString *shape = g_string_new (first);
  gsize prefix_length = *n_used == 1 ? strcspn (words[0], "=") + 1 : 0;

  if (is_integer (first))
    {
      for (const char *word = words[*n_used];
           word != NULL && strncmp (word, words[0], prefix_length) == 0
           && is_integer (word + prefix_length);
           word = words[++*n_used])
        g_string_append_printf (shape, ",%s", word + prefix_length);
    }
  else
    {
      /* A space after a comma splits the word, and stops the expansion. */
      while (g_str_has_suffix (shape->str, ",") && words[*n_used] != NULL
             && !g_str_has_prefix (words[*n_used], "--"))
        g_string_append (shape, words[(*n_used)++]);
    }

  return g_string_free (shape, FALSE);
}

static gboolean
take_key (PsFlags *flags, PsKey key, const char *const *words, guint *n_used, GError **error)
{
  PsKeyKind kind = ps_key_get_info (key).kind;
  PsField field = { key, PS_ALL_DIMS };

  if (kind == PS_KEY_KIND_BOOLEAN && strchr (words[0], '=') == NULL && !is_boolean (key, words[1]))
    {
      *n_used = 1;
      set_value (flags, field, "true");
      return TRUE;
    }

  const char *value = ps_flags_take_value (words, n_used, error);

  if (value == NULL)
    return FALSE;

  g_autofree char *shape = kind == PS_KEY_KIND_SHAPE ? gather_shape (value, words, n_used) : NULL;

  set_value (flags, field, shape != NULL ? shape : value);

  return TRUE;
}

static gboolean
take_other (PsFlags *flags, const OtherFlag *flag, const char *const *words, guint *n_used,
            GError **error)
{
  *n_used = 1;

  const char *value = flag->has_value ? ps_flags_take_value (words, n_used, error) : "";

  if (value == NULL)
    return FALSE;

  g_autofree char *shape = flag->take == take_padding ? gather_shape (value, words, n_used) : NULL;

  return flag->take == NULL || flag->take (flags, shape != NULL ? shape : value, error);
}

gboolean
ps_flags_take (PsFlags *flags, const char *const *words, guint *n_used, GError **error)
{
  *n_used = 0;
  if (ps_flags_word_is (words[0], "kernel"))
    return take_key (flags, PS_KEY_KERNEL, words, n_used, error);

  for (PsKey key = 0; key < PS_N_KEYS; key++)
    if (ps_key_get_info (key).flag != NULL
        && ps_flags_word_is (words[0], ps_key_get_info (key).flag))
      return take_key (flags, key, words, n_used, error);

  for (guint i = 0; i < G_N_ELEMENTS (other_flags); i++)
    if (ps_flags_word_is (words[0], other_flags[i].name))
      return take_other (flags, &other_flags[i], words, n_used, error);

  return TRUE;
}

void
ps_flags_refuse (const char *word, const char *const *others, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  const char *undashed = word + strspn (word, "-");
  g_autofree char *name = g_strndup (undashed, strcspn (undashed, "="));
  g_autofree char *excerpt = ps_text_excerpt (word);

  if (ps_flags_word_has_long_dash (word))
    {
      g_autofree char *plain = ps_text_from_typed (excerpt);

      ps_set_error (
          error, PS_ERROR_PARSE,
          N_ ("“%s” starts with a long dash, as pasted text often does. Type two hyphens: --%s"),
          excerpt, plain + strspn (plain, "-"));
      return;
    }

  if (word[0] != '-')
    {
      ps_set_error (error, PS_ERROR_PARSE,
                    N_ ("“%s” is neither a flag nor the value of one. Remove it."), excerpt);
      return;
    }

  if (!ps_key_check_not_fixed (name, error))
    return;

  for (; others != NULL && *others != NULL; others++)
    g_ptr_array_add (names, (gpointer) *others);
  for (PsKey key = 0; key < PS_N_KEYS; key++)
    if (ps_key_get_info (key).flag != NULL)
      g_ptr_array_add (names, (gpointer) ps_key_get_info (key).flag);
  for (guint i = 0; i < G_N_ELEMENTS (other_flags); i++)
    if (other_flags[i].take != NULL)
      g_ptr_array_add (names, (gpointer) other_flags[i].name);
  g_ptr_array_add (names, NULL);

  const char *nearest = ps_text_suggest (name, (const char *const *) names->pdata);

  if (nearest != NULL)
    ps_set_error (error, PS_ERROR_PARSE, N_ ("Unknown option “%s”. Did you mean “--%s”?"), excerpt,
                  nearest);
  else
    ps_set_error (error, PS_ERROR_PARSE,
                  N_ ("Unknown option “%s”. Remove it; --help lists the options."), excerpt);
}

gboolean
ps_flags_has (const PsFlags *flags, PsKey key)
{
  for (guint slot = 0; slot <= PS_MAX_DIMS; slot++)
    if (flags->values[key][slot] != NULL)
      return TRUE;

  return FALSE;
}

gboolean
ps_flags_change_problem (const PsFlags *flags)
{
  for (PsKey key = 0; key < PS_N_KEYS; key++)
    if (ps_flags_has (flags, key))
      return TRUE;

  return flags->recipe != NULL || flags->pin != NULL || flags->pads_same;
}

void
ps_flags_merge (PsFlags *flags, const PsFlags *later)
{
  if (later->pads_same)
    take_padding (flags, "same", NULL);

  for (PsKey key = 0; key < PS_N_KEYS; key++)
    for (int dim = PS_ALL_DIMS; dim < PS_MAX_DIMS; dim++)
      if (later->values[key][dim + 1] != NULL)
        set_value (flags, (PsField){ key, dim }, later->values[key][dim + 1]);

  replace_text (&flags->recipe, later->recipe);
  replace_text (&flags->pin, later->pin);

  if (later->has_phase)
    {
      flags->has_phase = TRUE;
      flags->phase = later->phase;
    }
}

/* The first list gives the number of dimensions, even if the field is a single number. */
static guint
count_dims (const PsFlags *flags)
{
  guint n_dims = 0;

  for (PsKey key = 0; key < PS_N_KEYS && n_dims == 0; key++)
    if (ps_key_get_info (key).kind == PS_KEY_KIND_SHAPE && flags->values[key][0] != NULL)
      n_dims = ps_shape_text_count_dims (flags->values[key][0]);

  return CLAMP (n_dims, 1, PS_MAX_DIMS);
}

/* As TensorFlow's SAME and ONNX's SAME_UPPER: an odd element goes at the upper end. */
static gboolean
apply_same_padding (const PsFlags *flags, PsProblem *problem, GError **error)
{
  for (int d = 0; d < (int) problem->n_dims; d++)
    {
      const PsAxis *axis = &problem->axes[d];
      const guint64 reach = (axis->size - 1) / axis->stride * axis->stride + ps_axis_extent (axis);
      const guint64 total = reach - MIN (reach, axis->size);

      for (PsKey key = PS_KEY_PAD_LOWER; key <= PS_KEY_PAD_UPPER; key++)
        {
          const guint64 share = (total + (key == PS_KEY_PAD_UPPER)) / 2;

          if (flags->values[key][0] == NULL && flags->values[key][d + 1] == NULL
              && !ps_problem_set_number (problem, (PsField){ key, d }, (double) share, error))
            return FALSE;
        }
    }

  return TRUE;
}

static gboolean
apply_pin (const char *text, PsProblem *problem, GError **error)
{
  memset (problem->pins, 0, sizeof problem->pins);
  if (*text == '\0')
    return TRUE;

  g_autoptr (JsonObject) pins = ps_json_parse (text, strlen (text), error);

  if (pins == NULL)
    {
      ps_prefix_error (error, "--set pin: ");
      return FALSE;
    }

  g_autoptr (JsonNode) node = json_node_init_object (json_node_alloc (), pins);

  return ps_pins_from_node (node, problem->n_dims, problem->pins, error);
}

gboolean
ps_flags_apply (const PsFlags *flags, PsProblem *problem, GError **error)
{
  if (problem->n_dims == 0)
    {
      if (flags->values[PS_KEY_FIELD][0] == NULL)
        return ps_problem_validate (problem, error);

      ps_problem_set_n_dims (problem, count_dims (flags));
    }

  for (PsKey key = 0; key < PS_N_KEYS; key++)
    for (int dim = PS_ALL_DIMS; dim < PS_MAX_DIMS; dim++)
      {
        const char *value = flags->values[key][dim + 1];
        const char *flag = ps_key_get_info (key).flag;

        if (value == NULL || ps_problem_set_text (problem, (PsField){ key, dim }, value, error))
          continue;

        if (flag != NULL && dim == PS_ALL_DIMS)
          ps_prefix_error (error, "--%s: ", flag);

        return FALSE;
      }

  if (flags->pads_same && !apply_same_padding (flags, problem, error))
    return FALSE;

  if (flags->recipe != NULL
      && !ps_recipe_from_string (flags->recipe, problem->n_dims, &problem->recipe, error))
    {
      ps_prefix_error (error, "--recipe: ");
      return FALSE;
    }

  return flags->pin == NULL || apply_pin (flags->pin, problem, error);
}

void
ps_flags_clear (PsFlags *flags)
{
  for (PsKey key = 0; key < PS_N_KEYS; key++)
    set_value (flags, (PsField){ key, PS_ALL_DIMS }, NULL);

  g_clear_pointer (&flags->recipe, g_free);
  g_clear_pointer (&flags->pin, g_free);
  flags->pads_same = flags->has_phase = FALSE;
}
