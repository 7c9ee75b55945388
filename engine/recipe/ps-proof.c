/* The survey by axes settles nearly every recipe. Outputs are examined one by one only to describe
 * a flaw, and for the recipes that the survey leaves open. */

#include "config.h"

#include "engine/recipe/ps-proof-private.h"

#include "engine/ps-error.h"

#include <glib/gi18n-lib.h>

gboolean
ps_proof_spend (guint64 *budget, guint64 work, GError **error)
{
  if (work <= *budget)
    {
      *budget -= work;
      return TRUE;
    }

  ps_set_error (error, PS_ERROR_LIMIT,
                N_ ("Proving this recipe is past the limit of %d taps in all, or of %d for one "
                    "output. Try it on a smaller layer."),
                PS_PROOF_MAX_WORK, PS_PROOF_MAX_CONE);
  return FALSE;
}

/* Without `describes`, a flaw may have nothing but a kind. */
static gboolean
prove (const PsProblem *problem, PsPhase phase, gboolean describes, PsFlaw *flaw, GError **error)
{
  const gboolean with_gradient = phase != PS_PHASE_FWD;
  guint64 budget = PS_PROOF_MAX_WORK;
  PsSurvey survey;
  PsChain chain;

  *flaw = (PsFlaw){ PS_FLAW_NONE };
  if (problem->recipe.n_steps == 0)
    return TRUE;

  if (!ps_chain_init (&chain, problem, error)
      || !ps_chain_survey (&chain, with_gradient, &budget, &survey, error))
    return FALSE;

  if (survey.outcome == PS_SURVEY_WRONG && !describes)
    flaw->kind = PS_FLAW_TAPS;
  if (survey.outcome == PS_SURVEY_RIGHT || flaw->kind != PS_FLAW_NONE)
    return TRUE;

  const PsShape input = ps_problem_input_shape (problem);
  const PsShape output = ps_problem_output_shape (problem);
  const guint64 n_outputs = ps_shape_count_positions (&output);
  g_autoptr (GError) undecided = NULL;

  /* One output that cannot be decided does not hide another that is wrong. */
  for (guint64 i = 0; i < n_outputs && flaw->kind == PS_FLAW_NONE; i++)
    {
      g_autoptr (GError) failure = NULL;

      if (ps_chain_examine (&chain, &input, &output, (survey.suspect + i) % n_outputs,
                            with_gradient, &budget, flaw, &failure))
        continue;

      g_clear_error (&undecided);
      undecided = g_steal_pointer (&failure);
      if (undecided->code == PS_ERROR_LIMIT)
        break;
    }

  if (flaw->kind != PS_FLAW_NONE || undecided == NULL)
    return TRUE;

  g_propagate_error (error, g_steal_pointer (&undecided));
  return FALSE;
}

gboolean
ps_proof_check_recipe (const PsProblem *problem, PsPhase phase, PsFlaw *flaw, GError **error)
{
  /* Forward first, so that a wrong value is not reported as a wrong gradient. */
  return prove (problem, PS_PHASE_FWD, TRUE, flaw, error)
         && (flaw->kind != PS_FLAW_NONE || phase == PS_PHASE_FWD
             || prove (problem, phase, TRUE, flaw, error));
}

gboolean
ps_proof_refutes (const PsProblem *problem, PsPhase phase, PsPassId *pass)
{
  PsFlaw flaw;

  if (problem->recipe.n_steps == 0 || !ps_proof_check_recipe (problem, phase, &flaw, NULL)
      || flaw.kind == PS_FLAW_NONE)
    return FALSE;

  *pass = flaw.pass;
  return TRUE;
}

gboolean
ps_proof_accepts (const PsProblem *problem, PsPhase phase)
{
  PsFlaw flaw;

  return prove (problem, phase, FALSE, &flaw, NULL) && flaw.kind == PS_FLAW_NONE;
}

gboolean
ps_proof_has_repeated_paths (const PsProblem *problem)
{
  guint64 budget = PS_PROOF_MAX_WORK;
  gboolean takes_maxima = FALSE;
  PsSurvey survey;
  PsChain chain;

  if (problem->recipe.n_steps == 0 || !ps_chain_init (&chain, problem, NULL))
    return FALSE;

  for (guint i = 0; i < chain.n_links; i++)
    takes_maxima |= chain.links[i].type == PS_POOL_MAX;

  return takes_maxima && ps_chain_survey (&chain, FALSE, &budget, &survey, NULL)
         && survey.has_repeated_paths;
}

static gboolean
is_misplaced (const PsFlawTap *tap)
{
  return tap->found == 0 || tap->wanted == 0;
}

/* An average that lacks one tap weighs all the others wrongly, and those must not crowd it out. */
void
ps_flaw_compare_tap (PsFlaw *flaw, const PsFlawTap *tap)
{
  if (ps_weights_agree (tap->found, tap->wanted))
    return;

  guint place = flaw->n_taps;

  while (place > 0 && is_misplaced (tap) && !is_misplaced (&flaw->taps[place - 1]))
    place--;

  flaw->n_wrong_taps++;
  flaw->n_taps = MIN (flaw->n_taps + 1, PS_MAX_FLAW_TAPS);
  for (guint i = flaw->n_taps - 1; i > place; i--)
    flaw->taps[i] = flaw->taps[i - 1];
  if (place < PS_MAX_FLAW_TAPS)
    flaw->taps[place] = *tap;
}

const char *
ps_flaw_kind_to_string (PsFlawKind kind)
{
  static const char *const names[] = {
    [PS_FLAW_NONE] = "none",           [PS_FLAW_TAPS] = "taps",   [PS_FLAW_CONSTANT] = "constant",
    [PS_FLAW_OPERATION] = "operation", [PS_FLAW_STRAY] = "stray",
  };

  return names[kind];
}
