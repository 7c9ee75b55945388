/* What the files of the installed library share. None of it is exported.
 *
 * The library speaks English whatever its host's locale, so its own messages are not marked for
 * translation, and each function that may word something begins with ps_lib_enter(). */

#pragma once

#include "app/lib/poolscope.h"
#include "engine/formats/layers/ps-layers.h"
#include "engine/ps-untranslated.h"
#include "sim/timing/ps-timing.h"
#include "sim/verify/ps-run.h"

#include <json-glib/json-glib.h>

/* Defines the type, `_ref` and `_unref` of a struct that is made with g_atomic_rc_box_new0(). */
#define PS_LIB_DEFINE_TYPE(Type, prefix, clear)                                                    \
  G_DEFINE_BOXED_TYPE (Type, prefix, prefix##_ref, prefix##_unref)                                 \
                                                                                                   \
  Type *prefix##_ref (Type *self) /* NOLINT(bugprone-macro-parentheses) */                         \
  {                                                                                                \
    return g_atomic_rc_box_acquire (self);                                                         \
  }                                                                                                \
                                                                                                   \
  void prefix##_unref (Type *self) /* NOLINT(bugprone-macro-parentheses) */                        \
  {                                                                                                \
    g_atomic_rc_box_release_full (self, clear);                                                    \
  }

/* The layer that a problem was made from. Its diagnostics and JSON tell of the model around it. */
typedef struct
{
  PsLayers *layers;
  guint index;
} PsLibOrigin;

struct PoolscopePlan
{
  PsLibOrigin origin;
  PsTiming *timing;
  guint n_sizes;
  guint64 input_sizes[PS_MAX_DIMS + 2];
  guint64 output_sizes[PS_MAX_DIMS + 2];
};

/* `g_auto (PsUntranslated) english = ps_lib_enter ();` */
PsUntranslated ps_lib_enter (void);

/* `what` names the things that are counted, in the plural. */
gboolean ps_lib_check_index (guint index, guint count, const char *what, GError **error);

PsLibOrigin ps_lib_origin_copy (PsLibOrigin origin);
const PsLayer *ps_lib_origin_get_layer (PsLibOrigin origin);

/* Takes the result, and gives the line that the terminal prints for it. `origin` may be NULL. */
char *ps_lib_take_json (JsonNode *result, const PsLibOrigin *origin);

PoolscopeProblem *ps_lib_problem_new (const PsProblem *value, PsPhase phase, PsLibOrigin origin);
PoolscopePlan *ps_lib_plan_new (const PsProblem *problem, PsPhase phase, PsLibOrigin origin,
                                GCancellable *cancellable, GError **error);
PoolscopeOptimization *ps_lib_optimization_new (const PsProblem *problem, PsPhase phase,
                                                PoolscopeNeeds needs, PsLibOrigin origin,
                                                GCancellable *cancellable, GError **error);

/* `run`, `baseline`, `chart` and `options` may be NULL. */
char *ps_lib_draw (const PoolscopePlan *plan, const PsRun *run, const PoolscopePlan *baseline,
                   const char *chart, const char *const *options, GCancellable *cancellable,
                   GError **error);
