/* Remembers recent states in a small table. A collision only starts another group. */

#include "sim/timing/ps-vertex-groups.h"

#define N_SLOTS 251

GArray *
ps_vertex_groups_new (const PsProgram *program, guint32 step)
{
  const PsRange vertices = program->steps[step].vertices;
  GArray *groups = g_array_new (FALSE, FALSE, sizeof (PsVertexGroup));
  const PsVertexState *states[N_SLOTS] = { NULL };
  guint group_of[N_SLOTS] = { 0 };

  for (guint32 v = 0; v < vertices.count; v++)
    {
      const PsVertexState *state = program->vertices[vertices.first + v].state;
      const gsize slot = GPOINTER_TO_SIZE (state) % N_SLOTS;

      if (state == NULL || states[slot] != state)
        {
          const PsVertexGroup group = { v, 0 };

          states[slot] = state;
          group_of[slot] = groups->len;
          g_array_append_val (groups, group);
        }

      g_array_index (groups, PsVertexGroup, group_of[slot]).n_vertices++;
    }

  return groups;
}
