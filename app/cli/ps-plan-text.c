/* Takes a timing and prints it as tables, in which every cycle figure has its kind beside it. */

#include "config.h"

#include "app/cli/ps-plan-text.h"

#include "app/words/ps-diagnostic-words.h"
#include "app/words/ps-timing-words.h"
#include "app/words/ps-wording.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>

void
ps_print_table (PsCli *cli, PsTable *table)
{
  g_autofree char *text = ps_table_to_string (table);

  ps_cli_write (cli, text);
  ps_table_free (table);
}

void
ps_print_paragraph (PsCli *cli, const char *text, guint indent)
{
  PsTable *table = ps_table_new ("w", indent);

  ps_table_add (table, text);
  ps_print_table (cli, table);
}

static void
append_size (GString *list, gint64 size)
{
  g_string_append_printf (list, "%s%s", list->len > 0 ? "×" : "", ps_word_integer (size).str);
}

/* What the one-line summary leaves out, unless it is the default. */
static void
print_window (PsCli *cli, const PsProblem *problem)
{
  g_autoptr (GString) lower = g_string_new (NULL);
  g_autoptr (GString) upper = g_string_new (NULL);
  g_autoptr (GString) dilation = g_string_new (NULL);
  gboolean is_padded = FALSE;
  gboolean is_dilated = FALSE;

  for (guint d = 0; d < problem->n_dims; d++)
    {
      append_size (lower, problem->axes[d].pad_lower);
      append_size (upper, problem->axes[d].pad_upper);
      append_size (dilation, (gint64) problem->axes[d].dilation);
      is_padded |= problem->axes[d].pad_lower != 0 || problem->axes[d].pad_upper != 0;
      is_dilated |= problem->axes[d].dilation > 1;
    }

  if (is_padded)
    ps_cli_print (cli, _ ("Padding %s before and %s after. "), lower->str, upper->str);
  if (is_dilated)
    ps_cli_print (cli, _ ("Dilation %s. "), dilation->str);
  if (problem->ceil_mode)
    ps_cli_write (cli, _ ("Ceil mode. "));
}

void
ps_print_problem (PsCli *cli, const PsPlan *plan)
{
  const PsTarget *target = &plan->problem.target;
  const char *arch = ps_arch_get_info (target->arch)->name;
  const PsWord output = ps_word_shape (&plan->output_shape);
  const PsWord tiles = ps_word_tiles (ps_target_count_tiles (target));
  g_autofree char *name = ps_text_printable (plan->problem.name);

  if (*name != '\0')
    ps_cli_print (cli, "%s\n", name);
  ps_cli_print (cli, "%s\n", ps_word_problem (&plan->problem).str);
  print_window (cli, &plan->problem);

  if (target->n_ipus == 1)
    ps_cli_print (cli, _ ("Output %s. Target %s, %s.\n"), output.str, arch, tiles.str);
  else
    ps_cli_print (cli, _ ("Output %s. Target %u × %s, %s.\n"), output.str, target->n_ipus, arch,
                  tiles.str);
}

void
ps_print_pass_heading (PsCli *cli, const PsPass *pass)
{
  ps_cli_print (cli, "\n%s: %s\n", ps_name_pass (pass->id), ps_name_method (pass->method));
}

static gboolean
weighed_convolution (const PsDecision *decision)
{
  return decision->n_conditions > 0
         && decision->conditions[decision->n_conditions - 1].id == PS_CONDITION_CONVOLUTION_CHEAPER;
}

static void
add_applied_rules (PsTable *table, const PsDecisions *decisions)
{
  for (guint i = 0; i < decisions->n_items; i++)
    if (decisions->items[i].applied || weighed_convolution (&decisions->items[i]))
      {
        ps_table_add (table, ps_name_rule (decisions->items[i].rule));
        ps_table_take (table, ps_describe_decision (&decisions->items[i]));
      }
}

static void
add_stage (PsTable *table, const PsPass *pass, const PsStage *stage)
{
  const PsChoice *choice = &stage->choice;
  const PsWord partition = ps_word_partition (&choice->chosen.partition, stage->view.params.n_dims);

  if (pass->n_stages > 1)
    {
      ps_table_add (table, _ ("Stage"));
      ps_table_addf (table, _ ("%s: %s (planner estimate), slowest vertex %s (vertex cycles)"),
                     ps_name_role (stage->role), ps_word_count (choice->chosen.cycles).str,
                     ps_word_count (stage->max_vertex_cycles).str);
    }

  add_applied_rules (table, &stage->decisions);
  ps_table_add (table, _ ("Partition"));

  if (choice->pinned)
    ps_table_addf (table, _ ("%s (pinned)"), partition.str);
  else if (choice->n_optimal > 1)
    ps_table_addf (table, _ ("%s (one of %s that tie)"), partition.str,
                   ps_word_count (choice->n_optimal).str);
  else
    ps_table_add (table, partition.str);
}

static void
print_figures (PsCli *cli, const PsTiming *timing, const PsPass *pass)
{
  const char *uncalibrated = ps_uncalibrated_describe (timing->passes[pass->id].uncalibrated);
  PsTable *table = ps_table_new ("lrl", 2);

  for (PsQuantity quantity = 0; quantity < PS_N_QUANTITIES; quantity++)
    {
      if (pass->n_stages == 0 && ps_quantity_needs_stage (quantity))
        continue;

      ps_table_add (table, ps_quantity_get_label (quantity));
      ps_table_take (table, ps_quantity_format (
                                quantity, ps_timing_get_quantity (timing, pass->id, quantity)));
      ps_table_take (table, ps_quantity_remark (timing, pass->id, quantity));
    }

  ps_print_table (cli, table);
  if (uncalibrated != NULL)
    ps_print_paragraph (cli, uncalibrated, 2);
}

static void
print_vertices (PsCli *cli, const PsProgram *program, const PsStage *stage)
{
  const PsRange vertices = program->steps[stage->compute_step].vertices;
  PsTable *table = ps_table_new ("rlrrrrrr", 2);

  ps_table_add_row (table, _ ("Tile"), _ ("Codelet"), ps_name_figure_kind (PS_FIGURE_VERTEX),
                    _ ("Rows"), _ ("Entries"), "initInfo", "inSliceSize", "outSliceSize", NULL);

  for (guint32 v = 0; v < vertices.count; v++)
    {
      const PsVertex *vertex = &program->vertices[vertices.first + v];
      const PsVertexState *state = vertex->state;
      PsWorkerLoad load = { 0 };

      for (guint w = 0; w < PS_N_WORKERS; w++)
        {
          load.n_rows += state->workers[w].n_rows;
          load.n_entries += state->workers[w].n_entries;
        }

      ps_table_addf (table, "%u", vertex->tile);
      ps_table_add_row (table, ps_codelet_to_string (vertex->codelet),
                        ps_word_count (vertex->cycles).str, ps_word_count (load.n_rows).str,
                        ps_word_count (load.n_entries).str, ps_word_count (state->init_info).str,
                        ps_word_count (state->in_slice_size).str,
                        ps_word_count (state->out_slice_size).str, NULL);
    }

  ps_cli_write (cli, "\n");
  ps_print_table (cli, table);
}

static void
print_pass (PsCli *cli, const PsTiming *timing, const PsPass *pass, gboolean with_vertices)
{
  PsTable *lowering = ps_table_new ("lw", 2);

  ps_print_pass_heading (cli, pass);
  add_applied_rules (lowering, &pass->routes->decisions);
  for (guint s = 0; s < pass->n_stages; s++)
    add_stage (lowering, pass, &pass->stages[s]);
  ps_print_table (cli, lowering);

  ps_cli_write (cli, "\n");
  print_figures (cli, timing, pass);

  for (guint s = 0; s < pass->n_stages && with_vertices; s++)
    print_vertices (cli, &timing->plan->program, &pass->stages[s]);
}

void
ps_print_plan (PsCli *cli, const PsTiming *timing, gboolean with_vertices)
{
  const PsPlan *plan = timing->plan;

  ps_print_problem (cli, plan);

  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    if (plan->passes[id].requested)
      print_pass (cli, timing, &plan->passes[id], with_vertices);

  ps_cli_write (cli, "\n");
  if (plan->phase == PS_PHASE_ALL)
    ps_cli_print (cli, _ ("Both passes: %s, modelled. "), ps_word_cycles (timing->cycles).str);
  ps_cli_print (cli, "%s\n", _ ("No figure is a hardware measurement."));
}

void
ps_print_diagnostics (PsCli *cli, const PsTiming *timing, const PsVerdict *verdicts)
{
  g_autoptr (GArray) diagnostics = ps_diagnostics_new (timing, verdicts);

  for (guint i = 0; i < diagnostics->len; i++)
    {
      const PsDiagnostic *diagnostic = &g_array_index (diagnostics, PsDiagnostic, i);
      g_auto (PsDiagnosticWords) words = ps_diagnostic_describe (diagnostic);
      g_autofree char *message = ps_diagnostic_to_message (diagnostic);

      ps_cli_print (cli, "\n%s: %s [%s]\n",
                    ps_severity_get_label (ps_diagnostic_get_severity (diagnostic)), words.title,
                    ps_diagnostic_get_code (diagnostic));
      ps_print_paragraph (cli, message, 2);
    }
}

void
ps_print_layer_end (PsCli *cli, const PsCliLayer *layer)
{
  if (!layer->is_only)
    ps_cli_write (cli, "\n\n");
}
