#include "config.h"

#include "app/sources/ps-source-args.h"

#include "app/sources/ps-presets.h"
#include "engine/formats/source/ps-foreign.h"
#include "engine/ps-error.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>
#include <string.h>

const char *const ps_source_args_options[] = { "preset", "layer", "dim", "pin-logged", NULL };

PsSourceArgs *
ps_source_args_new (void)
{
  PsSourceArgs *args = g_new0 (PsSourceArgs, 1);

  args->dims = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  args->spare_dims = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  return args;
}

void
ps_source_args_free (PsSourceArgs *args)
{
  g_free (args->path);
  g_free (args->preset);
  g_free (args->recipe_path);
  g_free (args->layer);
  g_hash_table_unref (args->dims);
  g_hash_table_unref (args->spare_dims);
  ps_flags_clear (&args->flags);
  g_clear_pointer (&args->contents, g_bytes_unref);
  g_free (args);
}

gboolean
ps_source_args_word_is_path (const char *word)
{
  if (ps_flags_word_has_long_dash (word))
    return g_file_test (word, G_FILE_TEST_EXISTS);

  return word[0] != '-' || word[1] == '\0';
}

gboolean
ps_source_args_set_name (PsSourceArgs *args, const char *name, gboolean is_preset, GError **error)
{
  if (args->path != NULL || args->preset != NULL)
    {
      g_autofree char *excerpt = ps_text_excerpt (name);

      g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
                   _ ("“%s” is one source too many. Remove it, or give it a command of its own."),
                   excerpt);
      return FALSE;
    }

  *(is_preset ? &args->preset : &args->path) = g_strdup (name);

  return TRUE;
}

/* A dimension's name may itself hold an equals sign. */
static gboolean
take_dim (PsSourceArgs *args, const char *value, GError **error)
{
  const char *equals = strrchr (value, '=');
  guint64 size = 0;

  if (equals == NULL || !g_ascii_string_to_unsigned (equals + 1, 10, 1, PS_MAX_SIZE, &size, NULL))
    {
      g_autofree char *excerpt = ps_text_excerpt (value);

      g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
                   _ ("--dim is “%s”. Write NAME=N with N from 1 to %d, such as batch=4."), excerpt,
                   PS_MAX_SIZE);
      return FALSE;
    }

  g_hash_table_insert (args->dims, g_strndup (value, (gsize) (equals - value)),
                       GUINT_TO_POINTER (size));

  return TRUE;
}

static char *
read_recipe (const char *path, GError **error)
{
  gsize length = 0;
  g_autofree char *text = ps_source_read_text (path, &length, NULL, error);

  if (text == NULL)
    return NULL;
  if (length > 0 && strlen (text) == length)
    return g_steal_pointer (&text);

  g_set_error_literal (error, PS_ERROR, PS_ERROR_PARSE, _ ("The file is empty or is not text."));

  return NULL;
}

/* What names no file is the recipe itself, unless it can only be a file's name. */
static gboolean
take_recipe (PsSourceArgs *args, const char *value, GError **error)
{
  const gboolean is_file = g_file_test (value, G_FILE_TEST_EXISTS) || g_str_equal (value, "-")
                           || (strpbrk (value, "./") != NULL && strpbrk (value, " =[{\n") == NULL);

  g_free (args->recipe_path);
  args->recipe_path = is_file ? g_strdup (value) : NULL;
  g_free (args->flags.recipe);
  args->flags.recipe = is_file ? read_recipe (value, error) : g_strdup (value);
  if (args->flags.recipe == NULL)
    g_prefix_error (error, "--recipe: ");

  return args->flags.recipe != NULL;
}

gboolean
ps_source_args_take (PsSourceArgs *args, const char *const *words, guint *n_used, GError **error)
{
  *n_used = 1;
  if (ps_source_args_word_is_path (words[0]))
    return ps_source_args_set_name (args, words[0], FALSE, error);

  if (g_str_equal (words[0], "--pin-logged"))
    {
      args->pin_logged = TRUE;
      return TRUE;
    }

  gboolean is_preset = ps_flags_word_is (words[0], "preset");
  gboolean is_dim = ps_flags_word_is (words[0], "dim");
  gboolean is_recipe = ps_flags_word_is (words[0], "recipe");

  if (!is_preset && !is_dim && !is_recipe && !ps_flags_word_is (words[0], "layer"))
    return ps_flags_take (&args->flags, words, n_used, error);

  const char *value = ps_flags_take_value (words, n_used, error);

  if (value == NULL)
    return FALSE;
  if (is_preset)
    return ps_source_args_set_name (args, value, TRUE, error);
  if (is_recipe)
    return take_recipe (args, value, error);
  if (is_dim)
    return take_dim (args, value, error);

  g_free (args->layer);
  args->layer = g_strdup (value);

  return TRUE;
}

PsSourceArgs *
ps_source_args_parse (const char *const *words, GError **error)
{
  g_autoptr (PsSourceArgs) args = ps_source_args_new ();

  for (guint n_used = 0; *words != NULL; words += n_used)
    {
      if (!ps_source_args_take (args, words, &n_used, error))
        return NULL;

      if (n_used == 0)
        {
          ps_flags_refuse (*words, ps_source_args_options, error);
          return NULL;
        }
    }

  return g_steal_pointer (&args);
}

static void
copy_dim (gpointer name, gpointer size, gpointer dims)
{
  g_hash_table_insert (dims, g_strdup (name), size);
}

void
ps_source_args_offer_dims (PsSourceArgs *args, const PsSourceArgs *other)
{
  g_hash_table_foreach (other->dims, copy_dim, args->spare_dims);
}

gboolean
ps_source_args_is_empty (const PsSourceArgs *args)
{
  return args->path == NULL && args->preset == NULL && !ps_flags_change_problem (&args->flags);
}

static gboolean
is_no_file_name (const char *path, GError **error)
{
  if (g_file_test (path, G_FILE_TEST_EXISTS))
    return FALSE;
  if (ps_presets_find (path, NULL) == NULL)
    return !ps_foreign_check_code (path, error);

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
               _ ("There is no file “%s”. For the preset, write --preset %s."), path, path);

  return TRUE;
}

static PsLayers *
load (const PsSourceArgs *args, PsSourceProgress progress, gpointer progress_data,
      GCancellable *cancellable, GError **error)
{
  const PsSourceOptions options = { &args->flags,  args->dims,     progress,
                                    progress_data, args->contents, args->spare_dims };
  PsProblem problem = ps_problem_default ();

  if (args->path != NULL)
    return is_no_file_name (args->path, error)
               ? NULL
               : ps_source_load_path (args->path, &options, cancellable, error);

  if (args->preset == NULL)
    return ps_source_load_problem (&problem, PS_SOURCE_FLAGS, &options, error);

  const PsPreset *preset = ps_presets_find (args->preset, error);

  if (preset == NULL)
    return NULL;

  problem = ps_preset_get_problem (preset);

  return ps_source_load_problem (&problem, PS_SOURCE_PRESET, &options, error);
}

PsLayers *
ps_source_args_load (const PsSourceArgs *args, PsSourceProgress progress, gpointer progress_data,
                     GCancellable *cancellable, GError **error)
{
  g_autoptr (PsLayers) layers = load (args, progress, progress_data, cancellable, error);

  if (layers == NULL || !args->pin_logged)
    return g_steal_pointer (&layers);

  if (layers->kind != PS_SOURCE_LOG)
    {
      g_set_error_literal (error, PS_ERROR, PS_ERROR_VALUE,
                           _ ("--pin-logged needs a PopLibs log as its source."));
      return NULL;
    }

  for (guint i = 0; i < layers->layers->len; i++)
    ps_layers_get (layers, i)->problem = ps_layer_pin_logged (ps_layers_get (layers, i));

  return g_steal_pointer (&layers);
}

gboolean
ps_source_args_parse_step (const char *text, const PsProblem *problem, guint32 *step,
                           GError **error)
{
  const guint n_steps = MAX (problem->recipe.n_steps, 1);
  guint64 number = 0;

  *step = PS_NONE;
  if (text == NULL)
    return TRUE;

  if (g_ascii_string_to_unsigned (text, 10, 1, n_steps, &number, NULL))
    {
      *step = (guint32) number - 1;
      return TRUE;
    }

  g_autofree char *shown = ps_text_excerpt (text);

  g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
               g_dngettext (GETTEXT_PACKAGE,
                            "--step is “%s”, and the recipe has %u step. Count from 1.",
                            "--step is “%s”, and the recipe has %u steps. Count from 1.", n_steps),
               shown, n_steps);
  return FALSE;
}
