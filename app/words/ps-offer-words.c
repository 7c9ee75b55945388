#include "config.h"

#include "app/words/ps-offer-words.h"

#include <glib/gi18n-lib.h>

char *
ps_describe_standing (const PsOptimisation *found, const PsTiming *timing)
{
  const PsFaster *better = ps_optimisation_beat (found, PS_NEEDS_PATCH, timing->cycles);

  if (ps_plan_is_unproved (timing->plan))
    {
      g_autofree char *best = ps_describe_optimisation (found);

      return g_strjoin (" ", _ ("This plan’s recipe is not proved to compute the layer."), best,
                        NULL);
    }
  if (timing->cycles == found->plain.cycles)
    return ps_describe_optimisation (found);
  if (better == NULL)
    return g_strdup_printf (
        _ ("Nothing that was found saves 1%% of this plan’s %s. It is %s as fast as PopLibs’ "
           "plan (modelled)."),
        ps_word_cycles (timing->cycles).str,
        ps_word_speedup ((double) found->plain.cycles / (double) MAX (timing->cycles, 1)).str);

  const PsWord speedup = ps_word_speedup ((double) timing->cycles / (double) better->cycles);

  if (better == &found->plain)
    return g_strdup_printf (
        _ ("PopLibs’ plan is %s as fast as this one: %s in place of %s (modelled)."), speedup.str,
        ps_word_cycles (better->cycles).str, ps_word_count (timing->cycles).str);

  g_autofree char *title = ps_describe_faster_title (better);

  /* Translators: "Separate" is 5.1× as fast…; the last %s is a sentence on what that needs. */
  return g_strdup_printf (_ ("“%s” is %s as fast as this plan: %s in place of %s (modelled). %s"),
                          title, speedup.str, ps_word_cycles (better->cycles).str,
                          ps_word_count (timing->cycles).str, ps_purpose_needs (better->needs));
}

char *
ps_describe_offer (const PsOptimisation *found, const PsTiming *timing)
{
  g_autofree char *standing = ps_describe_standing (found, timing);

  return g_strdup_printf ("%s: %s", ps_name_phase (timing->plan->phase), standing);
}

PsWord
ps_word_gain (const PsGain *gain)
{
  if (!ps_gain_is_any (gain))
    return (PsWord){ "–" };

  const double speedup = (double) gain->cycles_before / (double) MAX (gain->cycles_after, 1);

  /* One layer's gain can be a tiny share of a model's total. */
  return speedup < 1.005 ? ps_word_printf ("<%s", ps_word_speedup (1.01).str)
                         : ps_word_speedup (speedup);
}

char *
ps_describe_gain (const PsGain *gain)
{
  if (!ps_gain_is_any (gain))
    return g_strdup (_ ("No faster lowering was found that stock PopLibs runs."));

  return g_strdup_printf (
      gain->uncalibrated != 0
          ? _ ("With stock PopLibs, %s faster is possible: %s in place of %s (modelled, "
               "uncalibrated).")
          : _ ("With stock PopLibs, %s faster is possible: %s in place of %s (modelled)."),
      ps_word_gain (gain).str, ps_word_cycles (gain->cycles_after).str,
      ps_word_count (gain->cycles_before).str);
}

char *
ps_describe_phase_gain (PsPhase phase, const PsGain *gain)
{
  g_autofree char *sentence = ps_describe_gain (gain);

  return g_strdup_printf ("%s: %s", ps_name_phase (phase), sentence);
}
