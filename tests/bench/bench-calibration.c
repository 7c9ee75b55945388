/* Holds the cycle and memory model to Graphcore's published totals, and prints the table in
 * docs/cycle-model.md. With --fit it first searches for the constants, on the ipu1 cycles alone.
 *
 * The totals are Graphcore's, from their own IPUModel simulator in SDK 2.0: forward plus backward
 * for ten Inception layers, and three reductions from ResNet-50 that equal global sum pools. */

#include "sim/timing/ps-timing.h"

#include <math.h>

#define POOL_MEAN_PERCENT 4 /* the targets on ipu2 */
#define POOL_WORST_PERCENT 12
#define REDUCTION_WORST_PERCENT 15
#define MEMORY_MEAN_PERCENT 10

/* A pool is a 3×3 maximum in half at batch 1, whose gradient comes in groups of 16. */
typedef struct
{
  const char *name;
  guint64 size;
  guint64 channels;
  guint64 stride; /* with a stride of 1 the padding is 1; 0 for a reduction */
  guint64 chans_per_group;
  guint64 cycles[2]; /* on ipu1 and on ipu2, like the bytes over all tiles */
  guint64 bytes[2];
  guint n_tiles; /* 0 for all */
} Layer;

static const Layer layers[] = {
  { "pool1", 147, 64, 2, 8, { 16965, 15346 }, { 12946370, 13065692 } },
  { "pool2", 71, 192, 2, 8, { 14087, 12486 }, { 9297312, 9281916 } },
  { "i1", 35, 192, 1, 8, { 14026, 12241 }, { 4843892, 5031564 } },
  { "i2", 35, 256, 1, 8, { 14233, 14219 }, { 6181844, 6483428 } },
  { "i3", 35, 288, 1, 8, { 16188, 14394 }, { 6844664, 7002120 } },
  { "i4", 35, 288, 2, 8, { 9646, 9400 }, { 3675508, 3914494 } },
  { "i5", 17, 768, 1, 8, { 10688, 12162 }, { 4142356, 4860996 } },
  { "i6", 17, 768, 2, 8, { 7049, 7717 }, { 2393724, 2597604 } },
  { "i9", 8, 1280, 1, 1, { 16852, 12351 }, { 2974997, 2285428 } },
  { "i10", 8, 2048, 1, 8, { 11639, 11819 }, { 2880996, 2924172 } },
  { "reduction", 3136, 32, 0, 8, { 2611, 2536 }, { 322463, 336424 } },
  { "reduction", 6272, 32, 0, 8, { 2811, 2811 }, { 536151, 545479 }, 1200 },
  { "reduction", 12544, 32, 0, 8, { 3125, 3357 }, { 944862, 978379 } },
};
#define N_LAYERS G_N_ELEMENTS (layers)

static gboolean
is_reduction (const Layer *layer)
{
  return layer->stride == 0;
}

static PsTiming *
simulate (const Layer *layer, PsArch arch, const PsConstants *model)
{
  const gint64 padding = layer->stride == 1;
  const guint n_tiles = layer->n_tiles != 0 ? layer->n_tiles : ps_arch_get_info (arch)->n_tiles;
  PsProblem problem = ps_problem_default ();
  g_autoptr (GError) error = NULL;

  problem.type = is_reduction (layer) ? PS_POOL_SUM : PS_POOL_MAX;
  problem.channels = layer->channels;
  problem.n_dims = is_reduction (layer) ? 1 : 2;
  for (guint d = 0; d < problem.n_dims; d++)
    problem.axes[d] = is_reduction (layer)
                          ? (PsAxis){ layer->size, layer->size, 1, 1 }
                          : (PsAxis){ layer->size, 3, layer->stride, 1, padding, padding };
  problem.chans_per_group[PS_PASS_FWD] = layer->chans_per_group;
  problem.chans_per_group[PS_PASS_BWD] = 16;
  problem.target = (PsTarget){ arch, 1, n_tiles, *model };

  PsTiming *timing = ps_timing_new_for_problem (
      &problem, is_reduction (layer) ? PS_PHASE_FWD : PS_PHASE_ALL, NULL, &error);

  g_assert_no_error (error);

  return timing;
}

static double
percent_off (guint64 modelled, guint64 published)
{
  return 100 * ((double) modelled / (double) published - 1);
}

/* A pool's program does not depend on the constants, so it is only timed again. */
static guint64
count_cycles (const Layer *layer, const PsTiming *planned, const PsConstants *model)
{
  if (is_reduction (layer))
    {
      g_autoptr (PsTiming) timing = simulate (layer, PS_ARCH_IPU1, model);

      return timing->cycles;
    }

  PsProgram program = planned->plan->program;
  g_autofree PsStepTiming *steps = g_new0 (PsStepTiming, program.n_steps);
  PsPassTiming passes[PS_N_PASSES] = { 0 };

  program.target.model = *model;
  ps_program_time (&program, steps, passes, NULL, NULL);
  ps_program_timing_clear (&program, steps, passes);

  return passes[PS_PASS_FWD].cycles + passes[PS_PASS_BWD].cycles;
}

/* The sum of squared relative errors on ipu1, at the best start. A total is linear in that, so it
 * is solved for. */
static double
measure_misfit (const GPtrArray *planned, PsConstants *model)
{
  double errors[N_LAYERS];
  double slopes[N_LAYERS];
  double product = 0;
  double square = 0;
  double misfit = 0;

  model->values[PS_CONSTANT_START_CYCLES] = 0;
  for (gsize i = 0; i < N_LAYERS; i++)
    {
      const guint64 published = layers[i].cycles[PS_ARCH_IPU1];

      errors[i] = percent_off (count_cycles (&layers[i], planned->pdata[i], model), published);
      slopes[i] = 100.0 * (is_reduction (&layers[i]) ? 1 : PS_N_PASSES) / (double) published;
      product += errors[i] * slopes[i];
      square += slopes[i] * slopes[i];
    }

  const double start = MAX (0, 10 * round (-product / square / 10));

  model->values[PS_CONSTANT_START_CYCLES] = start;
  for (gsize i = 0; i < N_LAYERS; i++)
    misfit += pow (errors[i] + start * slopes[i], 2);

  return misfit;
}

static const struct
{
  PsConstant constant;
  double resolution;
} searched[] = {
  { PS_CONSTANT_SYNC_CYCLES, 10 },
  { PS_CONSTANT_SUBWORD_CYCLES, 1 },
};

/* Tries every way to move the constants up, down or not at all, and keeps the best. */
static gboolean
improve (const GPtrArray *planned, PsConstants *model, guint n_steps, double *least)
{
  const PsConstants centre = *model;
  const guint n_moves = (guint) pow (3, G_N_ELEMENTS (searched));
  gboolean improved = FALSE;

  for (guint move = 0; move < n_moves; move++)
    {
      PsConstants trial = centre;
      guint digits = move;

      for (gsize i = 0; i < G_N_ELEMENTS (searched); i++, digits /= 3)
        {
          double *value = &trial.values[searched[i].constant];

          *value = MAX (0, *value + (digits % 3 - 1.0) * n_steps * searched[i].resolution);
        }

      const double misfit = measure_misfit (planned, &trial);

      if (misfit < *least)
        {
          *least = misfit;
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
  g_autoptr (GPtrArray) planned = g_ptr_array_new_with_free_func ((GDestroyNotify) ps_timing_unref);
  double least = INFINITY;

  for (gsize i = 0; i < N_LAYERS; i++)
    g_ptr_array_add (planned, simulate (&layers[i], PS_ARCH_IPU1, model));
  for (gsize i = 0; i < G_N_ELEMENTS (searched); i++)
    model->values[searched[i].constant] = 0;

  for (guint n_steps = 8; n_steps > 0; n_steps /= 2)
    while (improve (planned, model, n_steps, &least))
      ;

  for (PsConstant constant = 0; constant < PS_N_CONSTANTS; constant++)
    g_print ("%s = %g\n", ps_constant_get_info (constant)->key, model->values[constant]);
}

/* Of the magnitudes of some errors, in percent. */
typedef struct
{
  double sum;
  double worst;
  guint count;
} Errors;

typedef struct
{
  Errors pools;
  Errors reductions;
  Errors memory;
} Summary;

static double
record (Errors *errors, guint64 modelled, guint64 published)
{
  const double percent = percent_off (modelled, published);

  errors->sum += fabs (percent);
  errors->worst = MAX (errors->worst, fabs (percent));
  errors->count++;

  return percent;
}

static double
mean (const Errors *errors)
{
  return errors->sum / errors->count;
}

static void
print_cells (const Layer *layer, PsArch arch, const PsConstants *model, Summary *summary)
{
  g_autoptr (PsTiming) timing = simulate (layer, arch, model);
  const guint64 bytes = MAX (timing->passes[PS_PASS_FWD].memory.total_bytes,
                             timing->passes[PS_PASS_BWD].memory.total_bytes);

  g_print (" %u | %u | %+.1f%% | %+.1f%% |", (guint) layer->cycles[arch], (guint) timing->cycles,
           record (is_reduction (layer) ? &summary->reductions : &summary->pools, timing->cycles,
                   layer->cycles[arch]),
           record (&summary->memory, bytes, layer->bytes[arch]));
}

int
main (int argc, char **argv)
{
  PsConstants model = ps_constants_default ();
  Summary summaries[2] = { 0 };
  const Summary *held_out = &summaries[PS_ARCH_IPU2];

  if (argc > 1 && g_str_equal (argv[1], "--fit"))
    fit (&model);

  g_print ("| Layer | Input | ipu1 published | modelled | error | memory error | ipu2 published | "
           "modelled | error | memory error |\n|---|---|--:|--:|--:|--:|--:|--:|--:|--:|\n");

  for (const Layer *layer = layers; layer < layers + N_LAYERS; layer++)
    {
      g_print ("| %s | %u", layer->name, (guint) layer->size);
      if (!is_reduction (layer))
        g_print ("x%u", (guint) layer->size);
      g_print ("x%u%s |", (guint) layer->channels, layer->stride > 1 ? ", stride 2" : "");
      for (PsArch arch = PS_ARCH_IPU1; arch <= PS_ARCH_IPU2; arch++)
        print_cells (layer, arch, &model, &summaries[arch]);
      g_print ("\n");
    }

  for (PsArch arch = PS_ARCH_IPU1; arch <= PS_ARCH_IPU2; arch++)
    g_print ("\n%s: pools %.1f%% on average and %.1f%% at worst; reductions %.1f%% at worst; "
             "memory %.1f%% on average and %.1f%% at worst",
             ps_arch_get_info (arch)->name, mean (&summaries[arch].pools),
             summaries[arch].pools.worst, summaries[arch].reductions.worst,
             mean (&summaries[arch].memory), summaries[arch].memory.worst);
  g_print ("\ntargets on ipu2: pools %d%% and %d%%; reductions %d%%; memory %d%% on average\n",
           POOL_MEAN_PERCENT, POOL_WORST_PERCENT, REDUCTION_WORST_PERCENT, MEMORY_MEAN_PERCENT);

  return mean (&held_out->pools) > POOL_MEAN_PERCENT || held_out->pools.worst > POOL_WORST_PERCENT
         || held_out->reductions.worst > REDUCTION_WORST_PERCENT
         || mean (&held_out->memory) > MEMORY_MEAN_PERCENT;
}
