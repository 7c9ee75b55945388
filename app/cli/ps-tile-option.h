/* --tile, which `program` and `explain` share. */

#pragma once

#include "app/cli/ps-cli.h"
#include "sim/timing/ps-scope.h"

/* `step` is an index into the recipe, or PS_NONE for the whole pass. */
static inline PsScope
ps_cli_scope_of_step (PsPassId pass, guint32 step)
{
  return step == PS_NONE ? ps_scope_of_pass (pass) : ps_scope_of_recipe_step (pass, step);
}

/* Sets a tile for each pass: the one named, the slowest in `step`, or PS_NONE without the option.
 */
gboolean ps_cli_get_tiles (PsCli *cli, const PsTiming *timing, guint32 step, guint32 *tiles,
                           GError **error);
