/* `sweep`: plans and times a layer at every combination of values, and prints CSV. */

#include "config.h"

#include "app/cli/ps-commands.h"
#include "app/document/csv/ps-sweep-csv.h"
#include "engine/ps-error.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  GPtrArray *axes; /* of PsSweepAxis */
  gboolean has_header;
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
show_progress (guint n_done, guint n_jobs, gpointer cli)
{
  ps_cli_progress (cli, _ ("Sweeping"), (double) n_done / n_jobs);
}

static gboolean
sweep_layer (PsCli *cli, const PsCliLayer *layer, gpointer user_data, GError **error)
{
  Sweeps *sweeps = user_data;
  g_autoptr (PsSweep) sweep = ps_sweep_new (
      &layer->layer->problem, layer->phase, (PsSweepAxis *const *) sweeps->axes->pdata,
      sweeps->axes->len, show_progress, cli, ps_cli_get_cancellable (cli), error);

  if (sweep == NULL)
    return FALSE;

  g_autoptr (GString) csv = g_string_new (NULL);
  g_autofree char *index = g_strdup_printf ("%u", layer->index);
  const char *name = *layer->layer->node != '\0' ? layer->layer->node : index;

  if (!sweeps->has_header)
    ps_sweep_csv_append_header (csv, sweep, !layer->is_only);
  sweeps->has_header = TRUE;
  ps_sweep_csv_append_rows (csv, sweep, layer->is_only ? NULL : name);
  ps_cli_write (cli, csv->str);

  return TRUE;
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
  .usage = "SOURCE --vary KEY=VALUES…",
  .summary = N_ ("Plan and time a layer over ranges of values, as CSV"),
  .options = options,
  .examples = examples,
  .n_sources = 1,
  .run = run,
};
