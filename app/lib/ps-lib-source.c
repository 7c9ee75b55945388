/* PoolscopeSource, and the problems that are read like one. */

#include "app/document/json/ps-layers-json.h"
#include "app/lib/ps-lib.h"
#include "app/sources/ps-source-args.h"
#include "engine/ps-error.h"

#include <string.h>

struct PoolscopeSource
{
  PsLayers *layers;
  PsSpan picked;
};

static void
clear (gpointer data)
{
  const PoolscopeSource *source = data;

  ps_layers_unref (source->layers);
}

PS_LIB_DEFINE_TYPE (PoolscopeSource, poolscope_source, clear)

PoolscopeSource *
poolscope_source_open (const char *path, const char *const *options, GCancellable *cancellable,
                       GError **error)
{
  g_auto (PsUntranslated) english = ps_lib_enter ();
  g_autoptr (PsSourceArgs) args =
      options != NULL ? ps_source_args_parse (options, error) : ps_source_args_new ();

  if (args == NULL || (path != NULL && !ps_source_args_set_name (args, path, FALSE, error)))
    return NULL;

  g_autoptr (PsLayers) layers = ps_source_args_load (args, NULL, NULL, cancellable, error);
  guint index = 0;

  if (layers == NULL
      || (args->layer != NULL && !ps_layers_find (layers, args->layer, &index, error)))
    return NULL;

  PoolscopeSource *source = g_atomic_rc_box_new0 (PoolscopeSource);

  source->picked = args->layer != NULL ? (PsSpan){ index, index + 1 } : ps_layers_get_all (layers);
  source->layers = g_steal_pointer (&layers);

  return source;
}

guint
poolscope_source_get_n_layers (PoolscopeSource *source)
{
  g_return_val_if_fail (source != NULL, 0);

  return (guint) ps_span_length (source->picked);
}

static PoolscopeProblem *
make_problem (PsLibOrigin origin, GError **error)
{
  const PsLayer *layer = ps_lib_origin_get_layer (origin);

  if (layer->unsupported == NULL)
    return ps_lib_problem_new (&layer->problem, origin.layers->phase, origin);

  g_set_error_literal (error, PS_ERROR, PS_ERROR_UNSUPPORTED,
                       ps_message_get_text (layer->unsupported));
  return NULL;
}

PoolscopeProblem *
poolscope_source_get_problem (PoolscopeSource *source, guint index, GError **error)
{
  g_return_val_if_fail (source != NULL, NULL);

  g_auto (PsUntranslated) english = ps_lib_enter ();

  if (!ps_lib_check_index (index, poolscope_source_get_n_layers (source), "layers", error))
    return NULL;

  return make_problem ((PsLibOrigin){ source->layers, (guint) source->picked.begin + index },
                       error);
}

char *
poolscope_source_to_json (PoolscopeSource *source, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (source != NULL, NULL);

  g_auto (PsUntranslated) english = ps_lib_enter ();
  g_autoptr (PsSurvey) survey = ps_survey_new (
      source->layers, source->picked, source->layers->phase, NULL, NULL, cancellable, error);

  return survey != NULL ? ps_lib_take_json (ps_survey_to_json (survey), NULL) : NULL;
}

PoolscopeProblem *
poolscope_problem_new_from_json (const char *text, GError **error)
{
  g_return_val_if_fail (text != NULL, NULL);

  g_auto (PsUntranslated) english = ps_lib_enter ();
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));
  g_autoptr (PsLayers) layers = ps_source_load_bytes (bytes, NULL, NULL, error);

  if (layers == NULL)
    return NULL;
  if (layers->layers->len == 1)
    return make_problem ((PsLibOrigin){ layers, 0 }, error);

  g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
               "The text has %u layers, and a problem is one. Open it as a source.",
               layers->layers->len);
  return NULL;
}

PoolscopeProblem *
poolscope_problem_new_from_preset (const char *name, GError **error)
{
  g_return_val_if_fail (name != NULL, NULL);

  const char *const options[] = { "--preset", name, NULL };
  g_autoptr (PoolscopeSource) source = poolscope_source_open (NULL, options, NULL, error);

  return source != NULL ? poolscope_source_get_problem (source, 0, error) : NULL;
}
