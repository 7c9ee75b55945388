/* The rules come first, and a shape stored in the file only bridges what they cannot infer: stored
 * shapes are stale once a dimension is set, and old exporters counted a window that ceil_mode
 * drops. */

#include "config.h"

#include "engine/formats/onnx/ps-onnx-walk.h"

#include "engine/formats/onnx/ps-onnx-rules.h"
#include "engine/formats/onnx/ps-onnx-wire.h"

/* Functions that call each other can do far more work than the file's size suggests. */
#define MAX_STEPS 20000000
#define STEPS_PER_TENSOR (MAX_STEPS / PS_ONNX_MAX_TENSORS)
#define MAX_LABEL_BYTES 512

typedef struct
{
  const PsOnnxSymbols *symbols;
  gint64 opset;
  GHashTable *functions; /* see function_key() */
  GStringChunk *names;   /* that gaps refer to */
  guint64 n_steps;
  PsOnnxVisitor visit;
  gpointer user_data;
  GCancellable *cancellable;
  guint n_ids;
} Walk;

/* A graph, or one call of a function. */
typedef struct Scope
{
  GHashTable *values;        /* name to PsOnnxValue, or to NULL */
  GHashTable *declarations;  /* name to Onnx__Declaration */
  const struct Scope *outer; /* whose values a subgraph sees */
  const PsOnnxCall *owner;
  const PsOnnxCall *caller; /* of the innermost function */
  const Onnx__Function *function;
  guint depth;
} Scope;

static void
scope_clear (Scope *scope)
{
  g_hash_table_unref (scope->values);
  g_hash_table_unref (scope->declarations);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Scope, scope_clear)

static Scope
scope_new_within (const Scope *parent)
{
  Scope scope = *parent;

  scope.values = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  scope.declarations = g_hash_table_new (g_str_hash, g_str_equal);
  scope.depth++;

  return scope;
}

static void
define (Scope *scope, const char *name, const PsOnnxValue *value)
{
  g_hash_table_insert (scope->values, (gpointer) name, g_memdup2 (value, sizeof *value));
}

/* NULL for an input that a node, or the caller of its function, leaves out. */
static const PsOnnxValue *
look_up (const Scope *scope, const char *name)
{
  static const PsOnnxValue dangling = { .gap = { PS_ONNX_GAP_DANGLING } };
  gpointer value = NULL;

  if (name[0] == '\0')
    return NULL;

  for (; scope != NULL; scope = scope->outer)
    if (g_hash_table_lookup_extended (scope->values, name, NULL, &value))
      return value;

  return &dangling;
}

static void
copy_result (const Scope *scope, const char *name, PsOnnxValue *result)
{
  const PsOnnxValue *value = look_up (scope, name);

  if (value != NULL)
    *result = *value;
}

static gboolean
spend (Walk *walk, guint64 n_steps, GError **error)
{
  walk->n_steps += n_steps;
  if (walk->n_steps <= MAX_STEPS)
    return !g_cancellable_set_error_if_cancelled (walk->cancellable, error);

  ps_onnx_set_size_error (error);
  return FALSE;
}

static gboolean
is_default_domain (const char *domain)
{
  return domain[0] == '\0' || g_str_equal (domain, "ai.onnx");
}

static char *
function_key (const char *domain, const char *name, const char *overload)
{
  return g_strjoin ("\n", domain, name, overload, NULL);
}

static const char *
join_names (Walk *walk, const char *first, char separator, const char *second)
{
  g_autofree char *name =
      g_strdup_printf ("%.*s%c%.*s", MAX_LABEL_BYTES, first, separator, MAX_LABEL_BYTES, second);

  return g_string_chunk_insert_const (walk->names, name);
}

static const char *
make_label (Walk *walk, const Scope *scope, const Onnx__Node *node)
{
  const char *own = node->name[0] == '\0' && node->n_outputs > 0 ? node->outputs[0] : node->name;

  return scope->caller != NULL ? join_names (walk, scope->caller->label, '/', own) : own;
}

/* What a reference inside a function stands for: the caller's attribute, a default, or nothing. */
static const Onnx__Attribute *
resolve_reference (const Scope *scope, const char *name)
{
  if (scope->caller == NULL)
    return NULL;

  const Onnx__Attribute *found = ps_onnx_call_find_attribute (scope->caller, name);

  for (gsize i = 0; found == NULL && i < scope->function->n_defaults; i++)
    if (g_str_equal (scope->function->defaults[i]->name, name))
      found = scope->function->defaults[i];

  return found;
}

static Onnx__Attribute *
resolve_attributes (const Scope *scope, const Onnx__Node *node, gsize *n_resolved)
{
  Onnx__Attribute *resolved = g_new (Onnx__Attribute, node->n_attributes);

  for (gsize i = 0; i < node->n_attributes; i++)
    {
      const Onnx__Attribute *own = node->attributes[i];
      const Onnx__Attribute *source =
          own->reference[0] != '\0' ? resolve_reference (scope, own->reference) : own;

      if (source != NULL)
        {
          resolved[*n_resolved] = *source;
          resolved[(*n_resolved)++].name = own->name;
        }
    }

  return resolved;
}

static gboolean walk_nodes (Walk *walk, Scope *scope, Onnx__Node *const *nodes, gsize n_nodes,
                            GError **error);

static gboolean
walk_graph (Walk *walk, Scope *scope, const Onnx__Graph *graph, GError **error)
{
  gsize n_tensors = graph->n_inputs + graph->n_initializers + graph->n_outputs;

  if (!spend (walk, (n_tensors + 1) * STEPS_PER_TENSOR + graph->n_inner_values, error))
    return FALSE;

  for (gsize i = 0; i < graph->n_inputs; i++)
    {
      PsOnnxValue value = ps_onnx_symbols_resolve (walk->symbols, graph->inputs[i]);

      value.id = ++walk->n_ids;
      define (scope, graph->inputs[i]->name, &value);
    }

  /* Old files list their initializers among the inputs too. */
  for (gsize i = 0; i < graph->n_initializers; i++)
    {
      PsOnnxValue value = ps_onnx_value_from_tensor (graph->initializers[i]);

      value.id = ++walk->n_ids;
      define (scope, graph->initializers[i]->name, &value);
    }

  for (gsize i = 0; i < graph->n_outputs; i++)
    g_hash_table_insert (scope->declarations, graph->outputs[i]->name, graph->outputs[i]);
  for (gsize i = 0; i < graph->n_inner_values; i++)
    g_hash_table_insert (scope->declarations, graph->inner_values[i]->name, graph->inner_values[i]);

  return walk_nodes (walk, scope, graph->nodes, graph->n_nodes, error);
}

static gboolean
walk_function (Walk *walk, const Scope *scope, const PsOnnxCall *call,
               const Onnx__Function *function, PsOnnxValue *results, GError **error)
{
  g_auto (Scope) inner = scope_new_within (scope);

  inner.outer = NULL;
  inner.caller = call;
  inner.function = function;

  if (!spend (walk, function->n_inputs * STEPS_PER_TENSOR, error))
    return FALSE;

  for (gsize i = 0; i < function->n_inputs; i++)
    define (&inner, function->inputs[i], ps_onnx_call_has_input (call, i) ? call->inputs[i] : NULL);

  if (!walk_nodes (walk, &inner, function->nodes, function->n_nodes, error))
    return FALSE;

  for (gsize i = 0; i < MIN (function->n_outputs, call->node->n_outputs); i++)
    copy_result (&inner, function->outputs[i], &results[i]);

  return TRUE;
}

/* The branch that an If takes, where its condition follows from shapes, as PyTorch's do. */
static const Onnx__Attribute *
find_taken_branch (const PsOnnxCall *call)
{
  if (!g_str_equal (call->op, "If") || !ps_onnx_call_has_input (call, 0)
      || !call->inputs[0]->is_constant)
    return NULL;

  return ps_onnx_call_find_attribute (call, call->inputs[0]->elements[0] != 0 ? "then_branch"
                                                                              : "else_branch");
}

static gboolean
walk_subgraphs (Walk *walk, const Scope *scope, const PsOnnxCall *call, PsOnnxValue *results,
                GError **error)
{
  const Onnx__Attribute *taken = find_taken_branch (call);

  for (gsize a = 0; a < call->n_attributes; a++)
    {
      const Onnx__Graph *graph = call->attributes[a].graph;

      if (graph == NULL)
        continue;

      g_auto (Scope) inner = scope_new_within (scope);

      inner.outer = scope;
      inner.owner = call;
      if (!walk_graph (walk, &inner, graph, error))
        return FALSE;

      if (&call->attributes[a] == taken)
        for (gsize i = 0; i < MIN (graph->n_outputs, call->node->n_outputs); i++)
          copy_result (&inner, graph->outputs[i]->name, &results[i]);
    }

  return TRUE;
}

static void
define_result (const Walk *walk, Scope *scope, const char *name, const PsOnnxValue *result)
{
  const Onnx__Declaration *stored = g_hash_table_lookup (scope->declarations, name);

  if (stored != NULL && !ps_onnx_value_is_known (result)
      && result->gap.kind != PS_ONNX_GAP_UNSET_SYMBOL)
    {
      PsOnnxValue declared = ps_onnx_symbols_resolve (walk->symbols, stored);

      if (ps_onnx_value_is_known (&declared))
        {
          declared.id = result->id;
          define (scope, name, &declared);
          return;
        }
    }

  define (scope, name, result);
}

/* An upper bound on the work, most of which is searching the attributes for each output. */
static guint64
count_steps (const Scope *scope, const Onnx__Node *node)
{
  guint64 n_steps = (node->n_outputs + 1) * (node->n_inputs + node->n_attributes)
                    + MAX (node->n_outputs, 1) * STEPS_PER_TENSOR;

  if (scope->caller != NULL)
    n_steps += node->n_attributes * (scope->caller->n_attributes + scope->function->n_defaults)
               + protobuf_c_message_get_packed_size (&node->base) / 4;

  return n_steps;
}

static gboolean
walk_node (Walk *walk, Scope *scope, const Onnx__Node *node, GError **error)
{
  g_autofree const PsOnnxValue **inputs = g_new0 (const PsOnnxValue *, node->n_inputs);
  g_autofree PsOnnxValue *results = g_new0 (PsOnnxValue, node->n_outputs);
  g_autofree char *key = function_key (node->domain, node->op, node->overload);
  const Onnx__Function *function = g_hash_table_lookup (walk->functions, key);
  gsize n_attributes = 0;
  g_autofree Onnx__Attribute *attributes = resolve_attributes (scope, node, &n_attributes);
  const PsOnnxCall call = {
    .node = node,
    .op = is_default_domain (node->domain) ? node->op
                                           : join_names (walk, node->domain, ':', node->op),
    .label = make_label (walk, scope, node),
    .opset = walk->opset,
    .inputs = inputs,
    .results = results,
    .attributes = attributes,
    .n_attributes = n_attributes,
  };
  PsOnnxCall visited = call;

  for (gsize i = 0; i < node->n_inputs; i++)
    inputs[i] = look_up (scope, node->inputs[i]);

  for (gsize i = 0; i < node->n_outputs; i++)
    {
      results[i] = ps_onnx_infer (&call, i);
      results[i].id = g_str_equal (call.op, "Identity") && ps_onnx_call_has_input (&call, 0)
                          ? inputs[0]->id
                          : ++walk->n_ids;
    }

  if (function != NULL ? !walk_function (walk, scope, &call, function, results, error)
                       : !walk->visit (&visited, scope->owner, walk->user_data, error)
                             || !walk_subgraphs (walk, scope, &call, results, error))
    return FALSE;

  for (gsize i = 0; i < node->n_outputs; i++)
    define_result (walk, scope, node->outputs[i], &results[i]);

  return TRUE;
}

static gboolean
walk_nodes (Walk *walk, Scope *scope, Onnx__Node *const *nodes, gsize n_nodes, GError **error)
{
  if (scope->depth > PS_ONNX_MAX_NESTING + 1)
    {
      ps_onnx_set_nesting_error (error);
      return FALSE;
    }

  for (gsize i = 0; i < n_nodes; i++)
    if (!spend (walk, count_steps (scope, nodes[i]), error)
        || !walk_node (walk, scope, nodes[i], error))
      return FALSE;

  return TRUE;
}

gboolean
ps_onnx_walk (const Onnx__Model *model, const PsOnnxSymbols *symbols, PsOnnxVisitor visit,
              gpointer user_data, GCancellable *cancellable, GError **error)
{
  g_autoptr (GHashTable) functions = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GStringChunk) names = g_string_chunk_new (4096);
  g_auto (Scope) scope = scope_new_within (&(Scope){ 0 });
  Walk walk = { symbols, 0, functions, names, 0, visit, user_data, cancellable };

  for (gsize i = 0; i < model->n_opsets; i++)
    if (is_default_domain (model->opsets[i]->domain))
      walk.opset = model->opsets[i]->version;

  for (gsize i = 0; i < model->n_functions; i++)
    {
      Onnx__Function *function = model->functions[i];

      g_hash_table_insert (
          functions, function_key (function->domain, function->name, function->overload), function);
    }

  return walk_graph (&walk, &scope, model->graph, error);
}
