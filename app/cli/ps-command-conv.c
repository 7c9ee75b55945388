/* `conv`: the output shape, canonical form and gradient of PopLibs' convolution parameters. */

#include "config.h"

#include "app/cli/ps-commands.h"
#include "engine/formats/json/ps-conv-json.h"
#include "engine/formats/json/ps-json-readable.h"
#include "engine/formats/json/ps-json-reader.h"
#include "engine/ps-error.h"

#include <glib/gi18n-lib.h>

static gboolean
read_params (PsCli *cli, PsConvParams *params, GError **error)
{
  const char *const *words = ps_cli_get_words (cli);
  gsize length = 0;

  if (words[0] == NULL || words[1] != NULL)
    {
      g_set_error_literal (error, PS_ERROR, PS_ERROR_VALUE,
                           _ ("“conv” needs one file of ConvParams JSON, or “-”."));
      return FALSE;
    }

  g_autofree char *text =
      ps_source_read_text (words[0], &length, ps_cli_get_cancellable (cli), error);

  if (text == NULL)
    return FALSE;

  g_autoptr (JsonObject) object = ps_json_parse (text, length, error);

  if (object != NULL && ps_conv_params_from_json (object, params, error))
    return TRUE;

  g_prefix_error (error, "%s: ", words[0]);

  return FALSE;
}

static gboolean
run_conv (PsCli *cli, GError **error)
{
  PsConvParams params;

  if (!read_params (cli, &params, error))
    return FALSE;

  PsShape output = ps_conv_params_output_shape (&params);
  PsConvParams canonical = ps_conv_params_canonical (&params);
  PsConvParams gradient = ps_conv_params_gradient (&params);
  g_autoptr (JsonObject) result = json_object_new ();
  JsonArray *field = json_array_new ();

  for (guint d = 0; d < output.n_dims; d++)
    json_array_add_int_element (field, (gint64) output.field[d]);

  json_object_set_array_member (result, "outputFieldShape", field);
  json_object_set_member (result, "canonical", ps_conv_params_to_json (&canonical));
  json_object_set_member (result, "gradient", ps_conv_params_to_json (&gradient));

  g_autoptr (JsonNode) node = json_node_init_object (json_node_alloc (), result);
  g_autofree char *text =
      ps_cli_has (cli, "json") ? json_to_string (node, FALSE) : ps_json_to_readable (node);

  ps_cli_print (cli, "%s\n", text);

  return TRUE;
}

const PsCommand ps_command_conv = {
  .name = "conv",
  .usage = "FILE [--json]",
  .summary = N_ ("Give the canonical form and gradient of PopLibs’ ConvParams"),
  .options =
      (const PsCliOption[]){
          { "json", NULL, N_ ("Print the result on one line") },
          { NULL },
      },
  .examples =
      (const PsCliExample[]){
          { "params.json --json", N_ ("Print outputFieldShape, canonical and gradient") },
          { NULL },
      },
  .run = run_conv,
};
