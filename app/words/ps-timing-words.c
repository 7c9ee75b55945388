/* Tables of labels and definitions, one for each enumeration that a timing uses. */

#include "config.h"

#include "app/words/ps-timing-words.h"

#include "app/words/ps-wording.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  const char *label;
  const char *definition;
} Term;

static const Term metrics[PS_N_METRICS] = {
  [PS_METRIC_CYCLES] = {
    N_("Cycles"),
    N_("Cycles that the tile spends exchanging, copying and computing, without syncs and waiting."),
  },
  [PS_METRIC_COMPUTE] = {
    N_("Compute"),
    N_("Cycles of the tile's vertex in the step that does the pooling itself."),
  },
  [PS_METRIC_RECEIVED_BYTES] = {
    N_("Bytes received"),
    N_("Bytes that reach the tile from other tiles. What it already holds does not count."),
  },
  [PS_METRIC_SENT_BYTES] = {
    N_("Bytes sent"),
    N_("Bytes that the tile sends to other tiles, counted once for each receiver."),
  },
  [PS_METRIC_MEMORY] = {
    N_("Memory"),
    N_("Bytes that the tile holds when it is fullest during the pass, without the fixed reserve."),
  },
  [PS_METRIC_OUTPUTS] = {
    N_("Outputs"),
    N_("Elements that the tile's vertex writes, padding channels included."),
  },
  [PS_METRIC_BALANCE] = {
    N_("Worker balance"),
    N_("The mean worker's cycles as a share of the slowest one's. When it is full, all six finish "
       "together."),
  },
};

static const Term causes[PS_N_CAUSES] = {
  [PS_CAUSE_INNER_LOOP] = {
    N_("Inner loop"),
    N_("What the loop over taps costs beyond the bound's one cycle a vector, padding channels "
       "included."),
  },
  [PS_CAUSE_LOOP_OVERHEAD] = {
    N_("Loop overhead"),
    N_("Decoding rows and worklist entries, and setting up a loop for each. Longer rows spread it "
       "over more taps."),
  },
  [PS_CAUSE_INITIALISATION] = {
    N_("Initialisation"),
    N_("Starting the vertex and its workers, and giving the outputs their first value."),
  },
  [PS_CAUSE_WORKER_IMBALANCE] = {
    N_("Worker imbalance"),
    N_("Workers that wait for the slowest of the six on their tile."),
  },
  [PS_CAUSE_TILE_IMBALANCE] = {
    N_("Tile imbalance"),
    N_("How much longer the slowest tile takes than the mean of the tiles in use."),
  },
  [PS_CAUSE_IDLE_TILES] = {
    N_("Idle tiles"),
    N_("The share of the work that tiles without a vertex leave to the others."),
  },
  [PS_CAUSE_EXCHANGE] = {
    N_("Exchange, slowest tile"),
    N_("Sending and receiving between tiles, on the slowest tile of each step."),
  },
  [PS_CAUSE_REARRANGEMENT] = {
    N_("Rearrangement"),
    N_("Copying local data, placing runs and merging lone halves into words, on the slowest tile of "
       "each step."),
  },
  [PS_CAUSE_SYNC] = {
    N_("Sync"),
    N_("All tiles meeting before each exchange."),
  },
  [PS_CAUSE_OTHER_STEPS] = {
    N_("Other steps"),
    N_("Casts, zeroing, scaling, and every compute step besides the main ones."),
  },
  [PS_CAUSE_START] = {
    N_("Start"),
    N_("Starting the pass, which costs the same however many steps it has."),
  },
};

static const Term gap_parts[PS_N_GAP_PARTS] = {
  [PS_GAP_EXCHANGE] = {
    N_("Estimated data movement"),
    N_("The estimate includes fetching and rearranging a tile's input. Vertex cycles do not."),
  },
  [PS_GAP_HOLES] = {
    N_("Holes"),
    N_("The estimate gives every row a full entry for each kernel position. Real worklists skip "
       "the holes that a stride leaves in the gradient, and the padding."),
  },
  [PS_GAP_REMAINDER] = {
    N_("Remainder"),
    N_("The planner prices unpacking the vertex and initialising its output differently."),
  },
};

static const Term memory_kinds[PS_N_MEMORY_KINDS] = {
  [PS_MEMORY_TENSORS] = {
    N_("Tensors"),
    N_("The tile's share of the input, the output and their gradients."),
  },
  [PS_MEMORY_TEMPORARIES] = {
    N_("Temporaries"),
    N_("Cast, scaled, rearranged or partial values between two steps."),
  },
  [PS_MEMORY_RECEIVED] = {
    N_("Received copies"),
    N_("The copy that a vertex gets of what it reads, halo included."),
  },
  [PS_MEMORY_CONSTANTS] = {
    N_("Constants"),
    N_("Zeros for padding channels, weights and scales."),
  },
  [PS_MEMORY_VERTEX_STATE] = {
    N_("Vertex state"),
    N_("The fields and worklists of the tile's vertices."),
  },
};

static const Term quantities[PS_N_QUANTITIES] = {
  [PS_QUANTITY_SIMULATED_CYCLES] = {
    N_("Simulated cycles"),
    N_("The whole pass in Poolscope's model: sync, exchange, copies and compute."),
  },
  [PS_QUANTITY_PLANNER_CYCLES] = {
    N_("Planner cycles"),
    N_("The cost that PopLibs' planner minimises, summed over the stages of the pass."),
  },
  [PS_QUANTITY_MAX_VERTEX_CYCLES] = {
    N_("Slowest vertex"),
    N_("PopLibs' estimate for the slowest real vertex, summed over the stages of the pass."),
  },
  [PS_QUANTITY_LOWER_BOUND] = {
    N_("Lower bound"),
    N_("The cycles needed if every tile handled one vector of real taps a cycle."),
  },
  [PS_QUANTITY_TILES_USED] = {
    N_("Tiles used"),
    N_("Tiles with a vertex in the step that does the pooling itself."),
  },
  [PS_QUANTITY_EXCHANGED_BYTES] = {
    N_("Bytes exchanged"),
    N_("All bytes that go from one tile to another during the pass."),
  },
  [PS_QUANTITY_FULLEST_TILE_BYTES] = {
    N_("Fullest tile"),
    N_("The most that any tile holds during the pass, without the fixed reserve."),
  },
};

const char *
ps_metric_get_label (PsMetric metric)
{
  return _ (metrics[metric].label);
}

const char *
ps_metric_get_definition (PsMetric metric)
{
  return _ (metrics[metric].definition);
}

char *
ps_metric_format (PsMetric metric, double value)
{
  const guint64 whole = (guint64) (value + 0.5);

  switch (metric)
    {
    case PS_METRIC_CYCLES:
    case PS_METRIC_COMPUTE:
      return g_strdup (ps_word_cycles (whole).str);
    case PS_METRIC_OUTPUTS:
      return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s element", "%s elements", whole),
                              ps_word_count (whole).str);
    case PS_METRIC_BALANCE:
      return g_strdup (ps_word_percent (value).str);
    default:
      return g_strdup (ps_word_bytes (whole).str);
    }
}

const char *
ps_cause_get_label (PsCause cause)
{
  return _ (causes[cause].label);
}

const char *
ps_cause_get_definition (PsCause cause)
{
  return _ (causes[cause].definition);
}

const char *
ps_gap_part_get_label (PsGapPart part)
{
  return _ (gap_parts[part].label);
}

const char *
ps_gap_part_get_definition (PsGapPart part)
{
  return _ (gap_parts[part].definition);
}

const char *
ps_activity_get_label (PsActivity activity)
{
  static const char *const labels[PS_N_ACTIVITIES] = { N_ ("Start and sync"),
                                                       N_ ("Sending and receiving"),
                                                       N_ ("Copy and cast"), N_ ("Compute") };

  return _ (labels[activity]);
}

const char *
ps_step_get_label (const PsProgram *program, guint32 step)
{
  const PsRange vertices = program->steps[step].vertices;

  if (vertices.count == 0)
    return ps_name_step_kind (program->steps[step].kind);

  return ps_codelet_to_string (program->vertices[vertices.first].codelet);
}

const char *
ps_memory_kind_get_label (PsMemoryKind kind)
{
  return _ (memory_kinds[kind].label);
}

const char *
ps_memory_kind_get_definition (PsMemoryKind kind)
{
  return _ (memory_kinds[kind].definition);
}

const char *
ps_quantity_get_label (PsQuantity quantity)
{
  return _ (quantities[quantity].label);
}

const char *
ps_quantity_get_definition (PsQuantity quantity)
{
  return _ (quantities[quantity].definition);
}

char *
ps_quantity_format (PsQuantity quantity, guint64 value)
{
  if (quantity == PS_QUANTITY_EXCHANGED_BYTES || quantity == PS_QUANTITY_FULLEST_TILE_BYTES)
    return g_strdup (ps_word_bytes (value).str);

  return g_strdup (ps_word_count (value).str);
}

const char *
ps_uncalibrated_describe (PsUncalibrated uncalibrated)
{
  if (uncalibrated & PS_UNCALIBRATED_CONVOLUTION)
    return _ ("Uncalibrated: no published total covers a convolution.");
  if (uncalibrated & PS_UNCALIBRATED_BROADCAST)
    return _ ("Uncalibrated: no published total covers a broadcast.");
  if (uncalibrated & PS_UNCALIBRATED_LINK)
    return _ ("Uncalibrated: no published total covers a link between IPUs.");

  return NULL;
}

char *
ps_trials_describe (const PsTrials *trials)
{
  const PsTrial *planner = &trials->items[trials->planner];
  const PsTrial *best = &trials->items[trials->best];

  if (planner->error != NULL)
    return g_strdup (ps_message_get_text (planner->error));
  if (planner == best)
    return g_strdup_printf (
        _ ("At %s (modelled), no candidate simulated beats the planner's pick."),
        ps_word_cycles (planner->simulated_cycles).str);

  const double excess = (double) planner->simulated_cycles / (double) best->simulated_cycles - 1;

  return g_strdup_printf (_ ("The planner's pick takes %s (modelled), %s more than the best "
                             "candidate simulated, which takes %s."),
                          ps_word_cycles (planner->simulated_cycles).str,
                          ps_word_percent (excess).str,
                          ps_word_cycles (best->simulated_cycles).str);
}

char *
ps_quantity_remark (const PsTiming *timing, PsPassId pass, PsQuantity quantity)
{
  const PsMemory *memory = &timing->passes[pass].memory;
  PsFigureKind kind;

  if (ps_quantity_get_figure_kind (quantity, &kind))
    return g_strdup (ps_name_figure_kind (kind));
  if (quantity == PS_QUANTITY_TILES_USED)
    return g_strdup_printf (_ ("of %s"), ps_word_tiles (timing->n_tiles).str);
  if (quantity == PS_QUANTITY_FULLEST_TILE_BYTES)
    return g_strdup_printf (_ ("on tile %u, which has %s with %s reserved"), memory->fullest_tile,
                            ps_word_bytes (memory->capacity_bytes).str,
                            ps_word_bytes (memory->reserve_bytes).str);

  return g_strdup ("");
}
