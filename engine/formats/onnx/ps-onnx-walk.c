/* Keeps the values of each graph and function by name, and bounds the work. The rules give a node's
 * results, and ps-onnx-control.c decides how its subgraphs run. */

#include "config.h"

#include "engine/formats/onnx/ps-onnx-walk.h"

#include "engine/formats/onnx/ps-onnx-control.h"
#include "engine/formats/onnx/ps-onnx-rules.h"
#include "engine/formats/onnx/ps-onnx-trail.h"
#include "engine/formats/onnx/ps-onnx-wire.h"

/* Functions that call each other can do far more work than the file's size suggests. */
#define MAX_STEPS 20000000
#define MAX_REPLAYED_STEPS 4000000
#define STEPS_PER_TENSOR (MAX_STEPS / PS_ONNX_MAX_TENSORS)
#define MAX_LABEL_BYTES 512

typedef struct
{
  const PsOnnxSymbols *symbols;
  gint64 opset;
  GHashTable *functions; /* see function_key() */
  GStringChunk *names;   /* that gaps refer to */
  PsOnnxStore *store;
  guint64 n_steps;
  guint64 n_replayed_steps;
  PsOnnxVisitor visit;
  gpointer user_data;
  GCancellable *cancellable;
  guint n_ids;
  gint64 batch; /* the first size of the first input; 0 if that is unknown */
} Walk;

/* A graph, or one call of a function. */
struct _PsOnnxScope
{
  Walk *walk;
  GHashTable *values;       /* name to PsOnnxValue, or to NULL */
  GHashTable *declarations; /* name to Onnx__Declaration */
  const PsOnnxScope *outer; /* whose values a subgraph sees */
  const PsOnnxCall *owner;
  const PsOnnxCall *caller; /* of the innermost function */
  const Onnx__Function *function;
  guint depth;
  gboolean is_replay;
};

static void
scope_clear (PsOnnxScope *scope)
{
  g_hash_table_unref (scope->values);
  g_hash_table_unref (scope->declarations);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PsOnnxScope, scope_clear)

static PsOnnxScope
scope_new_within (const PsOnnxScope *parent)
{
  PsOnnxScope scope = *parent;

  scope.values = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  scope.declarations = g_hash_table_new (g_str_hash, g_str_equal);
  scope.depth++;

  return scope;
}

static void
define (PsOnnxScope *scope, const char *name, const PsOnnxValue *value)
{
  g_hash_table_insert (scope->values, (gpointer) name, g_memdup2 (value, sizeof *value));
}

/* NULL for an input that a node, or the caller of its function, leaves out. */
static const PsOnnxValue *
look_up (const PsOnnxScope *scope, const char *name)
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
copy_result (const PsOnnxScope *scope, const char *name, PsOnnxValue *result)
{
  const PsOnnxValue *value = look_up (scope, name);

  if (value != NULL)
    *result = *value;
}

static gboolean
spend (const PsOnnxScope *scope, guint64 n_steps, GError **error)
{
  Walk *walk = scope->walk;
  guint64 *spent = scope->is_replay ? &walk->n_replayed_steps : &walk->n_steps;

  *spent += n_steps;
  if (*spent <= (scope->is_replay ? MAX_REPLAYED_STEPS : MAX_STEPS))
    return !g_cancellable_set_error_if_cancelled (walk->cancellable, error);

  ps_onnx_set_size_error (error);
  return FALSE;
}

static gboolean
is_default_domain (const char *domain)
{
  return domain[0] == '\0' || g_str_equal (domain, "ai.onnx");
}

gint64
ps_onnx_model_get_opset (const Onnx__Model *model)
{
  gint64 opset = 0;

  for (gsize i = 0; i < model->n_opsets; i++)
    if (is_default_domain (model->opsets[i]->domain))
      opset = model->opsets[i]->version;

  return opset;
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
make_label (Walk *walk, const PsOnnxScope *scope, const Onnx__Node *node)
{
  const char *own = node->name[0] == '\0' && node->n_outputs > 0 ? node->outputs[0] : node->name;

  return scope->caller != NULL ? join_names (walk, scope->caller->label, '/', own) : own;
}

/* What a reference inside a function stands for: the caller's attribute, a default, or nothing. */
static const Onnx__Attribute *
resolve_reference (const PsOnnxScope *scope, const char *name)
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
resolve_attributes (const PsOnnxScope *scope, const Onnx__Node *node, gsize *n_resolved)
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

static gboolean walk_nodes (PsOnnxScope *scope, Onnx__Node *const *nodes, gsize n_nodes,
                            GError **error);

static gboolean
walk_graph (PsOnnxScope *scope, const Onnx__Graph *graph, const PsOnnxRun *run, GError **error)
{
  Walk *walk = scope->walk;
  gsize n_tensors = graph->n_inputs + graph->n_initializers + graph->n_outputs;

  if (!spend (scope, (n_tensors + 1) * STEPS_PER_TENSOR + graph->n_inner_values, error))
    return FALSE;

  for (gsize i = 0; i < graph->n_inputs; i++)
    {
      PsOnnxValue value = i < run->n_inputs
                              ? run->inputs[i]
                              : ps_onnx_symbols_resolve (walk->symbols, graph->inputs[i]);

      if (value.id == 0)
        value.id = ++walk->n_ids;
      if (i == 0 && scope->outer == NULL)
        {
          value.trail.follows_input = TRUE;
          walk->batch = value.rank > 1 ? value.dims[0] : 0;
        }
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

  return walk_nodes (scope, graph->nodes, graph->n_nodes, error);
}

static gboolean
walk_function (const PsOnnxScope *scope, const PsOnnxCall *call, const Onnx__Function *function,
               PsOnnxValue *results, GError **error)
{
  g_auto (PsOnnxScope) inner = scope_new_within (scope);

  inner.outer = NULL;
  inner.caller = call;
  inner.function = function;

  if (!spend (scope, function->n_inputs * STEPS_PER_TENSOR, error))
    return FALSE;

  for (gsize i = 0; i < function->n_inputs; i++)
    define (&inner, function->inputs[i], ps_onnx_call_has_input (call, i) ? call->inputs[i] : NULL);

  if (!walk_nodes (&inner, function->nodes, function->n_nodes, error))
    return FALSE;

  for (gsize i = 0; i < MIN (function->n_outputs, call->node->n_outputs); i++)
    copy_result (&inner, function->outputs[i], &results[i]);

  return TRUE;
}

PsOnnxValue *
ps_onnx_scope_run (const PsOnnxScope *scope, const Onnx__Graph *graph, const PsOnnxRun *run,
                   GError **error)
{
  g_auto (PsOnnxScope) inner = scope_new_within (scope);

  inner.outer = scope;
  inner.is_replay |= run->is_replay;
  if (run->owner != NULL)
    inner.owner = run->owner;

  if (!walk_graph (&inner, graph, run, error))
    return NULL;

  PsOnnxValue *outputs = g_new0 (PsOnnxValue, graph->n_outputs + 1);

  for (gsize i = 0; i < graph->n_outputs; i++)
    {
      outputs[i].gap.kind = PS_ONNX_GAP_DANGLING;
      copy_result (&inner, graph->outputs[i]->name, &outputs[i]);
    }

  return outputs;
}

static void
define_result (PsOnnxScope *scope, const char *name, PsOnnxValue *result)
{
  const Onnx__Declaration *declaration = g_hash_table_lookup (scope->declarations, name);

  if (declaration != NULL)
    {
      PsOnnxValue stored = ps_onnx_symbols_resolve (scope->walk->symbols, declaration);

      ps_onnx_trail_weigh_stored (result, &stored, name, scope->walk->batch);
    }

  if (result->id == 0)
    result->id = ++scope->walk->n_ids;
  define (scope, name, result);
}

/* An upper bound on the work, most of which is searching the attributes for each output. */
static guint64
count_steps (const PsOnnxScope *scope, const Onnx__Node *node)
{
  guint64 n_steps = (node->n_outputs + 1) * (node->n_inputs + node->n_attributes)
                    + MAX (node->n_outputs, 1) * STEPS_PER_TENSOR;

  if (scope->caller != NULL)
    n_steps += node->n_attributes * (scope->caller->n_attributes + scope->function->n_defaults)
               + protobuf_c_message_get_packed_size (&node->base) / 4;

  return n_steps;
}

static gboolean
walk_node (PsOnnxScope *scope, const Onnx__Node *node, GError **error)
{
  Walk *walk = scope->walk;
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
    .store = walk->store,
  };
  PsOnnxCall visited = call;

  for (gsize i = 0; i < node->n_inputs; i++)
    inputs[i] = look_up (scope, node->inputs[i]);

  for (gsize i = 0; i < node->n_outputs; i++)
    {
      results[i] = ps_onnx_infer (&call, i);
      ps_onnx_trail_follow (&call, &results[i]);
      if (results[i].id == 0)
        results[i].id = ++walk->n_ids;
    }

  if (function != NULL
          ? !walk_function (scope, &call, function, results, error)
          : !(scope->is_replay || walk->visit (&visited, scope->owner, walk->user_data, error))
                || !ps_onnx_control_follow (scope, &call, results, error))
    return FALSE;

  for (gsize i = 0; i < node->n_outputs; i++)
    define_result (scope, node->outputs[i], &results[i]);

  return TRUE;
}

static gboolean
walk_nodes (PsOnnxScope *scope, Onnx__Node *const *nodes, gsize n_nodes, GError **error)
{
  if (scope->depth > PS_ONNX_MAX_NESTING + 1)
    {
      ps_onnx_set_nesting_error (error);
      return FALSE;
    }

  for (gsize i = 0; i < n_nodes; i++)
    if (!spend (scope, count_steps (scope, nodes[i]), error) || !walk_node (scope, nodes[i], error))
      return FALSE;

  return TRUE;
}

gboolean
ps_onnx_walk (const Onnx__Model *model, const PsOnnxSymbols *symbols, PsOnnxVisitor visit,
              gpointer user_data, GCancellable *cancellable, GError **error)
{
  g_autoptr (GHashTable) functions = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GStringChunk) names = g_string_chunk_new (4096);
  g_autoptr (GPtrArray) blocks = g_ptr_array_new_with_free_func (g_free);
  Walk walk = {
    .symbols = symbols,
    .opset = ps_onnx_model_get_opset (model),
    .functions = functions,
    .names = names,
    .store = &(PsOnnxStore){ blocks },
    .visit = visit,
    .user_data = user_data,
    .cancellable = cancellable,
  };
  g_auto (PsOnnxScope) scope = scope_new_within (&(PsOnnxScope){ &walk });

  for (gsize i = 0; i < model->n_functions; i++)
    {
      Onnx__Function *function = model->functions[i];

      g_hash_table_insert (
          functions, function_key (function->domain, function->name, function->overload), function);
    }

  return walk_graph (&scope, model->graph, &(PsOnnxRun){ 0 }, error);
}
