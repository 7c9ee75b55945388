/* `program`: the listing of each pass, from the layer's loop nest down to one tile. */

#include "config.h"

#include "app/cli/ps-commands.h"
#include "app/cli/ps-tile-option.h"
#include "app/document/json/ps-tile-json.h"
#include "app/document/ps-plan-sections.h"
#include "app/document/ps-tile-sections.h"

#include <glib/gi18n-lib.h>

static gboolean
list_layer (PsCli *cli, const PsCliLayer *layer, gpointer user_data, GError **error)
{
  g_autoptr (PsTiming) timing = ps_timing_new_for_problem (&layer->layer->problem, layer->phase,
                                                           ps_cli_get_cancellable (cli), error);
  const PsLevel last = ps_cli_has (cli, "tile") ? PS_LEVEL_CODELETS : PS_LEVEL_STEPS;
  guint32 tiles[PS_N_PASSES];

  if (timing == NULL || !ps_cli_get_tiles (cli, timing, PS_NONE, tiles, error))
    return FALSE;

  if (ps_cli_has (cli, "json"))
    {
      g_autoptr (JsonNode) result = ps_program_to_json (timing, tiles);

      ps_cli_print_json (cli, result);
      return TRUE;
    }

  g_autoptr (PsDocument) document = ps_cli_document_new (cli);

  ps_document_add_problem (document, timing, PS_NONE);
  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    if (timing->plan->passes[pass].requested)
      {
        ps_document_add_pass_heading (document, timing->plan, &timing->plan->passes[pass]);
        ps_document_add_listings (document, timing, pass, PS_LEVEL_PROBLEM, last, tiles[pass],
                                  G_MAXUINT);
      }

  return TRUE;
}

static gboolean
run (PsCli *cli, GError **error)
{
  return ps_cli_each_layer (cli, list_layer, NULL, error);
}

static const PsCliOption options[] = {
  { "json", NULL, N_ ("Print one line of JSON for each layer") },
  { "tile", "N", N_ ("Add the transfers, worklists and codelets of tile N, or of the “slowest”") },
  { NULL },
};

static const PsCliExample examples[] = {
  { "--preset resnet50-stem --single-phase fwd", N_ ("Follow a layer down to its program") },
  { "problem.json --tile slowest", N_ ("See all that the slowest tile does") },
  { NULL },
};

const PsCommand ps_command_program = {
  .name = "program",
  .usage = "SOURCE [--tile N] [--json]",
  .summary = N_ ("List the loop nest, recipe, stages and steps, and one tile’s work"),
  .options = options,
  .examples = examples,
  .n_sources = 1,
  .run = run,
};
