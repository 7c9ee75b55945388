/* `optimize MODEL -o FILE.onnx`: writes the model with faster pools, and says what changed. */

#pragma once

#include "app/cli/ps-cli.h"

/* Whether the path that -o gives asks for a model. It may be NULL. */
gboolean ps_cli_path_is_model (const char *path);

gboolean ps_cli_rewrite_model (PsCli *cli, const char *output, GError **error);
