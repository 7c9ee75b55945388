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
  [PS_GLOSSARY_ADVICE] = {
    "advice",
    N_("Advice"),
    N_("A change that would save cycles but gives a different layer, such as a rounder number of "
       "channels. It never counts as a speed-up."),
  },
  [PS_GLOSSARY_BASELINE] = {
    "baseline",
    N_("Baseline"),
    N_("A plan that you keep, so that later plans can be compared with it."),
  },
  [PS_GLOSSARY_BATCH] = {
    "batch",
    N_("Batch"),
    N_("The items, such as images, that a layer works on together. A pool treats each of them "
       "alone."),
  },
  [PS_GLOSSARY_BROADCAST] = {
    "broadcast",
    N_("Broadcast"),
    N_("Copying each value to every position of its field. The gradient of a sum or average over "
       "the whole field is one."),
  },
  [PS_GLOSSARY_CANDIDATE] = {
    "candidate",
    N_("Candidate"),
    N_("One of the choices that a search weighs: a partition in the Search view, or a recipe in "
       "the Faster view."),
  },
  [PS_GLOSSARY_CASCADE] = {
    "cascade",
    N_("Cascade"),
    N_("A large maximum taken as several small, overlapping ones in a row. It is right forward, "
       "but its gradient is counted several times."),
  },
  [PS_GLOSSARY_CAST] = {
    "cast",
    N_("Cast"),
    N_("Converting a tensor from half to float, or back."),
  },
  [PS_GLOSSARY_CEIL_MODE] = {
    "ceil-mode",
    N_("Ceil mode"),
    N_("Rounding the output's size up, so that a last window may hang over the end of the input."),
  },
  [PS_GLOSSARY_CHANNEL] = {
    "channel",
    N_("Channel"),
    N_("One of the numbers that a tensor has at each position, such as a colour of a pixel. A "
       "pool never mixes channels."),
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
  [PS_GLOSSARY_CYCLE] = {
    "cycle",
    N_("Cycle"),
    N_("One tick of the IPU's clock. Every count of cycles here is PopLibs' estimate or "
       "Poolscope's model, and none is measured on hardware."),
  },
  [PS_GLOSSARY_DETECTED_GROUP] = {
    "detected-group",
    N_("Detected group"),
    N_("How many channels the planner finds side by side in the input's memory. Choosing any "
       "other group adds a rearrangement to the estimate."),
  },
  [PS_GLOSSARY_DIAGNOSTIC] = {
    "diagnostic",
    N_("Diagnostic"),
    N_("A finding about a plan, such as idle tiles or lost precision, with its cause and what "
       "would help."),
  },
  [PS_GLOSSARY_DILATION] = {
    "dilation",
    N_("Dilation"),
    N_("Spreading elements apart. A dilated kernel skips inputs; a dilated input has holes "
       "between its elements."),
  },
  [PS_GLOSSARY_DIRECT_GRADIENT] = {
    "direct-gradient",
    N_("Direct gradient"),
    N_("Fetching a maximum's gradient from where it lies, without first copying it into the "
       "output's layout. It needs a patch to PopLibs."),
  },
  [PS_GLOSSARY_ELEMENT] = {
    "element",
    N_("Element"),
    N_("One number of a tensor, named by its batch item, channel and position."),
  },
  [PS_GLOSSARY_ELEMENTWISE] = {
    "elementwise",
    N_("Elementwise"),
    N_("Done to each element alone, as in zeroing, casting or scaling."),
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
  [PS_GLOSSARY_FAILED] = {
    "failed",
    N_("Failed"),
    N_("The verdict on a plan that computes something other than the layer: its structure is "
       "wrong, or a value is further off than rounding explains."),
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
    N_("Treating positions along a dimension that is not pooled as extra channels, when there are "
       "too few to fill a vector."),
  },
  [PS_GLOSSARY_FLAW] = {
    "flaw",
    N_("Flaw"),
    N_("Where a proof fails: one element of a result, and the taps that it lacks or has too many "
       "of."),
  },
  [PS_GLOSSARY_FLOAT] = {
    "float",
    N_("Float"),
    N_("A 32-bit floating-point number. It keeps about seven decimal digits, and takes twice the "
       "room of a half."),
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
    N_("If the cheapest partition has narrow channel groups, the planner searches again with wide "
       "ones, and takes that result if it costs less than 4/3 as much."),
  },
  [PS_GLOSSARY_FUSED] = {
    "fused",
    N_("Fused"),
    N_("Run on the tiles of the pool before it, with no exchange in between. A recipe asks for it "
       "with “local”, and it needs a patch to PopLibs."),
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
    N_("The number of channels that fill one vector: four halves or two floats."),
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
  [PS_GLOSSARY_IDLE_TILES] = {
    "idle-tiles",
    N_("Idle tiles"),
    N_("Tiles that get no slice. They add nothing to a step, however long it takes."),
  },
  [PS_GLOSSARY_IMPRECISE] = {
    "imprecise",
    N_("Imprecise"),
    N_("The verdict on a plan whose structure is right, but in which rounding or saturation loses "
       "more than a hundredth of the largest value."),
  },
  [PS_GLOSSARY_INFERENCE] = {
    "inference",
    N_("Inference"),
    N_("Using a network without training it. Only the forward pass runs."),
  },
  [PS_GLOSSARY_INITIALISATION] = {
    "initialisation",
    N_("Initialisation"),
    N_("The cycles that a vertex spends starting up and giving its outputs their first values."),
  },
  [PS_GLOSSARY_INNER_LOOP] = {
    "inner-loop",
    N_("Inner loop"),
    N_("The loop of a codelet that handles the taps of one worklist entry, a vector at a time."),
  },
  [PS_GLOSSARY_IPU] = {
    "ipu",
    N_("IPU"),
    N_("Graphcore's Intelligence Processing Unit: a chip of over a thousand small processors, the "
       "tiles, each with its own memory."),
  },
  [PS_GLOSSARY_KERNEL] = {
    "kernel",
    N_("Kernel"),
    N_("The shape of a pool's window: its size along each field dimension. The code that a tile "
       "runs is called a codelet."),
  },
  [PS_GLOSSARY_LANDSCAPE] = {
    "landscape",
    N_("Landscape"),
    N_("A map of the planner estimate over two of a partition's splits."),
  },
  [PS_GLOSSARY_LANE] = {
    "lane",
    N_("Lane"),
    N_("One number's place in a vector. All lanes do the same operation at once, each for another "
       "channel."),
  },
  [PS_GLOSSARY_LAYER] = {
    "layer",
    N_("Layer"),
    N_("One operation of a neural network. Here it is always a pool."),
  },
  [PS_GLOSSARY_LAYOUT] = {
    "layout",
    N_("Layout"),
    N_("Which tile holds each element of a tensor, and in what order."),
  },
  [PS_GLOSSARY_LINK] = {
    "link",
    N_("Link"),
    N_("The connection between two IPUs. It is far slower than the exchange within one."),
  },
  [PS_GLOSSARY_LOOP_OVERHEAD] = {
    "loop-overhead",
    N_("Loop overhead"),
    N_("The cycles that a worker spends between inner loops, on starting each row, entry and "
       "channel group."),
  },
  [PS_GLOSSARY_LOWER_BOUND] = {
    "lower-bound",
    N_("Lower bound"),
    N_("The cycles that a pass would take if every tile did one vector of real taps a cycle and "
       "nothing else."),
  },
  [PS_GLOSSARY_LOWERING] = {
    "lowering",
    N_("Lowering"),
    N_("Turning a layer, which says what to compute, into a program that says which tile computes "
       "what and which data it is sent."),
  },
  [PS_GLOSSARY_MAIN_CAUSE] = {
    "main-cause",
    N_("Main cause"),
    N_("The largest part of a pass's cycles. For one tile, the part in which it differs most from "
       "the median tile."),
  },
  [PS_GLOSSARY_MEDIAN_TILE] = {
    "median-tile",
    N_("Median tile"),
    N_("The middle one of the busy tiles, when they are ordered by cycles."),
  },
  [PS_GLOSSARY_MESSAGE] = {
    "message",
    N_("Message"),
    N_("All that one buffer takes from one other tile in an exchange."),
  },
  [PS_GLOSSARY_MODEL_REWRITE] = {
    "model-rewrite",
    N_("Model rewrite"),
    N_("A recipe that PopLibs can run as it is, so that changing the network's file is enough."),
  },
  [PS_GLOSSARY_MODELLED] = {
    "modelled",
    N_("Modelled"),
    N_("Counted by Poolscope's own rules, where PopLibs has no estimate: sync, exchange, copies "
       "and so every total."),
  },
  [PS_GLOSSARY_MULTICAST] = {
    "multicast",
    N_("Multicast"),
    N_("Sending the same elements to several tiles at once. Every receiver pays for them, and the "
       "sender only once."),
  },
  [PS_GLOSSARY_ONNX] = {
    "onnx",
    N_("ONNX"),
    N_("A file format for neural networks. Poolscope finds the pools in such a file, and can "
       "rewrite them."),
  },
  [PS_GLOSSARY_PADDED_CHANNELS] = {
    "padded-channels",
    N_("Padded channels"),
    N_("Channels of zeros that fill up the last channel group. They are computed, and then thrown "
       "away."),
  },
  [PS_GLOSSARY_PADDING] = {
    "padding",
    N_("Padding"),
    N_("Empty positions around the input that a window may hang over. They are never read. "
       "Negative padding cuts input off."),
  },
  [PS_GLOSSARY_PARTIAL_RESULT] = {
    "partial-result",
    N_("Partial result"),
    N_("A sum or maximum of only some of an output's taps, which is still to be combined with the "
       "rest."),
  },
  [PS_GLOSSARY_PARTITION] = {
    "partition",
    N_("Partition"),
    N_("How a stage is divided among tiles: the width of a channel group, and the number of parts "
       "for groups, batch and each output dimension."),
  },
  [PS_GLOSSARY_PASS] = {
    "pass",
    N_("Pass"),
    N_("One direction through a layer. The forward pass computes the output, and the backward "
       "pass the gradient that training needs."),
  },
  [PS_GLOSSARY_PATCH] = {
    "patch",
    N_("PopLibs patch"),
    N_("A change to PopLibs itself, which a recipe needs if it pins, fuses or regroups."),
  },
  [PS_GLOSSARY_PERFECT_CYCLES] = {
    "perfect-cycles",
    N_("Perfect cycles"),
    N_("PopLibs' own ideal: the forward operations spread over all vector lanes of all tiles, and "
       "twice that for backward, where it is not a true bound."),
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
  [PS_GLOSSARY_PLAN] = {
    "plan",
    N_("Plan"),
    N_("Everything that lowering decides for a problem: the route, the partition and the program "
       "of each pass."),
  },
  [PS_GLOSSARY_PLANNER] = {
    "planner",
    N_("Planner"),
    N_("The part of PopLibs that estimates the cost of each partition and picks one."),
  },
  [PS_GLOSSARY_PLANNER_ESTIMATE] = {
    "planner-estimate",
    N_("Planner estimate"),
    N_("The cost that PopLibs' planner minimises: compute, exchange and rearrangement for the "
       "busiest tile. Reproduced exactly; not a hardware measurement."),
  },
  [PS_GLOSSARY_POOL] = {
    "pool",
    N_("Pool"),
    N_("A layer that slides a window over its input, and gives the maximum, sum or average of "
       "each window."),
  },
  [PS_GLOSSARY_POPLIBS] = {
    "poplibs",
    N_("PopLibs"),
    N_("Graphcore's open library of operations for the IPU. Unless it is given a recipe, "
       "Poolscope lowers a pool as PopLibs does."),
  },
  [PS_GLOSSARY_PRESET] = {
    "preset",
    N_("Preset"),
    N_("A ready-made problem, most often a layer of a well-known network."),
  },
  [PS_GLOSSARY_PROBLEM] = {
    "problem",
    N_("Problem"),
    N_("A layer, together with the target and the options that it is planned for."),
  },
  [PS_GLOSSARY_PROGRAM] = {
    "program",
    N_("Program"),
    N_("What the tiles run: steps that move data and steps that compute, one after another."),
  },
  [PS_GLOSSARY_PROOF] = {
    "proof",
    N_("Proof"),
    N_("The check, for all inputs and without rounding, that each output draws on just its window "
       "and that each input gets the right gradient."),
  },
  [PS_GLOSSARY_REARRANGEMENT] = {
    "rearrangement",
    N_("Rearrangement"),
    N_("Copying a tensor into the order that a codelet needs, as when it is stored in other "
       "channel groups. The planner charges as much for that as for the exchange."),
  },
  [PS_GLOSSARY_RECIPE] = {
    "recipe",
    N_("Recipe"),
    N_("How to compute a layer, as a short list of steps such as pools and reshapes. PopLibs' own "
       "recipe is a single pool."),
  },
  [PS_GLOSSARY_REDUCTION] = {
    "reduction",
    N_("Reduction"),
    N_("Combining a whole field into one value for each channel. Tiles can each take part of the "
       "field, and a second round combines their results."),
  },
  [PS_GLOSSARY_REFERENCE] = {
    "reference",
    N_("Reference"),
    N_("The layer's values as worked out straight from its definition, without tiles. Simulated "
       "values are held against them."),
  },
  [PS_GLOSSARY_REGROUP] = {
    "regroup",
    N_("Regroup"),
    N_("A recipe's step that copies a tensor into channel groups of another width."),
  },
  [PS_GLOSSARY_RESERVE] = {
    "reserve",
    N_("Reserve"),
    N_("A margin of each tile's memory that is kept free when judging whether a plan fits."),
  },
  [PS_GLOSSARY_RESHAPE] = {
    "reshape",
    N_("Reshape"),
    N_("Reading the same elements in the same order as a field of another shape. It moves "
       "nothing."),
  },
  [PS_GLOSSARY_ROUTE] = {
    "route",
    N_("Route"),
    N_("The way in which PopLibs computes a pool: with its pooling codelets, or as a reduction, a "
       "broadcast or a convolution."),
  },
  [PS_GLOSSARY_ROW] = {
    "row",
    N_("Row"),
    N_("Neighbouring positions along the last dimension. A worker's outputs are cut into rows, "
       "each with its own worklist entries and its own overhead."),
  },
  [PS_GLOSSARY_RULE] = {
    "rule",
    N_("Rule"),
    N_("One decision of the lowering, which applies only if all its conditions hold."),
  },
  [PS_GLOSSARY_SATURATION] = {
    "saturation",
    N_("Saturation"),
    N_("A sum in half sticking at the largest half there is, where it would overflow."),
  },
  [PS_GLOSSARY_SCALED_GRADIENT] = {
    "scaled-gradient",
    N_("Scaled gradient"),
    N_("Dividing a maximum's gradient among the inputs that tie for it. Without it, each of them "
       "gets the whole gradient."),
  },
  [PS_GLOSSARY_SELECTIVE_SCALING] = {
    "selective-scaling",
    N_("Selective scaling"),
    N_("The extra step that corrects an average's outputs at the edge, whose windows have fewer "
       "taps."),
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
  [PS_GLOSSARY_SPEED_UP] = {
    "speed-up",
    N_("Speed-up"),
    N_("The simulated cycles of PopLibs' plan divided by those of another plan for the same "
       "layer."),
  },
  [PS_GLOSSARY_STAGE] = {
    "stage",
    N_("Stage"),
    N_("One run of the pooling planner and the vertices that follow from it. A backward pass with "
       "a scaled gradient has two."),
  },
  [PS_GLOSSARY_STEP] = {
    "step",
    N_("Step"),
    N_("One item of a list that runs in order. A recipe's step is a call, such as a pool. It is "
       "lowered to a program's steps, each of which moves data or runs vertices."),
  },
  [PS_GLOSSARY_STEPPER] = {
    "stepper",
    N_("Stepper"),
    N_("The inspector's page that runs a tile's vertex one worklist entry at a time."),
  },
  [PS_GLOSSARY_STRATEGY] = {
    "strategy",
    N_("Strategy"),
    N_("One idea from which faster recipes are made, such as pooling one dimension at a time."),
  },
  [PS_GLOSSARY_STRIDE] = {
    "stride",
    N_("Stride"),
    N_("How far the window moves from one output to the next."),
  },
  [PS_GLOSSARY_SWEEP] = {
    "sweep",
    N_("Sweep"),
    N_("Planning a layer again and again while one or two of its parameters vary."),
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
  [PS_GLOSSARY_TARGET] = {
    "target",
    N_("Target"),
    N_("The machine that a layer is planned for: the kind of IPU, how many there are, and their "
       "tiles."),
  },
  [PS_GLOSSARY_TENSOR] = {
    "tensor",
    N_("Tensor"),
    N_("An array of numbers. A layer's input and output have a batch, channels and a field."),
  },
  [PS_GLOSSARY_TIE] = {
    "tie",
    N_("Tie"),
    N_("Partitions with the same planner estimate. PopLibs takes whichever its solver meets "
       "first, and Poolscope nearly always takes the same one."),
  },
  [PS_GLOSSARY_TIED_MAXIMA] = {
    "tied-maxima",
    N_("Tied maxima"),
    N_("Inputs of one window that are equal and the largest. PopLibs gives each of them the whole "
       "gradient, unless it is scaled."),
  },
  [PS_GLOSSARY_TILE] = {
    "tile",
    N_("Tile"),
    N_("One of an IPU's processors, with its own memory and six workers. Tiles share no memory."),
  },
  [PS_GLOSSARY_TILE_IMBALANCE] = {
    "tile-imbalance",
    N_("Tile imbalance"),
    N_("The cycles by which the slowest tile outlasts the average busy one."),
  },
  [PS_GLOSSARY_TILE_MEMORY] = {
    "tile-memory",
    N_("Tile memory"),
    N_("All the memory that a tile can read. It holds the tile's share of each tensor, the copies "
       "that it receives, its vertex state and a reserve."),
  },
  [PS_GLOSSARY_TIMELINE] = {
    "timeline",
    N_("Timeline"),
    N_("A picture of what each tile is doing in each cycle of a pass."),
  },
  [PS_GLOSSARY_TRANSPOSE] = {
    "transpose",
    N_("Transpose"),
    N_("Reading a field with its dimensions in another order. The next exchange or copy pays for "
       "it."),
  },
  [PS_GLOSSARY_UNCALIBRATED] = {
    "uncalibrated",
    N_("Uncalibrated"),
    N_("Resting on a part of the model that no published figure tests: a broadcast, a convolution "
       "or a link between IPUs."),
  },
  [PS_GLOSSARY_VECTOR] = {
    "vector",
    N_("Vector"),
    N_("The 64 bits that a worker loads at a time, filled with channels of one position."),
  },
  [PS_GLOSSARY_VERDICT] = {
    "verdict",
    N_("Verdict"),
    N_("What the proof and the simulated values say of a plan: verified, imprecise or failed."),
  },
  [PS_GLOSSARY_VERIFIED] = {
    "verified",
    N_("Verified"),
    N_("The verdict on a plan whose structure is proved right, and whose values are within a "
       "hundredth of the largest."),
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
  [PS_GLOSSARY_WEIGHT] = {
    "weight",
    N_("Weight"),
    N_("The factor by which a tap is multiplied. A convolution has one for each position in its "
       "kernel."),
  },
  [PS_GLOSSARY_WINDOW] = {
    "window",
    N_("Window"),
    N_("The inputs that one output is made from."),
  },
  [PS_GLOSSARY_WORKER] = {
    "worker",
    N_("Worker"),
    N_("One of a tile's six threads. They take turns, one instruction each, so a vertex lasts six "
       "times as long as its slowest worker's own count."),
  },
  [PS_GLOSSARY_WORKER_BALANCE] = {
    "worker-balance",
    N_("Worker balance"),
    N_("How evenly a tile's six workers are loaded. An idle worker's turns are lost, not handed "
       "to the others."),
  },
  [PS_GLOSSARY_WORKER_IMBALANCE] = {
    "worker-imbalance",
    N_("Worker imbalance"),
    N_("The cycles that a vertex loses because its busiest worker has more to do than the others."),
  },
  [PS_GLOSSARY_WORKLIST] = {
    "worklist",
    N_("Worklist"),
    N_("The table that tells a vertex's workers which inputs go to which outputs. Kernel size and "
       "padding exist only in it, so one codelet serves every pool."),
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

const char *
ps_glossary_get_name (PsGlossaryId id)
{
  return entries[id].name;
}

gboolean
ps_glossary_find (const char *name, PsGlossaryId *id)
{
  for (*id = 0; *id < PS_N_GLOSSARY_IDS; (*id)++)
    if (g_str_equal (entries[*id].name, name))
      return TRUE;

  return FALSE;
}
