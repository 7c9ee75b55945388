#include "sim/trace/ps-trace.h"

static gboolean
is_fused (const PsPlan *plan, const PsStep *step)
{
  return step->stage != PS_NONE && plan->passes[step->pass].stages[step->stage].is_fused;
}

static gboolean
writes_any (const PsProgram *program, const PsVertex *vertex, const PsTies *ties, guint64 n_ties)
{
  guint64 offset;

  for (guint64 i = 0; i < n_ties; i++)
    {
      const PsElement element = ps_ties_get (ties, i);

      if (ps_program_buffer_holds (program, vertex->operands[PS_OPERAND_OUT], &element, &offset))
        return TRUE;
    }

  return FALSE;
}

static void
find_tiles (const PsPlan *plan, PsTraceStage *stage)
{
  const PsProgram *program = &plan->program;
  const PsStep *step = &program->steps[stage->step];
  const guint64 n_ties = MIN (ps_ties_count (stage->ties), PS_MAX_TRACED_ELEMENTS);
  g_autofree guint8 *is_used = g_new0 (guint8, program->n_tiles);
  /* Fused stages and a reduction's first round have several writers for one element. */
  const gboolean overlaps = is_fused (plan, step) || ps_ties_count (stage->ties) == 1;
  guint64 offset;

  for (guint32 v = 0; overlaps && v < step->vertices.count; v++)
    {
      const PsVertex *vertex = &program->vertices[step->vertices.first + v];

      is_used[vertex->tile] |= writes_any (program, vertex, stage->ties, n_ties) ? 1 : 0;
    }

  for (guint64 i = 0; !overlaps && i < n_ties; i++)
    {
      const PsElement element = ps_ties_get (stage->ties, i);
      const PsVertex *vertex = ps_program_find_writer (program, stage->step, &element, &offset);

      if (vertex != NULL)
        is_used[vertex->tile] = 1;
    }

  stage->tiles = g_array_new (FALSE, FALSE, sizeof (guint32));
  stage->has_all_tiles = n_ties == ps_ties_count (stage->ties);
  for (guint32 tile = 0; tile < program->n_tiles; tile++)
    if (is_used[tile])
      g_array_append_val (stage->tiles, tile);
}

PsTrace *
ps_trace_new (const PsPlan *plan, PsPassId pass, PsTensorId tensor, const PsElement *element)
{
  const PsProgram *program = &plan->program;
  const PsRange steps = program->passes[pass].steps;
  PsTrace *trace = g_new0 (PsTrace, 1);

  trace->n_values = plan->recipe.n_steps + 1;
  for (guint v = 0; v < trace->n_values; v++)
    trace->values[v] =
        ps_ties_new (plan, tensor, element, ps_program_get_tensor (program, v, pass));

  trace->stages = g_new0 (PsTraceStage, steps.count);
  for (guint32 s = steps.first; s < steps.first + steps.count; s++)
    {
      const PsStep *step = &program->steps[s];
      const gboolean is_stage =
          step->stage != PS_NONE && plan->passes[pass].stages[step->stage].compute_step == s;

      if (step->vertices.count == 0 || !(step->is_main || is_stage))
        continue;

      PsTraceStage *stage = &trace->stages[trace->n_stages++];

      stage->step = s;
      stage->tensor = ps_inspect_result_tensor (plan, s);
      stage->ties = trace->values[ps_program_get_tensor_value (program, stage->tensor)];
      find_tiles (plan, stage);
      if (ps_ties_count (stage->ties) > 0)
        {
          stage->element = ps_ties_get (stage->ties, 0);
          stage->record = ps_element_record_new (plan, s, &stage->element);
        }
    }

  return trace;
}

void
ps_trace_free (PsTrace *trace)
{
  for (guint v = 0; v < trace->n_values; v++)
    ps_ties_free (trace->values[v]);
  for (guint s = 0; s < trace->n_stages; s++)
    {
      g_array_unref (trace->stages[s].tiles);
      g_clear_pointer (&trace->stages[s].record, ps_element_record_free);
    }
  g_free (trace->stages);
  g_free (trace);
}
