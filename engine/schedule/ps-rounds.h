/* The tiling of a pool over the whole field. PopLibs hands that to another library, so the choice
 * is Poolscope's own. A round is an exchange, and then a vertex on each of its tiles. */

#pragma once

#include "engine/cost/ps-codelet.h"
#include "engine/layout/ps-layout.h"
#include "engine/problem/ps-target.h"

/* Splits a whole tensor among at most `n_tiles`, each with at least 128 bytes. Channel groups and
 * batch items go first, because that needs no further round, and the field takes the tiles left. */
PsIndex ps_split_whole_field (const PsShape *shape, PsDType dtype, guint64 chans_per_group,
                              guint n_tiles);

/* Partial results that are still to be combined, and how the tiles hold them. */
typedef struct
{
  guint64 n_slots;    /* partials of each result */
  guint64 n_held;     /* on the fullest tile */
  guint64 run_length; /* results that lie side by side */
} PsPartialResults;

typedef struct
{
  const PsTarget *target;
  PsCodelet codelet;
  PsDType partial_dtype;
  PsDType result_dtype;
  const PsLayout *home; /* of the result: linear, with all channels in one group */
} PsReduction;

/* A tile for each part of the slots and each part of the results, which are shared out in grains.
 * With the home's number of result parts and one of slots, it is the home itself. */
typedef struct
{
  guint32 n_slot_parts;
  guint32 n_result_parts;
} PsRound;

#define PS_MAX_ROUNDS 3

typedef struct
{
  guint n_rounds;
  PsRound rounds[PS_MAX_ROUNDS];
  guint64 cycles; /* an estimate, which serves only to choose */
} PsRounds;

/* The cheapest way to combine partials, and of equal ones that on the fewest tiles. Unless its last
 * round is at home, a copy has to follow. */
PsRounds ps_rounds_choose (const PsReduction *reduction, const PsPartialResults *partials);

gboolean ps_round_is_at_home (const PsRound *round, const PsLayout *home);
