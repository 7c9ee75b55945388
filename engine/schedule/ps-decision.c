#include "engine/schedule/ps-decision.h"

PsDecision *
ps_decisions_add (PsDecisions *decisions, PsRule rule, const PsShape *shape)
{
  g_assert (decisions->n_items < PS_MAX_DECISIONS);

  PsDecision *decision = &decisions->items[decisions->n_items++];

  *decision = (PsDecision){ .rule = rule, .before = *shape, .after = *shape };
  return decision;
}

const PsDecision *
ps_decisions_find (const PsDecisions *decisions, PsRule rule)
{
  for (guint i = 0; i < decisions->n_items; i++)
    if (decisions->items[i].rule == rule)
      return &decisions->items[i];

  return NULL;
}

gboolean
ps_decision_check (PsDecision *decision, PsConditionId id, gint dim, gint64 a, gint64 b,
                   gboolean holds)
{
  g_assert (decision->n_conditions < PS_MAX_CONDITIONS);

  decision->conditions[decision->n_conditions++] = (PsCondition){ id, holds, dim, a, b };
  return holds;
}

const char *
ps_rule_to_string (PsRule rule)
{
  static const char *const names[PS_N_RULES] = {
    [PS_RULE_WHOLE_FIELD] = "whole-field",
    [PS_RULE_FLOAT_PARTIALS] = "float-partials",
    [PS_RULE_SCALED_GRADIENT] = "scaled-gradient",
    [PS_RULE_CONVOLUTION] = "convolution",
    [PS_RULE_GATHER_BATCH] = "gather-batch",
    [PS_RULE_GATHER_ROWS] = "gather-rows",
    [PS_RULE_GATHER_CHANNELS] = "gather-channels",
    [PS_RULE_FLATTEN] = "flatten",
    [PS_RULE_GROUPED_WIDTH] = "grouped-width",
    [PS_RULE_PAD_CHANNELS] = "pad-channels",
    [PS_RULE_ZERO_OUTPUT] = "zero-output",
    [PS_RULE_SELECTIVE_SCALING] = "selective-scaling",
  };

  return names[rule];
}

const char *
ps_condition_id_to_string (PsConditionId id)
{
  static const char *const names[PS_N_CONDITION_IDS] = {
    [PS_CONDITION_KERNEL_COVERS_FIELD] = "kernel-covers-field",
    [PS_CONDITION_NOT_DILATED] = "not-dilated",
    [PS_CONDITION_NO_PADDING] = "no-padding",
    [PS_CONDITION_OPTION_SET] = "option-set",
    [PS_CONDITION_IS_SUM] = "is-sum",
    [PS_CONDITION_IS_HALF] = "is-half",
    [PS_CONDITION_CONVOLUTION_CHEAPER] = "convolution-cheaper",
    [PS_CONDITION_SEVERAL_BATCH_ITEMS] = "several-batch-items",
    [PS_CONDITION_NO_OVERLAP] = "no-overlap",
    [PS_CONDITION_STRIDE_DIVIDES_SIZE] = "stride-divides-size",
    [PS_CONDITION_SEVERAL_DIMS] = "several-dims",
    [PS_CONDITION_ROWS_UNPINNED] = "rows-unpinned",
    [PS_CONDITION_WIDTH_DIVIDES_CHANNELS] = "width-divides-channels",
    [PS_CONDITION_FEWER_CHANNELS_THAN_GRAIN] = "fewer-channels-than-grain",
    [PS_CONDITION_POINTWISE] = "pointwise",
    [PS_CONDITION_HAS_FACTOR] = "has-factor",
    [PS_CONDITION_SAFE_TO_FLATTEN] = "safe-to-flatten",
    [PS_CONDITION_BELOW_PREFERRED] = "below-preferred",
    [PS_CONDITION_WIDE_HAS_CHANNELS] = "wide-has-channels",
    [PS_CONDITION_ENOUGH_TILES] = "enough-tiles",
    [PS_CONDITION_WITHIN_FOUR_THIRDS] = "within-four-thirds",
    [PS_CONDITION_PINNED] = "pinned",
    [PS_CONDITION_PARTIAL_GROUP] = "partial-group",
    [PS_CONDITION_UNCOVERED_OUTPUTS] = "uncovered-outputs",
    [PS_CONDITION_UNEVEN_DIVISORS] = "uneven-divisors",
  };

  return names[id];
}
