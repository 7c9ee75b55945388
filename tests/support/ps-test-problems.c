#include "tests/support/ps-test-problems.h"

#include "engine/formats/json/ps-problem-json.h"

#define MAX_RANDOM_ELEMENTS 12000
#define MAX_RANDOM_TAPS 150000

#define PICK(...)                                                                                  \
  pick ((const guint[]){ __VA_ARGS__ }, sizeof ((const guint[]){ __VA_ARGS__ }) / sizeof (guint))

static guint
pick (const guint *choices, guint n_choices)
{
  return choices[g_test_rand_int_range (0, n_choices)];
}

static gint64
between (gint64 low, gint64 high)
{
  return g_test_rand_int_range (low, high + 1);
}

static gboolean
one_in (guint n)
{
  return between (1, n) == 1;
}

PsProblem
ps_test_problem (PsPoolType type, guint64 channels, guint64 size, guint64 kernel, guint64 stride,
                 gint64 padding, guint n_tiles)
{
  PsProblem problem = ps_problem_default ();

  problem.type = type;
  problem.channels = channels;
  problem.n_dims = 2;
  problem.axes[0] = problem.axes[1] = (PsAxis){ size, kernel, stride, 1, padding, padding };
  problem.target.tiles_per_ipu = n_tiles;

  return problem;
}

typedef enum
{
  FIELD_WHOLE,   /* reductions and broadcasts */
  FIELD_CLEAN,   /* what gathering needs */
  FIELD_POPLIBS, /* anything that PopLibs can express */
  FIELD_ONNX,    /* dilation and ceil mode too */
} FieldKind;

static PsAxis
random_axis (FieldKind kind, gint64 max_size)
{
  PsAxis axis = { between (1, max_size), 1, 1, 1, 0, 0 };

  if (kind == FIELD_WHOLE)
    axis.kernel = axis.size;
  else if (kind == FIELD_CLEAN)
    {
      axis.stride = between (1, 3);
      axis.kernel = between (1, axis.stride);
      axis.size = ps_ceil_div (axis.size, axis.stride) * axis.stride;
    }
  else
    {
      axis.kernel = PICK (1, 2, 2, 3, 3, 4, 5, 7);
      axis.stride = PICK (1, 1, 1, 2, 2, 3, 5);
      axis.pad_lower = one_in (2) ? 0 : between (-2, 3);
      axis.pad_upper = one_in (2) ? 0 : between (-2, 3);
      if (kind == FIELD_ONNX)
        axis.dilation = PICK (1, 1, 2, 3, 4);
    }

  return axis;
}

/* Automatic, or a divisor of the channels. */
static guint64
random_group (guint64 channels)
{
  return one_in (4) ? 0 : ps_gcd (channels, PICK (1, 2, 3, 4, 8, 16, 48));
}

static PsProblem
draw_problem (FieldKind kind, guint n_dims)
{
  static const gint64 max_sizes[PS_MAX_DIMS] = { 70, 18, 9, 6 };
  PsProblem problem = ps_problem_default ();

  problem.type = PICK (PS_POOL_MAX, PS_POOL_AVG, PS_POOL_SUM);
  problem.dtype = PICK (PS_DTYPE_HALF, PS_DTYPE_FLOAT);
  problem.batch = PICK (1, 1, 2, 3, 4);
  problem.channels = PICK (1, 2, 3, 4, 6, 8, 12, 16, 20, 32, 48);
  problem.n_dims = n_dims;
  for (guint d = 0; d < n_dims; d++)
    problem.axes[d] = random_axis (kind, max_sizes[n_dims - 1]);
  problem.ceil_mode = kind == FIELD_ONNX && one_in (2);
  problem.count_include_pad = kind == FIELD_ONNX && problem.type == PS_POOL_AVG && one_in (2);

  problem.options.introspective_mapping = one_in (2);
  problem.options.optimize_for_speed = one_in (2);
  problem.options.float_partials = one_in (3);
  problem.options.scaled_gradient = one_in (2);
  for (guint pass = 0; pass < PS_N_PASSES; pass++)
    problem.chans_per_group[pass] = random_group (problem.channels);

  problem.target.arch = between (0, PS_N_ARCHS - 1);
  problem.target.n_ipus = PICK (1, 1, 1, 2, 4);
  problem.target.tiles_per_ipu = one_in (20) ? ps_arch_get_info (problem.target.arch)->n_tiles
                                             : PICK (1, 2, 3, 4, 7, 16, 16, 24, 64);

  return problem;
}

static gboolean
is_small (const PsProblem *problem)
{
  PsShape input = ps_problem_input_shape (problem);
  PsShape output = ps_problem_output_shape (problem);
  PsConvParams params = ps_problem_conv_params (problem);

  return ps_shape_count_elements (&input) <= MAX_RANDOM_ELEMENTS
         && ps_shape_count_elements (&output) <= MAX_RANDOM_ELEMENTS
         && ps_conv_params_count_taps (&params) <= MAX_RANDOM_TAPS;
}

PsProblem
ps_test_random_problem (void)
{
  /* Drawn once, so that the kinds which are seldom valid still get their share. */
  FieldKind kind = PICK (FIELD_WHOLE, FIELD_CLEAN, FIELD_POPLIBS, FIELD_POPLIBS, FIELD_POPLIBS,
                         FIELD_ONNX, FIELD_ONNX);
  guint n_dims = PICK (1, 1, 2, 2, 2, 2, 3, 3, 4);
  PsProblem problem;

  do
    problem = draw_problem (kind, n_dims);
  while (!ps_problem_validate (&problem, NULL) || !is_small (&problem));

  return problem;
}

char *
ps_test_describe_problem (const PsProblem *problem)
{
  g_autoptr (JsonNode) node = ps_problem_to_json (problem, PS_PROBLEM_JSON_SAVED);

  return json_to_string (node, FALSE);
}

PsPlan *
ps_test_plan (const PsProblem *problem, PsPhase phase)
{
  g_autoptr (GError) error = NULL;
  PsPlan *plan = ps_plan_new (problem, phase, NULL, &error);

  if (plan == NULL)
    g_error ("%s does not plan: %s", ps_test_describe_problem (problem), error->message);

  return plan;
}
