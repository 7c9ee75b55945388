/* The machine runs the program on tags, through its real transfers and worklists, and the recipe's
 * definition runs on the same tags. Every element of both results must agree.
 *
 * Where one does not, the difference is linear in the tags of the pass's source. Running again with
 * half of them at 0, and so on, leads to the taps that cause it. */

#include "sim/verify/ps-structure.h"

#include "sim/verify/ps-tag-reference.h"

#include <math.h>

#define MAX_SOUGHT_TAPS 2 /* each takes a run for every halving */
#define MAX_REPEATS 16    /* of a tap, that can be told from a wrong weight */

typedef struct
{
  const PsPlan *plan;
  const PsRunOptions *options;
  GCancellable *cancellable;
  PsTagReference *reference;
  const PsKernel *kernel;
  PsPassId last_pass;
  PsSpan live; /* of the last pass's source; its other elements are 0 */
  PsTensor *results[PS_N_PASSES];
} Prover;

static void
prover_clear (Prover *prover)
{
  g_clear_pointer (&prover->reference, ps_tag_reference_free);
  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    g_clear_pointer (&prover->results[pass], ps_tensor_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Prover, prover_clear)

static const PsShape *
get_source_shape (const Prover *prover, PsPassId pass)
{
  return &prover->plan->program.values[ps_pass_source_tensor (pass)].shape;
}

/* No two are equal, since the simulator's limit keeps a tensor below 2³¹ elements. */
static void
fill_tags (const Prover *prover, PsPassId pass, guint64 first, guint64 n_tags, PsTag *tags)
{
  const PsSpan live = pass == prover->last_pass ? prover->live : (PsSpan){ 0, G_MAXUINT64 };
  const guint32 salt = 1 + ((guint32) pass << 31);
  const guint64 end = MIN (first + n_tags, live.end);

  if (live.begin > first || end < first + n_tags)
    memset (tags, 0, n_tags * sizeof *tags);
  for (guint64 i = MAX (first, live.begin); i < end; i++)
    tags[i - first] = ps_tag_mix ((guint32) i + salt);
}

static gboolean
load_tags (const Prover *prover, PsMachine *machine, PsPassId pass, GError **error)
{
  g_autoptr (PsTensor) tags =
      ps_tensor_new (get_source_shape (prover, pass), PS_DTYPE_FLOAT, error);

  if (tags == NULL)
    return FALSE;

  fill_tags (prover, pass, 0, tags->n_elements, tags->data);
  return ps_machine_load (machine, ps_pass_source_tensor (pass), tags, error);
}

static gboolean
run_program (Prover *prover, GError **error)
{
  g_autoptr (PsMachine) machine = ps_machine_new_for_tags (
      &prover->plan->program, prover->kernel, ps_tag_of_constant, prover->options, error);

  for (PsPassId pass = 0; machine != NULL && pass <= prover->last_pass; pass++)
    {
      g_clear_pointer (&prover->results[pass], ps_tensor_unref);
      if (!load_tags (prover, machine, pass, error)
          || !ps_machine_run_pass (machine, pass, prover->cancellable, error))
        return FALSE;

      prover->results[pass] = ps_machine_read (machine, ps_pass_result_tensor (pass), error);
      if (prover->results[pass] == NULL)
        return FALSE;
    }

  return machine != NULL;
}

static const PsTag *
run_reference (const Prover *prover, PsPassId pass, guint64 plane)
{
  const guint64 size = ps_shape_count_positions (get_source_shape (prover, pass));

  fill_tags (prover, pass, plane * size, size,
             ps_tag_reference_get_source (prover->reference, pass));
  return ps_tag_reference_run (prover->reference, pass);
}

/* Sets the flaw's pass and element, if there is one. */
static gboolean
find_difference (Prover *prover, PsFlaw *flaw, GError **error)
{
  const PsProblem *problem = &prover->plan->problem;

  *flaw = (PsFlaw){ PS_FLAW_NONE };
  if (!run_program (prover, error))
    return FALSE;

  for (guint64 plane = 0; plane < problem->batch * problem->channels; plane++)
    for (PsPassId pass = 0; pass <= prover->last_pass; pass++)
      {
        const PsTensor *result = prover->results[pass];
        const guint64 size = ps_shape_count_positions (&result->shape);
        const PsTag *found = (const PsTag *) result->data + plane * size;
        guint64 i = 0;

        if (flaw->kind != PS_FLAW_NONE && flaw->pass <= pass)
          break;

        const PsTag *wanted = run_reference (prover, pass, plane);

        if (g_cancellable_set_error_if_cancelled (prover->cancellable, error))
          return FALSE;
        if (memcmp (found, wanted, size * sizeof *found) == 0)
          continue;

        while (found[i] == wanted[i])
          i++;
        *flaw =
            (PsFlaw){ PS_FLAW_TAPS, pass, ps_shape_element_at (&result->shape, plane * size + i),
                      .is_in_program = TRUE };
      }

  return TRUE;
}

/* The flawed element's tags, in the program and by definition. */
typedef struct
{
  PsTag found;
  PsTag wanted;
} Reading;

static Reading
subtract (Reading a, Reading b)
{
  return (Reading){ a.found - b.found, a.wanted - b.wanted };
}

static gboolean
take_reading (Prover *prover, const PsFlaw *flaw, PsSpan live, Reading *reading, GError **error)
{
  prover->live = live;
  if (!run_program (prover, error))
    return FALSE;

  const PsTensor *result = prover->results[flaw->pass];
  const guint64 size = ps_shape_count_positions (&result->shape);
  const guint64 index = ps_shape_index_of (&result->shape, &flaw->element);
  const PsTag *wanted = run_reference (prover, PS_PASS_FWD, index / size);

  if (flaw->pass == PS_PASS_BWD)
    wanted = run_reference (prover, PS_PASS_BWD, index / size);
  *reading = (Reading){ ((const PsTag *) result->data)[index], wanted[index % size] };

  return !g_cancellable_set_error_if_cancelled (prover->cancellable, error);
}

static PsFlawTap
count_tap (const PsShape *shape, guint64 source, Reading share)
{
  PsFlawTap tap = { ps_shape_element_at (shape, source), share.wanted == 0 ? 1 : NAN,
                    share.wanted != 0 };

  for (guint n = MAX_REPEATS + 1; n-- > 0;)
    if (share.found == n * share.wanted)
      tap.found = n;

  return tap;
}

/* `share` is what the `sources` add to the reading `none`, in which all are 0. */
static gboolean
seek_taps (Prover *prover, PsFlaw *flaw, Reading none, PsSpan sources, Reading share,
           GError **error)
{
  if (share.found == share.wanted || flaw->n_taps == MAX_SOUGHT_TAPS)
    return TRUE;

  if (ps_span_length (sources) == 1)
    {
      const PsFlawTap tap = count_tap (get_source_shape (prover, flaw->pass), sources.begin, share);

      ps_flaw_compare_tap (flaw, &tap);
      return TRUE;
    }

  const PsSpan lower = { sources.begin, sources.begin + ps_span_length (sources) / 2 };
  Reading part;

  if (!take_reading (prover, flaw, lower, &part, error))
    return FALSE;

  part = subtract (part, none);
  return seek_taps (prover, flaw, none, lower, part, error)
         && seek_taps (prover, flaw, none, (PsSpan){ lower.end, sources.end },
                       subtract (share, part), error);
}

static gboolean
describe_flaw (Prover *prover, PsFlaw *flaw, GError **error)
{
  const PsSpan sources = { 0, ps_shape_count_elements (get_source_shape (prover, flaw->pass)) };
  Reading none;
  Reading all;

  prover->last_pass = flaw->pass;
  if (!take_reading (prover, flaw, (PsSpan){ 0, 0 }, &none, error)
      || !take_reading (prover, flaw, sources, &all, error)
      || !seek_taps (prover, flaw, none, sources, subtract (all, none), error))
    return FALSE;

  if (flaw->n_taps == 0)
    flaw->kind = PS_FLAW_STRAY;

  return TRUE;
}

gboolean
ps_structure_prove (const PsPlan *plan, const PsRunOptions *options, PsFlaw *flaw,
                    GCancellable *cancellable, GError **error)
{
  g_auto (Prover) prover = {
    .plan = plan,
    .options = options,
    .cancellable = cancellable,
    .kernel = &ps_tag_kernel,
    .last_pass = plan->phase == PS_PHASE_FWD ? PS_PASS_FWD : PS_PASS_BWD,
    .live = { 0, G_MAXUINT64 },
  };
  PsRunOptions quiet = options != NULL ? *options : (PsRunOptions){ 0 };
  PsFlaw in_recipe;

  if (!ps_proof_check_recipe (&plan->problem, plan->phase, &in_recipe, error))
    return FALSE;

  *flaw = in_recipe;
  if (flaw->kind != PS_FLAW_NONE && flaw->pass == PS_PASS_FWD)
    return TRUE;
  if (flaw->kind != PS_FLAW_NONE)
    prover.last_pass = PS_PASS_FWD;

  prover.reference = ps_tag_reference_new (&plan->problem, &plan->recipe, cancellable, error);
  if (prover.reference == NULL || !find_difference (&prover, flaw, error))
    return FALSE;

  /* Progress is that of the first run alone. */
  quiet.progress = NULL;
  prover.options = &quiet;

  if (flaw->kind != PS_FLAW_NONE && flaw->pass == PS_PASS_FWD)
    {
      prover.kernel = &ps_tag_kernel_forgiving;
      if (!find_difference (&prover, flaw, error))
        return FALSE;
    }

  if (flaw->kind != PS_FLAW_NONE)
    return describe_flaw (&prover, flaw, error);

  *flaw = in_recipe;
  return TRUE;
}
