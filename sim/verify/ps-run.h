/* Data, proof, execution and verification in one call. The result is immutable and reference
 * counted, so the window, the command line and reports share it, across threads too. */

#pragma once

#include "sim/execute/ps-data.h"
#include "sim/verify/ps-verify.h"

typedef struct
{
  PsPlan *plan;
  PsDataKind data_kind;
  guint64 seed;
  gboolean is_users[PS_N_TENSORS]; /* given, not generated or computed */
  PsTensor *tensors[PS_N_TENSORS]; /* the gradients are NULL unless backward was requested */
  PsVerdict verdicts[PS_N_PASSES];
  PsGrade grade;   /* the worst of the requested passes */
  gboolean passed; /* none failed */
} PsRun;

/* `data` and `options` may be NULL. Wrong values are a result, not an error. Fails with
 * PS_ERROR_LIMIT, at once, if the plan is too large to simulate; as ps_structure_prove() does; with
 * PS_ERROR_SHAPE or PS_ERROR_VALUE if the user's tensor does not fit; on a fault; or if cancelled.
 */
PsRun *ps_run_new (const PsPlan *plan, const PsData *data, const PsRunOptions *options,
                   GCancellable *cancellable, GError **error);
PsRun *ps_run_ref (const PsRun *run);
void ps_run_unref (PsRun *run);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsRun, ps_run_unref)
