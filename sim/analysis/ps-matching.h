/* Two surveys, layer by layer. Layers are matched by name, then by their shapes, and then by their
 * shapes apart from the batch; among equals, in order. */

#pragma once

#include "sim/analysis/ps-compare.h"
#include "sim/analysis/ps-survey.h"

typedef enum
{
  PS_MATCH_SAME, /* a different name is no change */
  PS_MATCH_CHANGED,
  PS_MATCH_ADDED,
  PS_MATCH_REMOVED,
} PsMatchStatus;
#define PS_N_MATCH_STATUSES (PS_MATCH_REMOVED + 1)

/* A side that has no such layer has PS_NONE and NULL. */
typedef struct
{
  guint32 index;
  const PsLayer *layer;
  const PsLayerCost *cost;
} PsMatchSide;

typedef struct
{
  PsMatchStatus status;
  PsMatchSide before;
  PsMatchSide after;
  PsFigureChange cycles;  /* simulated */
  GArray *keys;           /* of PsKeyChange; empty unless both sides have a problem */
  gboolean stops_fitting; /* it overflows tile memory, and did not before */
  gboolean loses_plan;    /* it was planned, and no longer is */
} PsMatch;

typedef struct
{
  const PsSurvey *before;
  const PsSurvey *after;
  GArray *matches; /* of PsMatch: the layers of `after` in order, then those that are gone */
  guint counts[PS_N_MATCH_STATUSES];
  PsFigureChange cycles;
} PsMatching;

/* The surveys are of the same phase, and are kept alive. */
PsMatching *ps_matching_new (const PsSurvey *before, const PsSurvey *after);
void ps_matching_free (PsMatching *matching);

static inline const PsMatch *
ps_matching_get (const PsMatching *matching, guint index)
{
  return &g_array_index (matching->matches, PsMatch, index);
}

/* The later side, unless the layer is gone. */
static inline const PsMatchSide *
ps_match_get_shown (const PsMatch *match)
{
  return match->status == PS_MATCH_REMOVED ? &match->before : &match->after;
}

/* The passes that both phases have. Fails if there is none. */
gboolean ps_phase_intersect (PsPhase a, PsPhase b, PsPhase *common, GError **error);

const char *ps_match_status_to_string (PsMatchStatus status);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsMatching, ps_matching_free)
