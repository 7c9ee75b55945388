#include "config.h"

#include "engine/formats/flags/ps-command-line.h"

#include "engine/formats/flags/ps-flags.h"
#include "engine/formats/json/ps-problem-json.h"
#include "engine/formats/layers/ps-layers.h"
#include "engine/ps-error.h"
#include "engine/recipe/ps-recipe-text.h"

#include <glib/gi18n-lib.h>
#include <string.h>

/* Undoes what mail, web pages and other systems do to a command on its way to the clipboard. */
static GStrv
split_words (const char *text, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autoptr (GRegex) continuation = g_regex_new ("\\\\[ \\t\\r]*(\\n(> )?|$)|\\r", 0, 0, NULL);
  g_autofree char *joined = g_regex_replace_literal (continuation, valid, -1, 0, " ", 0, NULL);
  g_autoptr (GString) clean = g_string_new (joined);
  GStrv words = NULL;

  /* In piped JSON a no-break space is part of a name. */
  if (strstr (joined, "{\"") == NULL)
    g_string_replace (clean, "\u00a0", " ", 0);

  /* A root prompt is not a comment. */
  gboolean is_prompt =
      g_str_has_prefix (joined, "# ") && strchr (g_strchomp (joined), '\n') == NULL;

  if (g_shell_parse_argv (clean->str + is_prompt, NULL, &words, NULL))
    return words;

  ps_set_error (error, PS_ERROR_PARSE, N_ ("This is not a whole command line. Close every quote."));

  return NULL;
}

static gboolean
is_program (const char *word)
{
  static const char *const programs[] = { "pooling_layer", "poolscope-cli", "poolscope", NULL };
  const char *slash = strrchr (word, '/');

  return g_strv_contains (programs, slash != NULL ? slash + 1 : word);
}

/* A pipe, a redirection or the like. */
static gboolean
ends_command (const char *word)
{
  return word == NULL || (*word != '\0' && strchr ("|&;<>", *word) != NULL)
         || (g_ascii_isdigit (word[0]) && word[1] == '>');
}

/* "a; b" splits into words as "a;" and "b". */
static void
cut_at_semicolon (GStrv words)
{
  for (; *words != NULL; words++)
    if (g_str_has_suffix (*words, ";") && strlen (*words) > 1)
      {
        (*words)[strlen (*words) - 1] = '\0';
        if (words[1] != NULL)
          {
            g_free (words[1]);
            words[1] = g_strdup (";");
          }
        return;
      }
}

static gboolean
take_flags (const char *const *words, PsFlags *flags, GError **error)
{
  static const char *const harmless[] = { "plan",   "run",        "explain", "-",
                                          "--json", "--vertices", NULL };

  for (guint n_used = 0; !ends_command (*words); words += MAX (n_used, 1))
    {
      if (!ps_flags_take (flags, words, &n_used, error))
        return FALSE;

      if (n_used == 0 && !g_strv_contains (harmless, *words))
        {
          ps_flags_refuse (*words, NULL, error);
          return FALSE;
        }
    }

  return TRUE;
}

/* After the program if one is named, and else at the first flag. */
static guint
find_arguments (GStrv words)
{
  guint start = 0;

  for (guint i = 0; words[i] != NULL; i++)
    if (is_program (words[i]))
      {
        start = i + 1;
        if (words[start] != NULL && !ends_command (words[start]))
          break;
      }

  if (start == 0)
    while (words[start] != NULL && !g_str_has_prefix (words[start], "--"))
      start++;

  return start;
}

gboolean
ps_command_line_parse (const char *text, PsProblem *problem, PsPhase *phase, GError **error)
{
  g_auto (GStrv) words = split_words (text, error);
  g_auto (PsFlags) flags = { 0 };

  if (words == NULL)
    return FALSE;

  guint start = find_arguments (words);
  gboolean is_piped = start >= 3 && g_str_equal (words[start - 2], "|");

  *problem = ps_problem_default ();
  if (is_piped
      && !ps_problem_from_json (words[start - 3], strlen (words[start - 3]), 1, problem, error))
    return FALSE;

  cut_at_semicolon (words + start);
  if (!take_flags ((const char *const *) words + start, &flags, error))
    return FALSE;
  if (flags.has_phase)
    *phase = flags.phase;

  return ps_flags_apply (&flags, problem, error);
}

static void
clear_command (gpointer command)
{
  g_string_free (((PsCommandText *) command)->text, TRUE);
}

/* One with neither flags nor piped JSON, such as "make pooling_layer", gives no layer. */
static void
end_command (GArray *commands, PsCommandText *current)
{
  if (strstr (current->text->str, "--") != NULL || strstr (current->text->str, "{\"") != NULL)
    g_array_append_val (commands, *current);
  else
    clear_command (current);

  current->text = g_string_new (NULL);
}

/* A command begins where one of the programs is named, or where --field is given once more. It goes
 * on over continued lines and lines of flags. Comments, output and other commands are passed over.
 */
GArray *
ps_command_line_split (const char *text)
{
  g_autoptr (GRegex) program =
      g_regex_new ("(^|[\\s/])(pooling_layer|poolscope(-cli)?)(\\s|$)", G_REGEX_RAW, 0, NULL);
  g_autoptr (GRegex) sequel =
      g_regex_new ("(?:;|&&)(?=\\s*\\S*(?:pooling_layer|poolscope-cli)\\s)", G_REGEX_RAW, 0, NULL);
  GArray *commands = g_array_new (FALSE, FALSE, sizeof (PsCommandText));
  PsCommandText current = { g_string_new (NULL) };
  gboolean is_continued = FALSE;
  gsize number = 0;

  g_array_set_clear_func (commands, clear_command);
  for (const char *at = text; *at != '\0' && commands->len <= PS_MAX_LAYERS; at += *at != '\0')
    {
      g_autofree char *line = g_strndup (at, strcspn (at, "\n"));

      at += strlen (line);
      number++;

      g_auto (GStrv) parts = g_regex_split (sequel, g_strstrip (line), 0);

      for (char **part = parts; *part != NULL && (*line != '#' || is_continued); part++)
        {
          const gboolean is_flags =
              g_str_has_prefix (*part, "--") || ps_flags_word_has_long_dash (*part);
          const gboolean has_field = strstr (*part, "--field") != NULL;

          if (!is_continued
              && (is_flags ? has_field && strstr (current.text->str, "--field") != NULL
                           : has_field || g_regex_match (program, *part, 0, NULL)))
            end_command (commands, &current);
          else if (!is_continued && !is_flags)
            continue;

          current.line = current.text->len > 0 ? current.line : number;
          g_string_append_printf (current.text, "%s\n", *part);
          is_continued = g_str_has_suffix (*part, "\\");
        }
    }

  end_command (commands, &current);
  clear_command (&current);

  return commands;
}

static gboolean
flags_can_express (const PsProblem *problem)
{
  for (PsRole role = 0; role < PS_N_ROLES; role++)
    if (problem->pins[role].is_set)
      return FALSE;

  for (PsKey key = PS_KEY_NAME + 1; key < PS_N_KEYS; key++)
    if (key != PS_KEY_ARCH && ps_key_get_info (key).flag == NULL
        && !ps_problem_is_default (problem, key))
      return FALSE;

  return problem->target.arch != PS_ARCH_BOW;
}

static gboolean
needs_flag (const PsProblem *problem, PsKey key)
{
  if (key == PS_KEY_TILES_PER_IPU)
    return problem->target.tiles_per_ipu != ps_arch_get_info (problem->target.arch)->n_tiles;

  return ps_key_get_info (key).flag != NULL
         && (key == PS_KEY_FIELD || !ps_problem_is_default (problem, key));
}

static void
append_flags (GString *command, const PsProblem *problem)
{
  for (PsKey key = 0; key < PS_N_KEYS; key++)
    if (needs_flag (problem, key))
      {
        PsKeyInfo info = ps_key_get_info (key);
        g_autofree char *value = ps_problem_get_text (problem, (PsField){ key, PS_ALL_DIMS });

        g_string_append_printf (command,
                                info.kind == PS_KEY_KIND_SHAPE ? " --%s='{%s}'" : " --%s=%s",
                                info.flag, value);
      }

  if (problem->target.arch == PS_ARCH_IPU1)
    g_string_append (command, " --device-type=IpuModel1");

  if (problem->recipe.n_steps > 0)
    {
      g_autofree char *steps = ps_recipe_to_text (&problem->recipe, "; ");

      g_string_append_printf (command, " --recipe='%s'", steps);
    }
}

static char *
format_command (const PsProblem *problem, PsPhase phase, const char *verb, gboolean keeps_name)
{
  GString *command = g_string_new (NULL);

  if (flags_can_express (problem) && (!keeps_name || problem->name[0] == '\0'))
    {
      g_string_append_printf (command, "poolscope-cli %s", verb);
      append_flags (command, problem);
    }
  else
    {
      g_autoptr (JsonNode) node = ps_problem_to_json (problem, PS_PROBLEM_JSON_SAVED);
      g_autofree char *json = json_to_string (node, FALSE);
      g_autofree char *quoted = g_shell_quote (json);

      /* Some shells' echo would take the backslashes in a name. */
      g_string_append_printf (command, "printf '%%s\\n' %s | poolscope-cli %s -", quoted, verb);
    }

  if (phase != PS_PHASE_ALL)
    g_string_append_printf (command, " --single-phase=%s", ps_phase_to_string (phase));

  return g_string_free (command, FALSE);
}

char *
ps_command_line_format (const PsProblem *problem, PsPhase phase)
{
  return format_command (problem, phase, "plan", FALSE);
}

char *
ps_command_line_format_named (const PsProblem *problem, PsPhase phase, const char *verb)
{
  return format_command (problem, phase, verb, TRUE);
}
