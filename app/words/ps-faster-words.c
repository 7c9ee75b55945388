#include "config.h"

#include "app/words/ps-faster-words.h"

#include "app/words/ps-timing-words.h"
#include "engine/ps-untranslated.h"
#include "engine/recipe/ps-recipe-text.h"

#include <glib/gi18n-lib.h>

const char *
ps_name_strategy (PsStrategy strategy)
{
  static const char *const names[PS_N_STRATEGIES] = {
    [PS_STRATEGY_SEPARATE] = NC_ ("strategy", "Separate"),
    [PS_STRATEGY_BLOCKS] = NC_ ("strategy", "Blocks"),
    [PS_STRATEGY_STRIDED_TAPS] = NC_ ("strategy", "Strided taps"),
    [PS_STRATEGY_CASCADE] = NC_ ("strategy", "Cascade"),
    [PS_STRATEGY_ORIENT] = NC_ ("strategy", "Orient"),
    [PS_STRATEGY_WIDEN] = NC_ ("strategy", "Widen"),
    [PS_STRATEGY_OPTIONS] = NC_ ("strategy", "Options"),
    [PS_STRATEGY_RETUNE] = NC_ ("strategy", "Retune"),
    [PS_STRATEGY_FUSE] = NC_ ("strategy", "Fuse"),
  };

  return g_dpgettext2 (GETTEXT_PACKAGE, "strategy", names[strategy]);
}

const char *
ps_name_needs (PsNeeds needs)
{
  static const char *const names[] = { N_ ("An option"), N_ ("Model rewrite"),
                                       N_ ("PopLibs patch") };

  return _ (names[needs]);
}

const char *
ps_purpose_needs (PsNeeds needs)
{
  static const char *const purposes[] = {
    N_ ("Setting one of PopLibs’ options is enough."),
    N_ ("Stock PopLibs runs every step, so rewriting the model is enough."),
    N_ ("PopLibs itself would have to change."),
  };

  return _ (purposes[needs]);
}

PsWord
ps_word_speedup (double speedup)
{
  return ps_word_printf ("%s×", ps_word_decimal (speedup, speedup < 1.995 ? 2 : 1).str);
}

char *
ps_describe_faster_title (const PsFaster *faster)
{
  GString *title = g_string_new (NULL);

  for (PsStrategy strategy = 0; strategy < PS_N_STRATEGIES; strategy++)
    if (ps_strategies_contain (faster->strategies, strategy))
      g_string_append_printf (title, "%s%s", title->len > 0 ? " + " : "",
                              ps_name_strategy (strategy));
  if (title->len == 0)
    g_string_append (title, _ ("The same pool in stock steps"));

  return g_string_free (title, FALSE);
}

static PsSetting
compare_option (gboolean value, gboolean plain)
{
  return !value == !plain ? PS_SETTING_INHERITED : value ? PS_SETTING_ON : PS_SETTING_OFF;
}

char *
ps_describe_faster_recipe (const PsOptimisation *found, const PsFaster *faster)
{
  const PsOptions *options = &faster->problem.options;
  const PsOptions *plain = &found->plain.problem.options;

  if (faster->problem.recipe.n_steps > 0)
    return ps_recipe_to_text (&faster->problem.recipe, "\n");

  PsRecipeStep step = ps_pool_step_from_problem (&faster->problem);

  step.pool.options[PS_OPTION_INTROSPECTIVE_MAPPING] =
      compare_option (options->introspective_mapping, plain->introspective_mapping);
  step.pool.options[PS_OPTION_OPTIMIZE_FOR_SPEED] =
      compare_option (options->optimize_for_speed, plain->optimize_for_speed);
  step.pool.options[PS_OPTION_FLOAT_PARTIALS] =
      compare_option (options->float_partials, plain->float_partials);

  return ps_recipe_step_to_text (&step);
}

/* What the candidate does differently, by the largest change that its figures show. */
static char *
describe_change (const PsFaster *plain, const PsFaster *faster)
{
  const double share = (double) faster->n_taps / (double) MAX (plain->n_taps, 1);
  const gboolean shares_work = ps_strategies_contain (faster->strategies, PS_STRATEGY_STRIDED_TAPS)
                               || ps_strategies_contain (faster->strategies, PS_STRATEGY_CASCADE);

  if (share < 0.9)
    return g_strdup_printf (
        shares_work ? _ (
            "Neighbouring windows share their partial results, so it walks %s of PopLibs’ taps")
                    : _ ("It pools one axis at a time, so it walks %s of PopLibs’ taps"),
        ps_word_percent (share).str);
  if (ps_strategies_contain (faster->strategies, PS_STRATEGY_WIDEN))
    return g_strdup (
        _ ("It pools in float, so no half travels alone and has to be merged into a word"));
  if (faster->n_pools > 1)
    return g_strdup_printf (_ ("It pools each window in parts, which many workers share, so an "
                               "entry’s fixed cost is paid less often on the slowest tile"));
  if (faster->n_exchanges < plain->n_exchanges)
    return g_strdup_printf (
        _ ("It leaves out a copy of the gradient, and so needs %u syncs in place of %u"),
        faster->n_exchanges, plain->n_exchanges);
  if (ps_strategies_contain (faster->strategies, PS_STRATEGY_RETUNE))
    return g_strdup (
        _ ("It takes a partition that the planner’s estimate misjudges or never tries"));
  if (ps_strategies_contain (faster->strategies, PS_STRATEGY_ORIENT))
    return g_strdup (_ ("It lays the worklists’ rows along another axis"));

  return g_strdup (_ ("It places or groups the same work differently"));
}

char *
ps_describe_faster_reason (const PsOptimisation *found, const PsFaster *faster)
{
  const gint64 *before = found->plain.breakdown.parts;
  const gint64 *after = faster->breakdown.parts;
  g_autofree char *change = describe_change (&found->plain, faster);
  PsCause largest = 0;

  for (PsCause cause = 1; cause < PS_N_CAUSES; cause++)
    if (before[cause] - after[cause] > before[largest] - after[largest])
      largest = cause;

  /* Translators: a clause such as "It pools one axis at a time", then a cause of cycles. */
  return g_strdup_printf (_ ("%s; the largest saving is under “%s”."), change,
                          ps_cause_get_label (largest));
}

char *
ps_describe_faster_gain (const PsOptimisation *found, const PsFaster *faster)
{
  const gint64 total = (gint64) (faster->cycles - found->plain.cycles);
  const gint64 vertex = (gint64) (faster->vertex_cycles - found->plain.vertex_cycles);

  return g_strdup_printf (
      _ ("Change in cycles: %s, of which %s are PopLibs’ vertex cycles and %s are modelled."),
      ps_word_change (total).str, ps_word_change (vertex).str, ps_word_change (total - vertex).str);
}

static void
take_sentence (GStrvBuilder *sentences, char *sentence)
{
  g_strv_builder_add (sentences, sentence);
  g_free (sentence);
}

GStrv
ps_describe_faster_caveats (const PsOptimisation *found, const PsFaster *faster)
{
  g_autoptr (GStrvBuilder) sentences = g_strv_builder_new ();

  if (faster->is_fragile)
    g_strv_builder_add (
        sentences, _ ("The gain is gone if the modelled costs are twice what Poolscope assumes."));
  if (ps_strategies_contain (faster->strategies, PS_STRATEGY_WIDEN))
    g_strv_builder_add (sentences, _ ("Pooling in float pays through the modelled cost of lone "
                                      "halves, which only one published total supports."));
  if (faster->output_rounds_differently)
    g_strv_builder_add (sentences,
                        _ ("It adds in another order, so its results round differently."));
  else if (faster->gradient_rounds_differently)
    g_strv_builder_add (
        sentences, _ ("Its output is the same to the bit, but its gradient rounds differently."));
  if (faster->is_forward_only)
    g_strv_builder_add (sentences, _ ("It is for inference only: under PopLibs’ rule for maxima, "
                                      "its gradient would be wrong."));
  if (faster->regroup_cycles > 0)
    take_sentence (sentences, g_strdup_printf (
                                  _ ("It leaves its output in groups of %s channels, where PopLibs "
                                     "has %s. A copy into those would add %s (modelled)."),
                                  ps_word_count (faster->output_group).str,
                                  ps_word_count (found->plain.output_group).str,
                                  ps_word_cycles (faster->regroup_cycles).str));
  if (faster->uncalibrated != 0)
    g_strv_builder_add (sentences, ps_uncalibrated_describe (faster->uncalibrated));

  return g_strv_builder_end (sentences);
}

/* The same splits mean something else on the other view. */
static PsWord
word_partition_beside (const PsPartition *partition, const PsPartition *other, guint n_dims)
{
  const PsWord splits = ps_word_partition (partition, n_dims);

  if (!partition->use_grouped_width == !other->use_grouped_width)
    return splits;

  return ps_word_printf (partition->use_grouped_width ? _ ("%s, wide view") : _ ("%s, narrow view"),
                         splits.str);
}

static void
describe_pins (GStrvBuilder *sentences, const PsPlan *plan, guint index)
{
  const PsRecipeStep *step = &plan->recipe.steps[index];

  for (PsRole role = 0; role < PS_N_ROLES; role++)
    {
      const PsStage *stage =
          ps_pass_find_stage (&plan->passes[ps_role_get_pass (role)], index, role);

      if (stage == NULL || step->pool.pins[role].chans_per_group == 0)
        continue;

      const PsPartition *pinned = &stage->choice.chosen.partition;
      const PsPartition *planned = &stage->choice.planner.partition;

      /* Translators: the second %s is a stage, such as "Gradient"; the others are partitions. */
      take_sentence (
          sentences,
          g_strdup_printf (_ ("Step %u, %s: take the partition “%s” in place of the planner’s "
                              "“%s”. No option of PopLibs sets a partition."),
                           index + 1, ps_name_role (role),
                           word_partition_beside (pinned, planned, step->n_dims).str,
                           word_partition_beside (planned, pinned, step->n_dims).str));
    }
}

GStrv
ps_describe_patches (const PsProblem *problem, PsPhase phase)
{
  static const struct
  {
    PsPatches patch;
    const char *text;
  } changes[] = {
    { PS_PATCH_LOCAL, N_ ("run on the tiles of the step before, with no exchange or sync, and have "
                          "that step compute this one’s halo too.") },
    { PS_PATCH_DILATION,
      N_ ("pass a kernel dilation to the worklists, which PoolParams cannot say.") },
    { PS_PATCH_INCLUDE_PAD,
      N_ ("count the padding in an average’s divisor, which PoolParams cannot say.") },
    { PS_PATCH_DIRECT_GRADIENT, N_ ("fetch the gradient from where it lies, without first copying "
                                    "it into the layout of the output.") },
    { PS_PATCH_REGROUP,
      N_ ("copy the value into a linear layout with that many channels in a group.") },
  };
  g_autoptr (GStrvBuilder) sentences = g_strv_builder_new ();
  g_autoptr (PsPlan) plan = ps_plan_new (problem, phase, NULL, NULL);

  for (guint i = 0; plan != NULL && i < plan->recipe.n_steps; i++)
    {
      const PsPatches patches = ps_recipe_step_get_patches (&plan->recipe.steps[i]);

      for (gsize c = 0; c < G_N_ELEMENTS (changes); c++)
        if ((patches & changes[c].patch) != 0)
          take_sentence (sentences,
                         g_strdup_printf (_ ("Step %u: %s"), i + 1, _ (changes[c].text)));
      if ((patches & PS_PATCH_PIN) != 0)
        describe_pins (sentences, plan, i);
    }

  return g_strv_builder_end (sentences);
}

static const char *
name_total (PsUncalibrated uncalibrated)
{
  return uncalibrated != 0 ? _ ("modelled, uncalibrated") : _ ("modelled");
}

static char *
describe_no_candidate (const PsOptimisation *found)
{
  if (!ps_timing_fits (found->baseline))
    return g_strdup (_ ("PopLibs’ plan does not fit in tile memory, and nothing that was tried is "
                        "faster and fits. Use a smaller batch, or more IPUs."));

  return g_strdup_printf (found->needs == PS_NEEDS_PATCH
                              ? _ ("PopLibs’ plan is the best that was found: %s (%s). "
                                   "Nothing that was tried saves 1%% of that, even with a patch.")
                              : _ ("PopLibs’ plan is the best that was found: %s (%s). "
                                   "Nothing that was tried saves 1%% of that without a patch."),
                          ps_word_cycles (found->plain.cycles).str,
                          name_total (found->plain.uncalibrated));
}

char *
ps_describe_optimisation (const PsOptimisation *found)
{
  const PsFaster *best = ps_optimisation_get_best (found, PS_NEEDS_PATCH);

  if (best == NULL)
    return describe_no_candidate (found);

  g_autofree char *title = ps_describe_faster_title (best);

  /* Translators: "Separate" is 5.1× as fast… (modelled); then a sentence on what that needs. */
  return g_strdup_printf (
      _ ("“%s” is %s as fast as PopLibs’ plan: %s in place of %s (%s). %s"), title,
      ps_word_speedup (ps_optimisation_get_speedup (found, best)).str,
      ps_word_cycles (best->cycles).str, ps_word_count (found->plain.cycles).str,
      name_total (best->uncalibrated | found->plain.uncalibrated), ps_purpose_needs (best->needs));
}

static char *
describe_advised_change (const PsAdvice *advice)
{
  const PsWord value = ps_word_count (advice->value);

  switch (advice->kind)
    {
    case PS_CHANGE_WIDEST_GROUPS:
      return g_strdup_printf (_ ("Have the layers around it use groups of %s channels"), value.str);
    case PS_CHANGE_ROUND_CHANNELS:
      return g_strdup_printf (
          _ ("Use %s channels, in groups of %s"), value.str,
          ps_word_count (ps_problem_chans_per_group (&advice->problem, PS_PASS_FWD)).str);
    case PS_CHANGE_HALF:
      return g_strdup (_ ("Use half in place of float"));
    case PS_CHANGE_TILES:
      return g_strdup_printf (_ ("Give the layer only %s"), ps_word_tiles (advice->value).str);
    case PS_CHANGE_CONVOLUTION:
      return g_strdup (
          _ ("Set optimizeForSpeed, though the cycles of its convolution are only an assumption"));
    default:
      g_assert_not_reached ();
    }
}

char *
ps_describe_advice (const PsOptimisation *found, const PsAdvice *advice)
{
  g_autofree char *change = describe_advised_change (advice);

  return g_strdup_printf (
      _ ("%s: %s in place of %s (%s)."), change, ps_word_cycles (advice->cycles).str,
      ps_word_count (found->plain.cycles).str, name_total (advice->uncalibrated));
}

char *
ps_faster_to_code (const PsOptimisation *found, const PsFaster *faster, PsCodeKind kind)
{
  g_auto (PsUntranslated) english = ps_untranslated_begin ();
  static const char *const passes[] = {
    [PS_PHASE_ALL] = "both passes", [PS_PHASE_FWD] = "forward", [PS_PHASE_BWD] = "backward"
  };
  const char *comment = ps_code_kind_get_comment (kind);

  if (faster == NULL)
    return ps_code_write (
        kind, &found->plain.problem,
        "This is the plain layer: no faster recipe was found that this code can express.");

  g_autoptr (GString) remark = g_string_new (NULL);
  g_auto (GStrv) caveats = ps_describe_faster_caveats (found, faster);
  g_auto (GStrv) patches = ps_describe_patches (&faster->problem, found->baseline->plan->phase);

  g_string_printf (remark, "Modelled, %s, on %s: %s in place of %s. Not a hardware measurement.",
                   passes[found->baseline->plan->phase],
                   ps_arch_get_info (faster->problem.target.arch)->name,
                   ps_word_cycles (faster->cycles).str, ps_word_count (found->plain.cycles).str);
  for (char **caveat = caveats; *caveat != NULL; caveat++)
    g_string_append_printf (remark, "\n%s %s", comment, *caveat);
  for (char **patch = patches; *patch != NULL; patch++)
    g_string_append_printf (remark, "\n%s Needs a patch. %s", comment, *patch);

  return ps_code_write (kind, &faster->problem, remark->str);
}
