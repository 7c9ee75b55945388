#include "sim/execute/ps-agenda.h"

#include <string.h>

/* The steps that touch a variable in one way. */
typedef struct
{
  guint32 first; /* PS_NONE if none does */
  guint32 last;
} Steps;

typedef struct
{
  Steps filled; /* by moves */
  Steps sent;
  Steps read; /* by vertices */
  Steps written;
} Usage;

static gpointer
new_filled (gsize size, guint8 byte)
{
  return memset (g_malloc (size + 1), byte, size);
}

static PsAgenda *
agenda_alloc (const PsProgram *program, gboolean needs_all)
{
  PsAgenda *agenda = g_new (PsAgenda, 1);

  agenda->n_steps = program->n_steps;
  agenda->needs_buffer = new_filled (program->n_buffers, needs_all);
  agenda->needs_move = new_filled (program->n_moves, needs_all);
  agenda->needs_vertex = new_filled (program->n_vertices, needs_all);
  agenda->is_streamed = new_filled (program->n_variables, FALSE);
  agenda->last_step = new_filled (program->n_variables * sizeof (guint32), 0xff);
  agenda->filler = new_filled (program->n_buffers * sizeof (guint32), 0xff);

  return agenda;
}

void
ps_agenda_free (PsAgenda *agenda)
{
  g_free (agenda->needs_buffer);
  g_free (agenda->needs_move);
  g_free (agenda->needs_vertex);
  g_free (agenda->is_streamed);
  g_free (agenda->last_step);
  g_free (agenda->filler);
  g_free (agenda);
}

static void
note (Steps *steps, guint32 step)
{
  steps->first = MIN (steps->first, step);
  steps->last = step;
}

static Usage *
survey (const PsProgram *program)
{
  Usage *usages = new_filled (program->n_variables * sizeof (Usage), 0xff);

  for (guint32 s = 0; s < program->n_steps; s++)
    {
      const PsStep *step = &program->steps[s];

      for (guint32 i = 0; i < step->moves.count; i++)
        {
          const PsMove *move = &program->moves[step->moves.first + i];

          note (&usages[move->src_variable].sent, s);
          note (&usages[program->buffers[move->dst_buffer].variable].filled, s);
        }

      for (guint32 i = 0; i < step->vertices.count; i++)
        for (guint o = 0; o < PS_N_OPERANDS; o++)
          {
            guint32 buffer = program->vertices[step->vertices.first + i].operands[o];

            if (buffer == PS_NONE)
              continue;

            Usage *usage = &usages[program->buffers[buffer].variable];

            note (o == PS_OPERAND_OUT ? &usage->written : &usage->read, s);
          }
    }

  return usages;
}

static gboolean
ends_before (Steps steps, guint32 step)
{
  return steps.first == PS_NONE || steps.last < step;
}

/* Filled in one step, and only read, in one later step. */
static gboolean
is_read_once (const Usage *usage)
{
  return usage->filled.first == usage->filled.last && usage->read.first == usage->read.last
         && usage->read.first != PS_NONE && usage->filled.first < usage->read.first
         && usage->sent.first == PS_NONE && usage->written.first == PS_NONE;
}

/* Whether each buffer has one move, from a variable that is finished by then. */
static gboolean
find_fillers (PsAgenda *agenda, const PsProgram *program, const Usage *usages, guint32 variable)
{
  guint32 s = usages[variable].filled.first;
  PsRange moves = program->steps[s].moves;

  for (guint32 m = moves.first; m < moves.first + moves.count; m++)
    {
      const PsMove *move = &program->moves[m];
      const Usage *source = &usages[move->src_variable];

      if (program->buffers[move->dst_buffer].variable != variable)
        continue;
      if (agenda->filler[move->dst_buffer] != PS_NONE || !ends_before (source->filled, s)
          || !ends_before (source->written, s))
        return FALSE;
      agenda->filler[move->dst_buffer] = m;
    }

  return TRUE;
}

static void
keep_until (PsAgenda *agenda, guint32 variable, guint32 step)
{
  guint32 *last = &agenda->last_step[variable];

  if (step != PS_NONE && (*last == PS_NONE || *last < step))
    *last = step;
}

/* The host may read it at any time, through a view or not. */
static gboolean
is_result (const PsProgram *program, guint32 variable)
{
  return variable == program->tensors[PS_TENSOR_OUTPUT]
         || variable == program->tensors[PS_TENSOR_GRAD_INPUT];
}

PsAgenda *
ps_agenda_new (const PsProgram *program)
{
  PsAgenda *agenda = agenda_alloc (program, TRUE);
  g_autofree Usage *usages = survey (program);

  for (guint32 v = 0; v < program->n_variables; v++)
    {
      const Usage *usage = &usages[v];

      agenda->is_streamed[v] = program->variables[v].kind == PS_VARIABLE_RECEIVED
                               && !is_result (program, v) && is_read_once (usage)
                               && find_fillers (agenda, program, usages, v);
      keep_until (agenda, v, usage->filled.last);
      keep_until (agenda, v, usage->sent.last);
      keep_until (agenda, v, usage->read.last);
      keep_until (agenda, v, usage->written.last);
    }

  for (guint32 m = 0; m < program->n_moves; m++)
    {
      guint32 variable = program->buffers[program->moves[m].dst_buffer].variable;

      if (agenda->is_streamed[variable])
        keep_until (agenda, program->moves[m].src_variable, usages[variable].read.last);
    }

  /* No move names the constants that its padding comes from. */
  for (guint32 v = 0; v < program->n_variables; v++)
    if (is_result (program, v)
        || (program->variables[v].kind == PS_VARIABLE_CONSTANT && usages[v].read.first == PS_NONE))
      agenda->last_step[v] = PS_NONE;

  return agenda;
}

static void
need_source (const PsBlock *block, gpointer user_data)
{
  PsAgenda *agenda = user_data;

  agenda->needs_buffer[block->src_buffer] = TRUE;
}

static void
need_operands (PsAgenda *agenda, const PsVertex *vertex)
{
  for (guint o = 0; o < PS_N_OPERANDS; o++)
    if (vertex->operands[o] != PS_NONE)
      agenda->needs_buffer[vertex->operands[o]] = TRUE;
}

PsAgenda *
ps_agenda_new_for_vertex (const PsProgram *program, const PsVertex *vertex)
{
  PsAgenda *agenda = agenda_alloc (program, FALSE);
  guint32 index = vertex - program->vertices;

  for (guint32 s = 0; s < program->n_steps; s++)
    if (index - program->steps[s].vertices.first < program->steps[s].vertices.count)
      agenda->n_steps = s;

  need_operands (agenda, vertex);
  for (guint32 s = agenda->n_steps; s-- > 0;)
    {
      const PsStep *step = &program->steps[s];

      for (guint32 v = step->vertices.first; v < step->vertices.first + step->vertices.count; v++)
        if (agenda->needs_buffer[program->vertices[v].operands[PS_OPERAND_OUT]])
          {
            agenda->needs_vertex[v] = TRUE;
            need_operands (agenda, &program->vertices[v]);
          }

      for (guint32 m = step->moves.first; m < step->moves.first + step->moves.count; m++)
        if (agenda->needs_buffer[program->moves[m].dst_buffer])
          {
            agenda->needs_move[m] = TRUE;
            ps_program_foreach_move_block (program, &program->moves[m], need_source, agenda);
          }
    }

  return agenda;
}
