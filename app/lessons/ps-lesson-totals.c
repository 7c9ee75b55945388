#include "config.h"

#include "app/lessons/ps-lesson-totals.h"

#include "app/words/ps-faster-words.h"
#include "app/words/ps-timing-words.h"
#include "app/words/ps-verdict-words.h"
#include "engine/recipe/ps-proof.h"
#include "engine/recipe/ps-recipe-text.h"

#include <glib/gi18n-lib.h>
#include <math.h>

PsTiming *
ps_timing_dup_baseline (const PsTiming *timing, GCancellable *cancellable, GError **error)
{
  PsProblem layer = timing->plan->problem;

  layer.recipe.n_steps = 0;
  memset (layer.pins, 0, sizeof layer.pins);

  return ps_problem_equal (&layer, &timing->plan->problem)
             ? ps_timing_ref (timing)
             : ps_timing_new_for_problem (&layer, timing->plan->phase, cancellable, error);
}

static double
count_baseline_cycles (const PsTiming *timing)
{
  g_autoptr (PsTiming) baseline = ps_timing_dup_baseline (timing, NULL, NULL);

  return baseline != NULL ? (double) baseline->cycles : NAN;
}

static double
prove (const PsPlan *plan, PsPhase phase)
{
  PsFlaw flaw;

  if (!ps_proof_check_recipe (&plan->problem, phase, &flaw, NULL))
    return NAN;

  return flaw.kind == PS_FLAW_NONE;
}

/* Of the elements that exchanges bring to the pass's vertices, those that come from another tile.
 */
static double
find_remote_share (const PsProgram *program, PsPassId pass)
{
  double all = 0;
  double remote = 0;

  for (const PsStep *step = program->steps; step < program->steps + program->n_steps; step++)
    for (guint32 i = 0;
         step->pass == pass && step->kind == PS_STEP_EXCHANGE && i < step->transfers.count; i++)
      {
        const PsTransfer *transfer = &program->transfers[step->transfers.first + i];
        const double count = transfer->is_constant ? 0 : (double) transfer->n_elements;

        all += count;
        remote += transfer->src_tile != transfer->dst_tile ? count : 0;
      }

  return all > 0 ? remote / all : 0;
}

static double
get_cause (const PsScene *scene, const char *name, gboolean asks_if_main)
{
  for (PsCause cause = 0; cause < PS_N_CAUSES; cause++)
    if (g_str_equal (name, ps_cause_to_string (cause)))
      {
        const PsBreakdown breakdown = ps_breakdown (scene->timing, scene->selection.pass);

        return asks_if_main ? ps_breakdown_get_main_cause (&breakdown) == cause
                            : (double) breakdown.parts[cause];
      }

  return NAN;
}

double
ps_scene_get_total (const PsScene *scene, const char *name)
{
  const PsTiming *timing = scene->timing;
  const PsPlan *plan = timing->plan;

  if (g_str_equal (name, "total-cycles"))
    return (double) timing->cycles;
  if (g_str_equal (name, "poplibs-cycles"))
    return count_baseline_cycles (timing);
  if (g_str_equal (name, "gain"))
    return count_baseline_cycles (timing) / (double) timing->cycles;
  if (g_str_equal (name, "is-right"))
    return prove (plan, plan->phase);
  if (g_str_equal (name, "is-right-forward"))
    return prove (plan, PS_PHASE_FWD);
  if (g_str_equal (name, "needs-patch"))
    return ps_needs_of_problem (&plan->problem, NULL) == PS_NEEDS_PATCH;
  if (g_str_equal (name, "exchanged-bytes"))
    return (double) timing->passes[scene->selection.pass].exchanged_bytes;
  if (g_str_equal (name, "remote-share"))
    return find_remote_share (&plan->program, scene->selection.pass);
  if (g_str_has_prefix (name, "cause:") || g_str_has_prefix (name, "main-cause:"))
    return get_cause (scene, strchr (name, ':') + 1, name[0] == 'm');

  return NAN;
}

static char *
word_verdict (const PsPlan *plan)
{
  PsFlaw flaw;

  if (!ps_proof_check_recipe (&plan->problem, plan->phase, &flaw, NULL))
    return NULL;
  if (flaw.kind == PS_FLAW_NONE)
    return g_strdup (_ ("It is proved right for all inputs."));

  g_auto (GStrv) lines = ps_flaw_describe (plan, &flaw);

  return g_strjoinv (" ", lines);
}

char *
ps_scene_word_total (const PsScene *scene, const char *name)
{
  const PsPlan *plan = scene->timing->plan;

  if (g_str_equal (name, "verdict"))
    return word_verdict (plan);
  if (g_str_equal (name, "recipe") && plan->problem.recipe.n_steps > 0)
    return ps_recipe_to_text (&plan->problem.recipe, "; ");

  if (g_str_equal (name, "main-cause"))
    {
      const PsBreakdown breakdown = ps_breakdown (scene->timing, scene->selection.pass);

      return g_strdup (ps_cause_get_label (ps_breakdown_get_main_cause (&breakdown)));
    }

  const double gain = g_str_equal (name, "gain") ? ps_scene_get_total (scene, name) : NAN;

  return isnan (gain) ? NULL : g_strdup (ps_word_speedup (gain).str);
}
