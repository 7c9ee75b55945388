/* The six parts of a session. Each has a file, which alone reads and sets its member. A change
 * runs one way: the source sets the draft, the draft is planned, and a plan resets the selection,
 * the run and the search. */

#pragma once

#include "app/ui/session/ps-job.h"
#include "app/ui/session/ps-session.h"
#include "engine/recipe/ps-recipe-text.h"

typedef struct PsPlanRequest PsPlanRequest;

struct _PsSession
{
  GObject parent_instance;

  struct
  {
    PsProblem saved;
    char *path;
    PsSourceArgs *origin;
    char *baseline_path; /* of the file that the baseline came from, or NULL */
    PsLayers *layers;
    guint layer_index;
  } source;

  struct
  {
    PsProblem problem;
    char *recipe_text; /* as typed. While it does not parse, the problem keeps its last recipe */
    GQueue undo;       /* of earlier problems with their text, newest first */
    GQueue redo;
    gboolean typing; /* the newest undo step is still open for `typed_field` */
    PsField typed_field;
    GError *text_error; /* about `typed_field`; it hides any other */
    GError *problem_error;
    PsField culprit; /* of that error */
    GError *recipe_error;
    PsRecipeLines lines;
  } draft;

  struct
  {
    PsPhase phase;
    PsJob *job;
    PsPlanRequest *request; /* the job's, and only while there is one */
    GError *error;
    guint culprit;
    PsTiming *timing;
    gboolean is_foreign; /* that timing is of the problem that was open before this one */
    PsTiming *previous;
    PsTiming *baseline;
  } planner;

  PsSelection selection;

  struct
  {
    PsData data;
    PsRunState state;
    guint pause_source;
    PsJob *job;
    double progress;
    PsRun *run;
    GError *error;
  } runner;

  struct
  {
    gboolean allows_patches;
    gboolean waits_to_be_asked;
    PsProblem layer; /* these two say what the rest is about */
    PsPhase phase;
    PsRunState state;
    guint pause_source;
    PsJob *job;
    PsOptimisation *found;
    GError *error;
  } search;
};

/* Starts a new history. */
void ps_session_reset_draft (PsSession *self, const PsProblem *problem);
void ps_session_clear_draft (PsSession *self);
/* NULL while the draft has a fault that needs no planning to find. */
const PsProblem *ps_session_get_valid_draft (PsSession *self);

/* Plans the draft, if it is valid, in place of what was being planned. */
void ps_session_replan (PsSession *self);
/* What the next plans are compared with: the present one, or for another problem nothing. */
void ps_session_mark_plan (PsSession *self, gboolean is_foreign);
/* `step` is that of the recipe which the error is about, or PS_NONE. */
const GError *ps_session_get_plan_error (PsSession *self, guint *step);

/* The rest announce nothing. */

void ps_session_note_baseline_path (PsSession *self);
void ps_session_fit_selection (PsSession *self, gboolean forget);

void ps_session_clear_run (PsSession *self);
void ps_session_hold_run (PsSession *self); /* values that are under way wait for the next plan */
void ps_session_schedule_run (PsSession *self);
void ps_session_drop_tensors (PsSession *self);

void ps_session_clear_search (PsSession *self);
/* While `draft` is planned: a search that is under way goes on only if it is of that layer too. */
void ps_session_hold_search (PsSession *self, const PsProblem *draft);
void ps_session_schedule_search (PsSession *self);
