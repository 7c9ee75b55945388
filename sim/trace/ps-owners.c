/* From an element to the tiles that write it or read it. */

#include "sim/trace/ps-inspect.h"

#define N_REMEMBERED 4096

struct PsOwners
{
  const PsPlan *plan;
  guint32 step;
  PsTensorId source;
  PsTensorId result;
  const PsShape *result_shape;
  struct
  {
    guint64 key; /* the element's index plus one */
    guint32 tile;
  } writers[N_REMEMBERED];
};

PsOwners *
ps_owners_new (const PsPlan *plan, guint32 step)
{
  PsOwners *owners = g_new0 (PsOwners, 1);

  owners->plan = plan;
  owners->step = step;
  owners->source = ps_inspect_source_tensor (plan, step);
  owners->result = ps_inspect_result_tensor (plan, step);
  owners->result_shape = ps_plan_get_tensor_shape (plan, owners->result);

  return owners;
}

void
ps_owners_free (PsOwners *owners)
{
  g_free (owners);
}

guint32
ps_owners_find_writer (PsOwners *owners, const PsElement *element)
{
  guint64 key = ps_shape_index_of (owners->result_shape, element) + 1;
  guint slot = key % N_REMEMBERED;

  if (owners->writers[slot].key != key)
    {
      guint64 offset;
      const PsVertex *vertex =
          ps_program_find_writer (&owners->plan->program, owners->step, element, &offset);

      owners->writers[slot].key = key;
      owners->writers[slot].tile = vertex != NULL ? vertex->tile : PS_NONE;
    }

  return owners->writers[slot].tile;
}

/* Where several vertices hold partial values of one result, each reads only a part of its window.
 */
static guint32
find_holder (const PsProgram *program, const PsVertex *any, const PsElement *element)
{
  guint32 variable = program->buffers[any->operands[PS_OPERAND_IN]].variable;
  guint64 offset;
  guint32 buffer = ps_program_locate (program, variable, element, &offset);

  return buffer != PS_NONE ? program->buffers[buffer].tile : PS_NONE;
}

guint32
ps_owners_find_reader (PsOwners *owners, const PsElement *element, gboolean *is_halo)
{
  const PsProgram *program = &owners->plan->program;
  PsRange vertices = program->steps[owners->step].vertices;
  PsElementWindow window =
      ps_inspect_window (owners->plan, owners->source, element, owners->result);

  *is_halo = FALSE;
  if (window.n_elements == 0 || vertices.count == 0)
    return PS_NONE;
  if (program->vertices[vertices.first].n_middle > 1 && window.n_elements == 1)
    return find_holder (program, &program->vertices[vertices.first], element);

  /* Slices are boxes, so a tile that owns two opposite corners owns all that lies between. */
  PsElement first = { element->batch, element->channel };
  PsElement last = first;

  for (guint d = 0; d < owners->result_shape->n_dims; d++)
    {
      first.field[d] = window.field[d].first;
      last.field[d] = ps_progression_last (window.field[d]);
    }

  guint32 tile = ps_owners_find_writer (owners, &first);

  *is_halo = window.n_elements > 1 && ps_owners_find_writer (owners, &last) != tile;

  return tile;
}
