/* PoolscopeRun: a simulation on the caller's buffers. */

#include "app/document/json/ps-result-json.h"
#include "app/lib/ps-lib.h"
#include "engine/ps-error.h"

#include <string.h>

struct PoolscopeRun
{
  PoolscopePlan *plan;
  PsRun *result;
};

static void
clear (gpointer data)
{
  const PoolscopeRun *run = data;

  poolscope_plan_unref (run->plan);
  ps_run_unref (run->result);
}

PS_LIB_DEFINE_TYPE (PoolscopeRun, poolscope_run, clear)

/* Leaves `tensor` NULL if there is no buffer. */
static gboolean
copy_buffer (const PsPlan *plan, PsTensorId id, const void *buffer, gsize n_bytes,
             PsTensor **tensor, GError **error)
{
  if (buffer == NULL)
    return TRUE;

  *tensor = ps_tensor_new (ps_plan_get_tensor_shape (plan, id), plan->problem.dtype, error);
  if (*tensor == NULL)
    return FALSE;

  if (n_bytes != ps_tensor_size_bytes (*tensor))
    {
      g_set_error (error, PS_ERROR, PS_ERROR_SHAPE,
                   "The %s has %" G_GSIZE_FORMAT " bytes, and the layer’s %" G_GUINT64_FORMAT
                   " elements of type %s take %" G_GUINT64_FORMAT ". Check its type and shape.",
                   id == PS_TENSOR_INPUT ? "input" : "output’s gradient", n_bytes,
                   (*tensor)->n_elements, ps_dtype_to_string (plan->problem.dtype),
                   ps_tensor_size_bytes (*tensor));
      return FALSE;
    }

  memcpy ((*tensor)->data, buffer, n_bytes);
  return TRUE;
}

PoolscopeRun *
poolscope_plan_run (PoolscopePlan *plan, const void *input, gsize input_bytes,
                    const void *grad_output, gsize grad_output_bytes, GCancellable *cancellable,
                    GError **error)
{
  g_return_val_if_fail (plan != NULL, NULL);

  g_auto (PsUntranslated) english = ps_lib_enter ();
  const PsPlan *lowered = plan->timing->plan;
  g_autoptr (PsTensor) values = NULL;
  g_autoptr (PsTensor) gradient = NULL;

  if (grad_output != NULL && !lowered->passes[PS_PASS_BWD].requested)
    {
      g_set_error_literal (error, PS_ERROR, PS_ERROR_VALUE,
                           "A gradient needs the backward pass. Set the phase to “all” or “bwd”.");
      return NULL;
    }

  if (!copy_buffer (lowered, PS_TENSOR_INPUT, input, input_bytes, &values, error)
      || !copy_buffer (lowered, PS_TENSOR_GRAD_OUTPUT, grad_output, grad_output_bytes, &gradient,
                       error))
    return NULL;

  const PsData data = { .input = values, .grad_output = gradient };
  PsRun *result = ps_run_new (lowered, &data, NULL, cancellable, error);

  if (result == NULL)
    return NULL;

  PoolscopeRun *run = g_atomic_rc_box_new (PoolscopeRun);

  *run = (PoolscopeRun){ poolscope_plan_ref (plan), result };
  return run;
}

PoolscopeVerdict
poolscope_run_get_verdict (PoolscopeRun *run)
{
  static const PoolscopeVerdict verdicts[] = {
    [PS_GRADE_VERIFIED] = POOLSCOPE_VERDICT_VERIFIED,
    [PS_GRADE_IMPRECISE] = POOLSCOPE_VERDICT_IMPRECISE,
    [PS_GRADE_FAILED] = POOLSCOPE_VERDICT_FAILED,
  };

  g_return_val_if_fail (run != NULL, POOLSCOPE_VERDICT_FAILED);

  return verdicts[run->result->grade];
}

static const void *
get_values (const PoolscopeRun *run, PsTensorId id, gsize *n_bytes)
{
  g_return_val_if_fail (run != NULL && n_bytes != NULL, NULL);

  const PsTensor *tensor = run->result->tensors[id];

  *n_bytes = tensor != NULL ? ps_tensor_size_bytes (tensor) : 0;
  return tensor != NULL ? tensor->data : NULL;
}

const void *
poolscope_run_get_output (PoolscopeRun *run, gsize *n_bytes)
{
  return get_values (run, PS_TENSOR_OUTPUT, n_bytes);
}

const void *
poolscope_run_get_grad_input (PoolscopeRun *run, gsize *n_bytes)
{
  return get_values (run, PS_TENSOR_GRAD_INPUT, n_bytes);
}

char *
poolscope_run_to_json (PoolscopeRun *run)
{
  g_return_val_if_fail (run != NULL, NULL);

  g_auto (PsUntranslated) english = ps_lib_enter ();
  const PoolscopePlan *plan = run->plan;

  return ps_lib_take_json (
      ps_result_to_json (ps_lib_origin_get_layer (plan->origin), plan->timing, run->result, FALSE),
      &plan->origin);
}

char *
poolscope_run_to_svg (PoolscopeRun *run, const char *chart, const char *const *options,
                      GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (run != NULL, NULL);

  return ps_lib_draw (run->plan, run->result, NULL, chart != NULL ? chart : "errors", options,
                      cancellable, error);
}
