/* Words each kind of change through the words for the records that it points to. */

#include "config.h"

#include "app/words/ps-compare-words.h"

#include "app/words/ps-plan-words.h"
#include "engine/recipe/ps-proof.h"

#include <glib/gi18n-lib.h>
#include <math.h>

char *
ps_key_change_describe (const PsKeyChange *change)
{
  return g_strdup_printf ("%s: %s → %s", change->key, change->before, change->after);
}

static PsWord
word_place (const PsPlanChange *change)
{
  const PsStage *stage = change->after.stage != NULL ? change->after.stage : change->before.stage;

  return ps_word_in_step (change->step, stage != NULL ? ps_name_role (stage->role)
                                                      : ps_name_pass (change->after.pass->id));
}

static char *
describe_side_condition (const PsChangeSide *side)
{
  return ps_describe_condition (side->condition, side->decision->before.n_dims);
}

static char *
describe_rule (const PsPlanChange *change)
{
  const PsChangeSide *after = &change->after;
  const PsWord place = word_place (change);

  if (after->decision != NULL && after->decision->applied)
    return g_strdup_printf (_ ("%s: “%s” now applies."), place.str,
                            ps_name_rule (after->decision->rule));

  const char *rule = ps_name_rule (change->before.decision->rule);

  if (after->decision == NULL || after->condition == NULL)
    return g_strdup_printf (_ ("%s: “%s” no longer applies."), place.str, rule);

  g_autofree char *reason = describe_side_condition (after);

  /* Translators: a pass or stage, a rule, and a clause such as "height 113 is not a multiple of
   * stride 2". */
  return g_strdup_printf (_ ("%s: “%s” no longer applies: %s."), place.str, rule, reason);
}

static char *
describe_condition (const PsPlanChange *change)
{
  g_autofree char *before = describe_side_condition (&change->before);
  g_autofree char *after = describe_side_condition (&change->after);

  /* Translators: a pass or stage, a rule, and two clauses such as "height 113 is not a multiple of
   * stride 2". */
  return g_strdup_printf (_ ("%s: “%s” has the same outcome. Before: %s. Now: %s."),
                          word_place (change).str, ps_name_rule (change->after.decision->rule),
                          before, after);
}

static PsWord
word_stage_partition (const PsStage *stage)
{
  return ps_word_partition (&stage->choice.chosen.partition, stage->view.params.n_dims);
}

static char *
describe_partition (const PsPlanChange *change)
{
  const PsWord before = word_stage_partition (change->before.stage);
  const PsWord after = word_stage_partition (change->after.stage);

  if (g_str_equal (before.str, after.str))
    return g_strdup_printf (change->after.stage->choice.chosen.partition.use_grouped_width
                                ? _ ("%s: the same partition is now of the wide view.")
                                : _ ("%s: the same partition is now of the narrow view."),
                            word_place (change).str);

  return g_strdup_printf (_ ("%s: the partition is now %s (was %s)."), word_place (change).str,
                          after.str, before.str);
}

char *
ps_plan_change_describe (const PsPlanChange *change)
{
  switch (change->kind)
    {
    case PS_CHANGE_POOLS:
      return g_strdup_printf (
          g_dngettext (GETTEXT_PACKAGE, "%s: there is now %u pool (was %u).",
                       "%s: there are now %u pools (was %u).", change->after.pass->n_routes),
          word_place (change).str, change->after.pass->n_routes, change->before.pass->n_routes);
    case PS_CHANGE_METHOD:
      return g_strdup_printf (_ ("%s: the route is now “%s” (was “%s”)."), word_place (change).str,
                              ps_name_method (change->after.route->method),
                              ps_name_method (change->before.route->method));
    case PS_CHANGE_STAGE:
      return g_strdup_printf (change->after.stage != NULL ? _ ("The stage “%s” is new.")
                                                          : _ ("The stage “%s” is gone."),
                              word_place (change).str);
    case PS_CHANGE_RULE:
      return describe_rule (change);
    case PS_CHANGE_PARTITION:
      return describe_partition (change);
    case PS_CHANGE_CONDITION:
      return describe_condition (change);
    }

  g_return_val_if_reached (NULL);
}

char *
ps_describe_changed_rules (guint32 rules)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (PsRule rule = 0; rule < PS_N_RULES; rule++)
    if (rules & (1U << rule))
      g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "", ps_name_rule (rule));

  /* Translators: a list of the names of rules. */
  return rules != 0 ? g_strdup_printf (_ ("Rules that switch on or off: %s."), names->str) : NULL;
}

char *
ps_figure_change_format (PsFigureChange change)
{
  const double percent = ps_figure_change_percent (change);

  if (change.before == change.after)
    return g_strdup (_ ("no change"));
  /* A percentage would be infinite, or read as zero. */
  if (isinf (percent) || fabs (percent) < 0.05)
    return g_strdup (ps_word_change ((gint64) (change.after - change.before)).str);

  /* Translators: a sign and a number of percent. */
  return g_strdup_printf (_ ("%s%s%%"), percent > 0 ? "+" : "−",
                          ps_word_decimal (fabs (percent), 1).str);
}

char *
ps_describe_cycle_change (PsFigureChange cycles)
{
  g_autofree char *growth = ps_figure_change_format (cycles);

  if (cycles.before == cycles.after)
    return g_strdup_printf (_ ("Simulated cycles stay at %s."), ps_word_count (cycles.after).str);

  return g_strdup_printf (_ ("Simulated cycles go from %s to %s (%s)."),
                          ps_word_count (cycles.before).str, ps_word_count (cycles.after).str,
                          growth);
}

char *
ps_comparison_summarise (const PsComparison *comparison)
{
  const PsPlanChange *change = ps_comparison_get_main_change (comparison);
  g_autofree char *what = change != NULL ? ps_plan_change_describe (change)
                                         : g_strdup (_ ("No rule or partition changed."));
  g_autofree char *cost = ps_describe_cycle_change (comparison->cycles);

  return g_strjoin (" ", what, cost, NULL);
}

char *
ps_comparison_conclude (const PsComparison *comparison)
{
  const PsPlan *before = comparison->before->plan;
  const PsPlan *after = comparison->after->plan;
  g_autofree char *summary = ps_comparison_summarise (comparison);
  const char *doubt = NULL;
  PsPassId pass;

  if (ps_proof_refutes (&after->problem, after->phase, &pass))
    doubt = _ ("The new recipe does not compute its layer.");
  else if (ps_proof_refutes (&before->problem, before->phase, &pass))
    doubt = _ ("The old recipe did not compute its layer.");

  return g_strjoin (" ", summary, doubt, NULL);
}
