#include "config.h"

#include "app/sources/ps-presets.h"

#include "app/sources/ps-presets-table.h"
#include "app/words/ps-wording.h"
#include "engine/problem/ps-problem-keys.h"
#include "engine/ps-error.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>
#include <string.h>

guint
ps_presets_count (void)
{
  return ps_presets_table_length;
}

const PsPreset *
ps_presets_get (guint index)
{
  g_assert (index < ps_presets_table_length);

  return &ps_presets_table[index];
}

const PsPreset *
ps_presets_find (const char *id, GError **error)
{
  g_autofree const char **ids = g_new0 (const char *, ps_presets_table_length + 1);

  for (guint i = 0; i < ps_presets_table_length; i++)
    {
      ids[i] = ps_presets_table[i].id;
      if (g_ascii_strcasecmp (ids[i], id) == 0)
        return &ps_presets_table[i];
    }

  if (error != NULL)
    {
      g_autofree char *excerpt = ps_text_excerpt (id);
      const char *nearest = ps_text_suggest (id, ids);

      if (nearest != NULL)
        g_set_error (
            error, PS_ERROR, PS_ERROR_VALUE,
            _ ("There is no preset “%s”. Did you mean “%s”? “poolscope-cli presets” lists them."),
            excerpt, nearest);
      else
        g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
                     _ ("There is no preset “%s”. “poolscope-cli presets” lists them."), excerpt);
    }

  return NULL;
}

const char *
ps_preset_get_id (const PsPreset *preset)
{
  return preset->id;
}

const char *
ps_preset_get_group (const PsPreset *preset)
{
  return _ (preset->group);
}

const char *
ps_preset_get_title (const PsPreset *preset)
{
  return _ (preset->title);
}

const char *
ps_preset_get_description (const PsPreset *preset)
{
  return _ (preset->description);
}

PsProblem
ps_preset_get_problem (const PsPreset *preset)
{
  PsProblem problem = ps_problem_default ();
  g_auto (GStrv) words = g_strsplit_set (preset->settings, " =", -1);

  for (GStrv word = words; *word != NULL; word += 2)
    {
      g_autoptr (GError) error = NULL;
      PsField field;

      if (!ps_field_parse (word[0], &field, &error)
          || !ps_problem_set_text (&problem, field, word[1], &error))
        g_error ("Preset %s: %s", preset->id, error->message);
    }

  ps_problem_set_name (&problem, ps_preset_get_title (preset));

  return problem;
}

/* Nobody types a multiplication sign. */
static char *
fold (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autoptr (GString) plain = g_string_new (valid);

  g_string_replace (plain, "×", "x", 0);

  return g_utf8_casefold (plain->str, -1);
}

gboolean
ps_preset_matches (const PsPreset *preset, const char *query)
{
  PsProblem problem = ps_preset_get_problem (preset);
  g_autofree char *all =
      g_strjoin (" ", preset->id, ps_preset_get_group (preset), problem.name,
                 ps_preset_get_description (preset), ps_pool_type_to_string (problem.type),
                 ps_word_problem (&problem).str, NULL);
  g_autofree char *text = fold (all);
  g_autofree char *folded_query = fold (query);
  g_auto (GStrv) words = g_strsplit_set (folded_query, " \t", -1);

  for (GStrv word = words; *word != NULL; word++)
    if (strstr (text, *word) == NULL)
      return FALSE;

  return TRUE;
}
