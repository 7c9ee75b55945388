/* poolscope-cli. It links no drawing library, since loading one would cost more than a plan. */

#include "app/cli/ps-commands.h"

/* In the order of --help. */
/* clang-format off */
static const PsCommand *const commands[] = {
  &ps_command_plan,
  &ps_command_run,
  &ps_command_explain,
  &ps_command_program,
  &ps_command_optimize,
  &ps_command_compare,
  &ps_command_sweep,
  &ps_command_report,
  &ps_command_layers,
  &ps_command_presets,
  &ps_command_lesson,
  &ps_command_conv,
  NULL,
};
/* clang-format on */

int
main (int argc, char **argv)
{
  return ps_cli_main (commands, argc, argv);
}
