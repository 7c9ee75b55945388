/* What the writers of code share. */

#pragma once

#include "engine/formats/code/ps-code.h"

void ps_write_torch (GString *code, const PsProblem *problem, const PsShapedRecipe *recipe);
void ps_write_poplibs (GString *code, const PsProblem *problem, const PsShapedRecipe *recipe);

/* Numbers between `open` and `close`, parted by commas. */
void ps_code_append_list (GString *code, const char *open, const gint64 *values, guint n_values,
                          const char *close);
/* The sizes of a field, with no brackets. */
void ps_code_append_field (GString *code, const PsShape *shape);
/* A transpose's order over [N, C, field…], with no brackets. `undoes` gives its inverse. */
void ps_code_append_order (GString *code, const PsRecipeStep *step, gboolean undoes);

/* A pool's lists. The upper padding includes what ceil_mode adds. */
typedef struct
{
  gint64 size[PS_MAX_DIMS];
  gint64 kernel[PS_MAX_DIMS];
  gint64 stride[PS_MAX_DIMS];
  gint64 dilation[PS_MAX_DIMS];
  gint64 lower[PS_MAX_DIMS];
  gint64 upper[PS_MAX_DIMS];
} PsWindowLists;

PsWindowLists ps_window_lists_from_problem (const PsProblem *pool);
