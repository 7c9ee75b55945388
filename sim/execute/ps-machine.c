#include "config.h"

#include "sim/execute/ps-machine-private.h"

#include "engine/ps-alloc.h"
#include "engine/ps-error.h"
#include "sim/execute/ps-parallel.h"
#include "sim/execute/ps-task-list.h"

#include <glib/gi18n-lib.h>

#ifdef PS_HAVE_AVX2
#include <cpuid.h>
#endif

struct PsMachine
{
  const PsProgram *program;
  PsRunOptions options;
  PsKernelSet kernels;
  PsAgenda *agenda;
  PsStorage *storage;
  PsTaskList **reserved; /* by step; NULL unless ps_machine_reserve() was called */
};

gboolean
ps_machine_has_avx2 (void)
{
#ifdef PS_HAVE_AVX2
  static gsize answer; /* CPUID is slow under a hypervisor */

  if (g_once_init_enter (&answer))
    {
      guint eax, ebx, ecx, edx;
      gboolean has_both = __builtin_cpu_supports ("avx2") && __get_cpuid (1, &eax, &ebx, &ecx, &edx)
                          && (ecx & bit_F16C) != 0;

      g_once_init_leave (&answer, 1 + has_both);
    }

  return g_atomic_pointer_get (&answer) == 2;
#else
  return FALSE;
#endif
}

static const PsKernelSet *
choose_kernels (const PsRunOptions *options)
{
#ifdef PS_HAVE_AVX2
  if (!options->portable && ps_machine_has_avx2 ())
    return &ps_kernels_avx2;
#endif

  return &ps_kernels_portable;
}

static gboolean
check_memory (const PsMachine *machine, GError **error)
{
  const PsProgram *program = machine->program;
  g_autoptr (GHashTable) states = g_hash_table_new (NULL, NULL);
  double bytes = ps_storage_count_bytes (machine->storage);
  guint64 scratch_bytes = 0;

  for (guint id = 0; id < PS_N_TENSORS; id++)
    if (program->tensors[id] != PS_NONE)
      bytes += (double) ps_shape_count_elements (&program->values[id].shape)
               * ps_dtype_size_bytes (program->values[id].dtype);

  for (guint32 v = 0; v < program->n_vertices; v++)
    {
      const PsVertex *vertex = &program->vertices[v];

      if (!machine->agenda->needs_vertex[v])
        continue;

      scratch_bytes = MAX (scratch_bytes, ps_vertex_scratch_bytes (machine->storage, vertex));
      if (vertex->state != NULL && g_hash_table_add (states, (gpointer) vertex->state))
        bytes += ps_tap_list_estimate_bytes (vertex->state);
    }

  return ps_simulation_check_size ((guint64) MIN (bytes + scratch_bytes, 0x1p63), error);
}

static gboolean
check_taps (const PsProgram *program, GError **error)
{
  double n_taps =
      (double) program->passes[PS_PASS_FWD].n_taps + program->passes[PS_PASS_BWD].n_taps;

  if (n_taps <= PS_MAX_SIMULATION_TAPS)
    return TRUE;

  g_set_error (error, PS_ERROR, PS_ERROR_LIMIT,
               _ ("This layer has %.0f billion taps, and the simulator’s limit is %.0f billion. It "
                  "can still be planned; to check values, use a smaller batch, field or kernel."),
               n_taps / 1e9, PS_MAX_SIMULATION_TAPS / 1e9);
  return FALSE;
}

static PsMachine *
machine_new (const PsProgram *program, const PsVertex *vertex, const PsRunOptions *options,
             GError **error)
{
  /* The agenda and the storage keep a few bytes for each buffer and move. */
  if (!ps_program_validate (program, error)
      || !ps_alloc_check (16.0 * program->n_buffers + program->n_moves, error))
    return NULL;

  g_autoptr (PsMachine) machine = g_new0 (PsMachine, 1);

  machine->program = program;
  if (options != NULL)
    machine->options = *options;
  machine->agenda =
      vertex != NULL ? ps_agenda_new_for_vertex (program, vertex) : ps_agenda_new (program);
  machine->kernels = *choose_kernels (&machine->options);
  machine->storage = ps_storage_new (program, machine->agenda, &machine->kernels);

  if (!check_memory (machine, error) || !check_taps (program, error))
    return NULL;

  return g_steal_pointer (&machine);
}

PsMachine *
ps_machine_new_for_tags (const PsProgram *program, const PsKernel *kernel,
                         guint32 (*tag_constant) (float value), const PsRunOptions *options,
                         GError **error)
{
  PsMachine *machine = machine_new (program, NULL, options, error);

  if (machine == NULL)
    return NULL;

  machine->kernels.tag_constant = tag_constant;
  for (PsCodelet codelet = 0; codelet < PS_N_CODELETS; codelet++)
    machine->kernels.kernels[codelet] = kernel;

  return machine;
}

PsMachine *
ps_machine_new (const PsProgram *program, const PsRunOptions *options, GError **error)
{
  return machine_new (program, NULL, options, error);
}

PsMachine *
ps_machine_new_for_vertex (const PsProgram *program, const PsVertex *vertex, GError **error)
{
  return machine_new (program, vertex, NULL, error);
}

void
ps_machine_free (PsMachine *machine)
{
  for (guint32 s = 0; machine->reserved != NULL && s < machine->agenda->n_steps; s++)
    g_clear_pointer (&machine->reserved[s], ps_task_list_free);
  g_free (machine->reserved);
  ps_storage_free (machine->storage);
  ps_agenda_free (machine->agenda);
  g_free (machine);
}

PsStorage *
ps_machine_get_storage (PsMachine *machine)
{
  return machine->storage;
}

gboolean
ps_machine_reserve (PsMachine *machine, GError **error)
{
  g_return_val_if_fail (machine->reserved == NULL, FALSE);

  machine->reserved = g_new0 (PsTaskList *, machine->agenda->n_steps);
  for (guint32 s = 0; s < machine->agenda->n_steps; s++)
    if ((machine->reserved[s] = ps_task_list_new (machine->storage, s, error)) == NULL)
      return FALSE;

  return TRUE;
}

gboolean
ps_machine_load (PsMachine *machine, PsTensorId id, const PsTensor *tensor, GError **error)
{
  return ps_storage_load (machine->storage, id, tensor, error);
}

PsTensor *
ps_machine_read (PsMachine *machine, PsTensorId id, GError **error)
{
  const PsValue *value = &machine->program->values[id];
  const PsDType dtype = machine->kernels.tag_constant != NULL ? PS_DTYPE_FLOAT : value->dtype;
  g_autoptr (PsTensor) tensor = ps_tensor_new (&value->shape, dtype, error);

  if (tensor == NULL || !ps_storage_read (machine->storage, id, tensor, error))
    return NULL;

  return g_steal_pointer (&tensor);
}

typedef struct
{
  const PsTaskList *tasks;
  guint8 *scratch;
  guint64 scratch_bytes; /* of each thread */
  GCancellable *cancellable;
} StepJob;

static void
run_tasks (PsSpan tasks, guint thread, gpointer user_data)
{
  const StepJob *job = user_data;

  ps_task_list_run (job->tasks, tasks, job->scratch + thread * job->scratch_bytes,
                    job->cancellable);
}

static gboolean
run_step (PsMachine *machine, guint32 step, GCancellable *cancellable, GError **error)
{
  gboolean is_reserved = machine->reserved != NULL && machine->reserved[step] != NULL;
  g_autoptr (PsTaskList) own =
      is_reserved ? NULL : ps_task_list_new (machine->storage, step, error);
  const PsTaskList *tasks = is_reserved ? machine->reserved[step] : own;

  if (tasks == NULL)
    return FALSE;

  guint64 n_tasks = ps_task_list_count_tasks (tasks);
  guint n_threads =
      ps_parallel_count_threads (&machine->options, ps_task_list_count_elements (tasks));
  double n_steps = machine->agenda->n_steps;
  PsParallel parallel = { CLAMP (n_tasks, 1, n_threads), cancellable, &machine->options,
                          step / n_steps, (step + 1) / n_steps };
  /* Threads keep to cache lines of their own. */
  StepJob job = { tasks, NULL, ps_ceil_div (ps_task_list_scratch_bytes (tasks), 64) * 64,
                  cancellable };
  g_autofree guint8 *scratch = ps_alloc_aligned (job.scratch_bytes * parallel.n_threads, error);

  job.scratch = scratch;
  return scratch != NULL && ps_parallel_for (&parallel, n_tasks, run_tasks, &job, error);
}

gboolean
ps_machine_run_pass (PsMachine *machine, PsPassId pass, GCancellable *cancellable, GError **error)
{
  const PsProgram *program = machine->program;

  for (guint32 s = 0; s < machine->agenda->n_steps; s++)
    {
      if (program->steps[s].pass != pass)
        continue;
      if (!run_step (machine, s, cancellable, error))
        return FALSE;

      for (guint32 v = 0; machine->reserved == NULL && v < program->n_variables; v++)
        if (machine->agenda->last_step[v] == s)
          ps_storage_release (machine->storage, v);
    }

  return TRUE;
}
