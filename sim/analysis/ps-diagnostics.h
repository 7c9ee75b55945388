/* What a user should know about a plan, as identifiers with arguments. */

#pragma once

#include "engine/formats/layers/ps-layers.h"
#include "sim/analysis/ps-remedy.h"
#include "sim/verify/ps-verify.h"

/* Several share a code. Comments give the meaning of a diagnostic's `a` and `b`. */
typedef enum
{
  PS_DIAGNOSTIC_WRONG_RECIPE,    /* the proof finds a flaw in `pass` */
  PS_DIAGNOSTIC_DEFECT_FLATTEN,  /* PopLibs would flatten the padded `dim` by factor a */
  PS_DIAGNOSTIC_DEFECT_OVERFLOW, /* `tile` needs a in a vertex field that holds b */
  PS_DIAGNOSTIC_DEFECT_NO_PLAN,  /* PopLibs' search would discard every legal partition */
  PS_DIAGNOSTIC_OUT_OF_MEMORY,   /* `tile` needs a bytes, the reserve included, and has b */
  PS_DIAGNOSTIC_EMPTY_WINDOW,    /* a of b output positions see only padding */
  PS_DIAGNOSTIC_HALF_LOSS,       /* see `loss` */
  PS_DIAGNOSTIC_HALF_SATURATION, /* a of b results */
  PS_DIAGNOSTIC_TIED_MAXIMA,     /* a of b windows */
  PS_DIAGNOSTIC_CHAINED_LAYERS,  /* of maxima, with several paths from an input to an output */
  PS_DIAGNOSTIC_CHAINED_STEPS,   /* the same within a recipe */
  PS_DIAGNOSTIC_DROPPED_WINDOW,  /* `dim` has a outputs, and one more in PopART */
  PS_DIAGNOSTIC_BEYOND_DILATION, /* `dim` has dilation a */
  PS_DIAGNOSTIC_BEYOND_INCLUDE_PAD,
  PS_DIAGNOSTIC_BEYOND_INDICES,
  PS_DIAGNOSTIC_BEYOND_STEP,       /* it needs the PsPatches a */
  PS_DIAGNOSTIC_PIN_BESIDE_RECIPE, /* the problem pins `role`, which a recipe ignores */
  PS_DIAGNOSTIC_UNUSED_PIN,        /* the plan has no stage with the pinned `role` */
  PS_DIAGNOSTIC_NARROW_GROUPS,     /* the pass's input has groups of a, and could have b */
  PS_DIAGNOSTIC_CHANNEL_PADDING,   /* a channels in groups of b */
  PS_DIAGNOSTIC_LOW_UTILISATION,   /* a of b tiles are used, by the pass's idlest pool */
} PsDiagnosticId;
#define PS_N_DIAGNOSTIC_IDS (PS_DIAGNOSTIC_LOW_UTILISATION + 1)

typedef enum
{
  PS_SEVERITY_INFO,    /* it costs cycles */
  PS_SEVERITY_WARNING, /* values may not be what the user expects */
  PS_SEVERITY_ERROR,   /* it would not run correctly on an IPU */
} PsSeverity;

typedef struct
{
  PsDiagnosticId id;
  PsPassId pass;       /* forward for one about the problem itself */
  PsRole role;         /* for a defect, an unused pin and channel padding */
  guint32 recipe_step; /* PS_NONE unless it is about one step of a recipe */
  guint n_dims;
  gint dim;     /* as in a PsCondition */
  guint32 tile; /* PS_NONE unless it is about one */
  guint64 a;
  guint64 b;

  /* Out of memory. */
  guint n_tiles; /* that overflow */
  PsMemoryKind largest_kind;
  guint64 largest_bytes;

  double loss;              /* the largest error over the largest result */
  gboolean needs_float;     /* for a half sum: float partials would not help */
  gboolean shares_gradient; /* for tied maxima */
  gboolean pinned;          /* for channel padding and low utilisation: a pin set the partition */

  PsRemedy advice; /* the change that its remedy names, where that could be planned and helps */
} PsDiagnostic;

/* An array of PsDiagnostic for the requested passes, the most severe first. Those about values
 * need a run's `verdicts`, one for each pass; it may be NULL. Each change that they advise is
 * planned, so this can take several times as long as the plan did. */
GArray *ps_diagnostics_new (const PsTiming *timing, const PsVerdict *verdicts);
/* With those that follow from a layer's place in its model. `layer` may be NULL. */
GArray *ps_diagnostics_new_for_layer (const PsLayer *layer, const PsTiming *timing,
                                      const PsVerdict *verdicts);

/* The same in two halves, for a caller that cannot wait. The first plans nothing. The second
 * proves the recipe, adds the advice, and drops what turns out to cost nothing; the array is not to
 * be shown before it. */
GArray *ps_diagnostics_find (const PsLayer *layer, const PsTiming *timing,
                             const PsVerdict *verdicts);
void ps_diagnostics_advise (GArray *diagnostics, const PsTiming *timing, GCancellable *cancellable);

PsSeverity ps_diagnostic_get_severity (const PsDiagnostic *diagnostic);
const char *ps_diagnostic_get_code (const PsDiagnostic *diagnostic); /* "poplibs-defect" */

const char *ps_severity_to_string (PsSeverity severity);
