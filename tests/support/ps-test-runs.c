#include "tests/support/ps-test-runs.h"

PsRun *
ps_test_run (const PsPlan *plan, const PsData *data, const PsRunOptions *options)
{
  g_autoptr (GError) error = NULL;
  PsRun *run = ps_run_new (plan, data, options, NULL, &error);

  if (run == NULL)
    g_error ("%s does not run: %s", ps_test_describe_problem (&plan->problem), error->message);

  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    {
      const PsVerdict *verdict = &run->verdicts[pass];
      const PsFinding *first = &verdict->first_mismatch;
      const PsShape *shape = ps_plan_get_tensor_shape (plan, ps_pass_result_tensor (pass));

      g_assert_cmpint (verdict->checked, ==, plan->passes[pass].requested);
      if (verdict->flaw.kind != PS_FLAW_NONE)
        g_error ("%s has a flaw in %s", ps_test_describe_problem (&plan->problem),
                 ps_pass_id_to_string (verdict->flaw.pass));
      if (verdict->checked && !verdict->passed)
        g_error ("%s fails %s on %s data: element %" G_GUINT64_FORMAT
                 " on tile %u is %.9g, not %.9g ± %.3g",
                 ps_test_describe_problem (&plan->problem), ps_pass_id_to_string (pass),
                 ps_data_kind_to_string (run->data_kind),
                 ps_shape_index_of (shape, &first->element), first->tile, first->check.actual,
                 first->check.expected, first->check.bound);
    }
  g_assert_true (run->passed);

  return run;
}

PsTensor *
ps_test_tensor (const PsPlan *plan, PsTensorId id, const float *values, guint n_values)
{
  PsTensor *tensor = ps_tensor_new (ps_plan_get_tensor_shape (plan, id), plan->problem.dtype, NULL);

  for (guint64 i = 0; i < tensor->n_elements; i++)
    ps_tensor_set (tensor, i, values[i % n_values]);

  return tensor;
}

void
ps_test_assert_same_results (const PsRun *a, const PsRun *b)
{
  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    {
      const PsTensor *ours = a->tensors[ps_pass_result_tensor (pass)];
      const PsTensor *theirs = b->tensors[ps_pass_result_tensor (pass)];

      if (ours != NULL && memcmp (ours->data, theirs->data, ps_tensor_size_bytes (ours)) != 0)
        g_error ("%s gives other bits in %s", ps_test_describe_problem (&b->plan->problem),
                 ps_pass_id_to_string (pass));
    }
}
