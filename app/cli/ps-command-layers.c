/* `layers`: what a model or a log holds. As text, each layer is also planned for its share of the
 * cycles; as JSON it is only listed, and `plan --json` gives the rest. */

#include "config.h"

#include "app/cli/ps-commands.h"
#include "app/document/json/ps-layers-json.h"
#include "app/words/ps-layer-words.h"
#include "app/words/ps-wording.h"
#include "sim/timing/ps-timing.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  guint index;
  const PsLayer *layer;
  char *trouble; /* why it has no plan */
  PsWord method;
  guint64 planner_cycles;
  guint64 cycles;
} Row;

static void
row_clear (gpointer row)
{
  g_free (((Row *) row)->trouble);
}

/* A broadcast only ever follows a reduction, so it goes without saying. */
static PsWord
word_methods (const PsPass *passes)
{
  const PsPass *first = &passes[passes[PS_PASS_FWD].requested ? PS_PASS_FWD : PS_PASS_BWD];
  const PsPass *last = &passes[passes[PS_PASS_BWD].requested ? PS_PASS_BWD : PS_PASS_FWD];

  if (first->method == last->method || last->method == PS_METHOD_BROADCAST)
    return ps_word_printf ("%s", ps_name_method (first->method));

  return ps_word_printf ("%s / %s", ps_name_method (first->method), ps_name_method (last->method));
}

static Row
plan_row (PsCli *cli, const PsLayers *layers, guint index)
{
  Row row = { index, ps_layers_get (layers, index) };
  g_autoptr (GError) error = NULL;
  g_autoptr (PsTiming) timing = NULL;

  if (row.layer->unsupported == NULL)
    timing = ps_timing_new_for_problem (&row.layer->problem, layers->phase,
                                        ps_cli_get_cancellable (cli), &error);

  if (timing == NULL)
    {
      row.trouble = g_strdup (error != NULL ? error->message : row.layer->unsupported);
      return row;
    }

  const PsPass *passes = timing->plan->passes;

  row.cycles = timing->cycles;
  row.method = word_methods (passes);
  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    if (passes[pass].requested)
      row.planner_cycles += ps_pass_planner_cycles (&passes[pass]);

  return row;
}

/* An empty table is left out, with its heading. */
static void
print_section (PsCli *cli, const char *heading, const PsTable *table)
{
  g_autofree char *text = ps_table_to_text (table, 2);

  if (*text != '\0')
    ps_cli_print (cli, "\n%s\n%s", heading, text);
}

static const char *
describe_figures (PsPhase phase)
{
  if (phase == PS_PHASE_FWD)
    return _ (
        "Cycles of the forward pass: PopLibs’ planner estimate, and Poolscope’s modelled total.");
  if (phase == PS_PHASE_BWD)
    return _ (
        "Cycles of the backward pass: PopLibs’ planner estimate, and Poolscope’s modelled total.");

  return _ ("Cycles of both passes: PopLibs’ planner estimate, and Poolscope’s modelled total.");
}

static void
print_rows (PsCli *cli, const GArray *rows, PsPhase phase)
{
  g_autoptr (PsTable) table = ps_table_new ("rlllllrrr", NULL);
  guint64 total = 0;

  for (guint i = 0; i < rows->len; i++)
    total += g_array_index (rows, Row, i).cycles;

  ps_table_add_row (table, "#", _ ("Layer"), _ ("Operator"), _ ("Input"), _ ("Output"), _ ("Route"),
                    _ ("Planner"), _ ("Modelled"), _ ("Share"), NULL);

  for (guint i = 0; i < rows->len; i++)
    {
      const Row *row = &g_array_index (rows, Row, i);

      ps_table_addf (table, "%u", row->index);
      ps_table_add (table, row->layer->node);
      ps_table_add (table, row->layer->op);
      ps_table_take (table, ps_describe_layer_shape (row->layer->input_shape));
      ps_table_take (table, ps_describe_layer_shape (row->layer->output_shape));
      if (row->trouble != NULL)
        ps_table_add_row (table, _ ("Unsupported"), NULL);
      else
        ps_table_add_row (table, row->method.str,
                          row->planner_cycles > 0 ? ps_word_count (row->planner_cycles).str : "–",
                          ps_word_count (row->cycles).str,
                          ps_word_percent ((double) row->cycles / (double) MAX (total, 1)).str,
                          NULL);
    }

  if (rows->len > 1)
    ps_table_add_row (table, "", _ ("Total"), "", "", "", "", "", ps_word_count (total).str, NULL);

  g_autofree char *text = ps_table_to_text (table, 0);

  ps_cli_print (cli, "%s\n%s\n", text, describe_figures (phase));
}

static void
add_logged (PsTable *table, const Row *row)
{
  guint n_dims = row->layer->problem.n_dims;

  for (guint i = 0; i < row->layer->n_logged; i++)
    {
      const PsLoggedPlan *logged = &row->layer->logged[i];

      ps_table_addf (table, "%u", row->index);
      ps_table_add_row (table, ps_role_to_string (logged->role), _ ("logged"),
                        ps_word_count (logged->cycles).str,
                        ps_word_partition (&logged->partition, n_dims).str,
                        ps_name_agreement (logged->agreement), NULL);
      if (logged->agreement != PS_AGREEMENT_UNKNOWN)
        ps_table_add_row (table, "", "", _ ("ours"), ps_word_count (logged->our_cycles).str,
                          ps_word_partition (&logged->our_partition, n_dims).str, NULL);
    }
}

static void
add_note (PsTable *table, const Row *row, const char *note)
{
  if (row != NULL)
    ps_table_addf (table, "%u", row->index);
  else
    ps_table_add (table, "•");

  ps_table_add (table, note);
}

static void
print_details (PsCli *cli, const PsLayers *layers, const GArray *rows)
{
  g_autoptr (PsTable) logged = ps_table_new ("rllrll", NULL);
  g_autoptr (PsTable) troubles = ps_table_new ("rw", NULL);
  g_autoptr (PsTable) skipped = ps_table_new ("llw", NULL);
  g_autoptr (PsTable) notes = ps_table_new ("rw", NULL);

  for (guint i = 0; i < layers->notes->len; i++)
    add_note (notes, NULL, layers->notes->pdata[i]);

  for (guint i = 0; i < rows->len; i++)
    {
      const Row *row = &g_array_index (rows, Row, i);
      g_autofree char *choice = ps_describe_logged_choice (row->layer);

      add_logged (logged, row);
      if (row->trouble != NULL)
        add_note (troubles, row, row->trouble);
      if (choice != NULL)
        add_note (notes, row, choice);
      for (guint n = 0; n < row->layer->notes->len; n++)
        add_note (notes, row, row->layer->notes->pdata[n]);
    }

  for (guint i = 0; i < layers->skipped->len; i++)
    {
      const PsSkippedNode *node = layers->skipped->pdata[i];

      ps_table_add_row (skipped, node->node, node->op, node->reason, NULL);
    }

  print_section (cli, _ ("Logged plans beside ours, in planner cycles"), logged);
  print_section (cli, _ ("Unsupported"), troubles);
  print_section (cli, _ ("Skipped"), skipped);
  print_section (cli, _ ("Notes"), notes);
}

/* A model's unsupported layer is a finding, but a bad line of JSON Lines is bad input. */
static void
refuse_bad_line (PsCli *cli, const PsLayers *layers, guint index, const char *trouble)
{
  if (layers->kind == PS_SOURCE_LINES && trouble != NULL)
    ps_cli_refuse_layer (cli, layers, index, trouble);
}

static void
print_text (PsCli *cli, const PsLayers *layers, PsSpan picked)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (Row));

  g_array_set_clear_func (rows, row_clear);
  for (guint i = (guint) picked.begin; i < picked.end; i++)
    {
      Row row = plan_row (cli, layers, i);

      g_array_append_val (rows, row);
      ps_cli_progress (cli, _ ("Planning"), (double) i / (double) picked.end);
    }

  if (rows->len > 0)
    print_rows (cli, rows, layers->phase);
  else
    ps_cli_print (cli, "%s\n", _ ("There are no pooling layers."));

  print_details (cli, layers, rows);

  for (guint i = 0; i < rows->len; i++)
    refuse_bad_line (cli, layers, (guint) picked.begin + i, g_array_index (rows, Row, i).trouble);
}

static gboolean
run_layers (PsCli *cli, GError **error)
{
  PsSpan picked;
  const PsLayers *layers = ps_cli_get_layers (cli, &picked, error);

  if (layers == NULL)
    return FALSE;

  if (ps_cli_has (cli, "json"))
    {
      g_autoptr (JsonNode) node = ps_layers_to_json (layers, picked);

      ps_cli_print_json (cli, node);
      for (guint i = (guint) picked.begin; i < picked.end; i++)
        refuse_bad_line (cli, layers, i, ps_layers_get (layers, i)->unsupported);
    }
  else
    {
      print_text (cli, layers, picked);
    }

  return TRUE;
}

const PsCommand ps_command_layers = {
  .name = "layers",
  .usage = "SOURCE [--json] [--dim NAME=N]",
  .summary = N_ ("List the pooling layers of a model or a log"),
  .options =
      (const PsCliOption[]){
          { "json", NULL, N_ ("Print one object, with each layer’s problem") },
          { NULL },
      },
  .examples =
      (const PsCliExample[]){
          { "model.onnx --dim batch=4", N_ ("List a model’s layers at batch 4") },
          { "compile.log", N_ ("Set the plans that PopLibs logged beside ours") },
          { NULL },
      },
  .n_sources = 1,
  .run = run_layers,
};
