/* The half of a verdict that holds for all inputs: the recipe computes the layer, and the program
 * computes the recipe. */

#pragma once

#include "engine/plan/ps-plan.h"
#include "engine/recipe/ps-proof.h"
#include "sim/execute/ps-machine.h"

/* Finds the first flaw, forward before backward, or sets PS_FLAW_NONE. A flaw of the program counts
 * its taps rather than weighs them, and lists two at most. `options` may be NULL. Fails as
 * ps_proof_check_recipe() does, on a fault, for want of memory, or if cancelled. */
gboolean ps_structure_prove (const PsPlan *plan, const PsRunOptions *options, PsFlaw *flaw,
                             GCancellable *cancellable, GError **error);
