#include "config.h"

#include "app/words/ps-plan-words.h"

#include "app/words/ps-timing-words.h"
#include "engine/ps-untranslated.h"

#include <glib/gi18n-lib.h>

PsWord
ps_word_step_number (guint step)
{
  return ps_word_printf (_ ("Step %u"), step + 1);
}

PsWord
ps_word_in_step (guint32 step, const char *name)
{
  return step != PS_NONE ? ps_word_printf ("%s, %s", ps_word_step_number (step).str, name)
                         : ps_word_printf ("%s", name);
}

PsWord
ps_word_routes (const PsMethod methods[PS_N_PASSES], PsPhase phase)
{
  const PsMethod first = methods[phase == PS_PHASE_BWD ? PS_PASS_BWD : PS_PASS_FWD];
  const PsMethod last = methods[phase == PS_PHASE_FWD ? PS_PASS_FWD : PS_PASS_BWD];

  /* A broadcast only ever follows a reduction, so it goes without saying. */
  if (first == last || last == PS_METHOD_BROADCAST)
    return ps_word_printf ("%s", ps_name_method (first));

  return ps_word_printf ("%s / %s", ps_name_method (first), ps_name_method (last));
}

const char *
ps_name_phase (PsPhase phase)
{
  return phase == PS_PHASE_ALL ? _ ("Both passes")
                               : ps_name_pass (phase == PS_PHASE_FWD ? PS_PASS_FWD : PS_PASS_BWD);
}

PsWord
ps_word_total (const PsTiming *timing)
{
  const PsPlan *plan = timing->plan;

  /* Translators: the passes, their cycles, and microseconds. */
  return ps_word_printf (
      timing->uncalibrated != 0 ? _ ("%s: %s, or %s µs, modelled and uncalibrated.")
                                : _ ("%s: %s, or %s µs, modelled."),
      ps_name_phase (plan->phase), ps_word_cycles (timing->cycles).str,
      ps_word_decimal (ps_target_to_microseconds (&plan->problem.target, timing->cycles), 1).str);
}

char *
ps_describe_main_cause (const PsBreakdown *breakdown)
{
  const PsCause cause = ps_breakdown_get_main_cause (breakdown);

  /* Translators: the name of a cause, and a percentage. */
  return g_strdup_printf (
      _ ("The main cause is “%s”, at %s of the cycles."), ps_cause_get_label (cause),
      ps_word_percent ((double) breakdown->parts[cause] / (double) MAX (breakdown->total, 1)).str);
}

/* Lower case, with x for × and without spaces or punctuation. */
static GString *
squeeze (const char *text)
{
  GString *squeezed = g_string_new (NULL);

  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      const gunichar c = g_unichar_tolower (g_utf8_get_char (text));

      if (g_unichar_isalnum (c) || c == 0xd7 /* × */)
        g_string_append_unichar (squeezed, g_unichar_isalnum (c) ? c : 'x');
    }

  return squeezed;
}

static gboolean
is_worded_as (const char *text, const PsPartition *partition, guint n_dims)
{
  g_autoptr (GString) given = squeeze (text);
  g_autoptr (GString) ours = squeeze (ps_word_partition (partition, n_dims).str);

  return g_str_has_prefix (given->str, ours->str) && given->str[ours->len] != 'x';
}

gboolean
ps_partition_from_words (const char *text, guint n_dims, PsPartition *partition)
{
  guint64 *numbers[3 + PS_MAX_DIMS] = { &partition->chans_per_group, &partition->chan_groups,
                                        &partition->batch };
  char *at = (char *) text;

  *partition = (PsPartition){ 0 };
  for (guint d = 0; d < n_dims; d++)
    numbers[3 + d] = &partition->field[d];

  for (guint i = 0; i < 3 + n_dims; i++)
    {
      *numbers[i] = g_ascii_strtoull (at + strcspn (at, "0123456789"), &at, 10);
      if (*numbers[i] == 0 || *numbers[i] > PS_MAX_SIZE)
        return FALSE;
    }

  if (!g_utf8_validate (text, -1, NULL))
    return FALSE;
  if (is_worded_as (text, partition, n_dims))
    return TRUE;

  g_auto (PsUntranslated) english = ps_untranslated_begin ();

  return is_worded_as (text, partition, n_dims);
}
