#include "engine/cost/ps-modelled-cost.h"
#include "engine/layout/ps-grouping.h"
#include "engine/program/ps-program-private.h"
#include "engine/program/ps-vertex-state.h"

void
ps_program_clear (PsProgram *program)
{
  if (program->layout != NULL)
    {
      for (guint i = 0; i < program->layout->maps->len; i++)
        g_free (ps_program_get_map (program, i)->fetch);
      g_array_unref (program->layout->maps);
      g_ptr_array_unref (program->layout->layouts);
      g_ptr_array_unref (program->layout->states);
      g_free (program->layout);
    }

  g_free (program->variables);
  g_free (program->buffers);
  g_free (program->steps);
  g_free (program->moves);
  g_free (program->transfers);
  g_free (program->vertices);
}

PsTensorId
ps_program_get_tensor (const PsProgram *program, guint value, PsPassId pass)
{
  if (value == 0)
    return pass == PS_PASS_FWD ? PS_TENSOR_INPUT : PS_TENSOR_GRAD_INPUT;
  if (PS_N_PASSES * (value + 1) == program->n_tensors)
    return pass == PS_PASS_FWD ? PS_TENSOR_OUTPUT : PS_TENSOR_GRAD_OUTPUT;

  return PS_N_TENSORS + PS_N_PASSES * (value - 1) + pass;
}

guint
ps_program_get_tensor_value (const PsProgram *program, PsTensorId tensor)
{
  if (tensor == PS_TENSOR_INPUT || tensor == PS_TENSOR_GRAD_INPUT)
    return 0;
  if (tensor == PS_TENSOR_OUTPUT || tensor == PS_TENSOR_GRAD_OUTPUT)
    return program->n_tensors / PS_N_PASSES - 1;

  return (tensor - PS_N_TENSORS) / PS_N_PASSES + 1;
}

PsPassId
ps_tensor_id_get_pass (PsTensorId tensor)
{
  if (tensor >= PS_N_TENSORS)
    return (tensor - PS_N_TENSORS) % PS_N_PASSES;

  return tensor == PS_TENSOR_INPUT || tensor == PS_TENSOR_OUTPUT ? PS_PASS_FWD : PS_PASS_BWD;
}

static guint32
get_piece (const PsProgram *program, guint32 buffer)
{
  return buffer - program->variables[program->buffers[buffer].variable].buffers.first;
}

/* NULL for a constant. */
static const PsLayout *
get_element_layout (const PsProgram *program, guint32 variable)
{
  return program->variables[variable].kind == PS_VARIABLE_CONSTANT
             ? NULL
             : ps_program_get_map (program, variable)->layout;
}

typedef struct
{
  guint32 first_buffer;
  guint32 zeros;
  guint32 fill;
  PsBlockFunc func;
  gpointer user_data;
} BlockWalk;

static void
emit_block (const PsCut *cut, gpointer user_data)
{
  const BlockWalk *walk = user_data;
  PsBlock block;

  block.src_buffer = !ps_cut_is_constant (cut)     ? walk->first_buffer + cut->piece
                     : cut->piece == PS_PIECE_FILL ? walk->fill
                                                   : walk->zeros;
  block.src_offset = cut->src_offset;
  block.dst_offset = cut->dst_offset;
  block.n_dims = cut->n_dims;
  for (guint i = 0; i < cut->n_dims; i++)
    block.dims[i] = cut->dims[i];

  walk->func (&block, walk->user_data);
}

void
ps_program_foreach_move_block (const PsProgram *program, const PsMove *move, PsBlockFunc func,
                               gpointer user_data)
{
  const PsVariable *src = &program->variables[move->src_variable];
  const PsVariableMap *map =
      ps_program_get_map (program, program->buffers[move->dst_buffer].variable);
  BlockWalk walk = { src->buffers.first, program->layout->zeros[src->dtype], map->fill, func,
                     user_data };

  ps_fetch_walk (map->fetch, get_piece (program, move->dst_buffer), emit_block, &walk);
}

void
ps_program_foreach_tensor_block (const PsProgram *program, PsTensorId tensor, PsBlockFunc func,
                                 gpointer user_data)
{
  const guint32 variable = program->tensors[tensor];
  BlockWalk walk = { program->variables[variable].buffers.first, PS_NONE, PS_NONE, func,
                     user_data };

  ps_cut_tensor (program->layout->tensors[tensor], emit_block, &walk);
}

float
ps_program_constant_value (const PsProgram *program, guint32 buffer, guint64 offset)
{
  const PsVariableMap *map = ps_program_get_map (program, program->buffers[buffer].variable);
  PsElement element;
  guint64 divisor = 1;

  if (map->layout == NULL
      || !ps_layout_identify (map->layout, get_piece (program, buffer), offset, &element))
    return map->value;

  for (guint d = 0; d < map->layout->tensor_shape.n_dims; d++)
    divisor *= ps_divisor_axis_at (&map->divisors.axes[d], element.field[d]);

  return divisor == 0 ? 0.0F : 1.0F / (float) divisor;
}

gboolean
ps_program_identify (const PsProgram *program, guint32 buffer, guint64 offset, PsElement *element)
{
  const PsLayout *layout = get_element_layout (program, program->buffers[buffer].variable);

  return layout != NULL
         && ps_layout_identify (layout, get_piece (program, buffer), offset, element);
}

gboolean
ps_program_buffer_holds (const PsProgram *program, guint32 buffer, const PsElement *element,
                         guint64 *offset)
{
  const PsLayout *layout = get_element_layout (program, program->buffers[buffer].variable);

  return layout != NULL
         && ps_layout_piece_holds (layout, get_piece (program, buffer), element, offset);
}

guint32
ps_program_locate (const PsProgram *program, guint32 variable, const PsElement *element,
                   guint64 *offset)
{
  const PsLayout *layout = get_element_layout (program, variable);
  const guint32 piece = layout != NULL ? ps_layout_locate (layout, element, offset) : PS_NONE;

  return piece == PS_NONE ? PS_NONE : program->variables[variable].buffers.first + piece;
}

guint32
ps_program_locate_in_tensor (const PsProgram *program, PsTensorId tensor, const PsElement *element,
                             guint64 *offset)
{
  const guint32 piece = ps_layout_locate (program->layout->tensors[tensor], element, offset);

  return piece == PS_NONE ? PS_NONE
                          : program->variables[program->tensors[tensor]].buffers.first + piece;
}

guint64
ps_program_detect_group (const PsProgram *program, PsTensorId tensor)
{
  PsView view;

  ps_view_init (&view, &program->values[tensor].shape);

  return ps_grouping_detect_channels (program->layout->tensors[tensor], &view);
}

const PsVertex *
ps_program_find_writer (const PsProgram *program, guint32 step, const PsElement *element,
                        guint64 *offset)
{
  const PsRange range = program->steps[step].vertices;

  if (range.count == 0)
    return NULL;

  const PsVertex *first = &program->vertices[range.first];
  const guint32 result = program->buffers[first->operands[PS_OPERAND_OUT]].variable;
  const guint32 buffer = ps_program_locate (program, result, element, offset);
  guint32 low = 0;
  guint32 high = range.count;

  if (buffer == PS_NONE)
    return NULL;

  while (low < high)
    {
      const guint32 middle = (low + high) / 2;

      if (first[middle].tile < program->buffers[buffer].tile)
        low = middle + 1;
      else
        high = middle;
    }

  for (; low < range.count && first[low].tile == program->buffers[buffer].tile; low++)
    if (first[low].operands[PS_OPERAND_OUT] == buffer)
      return &first[low];

  return NULL;
}

PsReducedTerms
ps_vertex_get_reduced_terms (const PsVertex *vertex, guint64 out)
{
  const guint64 width = vertex->n_inner;
  const guint64 lane = out % width;
  const guint64 first_row = out / width * vertex->n_middle;
  const guint64 begin = vertex->n_skipped;
  const guint64 end = vertex->n_outer * vertex->n_middle * width - vertex->n_dropped;
  const guint64 from = MAX (first_row, begin / width + (lane < begin % width));
  const guint64 to = MIN (first_row + vertex->n_middle, end / width + (lane < end % width));
  const guint64 next_lane =
      MIN (lane < begin % width ? begin % width : width, lane < end % width ? end % width : width);

  if (from >= to)
    return (PsReducedTerms){ 0, 0, next_lane - lane };

  return (PsReducedTerms){ from * width + lane - begin, to - from, next_lane - lane };
}

static PsDenseLoad
dense_load (const PsProgram *program, const PsVertex *vertex)
{
  const guint32 in = vertex->operands[PS_OPERAND_IN];
  const guint32 out = vertex->operands[PS_OPERAND_OUT];
  const PsBuffer *result = &program->buffers[out];
  const guint in_grain =
      ps_dtype_grain (ps_program_buffer_dtype (program, in != PS_NONE ? in : out));
  const guint out_grain = ps_dtype_grain (ps_program_buffer_dtype (program, out));
  const gboolean is_elementwise = ps_codelet_get_info (vertex->codelet)->form == PS_FORM_ELEMENTS;

  return (PsDenseLoad){
    .codelet = vertex->codelet,
    .grain = is_elementwise ? MIN (in_grain, out_grain) : in_grain,
    .n_outer = vertex->n_outer,
    .n_middle = vertex->n_middle,
    .n_inner = result->n_live < result->n_elements ? result->n_live : vertex->n_inner,
    .n_absent = vertex->n_skipped + vertex->n_dropped,
  };
}

guint64
ps_dense_vertex_cycles (const PsProgram *program, const PsVertex *vertex)
{
  const PsDenseLoad load = dense_load (program, vertex);

  return ps_dense_load_cycles (&load);
}

PsWorkerCycles
ps_vertex_worker_cycles (const PsProgram *program, const PsVertex *vertex, guint worker)
{
  if (vertex->state != NULL)
    return ps_vertex_state_worker_cycles (vertex->state, vertex->codelet, worker);

  const PsDenseLoad load = dense_load (program, vertex);

  return ps_dense_worker_cycles (&load, worker);
}

PsStepKind
ps_step_kind_of_codelet (PsCodelet codelet)
{
  const PsCodeletInfo *info = ps_codelet_get_info (codelet);

  if (info->arithmetic == PS_ARITHMETIC_ZERO)
    return PS_STEP_ZERO;

  return info->arithmetic == PS_ARITHMETIC_COPY && info->converts ? PS_STEP_CAST : PS_STEP_COMPUTE;
}

const char *
ps_step_kind_to_string (PsStepKind kind)
{
  static const char *const names[] = {
    [PS_STEP_EXCHANGE] = "exchange", [PS_STEP_COPY] = "copy",       [PS_STEP_CAST] = "cast",
    [PS_STEP_ZERO] = "zero",         [PS_STEP_COMPUTE] = "compute",
  };

  return names[kind];
}
