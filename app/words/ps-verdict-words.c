#include "config.h"

#include "app/words/ps-verdict-words.h"

#include "app/words/ps-trace-words.h"

#include <glib/gi18n-lib.h>
#include <math.h>

const char *
ps_name_grade (PsGrade grade)
{
  static const char *const names[] = {
    [PS_GRADE_VERIFIED] = N_ ("Verified"),
    [PS_GRADE_IMPRECISE] = N_ ("Imprecise"),
    [PS_GRADE_FAILED] = N_ ("Failed"),
  };

  return _ (names[grade]);
}

static char *
describe_tap (const PsPlan *plan, const PsFlaw *flaw, const PsFlawTap *tap)
{
  const PsWord source =
      ps_word_tensor_element (plan, ps_pass_source_tensor (flaw->pass), &tap->source);

  /* Translators: in these five, %s is an element such as "Input [0, 3, 17, 5]". */
  if (tap->found == 0)
    return g_strdup_printf (_ ("%s is missing."), source.str);
  if (tap->wanted == 0)
    return g_strdup_printf (_ ("%s does not belong."), source.str);
  if (isnan (tap->found))
    return g_strdup_printf (_ ("%s has the wrong weight, or is compared with the wrong value."),
                            source.str);
  if (tap->wanted == 1 && tap->found > 1 && tap->found == floor (tap->found))
    return g_strdup_printf (_ ("%s counts %.0f times instead of once."), source.str, tap->found);

  return g_strdup_printf (_ ("%s has the weight %.7g instead of %.7g."), source.str, tap->found,
                          tap->wanted);
}

static char *
describe_element (const PsPlan *plan, const PsVerdict *verdict)
{
  const PsFlaw *flaw = &verdict->flaw;
  const PsWord element =
      ps_word_tensor_element (plan, ps_pass_result_tensor (flaw->pass), &flaw->element);
  const guint tile = verdict->flaw_tile;

  if (flaw->kind == PS_FLAW_CONSTANT && flaw->constant == 0)
    return g_strdup_printf (_ ("%s, on tile %u, has one tap too many: the 0 of an earlier window "
                               "that is all padding. It beats any negative input."),
                            element.str, tile);
  if (flaw->kind == PS_FLAW_CONSTANT)
    return g_strdup_printf (
        _ ("%s, on tile %u, comes from the constant of a pad, whatever the input is."), element.str,
        tile);
  if (flaw->kind == PS_FLAW_STRAY)
    return g_strdup_printf (
        _ ("%s, on tile %u, draws on a wrong constant or on memory that nothing wrote."),
        element.str, tile);
  if (flaw->kind == PS_FLAW_OPERATION)
    return g_strdup_printf (plan->problem.type == PS_POOL_MAX
                                ? _ ("%s, on tile %u, is not the maximum of its taps.")
                                : _ ("%s, on tile %u, takes a maximum of taps that it should add."),
                            element.str, tile);
  if (flaw->n_tied > 1)
    return g_strdup_printf (
        _ ("%s, on tile %u, gets the wrong share when %s inputs tie for a maximum."), element.str,
        tile, ps_word_count (flaw->n_tied).str);
  if (flaw->n_tied == 1)
    return g_strdup_printf (_ ("%s, on tile %u, gets the wrong share even when no inputs tie."),
                            element.str, tile);

  return g_strdup_printf (_ ("%s, on tile %u, has the wrong taps."), element.str, tile);
}

static void
add_flaw (GPtrArray *lines, const PsPlan *plan, const PsVerdict *verdict)
{
  const PsFlaw *flaw = &verdict->flaw;
  const guint64 n_more = flaw->n_wrong_taps - flaw->n_taps;
  g_autofree char *element = describe_element (plan, verdict);
  const char *cause =
      flaw->is_in_program
          ? _ ("The program is wrong. Please report this problem as a bug in Poolscope.")
      : flaw->pass == PS_PASS_FWD ? _ ("The recipe does not compute this layer.")
                                  : _ ("The recipe does not give this layer’s gradient.");

  g_ptr_array_add (lines, g_strjoin (" ", cause, element, NULL));
  for (guint i = 0; i < flaw->n_taps; i++)
    g_ptr_array_add (lines, describe_tap (plan, flaw, &flaw->taps[i]));
  if (n_more > 0)
    g_ptr_array_add (lines, g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s more tap is wrong.",
                                                          "%s more taps are wrong.", n_more),
                                             ps_word_count (n_more).str));
}

static char *
describe_values (const PsVerdict *verdict, guint n_dims)
{
  const PsFinding *finding = verdict->n_mismatches > 0 ? &verdict->first_mismatch : &verdict->worst;
  const PsElementCheck *check = &finding->check;
  const PsWord element = ps_word_element (&finding->element, n_dims);
  const PsWord n_elements = ps_word_count (verdict->n_elements);

  if (verdict->n_mismatches > 0)
    return g_strdup_printf (
        _ ("Wrong values: %s of %s. The first is %s on tile %u: %s, where the reference has %s."),
        ps_word_count (verdict->n_mismatches).str, n_elements.str, element.str, finding->tile,
        ps_word_value (check->actual).str, ps_word_value (check->expected).str);
  if (verdict->grade == PS_GRADE_FAILED)
    return g_strdup (
        _ ("The values alone would not show it: on this data, all are within rounding."));
  if (verdict->grade == PS_GRADE_IMPRECISE)
    return g_strdup_printf (_ ("The structure is proved for all inputs, but rounding loses %s of "
                               "the largest value: %s is %s, where the reference has %s."),
                            ps_word_percent (verdict->relative_loss).str, element.str,
                            ps_word_value (check->actual).str, ps_word_value (check->expected).str);
  if (check->error == 0)
    return g_strdup_printf (
        g_dngettext (
            GETTEXT_PACKAGE,
            "The structure is proved for all inputs, and %s value equals the reference exactly.",
            "The structure is proved for all inputs, and all %s values equal the reference "
            "exactly.",
            verdict->n_elements),
        n_elements.str);

  return g_strdup_printf (_ ("The structure is proved for all inputs. The worst error is %s, at "
                             "%s, where rounding allows %s."),
                          ps_word_value (check->error).str, element.str,
                          ps_word_value (check->bound).str);
}

GStrv
ps_verdict_describe (const PsRun *run, PsPassId pass)
{
  const PsVerdict *verdict = &run->verdicts[pass];
  const gboolean has_flaw = verdict->flaw.kind != PS_FLAW_NONE;
  GPtrArray *lines = g_ptr_array_new ();

  if (has_flaw && verdict->flaw.pass != pass)
    g_ptr_array_add (lines, g_strdup (_ ("It builds on the forward pass, which is wrong.")));
  if (has_flaw && (verdict->flaw.pass == pass || !run->verdicts[PS_PASS_FWD].checked))
    add_flaw (lines, run->plan, verdict);
  if (!has_flaw || verdict->flaw.pass == pass || verdict->n_mismatches > 0)
    g_ptr_array_add (lines, describe_values (verdict, run->plan->problem.n_dims));
  g_ptr_array_add (lines, NULL);

  return (GStrv) g_ptr_array_free (lines, FALSE);
}

GStrv
ps_flaw_describe (const PsPlan *plan, const PsFlaw *flaw)
{
  GPtrArray *lines = g_ptr_array_new ();
  PsVerdict verdict = { 0 };

  ps_verdict_set_flaw (&verdict, plan, flaw);
  add_flaw (lines, plan, &verdict);
  g_ptr_array_add (lines, NULL);

  return (GStrv) g_ptr_array_free (lines, FALSE);
}
