#include "sim/analysis/ps-tile-account.h"

#include "sim/timing/ps-metrics.h"

typedef struct
{
  guint32 tile;
  double cycles;
} Ranked;

static int
compare_ranked (gconstpointer first, gconstpointer second)
{
  const Ranked *a = first;
  const Ranked *b = second;

  return (a->cycles > b->cycles) - (a->cycles < b->cycles);
}

/* Six workers share the tile, so their summed cycles are what an even load would take. */
static void
add_main_vertex (PsTileCosts *costs, const PsProgram *program, const PsVertex *vertex)
{
  guint64 even = PS_SUPERVISOR_CYCLES;
  guint64 most_taps = 0;

  costs->parts[PS_TILE_CAUSE_INITIALISATION] += PS_SUPERVISOR_CYCLES;
  for (guint worker = 0; worker < PS_N_WORKERS; worker++)
    {
      const PsWorkerCycles cycles = ps_vertex_worker_cycles (program, vertex, worker);

      costs->parts[PS_TILE_CAUSE_INITIALISATION] += cycles.init;
      costs->parts[PS_TILE_CAUSE_LOOP_OVERHEAD] += cycles.overhead;
      costs->parts[PS_TILE_CAUSE_INNER_LOOP] += cycles.inner;
      even += ps_worker_cycles_total (cycles);
      if (ps_codelet_walks_worklist (vertex->codelet))
        {
          costs->n_entries += vertex->state->workers[worker].n_entries;
          costs->n_taps += vertex->state->workers[worker].n_taps;
          most_taps = MAX (most_taps, vertex->state->workers[worker].n_taps);
        }
    }

  costs->parts[PS_TILE_CAUSE_WORKER_IMBALANCE] += vertex->cycles - even;
  costs->n_outputs += program->buffers[vertex->operands[PS_OPERAND_OUT]].n_elements;
  costs->most_worker_taps += most_taps;
  costs->idle = FALSE;
}

static PsTileCosts
count_costs (const PsTiming *timing, PsScope scope, guint32 tile)
{
  const PsProgram *program = &timing->plan->program;
  PsTileCosts costs = { tile, TRUE, .peers = ps_peers_new_for_scope (program, scope, tile) };

  for (guint32 s = 0; s < program->n_steps; s++)
    {
      if (!ps_scope_has_step (scope, program, s))
        continue;

      const PsTileStep *share = &timing->steps[s].tiles[tile];
      const PsRange vertices = program->steps[s].vertices;

      costs.cycles += share->exchange_cycles + share->work_cycles;
      costs.parts[PS_TILE_CAUSE_EXCHANGE] += share->exchange_cycles;
      if (vertices.count == 0)
        costs.parts[PS_TILE_CAUSE_REARRANGEMENT] += share->work_cycles;
      else if (!ps_scope_is_main_step (scope, timing->plan, s))
        costs.parts[PS_TILE_CAUSE_OTHER_STEPS] += share->work_cycles;
      else
        for (guint32 v = vertices.first; v < vertices.first + vertices.count; v++)
          if (program->vertices[v].tile == tile)
            add_main_vertex (&costs, program, &program->vertices[v]);
    }

  return costs;
}

static gboolean
is_of_vertex (PsTileCause cause)
{
  return cause >= PS_TILE_CAUSE_INITIALISATION && cause <= PS_TILE_CAUSE_WORKER_IMBALANCE;
}

static PsTileCause
find_cause (const PsTileCosts *own, const PsTileCosts *median)
{
  const int sign = (own->cycles > median->cycles) - (own->cycles < median->cycles);
  gint64 weights[PS_N_TILE_CAUSES];
  gint64 of_vertex = 0;

  for (PsTileCause cause = 0; cause < PS_N_TILE_CAUSES; cause++)
    {
      const gint64 part = (gint64) own->parts[cause];

      weights[cause] = sign == 0 ? part : sign * (part - (gint64) median->parts[cause]);
      of_vertex += is_of_vertex (cause) ? weights[cause] : 0;
    }

  PsTileCause inside = PS_TILE_CAUSE_INITIALISATION;
  PsTileCause outside = PS_TILE_CAUSE_EXCHANGE;

  for (PsTileCause cause = 0; cause < PS_N_TILE_CAUSES; cause++)
    {
      PsTileCause *heaviest = is_of_vertex (cause) ? &inside : &outside;

      if (weights[cause] > weights[*heaviest])
        *heaviest = cause;
    }

  /* Work that only fills the time of waiting workers does not lengthen the vertex. */
  return MIN (weights[inside], of_vertex) > weights[outside] ? inside : outside;
}

PsTileAccount *
ps_tile_account_new (const PsTiming *timing, PsScope scope, guint32 tile)
{
  g_autoptr (GArray) busy = g_array_new (FALSE, FALSE, sizeof (Ranked));
  PsTileAccount *account = g_new0 (PsTileAccount, 1);

  account->scope = scope;
  account->own = count_costs (timing, scope, tile);
  for (guint32 other = 0; other < timing->n_tiles; other++)
    {
      const PsTileMetrics metrics = ps_tile_metrics (timing, scope, other);
      const Ranked ranked = { other, metrics.values[PS_METRIC_CYCLES] };

      account->n_slower += ranked.cycles > (double) account->own.cycles;
      if (!metrics.idle)
        g_array_append_val (busy, ranked);
    }

  g_array_sort (busy, compare_ranked);
  account->median = count_costs (
      timing, scope, busy->len > 0 ? g_array_index (busy, Ranked, (busy->len - 1) / 2).tile : tile);
  account->cause = find_cause (&account->own, &account->median);

  for (PsTileCause cause = 0; cause < PS_N_TILE_CAUSES; cause++)
    account->kinds[cause] = PS_FIGURE_MODELLED;
  account->kinds[PS_TILE_CAUSE_INITIALISATION] = account->kinds[PS_TILE_CAUSE_LOOP_OVERHEAD] =
      account->kinds[PS_TILE_CAUSE_INNER_LOOP] = account->kinds[PS_TILE_CAUSE_WORKER_IMBALANCE] =
          ps_scope_get_main_figure_kind (scope, timing->plan);

  return account;
}

void
ps_tile_account_free (PsTileAccount *account)
{
  ps_peers_free (account->own.peers);
  ps_peers_free (account->median.peers);
  g_free (account);
}

guint32
ps_scope_find_slowest_tile (PsScope scope, const PsTiming *timing)
{
  guint32 slowest = 0;
  double most = 0;

  for (guint32 tile = 0; tile < timing->n_tiles; tile++)
    {
      const double cycles = ps_tile_metrics (timing, scope, tile).values[PS_METRIC_CYCLES];

      if (cycles > most)
        {
          most = cycles;
          slowest = tile;
        }
    }

  return slowest;
}

PsCause
ps_tile_cause_get_cause (PsTileCause cause)
{
  static const PsCause causes[PS_N_TILE_CAUSES] = {
    [PS_TILE_CAUSE_EXCHANGE] = PS_CAUSE_EXCHANGE,
    [PS_TILE_CAUSE_REARRANGEMENT] = PS_CAUSE_REARRANGEMENT,
    [PS_TILE_CAUSE_INITIALISATION] = PS_CAUSE_INITIALISATION,
    [PS_TILE_CAUSE_LOOP_OVERHEAD] = PS_CAUSE_LOOP_OVERHEAD,
    [PS_TILE_CAUSE_INNER_LOOP] = PS_CAUSE_INNER_LOOP,
    [PS_TILE_CAUSE_WORKER_IMBALANCE] = PS_CAUSE_WORKER_IMBALANCE,
    [PS_TILE_CAUSE_OTHER_STEPS] = PS_CAUSE_OTHER_STEPS,
  };

  return causes[cause];
}
