#include "app/cli/ps-tile-option.h"

#include "sim/analysis/ps-tile-account.h"

gboolean
ps_cli_get_tiles (PsCli *cli, const PsTiming *timing, guint32 step, guint32 *tiles, GError **error)
{
  const gboolean wants_slowest =
      ps_cli_has (cli, "tile") && g_ascii_strcasecmp (ps_cli_get (cli, "tile"), "slowest") == 0;
  guint64 tile = PS_NONE;

  if (!wants_slowest && !ps_cli_get_number (cli, "tile", 0, timing->n_tiles - 1, &tile, error))
    return FALSE;

  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    tiles[pass] = wants_slowest && timing->plan->passes[pass].requested
                      ? ps_scope_find_slowest_tile (ps_cli_scope_of_step (pass, step), timing)
                      : (guint32) tile;

  return TRUE;
}
