/* A sum of sums is the window's sum, and a maximum of maxima its maximum. An input ties for a
 * window exactly if it ties along each axis in turn, so the gradient goes back the same way. */

#include "sim/verify/ps-reference.h"

#include <math.h>

#define N_LANES 4

typedef float Floats __attribute__ ((vector_size (N_LANES * sizeof (float))));
typedef guint32 Counts __attribute__ ((vector_size (N_LANES * sizeof (guint32))));

/* The maxima of a plane along some of its axes. */
typedef struct
{
  float *values;
  guint32 *n_ties;
  guint32 *winners; /* the sum of the tied inputs' indices, which is of use if there is one */
} Peaks;

struct PsReference
{
  gboolean is_max;
  gboolean splits_ties;
  float lowest;
  const PsLines *lines;
  const PsTensor *input;
  const PsTensor *grad_output;
  PsExpectation *sums[2]; /* each axis leads from the first to the second; then they swap */
  float *loaded;
  Peaks peaks[PS_MAX_DIMS + 1]; /* of a maximum: before each axis, and after the last */
  guint64 peaks_plane;          /* that those are of, for both passes to share */
  guint32 *window_sizes;        /* of a maximum */
};

double
ps_reference_count_bytes (const PsProblem *problem, const PsLines *lines)
{
  double bytes = (double) ((2 * sizeof (PsExpectation) + 8) * lines->largest_size);

  for (guint d = 0; d <= lines->n_dims && problem->type == PS_POOL_MAX; d++)
    bytes += (double) (12 * lines->sizes[d]);

  return bytes;
}

/* The two sides of one axis. */
typedef struct
{
  const PsExpectation *from;
  PsExpectation *to;
  Peaks candidates;
  Peaks maxima;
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

static inline Counts
load (gconstpointer plane, guint64 index)
{
  Counts lanes;

  memcpy (&lanes, (const guint32 *) plane + index, sizeof lanes);
  return lanes;
}

static inline void
store (gpointer plane, guint64 index, Counts lanes)
{
  memcpy ((guint32 *) plane + index, &lanes, sizeof lanes);
}

/* A NaN makes the maximum a NaN, which nothing equals. */
static inline void
find_peak (gpointer data, guint64 to, guint64 from, guint64 step, guint32 count)
{
  const Sides *sides = data;
  Floats peak = (Floats){ 0 } + (count > 0 ? sides->lowest : 0);
  Counts n_ties = { 0 };
  Counts winners = { 0 };
  Counts has_nan = { 0 };

  for (; count > 0; count--, from += step)
    {
      const Floats value = (Floats) load (sides->candidates.values, from);
      const Counts stays = (Counts) (value <= peak);
      const Counts joins = (Counts) (value >= peak);

      has_nan |= ~(stays | joins);
      n_ties = (n_ties & stays) + (load (sides->candidates.n_ties, from) & joins);
      winners = (winners & stays) + (load (sides->candidates.winners, from) & joins);
      peak = (Floats) (((Counts) peak & stays) | ((Counts) value & ~stays));
    }

  store (sides->maxima.values, to, (Counts) peak | has_nan);
  store (sides->maxima.n_ties, to, n_ties & ~has_nan);
  store (sides->maxima.winners, to, winners);
}

/* Runs over the windows, and so `from` and `to` change places. Most maxima of the earlier axes win
 * no window, and have nothing to pass back. */
static inline void
pass_to_ties (gpointer data, guint64 maximum, guint64 candidate, guint64 step, guint32 count)
{
  const Sides *sides = data;
  const float value = sides->maxima.values[maximum];

  if (sides->from[maximum].n_terms == 0)
    return;

  for (; count > 0; count--, candidate += step)
    if (sides->candidates.values[candidate] == value)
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
add_up (PsReference *reference, PsPassId pass)
{
  const PsLines *lines = reference->lines;

  for (guint d = 0; d < lines->n_dims; d++)
    {
      Sides sides = take_sides (reference, d);

      ps_axis_pass_run (pass == PS_PASS_FWD ? &lines->windows[d]
                                            : &lines->readers[lines->n_dims - 1 - d],
                        1, add_line, &sides);
    }
}

static const Peaks *
find_peaks (PsReference *reference, guint64 plane)
{
  const PsLines *lines = reference->lines;
  const guint64 size = lines->sizes[0];

  if (reference->peaks_plane == plane)
    return &reference->peaks[lines->n_dims];

  reference->peaks_plane = plane;
  ps_tensor_get_span (reference->input, (PsSpan){ plane * size, (plane + 1) * size },
                      reference->peaks[0].values);
  for (guint d = 0; d < lines->n_dims; d++)
    {
      Sides sides = take_sides (reference, d);

      ps_axis_pass_run (&lines->windows[d], N_LANES, find_peak, &sides);
    }

  return &reference->peaks[lines->n_dims];
}

static void
load_terms (PsReference *reference, const PsTensor *tensor, guint64 plane, guint64 size)
{
  const float *values = reference->loaded;

  ps_tensor_get_span (tensor, (PsSpan){ plane * size, (plane + 1) * size }, reference->loaded);
  for (guint64 i = 0; i < size; i++)
    reference->sums[0][i] = (PsExpectation){ values[i], fabsf (values[i]), 1 };
}

static void
divide_outputs (PsReference *reference)
{
  const PsLines *lines = reference->lines;

  for (guint64 i = 0; i < lines->sizes[lines->n_dims]; i++)
    {
      const double divisor =
          reference->splits_ties ? reference->peaks[lines->n_dims].n_ties[i] : lines->divisors[i];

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
      const Peaks *peaks = find_peaks (reference, plane);

      for (guint64 i = 0; i < lines->sizes[lines->n_dims]; i++)
        reference->sums[0][i] = (PsExpectation){ peaks->values[i], fabsf (peaks->values[i]),
                                                 reference->window_sizes[i], peaks->n_ties[i] };
      return;
    }

  load_terms (reference, reference->input, plane, lines->sizes[0]);
  add_up (reference, PS_PASS_FWD);
  divide_outputs (reference);
}

/* In one go. FALSE, with the outputs' gradients left in place, if some window has a tie. */
static gboolean
pass_to_winners (PsReference *reference, const Peaks *peaks)
{
  const guint64 n_outputs = reference->lines->sizes[reference->lines->n_dims];

  for (guint64 i = 0; i < n_outputs; i++)
    if (peaks->n_ties[i] > 1)
      return FALSE;

  const Sides sides = take_sides (reference, 0);

  memset (sides.to, 0, reference->lines->sizes[0] * sizeof *sides.to);
  for (guint64 i = 0; i < n_outputs; i++)
    if (peaks->n_ties[i] == 1)
      add_expectation (&sides.to[peaks->winners[i]], &sides.from[i]);

  return TRUE;
}

static void
compute_gradients (PsReference *reference, guint64 plane)
{
  const PsLines *lines = reference->lines;
  const Peaks *peaks = reference->is_max ? find_peaks (reference, plane) : NULL;

  if (g_cancellable_is_cancelled (lines->windows[0].cancellable))
    return;

  load_terms (reference, reference->grad_output, plane, lines->sizes[lines->n_dims]);
  if (peaks != NULL && pass_to_winners (reference, peaks))
    return;

  divide_outputs (reference);
  if (peaks == NULL)
    add_up (reference, PS_PASS_BWD);

  for (guint d = lines->n_dims; peaks != NULL && d-- > 0;)
    {
      Sides sides = take_sides (reference, d);

      memset (sides.to, 0, lines->sizes[d] * sizeof *sides.to);
      ps_axis_pass_run (&lines->windows[d], 1, pass_to_ties, &sides);
    }
}

static void
prepare_peaks (PsReference *reference)
{
  const PsLines *lines = reference->lines;
  const guint64 n_outputs = lines->sizes[lines->n_dims];

  for (guint d = 0; d <= lines->n_dims; d++)
    reference->peaks[d] = (Peaks){ g_new0 (float, lines->sizes[d] + N_LANES),
                                   g_new0 (guint32, lines->sizes[d] + N_LANES),
                                   g_new0 (guint32, lines->sizes[d] + N_LANES) };

  for (guint64 i = 0; i < lines->sizes[0]; i++)
    {
      reference->peaks[0].n_ties[i] = 1;
      reference->peaks[0].winners[i] = (guint32) i;
      reference->sums[0][i] = (PsExpectation){ .n_terms = 1 };
    }

  add_up (reference, PS_PASS_FWD);
  reference->window_sizes = g_new (guint32, n_outputs);
  for (guint64 i = 0; i < n_outputs; i++)
    reference->window_sizes[i] = reference->sums[0][i].n_terms;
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
    .peaks_plane = G_MAXUINT64,
    .loaded = g_new (float, lines->largest_size),
    .sums = { g_new0 (PsExpectation, lines->largest_size),
              g_new0 (PsExpectation, lines->largest_size) },
  };
  if (reference->is_max)
    prepare_peaks (reference);

  return reference;
}

void
ps_reference_free (PsReference *reference)
{
  for (guint d = 0; d <= PS_MAX_DIMS; d++)
    {
      g_free (reference->peaks[d].values);
      g_free (reference->peaks[d].n_ties);
      g_free (reference->peaks[d].winners);
    }
  g_free (reference->window_sizes);
  g_free (reference->loaded);
  g_free (reference->sums[0]);
  g_free (reference->sums[1]);
  g_free (reference);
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
