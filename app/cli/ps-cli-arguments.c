/* Sorts the words after a command into its own options, and its sources with their flags. */

#include "config.h"

#include "app/cli/ps-cli-private.h"
#include "engine/ps-error.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>
#include <string.h>

typedef struct
{
  PsCli *cli;
  guint current;   /* the source that flags now belong to */
  PsFlags leading; /* those before the first source's name, which hold for both */
  gboolean options_ended;
} Parser;

static const PsCliOption *
find_option (const PsCommand *command, const char *word)
{
  for (const PsCliOption *option = command->options; option != NULL && option->name != NULL;
       option++)
    if (ps_flags_word_is (word, option->name)
        || (option->letter != 0 && word[0] == '-' && word[1] == option->letter && word[2] == '\0'))
      return option;

  return NULL;
}

static gboolean
is_pair (const char *word)
{
  return word != NULL && word[0] != '-' && strchr (word, '=') != NULL
         && !g_file_test (word, G_FILE_TEST_EXISTS);
}

static gboolean
take_option (PsCli *cli, const PsCliOption *option, const char *const *words, guint *n_used,
             GError **error)
{
  PsCliGiven given = { option, "" };

  *n_used = 1;
  if (option->argument != NULL)
    {
      given.value = ps_flags_take_value (words, n_used, error);
      if (given.value == NULL)
        return FALSE;
    }
  else if (strchr (words[0], '=') != NULL)
    {
      g_set_error (error, PS_ERROR, PS_ERROR_VALUE, _ ("--%s takes no value."), option->name);
      return FALSE;
    }

  g_array_append_val (cli->given, given);

  for (; option->takes_pairs && is_pair (words[*n_used]); ++*n_used)
    {
      given.value = words[*n_used];
      g_array_append_val (cli->given, given);
    }

  return TRUE;
}

static gboolean
refuse_option (const PsCommand *command, const char *word, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  if (command->n_sources == 0)
    {
      g_autofree char *excerpt = ps_text_excerpt (word);

      g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
                   _ ("Unknown option “%s”. See “poolscope-cli %s --help”."), excerpt,
                   command->name);
      return FALSE;
    }

  for (const PsCliOption *option = command->options; option != NULL && option->name != NULL;
       option++)
    g_ptr_array_add (names, (gpointer) option->name);
  for (const char *const *name = ps_source_args_options; *name != NULL; name++)
    g_ptr_array_add (names, (gpointer) *name);

  ps_flags_refuse (word, (const char *const *) names->pdata, error);

  return FALSE;
}

static gboolean
is_named (const PsSourceArgs *source)
{
  return source->path != NULL || source->preset != NULL;
}

/* The source that a file's or a preset's name is for. */
static PsSourceArgs *
source_to_name (Parser *parser)
{
  PsSourceArgs **sources = parser->cli->sources;

  /* The second of two sources may be a model with fixed sizes, or no model at all. */
  if (!is_named (sources[0]) && parser->cli->command->n_sources == 2)
    ps_source_args_offer_dims (sources[1], sources[0]);

  if (!is_named (sources[parser->current]))
    ps_flags_merge (&parser->leading, &sources[parser->current]->flags);
  else if (parser->current + 1 < parser->cli->command->n_sources)
    ps_flags_merge (&sources[++parser->current]->flags, &parser->leading);

  return sources[parser->current];
}

static gboolean
take_word (Parser *parser, const char *const *words, guint *n_used, GError **error)
{
  PsCli *cli = parser->cli;
  const PsCliOption *option = find_option (cli->command, words[0]);

  *n_used = 1;
  if (parser->options_ended || ps_source_args_word_is_path (words[0]))
    {
      if (cli->command->n_sources > 0)
        return ps_source_args_set_name (source_to_name (parser), words[0], FALSE, error);

      g_ptr_array_add (cli->words, (gpointer) words[0]);
      return TRUE;
    }

  parser->options_ended = g_str_equal (words[0], "--");
  if (parser->options_ended)
    return TRUE;
  if (option != NULL)
    return take_option (cli, option, words, n_used, error);
  if (cli->command->n_sources == 0)
    return refuse_option (cli->command, words[0], error);

  PsSourceArgs *source = ps_flags_word_is (words[0], "preset") ? source_to_name (parser)
                                                               : cli->sources[parser->current];

  return ps_source_args_take (source, words, n_used, error)
         && (*n_used > 0 || refuse_option (cli->command, words[0], error));
}

/* With one source named, the flags after it make the second. */
static gboolean
complete_pair (Parser *parser, GError **error)
{
  PsSourceArgs *first = parser->cli->sources[0];
  PsSourceArgs *second = parser->cli->sources[1];

  if (parser->current == 0)
    {
      if (!is_named (first) || !(first->pin_logged || ps_flags_change_problem (&first->flags)))
        {
          g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
                       _ ("“%s” needs two sources, or one followed by flags that change it."),
                       parser->cli->command->name);
          return FALSE;
        }

      second->path = g_strdup (first->path);
      second->preset = g_strdup (first->preset);
      second->pin_logged = first->pin_logged;
      first->pin_logged = FALSE;
      g_hash_table_unref (second->dims);
      second->dims = g_hash_table_ref (first->dims);
      ps_flags_merge (&second->flags, &first->flags);
      ps_flags_clear (&first->flags);
      ps_flags_merge (&first->flags, &parser->leading);
    }

  /* Comparing one pass with two would mean nothing. */
  const PsFlags *phase = second->flags.has_phase ? &second->flags : &first->flags;

  first->flags.phase = second->flags.phase = phase->phase;
  first->flags.has_phase = second->flags.has_phase = phase->has_phase;

  return TRUE;
}

static gboolean
parse (Parser *parser, const char *const *words, GError **error)
{
  const PsCommand *command = parser->cli->command;

  for (guint n_used = 0; *words != NULL; words += n_used)
    if (!take_word (parser, words, &n_used, error))
      return FALSE;

  if (command->n_sources == 2)
    return complete_pair (parser, error);

  if (command->n_sources == 1 && ps_source_args_is_empty (parser->cli->sources[0]))
    {
      g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
                   _ ("“%s” needs a source: a file, “-”, --preset NAME, or --field and --channels. "
                      "See “poolscope-cli %s --help”."),
                   command->name, command->name);
      return FALSE;
    }

  return TRUE;
}

gboolean
ps_cli_parse_arguments (PsCli *cli, const char *const *words, GError **error)
{
  Parser parser = { cli };

  for (guint i = 0; i < cli->command->n_sources; i++)
    cli->sources[i] = ps_source_args_new ();

  gboolean is_parsed = parse (&parser, words, error);

  ps_flags_clear (&parser.leading);

  return is_parsed;
}

const char *
ps_cli_get (const PsCli *cli, const char *option)
{
  for (guint i = cli->given->len; i-- > 0;)
    {
      const PsCliGiven *given = &g_array_index (cli->given, PsCliGiven, i);

      if (g_str_equal (given->option->name, option))
        return given->value;
    }

  return NULL;
}

gboolean
ps_cli_has (const PsCli *cli, const char *option)
{
  return ps_cli_get (cli, option) != NULL;
}

GStrv
ps_cli_dup_all (const PsCli *cli, const char *option)
{
  g_autoptr (GStrvBuilder) values = g_strv_builder_new ();

  for (guint i = 0; i < cli->given->len; i++)
    {
      const PsCliGiven *given = &g_array_index (cli->given, PsCliGiven, i);

      if (g_str_equal (given->option->name, option))
        g_strv_builder_add (values, given->value);
    }

  return g_strv_builder_end (values);
}

gboolean
ps_cli_get_number (const PsCli *cli, const char *option, guint64 min, guint64 max, guint64 *value,
                   GError **error)
{
  const char *text = ps_cli_get (cli, option);

  if (text == NULL || g_ascii_string_to_unsigned (text, 10, min, max, value, NULL))
    return TRUE;

  g_autofree char *excerpt = ps_text_excerpt (text);

  g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
               _ ("--%s is “%s”. Use a whole number from %llu to %llu."), option, excerpt,
               (unsigned long long) min, (unsigned long long) max);

  return FALSE;
}

const char *const *
ps_cli_get_words (const PsCli *cli)
{
  return (const char *const *) cli->words->pdata;
}
