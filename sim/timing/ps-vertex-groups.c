/* Remembers recent groups in a small table. A collision only starts another group. */

#include "sim/timing/ps-vertex-groups.h"

#define N_SLOTS 251

static guint64
count_live_outputs (const PsProgram *program, const PsVertex *vertex)
{
  return program->buffers[vertex->operands[PS_OPERAND_OUT]].n_live;
}

static gboolean
are_alike (const PsProgram *program, const PsVertex *a, const PsVertex *b)
{
  if (a->state != NULL || b->state != NULL)
    return a->state == b->state;

  return a->n_outer == b->n_outer && a->n_middle == b->n_middle && a->n_inner == b->n_inner
         && a->n_skipped + a->n_dropped == b->n_skipped + b->n_dropped
         && count_live_outputs (program, a) == count_live_outputs (program, b);
}

GArray *
ps_vertex_groups_new (const PsProgram *program, guint32 step)
{
  const PsRange vertices = program->steps[step].vertices;
  GArray *groups = g_array_new (FALSE, FALSE, sizeof (PsVertexGroup));
  const PsVertex *firsts[N_SLOTS] = { NULL };
  guint group_of[N_SLOTS] = { 0 };

  for (guint32 v = 0; v < vertices.count; v++)
    {
      const PsVertex *vertex = &program->vertices[vertices.first + v];
      const gsize slot = (GPOINTER_TO_SIZE (vertex->state) + vertex->cycles + vertex->n_middle
                          + vertex->n_inner + vertex->n_skipped + vertex->n_dropped)
                         % N_SLOTS;

      if (firsts[slot] == NULL || !are_alike (program, firsts[slot], vertex))
        {
          const PsVertexGroup group = { v, 0 };

          firsts[slot] = vertex;
          group_of[slot] = groups->len;
          g_array_append_val (groups, group);
        }

      g_array_index (groups, PsVertexGroup, group_of[slot]).n_vertices++;
    }

  return groups;
}
