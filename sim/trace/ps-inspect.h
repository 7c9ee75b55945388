/* Follows an element to the tile, worker and worklist entries that compute it, and a tile to the
 * elements that it reads and writes. Everything is asked of the program, so it holds for every
 * route, and elements are in the user's coordinates whatever gathering did to them.
 *
 * A `step` is one that has vertices. It reads its *source* tensor and writes its *result*. */

#pragma once

#include "sim/trace/ps-ties.h"

/* The bounding box of some elements. */
typedef struct
{
  PsSpan batch;
  PsSpan channels;
  PsSpan field[PS_MAX_DIMS];
} PsBox;

/* One worklist entry. Positions count along the vertex's windows, as its offsets do. */
typedef struct
{
  guint32 index; /* in the worklist */
  guint32 worker;
  guint32 row;
  guint64 kernel_index;
  guint64 n_taps;
  guint64 in_position; /* of the first tap, as are the elements below */
  guint64 out_position;
  guint64 in_step; /* positions from one tap to the next */
  guint64 out_step;
  PsElement first_in; /* in the vertex's first channel */
  PsElement first_out;
  PsElement last_in;
  PsElement last_out;
} PsEntryRecord;

typedef struct
{
  const PsVertex *vertex; /* NULL if none writes the element; then only `window` is set */
  guint64 offset;         /* in the vertex's `out` */
  guint32 worker;         /* PS_NONE for a vertex without a worklist */
  GArray *entries;        /* of guint32: those that add to the element, in the order they run */
  PsElementWindow window; /* in the source tensor */
} PsElementRecord;

typedef struct
{
  const PsVertex *vertex; /* NULL for an idle tile; then the rest is 0 */
  PsBox slice;            /* of the result */
  PsBox reads;            /* of the source, halo included */
  guint64 n_outputs;      /* these three count padding channels too */
  guint64 n_inputs;
  guint64 n_halo;       /* inputs that another tile reads as well */
  gboolean is_surveyed; /* FALSE if the tile holds too much to find the boxes and the halo */
} PsTileRecord;

PsTensorId ps_inspect_buffer_tensor (const PsPlan *plan, guint32 buffer);
PsTensorId ps_inspect_source_tensor (const PsPlan *plan, guint32 step);
PsTensorId ps_inspect_result_tensor (const PsPlan *plan, guint32 step);

/* NULL if the tile is idle in the step. */
const PsVertex *ps_inspect_find_vertex (const PsPlan *plan, guint32 step, guint32 tile);

/* Answers who writes and who reads the elements of one step, remembering recent answers. */
typedef struct PsOwners PsOwners;

/* The plan must outlive it. */
PsOwners *ps_owners_new (const PsPlan *plan, guint32 step);
void ps_owners_free (PsOwners *owners);
/* The tile that writes an element of the result, or PS_NONE. */
guint32 ps_owners_find_writer (PsOwners *owners, const PsElement *element);
/* The first tile to read an element of the source, or PS_NONE. A halo is read by others too. */
guint32 ps_owners_find_reader (PsOwners *owners, const PsElement *element, gboolean *is_halo);

/* For an element of the step's result. */
PsElementRecord *ps_element_record_new (const PsPlan *plan, guint32 step, const PsElement *element);
void ps_element_record_free (PsElementRecord *record);

PsTileRecord *ps_tile_record_new (const PsPlan *plan, guint32 step, guint32 tile);
void ps_tile_record_free (PsTileRecord *record);

gboolean ps_inspect_has_worklist (const PsVertex *vertex);
/* The entries of one worker; none for a vertex without a worklist. */
PsRange ps_inspect_worker_entries (const PsVertex *vertex, guint worker);
PsEntryRecord ps_inspect_entry (const PsPlan *plan, const PsVertex *vertex, guint32 entry);

/* Whether an entry reads (PS_OPERAND_IN) or writes (PS_OPERAND_OUT) a position. */
gboolean ps_entry_record_touches (const PsEntryRecord *entry, PsOperand operand, guint64 position);

/* Of a vertex with a worklist: operands are [groups][positions][channels of a group]. */
guint64 ps_inspect_chans_per_group (const PsPlan *plan, const PsVertex *vertex);
guint64 ps_inspect_position_of (const PsPlan *plan, const PsVertex *vertex, PsOperand operand,
                                guint64 offset);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsOwners, ps_owners_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsElementRecord, ps_element_record_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsTileRecord, ps_tile_record_free)
