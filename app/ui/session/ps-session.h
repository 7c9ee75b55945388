/* What one window works on, and the only thing that its views read. An edit is planned off the main
 * thread; a newer edit cancels that, and only the newest result is ever announced. Values follow
 * when the user pauses. Use a session from the main thread only. Whatever a getter lends lasts
 * until the signal that announces its successor.
 *
 * Signals, without arguments:
 *   problem-changed    the edited problem, valid or not
 *   plan-changed       a new plan and timing; the selection fits it and the run is gone
 *   scope-changed      the pass or step shown, within the same plan
 *   selection-changed  anything in the selection; also follows each of the last two
 *   run-changed        the run, its state or the data choice
 *   run-progress       only its progress
 *   search-changed     the search for faster lowerings: its state, result or settings
 *   baseline-changed
 *   layers-changed     the opened source, or which of its layers is edited
 *   state-changed      the error, the file, the phase, or being busy, dirty or able to undo
 * and with a string: view-requested, toast-requested. */

#pragma once

#include "app/sources/ps-source-args.h"
#include "engine/formats/layers/ps-layers.h"
#include "engine/problem/ps-problem-keys.h"
#include "sim/optimise/ps-standing.h"
#include "sim/timing/ps-metrics.h"
#include "sim/trace/ps-selection.h"
#include "sim/verify/ps-run.h"

#define PS_TYPE_SESSION (ps_session_get_type ())
G_DECLARE_FINAL_TYPE (PsSession, ps_session, PS, SESSION, GObject)

/* Starts planning `problem`. */
PsSession *ps_session_new (const PsProblem *problem);

/* Editing. Each of these can be undone. */

const PsProblem *ps_session_get_problem (PsSession *self);
void ps_session_set_problem (PsSession *self, const PsProblem *problem);

/* Sets a field as it is typed. Edits of one field in a row are undone together, until
 * ps_session_end_edit(). Text that is no value of the field leaves the problem as it was, and is
 * the session's error until the next edit. */
void ps_session_edit (PsSession *self, PsField field, const char *text);
void ps_session_end_edit (PsSession *self);

/* Likewise for the recipe. Its text is kept as typed, right or wrong, and is undone with the rest.
 */
void ps_session_edit_recipe (PsSession *self, const char *text);
const char *ps_session_get_recipe_text (PsSession *self);

gboolean ps_session_can_undo (PsSession *self);
gboolean ps_session_can_redo (PsSession *self);
void ps_session_undo (PsSession *self);
void ps_session_redo (PsSession *self);

/* Why the edited problem has no plan, or NULL. */
const GError *ps_session_get_error (PsSession *self);
/* FALSE if there is no error, or it is about no one field, as for an illegal pin. */
gboolean ps_session_get_error_field (PsSession *self, PsField *field);
/* The error about a line of the recipe, counted from 1; or NULL. */
const GError *ps_session_get_recipe_error (PsSession *self, guint *line);

/* PS_PHASE_ALL, or PS_PHASE_FWD for inference. It outlasts opening another problem. */
PsPhase ps_session_get_phase (PsSession *self);
void ps_session_set_phase (PsSession *self, PsPhase phase);

/* The last good plan. While there is an error or the session is busy, it is not
 * that of the edited problem. Both are NULL until the first plan is made. */
const PsPlan *ps_session_get_plan (PsSession *self);
const PsTiming *ps_session_get_timing (PsSession *self);
/* The one before the last edit; NULL just after opening. */
const PsTiming *ps_session_get_previous_timing (PsSession *self);
gboolean ps_session_is_busy (PsSession *self); /* planning */

/* The one selection. It also holds the pass and step that are shown. A pass that the plan
 * lacks cannot be selected. */

const PsSelection *ps_session_get_selection (PsSession *self);
void ps_session_set_selection (PsSession *self, const PsSelection *selection);
PsPassId ps_session_get_pass (PsSession *self);
void ps_session_set_pass (PsSession *self, PsPassId pass);
/* The whole pass, unless it has several pools or stages. */
PsScope ps_session_get_scope (PsSession *self);
/* NULL if there is no plan, or the step that is shown has no stage. */
const PsStage *ps_session_get_stage (PsSession *self);

/* Values. */

typedef enum
{
  PS_RUN_WAITING, /* for a plan, or for the user to pause */
  PS_RUN_RUNNING,
  PS_RUN_DONE,    /* there is a run, which may have found wrong values */
  PS_RUN_FAILED,  /* there is an error */
  PS_RUN_STOPPED, /* cancelled, or too large to start unasked: offer ps_session_start_run() */
} PsRunState;

PsRunState ps_session_get_run_state (PsSession *self);
const PsRun *ps_session_get_run (PsSession *self); /* always of the session's plan, or NULL */
const GError *ps_session_get_run_error (PsSession *self);
double ps_session_get_run_progress (PsSession *self);
void ps_session_start_run (PsSession *self);
void ps_session_stop_run (PsSession *self);

/* The session keeps the tensors alive. Opening another problem drops them. */
const PsData *ps_session_get_data (PsSession *self);
void ps_session_set_data (PsSession *self, const PsData *data);

/* The search for faster lowerings. It has the states of a run, and also waits for a pause. */

PsRunState ps_session_get_search_state (PsSession *self);
/* Always for the layer and phase of the session's plan, or NULL. A new plan may have dropped it. */
const PsOptimisation *ps_session_get_optimisation (PsSession *self);
const GError *ps_session_get_search_error (PsSession *self);
void ps_session_start_search (PsSession *self);
void ps_session_stop_search (PsSession *self);

/* Off at first. A change searches again at once. */
gboolean ps_session_get_allows_patches (PsSession *self);
void ps_session_set_allows_patches (PsSession *self, gboolean allows_patches);
/* On at first. Otherwise a search waits for ps_session_start_search(). */
gboolean ps_session_get_searches_unasked (PsSession *self);
void ps_session_set_searches_unasked (PsSession *self, gboolean searches_unasked);

/* Edits the problem into that of a candidate or of a piece of advice, under its present name, and
 * makes PopLibs' plan the baseline. */
void ps_session_apply_found (PsSession *self, const PsProblem *found_problem);

/* The plan that edits are compared with; NULL for none. It outlasts opening another problem. */
const PsTiming *ps_session_get_baseline (PsSession *self);
void ps_session_set_baseline (PsSession *self, const PsTiming *baseline);

/* Opening and saving. */

/* Replaces the problem without asking, and forgets its history and file. `layers`, which may be
 * NULL, is the list in which the problem is layer `index`. */
void ps_session_open (PsSession *self, const PsProblem *problem, const PsLayers *layers,
                      guint index);
/* For a list with nothing to plan: the edited problem stays, and is no layer of it. */
void ps_session_set_layers (PsSession *self, const PsLayers *layers);
const PsLayers *ps_session_get_layers (PsSession *self);
guint ps_session_get_layer_index (PsSession *self); /* PS_NONE if the problem is not a layer */

/* What was opened last, and with which flags; or NULL. Hand it over before opening what it gave. */
void ps_session_take_origin (PsSession *self, PsSourceArgs *origin);
const PsSourceArgs *ps_session_get_origin (PsSession *self);
/* Call before any export: fails if `path` is a file that the problem or the baseline came from. */
gboolean ps_session_check_output (PsSession *self, const char *path, GError **error);

/* Says that the file at `path` holds `problem`. */
void ps_session_mark_saved (PsSession *self, const char *path, const PsProblem *problem);
const char *ps_session_get_path (PsSession *self); /* NULL if there is no file to save to */
gboolean ps_session_is_dirty (PsSession *self);

/* Requests to the window. `id` is that of a view, "layers" or "inspector". */
void ps_session_request_view (PsSession *self, const char *id);
void ps_session_request_toast (PsSession *self, const char *plain_text);
