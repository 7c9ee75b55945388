/* What the engine's enumerations are called, and what they are for. */

#include "config.h"

#include "app/words/ps-glossary.h"
#include "app/words/ps-wording.h"

#include <glib/gi18n-lib.h>

const char *
ps_name_pool_type (PsPoolType type)
{
  static const char *const names[] = { N_ ("Max"), N_ ("Average"), N_ ("Sum") };

  return _ (names[type]);
}

const char *
ps_name_pass (PsPassId pass)
{
  return pass == PS_PASS_FWD ? _ ("Forward") : _ ("Backward");
}

const char *
ps_name_role (PsRole role)
{
  static const char *const names[PS_N_ROLES] = { N_ ("Pool"), N_ ("Count ties"), N_ ("Gradient") };

  return _ (names[role]);
}

const char *
ps_name_method (PsMethod method)
{
  static const char *const names[] = { N_ ("Pooling"), N_ ("Reduction"), N_ ("Broadcast"),
                                       N_ ("Convolution"), N_ ("Elementwise") };

  return _ (names[method]);
}

const char *
ps_purpose_method (PsMethod method)
{
  static const PsGlossaryId terms[] = {
    [PS_METHOD_REDUCTION] = PS_GLOSSARY_REDUCTION,
    [PS_METHOD_BROADCAST] = PS_GLOSSARY_BROADCAST,
    [PS_METHOD_CONVOLUTION] = PS_GLOSSARY_CONVOLUTION,
  };

  if (method == PS_METHOD_POOLING)
    return _ ("The planner divides the output among tiles, and each runs a pooling vertex over the "
              "inputs that its part needs.");

  if (method == PS_METHOD_ELEMENTWISE)
    return _ ("The recipe has no pool, so each tile works on the elements that it already holds.");

  return ps_glossary_get_definition (terms[method]);
}

static const PsGlossaryId figure_terms[] = {
  [PS_FIGURE_PLANNER] = PS_GLOSSARY_PLANNER_ESTIMATE,
  [PS_FIGURE_VERTEX] = PS_GLOSSARY_VERTEX_CYCLES,
  [PS_FIGURE_MODELLED] = PS_GLOSSARY_SIMULATED_CYCLES,
};

const char *
ps_name_figure_kind (PsFigureKind kind)
{
  return kind == PS_FIGURE_MODELLED ? _ ("Modelled") : ps_glossary_get_term (figure_terms[kind]);
}

const char *
ps_purpose_figure_kind (PsFigureKind kind)
{
  return ps_glossary_get_definition (figure_terms[kind]);
}

typedef struct
{
  const char *name;
  const char *purpose;
} RuleWords;

static const RuleWords rules[PS_N_RULES] = {
  [PS_RULE_WHOLE_FIELD] = {
    N_("Whole field"),
    N_("One window over the whole field needs no sliding. Forward it is a reduction, and the "
       "gradient of a sum or average is a broadcast."),
  },
  [PS_RULE_FLOAT_PARTIALS] = {
    N_("Float partials"),
    N_("A sum of halves is cast to float, added up there and cast back, so that small terms are "
       "not rounded away."),
  },
  [PS_RULE_SCALED_GRADIENT] = {
    N_("Scaled gradient"),
    N_("An extra stage counts the inputs that tie for each maximum, so that they share its "
       "gradient."),
  },
  [PS_RULE_CONVOLUTION] = {
    N_("Pool as convolution"),
    N_("A sum is also a depthwise convolution with constant weights, which is used when its "
       "estimate is lower."),
  },
  [PS_RULE_GATHER_BATCH] = {
    N_("Gather the batch"),
    N_("Batch items are as independent as channels, so they become more channels and help to "
       "fill vectors."),
  },
  [PS_RULE_GATHER_ROWS] = {
    N_("Gather rows"),
    N_("When no two windows share an input, rows of windows are laid end to end. Fewer, longer "
       "rows spend less on loop overhead."),
  },
  [PS_RULE_GATHER_CHANNELS] = {
    N_("Gather channels"),
    N_("When no two windows share an input, all channels beyond one group move to the end of the "
       "row, which can then be cut evenly anywhere."),
  },
  [PS_RULE_FLATTEN] = {
    N_("Flatten"),
    N_("With too few channels to fill a vector, positions along a dimension that is not pooled "
       "stand in as channels."),
  },
  [PS_RULE_GROUPED_WIDTH] = {
    N_("The 4/3 rule"),
    N_("The next layer runs better on wide channel groups, so the planner pays up to a third "
       "more to produce them."),
  },
  [PS_RULE_PAD_CHANNELS] = {
    N_("Pad channels"),
    N_("A vertex works on whole groups, so zeros fill the last one. They cost as much as real "
       "channels."),
  },
  [PS_RULE_ZERO_OUTPUT] = {
    N_("Zero the output"),
    N_("A vertex writes only the part of its slice that has taps. Anything else has to be zeroed "
       "beforehand."),
  },
  [PS_RULE_SELECTIVE_SCALING] = {
    N_("Selective scaling"),
    N_("Windows at a padded edge hold fewer inputs, so an average needs a second step that "
       "divides each output by its own count."),
  },
};

const char *
ps_name_rule (PsRule rule)
{
  return _ (rules[rule].name);
}

const char *
ps_purpose_rule (PsRule rule)
{
  return _ (rules[rule].purpose);
}

const char *
ps_name_term (PsTerm term)
{
  /* Not plain "Exchange": the planner's figure for it is not the one that the timeline shows. */
  if (term == PS_TERM_EXCHANGE)
    return _ ("Estimated exchange");

  return ps_glossary_get_term (term == PS_TERM_COMPUTE ? PS_GLOSSARY_COMPUTE
                                                       : PS_GLOSSARY_REARRANGEMENT);
}

const char *
ps_name_view (gboolean use_grouped_width)
{
  return use_grouped_width ? _ ("Wide") : _ ("Narrow");
}

const char *
ps_name_codelet (PsCodelet codelet)
{
  return _ (ps_codelet_get_info (codelet)->label);
}

const char *
ps_name_step_kind (PsStepKind kind)
{
  static const char *const names[] = {
    [PS_STEP_EXCHANGE] = N_ ("Exchange step"),
    [PS_STEP_COPY] = N_ ("Copy"),
    [PS_STEP_CAST] = N_ ("Cast"),
    [PS_STEP_ZERO] = N_ ("Zero"),
    [PS_STEP_COMPUTE] = N_ ("Compute"),
  };

  return _ (names[kind]);
}
