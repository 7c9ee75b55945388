/* A problem's keys as a form labels them. */

#pragma once

#include "engine/problem/ps-problem-keys.h"
#include "sim/analysis/ps-compare.h"

const char *ps_name_key (PsKey key);

/* Rewords an error for someone who sees labels and no keys: "kernelShape[1] is 999" becomes
 * "Kernel (width) is 999". What is in quotation marks is the user's, and stays. `n_dims` is that of
 * the field that the error is about. */
void ps_error_use_labels (GError *error, guint n_dims);

/* "Kernel: 3,3 → 5,5" */
char *ps_describe_labelled_change (const PsKeyChange *change);
