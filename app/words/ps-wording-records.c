/* Decisions, their conditions and the search's verdicts as sentences. */

#include "config.h"

#include "app/words/ps-wording.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  const char *holds;
  const char *fails;
} Clause;

/* Translators: each is a clause that becomes part of a sentence, so it has no capital or full stop.
 * Keep {dim} (a word such as "height"), {a} and {b} (numbers) as they are. */
static const Clause clauses[PS_N_CONDITION_IDS] = {
  [PS_CONDITION_KERNEL_COVERS_FIELD] = {
    N_("kernel {a} covers {dim} {b}"),
    N_("kernel {a} differs from {dim} {b}"),
  },
  [PS_CONDITION_NOT_DILATED] = {
    N_("the kernel is not dilated along the {dim}"),
    N_("the kernel is dilated by {a} along the {dim}"),
  },
  [PS_CONDITION_NO_PADDING] = {
    N_("the {dim} has no padding"),
    N_("the {dim} is padded by {a} and {b}"),
  },
  [PS_CONDITION_OPTION_SET] = {
    N_("its option is on"),
    N_("its option is off"),
  },
  [PS_CONDITION_IS_SUM] = {
    N_("the pool adds its inputs up"),
    N_("the pool takes a maximum"),
  },
  [PS_CONDITION_IS_HALF] = {
    N_("the data type is half"),
    N_("the data type is already float"),
  },
  [PS_CONDITION_CONVOLUTION_CHEAPER] = {
    N_("the convolution's modelled {a} cycles are below the planner's estimate of {b}"),
    N_("the convolution's modelled {a} cycles are not below the planner's estimate of {b}"),
  },
  [PS_CONDITION_SEVERAL_BATCH_ITEMS] = {
    N_("the batch has {a} items"),
    N_("the batch has only one item"),
  },
  [PS_CONDITION_NO_OVERLAP] = {
    N_("windows do not overlap along the {dim} (stride {a}, kernel {b})"),
    N_("windows overlap along the {dim} (stride {a}, kernel {b})"),
  },
  [PS_CONDITION_STRIDE_DIVIDES_SIZE] = {
    N_("{dim} {a} is a multiple of stride {b}"),
    N_("{dim} {a} is not a multiple of stride {b}"),
  },
  [PS_CONDITION_SEVERAL_DIMS] = {
    N_("the field has {a} dimensions"),
    N_("the field has only one dimension"),
  },
  [PS_CONDITION_ROWS_UNPINNED] = {
    N_("no pin splits the {dim}"),
    N_("a pin splits the {dim} into {a} parts"),
  },
  [PS_CONDITION_WIDTH_DIVIDES_CHANNELS] = {
    N_("the channel count {a} is a multiple of {b}"),
    N_("the channel count {a} is not a multiple of {b}"),
  },
  [PS_CONDITION_FEWER_CHANNELS_THAN_GRAIN] = {
    N_("the channel count {a} does not fill a vector of {b}"),
    N_("the channel count {a} already fills a vector of {b}"),
  },
  [PS_CONDITION_POINTWISE] = {
    N_("the {dim} is not pooled"),
    N_("the {dim} is pooled (kernel {a}, stride {b})"),
  },
  [PS_CONDITION_HAS_FACTOR] = {
    N_("{dim} {a} gives a factor of {b}"),
    N_("{dim} {a} has no useful factor"),
  },
  [PS_CONDITION_SAFE_TO_FLATTEN] = {
    N_("the {dim} has no padding, so a factor of {a} is safe"),
    N_("the {dim} is padded or truncated, so a factor of {a} would give wrong values"),
  },
  [PS_CONDITION_BELOW_PREFERRED] = {
    N_("the cheapest partition's group of {a} is narrower than the preferred {b}"),
    N_("the cheapest partition's group of {a} is already as wide as the preferred {b}"),
  },
  [PS_CONDITION_WIDE_HAS_CHANNELS] = {
    N_("the channel count {a} fills a group of {b}"),
    N_("the channel count {a} cannot fill a group of {b}"),
  },
  [PS_CONDITION_ENOUGH_TILES] = {
    N_("the tile count {a} is at least the {b} vectors of a preferred group"),
    N_("the tile count {a} is below the {b} vectors of a preferred group"),
  },
  [PS_CONDITION_WITHIN_FOUR_THIRDS] = {
    N_("the wide partition's {a} cycles are below 4/3 of the cheapest narrow one's {b}"),
    N_("the wide partition's {a} cycles are not below 4/3 of the cheapest narrow one's {b}"),
  },
  [PS_CONDITION_PINNED] = {
    N_("a pin or “local” picks the wide view"),
    N_("a pin or “local” picks the narrow view"),
  },
  [PS_CONDITION_PARTIAL_GROUP] = {
    N_("the channel count {a} leaves a group of {b} partly empty"),
    N_("the channel count {a} makes whole groups of {b}"),
  },
  [PS_CONDITION_UNCOVERED_OUTPUTS] = {
    N_("no vertex writes {a} of the {b} output positions"),
    N_("a vertex writes every output position"),
  },
  [PS_CONDITION_UNEVEN_DIVISORS] = {
    N_("outputs differ in their number of inputs in {a} of {b} vertices"),
    N_("the outputs of each vertex all have the same number of inputs"),
  },
};

char *
ps_describe_condition (const PsCondition *condition, guint n_dims)
{
  const gboolean holds =
      condition->id == PS_CONDITION_PINNED ? condition->a == 1 : condition->holds;
  GString *text =
      g_string_new (holds ? _ (clauses[condition->id].holds) : _ (clauses[condition->id].fails));

  g_string_replace (text, "{dim}", ps_word_dim (condition->dim, n_dims).str, 0);
  g_string_replace (text, "{a}", ps_word_integer (condition->a).str, 0);
  g_string_replace (text, "{b}", ps_word_integer (condition->b).str, 0);

  return g_string_free (text, FALSE);
}

/* The conditions that came out as `holds`. */
static char *
list_conditions (const PsDecision *decision, gboolean holds)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < decision->n_conditions; i++)
    if (!decision->conditions[i].holds == !holds)
      {
        g_autofree char *clause =
            ps_describe_condition (&decision->conditions[i], decision->before.n_dims);

        g_string_append_printf (text, "%s%s", text->len > 0 ? "; " : "", clause);
      }

  return g_string_free (text, FALSE);
}

char *
ps_describe_decision (const PsDecision *decision)
{
  const PsWord before = ps_word_shape (&decision->before);
  const PsWord after = ps_word_shape (&decision->after);

  if (decision->applied && !g_str_equal (before.str, after.str))
    /* Translators: two tensor shapes. */
    return g_strdup_printf (_ ("Applied: %s becomes %s."), before.str, after.str);

  g_autofree char *reasons = list_conditions (decision, decision->applied);

  if (reasons[0] == '\0')
    return g_strdup (decision->applied ? _ ("Applied.") : _ ("Not applied."));

  /* Translators: %s is a list of clauses. */
  return g_strdup_printf (decision->applied ? _ ("Applied: %s.") : _ ("Not applied: %s."), reasons);
}

static char *
describe_single_search (const PsChoice *choice)
{
  const PsWord group = ps_word_count (choice->narrow.best.partition.chans_per_group);
  const PsWord preferred = ps_word_count (choice->preferred_group);

  if (!choice->narrow_is_below_preferred)
    return g_strdup_printf (_ ("The cheapest partition has groups of %s channels, no narrower than "
                               "the preferred %s, so there is no second search."),
                            group.str, preferred.str);
  if (!choice->wide_has_channels)
    return g_strdup_printf (_ ("There are too few channels for the preferred group of %s, so there "
                               "is no second search."),
                            preferred.str);
  if (!choice->has_tiles)
    return g_strdup_printf (
        _ ("There are fewer tiles than vectors in the preferred group of %s, so "
           "there is no second search."),
        preferred.str);

  return g_strdup_printf (_ ("No partition with the preferred group of %s is legal."),
                          preferred.str);
}

char *
ps_describe_four_thirds (const PsChoice *choice)
{
  if (!ps_choice_weighs_wide (choice) || choice->wide.n_optimal == 0)
    return describe_single_search (choice);

  return g_strdup_printf (
      choice->planner.partition.use_grouped_width
          ? _ ("The first search found %s with groups of %s. Groups of %s cost %s, below the 4/3 "
               "limit of %s, so the planner takes the wider groups.")
          : _ ("The first search found %s with groups of %s. Groups of %s cost %s, not below the "
               "4/3 limit of %s, so the planner keeps the narrower groups."),
      ps_word_cycles (choice->narrow.best.cycles).str,
      ps_word_count (choice->narrow.best.partition.chans_per_group).str,
      ps_word_count (choice->preferred_group).str, ps_word_count (choice->wide.best.cycles).str,
      ps_word_count (choice->wide_limit).str);
}

static char *
describe_loss (const PsWhyNot *why_not)
{
  static const char *const sentences[PS_N_TERMS] = {
    N_ ("It loses most on compute: {own} against {pick}."),
    N_ ("It loses most on exchange: {own} against {pick}."),
    N_ ("It loses most on rearrangement: {own} against {pick}."),
  };
  g_autoptr (GString) loss = g_string_new (_ (sentences[why_not->term]));

  g_string_replace (loss, "{own}",
                    ps_word_count (ps_candidate_get_term (&why_not->candidate, why_not->term)).str,
                    0);
  g_string_replace (loss, "{pick}",
                    ps_word_count (ps_candidate_get_term (&why_not->planner, why_not->term)).str,
                    0);

  /* Translators: the last %s is a whole sentence. */
  return g_strdup_printf (_ ("Its estimate is %s, which is %s more than the planner's pick. %s"),
                          ps_word_cycles (why_not->candidate.cycles).str,
                          ps_word_count (why_not->a).str, loss->str);
}

char *
ps_describe_why_not (const PsWhyNot *why_not)
{
  const PsWord own = ps_word_cycles (why_not->candidate.cycles);
  const PsWord pick = ps_word_count (why_not->planner.cycles);
  const PsWord a = ps_word_count (why_not->a);
  const PsWord b = ps_word_count (why_not->b);

  switch (why_not->verdict)
    {
    case PS_WHY_NOT_CHOSEN:
      return g_strdup_printf (_ ("This is the planner's pick, at an estimated %s."), own.str);
    case PS_WHY_NOT_ILLEGAL:
      {
        g_autoptr (PsMessage) reason = ps_violation_describe (&why_not->violation);

        return g_strdup (ps_message_get_text (reason));
      }
    case PS_WHY_NOT_COSTLIER:
      return describe_loss (why_not);
    case PS_WHY_NOT_TIED:
      return g_strdup_printf (
          _ ("It ties with the planner's pick at %s. The solver tries small "
             "splits first, and keeps the first of the cheapest that it meets."),
          own.str);
    case PS_WHY_NOT_FOUR_THIRDS:
      return g_strdup_printf (_ ("Its estimate is %s, but the 4/3 rule prefers the wider groups, "
                                 "whose %s is below the limit of %s."),
                              own.str, a.str, b.str);
    case PS_WHY_NOT_GROUP_NOT_TRIED:
      return g_strdup_printf (why_not->candidate.partition.use_grouped_width
                                  ? _ ("Its estimate is %s against the pick's %s, but its groups "
                                       "have %s channels, and on the wide view the planner tries "
                                       "only %s.")
                                  : _ ("Its estimate is %s against the pick's %s, but its groups "
                                       "have %s channels, and the planner tries no more than %s "
                                       "here."),
                              own.str, pick.str, a.str, b.str);
    case PS_WHY_NOT_WIDE_NOT_SEARCHED:
      return g_strdup_printf (_ ("Its estimate is %s against the pick's %s, but it is of the wide "
                                 "view, which the planner does not search here."),
                              own.str, pick.str);
    default:
      g_return_val_if_reached (NULL);
    }
}
