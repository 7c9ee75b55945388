/* The program's listing, and why one tile takes as long as it does, in every medium. */

#pragma once

#include "app/document/ps-document.h"
#include "app/listing/ps-listing.h"
#include "sim/analysis/ps-tile-account.h"

/* The tile's cycles by cause beside the median tile's, with the main cause marked. Without
 * `with_kinds`, each row's kind of figure is in its hint. */
PsTable *ps_table_of_tile_causes (const PsTileAccount *account, gboolean with_kinds);
/* At most `max_rows`, the last of which may stand for the rest. */
PsTable *ps_table_of_peers (const PsPeerList *list, guint max_rows);
/* Of a vertex with a worklist: what each field means, then what PopLibs stores. */
PsTable *ps_table_of_vertex_fields (const PsProgram *program, const PsVertex *vertex);

/* The sentence, the causes, the tile's peers, and the fields of its main vertices. */
void ps_document_add_tile_account (PsDocument *document, const PsTiming *timing,
                                   const PsTileAccount *account);

/* A subsection for each level from `first` to `last`. */
void ps_document_add_listings (PsDocument *document, const PsTiming *timing, PsPassId pass,
                               PsLevel first, PsLevel last, guint32 tile, guint max_items);
