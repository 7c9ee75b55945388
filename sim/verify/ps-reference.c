/* A sum of sums is the window's sum, and a maximum of maxima its maximum. An input ties for a
 * window exactly if it ties along each axis in turn, so the gradient goes back the same way. */

#include "sim/verify/ps-reference.h"

#include <math.h>

typedef struct
{
  float value;
  guint32 n_ties;
  guint32 n_terms;
} Peak;

struct PsReference
{
  gboolean is_max;
  gboolean splits_ties;
  float lowest;
  const PsLines *lines;
  const PsTensor *input;
  const PsTensor *grad_output;
  PsExpectation *sums[2];       /* each axis leads from the first to the second; then they swap */
  Peak *peaks[PS_MAX_DIMS + 1]; /* of a maximum: before each axis, and after the last */
};

double
ps_reference_count_bytes (const PsProblem *problem, const PsLines *lines)
{
  double bytes = 2.0 * sizeof (PsExpectation) * (double) lines->largest_size;

  for (guint d = 0; d <= lines->n_dims && problem->type == PS_POOL_MAX; d++)
    bytes += (double) (sizeof (Peak) * lines->sizes[d]);

  return bytes;
}

PsReference *
ps_reference_new (const PsProblem *problem, const PsLines *lines, const PsTensor *input,
                  const PsTensor *grad_output)
{
  PsReference *reference = g_new (PsReference, 1);

  *reference = (PsReference){
    .is_max = problem->type == PS_POOL_MAX,
    .splits_ties = problem->type == PS_POOL_MAX && problem->options.scaled_gradient,
    /* Half saturates, so no maximum is below -65504. */
    .lowest = problem->dtype == PS_DTYPE_HALF ? -PS_HALF_MAX : -INFINITY,
    .lines = lines,
    .input = input,
    .grad_output = grad_output,
    .sums = { g_new (PsExpectation, lines->largest_size),
              g_new (PsExpectation, lines->largest_size) },
  };
  for (guint d = 0; d <= lines->n_dims && reference->is_max; d++)
    reference->peaks[d] = g_new (Peak, lines->sizes[d]);

  return reference;
}

void
ps_reference_free (PsReference *reference)
{
  for (guint d = 0; d <= PS_MAX_DIMS; d++)
    g_free (reference->peaks[d]);
  g_free (reference->sums[0]);
  g_free (reference->sums[1]);
  g_free (reference);
}

/* The two sides of one axis. */
typedef struct
{
  const PsExpectation *from;
  PsExpectation *to;
  const Peak *candidates;
  Peak *maxima;
  float lowest;
} Sides;

static inline void
add_expectation (PsExpectation *sum, const PsExpectation *term)
{
  sum->value += term->value;
  sum->mass += term->mass;
  sum->n_terms += term->n_terms;
}

static inline void
add_line (gpointer data, guint64 to, guint64 from, guint64 step, guint32 count)
{
  const Sides *sides = data;
  PsExpectation sum = { 0 };

  for (; count > 0; count--, from += step)
    add_expectation (&sum, &sides->from[from]);
  sides->to[to] = sum;
}

/* A NaN makes the maximum a NaN, which nothing equals. */
static inline void
find_peak (gpointer data, guint64 to, guint64 from, guint64 step, guint32 count)
{
  const Sides *sides = data;
  const Peak *first = &sides->candidates[from];
  Peak peak = { count > 0 ? sides->lowest : 0 };
  gboolean has_nan = FALSE;

  for (guint64 i = 0; i < count; i++)
    {
      const float value = first[i * step].value;

      peak.value = peak.value > value ? peak.value : value;
      has_nan |= isnan (value) != 0;
    }
  if (G_UNLIKELY (has_nan))
    peak.value = NAN;

  /* None is larger, and this is the quicker test for equality. */
  for (guint64 i = 0; i < count; i++)
    peak.n_ties += first[i * step].n_ties * (first[i * step].value >= peak.value);
  peak.n_terms = count > 0 ? count * first->n_terms : 0;
  sides->maxima[to] = peak;
}

/* Runs over the windows, and so `from` and `to` change places. Most maxima of the earlier axes win
 * no window, and have nothing to pass back. */
static inline void
pass_to_ties (gpointer data, guint64 maximum, guint64 candidate, guint64 step, guint32 count)
{
  const Sides *sides = data;
  const float value = sides->maxima[maximum].value;

  if (sides->from[maximum].n_terms == 0)
    return;

  for (; count > 0; count--, candidate += step)
    if (sides->candidates[candidate].value >= value)
      add_expectation (&sides->to[candidate], &sides->from[maximum]);
}

static Sides
take_sides (PsReference *reference, guint axis)
{
  PsExpectation *from = reference->sums[0];

  reference->sums[0] = reference->sums[1];
  reference->sums[1] = from;

  return (Sides){ from, reference->sums[0], reference->peaks[axis], reference->peaks[axis + 1],
                  reference->lowest };
}

static void
find_peaks (PsReference *reference, guint64 plane)
{
  const PsLines *lines = reference->lines;
  const PsTensor input = *reference->input;
  const guint64 size = lines->sizes[0];
  Peak *inputs = reference->peaks[0];

  for (guint64 i = 0; i < size; i++)
    inputs[i] = (Peak){ ps_tensor_get (&input, plane * size + i), 1, 1 };

  for (guint d = 0; d < lines->n_dims; d++)
    {
      Sides sides = take_sides (reference, d);

      ps_axis_pass_run (&lines->windows[d], find_peak, &sides);
    }
}

static void
load_terms (PsExpectation *terms, const PsTensor *tensor, guint64 plane, guint64 size)
{
  for (guint64 i = 0; i < size; i++)
    {
      const double value = ps_tensor_get (tensor, plane * size + i);

      terms[i] = (PsExpectation){ value, fabs (value), 1 };
    }
}

static void
divide_outputs (PsReference *reference)
{
  const PsLines *lines = reference->lines;

  for (guint64 i = 0; i < lines->sizes[lines->n_dims]; i++)
    {
      const double divisor =
          reference->splits_ties ? reference->peaks[lines->n_dims][i].n_ties : lines->divisors[i];

      if (divisor > 1)
        {
          reference->sums[0][i].value /= divisor;
          reference->sums[0][i].mass /= divisor;
        }
    }
}

static void
compute_outputs (PsReference *reference, guint64 plane)
{
  const PsLines *lines = reference->lines;

  if (reference->is_max)
    {
      const Peak *peaks = reference->peaks[lines->n_dims];

      find_peaks (reference, plane);
      for (guint64 i = 0; i < lines->sizes[lines->n_dims]; i++)
        reference->sums[0][i] = (PsExpectation){ peaks[i].value, fabsf (peaks[i].value),
                                                 peaks[i].n_terms, peaks[i].n_ties };
      return;
    }

  load_terms (reference->sums[0], reference->input, plane, lines->sizes[0]);
  for (guint d = 0; d < lines->n_dims; d++)
    {
      Sides sides = take_sides (reference, d);

      ps_axis_pass_run (&lines->windows[d], add_line, &sides);
    }
  divide_outputs (reference);
}

static void
compute_gradients (PsReference *reference, guint64 plane)
{
  const PsLines *lines = reference->lines;

  if (reference->is_max)
    find_peaks (reference, plane);
  load_terms (reference->sums[0], reference->grad_output, plane, lines->sizes[lines->n_dims]);
  divide_outputs (reference);

  for (guint d = lines->n_dims; d-- > 0;)
    {
      Sides sides = take_sides (reference, d);

      if (reference->is_max)
        {
          memset (sides.to, 0, lines->sizes[d] * sizeof *sides.to);
          ps_axis_pass_run (&lines->windows[d], pass_to_ties, &sides);
        }
      else
        ps_axis_pass_run (&lines->readers[d], add_line, &sides);
    }
}

const PsExpectation *
ps_reference_compute (PsReference *reference, PsPassId pass, guint64 plane)
{
  if (pass == PS_PASS_FWD)
    compute_outputs (reference, plane);
  else
    compute_gradients (reference, plane);

  return reference->sums[0];
}
