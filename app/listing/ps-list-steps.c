/* The program's steps as assignments, with what each moves and costs. */

#include "config.h"

#include "app/listing/ps-listing-private.h"

#include <glib/gi18n-lib.h>

PsWord
ps_tensor_id_name (const PsProgram *program, PsTensorId tensor)
{
  const char *prefix = ps_tensor_id_get_pass (tensor) == PS_PASS_BWD ? "grad_" : "";
  const guint value = ps_program_get_tensor_value (program, tensor);

  if (tensor < PS_N_TENSORS)
    return ps_word_printf ("%s%s", prefix, value == 0 ? "input" : "output");

  return ps_word_printf ("%sv%u", prefix, value);
}

/* A variable is called after its tensor and its kind. Namesakes are numbered from the second,
 * except for received copies, each of which is done with before the next comes. */
static PsWord
name_variable (const PsProgram *program, guint32 variable)
{
  static const char *const suffixes[] = {
    [PS_VARIABLE_TENSOR] = "",
    [PS_VARIABLE_TEMPORARY] = "_tmp",
    [PS_VARIABLE_RECEIVED] = "_local",
    [PS_VARIABLE_CONSTANT] = "_const",
  };
  const PsVariable *own = &program->variables[variable];
  const PsWord name =
      ps_word_printf ("%s%s", ps_tensor_id_name (program, own->tensor).str, suffixes[own->kind]);
  guint number = 1;

  if (program->tensors[own->tensor] == variable)
    return ps_tensor_id_name (program, own->tensor);

  for (guint32 v = 0; v < variable && own->kind != PS_VARIABLE_RECEIVED; v++)
    number += program->tensors[own->tensor] != v && program->variables[v].kind == own->kind
              && program->variables[v].tensor == own->tensor;

  return number == 1 ? name : ps_word_printf ("%s_%u", name.str, number);
}

static PsWord
name_buffer (const PsProgram *program, guint32 buffer)
{
  return name_variable (program, program->buffers[buffer].variable);
}

static void
append_item (GString *list, const char *item)
{
  g_string_append_printf (list, "%s%s", list->len > 0 ? ", " : "", item);
}

char *
ps_step_dup_code (const PsProgram *program, guint32 step)
{
  const PsStep *info = &program->steps[step];
  const char *function = ps_step_kind_to_string (info->kind);
  g_autoptr (GString) results = g_string_new (NULL);
  g_autoptr (GString) operands = g_string_new (NULL);
  guint32 last = PS_NONE;

  /* The moves that fill one variable are neighbours. */
  for (guint32 m = info->moves.first; m < info->moves.first + info->moves.count; m++)
    {
      const PsMove *move = &program->moves[m];

      if (program->buffers[move->dst_buffer].variable == last)
        continue;

      last = program->buffers[move->dst_buffer].variable;
      append_item (results, name_variable (program, last).str);
      append_item (operands, name_variable (program, move->src_variable).str);
    }

  /* Several results would only repeat their operands' names. */
  if (strchr (results->str, ',') != NULL)
    g_string_truncate (results, 0);

  if (info->vertices.count > 0)
    {
      const PsVertex *vertex = &program->vertices[info->vertices.first];

      function = ps_codelet_to_string (vertex->codelet);
      for (PsOperand o = 0; o < PS_N_OPERANDS; o++)
        if (ps_codelet_has_operand (vertex->codelet, o) && vertex->operands[o] != PS_NONE)
          append_item (o == PS_OPERAND_OUT ? results : operands,
                       name_buffer (program, vertex->operands[o]).str);

      /* It works in place. */
      if (operands->len == 0)
        return g_strdup_printf ("%s(%s)", function, results->str);
    }

  return g_strdup_printf ("%s%s%s(%s)", results->str, results->len > 0 ? " = " : "", function,
                          operands->str);
}

static void
add_wait (const PsLister *lister, const char *code, guint64 cycles)
{
  if (cycles > 0)
    ps_line_set_cycles (ps_lister_add (lister, NULL, "%s", code), cycles, PS_FIGURE_MODELLED);
}

static void
add_step (PsLister lister, guint32 step, guint64 start_cycles)
{
  const PsProgram *program = &lister.plan->program;
  const PsRange vertices = program->steps[step].vertices;
  const PsStepTiming *timed = &lister.timing->steps[step];
  g_autofree char *code = ps_step_dup_code (program, step);
  PsWord note = ps_word_tiles (timed->n_busy_tiles);
  PsFigureKind figure = PS_FIGURE_MODELLED;

  lister = ps_lister_touch_step (lister, step);
  if (vertices.count > 0)
    figure = ps_codelet_figure_kind (program->vertices[vertices.first].codelet);
  else
    {
      lister = ps_lister_part (lister, PS_PART_FETCH);
      /* Translators: "1.8 MiB between 1,472 tiles". */
      note = timed->exchanged_bytes > 0 ? ps_word_printf (
                 _ ("%s between %s"), ps_word_bytes (timed->exchanged_bytes).str, note.str)
                                        : ps_word_printf ("%s", _ ("nothing leaves a tile"));
    }

  add_wait (&lister, "sync()", timed->sync_cycles - start_cycles);

  PsLine *line = ps_lister_add (&lister, note.str, "%s", code);

  line->n_bytes = timed->exchanged_bytes;
  ps_line_set_cycles (line, timed->cycles - timed->sync_cycles, figure);
}

void
ps_list_steps (PsLister lister)
{
  const PsRange steps = lister.plan->program.passes[lister.listing->pass].steps;
  const PsPassTiming *total = &lister.timing->passes[lister.listing->pass];

  add_wait (&lister, "start()", total->start_cycles);
  for (guint32 i = 0; i < steps.count; i++)
    add_step (lister, steps.first + i, i == 0 ? total->start_cycles : 0);

  ps_lister_comment (
      &lister,
      ps_word_printf (_ ("In all: %s, modelled."), ps_word_cycles (total->cycles).str).str);
}
