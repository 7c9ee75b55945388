/* The text of --help, for the program and for each command. */

#include "config.h"

#include "app/cli/ps-cli-private.h"

#include <glib/gi18n-lib.h>

static const PsCliOption source_options[] = {
  { "preset", "NAME", N_ ("A built-in layer; “poolscope-cli presets” lists them") },
  { "layer", "NAME|INDEX", N_ ("One layer of several, counting from 0") },
  { "dim", "NAME=N", N_ ("The size of a model’s symbolic dimension") },
  { "pin-logged", NULL, N_ ("Use the partitions in a log in place of the planner’s") },
  { "set", "KEY=VALUE", N_ ("Any key of a problem, such as ceilMode=true") },
  { "recipe", "FILE|TEXT", N_ ("The steps to lower it in, such as “pool 1x3; pool 3x1”") },
  { NULL },
};

static const PsCliOption layer_flags[] = {
  { "field", "SHAPE", N_ ("The input’s size, as 9x14, 9,14 or {9,14}") },
  { "channels", "N", N_ ("The number of channels") },
  { "kernel-size", "SHAPE", N_ ("The window’s size; one number stands for all") },
  { "stride", "SHAPE", N_ ("The step between windows") },
  { "padding", "SHAPE", N_ ("Padding at both ends, or “same”") },
  { "padding-lower", "SHAPE", N_ ("Padding before the input; negative truncates") },
  { "padding-upper", "SHAPE", N_ ("Padding after the input; negative truncates") },
  { "batch-size", "N", N_ ("The number of batch items") },
  { "pooling-type", "TYPE", N_ ("max, avg or sum") },
  { "data-type", "TYPE", N_ ("half or float") },
  { "fwd-chans-per-group", "N", N_ ("Channels to a group in the activations") },
  { "bwd-chans-per-group", "N", N_ ("Channels to a group in the gradients") },
  { "device-type", "DEVICE", N_ ("IpuModel1, IpuModel2 or bow") },
  { "ipus", "N", N_ ("The number of IPUs") },
  { "tiles-per-ipu", "N", N_ ("The number of tiles in each") },
  { "single-phase", "PASS", N_ ("all, fwd or bwd") },
  { "use-introspection", "0|1", N_ ("Place work on the tiles that hold its input") },
  { "use-scaled-grad", "0|1", N_ ("Share the gradient among tied maxima") },
  { "use-float-partials", "0|1", N_ ("Accumulate half sums in float") },
  { "optimize-for-speed", "0|1", N_ ("Use a convolution where it is cheaper") },
  { NULL },
};

static const PsCliExample program_examples[] = {
  { "plan --preset resnet50-stem", N_ ("Plan the first pool of ResNet-50") },
  { "run --field 56x56 --channels 64 --kernel 2 --stride 2",
    N_ ("Simulate a layer and verify its values") },
  { "layers model.onnx", N_ ("List a model’s pooling layers, with their share of the cycles") },
  { NULL },
};

static void
append_table (GString *help, const char *heading, const PsTable *table)
{
  g_autofree char *text = ps_table_to_text (table, 2);

  g_string_append_printf (help, "\n%s\n%s", heading, text);
}

static void
append_paragraph (GString *help, const char *text)
{
  g_autoptr (PsTable) table = ps_table_new ("w", NULL);

  ps_table_add (table, text);

  g_autofree char *wrapped = ps_table_to_text (table, 0);

  g_string_append_printf (help, "\n%s", wrapped);
}

static void
append_options (GString *help, const char *heading, const PsCliOption *options)
{
  g_autoptr (PsTable) table = ps_table_new ("lw", NULL);

  for (const PsCliOption *option = options; option->name != NULL; option++)
    {
      char letter[] = { '-', option->letter, ',', ' ', '\0' };

      ps_table_addf (table, "%s--%s %s", option->letter != 0 ? letter : "", option->name,
                     option->argument != NULL ? option->argument : "");
      ps_table_add (table, _ (option->description));
    }

  append_table (help, heading, table);
}

static void
append_examples (GString *help, const char *command, const PsCliExample *examples)
{
  g_string_append_printf (help, "\n%s\n", _ ("Examples:"));

  for (const PsCliExample *example = examples; example->arguments != NULL; example++)
    g_string_append_printf (help, "  # %s\n  " PS_CLI_PROGRAM " %s%s%s\n", _ (example->description),
                            command, *command != '\0' && *example->arguments != '\0' ? " " : "",
                            example->arguments);
}

static void
append_source_paragraph (GString *help)
{
  append_paragraph (help,
                    _ ("SOURCE is a problem file, a saved JSON result, JSON Lines of problems, an "
                       "ONNX model, a PopLibs log, “-” for standard input, a preset, or the flags "
                       "of PopLibs’ pooling_layer. Flags after a source override it."));
}

char *
ps_cli_describe_program (const PsCommand *const *commands)
{
  GString *help = g_string_new (NULL);
  g_autoptr (PsTable) table = ps_table_new ("lw", NULL);

  g_string_append_printf (help, "%s " PS_CLI_PROGRAM " COMMAND [SOURCE] [OPTION…]\n", _ ("Usage:"));
  append_paragraph (
      help,
      _ ("Shows how a pooling layer is lowered onto the tiles of a Graphcore IPU. Cycle figures "
         "are PopLibs’ estimates or Poolscope’s own model; none is a hardware measurement."));

  for (; *commands != NULL; commands++)
    ps_table_add_row (table, (*commands)->name, _ ((*commands)->summary), NULL);
  append_table (help, _ ("Commands:"), table);

  append_source_paragraph (help);
  append_examples (help, "", program_examples);
  append_paragraph (
      help,
      _ ("“poolscope-cli COMMAND --help” lists a command’s options, and --version prints the "
         "version. The exit status is 0 when done, 1 if verification failed and 2 for bad input."));

  return g_string_free (help, FALSE);
}

char *
ps_cli_describe_command (const PsCommand *command)
{
  GString *help = g_string_new (NULL);

  g_string_append_printf (help, "%s " PS_CLI_PROGRAM " %s %s\n", _ ("Usage:"), command->name,
                          command->usage);
  append_paragraph (help, _ (command->summary));

  if (command->options != NULL)
    append_options (help, _ ("Options:"), command->options);

  if (command->n_sources > 0)
    {
      append_source_paragraph (help);
      append_options (help, _ ("Source options:"), source_options);
      append_options (help, _ ("Flags of pooling_layer:"), layer_flags);
    }

  if (command->examples != NULL)
    append_examples (help, command->name, command->examples);

  return g_string_free (help, FALSE);
}
