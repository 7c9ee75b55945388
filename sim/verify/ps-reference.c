#include "sim/verify/ps-reference.h"

#include <math.h>

#define MIN_CACHED_PEAKS 4096
#define N_CACHED_LINES 512
#define HALF_COUNT_LIMIT 2048 /* adding 1 no longer changes a half */

/* Indices `first + i * step` along one axis, for i below `count`. */
typedef struct
{
  gint64 of; /* the output whose inputs these are, or the reverse; -1 in an empty cache slot */
  gint64 first;
  gint64 count;
  double divisor; /* of an output: this axis's factor in what its average is divided by */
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
  gboolean counts_padding;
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
  Peak *peaks;     /* by the output's index, modulo their number */
  guint64 n_peaks; /* a power of two */
};

static void
axis_init (Axis *axis, const PsAxis *given, const PsProblem *problem)
{
  gboolean ceil_mode = problem->ceil_mode;

  axis->n_inputs = given->size;
  axis->kernel = given->kernel;
  axis->stride = given->stride;
  axis->dilation = given->dilation;
  axis->pad_lower = given->pad_lower;
  axis->pad_upper = given->pad_upper;
  axis->counts_padding = problem->count_include_pad;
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

/* Enough for all the outputs between an input's first reader and its last. One input's readers
 * then never evict one another, whatever the size of the kernel. */
static guint64
count_peaks (const Axis *axes)
{
  guint64 span = 0;
  guint64 n_peaks = MIN_CACHED_PEAKS;

  for (const Axis *axis = axes; axis < axes + PS_MAX_DIMS; axis++)
    span = span * axis->n_outputs
           + MIN ((axis->kernel - 1) * axis->dilation / axis->stride, axis->n_outputs - 1);
  while (n_peaks <= span)
    n_peaks *= 2;

  return n_peaks;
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
    axis_init (&reference->axes[d], d < n_added ? &single : &problem->axes[d - n_added], problem);

  if (problem->type == PS_POOL_MAX && grad_output != NULL)
    {
      reference->n_peaks = count_peaks (reference->axes);
      reference->peaks = g_new0 (Peak, reference->n_peaks);
    }

  return reference;
}

void
ps_reference_free (PsReference *reference)
{
  g_free (reference->peaks);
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

static Line
find_window (const Axis *axis, gint64 output)
{
  gint64 start = output * axis->stride - axis->pad_lower;
  gint64 n_before = count_before (axis, start, 0);
  gint64 count = count_before (axis, start, axis->n_inputs + MIN (axis->pad_upper, 0)) - n_before;
  gint64 n_declared = count_before (axis, start, axis->n_inputs + axis->pad_upper);

  return (Line){ output, start + n_before * axis->dilation, count,
                 axis->counts_padding ? n_declared : count };
}

static Line
find_readers (const Axis *axis, gint64 input)
{
  gint64 padded = input + axis->pad_lower;
  gint64 reach = (axis->kernel - 1) * axis->dilation;
  gint64 first = padded <= reach ? 0 : (padded - reach - 1) / axis->stride + 1;
  gint64 last = is_input (axis, input) ? MIN (padded / axis->stride, axis->n_outputs - 1) : -1;

  while (first <= last && (padded - first * axis->stride) % axis->dilation != 0)
    first++;

  return (Line){ input, first, first > last ? 0 : (last - first) / axis->output_step + 1 };
}

/* Valid until the next call for that axis, as is the next. */
static inline const Line *
window_of (Axis *axis, gint64 output)
{
  Line *line = &axis->windows[(guint64) output % N_CACHED_LINES];

  if (G_UNLIKELY (line->of != output))
    *line = find_window (axis, output);
  return line;
}

static inline const Line *
readers_of (Axis *axis, gint64 input)
{
  Line *line = &axis->readers[(guint64) input % N_CACHED_LINES];

  if (G_UNLIKELY (line->of != input))
    *line = find_readers (axis, input);
  return line;
}

static inline gint64
plane_of (const PsReference *reference, const PsElement *element)
{
  return element->batch * reference->problem.channels + element->channel;
}

static inline gint64
coordinate_of (const PsReference *reference, const PsElement *element, guint axis)
{
  guint n_added = PS_MAX_DIMS - reference->problem.n_dims;

  return axis < n_added ? 0 : element->field[axis - n_added];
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

/* A NaN makes the maximum a NaN, which nothing equals. */
static inline void
add_candidate (PsExpectation *peak, double value)
{
  peak->n_ties = peak->n_ties * (value <= peak->value) + (value >= peak->value);
  peak->value = value > peak->value ? value : peak->value;
  peak->n_terms++;
  if (G_UNLIKELY (isnan (value)))
    peak->value = NAN;
}

/* The maximum or the sum of one output's window, with what an average would divide it by. */
G_ALWAYS_INLINE static inline PsExpectation
walk_window (PsReference *reference, gint64 plane, const gint64 output[PS_MAX_DIMS],
             gboolean is_max)
{
  Axis *axes = reference->axes;
  const Line *w[] = { window_of (&axes[0], output[0]), window_of (&axes[1], output[1]),
                      window_of (&axes[2], output[2]), window_of (&axes[3], output[3]) };
  PsExpectation result = { .divisor = 1 };

  if (w[0]->count == 0 || w[1]->count == 0 || w[2]->count == 0 || w[3]->count == 0)
    return result;

  /* Half saturates, so no maximum is below -65504. */
  if (is_max)
    result.value = reference->problem.dtype == PS_DTYPE_HALF ? -PS_HALF_MAX : -INFINITY;
  else if (reference->problem.type == PS_POOL_AVG)
    result.divisor = w[0]->divisor * w[1]->divisor * w[2]->divisor * w[3]->divisor;

  for (gint64 a = 0; a < w[0]->count; a++)
    for (gint64 b = 0; b < w[1]->count; b++)
      for (gint64 c = 0; c < w[2]->count; c++)
        {
          gint64 index = plane * axes[0].n_inputs + w[0]->first + a * axes[0].dilation;

          index = index * axes[1].n_inputs + w[1]->first + b * axes[1].dilation;
          index = index * axes[2].n_inputs + w[2]->first + c * axes[2].dilation;
          index = index * axes[3].n_inputs + w[3]->first;
          for (gint64 d = 0; d < w[3]->count; d++)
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

PsExpectation
ps_reference_output (PsReference *reference, const PsElement *element)
{
  gint64 plane = plane_of (reference, element);
  gint64 output[] = { coordinate_of (reference, element, 0), coordinate_of (reference, element, 1),
                      coordinate_of (reference, element, 2),
                      coordinate_of (reference, element, 3) };

  if (reference->problem.type == PS_POOL_MAX)
    return walk_window (reference, plane, output, TRUE);

  PsExpectation sum = walk_window (reference, plane, output, FALSE);

  sum.unscaled = sum.positive + sum.negative;
  sum.value /= sum.divisor;
  sum.positive /= sum.divisor;
  sum.negative /= sum.divisor;

  return sum;
}

/* One of the outputs that read an input. */
typedef struct
{
  gint64 plane;
  gint64 at[PS_MAX_DIMS];
  guint64 index;
} Reader;

static inline const Peak *
peak_of (PsReference *reference, const Reader *reader)
{
  Peak *peak = &reference->peaks[reader->index & (reference->n_peaks - 1)];

  if (peak->output_plus_1 != reader->index + 1)
    {
      PsExpectation window = walk_window (reference, reader->plane, reader->at, TRUE);

      *peak = (Peak){ reader->index + 1, (float) window.value, window.n_ties };
    }

  return peak;
}

/* Adds what one output passes back to an input that it reads. */
static inline void
add_gradient (PsReference *reference, const Reader *reader, float activation, PsExpectation *sum)
{
  const PsProblem *problem = &reference->problem;
  Axis *axes = reference->axes;
  double divisor = 1;

  if (problem->type == PS_POOL_AVG)
    divisor = window_of (&axes[0], reader->at[0])->divisor
              * window_of (&axes[1], reader->at[1])->divisor
              * window_of (&axes[2], reader->at[2])->divisor
              * window_of (&axes[3], reader->at[3])->divisor;
  else if (problem->type == PS_POOL_MAX)
    {
      const Peak *peak = peak_of (reference, reader);

      if (activation != peak->value)
        return;
      if (problem->options.scaled_gradient)
        divisor = peak->n_ties;
    }

  double gradient = ps_tensor_get (reference->grad_output, reader->index);

  add_term (sum, gradient / divisor);
  sum->unscaled += fabs (gradient);
  if (problem->type == PS_POOL_MAX && divisor > HALF_COUNT_LIMIT)
    sum->overdue += fabs (gradient) * (1.0 / HALF_COUNT_LIMIT - 1 / divisor);
}

PsExpectation
ps_reference_grad_input (PsReference *reference, const PsElement *element)
{
  Axis *axes = reference->axes;
  gint64 plane = plane_of (reference, element);
  const Line *r[] = { readers_of (&axes[0], coordinate_of (reference, element, 0)),
                      readers_of (&axes[1], coordinate_of (reference, element, 1)),
                      readers_of (&axes[2], coordinate_of (reference, element, 2)),
                      readers_of (&axes[3], coordinate_of (reference, element, 3)) };
  gint64 row =
      ((plane * axes[0].n_inputs + r[0]->of) * axes[1].n_inputs + r[1]->of) * axes[2].n_inputs
      + r[2]->of;
  float activation = ps_tensor_get (reference->input, row * axes[3].n_inputs + r[3]->of);
  PsExpectation sum = { .divisor = 1 };

  for (gint64 a = 0; a < r[0]->count; a++)
    for (gint64 b = 0; b < r[1]->count; b++)
      for (gint64 c = 0; c < r[2]->count; c++)
        for (gint64 d = 0; d < r[3]->count; d++)
          {
            Reader reader = {
              plane,
              { r[0]->first + a * axes[0].output_step, r[1]->first + b * axes[1].output_step,
                r[2]->first + c * axes[2].output_step, r[3]->first + d * axes[3].output_step },
            };

            reader.index =
                (plane * axes[0].n_outputs + reader.at[0]) * axes[1].n_outputs + reader.at[1];
            reader.index = (reader.index * axes[2].n_outputs + reader.at[2]) * axes[3].n_outputs
                           + reader.at[3];
            add_gradient (reference, &reader, activation, &sum);
          }

  return sum;
}
