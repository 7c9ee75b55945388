#include "sim/verify/ps-reference.h"

#include <math.h>

#define N_CACHED_PEAKS 65536
#define N_CACHED_LINES 1024
#define HALF_COUNT_LIMIT 2048 /* adding 1 no longer changes a half */

/* Indices `first + i * step` along one axis, for i below `count`. */
typedef struct
{
  gint64 of; /* the output whose inputs these are, or the reverse; -1 in an empty cache slot */
  gint64 first;
  gint64 count;
  gint64 divisor; /* of an output: this axis's factor in what its average is divided by */
} Line;

typedef struct
{
  gint64 n_inputs;
  gint64 n_outputs;
  gint64 kernel;
  gint64 stride;
  gint64 dilation;
  gint64 pad_lower;
  gint64 pad_upper;
  gint64 output_step; /* between the outputs that read one input */
  Line windows[N_CACHED_LINES];
  Line readers[N_CACHED_LINES];
} Axis;

typedef struct
{
  guint64 output_plus_1;
  float value;
  guint32 n_ties;
} Peak;

/* A field of fewer dimensions gets leading ones of size 1, so that the loops are always four. */
struct PsReference
{
  PsProblem problem;
  const PsTensor *input;
  const PsTensor *grad_output;
  Axis axes[PS_MAX_DIMS];
  Peak peaks[N_CACHED_PEAKS];
};

typedef struct
{
  gint64 plane; /* batch item and channel */
  gint64 at[PS_MAX_DIMS];
} Point;

static void
axis_init (Axis *axis, const PsAxis *given, gboolean ceil_mode)
{
  axis->n_inputs = given->size;
  axis->kernel = given->kernel;
  axis->stride = given->stride;
  axis->dilation = given->dilation;
  axis->pad_lower = given->pad_lower;
  axis->pad_upper = given->pad_upper;
  axis->output_step = axis->dilation / (gint64) ps_gcd (axis->stride, axis->dilation);

  gint64 extent = (axis->kernel - 1) * axis->dilation + 1;
  gint64 slack = axis->n_inputs + axis->pad_lower + axis->pad_upper - extent;

  /* Ceil mode lets a last window overhang, unless it would start after the input. */
  gint64 last = (slack + (ceil_mode ? axis->stride - 1 : 0)) / axis->stride;

  if (ceil_mode
      && last * axis->stride - axis->pad_lower >= axis->n_inputs + MIN (axis->pad_upper, 0))
    last--;
  axis->n_outputs = last + 1;

  for (guint i = 0; i < N_CACHED_LINES; i++)
    axis->windows[i].of = axis->readers[i].of = -1;
}

PsReference *
ps_reference_new (const PsProblem *problem, const PsTensor *input, const PsTensor *grad_output)
{
  static const PsAxis single = { .size = 1, .kernel = 1, .stride = 1, .dilation = 1 };
  PsReference *reference = g_new0 (PsReference, 1);
  guint n_added = PS_MAX_DIMS - problem->n_dims;

  reference->problem = *problem;
  reference->input = input;
  reference->grad_output = grad_output;
  for (guint d = 0; d < PS_MAX_DIMS; d++)
    axis_init (&reference->axes[d], d < n_added ? &single : &problem->axes[d - n_added],
               problem->ceil_mode);

  return reference;
}

void
ps_reference_free (PsReference *reference)
{
  g_free (reference);
}

/* Negative padding cuts elements off. */
static gboolean
is_input (const Axis *axis, gint64 index)
{
  return index >= MAX (-axis->pad_lower, 0) && index < axis->n_inputs + MIN (axis->pad_upper, 0);
}

/* How many of a window's positions come before `index`. */
static gint64
count_before (const Axis *axis, gint64 start, gint64 index)
{
  return index <= start ? 0 : MIN ((index - start - 1) / axis->dilation + 1, axis->kernel);
}

static inline Line
window_of (PsReference *reference, guint d, gint64 output)
{
  Axis *axis = &reference->axes[d];
  Line *line = &axis->windows[(guint64) output % N_CACHED_LINES];

  if (G_UNLIKELY (line->of != output))
    {
      gint64 start = output * axis->stride - axis->pad_lower;
      gint64 n_before = count_before (axis, start, 0);
      gint64 n_to_end = count_before (axis, start, axis->n_inputs + MIN (axis->pad_upper, 0));
      gint64 n_declared = count_before (axis, start, axis->n_inputs + axis->pad_upper);
      gint64 count = n_to_end - n_before;

      *line = (Line){ output, start + n_before * axis->dilation, count,
                      reference->problem.count_include_pad ? n_declared : count };
    }

  return *line;
}

static inline Line
readers_of (PsReference *reference, guint d, gint64 input)
{
  Axis *axis = &reference->axes[d];
  Line *line = &axis->readers[(guint64) input % N_CACHED_LINES];

  if (G_UNLIKELY (line->of != input))
    {
      gint64 padded = input + axis->pad_lower;
      gint64 reach = (axis->kernel - 1) * axis->dilation;
      gint64 first = padded <= reach ? 0 : (padded - reach - 1) / axis->stride + 1;
      gint64 last = is_input (axis, input) ? MIN (padded / axis->stride, axis->n_outputs - 1) : -1;

      while (first <= last && (padded - first * axis->stride) % axis->dilation != 0)
        first++;
      *line = (Line){ input, first, first > last ? 0 : (last - first) / axis->output_step + 1 };
    }

  return *line;
}

static inline Point
point_of (const PsReference *reference, const PsElement *element)
{
  guint n_added = PS_MAX_DIMS - reference->problem.n_dims;
  Point point = { element->batch * reference->problem.channels + element->channel };

  for (guint d = 0; d < PS_MAX_DIMS; d++)
    point.at[d] = d < n_added ? 0 : element->field[d - n_added];

  return point;
}

static inline void
add_term (PsExpectation *sum, double term)
{
  double magnitude = fabs (term);

  sum->value += term;
  sum->positive += (magnitude + term) / 2;
  sum->negative += (magnitude - term) / 2;
  sum->n_terms++;
}

/* A NaN wins, and equals nothing. */
static inline void
add_candidate (PsExpectation *peak, double value)
{
  double largest = isnan (value) || value > peak->value ? value : peak->value;

  peak->n_ties = peak->n_ties * (peak->value == largest) + (value == largest);
  peak->value = largest;
  peak->n_terms++;
}

static inline PsExpectation
walk_window (PsReference *reference, const Point *output, gboolean is_max)
{
  const Axis *axes = reference->axes;
  Line w[PS_MAX_DIMS];
  PsExpectation result = { .divisor = 1 };

  for (guint d = 0; d < PS_MAX_DIMS; d++)
    {
      w[d] = window_of (reference, d, output->at[d]);
      if (w[d].count == 0)
        return (PsExpectation){ .divisor = 1 };
    }

  /* Half saturates, so nothing is below -65504. */
  if (is_max)
    result.value = reference->problem.dtype == PS_DTYPE_HALF ? -PS_HALF_MAX : -INFINITY;

  for (gint64 a = 0; a < w[0].count; a++)
    for (gint64 b = 0; b < w[1].count; b++)
      for (gint64 c = 0; c < w[2].count; c++)
        {
          gint64 index = output->plane * axes[0].n_inputs + w[0].first + a * axes[0].dilation;

          index = index * axes[1].n_inputs + w[1].first + b * axes[1].dilation;
          index = index * axes[2].n_inputs + w[2].first + c * axes[2].dilation;
          index = index * axes[3].n_inputs + w[3].first;
          for (gint64 d = 0; d < w[3].count; d++)
            {
              double value = ps_tensor_get (reference->input, index + d * axes[3].dilation);

              if (is_max)
                add_candidate (&result, value);
              else
                add_term (&result, value);
            }
        }

  return result;
}

static double
divisor_of (PsReference *reference, const Point *output)
{
  double divisor = 1;

  for (guint d = 0; d < PS_MAX_DIMS; d++)
    divisor *= (double) window_of (reference, d, output->at[d]).divisor;

  return divisor;
}

PsExpectation
ps_reference_output (PsReference *reference, const PsElement *element)
{
  Point output = point_of (reference, element);

  if (reference->problem.type == PS_POOL_MAX)
    return walk_window (reference, &output, TRUE);

  PsExpectation sum = walk_window (reference, &output, FALSE);

  sum.unscaled = sum.positive + sum.negative;
  if (reference->problem.type == PS_POOL_AVG && sum.n_terms > 0)
    {
      sum.divisor = divisor_of (reference, &output);
      sum.value /= sum.divisor;
      sum.positive /= sum.divisor;
      sum.negative /= sum.divisor;
    }

  return sum;
}

static const Peak *
peak_of (PsReference *reference, const Point *output, guint64 index)
{
  /* The second term keeps planes of a power-of-two size from sharing slots. */
  Peak *peak = &reference->peaks[(index + index / N_CACHED_PEAKS * 4099) % N_CACHED_PEAKS];

  if (peak->output_plus_1 != index + 1)
    {
      PsExpectation window = walk_window (reference, output, TRUE);

      *peak = (Peak){ index + 1, (float) window.value, window.n_ties };
    }

  return peak;
}

/* Adds what one output passes back to an input that it reads. */
static inline void
add_gradient (PsReference *reference, const Point *output, float activation, PsExpectation *sum)
{
  const PsProblem *problem = &reference->problem;
  gint64 index = output->plane;
  double divisor = 1;

  for (guint d = 0; d < PS_MAX_DIMS; d++)
    index = index * reference->axes[d].n_outputs + output->at[d];

  if (problem->type == PS_POOL_AVG)
    divisor = divisor_of (reference, output);
  else if (problem->type == PS_POOL_MAX)
    {
      const Peak *peak = peak_of (reference, output, index);

      if (activation != peak->value)
        return;
      if (problem->options.scaled_gradient)
        divisor = peak->n_ties;
    }

  double gradient = ps_tensor_get (reference->grad_output, index);

  add_term (sum, gradient / divisor);
  sum->unscaled += fabs (gradient);
  if (problem->type == PS_POOL_MAX && divisor > HALF_COUNT_LIMIT)
    sum->overdue += fabs (gradient) * (1.0 / HALF_COUNT_LIMIT - 1 / divisor);
}

PsExpectation
ps_reference_grad_input (PsReference *reference, const PsElement *element)
{
  const Axis *axes = reference->axes;
  Point input = point_of (reference, element);
  PsExpectation sum = { .divisor = 1 };
  gint64 index = input.plane;
  Line r[PS_MAX_DIMS];

  for (guint d = 0; d < PS_MAX_DIMS; d++)
    {
      r[d] = readers_of (reference, d, input.at[d]);
      index = index * axes[d].n_inputs + input.at[d];
    }

  float activation = ps_tensor_get (reference->input, index);

  for (gint64 a = 0; a < r[0].count; a++)
    for (gint64 b = 0; b < r[1].count; b++)
      for (gint64 c = 0; c < r[2].count; c++)
        for (gint64 d = 0; d < r[3].count; d++)
          {
            Point output = {
              input.plane,
              { r[0].first + a * axes[0].output_step, r[1].first + b * axes[1].output_step,
                r[2].first + c * axes[2].output_step, r[3].first + d * axes[3].output_step },
            };

            add_gradient (reference, &output, activation, &sum);
          }

  return sum;
}
