/* The codelet table: PS_CODELET_ROW (identifier, fields of its PsCodeletInfo). The enum, the table
 * and the simulator's list of kernels each define that macro and include this file.
 *
 * In pseudo-code `o` is an offset in `out` and `i` one in `in`; the form supplies the loops. */

/* clang-format off */
PS_CODELET_ROW (PS_CODELET_MAX_POOLING,
  .name = "MaxPooling",
  .label = N_ ("Max pooling"),
  .form = PS_FORM_WORKLIST,
  .reach = { [PS_OPERAND_IN] = PS_REACH_IN, [PS_OPERAND_OUT] = PS_REACH_OUT },
  .arithmetic = PS_ARITHMETIC_SELECT,
  .figure = PS_FIGURE_VERTEX,
  .cost = { ps_worker_cycles, .next_group = 4, .first_vector = 4, .next_vector = 3 },
  .code = { "out[o] = lowest", "out[o] = max(out[o], in[i])" })

PS_CODELET_ROW (PS_CODELET_SUM_POOLING,
  .name = "SumPooling",
  .label = N_ ("Sum pooling"),
  .form = PS_FORM_WORKLIST,
  .reach = { [PS_OPERAND_IN] = PS_REACH_IN, [PS_OPERAND_OUT] = PS_REACH_OUT },
  .arithmetic = PS_ARITHMETIC_ADD,
  .factor = PS_FACTOR_SCALE,
  .figure = PS_FIGURE_VERTEX,
  .cost = { ps_worker_cycles, .start = 1, .next_group = 4, .first_vector = 5, .next_vector = 3 },
  .code = { "out[o] = 0", "out[o] += scale * in[i]" })

PS_CODELET_ROW (PS_CODELET_MAX_POOLING_GRAD,
  .name = "MaxPoolingGrad",
  .label = N_ ("Max gradient"),
  .form = PS_FORM_WORKLIST,
  .reach = { [PS_OPERAND_IN] = PS_REACH_IN, [PS_OPERAND_LIKE_IN] = PS_REACH_IN,
             [PS_OPERAND_OUT] = PS_REACH_OUT, [PS_OPERAND_LIKE_OUT] = PS_REACH_OUT },
  .arithmetic = PS_ARITHMETIC_ADD,
  .factor = PS_FACTOR_TIE,
  .figure = PS_FIGURE_VERTEX,
  .cost = { ps_worker_cycles, .start = 6, .n_late_pointers = 2, .next_group = 6, .first_vector = 7,
            .next_vector = 5 },
  .operand_names = { [PS_OPERAND_LIKE_IN] = "pooled", [PS_OPERAND_LIKE_OUT] = "activation" },
  .code = { "out[o] = 0", "if activation[o] == pooled[i]: out[o] += in[i]" })

PS_CODELET_ROW (PS_CODELET_MAX_POOLING_GRADIENT_SCALE,
  .name = "MaxPoolingGradientScale",
  .label = N_ ("Count ties"),
  .form = PS_FORM_WORKLIST,
  .reach = { [PS_OPERAND_IN] = PS_REACH_IN, [PS_OPERAND_OUT] = PS_REACH_OUT,
             [PS_OPERAND_LIKE_OUT] = PS_REACH_OUT },
  .arithmetic = PS_ARITHMETIC_COUNT_TIES,
  .figure = PS_FIGURE_VERTEX,
  .cost = { ps_worker_cycles, .next_group = 4, .first_vector = 4, .next_vector = 3 },
  .operand_names = { [PS_OPERAND_LIKE_OUT] = "pooled" },
  .code = { "out[o] = 0", "if in[i] == pooled[o]: out[o] += 1",
            "if out[o] > 0: out[o] = 1 / out[o]" })

PS_CODELET_ROW (PS_CODELET_DEPTHWISE_CONV,
  .name = "DepthwiseConv",
  .label = N_ ("Depthwise convolution"),
  .form = PS_FORM_WORKLIST,
  .reach = { [PS_OPERAND_IN] = PS_REACH_IN, [PS_OPERAND_OUT] = PS_REACH_OUT,
             [PS_OPERAND_WEIGHTS] = PS_REACH_KERNEL },
  .arithmetic = PS_ARITHMETIC_ADD_IN_FLOAT,
  .factor = PS_FACTOR_WEIGHT,
  .figure = PS_FIGURE_MODELLED,
  .uncalibrated = PS_UNCALIBRATED_CONVOLUTION,
  .cost = { ps_convolution_worker_cycles },
  .operand_names = { [PS_OPERAND_WEIGHTS] = "weights" },
  .code = { "sum[o] = float(0)", "sum[o] += weights[entry.kernel] * in[i]", "out[o] = sum[o]" })

PS_CODELET_ROW (PS_CODELET_SELECTIVE_SCALING,
  .name = "SelectiveScaling",
  .label = N_ ("Selective scaling"),
  .form = PS_FORM_SCALE_RUNS,
  .reach = { [PS_OPERAND_OUT] = PS_REACH_OUT },
  .arithmetic = PS_ARITHMETIC_SCALE,
  .factor = PS_FACTOR_DIVISOR,
  .figure = PS_FIGURE_MODELLED,
  .cost = { ps_scaling_worker_cycles },
  .code = { .each = "out[o] = out[o] / run.divisor if run.divisor > 0 else 0" })

PS_CODELET_ROW (PS_CODELET_ZERO,
  .name = "Zero",
  .label = N_ ("Zero"),
  .form = PS_FORM_ELEMENTS,
  .reach = { [PS_OPERAND_OUT] = PS_REACH_OUT },
  .arithmetic = PS_ARITHMETIC_ZERO,
  .figure = PS_FIGURE_MODELLED,
  .cost = { .next_vector = 1 },
  .code = { .each = "out[o] = 0" })

PS_CODELET_ROW (PS_CODELET_CAST,
  .name = "Cast",
  .label = N_ ("Cast"),
  .form = PS_FORM_ELEMENTS,
  .reach = { [PS_OPERAND_IN] = PS_REACH_IN, [PS_OPERAND_OUT] = PS_REACH_OUT },
  .converts = TRUE,
  .arithmetic = PS_ARITHMETIC_COPY,
  .figure = PS_FIGURE_MODELLED,
  .cost = { .next_vector = 2 },
  .code = { .each = "out[o] = convert(in[o])" })

PS_CODELET_ROW (PS_CODELET_SCALE,
  .name = "Scale",
  .label = N_ ("Scale"),
  .form = PS_FORM_ELEMENTS,
  .reach = { [PS_OPERAND_IN] = PS_REACH_IN, [PS_OPERAND_OUT] = PS_REACH_OUT },
  .arithmetic = PS_ARITHMETIC_SCALE,
  .factor = PS_FACTOR_SCALE,
  .figure = PS_FIGURE_MODELLED,
  .cost = { .next_vector = 2 },
  .code = { .each = "out[o] = scale * in[o]" })

PS_CODELET_ROW (PS_CODELET_MULTIPLY,
  .name = "Multiply",
  .label = N_ ("Multiply"),
  .form = PS_FORM_ELEMENTS,
  .reach = { [PS_OPERAND_IN] = PS_REACH_IN, [PS_OPERAND_LIKE_IN] = PS_REACH_IN,
             [PS_OPERAND_OUT] = PS_REACH_OUT },
  .arithmetic = PS_ARITHMETIC_SCALE,
  .factor = PS_FACTOR_OPERAND,
  .figure = PS_FIGURE_MODELLED,
  .cost = { .next_vector = 3 },
  .operand_names = { [PS_OPERAND_LIKE_IN] = "factor" },
  .code = { .each = "out[o] = factor[o] * in[o]" })

PS_CODELET_ROW (PS_CODELET_REDUCE_ADD,
  .name = "ReduceAdd",
  .label = N_ ("Reduce by sum"),
  .form = PS_FORM_REDUCE,
  .reach = { [PS_OPERAND_IN] = PS_REACH_IN, [PS_OPERAND_OUT] = PS_REACH_OUT },
  .converts = TRUE,
  .arithmetic = PS_ARITHMETIC_ADD_IN_FLOAT,
  .factor = PS_FACTOR_SCALE,
  .figure = PS_FIGURE_MODELLED,
  .code = { "sum = float(0)", "sum += in[i]", "out[o] = scale * sum" })

PS_CODELET_ROW (PS_CODELET_REDUCE_MAX,
  .name = "ReduceMax",
  .label = N_ ("Reduce by max"),
  .form = PS_FORM_REDUCE,
  .reach = { [PS_OPERAND_IN] = PS_REACH_IN, [PS_OPERAND_OUT] = PS_REACH_OUT },
  .converts = TRUE,
  .arithmetic = PS_ARITHMETIC_SELECT,
  .figure = PS_FIGURE_MODELLED,
  .code = { "out[o] = lowest", "out[o] = max(out[o], in[i])" })

PS_CODELET_ROW (PS_CODELET_BROADCAST,
  .name = "Broadcast",
  .label = N_ ("Broadcast"),
  .form = PS_FORM_BROADCAST,
  .reach = { [PS_OPERAND_IN] = PS_REACH_IN, [PS_OPERAND_OUT] = PS_REACH_OUT },
  .arithmetic = PS_ARITHMETIC_COPY,
  .figure = PS_FIGURE_MODELLED,
  .uncalibrated = PS_UNCALIBRATED_BROADCAST,
  .cost = { .next_vector = 1 },
  .code = { .each = "out[o] = in[i]" })
/* clang-format on */
