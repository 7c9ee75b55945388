/* The shape rules: one row of a table for each operator. To add an operator, add a row to the table
 * of its family, with a function that exists or a new one. */

#pragma once

#include "engine/formats/onnx/ps-onnx-call.h"

typedef struct _PsOnnxRule PsOnnxRule;

/* Sets the shape of output `call->output`, and its elements where they follow from constants. `out`
 * starts as a scalar of the first input's type. */
typedef void PsOnnxInfer (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out);

struct _PsOnnxRule
{
  const char *ops; /* separated by spaces */
  PsOnnxInfer *infer;
  PsOnnxType type;                   /* of the result, if it is always the same */
  double (*unary) (double);          /* folds one element */
  double (*binary) (double, double); /* folds a pair */
};

static inline double
ps_onnx_add (double a, double b)
{
  return a + b;
}

static inline double
ps_onnx_multiply (double a, double b)
{
  return a * b;
}

/* Each ends with an empty row. */
extern const PsOnnxRule ps_onnx_elementwise_rules[];
extern const PsOnnxRule ps_onnx_source_rules[];
extern const PsOnnxRule ps_onnx_movement_rules[];
extern const PsOnnxRule ps_onnx_linear_rules[];
extern const PsOnnxRule ps_onnx_spatial_rules[];
extern const PsOnnxRule ps_onnx_sequence_rules[];

/* Never fails: what cannot be inferred has a gap. */
PsOnnxValue ps_onnx_infer (const PsOnnxCall *call, guint output);
