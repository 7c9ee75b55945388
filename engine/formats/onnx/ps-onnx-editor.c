#include "config.h"

#include "engine/formats/onnx/ps-onnx-editor.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include "engine/formats/onnx/ps-onnx-nodes.h"
#include "engine/formats/onnx/ps-onnx-splice.h"
#include "engine/formats/onnx/ps-onnx-walk.h"
#include "engine/formats/onnx/ps-onnx-wire.h"
#include "engine/ps-error.h"
#include "engine/recipe/ps-proof.h"

#define NO_INDEX G_MAXUINT
#define PROBE_FACTOR 16 /* by which the batch grows, to see whether a field follows it */
#define MAX_SIZES_TRIED 1024

/* What is known about a layer, and what has become of it. */
typedef struct
{
  guint node; /* in the main graph, or NO_INDEX */
  gboolean has_open_field;
  guint source;   /* the layer whose output its new nodes read, or NO_INDEX */
  GBytes *fields; /* its new nodes, or NULL */
} Place;

struct _PsOnnxEditor
{
  char *path;
  GMappedFile *file;
  Onnx__Model *model;
  GArray *nodes;            /* of PsWireField */
  GArray *sites;            /* of PsOnnxSite, one for each layer */
  Place *places;            /* likewise */
  GHashTable *names;        /* of every node and tensor */
  GHashTable *weight_files; /* their locations, relative to the model */
};

static const PsOnnxSite *
get_site (const PsOnnxEditor *editor, guint layer)
{
  return &g_array_index (editor->sites, PsOnnxSite, layer);
}

static void
add_name (PsOnnxEditor *editor, const char *name)
{
  g_hash_table_add (editor->names, g_strdup (name));
}

static void
scan_graph (PsOnnxEditor *editor, const Onnx__Graph *graph)
{
  for (gsize i = 0; i < graph->n_inputs; i++)
    add_name (editor, graph->inputs[i]->name);
  for (gsize i = 0; i < graph->n_inner_values; i++)
    add_name (editor, graph->inner_values[i]->name);
  for (gsize i = 0; i < graph->n_initializers; i++)
    add_name (editor, graph->initializers[i]->name);

  for (gsize i = 0; i < graph->n_nodes; i++)
    {
      const Onnx__Node *node = graph->nodes[i];

      add_name (editor, node->name);
      for (gsize k = 0; k < node->n_outputs; k++)
        add_name (editor, node->outputs[k]);

      for (gsize k = 0; k < node->n_attributes; k++)
        if (node->attributes[k]->graph != NULL)
          scan_graph (editor, node->attributes[k]->graph);
    }
}

static GArray *
find_sites (const Onnx__Model *model, GHashTable *dims, GCancellable *cancellable, GError **error)
{
  g_autoptr (PsLayers) layers = ps_layers_new (PS_SOURCE_ONNX);
  g_autoptr (PsOnnxSymbols) symbols = ps_onnx_symbols_new (model->graph, dims, layers, error);
  g_autoptr (GArray) sites = g_array_new (FALSE, FALSE, sizeof (PsOnnxSite));

  return symbols != NULL && ps_onnx_find_layers (model, symbols, layers, sites, cancellable, error)
             ? g_steal_pointer (&sites)
             : NULL;
}

static GHashTable *
get_dims (const PsLayers *layers)
{
  GHashTable *dims = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < layers->dims->len; i++)
    {
      const PsSymbolicDim *dim = layers->dims->pdata[i];

      if (dim->value > 0)
        g_hash_table_insert (dims, dim->name, GUINT_TO_POINTER (dim->value));
    }

  return dims;
}

/* Another size for each batch, and none for the other symbolic dimensions. A field that is then
 * still known, and the same, is fixed. */
static GHashTable *
get_probe (const Onnx__Graph *graph, GHashTable *dims)
{
  g_autoptr (PsLayers) assumed = ps_layers_new (PS_SOURCE_ONNX);
  GHashTable *probe = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  ps_onnx_symbols_free (ps_onnx_symbols_new (graph, NULL, assumed, NULL));
  for (guint i = 0; i < assumed->dims->len; i++)
    {
      const PsSymbolicDim *dim = assumed->dims->pdata[i];
      guint64 size = GPOINTER_TO_UINT (g_hash_table_lookup (dims, dim->name));

      if (dim->value > 0)
        g_hash_table_insert (probe, g_strdup (dim->name),
                             GUINT_TO_POINTER (MIN (size * PROBE_FACTOR, PS_MAX_SIZE)));
    }

  return probe;
}

static gboolean
has_window (const PsOnnxWindow *window, guint n_dims, const PsAxis *axes)
{
  return window->n_dims == n_dims && memcmp (window->axes, axes, n_dims * sizeof *axes) == 0;
}

static void
find_places (PsOnnxEditor *editor, const GArray *probed_sites)
{
  const Onnx__Graph *graph = editor->model->graph;
  g_autoptr (GHashTable) numbers = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) probed = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < graph->n_nodes; i++)
    g_hash_table_insert (numbers, graph->nodes[i], GUINT_TO_POINTER (i + 1));

  for (guint i = 0; i < probed_sites->len; i++)
    {
      PsOnnxSite *site = &g_array_index (probed_sites, PsOnnxSite, i);

      g_hash_table_insert (probed, (gpointer) site->node, &site->pool.window);
    }

  editor->places = g_new (Place, editor->sites->len);
  for (guint i = 0; i < editor->sites->len; i++)
    {
      const PsOnnxSite *site = get_site (editor, i);
      const PsOnnxWindow *other = g_hash_table_lookup (probed, site->node);
      guint number = GPOINTER_TO_UINT (g_hash_table_lookup (numbers, site->node));

      editor->places[i] = (Place){
        .node = number > 0 && site->node->n_outputs > 0 ? number - 1 : NO_INDEX,
        .has_open_field =
            other == NULL || !has_window (&site->pool.window, other->n_dims, other->axes),
        .source = NO_INDEX,
      };
    }
}

static gboolean
read_model (PsOnnxEditor *editor, const PsLayers *layers, GCancellable *cancellable, GError **error)
{
  g_autoptr (GBytes) bytes = g_mapped_file_get_bytes (editor->file);
  g_autoptr (GHashTable) dims = get_dims (layers);

  editor->model = ps_onnx_model_new (bytes, cancellable, error);
  if (editor->model == NULL)
    return FALSE;

  g_autoptr (GHashTable) probe = get_probe (editor->model->graph, dims);
  g_autoptr (GArray) sites = find_sites (editor->model, dims, cancellable, error);
  g_autoptr (GArray) probed_sites =
      sites != NULL ? find_sites (editor->model, probe, cancellable, error) : NULL;

  if (probed_sites == NULL)
    return FALSE;

  if (sites->len != layers->layers->len)
    {
      ps_set_error (error, PS_ERROR_VALUE,
                    N_ ("The model has changed since it was read. Open it again."));
      return FALSE;
    }

  editor->sites = g_steal_pointer (&sites);
  editor->nodes = ps_onnx_splice_find_nodes (editor->file);
  find_places (editor, probed_sites);
  scan_graph (editor, editor->model->graph);

  return TRUE;
}

PsOnnxEditor *
ps_onnx_editor_new (const char *path, const PsLayers *layers, GCancellable *cancellable,
                    GError **error)
{
  g_autoptr (PsOnnxEditor) editor = g_new0 (PsOnnxEditor, 1);

  editor->path = g_strdup (path);
  editor->names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  editor->weight_files = g_hash_table_ref (layers->weight_files);

  if (layers->kind != PS_SOURCE_ONNX || path == NULL || !g_file_test (path, G_FILE_TEST_IS_REGULAR))
    {
      ps_set_error (error, PS_ERROR_VALUE, N_ ("Only an ONNX model in a file can be rewritten."));
      return NULL;
    }

  editor->file = g_mapped_file_new (path, FALSE, error);

  return editor->file != NULL && read_model (editor, layers, cancellable, error)
             ? g_steal_pointer (&editor)
             : NULL;
}

void
ps_onnx_editor_free (PsOnnxEditor *editor)
{
  for (guint i = 0; editor->sites != NULL && i < editor->sites->len; i++)
    g_clear_pointer (&editor->places[i].fields, g_bytes_unref);

  g_free (editor->places);
  g_clear_pointer (&editor->sites, g_array_unref);
  g_clear_pointer (&editor->nodes, g_array_unref);
  g_hash_table_unref (editor->names);
  g_hash_table_unref (editor->weight_files);
  g_clear_pointer (&editor->model, ps_onnx_model_free);
  g_clear_pointer (&editor->file, g_mapped_file_unref);
  g_free (editor->path);
  g_free (editor);
}

static gboolean
is_as_in_file (const PsOnnxSite *site, const PsProblem *problem)
{
  return problem->type == site->pool.type && !problem->ceil_mode == !site->pool.window.ceil_mode
         && !problem->count_include_pad == !site->pool.counts_padding
         && has_window (&site->pool.window, problem->n_dims, problem->axes);
}

PsMessage *
ps_onnx_editor_find_obstacle (const PsOnnxEditor *editor, guint layer, const PsProblem *problem)
{
  const PsOnnxSite *site = get_site (editor, layer);
  const Place *place = &editor->places[layer];
  PsOnnxType type = site->pool.element_type;

  if (ps_onnx_model_get_opset (editor->model) < PS_ONNX_MIN_WRITTEN_OPSET)
    return ps_message_new (N_ ("The model’s opset is below %d. Export it with a newer one."),
                           PS_ONNX_MIN_WRITTEN_OPSET);
  if (place->node == NO_INDEX)
    return ps_message_new (
        N_ ("It is inside a function or a subgraph, which are kept as they are."));
  if (type != PS_ONNX_TYPE_FLOAT && type != PS_ONNX_TYPE_FLOAT16)
    return ps_message_new (N_ ("Its elements are %s in the file."), ps_onnx_type_to_string (type));
  if (site->node->n_outputs > 1 && site->node->outputs[1][0] != '\0')
    return ps_message_new (N_ ("The model asks for its indices, which a recipe does not give."));
  if (site->is_disputed)
    return ps_message_new (N_ ("Runtimes disagree about the shape of its output."));
  if (place->has_open_field && site->pool.fits_field)
    return ps_message_new (N_ ("Its window depends on a symbolic size."));
  if (!is_as_in_file (site, problem))
    return ps_message_new (N_ ("It was changed, and is no longer the pool in the file."));

  return NULL;
}

gboolean
ps_onnx_editor_can_share (const PsOnnxEditor *editor, guint source, guint layer)
{
  const PsOnnxSite *first = get_site (editor, source);
  const PsOnnxSite *second = get_site (editor, layer);

  return source != layer && ps_onnx_pool_is_plain (&first->pool) && second->pool.order[0] == 0
         && second->pool.order[1] == 1
         && g_str_equal (first->node->inputs[0], second->node->inputs[0]);
}

static GBytes *
translate (const PsOnnxEditor *editor, const PsOnnxEdit *edit, GHashTable *names)
{
  const PsOnnxSite *site = get_site (editor, edit->layer);
  const Place *place = &editor->places[edit->layer];
  const PsOnnxReplacement replacement = {
    .site = site,
    .original = g_array_index (editor->nodes, PsWireField, place->node).contents,
    .opset = ps_onnx_model_get_opset (editor->model),
    .has_open_field = place->has_open_field,
    .input = edit->n_shared_steps > 0 ? get_site (editor, edit->source)->node->outputs[0]
                                      : site->node->inputs[0],
    .first_step = edit->n_shared_steps,
    .names = names,
  };

  return ps_onnx_nodes_from_recipe (&replacement, edit->problem);
}

/* Without a reshape each axis goes its own way, and past the reach of its windows it only repeats
 * with their strides. So every size up to a few such reaches stands for all. */
static gboolean
holds_at_every_size (const PsProblem *given, PsPhase phase)
{
  PsProblem problem = *given;
  guint64 n_sizes = 0;

  for (guint d = 0; d < problem.n_dims; d++)
    n_sizes = MAX (n_sizes, 3 * (ps_axis_extent (&problem.axes[d]) + problem.axes[d].stride));

  if (n_sizes > MAX_SIZES_TRIED)
    return FALSE;

  for (guint64 growth = 0; growth < n_sizes; growth++)
    {
      for (guint d = 0; d < problem.n_dims; d++)
        {
          PsAxis *axis = &problem.axes[d];
          gint64 least = (gint64) ps_axis_extent (axis) - axis->pad_lower - axis->pad_upper;

          axis->size = MAX (least, 1) + growth;
        }

      if (!ps_problem_validate (&problem, NULL) || !ps_proof_accepts (&problem, phase))
        return FALSE;
    }

  return TRUE;
}

gboolean
ps_onnx_editor_can_express (const PsOnnxEditor *editor, const PsOnnxEdit *edit, PsPhase phase)
{
  g_autoptr (GBytes) fields = translate (editor, edit, NULL);

  return fields != NULL
         && (!editor->places[edit->layer].has_open_field
             || holds_at_every_size (edit->problem, phase));
}

void
ps_onnx_editor_apply (PsOnnxEditor *editor, const PsOnnxEdit *edit)
{
  Place *place = &editor->places[edit->layer];

  g_return_if_fail (place->fields == NULL);

  place->fields = translate (editor, edit, editor->names);
  place->source = edit->n_shared_steps > 0 ? edit->source : NO_INDEX;
}

static gboolean
is_same_file (const char *a, const char *b)
{
  GStatBuf first;
  GStatBuf second;

  return g_stat (a, &first) == 0 && g_stat (b, &second) == 0 && first.st_dev == second.st_dev
         && first.st_ino == second.st_ino;
}

static char *
locate_beside (const char *model_path, const char *location)
{
  g_autofree char *folder = g_path_get_dirname (model_path);

  return g_build_filename (folder, location, NULL);
}

gboolean
ps_onnx_editor_check_output (const PsOnnxEditor *editor, const char *path, GError **error)
{
  g_autofree const char **locations =
      (const char **) g_hash_table_get_keys_as_array (editor->weight_files, NULL);
  gboolean is_input = is_same_file (path, editor->path);

  for (const char **location = locations; *location != NULL && !is_input; location++)
    {
      g_autofree char *weights = locate_beside (editor->path, *location);

      is_input = is_same_file (path, weights);
    }

  if (is_input)
    {
      g_autofree char *name = g_filename_display_name (path);

      ps_set_error (
          error, PS_ERROR_VALUE,
          N_ ("“%s” holds the model that is being rewritten. Choose another name for the new one."),
          name);
    }

  return !is_input;
}

const char *
ps_onnx_editor_find_missing_weights (const PsOnnxEditor *editor, const char *path)
{
  g_autofree const char **locations =
      (const char **) g_hash_table_get_keys_as_array (editor->weight_files, NULL);

  for (const char **location = locations; *location != NULL; location++)
    {
      g_autofree char *weights = locate_beside (path, *location);

      if (!g_file_test (weights, G_FILE_TEST_EXISTS))
        return *location;
    }

  return NULL;
}

/* A source may stand later in the graph than the layer that now reads it. It reads the same tensor,
 * so it can move up. */
static void
append_layer (const PsOnnxEditor *editor, guint layer, gboolean *is_written, GByteArray *fields)
{
  const Place *place = &editor->places[layer];
  const PsWireField *node = &g_array_index (editor->nodes, PsWireField, place->node);

  if (is_written[layer])
    return;

  is_written[layer] = TRUE;
  if (place->source != NO_INDEX)
    append_layer (editor, place->source, is_written, fields);

  if (place->fields != NULL)
    g_byte_array_append (fields, g_bytes_get_data (place->fields, NULL),
                         g_bytes_get_size (place->fields));
  else
    g_byte_array_append (fields, node->start, node->contents.end - node->start);
}

gboolean
ps_onnx_editor_write (const PsOnnxEditor *editor, GOutputStream *stream, GCancellable *cancellable,
                      GError **error)
{
  g_autofree gboolean *is_written = g_new0 (gboolean, editor->sites->len);
  g_autofree GBytes **replacements = g_new0 (GBytes *, editor->nodes->len);
  g_autoptr (GPtrArray) owned = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);

  for (guint layer = 0; layer < editor->sites->len; layer++)
    {
      guint node = editor->places[layer].node;

      if (node == NO_INDEX)
        continue;

      GByteArray *fields = g_byte_array_new ();

      append_layer (editor, layer, is_written, fields);
      replacements[node] = g_byte_array_free_to_bytes (fields);
      g_ptr_array_add (owned, replacements[node]);
    }

  return ps_onnx_splice (editor->file, editor->nodes, replacements, stream, cancellable, error);
}
