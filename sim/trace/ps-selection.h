/* The one selection that every view shows: a plain value that owns nothing. The functions that
 * select one thing fill in what follows from it, so an element comes with its tile and worker. */

#pragma once

#include "engine/plan/ps-plan.h"

typedef struct
{
  PsPassId pass;
  guint32 step; /* one of the pass's steps with vertices; PS_NONE stands for its main step */
  guint32 tile; /* this and the next two may be PS_NONE */
  guint32 worker;
  guint32 entry; /* in the worklist of the tile's vertex */
  gboolean has_element;
  PsTensorId tensor;
  PsElement element;
} PsSelection;

/* Nothing selected in a pass. */
PsSelection ps_selection_none (PsPassId pass);
gboolean ps_selection_equal (const PsSelection *a, const PsSelection *b);

/* Never PS_NONE for a pass that the plan lowered. */
guint32 ps_selection_get_step (const PsSelection *selection, const PsPlan *plan);
/* NULL if no tile is selected, or it is idle in the step. */
const PsVertex *ps_selection_get_vertex (const PsSelection *selection, const PsPlan *plan);

/* The selected element under its name in what the step writes. FALSE if there is none, or if a pool
 * lies between the two. */
gboolean ps_selection_get_result_element (const PsSelection *selection, const PsPlan *plan,
                                          PsElement *element);

/* Each of these drops whatever was selected below it. */
void ps_selection_select_step (PsSelection *selection, const PsPlan *plan, guint32 step);
void ps_selection_select_tile (PsSelection *selection, guint32 tile);
void ps_selection_select_worker (PsSelection *selection, guint32 worker);
/* Keeps the element only if the entry writes it. */
void ps_selection_select_entry (PsSelection *selection, const PsPlan *plan, guint32 entry);

/* An element that the step writes brings its tile, worker and first entry; one that it reads
 * brings the first tile to read it. Any other tensor switches to the pass and pool nearest it. */
void ps_selection_select_element (PsSelection *selection, const PsPlan *plan, PsTensorId tensor,
                                  const PsElement *element);

/* Changes the step, and keeps the element or else the tile. The element brings the tile, worker and
 * entry of the first element that it is tied to there. */
void ps_selection_follow_to_step (PsSelection *selection, const PsPlan *plan, guint32 step);

/* Makes a selection from an earlier plan valid in `plan`, keeping the element, or else the tile,
 * where it still exists. */
void ps_selection_carry_over (PsSelection *selection, const PsPlan *plan);
