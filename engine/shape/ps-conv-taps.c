/* Finds and counts taps without visiting them. Number the real outputs and kernel elements from
 * the low end of the slide and the real inputs from the high end; a tap is then a solution of
 *
 *   output * stride + kernel * kernel dilation + input * input dilation = total
 *
 * within the three ranges. Fixing any one unknown leaves an arithmetic progression. */

#include "engine/shape/ps-conv-taps.h"

typedef struct
{
  guint64 step;
  guint64 count; /* it takes the values below this */
} Unknown;

enum
{
  OUTPUT,
  KERNEL,
  INPUT,
  N_UNKNOWNS
};

typedef struct
{
  Unknown unknowns[N_UNKNOWNS];
  gint64 total;
} Equation;

/* Solution i is (x + i * x_step, y - i * y_step). */
typedef struct
{
  guint64 count;
  guint64 x;
  guint64 x_step;
  guint64 y;
  guint64 y_step;
} Solutions;

static guint64
saturating_mul (guint64 a, guint64 b)
{
  guint64 product;

  return g_uint64_checked_mul (&product, a, b) ? product : G_MAXUINT64;
}

static guint64
saturating_add (guint64 a, guint64 b)
{
  guint64 sum;

  return g_uint64_checked_add (&sum, a, b) ? sum : G_MAXUINT64;
}

/* The x below `modulus` with a * x = b, where a and the modulus share no factor. */
static guint64
divide_modulo (guint64 b, guint64 a, guint64 modulus)
{
  gint64 inverse = 0;
  gint64 next_inverse = 1;
  guint64 rest = modulus;
  guint64 next_rest = a % modulus;

  while (next_rest != 0)
    {
      const guint64 quotient = rest / next_rest;
      const gint64 new_inverse = inverse - (gint64) quotient * next_inverse;
      const guint64 new_rest = rest % next_rest;

      inverse = next_inverse;
      next_inverse = new_inverse;
      rest = next_rest;
      next_rest = new_rest;
    }
  if (inverse < 0)
    inverse += (gint64) modulus;

  return (guint64) ((unsigned __int128) (b % modulus) * (guint64) inverse % modulus);
}

/* Solves x * x.step + y * y.step = total. */
static Solutions
solve (Unknown x, Unknown y, gint64 signed_total)
{
  Solutions solutions = { .x_step = y.step, .y_step = x.step };

  if (signed_total < 0 || x.count == 0 || y.count == 0)
    return solutions;

  const guint64 total = (guint64) signed_total;
  const guint64 most_from_y = (y.count - 1) * y.step;
  const guint64 last = MIN (x.count - 1, total / x.step);
  guint64 first = total > most_from_y ? ps_ceil_div (total - most_from_y, x.step) : 0;

  if (y.step > 1)
    {
      const guint64 common = ps_gcd (x.step, y.step);
      const guint64 period = y.step / common;

      if (total % common != 0)
        return solutions;

      const guint64 residue = divide_modulo (total / common, x.step / common, period);

      first += (residue + period - first % period) % period;
      solutions.x_step = period;
      solutions.y_step = x.step / common;
    }

  if (first <= last)
    {
      solutions.count = (last - first) / solutions.x_step + 1;
      solutions.x = first;
      solutions.y = (total - first * x.step) / y.step;
    }

  return solutions;
}

static guint64
leading_padding (const PsConvOperand *operand)
{
  return operand->flip ? operand->pad_upper : operand->pad_lower;
}

static Equation
tap_equation (const PsConvDim *dim)
{
  const guint64 n_inputs = ps_conv_operand_count_kept (&dim->input);
  const guint64 last_input =
      leading_padding (&dim->input) + (MAX (n_inputs, 1) - 1) * dim->input.dilation;

  return (Equation){
    .unknowns[OUTPUT] = { dim->output.stride, ps_conv_dim_count_real_outputs (dim) },
    .unknowns[KERNEL] = { dim->kernel.dilation, ps_conv_operand_count_kept (&dim->kernel) },
    .unknowns[INPUT] = { dim->input.dilation, n_inputs },
    .total =
        (gint64) last_input - (gint64) (dim->output.trunc_lower + leading_padding (&dim->kernel)),
  };
}

/* The indices of an operand's kept elements, which `span` counts from one end. */
static PsSpan
operand_indices (const PsConvOperand *operand, PsSpan span, gboolean from_upper)
{
  const guint64 end = operand->size - operand->trunc_upper;

  if (from_upper)
    return (PsSpan){ end - span.end, end - span.begin };

  return (PsSpan){ operand->trunc_lower + span.begin, operand->trunc_lower + span.end };
}

PsTaps
ps_conv_dim_taps (const PsConvDim *dim, guint64 kernel_index, PsSpan outputs)
{
  const PsConvOperand *kernel = &dim->kernel;
  const guint64 kernel_end = kernel->size - kernel->trunc_upper;
  const Equation equation = tap_equation (dim);
  const guint64 begin = MAX (outputs.begin, dim->output.pad_lower);
  const guint64 end = MIN (outputs.end, dim->output.pad_lower + equation.unknowns[OUTPUT].count);

  if (kernel_index < kernel->trunc_lower || kernel_index >= kernel_end || begin >= end)
    return (PsTaps){ .output_step = 1, .input_step = 1 };

  const guint64 k =
      kernel->flip ? kernel_end - 1 - kernel_index : kernel_index - kernel->trunc_lower;
  const guint64 fixed = k * kernel->dilation + (begin - dim->output.pad_lower) * dim->output.stride;
  const Solutions found = solve ((Unknown){ dim->output.stride, end - begin },
                                 equation.unknowns[INPUT], equation.total - (gint64) fixed);
  const PsSpan first_input =
      operand_indices (&dim->input, (PsSpan){ found.y, found.y + 1 }, !dim->input.flip);

  return (PsTaps){
    .count = found.count,
    .first_output = begin + found.x,
    .first_input = first_input.begin,
    .output_step = found.x_step,
    .input_step = dim->input.flip ? -(gint64) found.y_step : (gint64) found.y_step,
  };
}

static void
include (PsSpan *span, guint64 first, guint64 last)
{
  span->begin = MIN (span->begin, first);
  span->end = MAX (span->end, last + 1);
}

PsTapBounds
ps_conv_dim_bound_taps (const PsConvDim *dim)
{
  const Equation equation = tap_equation (dim);
  const Unknown *unknowns = equation.unknowns;
  PsSpan spans[N_UNKNOWNS] = { { G_MAXUINT64, 0 }, { G_MAXUINT64, 0 }, { G_MAXUINT64, 0 } };
  guint64 count = 0;
  guint fixed = 0;

  for (guint i = 1; i < N_UNKNOWNS; i++)
    if (unknowns[i].count < unknowns[fixed].count)
      fixed = i;

  const guint x = (fixed + 1) % N_UNKNOWNS;
  const guint y = (fixed + 2) % N_UNKNOWNS;

  for (guint64 value = 0; value < unknowns[fixed].count; value++)
    {
      const Solutions found = solve (unknowns[x], unknowns[y],
                                     equation.total - (gint64) (value * unknowns[fixed].step));

      if (found.count == 0)
        continue;

      count = saturating_add (count, found.count);
      include (&spans[fixed], value, value);
      include (&spans[x], found.x, found.x + (found.count - 1) * found.x_step);
      include (&spans[y], found.y - (found.count - 1) * found.y_step, found.y);
    }

  if (count == 0)
    return (PsTapBounds){ 0 };

  const guint64 padding = dim->output.pad_lower;

  return (PsTapBounds){
    .count = count,
    .outputs = { padding + spans[OUTPUT].begin, padding + spans[OUTPUT].end },
    .kernel = operand_indices (&dim->kernel, spans[KERNEL], dim->kernel.flip),
    .inputs = operand_indices (&dim->input, spans[INPUT], !dim->input.flip),
  };
}

/* A kernel index reaches from the first output that it has a tap with to the last. */
typedef struct
{
  guint64 summed;  /* over kernel indices */
  guint64 covered; /* outputs in any reach */
} Reach;

static gint
compare_begins (gconstpointer a, gconstpointer b)
{
  const PsSpan *first = a;
  const PsSpan *second = b;

  return (first->begin > second->begin) - (first->begin < second->begin);
}

/* Merging with the latest span keeps the list short, since neighbouring reaches mostly overlap. */
static void
add_span (GArray *spans, PsSpan span)
{
  PsSpan *latest = spans->len > 0 ? &g_array_index (spans, PsSpan, spans->len - 1) : NULL;

  if (latest != NULL && span.begin <= latest->end && latest->begin <= span.end)
    include (latest, span.begin, span.end - 1);
  else
    g_array_append_val (spans, span);
}

static guint64
measure_union (GArray *spans)
{
  guint64 length = 0;
  guint64 end = 0;

  g_array_sort (spans, compare_begins);
  for (guint i = 0; i < spans->len; i++)
    {
      const PsSpan span = g_array_index (spans, PsSpan, i);

      if (span.end > end)
        length += span.end - MAX (span.begin, end);
      end = MAX (end, span.end);
    }

  return length;
}

static Reach
measure_reach (const PsConvDim *dim)
{
  const Equation equation = tap_equation (dim);
  const Unknown *unknowns = equation.unknowns;

  /* A whole-field pool and its gradient can have a vast kernel, but no index has two taps. */
  if (unknowns[OUTPUT].count == 1 || unknowns[INPUT].count == 1)
    {
      const guint64 n_taps = ps_conv_dim_bound_taps (dim).count;

      return (Reach){ n_taps, MIN (n_taps, unknowns[OUTPUT].count) };
    }

  g_autoptr (GArray) reaches = g_array_new (FALSE, FALSE, sizeof (PsSpan));
  guint64 summed = 0;

  for (guint64 k = 0; k < unknowns[KERNEL].count; k++)
    {
      const Solutions found = solve (unknowns[OUTPUT], unknowns[INPUT],
                                     equation.total - (gint64) (k * unknowns[KERNEL].step));

      if (found.count == 0)
        continue;

      const guint64 end = found.x + (found.count - 1) * found.x_step + 1;

      summed = saturating_add (summed, end - found.x);
      add_span (reaches, (PsSpan){ found.x, end });
    }

  return (Reach){ summed, measure_union (reaches) };
}

static guint64
count_planes (const PsConvParams *params)
{
  return saturating_mul (params->batch,
                         saturating_mul (params->n_conv_groups, params->output_channels));
}

guint64
ps_conv_params_count_flops (const PsConvParams *params, PsPoolType type)
{
  guint64 additions = 1;
  guint64 divisions = type == PS_POOL_AVG;

  for (guint d = 0; d < params->n_dims; d++)
    {
      const Reach reach = measure_reach (&params->dims[d]);

      additions = saturating_mul (additions, reach.summed);
      divisions = saturating_mul (divisions, reach.covered);
    }

  return saturating_mul (count_planes (params), saturating_add (additions, divisions));
}

guint64
ps_conv_params_count_taps (const PsConvParams *params)
{
  guint64 count = count_planes (params);

  for (guint d = 0; d < params->n_dims; d++)
    count = saturating_mul (count, ps_conv_dim_bound_taps (&params->dims[d]).count);

  return count;
}
