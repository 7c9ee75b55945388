#include "sim/verify/ps-run.h"

#include "sim/verify/ps-structure.h"

/* About how far through a run's time the proof ends, and then the machine. */
#define PROOF_END 0.4
#define EXECUTION_END 0.7

/* One part of the run, with options whose progress is that part's share of the whole. */
typedef struct
{
  PsRunOptions options;
  const PsRunOptions *whole;
  double from;
  double to;
} Part;

static void
report_progress (double fraction, gpointer user_data)
{
  const Part *part = user_data;

  if (part->whole->progress != NULL)
    part->whole->progress (part->from + fraction * (part->to - part->from),
                           part->whole->progress_data);
}

static void
part_init (Part *part, const PsRunOptions *whole, double from, double to)
{
  *part = (Part){ *whole, whole, from, to };
  part->options.progress = report_progress;
  part->options.progress_data = part;
}

static guint
count_passes (const PsRun *run)
{
  return run->plan->passes[PS_PASS_BWD].requested ? 2 : 1;
}

static gboolean
make_sources (PsRun *run, const PsData *data, gboolean is_users, GCancellable *cancellable,
              GError **error)
{
  for (PsPassId pass = 0; pass < count_passes (run); pass++)
    {
      const PsTensorId id = ps_pass_source_tensor (pass);

      if (run->is_users[id] != is_users)
        continue;

      run->tensors[id] = ps_data_make_tensor (data, run->plan, id, error);
      if (run->tensors[id] == NULL || g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
    }

  return TRUE;
}

static gboolean
execute (PsRun *run, const PsData *data, const PsRunOptions *options, PsFlaw *flaw,
         GCancellable *cancellable, GError **error)
{
  Part proof;
  Part part;

  part_init (&proof, options, 0, PROOF_END);
  part_init (&part, options, PROOF_END, EXECUTION_END);

  g_autoptr (PsMachine) machine = ps_machine_new (&run->plan->program, &part.options, error);

  if (machine == NULL)
    return FALSE;

  /* The user's tensors first, so that one that does not fit is refused before any work. The others
   * wait until the proof has given its memory back. */
  if (!make_sources (run, data, TRUE, cancellable, error)
      || !ps_structure_prove (run->plan, &proof.options, flaw, cancellable, error)
      || !make_sources (run, data, FALSE, cancellable, error))
    return FALSE;

  for (PsPassId pass = 0; pass < count_passes (run); pass++)
    {
      PsTensorId source = ps_pass_source_tensor (pass);
      PsTensorId result = ps_pass_result_tensor (pass);

      if (!ps_machine_load (machine, source, run->tensors[source], error)
          || !ps_machine_run_pass (machine, pass, cancellable, error))
        return FALSE;

      run->tensors[result] = ps_machine_read (machine, result, error);
      if (run->tensors[result] == NULL)
        return FALSE;
    }

  return TRUE;
}

static gboolean
verify (PsRun *run, const PsRunOptions *options, const PsFlaw *flaw, GCancellable *cancellable,
        GError **error)
{
  Part part;

  part_init (&part, options, EXECUTION_END, 1);
  if (!ps_verify_values (run->plan, run->tensors, &part.options, run->verdicts, cancellable, error))
    return FALSE;

  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    {
      if (run->verdicts[pass].checked && flaw->kind != PS_FLAW_NONE && flaw->pass <= pass)
        ps_verdict_set_flaw (&run->verdicts[pass], run->plan, flaw);
      run->grade = MAX (run->grade, run->verdicts[pass].grade);
    }
  run->passed = run->grade != PS_GRADE_FAILED;

  return TRUE;
}

PsRun *
ps_run_new (const PsPlan *plan, const PsData *data, const PsRunOptions *options,
            GCancellable *cancellable, GError **error)
{
  PsData own_data = data != NULL ? *data : (PsData){ 0 };
  PsRunOptions own_options = options != NULL ? *options : (PsRunOptions){ 0 };
  g_autoptr (PsRun) run = g_atomic_rc_box_new0 (PsRun);
  PsFlaw flaw;

  run->plan = ps_plan_ref (plan);
  run->data_kind = own_data.kind;
  run->seed = own_data.seed;
  run->is_users[PS_TENSOR_INPUT] = own_data.input != NULL;
  run->is_users[PS_TENSOR_GRAD_OUTPUT] =
      own_data.grad_output != NULL && plan->passes[PS_PASS_BWD].requested;

  if (!execute (run, &own_data, &own_options, &flaw, cancellable, error)
      || !verify (run, &own_options, &flaw, cancellable, error))
    return NULL;

  if (own_options.progress != NULL)
    own_options.progress (1, own_options.progress_data);

  return g_steal_pointer (&run);
}

PsRun *
ps_run_ref (const PsRun *run)
{
  return g_atomic_rc_box_acquire ((PsRun *) run);
}

static void
run_clear (gpointer data)
{
  PsRun *run = data;

  for (guint id = 0; id < PS_N_TENSORS; id++)
    g_clear_pointer (&run->tensors[id], ps_tensor_unref);
  ps_plan_unref (run->plan);
}

void
ps_run_unref (PsRun *run)
{
  g_atomic_rc_box_release_full (run, run_clear);
}
