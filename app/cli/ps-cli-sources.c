/* Loads a command's sources and hands it their layers. */

#include "config.h"

#include "app/cli/ps-cli-private.h"
#include "app/sources/ps-presets.h"
#include "app/system/ps-atomic-file.h"
#include "app/words/ps-layer-words.h"
#include "engine/ps-error.h"
#include "engine/ps-text.h"
#include "engine/ps-untranslated.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

static void
show_reading (double fraction, gpointer cli)
{
  ps_cli_progress (cli, _ ("Reading"), fraction);
}

static void
prefix_with_file (const PsLayers *layers, GError **error)
{
  if (layers->name != NULL)
    g_prefix_error (error, "%s: ", layers->name);
}

/* A preset is named by its title, and JSON must not change with the locale. */
static void
name_in_english (PsLayer *layer, const char *id)
{
  g_auto (PsUntranslated) english = ps_untranslated_begin ();

  ps_problem_set_name (&layer->problem, ps_preset_get_title (ps_presets_find (id, NULL)));
  g_free (layer->node);
  layer->node = g_strdup (layer->problem.name);
}

void
ps_cli_set_for_programs (PsCli *cli)
{
  cli->is_for_programs = TRUE;
}

/* Two sources that name one pipe share its bytes, since it can be read only once. */
static gboolean
share_pipe (PsCli *cli, PsSourceArgs *first, PsSourceArgs *second, GError **error)
{
  GStatBuf status;
  gsize length = 0;

  if (first->path == NULL || g_strcmp0 (first->path, second->path) != 0 || first->contents != NULL)
    return TRUE;
  if (!g_str_equal (first->path, "-")
      && (g_stat (first->path, &status) != 0 || !S_ISFIFO (status.st_mode)))
    return TRUE;

  char *text = ps_source_read_text (first->path, &length, cli->cancellable, error);

  if (text == NULL)
    return FALSE;

  first->contents = g_bytes_new_take (text, length);
  second->contents = g_bytes_ref (first->contents);

  return TRUE;
}

/* `other_layer` was given for the other source, and is used if this one needs it too. */
static const PsLayers *
load (PsCli *cli, const PsSourceArgs *args, const char *other_layer, PsSpan *picked, GError **error)
{
  PsLayers *layers = ps_source_args_load (args, show_reading, cli, cli->cancellable, error);
  guint index = 0;

  if (layers == NULL)
    return NULL;

  if (args->preset != NULL && (cli->is_for_programs || ps_cli_has (cli, "json"))
      && !ps_flags_has (&args->flags, PS_KEY_NAME))
    name_in_english (ps_layers_get (layers, 0), args->preset);

  g_ptr_array_add (cli->loaded, layers);
  *picked = (PsSpan){ 0, layers->layers->len };

  const char *wanted = args->layer == NULL && picked->end > 1 ? other_layer : args->layer;

  if (wanted == NULL)
    return layers;

  if (!ps_layers_find (layers, wanted, &index, error))
    {
      prefix_with_file (layers, error);
      return NULL;
    }

  *picked = (PsSpan){ index, index + 1 };

  return layers;
}

const PsLayers *
ps_cli_get_layers (PsCli *cli, PsSpan *picked, GError **error)
{
  if (cli->first_layers == NULL)
    cli->first_layers = load (cli, cli->sources[0], NULL, &cli->first_picked, error);
  *picked = cli->first_picked;

  return cli->first_layers;
}

static gboolean
check_not_empty (const PsLayers *layers, GError **error)
{
  if (layers->layers->len > 0)
    return TRUE;

  g_set_error_literal (error, PS_ERROR, PS_ERROR_UNSUPPORTED,
                       layers->kind != PS_SOURCE_LOG && layers->skipped->len == 0
                           ? _ ("There are no pooling layers.")
                           : _ ("There are no pooling layers. “poolscope-cli layers” says why."));
  prefix_with_file (layers, error);

  return FALSE;
}

/* Says where in a list the trouble is. */
static void
prefix_with_layer (const PsLayers *layers, guint index, GError **error)
{
  const PsLayer *layer = ps_layers_get (layers, index);

  const gboolean shares_line = index > 0 && ps_layers_get (layers, index - 1)->line == layer->line;

  if (layers->kind == PS_SOURCE_LINES && !shares_line)
    g_prefix_error (error, _ ("line %zu: "), layer->line);
  else if (layers->kind == PS_SOURCE_ONNX || layers->kind == PS_SOURCE_LOG
           || layers->layers->len > 1)
    g_prefix_error (error, _ ("layer %u “%s”: "), index,
                    *layer->node != '\0' ? layer->node : layer->op);

  prefix_with_file (layers, error);
}

void
ps_cli_refuse_layer (PsCli *cli, const PsLayers *layers, guint index, const char *reason)
{
  g_autoptr (GError) error = g_error_new_literal (PS_ERROR, PS_ERROR_UNSUPPORTED, reason);

  prefix_with_layer (layers, index, &error);
  ps_cli_warn (cli, "%s", error->message);
  ps_cli_set_status (cli, PS_EXIT_BAD_INPUT);
}

static gboolean
get_supported (const PsLayers *layers, guint index, gboolean is_only, PsCliLayer *layer,
               GError **error)
{
  *layer = (PsCliLayer){ layers, ps_layers_get (layers, index), index, layers->phase, is_only };
  if (layer->layer->unsupported == NULL)
    return TRUE;

  g_set_error_literal (error, PS_ERROR, PS_ERROR_UNSUPPORTED,
                       ps_message_get_text (layer->layer->unsupported));

  return FALSE;
}

static void
warn_of_note (PsCli *cli, const char *note)
{
  if (!ps_cli_has (cli, "json")
      && (cli->current != NULL || g_hash_table_add (cli->notes, g_strdup (note))))
    ps_cli_warn (cli, _ ("Note: %s"), note);
}

static void
warn_of_notes (PsCli *cli, const PsMessages *notes)
{
  for (guint i = 0; i < notes->len; i++)
    warn_of_note (cli, ps_message_get_text (notes->items[i]));
}

static void
warn_of_layer_notes (PsCli *cli, const PsLayer *layer)
{
  warn_of_notes (cli, &layer->notes);
  for (guint i = 0; i < layer->n_logged; i++)
    {
      g_autofree char *note = ps_describe_logged_plan (&layer->logged[i], layer->problem.n_dims);

      warn_of_note (cli, note);
    }
}

static gboolean
visit (PsCli *cli, const PsCliLayer *layer, PsCliLayerFunc func, gpointer user_data, GError **error)
{
  cli->current = layer;
  warn_of_layer_notes (cli, layer->layer);

  gboolean is_done = func (cli, layer, user_data, error);

  cli->current = NULL;

  return is_done;
}

gboolean
ps_cli_each_layer (PsCli *cli, PsCliLayerFunc func, gpointer user_data, GError **error)
{
  PsSpan picked;
  const PsLayers *layers = ps_cli_get_layers (cli, &picked, error);

  if (layers == NULL || !check_not_empty (layers, error))
    return FALSE;

  gboolean is_only = ps_span_length (picked) == 1;

  if (!is_only || ps_layers_get (layers, (guint) picked.begin)->unsupported == NULL)
    warn_of_notes (cli, &layers->notes);

  for (guint i = (guint) picked.begin; i < picked.end; i++)
    {
      g_autoptr (GError) fault = NULL;
      PsCliLayer layer;

      if (!is_only)
        ps_cli_progress (cli, _ ("Layers"), (double) i / (double) picked.end);

      gboolean is_done = get_supported (layers, i, is_only, &layer, &fault)
                         && visit (cli, &layer, func, user_data, &fault);

      ps_cli_flush (cli);
      if (g_cancellable_set_error_if_cancelled (cli->cancellable, error))
        return FALSE;
      if (is_done)
        continue;

      if (is_only && layer.layer->unsupported == NULL)
        {
          g_propagate_error (error, g_steal_pointer (&fault));
          return FALSE;
        }
      ps_cli_refuse_layer (cli, layers, i, fault->message);
    }

  return TRUE;
}

static gboolean
get_source (PsCli *cli, const PsSourceArgs *args, const char *other_layer, PsCliSource *source,
            GError **error)
{
  const PsLayers *layers = load (cli, args, other_layer, &source->picked, error);

  source->layers = layers;
  source->is_whole =
      layers != NULL && args->layer == NULL && other_layer == NULL && ps_layers_is_list (layers);

  return layers != NULL;
}

gboolean
ps_cli_get_only_layer (PsCli *cli, const PsCliSource *source, PsCliLayer *layer, GError **error)
{
  const PsLayers *layers = source->layers;
  const PsSpan picked = source->picked;

  if (!check_not_empty (layers, error))
    return FALSE;

  if (ps_span_length (picked) > 1)
    {
      g_set_error (
          error, PS_ERROR, PS_ERROR_VALUE,
          ngettext (
              "There is %u layer. Pick it with --layer; “poolscope-cli layers” lists it.",
              "There are %u layers. Pick one with --layer; “poolscope-cli layers” lists them.",
              layers->layers->len),
          layers->layers->len);
      prefix_with_file (layers, error);
      return FALSE;
    }

  if (!get_supported (layers, (guint) picked.begin, TRUE, layer, error))
    {
      prefix_with_layer (layers, layer->index, error);
      return FALSE;
    }

  warn_of_notes (cli, &layers->notes);
  warn_of_layer_notes (cli, layer->layer);

  return TRUE;
}

gboolean
ps_cli_get_source (PsCli *cli, guint which, PsCliSource *source, GError **error)
{
  g_assert (which < cli->command->n_sources);

  const PsSourceArgs *other = cli->sources[1 - which];

  if (other != NULL && !share_pipe (cli, cli->sources[0], cli->sources[1], error))
    return FALSE;

  return get_source (cli, cli->sources[which], other != NULL ? other->layer : NULL, source, error);
}

static PsSourceArgs *
parse_source_word (const char *word, GError **error)
{
  g_auto (GStrv) words = NULL;
  gboolean is_file = g_file_test (word, G_FILE_TEST_EXISTS);

  if (!is_file && ps_presets_find (word, NULL) != NULL)
    return ps_source_args_parse ((const char *const[]){ "--preset", word, NULL }, error);
  if (is_file || !g_shell_parse_argv (word, NULL, &words, NULL))
    return ps_source_args_parse ((const char *const[]){ word, NULL }, error);

  return ps_source_args_parse ((const char *const *) words, error);
}

gboolean
ps_cli_get_option_source (PsCli *cli, const char *option, PsCliSource *source, GError **error)
{
  g_autoptr (PsSourceArgs) args = parse_source_word (ps_cli_get (cli, option), error);

  if (args != NULL)
    ps_source_args_offer_dims (args, cli->sources[0]);
  if (args != NULL && get_source (cli, args, cli->sources[0]->layer, source, error))
    return TRUE;

  g_prefix_error (error, "--%s: ", option);

  return FALSE;
}

static gboolean
check_keeps_source (const char *path, const PsSourceArgs *source, GError **error)
{
  return source == NULL
         || (ps_check_keeps_input (path, source->path, error)
             && ps_check_keeps_input (path, source->recipe_path, error));
}

static gboolean
check_keeps_weights (const char *path, const char *model, const PsLayers *layers, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (model != NULL ? model : "");
  GHashTableIter iter;
  gpointer location = NULL;

  g_hash_table_iter_init (&iter, layers->weight_files);
  while (g_hash_table_iter_next (&iter, &location, NULL))
    {
      g_autofree char *weights = g_build_filename (folder, location, NULL);

      if (ps_is_same_file (path, weights))
        {
          g_autofree char *name = g_filename_display_name (path);

          g_set_error (
              error, PS_ERROR, PS_ERROR_VALUE,
              _ ("Writing “%s” would replace the model’s weights. Choose another file name."),
              name);
          return FALSE;
        }
    }

  return TRUE;
}

gboolean
ps_cli_check_update (PsCli *cli, const char *option, GError **error)
{
  const char *path = ps_cli_get (cli, option);
  const char *word = ps_cli_get (cli, "baseline");
  g_autoptr (PsSourceArgs) baseline = word != NULL ? parse_source_word (word, NULL) : NULL;

  return ps_check_keeps_input (path, cli->sources[0]->recipe_path, error)
         && check_keeps_source (path, cli->sources[1], error)
         && check_keeps_source (path, baseline, error);
}

gboolean
ps_cli_check_output (PsCli *cli, const char *option, const char *const *others, GError **error)
{
  const char *path = ps_cli_get (cli, option);

  if (path == NULL)
    return TRUE;

  for (; others != NULL && *others != NULL; others++)
    if (!g_str_equal (*others, option) && ps_cli_has (cli, *others)
        && ps_is_same_file (path, ps_cli_get (cli, *others)))
      {
        g_autofree char *name = ps_text_excerpt (path);

        g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
                     _ ("--%s and --%s both name “%s”, so one tensor would be lost. Choose another "
                        "file name."),
                     option, *others, name);
        return FALSE;
      }

  g_assert (cli->loaded->len > 0);

  return ps_check_keeps_input (path, cli->sources[0]->path, error)
         && check_keeps_weights (path, cli->sources[0]->path, cli->loaded->pdata[0], error)
         && ps_cli_check_update (cli, option, error);
}
