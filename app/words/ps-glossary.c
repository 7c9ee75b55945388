#include "config.h"

#include "app/words/ps-glossary.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  const char *name;
  const char *term;
  const char *definition;
} Entry;

static const Entry entries[PS_N_GLOSSARY_IDS] = {
  [PS_GLOSSARY_BROADCAST] = {
    "broadcast",
    N_("Broadcast"),
    N_("Copying each value to every position of its field. The gradient of a sum or average over "
       "the whole field is one."),
  },
  [PS_GLOSSARY_CHANNEL_GROUP] = {
    "channel-group",
    N_("Channel group"),
    N_("Channels that lie next to each other in memory and are pooled together. A wider group "
       "spreads the overhead of a loop over more work."),
  },
  [PS_GLOSSARY_CODELET] = {
    "codelet",
    N_("Codelet"),
    N_("A small program for one tile, such as MaxPooling. A vertex is one use of it."),
  },
  [PS_GLOSSARY_COMPUTE] = {
    "compute",
    N_("Compute"),
    N_("The cycles that a tile spends running vertices on data in its own memory."),
  },
  [PS_GLOSSARY_CONVOLUTION] = {
    "convolution",
    N_("Depthwise convolution"),
    N_("A convolution that keeps channels apart. With constant weights it gives a sum or an "
       "average, and can be cheaper than pooling."),
  },
  [PS_GLOSSARY_DETECTED_GROUP] = {
    "detected-group",
    N_("Detected group"),
    N_("How many channels the planner finds side by side in the input's memory. Choosing any "
       "other group adds a rearrangement to the estimate."),
  },
  [PS_GLOSSARY_DILATION] = {
    "dilation",
    N_("Dilation"),
    N_("Spreading elements apart. A dilated kernel skips inputs; a dilated input has holes "
       "between its elements."),
  },
  [PS_GLOSSARY_ENTRY] = {
    "entry",
    N_("Worklist entry"),
    N_("One run of a vertex's inner loop: a first output, a first input and a count, for one "
       "kernel position along one row."),
  },
  [PS_GLOSSARY_ERROR_BOUND] = {
    "error-bound",
    N_("Error bound"),
    N_("The most that rounding can move a result from the exact one. It is zero for a maximum, "
       "and grows with the number of terms in a sum."),
  },
  [PS_GLOSSARY_EXCHANGE] = {
    "exchange",
    N_("Exchange"),
    N_("The phase in which tiles send each other data. It is the only way for a tile to get at "
       "what another holds."),
  },
  [PS_GLOSSARY_FIELD] = {
    "field",
    N_("Field"),
    N_("The dimensions that a window slides along, such as height and width; not batch or "
       "channels."),
  },
  [PS_GLOSSARY_FLATTEN] = {
    "flatten",
    N_("Flatten"),
    N_("Treating positions along a dimension that is not pooled as extra channels, when there "
       "are too few to fill a vector."),
  },
  [PS_GLOSSARY_FLOAT_PARTIALS] = {
    "float-partials",
    N_("Float partials"),
    N_("Keeping the running sums of a half-precision pool in float. It costs two casts and twice "
       "the bytes, and rounds far less."),
  },
  [PS_GLOSSARY_FOUR_THIRDS] = {
    "four-thirds",
    N_("4/3 rule"),
    N_("If the cheapest partition has narrow channel groups, the planner searches again with "
       "wide ones, and takes that result if it costs less than 4/3 as much."),
  },
  [PS_GLOSSARY_GATHER] = {
    "gather",
    N_("Gather"),
    N_("Reshaping the input before the search, so that independent work lines up in one place: "
       "batch joins the channels, and separate windows join one long row."),
  },
  [PS_GLOSSARY_GRADIENT] = {
    "gradient",
    N_("Gradient"),
    N_("What the backward pass computes: how the loss changes with each input, given how it "
       "changes with each output."),
  },
  [PS_GLOSSARY_GRAIN] = {
    "grain",
    N_("Grain"),
    N_("One 64-bit vector, which a worker handles at a time: four halves or two floats."),
  },
  [PS_GLOSSARY_HALF] = {
    "half",
    N_("Half precision"),
    N_("A 16-bit floating-point number. It keeps about three decimal digits, counts by ones only "
       "up to 2,048, and ends at 65,504."),
  },
  [PS_GLOSSARY_HALO] = {
    "halo",
    N_("Halo"),
    N_("Inputs at the edge of a tile's part that a neighbouring tile needs too, because windows "
       "overlap. Each tile gets its own copy."),
  },
  [PS_GLOSSARY_HOLE] = {
    "hole",
    N_("Hole"),
    N_("A gap between the elements of a dilated input. The gradient of a strided pool has them; "
       "they cost nothing to run, but the planner counts entries for them."),
  },
  [PS_GLOSSARY_KERNEL] = {
    "kernel",
    N_("Kernel"),
    N_("The size of a pool's window along each field dimension. Unlike a convolution's, it has "
       "no weights."),
  },
  [PS_GLOSSARY_LOWER_BOUND] = {
    "lower-bound",
    N_("Lower bound"),
    N_("The cycles that a pass would take if every tile did one vector of real taps a cycle and "
       "nothing else."),
  },
  [PS_GLOSSARY_PADDING] = {
    "padding",
    N_("Padding"),
    N_("Empty positions around the input that a window may hang over. They are never read. "
       "Negative padding cuts input off."),
  },
  [PS_GLOSSARY_PARTITION] = {
    "partition",
    N_("Partition"),
    N_("How a stage is divided among tiles: the width of a channel group, and the number of "
       "parts for groups, batch and each output dimension."),
  },
  [PS_GLOSSARY_PERFECT_CYCLES] = {
    "perfect-cycles",
    N_("Perfect cycles"),
    N_("PopLibs' own ideal: the forward operations spread over all vector lanes of all tiles, "
       "and twice that for backward, where it is not a true bound."),
  },
  [PS_GLOSSARY_PIN] = {
    "pin",
    N_("Pin"),
    N_("A partition that you force on a stage in place of the planner's pick."),
  },
  [PS_GLOSSARY_PLACEMENT] = {
    "placement",
    N_("Placement"),
    N_("Which tile gets which slice. Linear placement counts them off in order; introspective "
       "placement picks the free tile that already holds most of a slice's input."),
  },
  [PS_GLOSSARY_PLANNER_ESTIMATE] = {
    "planner-estimate",
    N_("Planner estimate"),
    N_("The cost that PopLibs' planner minimises: compute, exchange and rearrangement for the "
       "busiest tile. Reproduced exactly; not a hardware measurement."),
  },
  [PS_GLOSSARY_REARRANGEMENT] = {
    "rearrangement",
    N_("Rearrangement"),
    N_("The planner's charge for choosing a channel group other than the one that the input is "
       "stored in. It equals the exchange term."),
  },
  [PS_GLOSSARY_REDUCTION] = {
    "reduction",
    N_("Reduction"),
    N_("Combining a whole field into one value for each channel. Tiles can each take part of the "
       "field, and a second round combines their results."),
  },
  [PS_GLOSSARY_ROW] = {
    "row",
    N_("Row"),
    N_("A run of one worker's outputs along the last dimension. Each row has its own worklist "
       "entries and its own overhead."),
  },
  [PS_GLOSSARY_SCALED_GRADIENT] = {
    "scaled-gradient",
    N_("Scaled gradient"),
    N_("Dividing a maximum's gradient among the inputs that tie for it. Without it, each of them "
       "gets the whole gradient."),
  },
  [PS_GLOSSARY_SIMULATED_CYCLES] = {
    "simulated-cycles",
    N_("Simulated cycles"),
    N_("Poolscope's own model of a whole pass: vertex cycles plus sync, exchange, copies and "
       "casts. Not a hardware measurement."),
  },
  [PS_GLOSSARY_SLICE] = {
    "slice",
    N_("Slice"),
    N_("The block of outputs that the partition gives to one tile."),
  },
  [PS_GLOSSARY_STAGE] = {
    "stage",
    N_("Stage"),
    N_("One run of the pooling planner and the vertices that follow from it. A backward pass "
       "with a scaled gradient has two."),
  },
  [PS_GLOSSARY_STRIDE] = {
    "stride",
    N_("Stride"),
    N_("How far the window moves from one output to the next."),
  },
  [PS_GLOSSARY_SYNC] = {
    "sync",
    N_("Sync"),
    N_("The wait, before each exchange, until every tile has finished computing. It is why the "
       "slowest tile sets the pace."),
  },
  [PS_GLOSSARY_TAP] = {
    "tap",
    N_("Tap"),
    N_("One real input contributing to one output. Padding and holes are not taps."),
  },
  [PS_GLOSSARY_TIE] = {
    "tie",
    N_("Tie"),
    N_("Partitions with the same planner estimate. PopLibs takes whichever its solver meets "
       "first, and Poolscope nearly always takes the same one."),
  },
  [PS_GLOSSARY_TILE] = {
    "tile",
    N_("Tile"),
    N_("One of an IPU's processors, with its own memory and six workers. Tiles share no memory."),
  },
  [PS_GLOSSARY_TILE_MEMORY] = {
    "tile-memory",
    N_("Tile memory"),
    N_("All the memory that a tile can read. It holds the tile's share of each tensor, the "
       "copies that it receives, its vertex state and a reserve."),
  },
  [PS_GLOSSARY_VERTEX] = {
    "vertex",
    N_("Vertex"),
    N_("One codelet placed on one tile, with its data and its worklist."),
  },
  [PS_GLOSSARY_VERTEX_CYCLES] = {
    "vertex-cycles",
    N_("Vertex cycles"),
    N_("PopLibs' estimate for a vertex's real worklists, without exchange. Reproduced exactly; "
       "not a hardware measurement."),
  },
  [PS_GLOSSARY_VIEW] = {
    "view",
    N_("Narrow and wide view"),
    N_("The input gathered in two ways: into groups of one grain for the first search, and into "
       "the preferred group for the second."),
  },
  [PS_GLOSSARY_WINDOW] = {
    "window",
    N_("Window"),
    N_("The inputs that one output is made from."),
  },
  [PS_GLOSSARY_WORKER] = {
    "worker",
    N_("Worker"),
    N_("One of a tile's six threads. They take turns, one instruction each, so a vertex lasts "
       "six times as long as its slowest worker's own count."),
  },
  [PS_GLOSSARY_WORKER_BALANCE] = {
    "worker-balance",
    N_("Worker balance"),
    N_("How evenly a tile's six workers are loaded. An idle worker's turns are lost, not handed "
       "to the others."),
  },
  [PS_GLOSSARY_WORKLIST] = {
    "worklist",
    N_("Worklist"),
    N_("The table that tells a vertex's workers which inputs go to which outputs. Kernel size "
       "and padding exist only in it, so one codelet serves every pool."),
  },
};

const char *
ps_glossary_get_term (PsGlossaryId id)
{
  return _ (entries[id].term);
}

const char *
ps_glossary_get_definition (PsGlossaryId id)
{
  return _ (entries[id].definition);
}

gboolean
ps_glossary_find (const char *name, PsGlossaryId *id)
{
  for (*id = 0; *id < PS_N_GLOSSARY_IDS; (*id)++)
    if (g_str_equal (entries[*id].name, name))
      return TRUE;

  return FALSE;
}
