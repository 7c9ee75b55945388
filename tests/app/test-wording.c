/* The words for numbers and records, and the questions that those records exist to answer. */

#include "app/words/ps-glossary.h"
#include "app/words/ps-timing-words.h"
#include "app/words/ps-verdict-words.h"
#include "app/words/ps-wording.h"
#include "tests/support/ps-test-errors.h"
#include "tests/support/ps-test-problems.h"

#include <math.h>

static void
test_numbers_read_well (void)
{
  const struct
  {
    PsWord word;
    const char *expected;
  } cases[] = {
    { ps_word_count (999), "999" },
    { ps_word_count (G_MAXUINT64), "18,446,744,073,709,551,615" },
    { ps_word_change (1200), "+1,200" },
    { ps_word_change (-123456), "−123,456" },
    { ps_word_decimal (1042.63, 1), "1,042.6" },
    { ps_word_power (-0.000434, 1), "−4.3e-04" },
    { ps_word_value (65504), "65,504" },
    { ps_word_value (134850), "134,850" },
    { ps_word_value (-INFINITY), "−∞" },
    { ps_word_percent (0.004), "0.4%" },
    { ps_word_percent (0.997), "99.7%" },
    { ps_word_bytes (16792), "16.4 KiB" },
    { ps_word_bytes (638976), "624 KiB" },
    { ps_word_cycles (1), "1 cycle" },
    { ps_word_shape (&(PsShape){ 2, 1, 2048, { 7, 9 } }), "1×2048×7×9" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpstr (cases[i].word.str, ==, cases[i].expected);
}

static void
test_every_condition_and_term_has_words (void)
{
  for (PsConditionId id = 0; id < PS_N_CONDITION_IDS; id++)
    {
      g_autofree char *holds = ps_describe_condition (&(PsCondition){ id, TRUE, 0, 1, 2 }, 2);
      g_autofree char *fails = ps_describe_condition (&(PsCondition){ id, FALSE, 0, 0, 2 }, 2);

      g_assert_cmpstr (holds, !=, fails);
      g_assert_null (strchr (holds, '{'));
      g_assert_null (strchr (fails, '{'));
    }

  for (PsRule rule = 0; rule < PS_N_RULES; rule++)
    g_assert_true (g_str_has_suffix (ps_purpose_rule (rule), "."));
  for (PsGlossaryId id = 0; id < PS_N_GLOSSARY_IDS; id++)
    g_assert_true (g_str_has_suffix (ps_glossary_get_definition (id), "."));
}

static guint
count_meanings (const char *term)
{
  guint n = 0;

  for (PsGlossaryId id = 0; id < PS_N_GLOSSARY_IDS; id++)
    n += g_str_equal (ps_glossary_get_term (id), term);

  return n;
}

static void
test_glossary_has_the_windows_terms_once (void)
{
  static const char *const terms[] = { "Lowering",  "IPU",   "Recipe",  "Step",  "Proof",
                                       "Multicast", "Fused", "Program", "Layer", "Baseline" };

  for (PsGlossaryId id = 0; id < PS_N_GLOSSARY_IDS; id++)
    g_assert_cmpuint (count_meanings (ps_glossary_get_term (id)), ==, 1);
  for (guint i = 0; i < G_N_ELEMENTS (terms); i++)
    g_assert_cmpuint (count_meanings (terms[i]), ==, 1);
  for (PsGrade grade = PS_GRADE_VERIFIED; grade <= PS_GRADE_FAILED; grade++)
    g_assert_cmpuint (count_meanings (ps_name_grade (grade)), ==, 1);
  for (PsCause cause = 0; cause <= PS_CAUSE_SYNC; cause++)
    if (cause != PS_CAUSE_EXCHANGE)
      g_assert_cmpuint (count_meanings (ps_cause_get_label (cause)), ==, 1);
}

/* Inception's first pool: a cheaper partition existed, and the 4/3 rule passed it over. */
static void
test_four_thirds_rule_gives_both_numbers (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 64, 147, 3, 2, 0, 1472);

  problem.chans_per_group[PS_PASS_FWD] = 8;

  g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_FWD);
  const PsStage *stage = ps_plan_find_stage (plan, PS_ROLE_FWD);
  g_autoptr (GArray) ranking = ps_ranking_new (&stage->space, &stage->choice, 5, NULL, NULL);
  const PsCandidate *cheapest = &g_array_index (ranking, PsRanked, 0).candidate;
  const PsRanked *last = &g_array_index (ranking, PsRanked, ranking->len - 1);
  const PsWhyNot why_not = ps_why_not (&stage->space, &stage->choice, &cheapest->partition);
  g_autofree char *rule = ps_describe_four_thirds (&stage->choice);
  g_autofree char *answer = ps_describe_why_not (&why_not);
  const PsWord cheapest_cycles = ps_word_count (cheapest->cycles);

  g_assert_cmpuint (cheapest->cycles, <, 6005);
  g_assert_true (last->chosen);
  g_assert_cmpuint (last->candidate.cycles, ==, 6005);
  g_assert_true (ps_decisions_find (&stage->decisions, PS_RULE_GROUPED_WIDTH)->applied);
  ps_assert_contains (rule, "6,005");
  ps_assert_contains (rule, cheapest_cycles.str);
  ps_assert_contains (answer, "4/3 rule");
}

static char *
describe_row_gather (guint64 height)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 64, 112, 2, 2, 0, 1472);

  problem.axes[0].size = height;

  g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_FWD);

  return ps_describe_decision (
      ps_decisions_find (&ps_plan_find_stage (plan, PS_ROLE_FWD)->decisions, PS_RULE_GATHER_ROWS));
}

static void
test_odd_height_names_the_failed_condition (void)
{
  g_autofree char *even = describe_row_gather (112);
  g_autofree char *odd = describe_row_gather (113);

  g_assert_cmpstr (even, ==, "Applied: 1×64×112×112 becomes 1×64×2×6272.");
  g_assert_cmpstr (odd, ==, "Not applied: height 113 is not a multiple of stride 2.");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/wording/numbers-read-well", test_numbers_read_well);
  g_test_add_func ("/wording/every-condition-and-term-has-words",
                   test_every_condition_and_term_has_words);
  g_test_add_func ("/wording/four-thirds-rule-gives-both-numbers",
                   test_four_thirds_rule_gives_both_numbers);
  g_test_add_func ("/wording/odd-height-names-the-failed-condition",
                   test_odd_height_names_the_failed_condition);
  g_test_add_func ("/wording/glossary-has-the-windows-terms-once",
                   test_glossary_has_the_windows_terms_once);

  return g_test_run ();
}
