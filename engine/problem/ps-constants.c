/* The table of model constants. docs/cycle-model.md says how each enters a total, and how the
 * fitted ones were found. */

#include "config.h"

#include "engine/problem/ps-constants.h"

#include <glib/gi18n-lib.h>

/* clang-format off */
static const PsConstantInfo infos[PS_N_CONSTANTS] = {
  [PS_CONSTANT_START_CYCLES] = {
    "startCycles",
    N_ ("Cycles to start a pass"),
    N_ ("What a pass pays once, however many steps it has. An assumption, fitted to Graphcore's "
        "published ipu1 totals."),
    .default_value = 370, .max = 1e6, .whole = TRUE,
  },
  [PS_CONSTANT_SYNC_CYCLES] = {
    "syncCycles",
    N_ ("Cycles for a sync"),
    N_ ("The fixed cost of an exchange: all tiles meet and start it. An assumption, fitted to "
        "Graphcore's published ipu1 totals."),
    .default_value = 450, .max = 1e6, .whole = TRUE, .release_1_value = 700,
  },
  [PS_CONSTANT_MESSAGE_CYCLES] = {
    "messageCycles",
    N_ ("Cycles for a message"),
    N_ ("What a tile spends on each message that it sends or receives, besides its bytes. An "
        "assumption: one instruction."),
    .default_value = 1, .max = 1e6, .whole = TRUE, .release_1_value = 1,
  },
  [PS_CONSTANT_RUN_CYCLES] = {
    "runCycles",
    N_ ("Least cycles for a run"),
    N_ ("The least that a contiguous run takes to send, receive or copy, however short it is. "
        "An assumption: two instructions, one for each of its addresses."),
    .default_value = 2, .max = 1e6, .whole = TRUE,
  },
  [PS_CONSTANT_COPY_CYCLES_PER_BYTE] = {
    "copyCyclesPerByte",
    N_ ("Cycles for a copied byte"),
    N_ ("What a copy within a tile costs for each byte. An assumption: one 64-bit word a cycle."),
    .default_value = 0.125, .max = 1000, .release_1_value = 0.125,
  },
  [PS_CONSTANT_SUBWORD_CYCLES] = {
    "subwordCycles",
    N_ ("Cycles for a lone half"),
    N_ ("What a tile spends on merging a half that has no neighbour into a 32-bit word. An "
        "assumption, fitted to Graphcore's published ipu1 totals."),
    .default_value = 17, .max = 1e6, .whole = TRUE, .release_1_value = 17,
  },
  [PS_CONSTANT_LINK_BYTES_PER_CYCLE] = {
    "linkBytesPerCycle",
    N_ ("Link bytes a cycle"),
    N_ ("What one IPU can send to the others in a cycle, and receive from them. An assumption "
        "that no published total tests."),
    .default_value = 64, .min = 0.01, .max = 1e6, .release_1_value = 64,
  },
  [PS_CONSTANT_RESERVE_BYTES] = {
    "reserveBytes",
    N_ ("Reserved bytes a tile"),
    N_ ("A margin that counts against a tile's capacity. An assumption: in Graphcore's published "
        "pools, the fullest tile spans a little more than 16 KiB, most of it gaps between "
        "addresses."),
    .default_value = 16384, .max = 1e9, .whole = TRUE, .release_1_value = 16384,
  },
};
/* clang-format on */

const PsConstantInfo *
ps_constant_get_info (PsConstant constant)
{
  return &infos[constant];
}

PsConstants
ps_constants_default (void)
{
  PsConstants model;

  for (guint i = 0; i < PS_N_CONSTANTS; i++)
    model.values[i] = infos[i].default_value;

  return model;
}
