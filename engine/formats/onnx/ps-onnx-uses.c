#include "config.h"

#include "engine/formats/onnx/ps-onnx-uses.h"

/* Far more than the arithmetic between any normalisation's reduction and its division. */
#define MAX_USES_FOLLOWED 32

typedef enum
{
  USE_VIEW, /* the result has the same elements */
  USE_SUBTRAHEND,
  USE_ARITHMETIC, /* any other */
  USE_DIVISOR,
  USE_OTHER,
} UseKind;

typedef struct
{
  UseKind kind;
  guint result;
  guint minuend; /* the origin of what a subtrahend is taken from */
} Use;

struct _PsOnnxUses
{
  GHashTable *lists;   /* a tensor's id to a GArray of Use */
  GHashTable *origins; /* a view's id to that of the tensor that it shows */
};

static guint
get_origin (const PsOnnxUses *uses, const PsOnnxCall *call)
{
  guint id = call->node->n_inputs > 0 && call->inputs[0] != NULL ? call->inputs[0]->id : 0;
  gpointer origin = g_hash_table_lookup (uses->origins, GUINT_TO_POINTER (id));

  return origin != NULL ? GPOINTER_TO_UINT (origin) : id;
}

static gboolean
is_negative_power (const PsOnnxCall *call)
{
  return ps_onnx_call_is (call, "Pow") && ps_onnx_call_has_input (call, 1)
         && call->inputs[1]->is_constant && call->inputs[1]->elements[0] < 0;
}

static UseKind
classify (const PsOnnxCall *call, guint input)
{
  if (ps_onnx_call_is (call, "Cast CastLike Expand Reshape Squeeze Tile Transpose Unsqueeze"))
    return input == 0 ? USE_VIEW : USE_OTHER;
  if (input == 0 ? ps_onnx_call_is (call, "Reciprocal") || is_negative_power (call)
                 : ps_onnx_call_is (call, "Div"))
    return USE_DIVISOR;
  if (input == 1 && ps_onnx_call_is (call, "Sub"))
    return USE_SUBTRAHEND;

  return ps_onnx_call_is (call, "Abs Add Clip Div Max Mul Neg Pow Relu Sqrt Sub") ? USE_ARITHMETIC
                                                                                  : USE_OTHER;
}

static gboolean
record_uses (PsOnnxCall *call, const PsOnnxCall *owner, gpointer data, GError **error)
{
  PsOnnxUses *uses = data;

  if (call->node->n_outputs == 0 || ps_onnx_call_is (call, "Identity Shape Size"))
    return TRUE;

  for (guint i = 0; i < call->node->n_inputs; i++)
    {
      if (call->inputs[i] == NULL || (i > 0 && ps_onnx_call_is (call, "CastLike")))
        continue;

      gpointer id = GUINT_TO_POINTER (call->inputs[i]->id);
      GArray *list = g_hash_table_lookup (uses->lists, id);
      Use use = { classify (call, i), call->results[0].id, get_origin (uses, call) };

      if (list == NULL)
        {
          list = g_array_new (FALSE, FALSE, sizeof (Use));
          g_hash_table_insert (uses->lists, id, list);
        }

      g_array_append_val (list, use);
      if (use.kind == USE_VIEW)
        g_hash_table_insert (uses->origins, GUINT_TO_POINTER (use.result),
                             GUINT_TO_POINTER (use.minuend));
    }

  return TRUE;
}

PsOnnxUses *
ps_onnx_uses_new (const Onnx__Model *model, const PsOnnxSymbols *symbols, GCancellable *cancellable,
                  GError **error)
{
  g_autoptr (PsOnnxUses) uses = g_new (PsOnnxUses, 1);

  uses->lists = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  uses->origins = g_hash_table_new (NULL, NULL);

  return ps_onnx_walk (model, symbols, record_uses, uses, cancellable, error)
             ? g_steal_pointer (&uses)
             : NULL;
}

void
ps_onnx_uses_free (PsOnnxUses *uses)
{
  g_hash_table_unref (uses->lists);
  g_hash_table_unref (uses->origins);
  g_free (uses);
}

typedef struct
{
  const PsOnnxUses *uses;
  guint source; /* the origin of the reduction's input */
  guint n_followed;
  gboolean is_subtracted; /* from the source */
} Search;

/* Whether nothing but arithmetic reads the tensor, or any view of it. */
static gboolean
stays_in_arithmetic (Search *search, guint id)
{
  const GArray *list = g_hash_table_lookup (search->uses->lists, GUINT_TO_POINTER (id));

  for (guint i = 0; list != NULL && i < list->len; i++)
    {
      const Use *use = &g_array_index (list, Use, i);

      if (++search->n_followed > MAX_USES_FOLLOWED || use->kind == USE_OTHER
          || (use->kind == USE_VIEW && !stays_in_arithmetic (search, use->result)))
        return FALSE;

      search->is_subtracted |= use->kind == USE_SUBTRAHEND && use->minuend == search->source;
    }

  return list != NULL;
}

/* Whether every way on from the tensor leads through arithmetic to a divisor. */
static gboolean
ends_as_divisor (Search *search, guint id)
{
  const GArray *list = g_hash_table_lookup (search->uses->lists, GUINT_TO_POINTER (id));

  for (guint i = 0; list != NULL && i < list->len; i++)
    {
      const Use *use = &g_array_index (list, Use, i);

      if (++search->n_followed > MAX_USES_FOLLOWED || use->kind == USE_OTHER
          || (use->kind != USE_DIVISOR && !ends_as_divisor (search, use->result)))
        return FALSE;
    }

  return list != NULL;
}

gboolean
ps_onnx_uses_normalise (const PsOnnxUses *uses, const PsOnnxCall *reduction)
{
  Search centre = { uses, get_origin (uses, reduction) };
  Search spread = centre;
  guint id = reduction->node->n_outputs > 0 ? reduction->results[0].id : 0;

  return (stays_in_arithmetic (&centre, id) && centre.is_subtracted)
         || ends_as_divisor (&spread, id);
}
