/* A problem's recipe as source code for the user to take away. The code is the same in any locale,
 * and a layer's name in it is only ever a comment. Each takes a problem whose recipe has a shape.
 */

#pragma once

#include "engine/recipe/ps-recipe.h"

typedef enum
{
  PS_CODE_TORCH,   /* Python that defines `class Pool(torch.nn.Module)` */
  PS_CODE_POPLIBS, /* C++ functions for both passes */
} PsCodeKind;
#define PS_N_CODE_KINDS (PS_CODE_POPLIBS + 1)

/* Any recipe gives code with its values. `remark` is a line for the opening comment, or NULL. */
char *ps_code_write (PsCodeKind kind, const PsProblem *problem, const char *remark);

/* Whether each pool of `problem` is one of PyTorch's, with no other options than `layer` has. Only
 * then does the module lower as the recipe does. The arguments suit an optimiser's filter. */
gboolean ps_torch_can_express (const PsProblem *problem, gpointer layer);

const char *ps_code_kind_to_string (PsCodeKind kind);
/* What starts a comment, and what ends a file's name. */
const char *ps_code_kind_get_comment (PsCodeKind kind);
const char *ps_code_kind_get_ending (PsCodeKind kind);
