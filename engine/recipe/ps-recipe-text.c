/* A step is its name, the value of its first key, and then keywords, some followed by a value. */

#include "config.h"

#include "engine/recipe/ps-recipe-text.h"

#include "engine/ps-error.h"
#include "engine/ps-text.h"
#include "engine/recipe/ps-recipe.h"
#include "engine/recipe/ps-step-keys.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define NEGATION "no-"
#define PIN "pin"
#define PIN_WIDE "wide"

/* The keywords after "pin ROLE", but for PIN_WIDE. The last is a shape. */
static const struct
{
  const char *word;
  gsize offset;
} pin_keys[] = {
  { "group", G_STRUCT_OFFSET (PsStepPin, chans_per_group) },
  { "chan-groups", G_STRUCT_OFFSET (PsStepPin, chan_groups) },
  { "batch", G_STRUCT_OFFSET (PsStepPin, batch) },
  { "field", G_STRUCT_OFFSET (PsStepPin, field) },
};
#define N_PIN_KEYS G_N_ELEMENTS (pin_keys)

typedef struct
{
  PsRecipeStep *step;
  const char *const *words; /* those not yet read */
  gboolean is_given[PS_N_STEP_KEYS];
} Parser;

static PsStepKey
first_key (PsOp op)
{
  PsStepKey key = 0;

  while (ps_step_key_get_info (key).op != op)
    key++;

  return key;
}

static gboolean
has_upper (PsStepKey key)
{
  return key + 1 < PS_N_STEP_KEYS && ps_step_key_get_info (key + 1).word == NULL;
}

static gboolean
take_word (Parser *parser, const char *word)
{
  if (*parser->words == NULL || g_ascii_strcasecmp (*parser->words, word) != 0)
    return FALSE;

  parser->words++;

  return TRUE;
}

static const char *
take_value (Parser *parser, const char *label, GError **error)
{
  if (*parser->words != NULL)
    return *parser->words++;

  ps_set_error (error, PS_ERROR_PARSE, N_ ("%s needs a value."), label);

  return NULL;
}

/* `text` is a number, a choice or a shape; or for a factor a fraction such as 1/9. */
static gboolean
set_text (PsRecipeStep *step, PsStepKey key, const char *label, const char *text, GError **error)
{
  PsStepKeyInfo row = ps_step_key_get_info (key);
  g_auto (GStrv) fraction = g_strsplit (text, "/", 2);
  double numerator = 0;
  double denominator = 0;
  gboolean is_list = FALSE;

  if (row.info.kind == PS_KEY_KIND_REAL && g_strv_length (fraction) == 2
      && ps_text_to_number (fraction[0], &numerator)
      && ps_text_to_number (fraction[1], &denominator) && denominator != 0)
    return ps_step_set_numbers (step, key, label, &(double){ numerator / denominator }, 1, FALSE,
                                error);

  row.info.name = label;

  g_autoptr (GArray) values = ps_key_info_parse (&row.info, PS_ALL_DIMS, text, &is_list, error);

  return values != NULL
         && ps_step_set_numbers (step, key, label, &g_array_index (values, double, 0), values->len,
                                 is_list, error);
}

static gboolean
note_given (gboolean *is_given, const char *label, GError **error)
{
  if (*is_given)
    {
      ps_set_error (error, PS_ERROR_PARSE, N_ ("“%s” is given twice. Remove one."), label);
      return FALSE;
    }

  return *is_given = TRUE;
}

/* A padding is "1x1" for both ends, or "0x0/1x1". */
static gboolean
read_value (Parser *parser, PsStepKey key, GError **error)
{
  const char *label = ps_step_key_get_info (key).word;
  const char *text = take_value (parser, label, error);

  if (text == NULL || !note_given (&parser->is_given[key], label, error))
    return FALSE;
  if (!has_upper (key))
    return set_text (parser->step, key, label, text, error);

  const char *slash = strchr (text, '/');
  g_autofree char *lower = g_strndup (text, strcspn (text, "/"));

  return set_text (parser->step, key, label, lower, error)
         && set_text (parser->step, key + 1, label, slash != NULL ? slash + 1 : text, error);
}

static gboolean
read_splits (Parser *parser, guint index, PsStepPin *pin, GError **error)
{
  const gboolean is_shape = index + 1 == N_PIN_KEYS;
  PsKeyInfo info = ps_key_get_info (is_shape ? PS_KEY_FIELD : PS_KEY_BATCH);
  guint32 *splits = G_STRUCT_MEMBER_P (pin, pin_keys[index].offset);
  gboolean is_list = FALSE;

  info.name = pin_keys[index].word;

  const char *text = take_value (parser, info.name, error);
  g_autoptr (GArray) values =
      text != NULL ? ps_key_info_parse (&info, PS_ALL_DIMS, text, &is_list, error) : NULL;

  if (values == NULL
      || (is_list && !ps_step_check_length (parser->step, info.name, values->len, error)))
    return FALSE;

  for (guint d = 0; d < (is_shape ? parser->step->n_dims : 1); d++)
    {
      const double value = g_array_index (values, double, is_list ? d : 0);

      if (!ps_key_info_check_number (&info, PS_ALL_DIMS, value, error))
        return FALSE;
      splits[d] = (guint32) value;
    }

  return TRUE;
}

static gboolean
read_pin (Parser *parser, GError **error)
{
  PsStepPin pin = { .chan_groups = 1, .batch = 1 };
  PsRole role = 0;
  PsPartition partition;

  while (role < PS_N_ROLES && !take_word (parser, ps_role_to_string (role)))
    role++;
  for (guint d = 0; d < parser->step->n_dims; d++)
    pin.field[d] = 1;

  for (const char *const *before = NULL; role < PS_N_ROLES && before != parser->words;)
    {
      before = parser->words;
      pin.use_grouped_width |= take_word (parser, PIN_WIDE);
      for (guint i = 0; i < N_PIN_KEYS; i++)
        if (take_word (parser, pin_keys[i].word) && !read_splits (parser, i, &pin, error))
          return FALSE;
    }

  if (!ps_step_pin_get_partition (&pin, &partition))
    {
      ps_set_error (error, PS_ERROR_PARSE,
                    N_ ("A pin needs a role (fwd, maxScale or bwd) and a group, as in “pin "
                        "fwd group 16 field 4x4”."));
      return FALSE;
    }

  gboolean is_given = parser->step->pool.pins[role].chans_per_group != 0;

  parser->step->pool.pins[role] = pin;

  return note_given (&is_given, ps_role_to_string (role), error)
         && ps_partition_check_count (&partition, parser->step->n_dims, error);
}

/* Whether `word` is a value of the key that needs no keyword before it. */
static gboolean
stands_alone (const Parser *parser, PsStepKey key, const char *word)
{
  const PsKeyInfo info = ps_step_key_get_info (key).info;

  if (key == first_key (parser->step->op) && !parser->is_given[key]
      && (key != PS_STEP_KEY_KERNEL || !g_ascii_isalpha (*word)))
    return TRUE;

  g_autoptr (GArray) choice = info.kind == PS_KEY_KIND_CHOICE
                                  ? ps_key_info_parse (&info, PS_ALL_DIMS, word, NULL, NULL)
                                  : NULL;

  return choice != NULL;
}

static void
refuse_word (const char *word, const char *const *known, GError **error)
{
  if (ps_text_suggest (word, known) != NULL)
    {
      ps_text_refuse_key (word, known, error);
      return;
    }

  g_autofree char *excerpt = ps_text_excerpt (word);
  g_autofree char *list = g_strjoinv (", ", (char **) known);

  ps_set_error (
      error, PS_ERROR_VALUE,
      N_ ("“%s” is no word of this step, which has: %s. A new step needs a new line or “;”."),
      excerpt, list);
}

static gboolean
read_keyword (Parser *parser, GError **error)
{
  const gboolean is_pool = parser->step->op == PS_OP_POOL;
  const char *known[PS_N_STEP_KEYS + 2] = { is_pool ? PIN : NULL };
  guint n_known = is_pool;

  if (is_pool && take_word (parser, PIN))
    return read_pin (parser, error);

  for (PsStepKey key = 0; key < PS_N_STEP_KEYS; key++)
    {
      const PsStepKeyInfo row = ps_step_key_get_info (key);

      if (row.op != parser->step->op || row.word == NULL)
        continue;

      g_autofree char *negated = g_strconcat (NEGATION, row.word, NULL);
      const gboolean is_named = take_word (parser, row.word) || take_word (parser, row.info.name);

      if (row.info.kind == PS_KEY_KIND_BOOLEAN && (is_named || take_word (parser, negated)))
        return note_given (&parser->is_given[key], row.word, error)
               && ps_step_set_numbers (parser->step, key, row.word, &(double){ is_named }, 1, FALSE,
                                       error);
      if (is_named || stands_alone (parser, key, *parser->words))
        return read_value (parser, key, error);

      known[n_known++] = row.word;
    }

  refuse_word (*parser->words, known, error);

  return FALSE;
}

static gboolean
read_step (const char *const *words, guint n_dims, PsRecipe *recipe, GError **error)
{
  Parser parser = { ps_recipe_add_step (recipe, words[0], n_dims, error), words + 1 };
  gboolean is_read = TRUE;

  if (parser.step == NULL)
    return FALSE;

  const PsStepKey first = first_key (parser.step->op);

  while (is_read && *parser.words != NULL)
    is_read = read_keyword (&parser, error);
  if (is_read && !parser.is_given[first] && first != PS_STEP_KEY_KERNEL)
    is_read = read_value (&parser, first, error);
  if (!is_read)
    ps_recipe_prefix_error (error, recipe->n_steps - 1, parser.step->op);

  return is_read;
}

/* The same lines without comments, and with no space inside a value: "3 x 3" becomes "3x3". */
static char *
tidy (const char *typed)
{
  static const char *const rules[][2] = {
    { "(#|//)[^\\n]*", "" },
    { "(\\h|[=:]|,(?=\\h*([a-z;\\n]|\\z)))+", " " },
    { "(?<=\\d) ?x ?(?=[-\\d])", "x" },
    { " ?([,/]) ?", "\\1" },
    { "(?<=[([{]) | (?=[)}\\]])| (?=[;\\n]|\\z)|(?<=[;\\n]) |\\A ", "" },
  };
  char *text = ps_text_from_typed (typed);

  for (guint i = 0; i < G_N_ELEMENTS (rules); i++)
    {
      g_autoptr (GRegex) pattern = g_regex_new (rules[i][0], G_REGEX_CASELESS, 0, NULL);
      g_autofree char *before = text;

      text = g_regex_replace (pattern, before, -1, 0, rules[i][1], 0, NULL);
    }

  return text;
}

gboolean
ps_recipe_parse (const char *text, guint n_dims, PsRecipe *recipe, PsRecipeLines *lines,
                 GError **error)
{
  PsRecipeLines unwanted;
  PsRecipeLines *found = lines != NULL ? lines : &unwanted;
  PsRecipe parsed = { 0 };

  *found = (PsRecipeLines){ .of_error = 1 };
  if (strnlen (text, PS_MAX_RECIPE_TEXT_BYTES + 1) > PS_MAX_RECIPE_TEXT_BYTES)
    {
      ps_set_error (error, PS_ERROR_LIMIT,
                    N_ ("This text is past the limit of %d KiB, and far too long for a recipe."),
                    PS_MAX_RECIPE_TEXT_BYTES >> 10);
      return FALSE;
    }

  g_autofree char *clean = tidy (text);

  for (const char *at = clean; *at != '\0'; at += *at != '\0')
    {
      g_autofree char *step = g_strndup (at, strcspn (at, ";\n"));
      g_auto (GStrv) words = g_strsplit (step, " ", -1);

      if (*words != NULL && !read_step ((const char *const *) words, n_dims, &parsed, error))
        {
          if (lines == NULL && strchr (g_strchomp (clean), '\n') != NULL)
            ps_prefix_error (error, N_ ("line %zu: "), (gsize) found->of_error);
          return FALSE;
        }

      if (*words != NULL)
        found->of_step[parsed.n_steps - 1] = found->of_error;
      at += strlen (step);
      found->of_error += *at == '\n';
    }

  found->of_error = 0;
  *recipe = parsed;

  return TRUE;
}

static char *
format_value (const PsRecipeStep *step, PsStepKey key)
{
  const PsStepKeyInfo row = ps_step_key_get_info (key);
  const double value = ps_step_get_number (step, key, 0);

  if (row.info.kind == PS_KEY_KIND_CHOICE)
    return g_strdup (ps_key_get_choice (row.like, (guint) value));

  /* An average's factor reads better as 1/9. */
  if (row.info.kind == PS_KEY_KIND_REAL && value < 1 && value * PS_MAX_SIZE > 1)
    {
      const guint count = (guint) (1 / value + 0.5);

      if (1.0 / count == value)
        return g_strdup_printf ("1/%u", count);
    }

  if (row.info.kind != PS_KEY_KIND_SHAPE)
    return ps_text_from_number (value);

  const char *between = key == PS_STEP_KEY_ORDER ? "," : "x";
  GString *list = g_string_new (NULL);

  for (guint d = 0; d < step->n_dims; d++)
    g_string_append_printf (list, "%s%" G_GINT64_FORMAT, d > 0 ? between : "",
                            (gint64) ps_step_get_number (step, key, d));

  return g_string_free (list, FALSE);
}

static void
append_key (GString *text, const PsRecipeStep *step, PsStepKey key)
{
  const PsStepKeyInfo row = ps_step_key_get_info (key);
  const gboolean is_first = key == first_key (step->op);

  if (!is_first && ps_step_is_default (step, key)
      && (!has_upper (key) || ps_step_is_default (step, key + 1)))
    return;

  if (row.info.kind == PS_KEY_KIND_BOOLEAN)
    {
      g_string_append_printf (text, " %s%s", ps_step_get_number (step, key, 0) != 0 ? "" : NEGATION,
                              row.word);
      return;
    }

  g_autofree char *value = format_value (step, key);
  g_autofree char *upper = format_value (step, has_upper (key) ? key + 1 : key);

  if (!is_first && row.info.kind != PS_KEY_KIND_CHOICE)
    g_string_append_printf (text, " %s", row.word);
  g_string_append_printf (text, " %s", value);
  if (!g_str_equal (value, upper))
    g_string_append_printf (text, "/%s", upper);
}

static void
append_pin (GString *text, const PsStepPin *pin, PsRole role, guint n_dims)
{
  g_string_append_printf (text, " " PIN " %s", ps_role_to_string (role));

  for (guint i = 0; i + 1 < N_PIN_KEYS; i++)
    {
      const guint32 value = G_STRUCT_MEMBER (const guint32, pin, pin_keys[i].offset);

      if (i == 0 || value != 1)
        g_string_append_printf (text, " %s %u", pin_keys[i].word, value);
    }

  g_string_append_printf (text, " %s", pin_keys[N_PIN_KEYS - 1].word);
  for (guint d = 0; d < n_dims; d++)
    g_string_append_printf (text, "%c%u", d > 0 ? 'x' : ' ', pin->field[d]);
  if (pin->use_grouped_width)
    g_string_append (text, " " PIN_WIDE);
}

char *
ps_recipe_step_to_text (const PsRecipeStep *step)
{
  GString *text = g_string_new (ps_op_to_string (step->op));

  for (PsStepKey key = 0; key < PS_N_STEP_KEYS; key++)
    if (ps_step_key_get_info (key).op == step->op && ps_step_key_get_info (key).word != NULL)
      append_key (text, step, key);

  for (PsRole role = 0; step->op == PS_OP_POOL && role < PS_N_ROLES; role++)
    if (step->pool.pins[role].chans_per_group != 0)
      append_pin (text, &step->pool.pins[role], role, step->n_dims);

  return g_string_free (text, FALSE);
}

char *
ps_recipe_to_text (const PsRecipe *recipe, const char *separator)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < recipe->n_steps; i++)
    {
      g_autofree char *step = ps_recipe_step_to_text (&recipe->steps[i]);

      g_string_append_printf (text, "%s%s", i > 0 ? separator : "", step);
    }

  return g_string_free (text, FALSE);
}
