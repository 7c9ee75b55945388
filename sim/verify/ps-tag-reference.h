/* A recipe's steps by their definitions, on one plane of tags. */

#pragma once

#include "engine/recipe/ps-recipe.h"
#include "sim/verify/ps-tags.h"

#include <gio/gio.h>

typedef struct PsTagReference PsTagReference;

/* Fails with PS_ERROR_LIMIT if a plane is too large. After a cancellation its results mean nothing.
 */
PsTagReference *ps_tag_reference_new (const PsProblem *problem, const PsShapedRecipe *recipe,
                                      GCancellable *cancellable, GError **error);
void ps_tag_reference_free (PsTagReference *reference);

/* For the caller to fill before each run: the inputs, or the outputs' gradients. */
PsTag *ps_tag_reference_get_source (PsTagReference *reference, PsPassId pass);

/* Lends the pass's result until the next call. Forward comes first. */
const PsTag *ps_tag_reference_run (PsTagReference *reference, PsPassId pass);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsTagReference, ps_tag_reference_free)
