/* Translated words about one tile. */

#pragma once

#include "app/words/ps-wording.h"
#include "sim/analysis/ps-tile-account.h"
#include "sim/trace/ps-inspect.h"

const char *ps_name_tile_cause (PsTileCause cause);

PsWord ps_word_more_tiles (guint64 n_tiles);           /* 3 more tiles */
PsWord ps_word_worker_load (const PsWorkerLoad *load); /* 18 entries, 27 taps */
/* Sends 2.3 KiB to 9 tiles */
PsWord ps_word_peer_list (const PsPeerList *list, gboolean is_sent);
/* [0, 3, 17, 5–9] */
PsWord ps_word_element_range (const PsElement *first, const PsElement *last, guint n_dims);
/* The same for what an entry reads (PS_OPERAND_IN) or writes (PS_OPERAND_OUT). */
PsWord ps_word_entry_elements (const PsPlan *plan, const PsVertex *vertex,
                               const PsEntryRecord *entry, PsOperand operand);

/* Two sentences: how the tile compares with the median tile, and the cause. */
char *ps_describe_tile_account (const PsTileAccount *account);

/* A tile's number is its name, so its digits are not grouped: 1344. */
PsWord ps_word_tile (guint tile);
