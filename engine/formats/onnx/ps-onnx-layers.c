#include "config.h"

#include "engine/formats/onnx/ps-onnx-layers.h"

#include <glib/gi18n-lib.h>

#include "engine/formats/onnx/ps-onnx-notes.h"
#include "engine/formats/onnx/ps-onnx-uses.h"

typedef struct
{
  const Onnx__Model *model;
  const PsOnnxSymbols *symbols;
  GCancellable *cancellable;
  PsLayers *layers;
  GArray *sites;
  GHashTable *producers; /* a tensor's id to the layer whose output it is */
  PsOnnxUses *uses;      /* found at the first reduction */
} Finder;

static void
set_problem (PsLayer *layer, const PsOnnxCall *call, const PsOnnxPool *pool)
{
  const PsOnnxValue *input = call->inputs[0];
  PsProblem problem = ps_problem_default ();

  problem.type = pool->type;
  problem.dtype = input->type == PS_ONNX_TYPE_FLOAT16 ? PS_DTYPE_HALF : PS_DTYPE_FLOAT;
  problem.batch = input->dims[pool->order[0]];
  problem.channels = input->dims[pool->order[1]];
  problem.n_dims = pool->window.n_dims;
  memcpy (problem.axes, pool->window.axes, problem.n_dims * sizeof *problem.axes);
  problem.ceil_mode = pool->window.ceil_mode;
  problem.count_include_pad = pool->counts_padding;
  problem.wants_indices = call->node->n_outputs > 1 && call->node->outputs[1][0] != '\0';
  ps_layer_set_problem (layer, &problem);

  if (input->type != PS_ONNX_TYPE_FLOAT16 && input->type != PS_ONNX_TYPE_FLOAT)
    ps_layer_set_foreign_dtype (layer, ps_onnx_type_to_string (input->type));
}

static void
fill_layer (PsLayer *layer, PsOnnxCall *call, const PsOnnxPool *pool)
{
  const PsOnnxValue *input = ps_onnx_call_get_input (call, 0);

  g_array_append_vals (layer->input_shape, input->dims, input->rank);

  if (!ps_onnx_call_is_sound (call))
    ps_onnx_note_gap (layer, &call->gap);
  else if (pool->window.n_dims > PS_MAX_DIMS)
    ps_layer_set_unsupported (layer,
                              N_ ("Its field has %u dimensions, and Poolscope plans up to %d."),
                              pool->window.n_dims, PS_MAX_DIMS);
  else
    {
      set_problem (layer, call, pool);
      ps_onnx_note_pool (layer, call, pool);
    }
}

/* One layer feeds another only if both see the tensor between them in the same way. */
static void
link_layer (Finder *finder, PsLayer *layer, const PsOnnxCall *call, const PsOnnxPool *pool)
{
  layer->input_id = ps_onnx_call_has_input (call, 0) ? call->inputs[0]->id : 0;

  if (layer->input_id != 0 && pool->order[0] == 0 && pool->order[1] == 1)
    {
      layer->feeder = g_hash_table_lookup (finder->producers, GUINT_TO_POINTER (layer->input_id));
      layer->origin = g_hash_table_lookup (finder->producers,
                                           GUINT_TO_POINTER (call->inputs[0]->trail.origin_id));
    }
  if (ps_onnx_pool_is_plain (pool) && call->node->n_outputs > 0)
    g_hash_table_insert (finder->producers, GUINT_TO_POINTER (call->results[0].id), layer);
}

static gboolean
add_layer (Finder *finder, PsOnnxCall *call, const PsOnnxPool *pool, GError **error)
{
  PsLayer *layer = ps_layers_add (finder->layers, call->label, call->op, error);
  PsOnnxSite site = { call->node, *pool, ps_onnx_window_has_empty_strides (call) };

  if (layer == NULL)
    return FALSE;

  fill_layer (layer, call, pool);
  link_layer (finder, layer, call, pool);
  site.follows_pad = layer->has_problem && call->inputs[0]->trail.pad != NULL;

  for (guint d = 0; layer->has_problem && d < pool->window.n_dims; d++)
    site.is_disputed |= ps_onnx_window_drops_place (&pool->window, d);
  if (finder->sites != NULL)
    g_array_append_val (finder->sites, site);

  return TRUE;
}

static gboolean
visit_node (PsOnnxCall *call, const PsOnnxCall *owner, gpointer data, GError **error)
{
  Finder *finder = data;
  gboolean reduces = ps_onnx_call_reduces (call);
  PsOnnxPool pool;

  if (reduces && finder->uses == NULL)
    {
      finder->uses = ps_onnx_uses_new (finder->model, finder->symbols, finder->cancellable, error);
      if (finder->uses == NULL)
        return FALSE;
    }

  PsOnnxSort sort =
      ps_onnx_pool_read (call, reduces && ps_onnx_uses_normalise (finder->uses, call), &pool);

  if (sort == PS_ONNX_SORT_POOL && owner == NULL)
    return add_layer (finder, call, &pool, error);
  if (sort != PS_ONNX_SORT_UNRELATED)
    ps_onnx_note_skipped (finder->layers, call, sort, owner);

  return TRUE;
}

gboolean
ps_onnx_find_layers (const Onnx__Model *model, const PsOnnxSymbols *symbols, PsLayers *layers,
                     GArray *sites, GCancellable *cancellable, GError **error)
{
  g_autoptr (GHashTable) producers = g_hash_table_new (NULL, NULL);
  Finder finder = { model, symbols, cancellable, layers, sites, producers };
  gboolean is_walked = ps_onnx_walk (model, symbols, visit_node, &finder, cancellable, error);

  g_clear_pointer (&finder.uses, ps_onnx_uses_free);

  return is_walked;
}
