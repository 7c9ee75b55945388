#include "sim/execute/ps-task-list.h"

#include "engine/program/ps-validate.h"
#include "engine/ps-alloc.h"

#define GRAINS_BETWEEN_CHECKS 4e6 /* of the taps of a worklist, for cancellation */

/* Copies into one buffer. */
typedef struct
{
  PsRange copies;
  guint32 size_bytes; /* of a streamed buffer, which is poisoned first */
  PsOperand operand;  /* that the streamed buffer is */
} Fill;

typedef struct
{
  PsCall call; /* for a move: no vertex, and `out` is the buffer to fill */
  PsRange fills;
  guint32 n_items;
  guint32 items_between_checks;
} Task;

struct PsTaskList
{
  PsStorage *storage;
  GArray *tasks;
  GArray *fills;
  PsCopyList *copies;
  GHashTable *tap_lists; /* by PsVertexState */
  guint64 n_elements;
  guint64 scratch_bytes;
};

typedef struct
{
  PsTaskList *list;
  guint64 *allowances; /* by source tile: the elements that the move's transfers still cover */
  guint32 dst_buffer;
  GError *error;
} Resolver;

static void
resolve_block (const PsBlock *block, gpointer user_data)
{
  Resolver *resolver = user_data;
  PsStorage *storage = resolver->list->storage;
  const PsProgram *program = storage->program;
  const PsBuffer *src = &program->buffers[block->src_buffer];
  const PsBuffer *dst = &program->buffers[resolver->dst_buffer];
  PsDType dtype = ps_program_buffer_dtype (program, resolver->dst_buffer);
  guint64 n_elements = 1;

  for (guint d = 0; d < block->n_dims; d++)
    n_elements *= block->dims[d].count;

  /* What no transfer carries does not arrive. */
  if (resolver->error != NULL || n_elements == 0 || n_elements > resolver->allowances[src->tile])
    return;
  resolver->allowances[src->tile] -= n_elements;
  resolver->list->n_elements += n_elements;

  if (!ps_storage_allocate (storage, src->variable, &resolver->error)
      || !ps_alloc_check_append (resolver->list->copies->copies, 1, &resolver->error))
    return;

  if (storage->buffers[block->src_buffer] == NULL
      || program->variables[src->variable].dtype != dtype
      || !ps_copy_list_add (
          resolver->list->copies, block, ps_storage_buffer_dtype (storage, resolver->dst_buffer),
          storage->buffers[block->src_buffer], src->n_elements, ps_buffer_count_stored (dst)))
    ps_transfer_fail (dst->tile, &resolver->error);
}

static gboolean
resolve_move (Resolver *resolver, const PsMove *move, PsRange *copies, GError **error)
{
  const PsProgram *program = resolver->list->storage->program;
  guint32 tile = program->buffers[move->dst_buffer].tile;
  guint32 end = move->transfers.first + move->transfers.count;

  for (guint32 t = move->transfers.first; t < end; t++)
    if (program->transfers[t].dst_tile == tile)
      resolver->allowances[program->transfers[t].src_tile] += program->transfers[t].n_elements;

  resolver->dst_buffer = move->dst_buffer;
  ps_program_foreach_move_block (program, move, resolve_block, resolver);
  *copies = ps_copy_list_seal (resolver->list->copies);

  for (guint32 t = move->transfers.first; t < end; t++)
    resolver->allowances[program->transfers[t].src_tile] = 0;

  if (resolver->error == NULL)
    return TRUE;

  g_propagate_error (error, g_steal_pointer (&resolver->error));
  return FALSE;
}

static gboolean
is_streamed (const PsStorage *storage, guint32 buffer)
{
  return buffer != PS_NONE
         && storage->agenda->is_streamed[storage->program->buffers[buffer].variable];
}

static gboolean
add_move (PsTaskList *list, Resolver *resolver, const PsMove *move, GError **error)
{
  PsStorage *storage = list->storage;
  Task task = { .fills = { list->fills->len, 1 } };
  Fill fill = { 0 };

  if (is_streamed (storage, move->dst_buffer))
    return TRUE;

  if (!ps_storage_allocate (storage, storage->program->buffers[move->dst_buffer].variable, error)
      || !resolve_move (resolver, move, &fill.copies, error))
    return FALSE;

  task.call.operands[PS_OPERAND_OUT] = storage->buffers[move->dst_buffer];
  g_array_append_val (list->fills, fill);
  g_array_append_val (list->tasks, task);
  return TRUE;
}

static const PsTapList *
share_tap_list (PsTaskList *list, const PsVertexState *state, GError **error)
{
  PsTapList *taps = g_hash_table_lookup (list->tap_lists, state);

  if (taps == NULL && ps_alloc_check (ps_tap_list_estimate_bytes (state), error))
    {
      taps = ps_tap_list_new (state, TRUE);
      g_hash_table_insert (list->tap_lists, (gpointer) state, taps);
    }

  return taps;
}

/* Any other kernel makes one pass over its operands, which is soon over. */
static guint32
count_items_between_checks (const PsVertexState *state, guint32 n_items)
{
  double n_grains = 1;

  for (guint worker = 0; state != NULL && worker < PS_N_WORKERS; worker++)
    n_grains += (double) state->workers[worker].n_taps * (state->n_chan_groups_m1 + 1.0)
                * (state->chans_per_group_dm1 + 1.0);

  return (guint32) (n_items * MIN (GRAINS_BETWEEN_CHECKS / n_grains, 1)) + 1;
}

static gboolean
add_vertex (PsTaskList *list, Resolver *resolver, const PsVertex *vertex, GError **error)
{
  PsStorage *storage = list->storage;
  const PsProgram *program = storage->program;
  const PsTapList *taps =
      vertex->state != NULL ? share_tap_list (list, vertex->state, error) : NULL;
  Task task = { .fills = { list->fills->len, 0 } };

  if ((vertex->state != NULL && taps == NULL)
      || !ps_vertex_validate (program, vertex, taps != NULL ? &taps->reach : NULL, error))
    return FALSE;

  for (guint o = 0; o < PS_N_OPERANDS; o++)
    {
      guint32 buffer = vertex->operands[o];

      if (buffer == PS_NONE)
        continue;

      if (!ps_storage_allocate (storage, program->buffers[buffer].variable, error))
        return FALSE;

      list->n_elements += program->buffers[buffer].n_live;
      if (!is_streamed (storage, buffer))
        continue;

      guint32 move = storage->agenda->filler[buffer];
      Fill fill = { .size_bytes = ps_storage_buffer_bytes (storage, buffer), .operand = o };

      if (move != PS_NONE && !resolve_move (resolver, &program->moves[move], &fill.copies, error))
        return FALSE;
      g_array_append_val (list->fills, fill);
      task.fills.count++;
    }

  task.call = ps_call_bind (storage, vertex, taps);
  task.n_items = ps_call_count_items (&task.call);
  task.items_between_checks = count_items_between_checks (vertex->state, task.n_items);
  list->scratch_bytes = MAX (list->scratch_bytes, ps_vertex_scratch_bytes (storage, vertex));
  g_array_append_val (list->tasks, task);
  return TRUE;
}

PsTaskList *
ps_task_list_new (PsStorage *storage, guint32 step, GError **error)
{
  const PsProgram *program = storage->program;
  PsRange moves = program->steps[step].moves;
  PsRange vertices = program->steps[step].vertices;
  const guint32 n_tasks = moves.count + vertices.count;

  if (!ps_alloc_check (2.0 * n_tasks * (sizeof (Task) + sizeof (Fill) * PS_N_OPERANDS), error))
    return NULL;

  g_autoptr (PsTaskList) list = g_new0 (PsTaskList, 1);
  g_autofree guint64 *allowances = g_new0 (guint64, program->n_tiles);
  Resolver resolver = { list, allowances };

  list->storage = storage;
  list->tasks = g_array_sized_new (FALSE, FALSE, sizeof (Task), n_tasks);
  list->fills = g_array_new (FALSE, FALSE, sizeof (Fill));
  list->copies = ps_copy_list_new ();
  list->tap_lists = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) ps_tap_list_free);

  for (guint32 m = moves.first; m < moves.first + moves.count; m++)
    if (storage->agenda->needs_move[m] && !add_move (list, &resolver, &program->moves[m], error))
      return NULL;

  for (guint32 v = vertices.first; v < vertices.first + vertices.count; v++)
    if (storage->agenda->needs_vertex[v]
        && !add_vertex (list, &resolver, &program->vertices[v], error))
      return NULL;

  return g_steal_pointer (&list);
}

void
ps_task_list_free (PsTaskList *list)
{
  g_array_unref (list->tasks);
  g_array_unref (list->fills);
  ps_copy_list_free (list->copies);
  g_hash_table_unref (list->tap_lists);
  g_free (list);
}

guint64
ps_task_list_count_tasks (const PsTaskList *list)
{
  return list->tasks->len;
}

guint64
ps_task_list_count_elements (const PsTaskList *list)
{
  return list->n_elements;
}

guint64
ps_task_list_scratch_bytes (const PsTaskList *list)
{
  return list->scratch_bytes;
}

static void
run_vertex (const PsTaskList *list, const Task *task, guint8 *scratch, GCancellable *cancellable)
{
  const PsStorage *storage = list->storage;
  PsCall call = task->call;
  const PsKernel *kernel = storage->kernels->kernels[call.vertex->codelet];

  for (guint32 i = 0; i < task->fills.count; i++)
    {
      const Fill *fill = &g_array_index (list->fills, Fill, task->fills.first + i);

      call.operands[fill->operand] = memset (scratch, PS_POISON_BYTE, fill->size_bytes);
      storage->kernels->copy (list->copies, fill->copies, scratch);
      scratch += fill->size_bytes;
    }

  if (ps_codelet_has_partials (call.vertex->codelet))
    call.partials =
        memset (scratch, PS_POISON_BYTE, ps_vertex_partials_bytes (storage->program, call.vertex));

  if (kernel->begin != NULL)
    kernel->begin (&call);
  for (guint64 item = 0; item < task->n_items; item += task->items_between_checks)
    {
      if (item > 0 && g_cancellable_is_cancelled (cancellable))
        return;
      kernel->run (&call, (PsSpan){ item, MIN (item + task->items_between_checks, task->n_items) });
    }
  if (kernel->finish != NULL)
    kernel->finish (&call);
}

void
ps_task_list_run (const PsTaskList *list, PsSpan tasks, guint8 *scratch, GCancellable *cancellable)
{
  const PsStorage *storage = list->storage;

  for (guint64 t = tasks.begin; t < tasks.end; t++)
    {
      const Task *task = &g_array_index (list->tasks, Task, t);

      if (task->call.vertex != NULL)
        run_vertex (list, task, scratch, cancellable);
      else
        storage->kernels->copy (list->copies,
                                g_array_index (list->fills, Fill, task->fills.first).copies,
                                task->call.operands[PS_OPERAND_OUT]);
    }
}

PsCall
ps_call_bind (const PsStorage *storage, const PsVertex *vertex, const PsTapList *taps)
{
  guint32 in = vertex->operands[PS_OPERAND_IN];
  PsCall call = { vertex, taps };

  call.out_dtype = ps_program_buffer_dtype (storage->program, vertex->operands[PS_OPERAND_OUT]);
  call.dtype = in == PS_NONE ? call.out_dtype : ps_program_buffer_dtype (storage->program, in);
  for (guint o = 0; o < PS_N_OPERANDS; o++)
    if (vertex->operands[o] != PS_NONE)
      call.operands[o] = storage->buffers[vertex->operands[o]];

  return call;
}

guint64
ps_vertex_partials_bytes (const PsProgram *program, const PsVertex *vertex)
{
  if (!ps_codelet_has_partials (vertex->codelet))
    return 0;

  return ps_buffer_count_stored (&program->buffers[vertex->operands[PS_OPERAND_OUT]])
         * sizeof (float);
}

guint64
ps_vertex_scratch_bytes (const PsStorage *storage, const PsVertex *vertex)
{
  guint64 bytes = ps_vertex_partials_bytes (storage->program, vertex);

  for (guint o = 0; o < PS_N_OPERANDS; o++)
    if (is_streamed (storage, vertex->operands[o]))
      bytes += ps_storage_buffer_bytes (storage, vertex->operands[o]);

  return bytes;
}
