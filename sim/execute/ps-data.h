/* What a run computes on: the activations and the incoming gradient. */

#pragma once

#include "engine/plan/ps-plan.h"
#include "sim/execute/ps-tensor.h"

typedef enum
{
  PS_DATA_RANDOM, /* in [-1, 2), with no ties among any 3,067 consecutive elements of a channel */
  PS_DATA_RAMP,   /* whole numbers that count the elements, from 0 to 1,020 and again */
  PS_DATA_TIES,   /* activations of 0, 1 or 2, and a random gradient */
} PsDataKind;
#define PS_N_DATA_KINDS 3

/* Owns nothing. All zeros is random data from seed 0. */
typedef struct
{
  PsDataKind kind;
  guint64 seed;
  const PsTensor *input; /* the user's, of either type; NULL to generate it, as for the next */
  const PsTensor *grad_output;
} PsData;

/* PS_TENSOR_INPUT or PS_TENSOR_GRAD_OUTPUT, in the problem's type. The same choice gives the same
 * values on every machine. Fails if the user's tensor does not fit the plan. */
PsTensor *ps_data_make_tensor (const PsData *data, const PsPlan *plan, PsTensorId id,
                               GError **error);

const char *ps_data_kind_to_string (PsDataKind kind);
