/* From an element to the elements that it is tied to, and from those to the tiles that own them. */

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

/* The inputs that truncation leaves. */
static PsSpan
kept_inputs (const PsAxis *axis)
{
  return (PsSpan){ MAX (-axis->pad_lower, 0), axis->size - MAX (-axis->pad_upper, 0) };
}

static PsProgression
inputs_of (const PsAxis *axis, guint64 output)
{
  PsSpan kept = kept_inputs (axis);
  gint64 dilation = (gint64) axis->dilation;
  gint64 first = (gint64) (output * axis->stride) - axis->pad_lower;
  gint64 last = MIN (first + (gint64) (axis->kernel - 1) * dilation, (gint64) kept.end - 1);

  if (first < (gint64) kept.begin)
    first += (gint64) ps_ceil_div (kept.begin - first, dilation) * dilation;
  if (first > last)
    return (PsProgression){ 0, 1, 0 };

  return (PsProgression){ first, dilation, (last - first) / dilation + 1 };
}

static PsProgression
outputs_of (const PsAxis *axis, guint64 n_outputs, guint64 input)
{
  PsSpan kept = kept_inputs (axis);

  if (input < kept.begin || input >= kept.end)
    return (PsProgression){ 0, 1, 0 };

  guint64 padded = input + axis->pad_lower;
  guint64 reach = (axis->kernel - 1) * axis->dilation;
  guint64 first = padded > reach ? ps_ceil_div (padded - reach, axis->stride) : 0;
  guint64 last = MIN (padded / axis->stride, n_outputs - 1);

  if (axis->dilation == 1)
    return (PsProgression){ first, 1, first <= last ? last - first + 1 : 0 };

  /* Only every so many windows have a kernel position, not a gap, over the input. */
  guint64 step = axis->dilation / ps_gcd (axis->dilation, axis->stride);

  for (guint64 output = first; output <= last && output < first + step; output++)
    if ((padded - output * axis->stride) % axis->dilation == 0)
      return (PsProgression){ output, step, (last - output) / step + 1 };

  return (PsProgression){ 0, 1, 0 };
}

PsElementWindow
ps_inspect_window (const PsPlan *plan, PsTensorId from, const PsElement *element, PsTensorId to)
{
  PsElementWindow window = { .batch = element->batch,
                             .channel = element->channel,
                             .n_elements = 1 };

  for (guint d = 0; d < plan->problem.n_dims; d++)
    {
      const PsAxis *axis = &plan->problem.axes[d];

      if (ps_tensor_id_is_input_side (from) == ps_tensor_id_is_input_side (to))
        window.field[d] = (PsProgression){ element->field[d], 1, 1 };
      else if (ps_tensor_id_is_input_side (to))
        window.field[d] = inputs_of (axis, element->field[d]);
      else
        window.field[d] = outputs_of (axis, plan->output_shape.field[d], element->field[d]);
      window.n_elements *= window.field[d].count;
    }

  return window;
}

gboolean
ps_element_window_contains (const PsElementWindow *window, guint n_dims, const PsElement *element)
{
  if (element->batch != window->batch || element->channel != window->channel)
    return FALSE;

  for (guint d = 0; d < n_dims; d++)
    if (!ps_progression_contains (window->field[d], element->field[d]))
      return FALSE;

  return TRUE;
}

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
  PsElement first = *element;
  PsElement last = *element;

  for (guint d = 0; d < owners->plan->problem.n_dims; d++)
    {
      first.field[d] = window.field[d].first;
      last.field[d] = ps_progression_last (window.field[d]);
    }

  guint32 tile = ps_owners_find_writer (owners, &first);

  *is_halo = window.n_elements > 1 && ps_owners_find_writer (owners, &last) != tile;

  return tile;
}
