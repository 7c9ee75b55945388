#include "config.h"

#include "app/words/ps-trace-words.h"

#include "app/words/ps-tile-words.h"
#include "app/words/ps-timing-words.h"

#include <glib/gi18n-lib.h>

const char *
ps_name_tensor (PsTensorId tensor)
{
  static const char *const names[PS_N_TENSORS] = {
    [PS_TENSOR_INPUT] = N_ ("Input"),
    [PS_TENSOR_OUTPUT] = N_ ("Output"),
    [PS_TENSOR_GRAD_OUTPUT] = N_ ("Output gradient"),
    [PS_TENSOR_GRAD_INPUT] = N_ ("Input gradient"),
  };

  if (tensor < PS_N_TENSORS)
    return _ (names[tensor]);

  const guint step = (tensor - PS_N_TENSORS) / PS_N_PASSES + 1;

  return g_intern_string (ps_word_printf (ps_tensor_id_get_pass (tensor) == PS_PASS_FWD
                                              ? _ ("Result of step %u")
                                              : _ ("Gradient of step %u’s result"),
                                          step)
                              .str);
}

PsWord
ps_word_tensor_element (const PsPlan *plan, PsTensorId tensor, const PsElement *element)
{
  return ps_word_printf (
      "%s %s", ps_name_tensor (tensor),
      ps_word_element (element, ps_plan_get_tensor_shape (plan, tensor)->n_dims).str);
}

static PsWord
word_in_step (const PsPlan *plan, const char *name, guint recipe_step)
{
  if (plan->recipe.n_steps == 1)
    return ps_word_printf ("%s", name);

  /* Translators: a pass, and the number of a step of the recipe. */
  return ps_word_printf (_ ("%s, step %u"), name, recipe_step + 1);
}

PsWord
ps_word_step_scope (const PsPlan *plan, guint32 step)
{
  const PsStep *info = &plan->program.steps[step];
  const char *name = info->is_main || step == plan->passes[info->pass].lead_step
                         ? ps_name_pass (info->pass)
                         : ps_step_get_label (&plan->program, step);

  return word_in_step (plan, name, info->recipe_step);
}

PsWord
ps_word_stage (const PsPlan *plan, const PsStage *stage)
{
  return word_in_step (plan, ps_name_role (stage->role), stage->recipe_step);
}

char *
ps_describe_trace_stage (const PsPlan *plan, const PsTraceStage *stage)
{
  const guint64 n_ties = ps_ties_count (stage->ties);
  const PsElementRecord *record = stage->record;

  if (record == NULL)
    return g_strdup (_ ("Nothing in this step is tied to the element."));

  const PsWord name = ps_word_tensor_element (plan, stage->tensor, &stage->element);
  GString *text = g_string_new (NULL);

  if (n_ties > 1 && !ps_ties_are_exact (stage->ties))
    g_string_printf (text, _ ("Tied elements: at most %s."), ps_word_count (n_ties).str);
  else if (n_ties > 1 || stage->tiles->len > 1)
    g_string_printf (text,
                     stage->has_all_tiles ? _ ("Tied elements: %s, on %s.")
                                          : _ ("Tied elements: %s, on at least %s."),
                     ps_word_count (n_ties).str, ps_word_tiles (stage->tiles->len).str);
  if (text->len > 0)
    g_string_append_c (text, ' ');

  if (record->vertex == NULL)
    g_string_append_printf (text, _ ("No tile computes %s."), name.str);
  else if (record->worker == PS_NONE)
    g_string_append_printf (text, _ ("Tile %s computes %s."),
                            ps_word_tile (record->vertex->tile).str, name.str);
  else
    g_string_append_printf (text,
                            g_dngettext (GETTEXT_PACKAGE,
                                         "Worker %u of tile %s computes %s in %s worklist entry.",
                                         "Worker %u of tile %s computes %s in %s worklist entries.",
                                         record->entries->len),
                            record->worker, ps_word_tile (record->vertex->tile).str, name.str,
                            ps_word_count (record->entries->len).str);

  return g_string_free (text, FALSE);
}
