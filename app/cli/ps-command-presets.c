/* `presets`: the built-in layers, or those that match some words. */

#include "config.h"

#include "app/cli/ps-commands.h"
#include "app/sources/ps-presets.h"
#include "app/words/ps-wording.h"
#include "engine/formats/json/ps-problem-json.h"
#include "engine/ps-untranslated.h"

#include <glib/gi18n-lib.h>

static void
print_json (PsCli *cli, const PsPreset *preset)
{
  g_auto (PsUntranslated) english = ps_untranslated_begin ();
  PsProblem problem = ps_preset_get_problem (preset);
  g_autoptr (JsonObject) object = json_object_new ();

  json_object_set_string_member (object, "preset", ps_preset_get_id (preset));
  json_object_set_string_member (object, "group", ps_preset_get_group (preset));
  json_object_set_string_member (object, "description", ps_preset_get_description (preset));
  json_object_set_member (object, "problem", ps_problem_to_json (&problem, PS_PROBLEM_JSON_SAVED));

  g_autoptr (JsonNode) node = json_node_init_object (json_node_alloc (), object);

  ps_cli_print_json (cli, node);
}

static gboolean
run_presets (PsCli *cli, GError **error)
{
  g_autofree char *query = g_strjoinv (" ", (GStrv) ps_cli_get_words (cli));
  g_autoptr (PsTable) table = ps_table_new ("lll", NULL);
  guint n_matches = 0;

  for (guint i = 0; i < ps_presets_count (); i++)
    {
      const PsPreset *preset = ps_presets_get (i);
      PsProblem problem = ps_preset_get_problem (preset);

      if (!ps_preset_matches (preset, query))
        continue;

      n_matches++;
      if (ps_cli_has (cli, "json"))
        print_json (cli, preset);
      else
        ps_table_add_row (table, ps_preset_get_id (preset), problem.name,
                          ps_word_problem (&problem).str, NULL);
    }

  g_autofree char *text = ps_table_to_text (table, 0);

  ps_cli_write (cli, text);
  if (n_matches == 0)
    ps_cli_warn (cli, _ ("No preset matches “%s”."), query);

  return TRUE;
}

const PsCommand ps_command_presets = {
  .name = "presets",
  .usage = "[WORD…] [--json]",
  .summary = N_ ("List the built-in layers, or search them"),
  .options =
      (const PsCliOption[]){
          { "json", NULL, N_ ("Print one line of JSON for each, which other commands can read") },
          { NULL },
      },
  .examples =
      (const PsCliExample[]){
          { "", N_ ("List them all") },
          { "avg 7x7", N_ ("Find those that match every word") },
          { NULL },
      },
  .run = run_presets,
};
