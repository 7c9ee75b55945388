/* The work of `lesson`. It draws charts, so it is part of poolscope-report. */

#pragma once

#include "app/cli/ps-cli.h"

gboolean ps_run_lesson (PsCli *cli, GError **error);
