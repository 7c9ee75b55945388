#include "config.h"

#include "engine/formats/onnx/ps-onnx-symbols.h"

#include <glib/gi18n-lib.h>

#include "engine/ps-error.h"
#include "engine/ps-text.h"

struct _PsOnnxSymbols
{
  GHashTable *sizes; /* name to GUINT_TO_POINTER; 0 if it has none */
};

/* NULL if there is none, or it has too many dimensions. */
static const Onnx__Shape *
get_shape (const Onnx__Declaration *declaration)
{
  const Onnx__TensorType *tensor = declaration->type != NULL ? declaration->type->tensor : NULL;
  const Onnx__Shape *shape = tensor != NULL ? tensor->shape : NULL;

  return shape != NULL && shape->n_dims <= PS_ONNX_MAX_RANK ? shape : NULL;
}

/* Returns NULL for a fixed dimension, and sets its size. Converters also write a fixed size as a
 * name, and an open one as -1 or as a placeholder that unrelated dimensions share. */
static char *
read_dimension (const Onnx__Declaration *declaration, guint axis, gint64 *size)
{
  static const char *const placeholders[] = { "", "?", "-1", "None", NULL };
  const Onnx__Dimension *dimension = get_shape (declaration)->dims[axis];

  *size = dimension->size;
  if ((dimension->has_size && *size >= 0)
      || g_ascii_string_to_signed (dimension->symbol, 10, 0, G_MAXINT64, size, NULL))
    return NULL;

  g_autofree char *name = g_strv_contains (placeholders, dimension->symbol)
                              ? g_strdup_printf ("%s.%u", declaration->name, axis)
                              : g_strdup (dimension->symbol);

  return g_utf8_make_valid (name, -1);
}

/* Appends the names that are new to `order`. */
static void
collect_symbols (PsOnnxSymbols *symbols, const Onnx__Declaration *input, GPtrArray *order)
{
  const Onnx__Shape *shape = get_shape (input);

  for (guint axis = 0; shape != NULL && axis < shape->n_dims; axis++)
    {
      gint64 size = 0;
      char *name = read_dimension (input, axis, &size);

      if (name == NULL)
        continue;

      /* Recurrent networks put the batch second, and then name it. */
      g_autofree char *lower = g_ascii_strdown (name, -1);
      gboolean is_batch = axis == 0 || strstr (lower, "batch") != NULL
                          || g_hash_table_lookup (symbols->sizes, name) != NULL;

      if (g_hash_table_insert (symbols->sizes, name, GUINT_TO_POINTER (is_batch ? 1 : 0)))
        g_ptr_array_add (order, name);
    }
}

static gboolean
check_given (const PsOnnxSymbols *symbols, GHashTable *given, GPtrArray *order, GError **error)
{
  GHashTableIter iter;
  gpointer name = NULL;

  g_hash_table_iter_init (&iter, given);
  while (g_hash_table_iter_next (&iter, &name, NULL))
    {
      if (g_hash_table_contains (symbols->sizes, name))
        continue;

      g_autofree char *excerpt = ps_text_excerpt (name);

      if (order->len == 0)
        {
          ps_set_error (error, PS_ERROR_VALUE,
                        N_ ("The model has no dimension “%s”: all its sizes are fixed. Change a "
                            "layer’s batch with --batch-size instead."),
                        excerpt);
          return FALSE;
        }

      g_autofree char *nearest =
          ps_text_excerpt (ps_text_nearest (name, (const char *const *) order->pdata));

      ps_set_error (error, PS_ERROR_VALUE,
                    N_ ("The model has no dimension “%s”. Give one that it has, such as “%s”."),
                    excerpt, nearest);
      return FALSE;
    }

  return TRUE;
}

PsOnnxSymbols *
ps_onnx_symbols_new (const Onnx__Graph *graph, GHashTable *given, PsLayers *layers, GError **error)
{
  g_autoptr (PsOnnxSymbols) symbols = g_new0 (PsOnnxSymbols, 1);
  g_autoptr (GPtrArray) order = g_ptr_array_new_null_terminated (0, NULL, TRUE);

  symbols->sizes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (gsize i = 0; i < graph->n_inputs; i++)
    collect_symbols (symbols, graph->inputs[i], order);

  if (given != NULL && !check_given (symbols, given, order, error))
    return NULL;

  for (guint i = 0; i < order->len; i++)
    {
      const char *name = g_ptr_array_index (order, i);
      gpointer size = given != NULL ? g_hash_table_lookup (given, name) : NULL;
      gboolean is_assumed = size == NULL;

      if (is_assumed)
        size = g_hash_table_lookup (symbols->sizes, name);
      else
        g_hash_table_insert (symbols->sizes, g_strdup (name), size);

      ps_layers_add_dim (layers, name, GPOINTER_TO_UINT (size), is_assumed);
    }

  return g_steal_pointer (&symbols);
}

void
ps_onnx_symbols_free (PsOnnxSymbols *symbols)
{
  g_hash_table_unref (symbols->sizes);
  g_free (symbols);
}

PsOnnxValue
ps_onnx_symbols_resolve (const PsOnnxSymbols *symbols, const Onnx__Declaration *declaration)
{
  const PsOnnxValue undeclared = { .gap = { PS_ONNX_GAP_UNDECLARED, declaration->name } };
  const Onnx__Shape *shape = get_shape (declaration);

  if (shape == NULL)
    return undeclared;

  PsOnnxValue value = { .type = declaration->type->tensor->type, .rank = shape->n_dims };

  for (guint axis = 0; axis < value.rank; axis++)
    {
      g_autofree char *name = read_dimension (declaration, axis, &value.dims[axis]);
      gpointer lasting_name = NULL;
      gpointer size = NULL;

      if (name == NULL)
        continue;
      if (!g_hash_table_lookup_extended (symbols->sizes, name, &lasting_name, &size))
        return undeclared;
      if (size == NULL)
        return (PsOnnxValue){ .gap = { PS_ONNX_GAP_UNSET_SYMBOL, lasting_name } };

      value.dims[axis] = GPOINTER_TO_UINT (size);
    }

  return ps_onnx_value_fits (&value) ? value : undeclared;
}
