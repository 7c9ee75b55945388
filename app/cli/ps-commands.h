/* The commands of poolscope-cli, each in a file of its own. */

#pragma once

#include "app/cli/ps-cli.h"

extern const PsCommand ps_command_optimize;
extern const PsCommand ps_command_plan;
extern const PsCommand ps_command_run;
extern const PsCommand ps_command_explain;
extern const PsCommand ps_command_program;
extern const PsCommand ps_command_compare;
extern const PsCommand ps_command_sweep;
extern const PsCommand ps_command_layers;
extern const PsCommand ps_command_presets;
extern const PsCommand ps_command_report;
extern const PsCommand ps_command_lesson;
extern const PsCommand ps_command_conv;
