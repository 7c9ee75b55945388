/* Fields and their values as people type them, and back. Nothing here depends on the locale. */

#include "config.h"

#include "engine/problem/ps-problem-keys.h"
#include "engine/ps-error.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define AUTOMATIC "auto"
#define WIDEST "widest"

/* What other frameworks call the same choices. */
static const struct
{
  PsKey key;
  const char *word;
  guint index;
} synonyms[] = {
  { PS_KEY_POOLING_TYPE, "average", PS_POOL_AVG }, { PS_KEY_DTYPE, "float16", PS_DTYPE_HALF },
  { PS_KEY_DTYPE, "fp16", PS_DTYPE_HALF },         { PS_KEY_DTYPE, "float32", PS_DTYPE_FLOAT },
  { PS_KEY_DTYPE, "fp32", PS_DTYPE_FLOAT },
};

static gboolean
same_word (const char *a, const char *b)
{
  return b != NULL && g_ascii_strcasecmp (a, b) == 0;
}

gboolean
ps_key_check_not_fixed (const char *name, GError **error)
{
  static const char *const fixed[] = {
    "workers",     "numWorkers",   "num-workers",   "numWorkerContexts",     "workersPerTile",
    "vectorWidth", "vector-width", "dataPathWidth", "exchangeBytesPerCycle",
  };
  const char *dot = strrchr (name, '.');

  for (gsize i = 0; i < G_N_ELEMENTS (fixed); i++)
    if (same_word (dot != NULL ? dot + 1 : name, fixed[i]))
      {
        ps_set_error (
            error, PS_ERROR_UNSUPPORTED,
            N_ ("%s is fixed: PopLibs' codelets are written for 6 workers, 64-bit vectors "
                "and 4 exchange bytes a cycle. You can set tilesPerIPU, bytesPerTile and "
                "clockHz."),
            fixed[i]);
        return FALSE;
      }

  return TRUE;
}

static gboolean
find_key (const char *name, PsKey *found, GError **error)
{
  const char *names[PS_N_KEYS + 1] = { NULL };

  for (PsKey key = 0; key < PS_N_KEYS; key++)
    {
      PsKeyInfo info = ps_key_get_info (key);
      g_autofree char *path = g_strconcat (info.section, ".", info.name, NULL);

      if (same_word (name, info.name) || same_word (name, path) || same_word (name, info.flag)
          || (key == PS_KEY_KERNEL && same_word (name, "kernel")))
        {
          *found = key;
          return TRUE;
        }
      names[key] = info.name;
    }

  if (ps_key_check_not_fixed (name, error))
    ps_text_refuse_key (name, names, error);

  return FALSE;
}

gboolean
ps_field_parse (const char *text, PsField *field, GError **error)
{
  gsize name_length = strcspn (text, "[");
  g_autofree char *name = g_strndup (text, name_length);
  const char *index = text + name_length;

  if (!find_key (g_strstrip (name), &field->key, error))
    return FALSE;

  field->dim = PS_ALL_DIMS;
  if (*index == '\0')
    return TRUE;

  PsKeyInfo info = ps_key_get_info (field->key);

  if (info.kind != PS_KEY_KIND_SHAPE)
    {
      ps_set_error (error, PS_ERROR_VALUE, N_ ("%s has no dimensions. Leave out the brackets."),
                    info.name);
      return FALSE;
    }

  field->dim = g_ascii_digit_value (index[1]);
  if (field->dim < 0 || field->dim >= PS_MAX_DIMS || !g_str_equal (index + 2, "]"))
    {
      g_autofree char *excerpt = ps_text_excerpt (text);

      ps_set_error (error, PS_ERROR_VALUE,
                    N_ ("“%s” is not a dimension. Write it as %s[0], counting from 0 to %d."),
                    excerpt, info.name, PS_MAX_DIMS - 1);
      return FALSE;
    }

  return TRUE;
}

static gboolean
parse_boolean (const char *text, double *value)
{
  static const char *const words[] = { "false", "true", "0", "1", "no", "yes", "off", "on" };

  for (guint i = 0; i < G_N_ELEMENTS (words); i++)
    if (same_word (text, words[i]))
      {
        *value = i % 2;
        return TRUE;
      }

  return FALSE;
}

static gboolean
parse_choice (PsKey key, const char *text, double *value)
{
  for (guint i = 0; i <= ps_key_get_info (key).max; i++)
    if (same_word (text, ps_key_get_choice (key, i)))
      {
        *value = i;
        return TRUE;
      }

  for (guint i = 0; i < G_N_ELEMENTS (synonyms); i++)
    if (synonyms[i].key == key && same_word (text, synonyms[i].word))
      {
        *value = synonyms[i].index;
        return TRUE;
      }

  return FALSE;
}

static gboolean
parse_scalar (const PsKeyInfo *info, const char *text, double *value)
{
  switch (info->kind)
    {
    case PS_KEY_KIND_CHOICE:
      return parse_choice (info->key, text, value);
    case PS_KEY_KIND_BOOLEAN:
      return parse_boolean (text, value);
    case PS_KEY_KIND_GROUP:
      *value = same_word (text, WIDEST) ? (gint64) PS_GROUP_WIDEST : 0;
      return same_word (text, AUTOMATIC) || same_word (text, WIDEST)
             || (ps_text_to_number (text, value) && *value > 0);
    default:
      return ps_text_to_number (text, value);
    }
}

static char *
list_choices (PsKey key)
{
  GString *choices = g_string_new (ps_key_get_choice (key, 0));

  for (guint i = 1; i <= ps_key_get_info (key).max; i++)
    g_string_append_printf (choices, ", %s", ps_key_get_choice (key, i));

  return g_string_free (choices, FALSE);
}

static void
refuse_text (const PsKeyInfo *info, int dim, const char *text, GError **error)
{
  PsKeyKind kind = info->kind;
  g_autofree char *name = ps_key_info_name_dim (info, dim);
  g_autofree char *given = ps_text_excerpt (text);
  g_autofree char *choices = kind == PS_KEY_KIND_CHOICE ? list_choices (info->key) : NULL;

  if (kind == PS_KEY_KIND_CHOICE)
    ps_set_error (error, PS_ERROR_VALUE, N_ ("%s is “%s”. Use one of: %s."), name, given, choices);
  else if (kind == PS_KEY_KIND_BOOLEAN)
    ps_set_error (error, PS_ERROR_VALUE, N_ ("%s is “%s”. Use true or false."), name, given);
  else if (kind == PS_KEY_KIND_GROUP)
    ps_set_error (error, PS_ERROR_VALUE,
                  N_ ("%s is “%s”. Use a number that divides the channels, “auto” or “widest”."),
                  name, given);
  else if (kind == PS_KEY_KIND_SHAPE && dim == PS_ALL_DIMS)
    ps_set_error (error, PS_ERROR_VALUE,
                  N_ ("%s is “%s”. Use a whole number, or one for each dimension such as 9,14."),
                  name, given);
  else if (kind == PS_KEY_KIND_REAL)
    ps_set_error (error, PS_ERROR_VALUE, N_ ("%s is “%s”. Use a number such as 0.5."), name, given);
  else
    ps_set_error (error, PS_ERROR_VALUE, N_ ("%s is “%s”. Use a whole number."), name, given);
}

/* The items of "{9,14}", "[9, 14]", "(9,14)", "9,14" or "9x14"; NULL for a bare number. */
static GStrv
split_shape (const char *text)
{
  g_autofree char *list = ps_text_from_typed (text);
  char *items = g_strstrip (list);
  gsize length = strlen (items);
  char ends[] = { items[0], items[MAX (length, 1) - 1], '\0' };

  if (g_strv_contains ((const char *const[]){ "{}", "[]", "()", NULL }, ends))
    {
      items[length - 1] = '\0';
      items++;
    }
  else if (strpbrk (items, ",xX") == NULL)
    {
      return NULL;
    }

  return g_strsplit_set (items, ",xX", -1);
}

guint
ps_shape_text_count_dims (const char *text)
{
  g_auto (GStrv) items = split_shape (text);

  return items != NULL ? g_strv_length (items) : 0;
}

GArray *
ps_key_info_parse (const PsKeyInfo *info, int dim, const char *text, gboolean *is_list,
                   GError **error)
{
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (double));
  g_auto (GStrv) items =
      info->kind == PS_KEY_KIND_SHAPE && dim == PS_ALL_DIMS ? split_shape (text) : NULL;

  if (is_list != NULL)
    *is_list = items != NULL;
  if (items == NULL)
    {
      items = g_new0 (char *, 2);
      items[0] = ps_text_from_typed (text);
    }

  for (char **item = items; *item != NULL; item++)
    {
      double value = 0;

      if (!parse_scalar (info, g_strstrip (*item), &value))
        {
          refuse_text (info, dim, text, error);
          return NULL;
        }
      g_array_append_val (values, value);
    }

  return g_steal_pointer (&values);
}

gboolean
ps_problem_set_text (PsProblem *problem, PsField field, const char *text, GError **error)
{
  if (field.key == PS_KEY_NAME)
    {
      ps_problem_set_name (problem, text);
      return TRUE;
    }

  const PsKeyInfo info = ps_key_get_info (field.key);
  gboolean is_list = FALSE;
  g_autoptr (GArray) values = ps_key_info_parse (&info, field.dim, text, &is_list, error);

  if (values == NULL)
    return FALSE;

  return is_list
             ? ps_problem_set_list (problem, field.key, (gpointer) values->data, values->len, error)
             : ps_problem_set_number (problem, field, g_array_index (values, double, 0), error);
}

char *
ps_problem_get_text (const PsProblem *problem, PsField field)
{
  PsKeyKind kind = ps_key_get_info (field.key).kind;

  if (kind == PS_KEY_KIND_TEXT)
    return g_strdup (problem->name);

  double value = ps_problem_get_number (problem, field);

  if (kind == PS_KEY_KIND_CHOICE)
    return g_strdup (ps_key_get_choice (field.key, (guint) value));
  if (kind == PS_KEY_KIND_BOOLEAN)
    return g_strdup (value != 0 ? "true" : "false");
  if (kind == PS_KEY_KIND_GROUP && value <= 0)
    return g_strdup (value == 0 ? AUTOMATIC : WIDEST);
  if (kind != PS_KEY_KIND_SHAPE || field.dim != PS_ALL_DIMS)
    return ps_text_from_number (value);

  GString *list = g_string_new (NULL);

  for (field.dim = 0; field.dim < (int) problem->n_dims; field.dim++)
    g_string_append_printf (list, "%s%" G_GINT64_FORMAT, field.dim > 0 ? "," : "",
                            (gint64) ps_problem_get_number (problem, field));

  return g_string_free (list, FALSE);
}
