/* Holds the cycle model to Graphcore's published totals, and prints the table in
 * docs/cycle-model.md. With --fit it first searches for the constants, on the ipu1 totals alone.
 *
 * The totals are Graphcore's: forward plus backward for ten Inception layers, from their own
 * IPUModel simulator in SDK 2.0. */

#include "sim/timing/ps-timing.h"

#include <math.h>

#define MEAN_TARGET_PERCENT 8
#define WORST_TARGET_PERCENT 20

/* Each is a 3×3 max pool in half at batch 1, whose gradient comes in groups of 16. */
typedef struct
{
  const char *name;
  guint64 size;
  guint64 channels;
  guint64 stride; /* with a stride of 1, the padding is 1 */
  guint64 chans_per_group;
  guint64 published[2]; /* on ipu1 and on ipu2 */
} Layer;

static const Layer layers[] = {
  { "pool1", 147, 64, 2, 8, { 16965, 15346 } }, { "pool2", 71, 192, 2, 8, { 14087, 12486 } },
  { "i1", 35, 192, 1, 8, { 14026, 12241 } },    { "i2", 35, 256, 1, 8, { 14233, 14219 } },
  { "i3", 35, 288, 1, 8, { 16188, 14394 } },    { "i4", 35, 288, 2, 8, { 9646, 9400 } },
  { "i5", 17, 768, 1, 8, { 10688, 12162 } },    { "i6", 17, 768, 2, 8, { 7049, 7717 } },
  { "i9", 8, 1280, 1, 1, { 16852, 12351 } },    { "i10", 8, 2048, 1, 8, { 11639, 11819 } },
};
#define N_LAYERS G_N_ELEMENTS (layers)

typedef struct
{
  guint64 cycles[N_LAYERS];
  double percent[N_LAYERS];
  double mean; /* of the magnitudes, as is the worst */
  double worst;
  double sum_of_squares;
} Errors;

static guint64
simulate (const Layer *layer, PsArch arch, const PsConstants *model)
{
  const gint64 padding = layer->stride == 1;
  const PsAxis axis = { layer->size, 3, layer->stride, 1, padding, padding };
  PsProblem problem = ps_problem_default ();
  g_autoptr (GError) error = NULL;

  problem.channels = layer->channels;
  problem.n_dims = 2;
  problem.axes[0] = problem.axes[1] = axis;
  problem.chans_per_group[PS_PASS_FWD] = layer->chans_per_group;
  problem.chans_per_group[PS_PASS_BWD] = 16;
  problem.target = (PsTarget){ arch, 1, ps_arch_get_info (arch)->n_tiles, *model };

  g_autoptr (PsTiming) timing = ps_timing_new_for_problem (&problem, PS_PHASE_ALL, NULL, &error);

  g_assert_no_error (error);

  return timing->cycles;
}

static Errors
measure (PsArch arch, const PsConstants *model)
{
  Errors errors = { 0 };

  for (gsize i = 0; i < N_LAYERS; i++)
    {
      errors.cycles[i] = simulate (&layers[i], arch, model);
      errors.percent[i] =
          100 * ((double) errors.cycles[i] / (double) layers[i].published[arch] - 1);
      errors.mean += fabs (errors.percent[i]) / (double) N_LAYERS;
      errors.worst = MAX (errors.worst, fabs (errors.percent[i]));
      errors.sum_of_squares += errors.percent[i] * errors.percent[i];
    }

  return errors;
}

static const struct
{
  PsConstant constant;
  double resolution;
} fitted[] = {
  { PS_CONSTANT_SYNC_CYCLES, 10 },
  { PS_CONSTANT_MESSAGE_CYCLES, 1 },
  { PS_CONSTANT_SUBWORD_CYCLES, 1 },
};

/* Tries every way to move the constants up, down or not at all, and keeps the best. */
static gboolean
improve (PsConstants *model, guint n_steps, double *least)
{
  const PsConstants centre = *model;
  const guint n_moves = (guint) pow (3, G_N_ELEMENTS (fitted));
  gboolean improved = FALSE;

  for (guint move = 0; move < n_moves; move++)
    {
      PsConstants trial = centre;
      guint digits = move;

      for (gsize i = 0; i < G_N_ELEMENTS (fitted); i++, digits /= 3)
        {
          double *value = &trial.values[fitted[i].constant];

          *value = MAX (0, *value + (digits % 3 - 1.0) * n_steps * fitted[i].resolution);
        }

      const double squares = measure (PS_ARCH_IPU1, &trial).sum_of_squares;

      if (squares < *least)
        {
          *least = squares;
          *model = trial;
          improved = TRUE;
        }
    }

  return improved;
}

/* Least squares on the relative errors, by a pattern search that starts from zero. */
static void
fit (PsConstants *model)
{
  double least = INFINITY;

  for (gsize i = 0; i < G_N_ELEMENTS (fitted); i++)
    model->values[fitted[i].constant] = 0;

  for (guint n_steps = 8; n_steps > 0; n_steps /= 2)
    while (improve (model, n_steps, &least))
      ;

  for (gsize i = 0; i < G_N_ELEMENTS (fitted); i++)
    g_print ("%s = %g\n", ps_constant_get_info (fitted[i].constant)->key,
             model->values[fitted[i].constant]);
}

int
main (int argc, char **argv)
{
  PsConstants model = ps_constants_default ();

  if (argc > 1 && g_str_equal (argv[1], "--fit"))
    fit (&model);

  const Errors errors[] = { measure (PS_ARCH_IPU1, &model), measure (PS_ARCH_IPU2, &model) };
  const Errors *held_out = &errors[PS_ARCH_IPU2];

  g_print ("| Layer | Input | Stride | ipu1 published | modelled | error | ipu2 published | "
           "modelled | error |\n|---|---|--:|--:|--:|--:|--:|--:|--:|\n");

  for (gsize i = 0; i < N_LAYERS; i++)
    {
      g_print ("| %s | %ux%ux%u | %u |", layers[i].name, (guint) layers[i].size,
               (guint) layers[i].size, (guint) layers[i].channels, (guint) layers[i].stride);
      for (PsArch arch = PS_ARCH_IPU1; arch <= PS_ARCH_IPU2; arch++)
        g_print (" %u | %u | %+.1f%% |", (guint) layers[i].published[arch],
                 (guint) errors[arch].cycles[i], errors[arch].percent[i]);
      g_print ("\n");
    }

  g_print ("\nipu1, fitted: mean error %.1f%%, worst %.1f%%\n", errors[PS_ARCH_IPU1].mean,
           errors[PS_ARCH_IPU1].worst);
  g_print ("ipu2, held out: mean error %.1f%% (target %d%%), worst %.1f%% (target %d%%)\n",
           held_out->mean, MEAN_TARGET_PERCENT, held_out->worst, WORST_TARGET_PERCENT);

  return held_out->mean <= MEAN_TARGET_PERCENT && held_out->worst <= WORST_TARGET_PERCENT ? 0 : 1;
}
