/* Costs the real worklists with the planner's own formula. What that saves over the estimate's
 * compute term is due to entries and taps that do not exist; what is left between it and the
 * slowest vertex is due to the formula. */

#include "sim/analysis/ps-estimate-gap.h"

#include "sim/timing/ps-vertex-groups.h"

static guint64
planner_formula_on_worklist (const PsStage *stage, const PsVertexState *state,
                             const PsRegion *slice)
{
  const guint64 n_vectors =
      stage->choice.chosen.partition.chans_per_group / ps_dtype_grain (stage->space.dtype);
  guint64 n_positions = ps_span_length (slice->batch);
  guint64 slowest = 0;

  for (guint d = 0; d < stage->view.params.n_dims; d++)
    n_positions *= ps_span_length (slice->field[d]);

  const PsVertexLoad load = {
    .codelet = stage->space.codelet,
    .kind = PS_FIGURE_PLANNER,
    .n_groups = ps_span_length (slice->groups),
    .n_vectors = n_vectors,
    .init_info = n_positions / n_vectors,
  };

  for (guint w = 0; w < PS_N_WORKERS; w++)
    {
      const guint64 cycles =
          ps_worker_cycles_total (ps_worker_cycles (&load, w, &state->workers[w]));

      slowest = MAX (slowest, cycles);
    }

  return ps_vertex_cycles_from_slowest (slowest);
}

PsEstimateGap
ps_estimate_gap (const PsPlan *plan, const PsStage *stage)
{
  const PsCandidate *chosen = &stage->choice.chosen;
  const PsRange vertices = plan->program.steps[stage->compute_step].vertices;
  g_autoptr (GArray) groups = ps_vertex_groups_new (&plan->program, stage->compute_step);
  guint64 without_holes = 0;

  for (guint i = 0; i < groups->len; i++)
    {
      const guint32 v = g_array_index (groups, PsVertexGroup, i).first;
      const guint64 cycles = planner_formula_on_worklist (
          stage, plan->program.vertices[vertices.first + v].state, &stage->regions[v].slice);

      without_holes = MAX (without_holes, cycles);
    }

  /* The planner tries only some of the slice shapes, so a real one can cost more than it thinks. */
  without_holes = MIN (without_holes, chosen->compute);

  return (PsEstimateGap){
    .planner_cycles = chosen->cycles,
    .vertex_cycles = stage->max_vertex_cycles,
    .parts = {
      [PS_GAP_EXCHANGE] = (gint64) (chosen->exchange + chosen->rearrangement),
      [PS_GAP_HOLES] = (gint64) (chosen->compute - without_holes),
      [PS_GAP_REMAINDER] = (gint64) without_holes - (gint64) stage->max_vertex_cycles,
    },
  };
}

const char *
ps_gap_part_to_string (PsGapPart part)
{
  static const char *const names[PS_N_GAP_PARTS] = { "exchange", "holes", "remainder" };

  return names[part];
}
