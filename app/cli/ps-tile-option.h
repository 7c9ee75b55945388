/* --tile, which `program` and `explain` share. */

#pragma once

#include "app/cli/ps-cli.h"
#include "sim/timing/ps-timing.h"

/* Sets a tile for each pass: the one named, that pass's slowest, or PS_NONE without the option. */
gboolean ps_cli_get_tiles (PsCli *cli, const PsTiming *timing, guint32 *tiles, GError **error);
