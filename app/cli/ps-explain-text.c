/* Takes a timing and the answers about its stages, and prints why the plan is what it is and where
 * its cycles go. */

#include "config.h"

#include "app/cli/ps-explain-text.h"

#include "app/cli/ps-plan-text.h"
#include "app/words/ps-timing-words.h"
#include "app/words/ps-wording.h"

#include <glib/gi18n-lib.h>

static void
print_heading (PsCli *cli, const char *heading)
{
  ps_cli_print (cli, "\n  %s\n", heading);
}

/* `stage` is NULL for the decisions of a pass. */
static void
print_decisions (PsCli *cli, const PsDecisions *decisions, const PsStage *stage)
{
  PsTable *table = ps_table_new ("llw", stage != NULL ? 4 : 2);

  for (guint i = 0; i < decisions->n_items; i++)
    {
      const PsDecision *decision = &decisions->items[i];

      ps_table_add (table, ps_name_rule (decision->rule));
      ps_table_add (table,
                    decision->applied ? C_ ("a rule applied", "yes") : C_ ("a rule applied", "no"));
      ps_table_take (table, ps_describe_decision (decision));
    }

  ps_print_table (cli, table);
}

static const char *
remark_on (const PsRanked *ranked)
{
  if (ranked->chosen)
    return ranked->planners ? _ ("chosen") : _ ("pinned");
  if (ranked->planners)
    return _ ("planner's pick");

  return ranked->tied ? _ ("tie") : "";
}

static void
print_candidates (PsCli *cli, const PsStageExplanation *explanation)
{
  const PsTrials *trials = explanation->trials;
  PsTable *table = ps_table_new (trials != NULL ? "llrrrrrl" : "llrrrrl", 4);

  print_heading (cli, trials != NULL
                          ? _ ("Candidates (planner estimates; simulated cycles are modelled)")
                          : _ ("Candidates (planner estimates)"));

  ps_table_add (table, _ ("Partition"));
  ps_table_add (table, _ ("View"));
  ps_table_add (table, _ ("Cycles"));
  for (PsTerm term = 0; term < PS_N_TERMS; term++)
    ps_table_add (table, ps_name_term (term));
  ps_table_add_row (table, trials != NULL ? _ ("Simulated") : "", NULL);

  for (guint i = 0; i < explanation->ranking->len; i++)
    {
      const PsRanked *ranked = &g_array_index (explanation->ranking, PsRanked, i);
      const PsPartition *partition = &ranked->candidate.partition;

      ps_table_add (table,
                    ps_word_partition (partition, explanation->stage->view.params.n_dims).str);
      ps_table_add (table, ps_name_view (partition->use_grouped_width));
      ps_table_add (table, ps_word_count (ranked->candidate.cycles).str);
      for (PsTerm term = 0; term < PS_N_TERMS; term++)
        ps_table_add (table, ps_word_count (ps_candidate_get_term (&ranked->candidate, term)).str);
      if (trials != NULL)
        ps_table_add (table, trials->items[i].error != NULL
                                 ? "–"
                                 : ps_word_count (trials->items[i].simulated_cycles).str);
      ps_table_add (table, remark_on (ranked));
    }

  ps_print_table (cli, table);

  if (trials != NULL)
    {
      g_autofree char *verdict = ps_trials_describe (trials);

      ps_print_paragraph (cli, verdict, 4);
    }
}

static void
print_why_not (PsCli *cli, const PsWhyNot *why_not)
{
  g_autofree char *question = g_strdup_printf (
      _ ("Why not %s?"), ps_word_partition (&why_not->candidate.partition, why_not->n_dims).str);
  g_autofree char *answer = ps_describe_why_not (why_not);

  print_heading (cli, question);
  ps_print_paragraph (cli, answer, 4);
}

static void
print_estimate_gap (PsCli *cli, const PsPlan *plan, const PsStage *stage)
{
  const PsEstimateGap gap = ps_estimate_gap (plan, stage);
  PsTable *table = ps_table_new ("lrw", 4);

  print_heading (cli, _ ("From the slowest vertex to the planner's estimate"));
  ps_table_add_row (table, ps_quantity_get_label (PS_QUANTITY_MAX_VERTEX_CYCLES),
                    ps_word_count (gap.vertex_cycles).str, ps_name_figure_kind (PS_FIGURE_VERTEX),
                    NULL);
  for (PsGapPart part = 0; part < PS_N_GAP_PARTS; part++)
    ps_table_add_row (table, ps_gap_part_get_label (part), ps_word_change (gap.parts[part]).str,
                      ps_gap_part_get_definition (part), NULL);
  ps_table_add_row (table, ps_quantity_get_label (PS_QUANTITY_PLANNER_CYCLES),
                    ps_word_count (gap.planner_cycles).str, ps_name_figure_kind (PS_FIGURE_PLANNER),
                    NULL);
  ps_print_table (cli, table);
}

static void
print_stage (PsCli *cli, const PsPlan *plan, const PsStageExplanation *explanation)
{
  const PsStage *stage = explanation->stage;
  g_autofree char *heading = g_strdup_printf (_ ("Stage %s"), ps_role_to_string (stage->role));

  print_heading (cli, heading);
  print_decisions (cli, &stage->decisions, stage);
  print_candidates (cli, explanation);
  if (explanation->has_why_not)
    print_why_not (cli, &explanation->why_not);
  print_estimate_gap (cli, plan, stage);
}

static void
print_breakdown (PsCli *cli, const PsTiming *timing, PsPassId pass)
{
  const PsBreakdown breakdown = ps_breakdown (timing, pass);
  const char *modelled = ps_name_figure_kind (PS_FIGURE_MODELLED);
  const char *uncalibrated = ps_uncalibrated_describe (timing->passes[pass].uncalibrated);
  PsTable *table = ps_table_new ("lrl", 4);

  print_heading (cli, _ ("From the lower bound to the simulated total"));
  ps_table_add_row (table, ps_quantity_get_label (PS_QUANTITY_LOWER_BOUND),
                    ps_word_count (breakdown.lower_bound).str, modelled, NULL);
  for (PsCause cause = 0; cause < PS_N_CAUSES; cause++)
    ps_table_add_row (table, ps_cause_get_label (cause),
                      ps_word_change (breakdown.parts[cause]).str,
                      ps_name_figure_kind (breakdown.kinds[cause]), NULL);
  ps_table_add_row (table, ps_quantity_get_label (PS_QUANTITY_SIMULATED_CYCLES),
                    ps_word_count (breakdown.total).str, modelled, NULL);
  ps_print_table (cli, table);

  if (uncalibrated != NULL)
    ps_print_paragraph (cli, uncalibrated, 4);
}

void
ps_print_explanation (PsCli *cli, const PsTiming *timing, const PsStageExplanation *stages,
                      guint n_stages, gboolean is_one_stage)
{
  const PsPlan *plan = timing->plan;

  ps_print_problem (cli, plan);

  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    {
      const PsPass *pass = &plan->passes[id];

      if (!pass->requested || (is_one_stage && id != ps_role_get_pass (stages[0].stage->role)))
        continue;

      ps_print_pass_heading (cli, pass);
      print_decisions (cli, &pass->routes->decisions, NULL);

      for (guint s = 0; s < pass->n_stages; s++)
        for (guint i = 0; i < n_stages; i++)
          if (stages[i].stage == &pass->stages[s])
            print_stage (cli, plan, &stages[i]);

      print_breakdown (cli, timing, id);
    }
}
