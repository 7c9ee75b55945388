#include "config.h"

#include "app/cli/ps-cli-rewrite.h"

#include "app/cli/ps-cli-private.h"
#include "app/document/json/ps-rewrite-json.h"
#include "app/document/ps-rewrite-sections.h"
#include "app/system/ps-atomic-file.h"

#include <glib/gi18n-lib.h>

gboolean
ps_cli_path_is_model (const char *path)
{
  const char *ending = path != NULL ? strrchr (path, '.') : NULL;

  return ending != NULL && g_ascii_strcasecmp (ending, ".onnx") == 0;
}

static void
show_progress (guint n_done, guint n_jobs, gpointer cli)
{
  ps_cli_progress (cli, _ ("Optimising"), (double) n_done / MAX (n_jobs, 1));
}

gboolean
ps_cli_rewrite_model (PsCli *cli, const char *output, GError **error)
{
  GCancellable *cancellable = ps_cli_get_cancellable (cli);
  PsRewriteRequest request = { cli->sources[0]->path, output, .progress = show_progress,
                               .progress_data = cli };

  request.layers = ps_cli_get_layers (cli, &request.picked, error);
  if (request.layers == NULL)
    return FALSE;

  request.phase = request.layers->phase;

  g_autoptr (PsRewrite) rewrite = ps_rewrite_new (&request, cancellable, error);

  if (rewrite == NULL
      || !ps_atomic_file_write (output, ps_rewrite_write, rewrite, cancellable, error))
    return FALSE;

  if (ps_cli_has (cli, "json"))
    {
      g_autoptr (JsonNode) node = ps_rewrite_to_json (rewrite);

      ps_cli_print_json (cli, node);
    }
  else
    {
      g_autoptr (PsDocument) document = ps_cli_document_new (cli);

      ps_document_add_rewrite (document, rewrite);
    }

  return TRUE;
}
