/* `sweep`: plans and times a layer at every combination of values, and prints each point as soon
 * as those before it are done. */

#include "config.h"

#include "app/cli/ps-cli-plans.h"
#include "app/cli/ps-commands.h"
#include "app/document/csv/ps-sweep-csv.h"
#include "app/document/json/ps-sweep-json.h"
#include "engine/ps-error.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  GPtrArray *axes; /* of PsSweepAxis */
  gboolean has_header;

  /* The one that is running. */
  PsCli *cli;
  const PsSweep *sweep;
  const char *layer; /* its name among several, or NULL */
  guint n_printed;
} Sweeps;

static gboolean
add_axis (GPtrArray *axes, const char *text, GError **error)
{
  const char *equals = strchr (text, '=');

  if (equals == NULL)
    {
      g_autofree char *shown = ps_text_excerpt (text);

      g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
                   _ ("--vary is “%s”, which has no values. Write KEY=VALUES, such as "
                      "numChannels=8:256:8 or dType=half,float."),
                   shown);
      return FALSE;
    }

  g_autofree char *key = g_strstrip (g_strndup (text, equals - text));
  PsSweepAxis *axis = ps_sweep_axis_new (key, equals + 1, error);

  if (axis == NULL)
    return FALSE;
  g_ptr_array_add (axes, axis);

  return TRUE;
}

static void
print_point (const Sweeps *sweeps, guint index)
{
  if (ps_cli_has (sweeps->cli, "json"))
    {
      g_autoptr (JsonNode) point = ps_sweep_point_to_json (sweeps->sweep, index, sweeps->layer);

      ps_cli_print_json (sweeps->cli, point);
      return;
    }

  g_autoptr (GString) csv = g_string_new (NULL);

  ps_sweep_csv_append_point (csv, sweeps->sweep, index, sweeps->layer);
  ps_cli_write (sweeps->cli, csv->str);
}

static void
on_points_done (guint n_done, guint n_points, gpointer data)
{
  Sweeps *sweeps = data;

  for (; sweeps->n_printed < n_done; sweeps->n_printed++)
    {
      print_point (sweeps, sweeps->n_printed);
      ps_cli_flush (sweeps->cli);
    }

  ps_cli_progress (sweeps->cli, _ ("Sweeping"), (double) n_done / n_points);
}

static gboolean
sweep_layer (PsCli *cli, const PsCliLayer *layer, gpointer user_data, GError **error)
{
  Sweeps *sweeps = user_data;
  guint32 step = PS_NONE;

  if (!ps_cli_get_step (cli, &layer->layer->problem, &step, error))
    return FALSE;

  g_autoptr (PsSweep) sweep =
      ps_sweep_prepare (&layer->layer->problem, layer->phase, step,
                        (PsSweepAxis *const *) sweeps->axes->pdata, sweeps->axes->len, error);
  g_autofree char *name = *layer->layer->node != '\0' ? g_strdup (layer->layer->node)
                                                      : g_strdup_printf ("%u", layer->index);

  if (sweep == NULL)
    return FALSE;

  if (!sweeps->has_header && !ps_cli_has (cli, "json"))
    {
      g_autoptr (GString) csv = g_string_new (NULL);

      ps_sweep_csv_append_header (csv, sweep, !layer->is_only);
      ps_cli_write (cli, csv->str);
      ps_cli_flush (cli);
    }

  *sweeps = (Sweeps){ sweeps->axes, TRUE, cli, sweep, layer->is_only ? NULL : name };

  return ps_sweep_run (sweep, on_points_done, sweeps, ps_cli_get_cancellable (cli), error);
}

static gboolean
run (PsCli *cli, GError **error)
{
  g_auto (GStrv) varied = ps_cli_dup_all (cli, "vary");
  g_autoptr (GPtrArray) axes = g_ptr_array_new_with_free_func ((GDestroyNotify) ps_sweep_axis_free);
  Sweeps sweeps = { axes };

  if (!ps_cli_has (cli, "vary"))
    {
      g_set_error_literal (error, PS_ERROR, PS_ERROR_VALUE,
                           _ ("There is nothing to sweep. Add --vary KEY=VALUES, such as --vary "
                              "numChannels=8:256:8."));
      return FALSE;
    }

  for (guint i = 0; varied[i] != NULL; i++)
    if (!add_axis (axes, varied[i], error))
      return FALSE;

  return ps_cli_each_layer (cli, sweep_layer, &sweeps, error);
}

static const PsCliOption options[] = {
  { "vary", "KEY=VALUES",
    N_ ("Vary a key of the problem over a list, or a range FIRST:LAST:STEP that includes its end. "
        "Give it once for each key"),
    .takes_pairs = TRUE },
  { "json", NULL, N_ ("Print one line of JSON for each point") },
  { "step", "N", N_ ("Give the route, partition and cycles of step N of the recipe") },
  { NULL },
};

static const PsCliExample examples[] = {
  { "problem.json --vary numChannels=8:256:8",
    N_ ("See where the plan changes with the channels") },
  { "problem.json --vary dType=half,float --vary batchSize=1:16", N_ ("Try every combination") },
  { "problem.json --vary 'inputFieldShape[0]=100:120'", N_ ("Vary one dimension") },
  { "problem.json --vary kernelShape=2x2,3x3,3x5", N_ ("List whole shapes") },
  { NULL },
};

const PsCommand ps_command_sweep = {
  .name = "sweep",
  .usage = "SOURCE --vary KEY=VALUES… [--json]",
  .summary = N_ ("Plan and time a layer over ranges of values, as CSV"),
  .options = options,
  .examples = examples,
  .n_sources = 1,
  .run = run,
};
