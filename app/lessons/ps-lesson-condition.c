#include "config.h"

#include "app/lessons/ps-lesson-condition.h"

#include "engine/ps-error.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>
#include <math.h>

typedef struct
{
  const char *name;
  gboolean if_below;
  gboolean if_equal;
  gboolean if_above;
} Relation;

static const Relation *
find_relation (const char *name)
{
  static const Relation relations[] = {
    { "is", FALSE, TRUE, FALSE },      { "below", TRUE, FALSE, FALSE },
    { "above", FALSE, FALSE, TRUE },   { "at-most", TRUE, TRUE, FALSE },
    { "at-least", FALSE, TRUE, TRUE },
  };

  for (guint i = 0; i < G_N_ELEMENTS (relations); i++)
    if (g_str_equal (name, relations[i].name))
      return &relations[i];

  return NULL;
}

void
ps_refuse_figure (const char *name, GError **error)
{
  g_autofree char *shown = ps_text_excerpt (name);

  ps_set_error (error, PS_ERROR_VALUE,
                N_ ("This step has no figure “%s”. Check the name, and whether it needs select= or "
                    "data= among the settings."),
                shown);
}

static gboolean
read_operand (const char *word, PsOperandFunc get_operand, gpointer user_data, double *value,
              GError **error)
{
  if (get_operand == NULL || (ps_text_to_number (word, value) && isfinite (*value)))
    return TRUE;

  *value = get_operand (word, user_data);
  if (isnan (*value))
    ps_refuse_figure (word, error);

  return !isnan (*value);
}

gboolean
ps_condition_evaluate (const char *condition, PsOperandFunc get_operand, gpointer user_data,
                       gboolean *holds, GError **error)
{
  g_auto (GStrv) words = g_strsplit (condition, " ", -1);
  const guint n_words = g_strv_length (words);
  gboolean all_hold = TRUE;

  for (guint i = 0; i <= n_words; i += 4)
    {
      const Relation *relation = i + 3 <= n_words ? find_relation (words[i + 1]) : NULL;
      double a = 0;
      double b = 0;

      if (relation == NULL || (i + 3 < n_words && !g_str_equal (words[i + 3], "and")))
        {
          g_autofree char *shown = ps_text_excerpt (condition);

          ps_set_error (error, PS_ERROR_PARSE,
                        N_ ("“%s” is no condition. Write “A is B”, or with below, above, at-most "
                            "or at-least, and join several with “and”."),
                        shown);
          return FALSE;
        }

      if (!read_operand (words[i], get_operand, user_data, &a, error)
          || !read_operand (words[i + 2], get_operand, user_data, &b, error))
        return FALSE;
      all_hold &= a < b ? relation->if_below : a > b ? relation->if_above : relation->if_equal;
    }

  if (holds != NULL)
    *holds = all_hold;

  return TRUE;
}
