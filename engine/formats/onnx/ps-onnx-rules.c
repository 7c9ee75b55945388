#include "config.h"

#include "engine/formats/onnx/ps-onnx-rules.h"

static gpointer
index_rules (gpointer unused)
{
  static const PsOnnxRule *const tables[] = {
    ps_onnx_elementwise_rules, ps_onnx_source_rules,  ps_onnx_movement_rules,
    ps_onnx_linear_rules,      ps_onnx_spatial_rules, ps_onnx_sequence_rules,
  };
  GHashTable *index = g_hash_table_new (g_str_hash, g_str_equal);

  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++)
    for (const PsOnnxRule *rule = tables[i]; rule->ops != NULL; rule++)
      {
        g_autofree char **ops = g_strsplit (rule->ops, " ", -1);

        for (char **op = ops; *op != NULL; op++)
          if (!g_hash_table_insert (index, *op, (gpointer) rule))
            g_critical ("%s has two shape rules", *op);
      }

  return index;
}

PsOnnxValue
ps_onnx_infer (const PsOnnxCall *call, guint output)
{
  static GOnce index = G_ONCE_INIT;
  const PsOnnxRule *rule = g_hash_table_lookup (g_once (&index, index_rules, NULL), call->op);
  PsOnnxCall attempt = *call;
  PsOnnxValue out = { 0 };

  attempt.output = output;
  if (ps_onnx_call_has_input (call, 0))
    out.type = call->inputs[0]->type;

  if (rule == NULL)
    ps_onnx_call_fail (&attempt, PS_ONNX_GAP_NO_RULE);
  else
    rule->infer (&attempt, rule, &out);

  if (rule == NULL || !ps_onnx_call_require (&attempt, ps_onnx_value_fits (&out)))
    return (PsOnnxValue){ .gap = attempt.gap };

  if (rule->type != PS_ONNX_TYPE_UNDEFINED)
    out.type = rule->type;
  ps_onnx_value_round (&out);

  return out;
}
