#include "engine/formats/code/ps-code-private.h"
#include "engine/ps-text.h"

static const struct
{
  const char *name;
  const char *comment;
  const char *ending;
  void (*write) (GString *code, const PsProblem *problem, const PsShapedRecipe *recipe);
} kinds[PS_N_CODE_KINDS] = {
  [PS_CODE_TORCH] = { "torch", "#", ".py", ps_write_torch },
  [PS_CODE_POPLIBS] = { "poplibs", "//", ".cpp", ps_write_poplibs },
};

void
ps_code_append_list (GString *code, const char *open, const gint64 *values, guint n_values,
                     const char *close)
{
  g_string_append (code, open);
  for (guint i = 0; i < n_values; i++)
    g_string_append_printf (code, "%s%" G_GINT64_FORMAT, i > 0 ? ", " : "", values[i]);
  g_string_append (code, close);
}

void
ps_code_append_field (GString *code, const PsShape *shape)
{
  for (guint d = 0; d < shape->n_dims; d++)
    g_string_append_printf (code, "%s%" G_GUINT64_FORMAT, d > 0 ? ", " : "", shape->field[d]);
}

void
ps_code_append_order (GString *code, const PsRecipeStep *step, gboolean undoes)
{
  gint64 order[PS_MAX_DIMS] = { 0 };

  for (guint d = 0; d < step->n_dims; d++)
    order[undoes ? step->order[d] : d] = 2 + (undoes ? d : step->order[d]);

  ps_code_append_list (code, "0, 1, ", order, step->n_dims, "");
}

PsWindowLists
ps_window_lists_from_problem (const PsProblem *pool)
{
  PsWindowLists lists = { 0 };

  for (guint d = 0; d < pool->n_dims; d++)
    {
      const PsAxis *axis = &pool->axes[d];

      lists.size[d] = (gint64) axis->size;
      lists.kernel[d] = (gint64) axis->kernel;
      lists.stride[d] = (gint64) axis->stride;
      lists.dilation[d] = (gint64) axis->dilation;
      lists.lower[d] = axis->pad_lower;
      lists.upper[d] = ps_problem_padded_size (pool, d) - lists.size[d] - axis->pad_lower;
    }

  return lists;
}

char *
ps_code_write (PsCodeKind kind, const PsProblem *problem, const char *remark)
{
  const char *comment = kinds[kind].comment;
  GString *code = g_string_new (NULL);
  g_autofree char *name = ps_text_printable (problem->name);
  PsShapedRecipe recipe;

  g_return_val_if_fail (ps_recipe_shape (problem, &recipe, NULL, NULL),
                        g_string_free (code, FALSE));

  g_string_append_printf (code, "%s Written by Poolscope for a %s pool in %s.\n", comment,
                          ps_pool_type_to_string (problem->type),
                          ps_dtype_to_string (problem->dtype));
  g_string_append_printf (code, "%s The input is [%" G_GUINT64_FORMAT ", %" G_GUINT64_FORMAT ", ",
                          comment, problem->batch, problem->channels);
  ps_code_append_field (code, &recipe.values[0].shape);
  g_string_append (code, "].\n");

  /* Python reads a coding from the first two lines, and C++ goes on after a last backslash. */
  if (*name != '\0')
    g_string_append_printf (code, "%s Layer: \"%s\".\n", comment, name);
  if (remark != NULL)
    g_string_append_printf (code, "%s %s\n", comment, remark);

  kinds[kind].write (code, problem, &recipe);

  return g_string_free (code, FALSE);
}

const char *
ps_code_kind_to_string (PsCodeKind kind)
{
  return kinds[kind].name;
}

const char *
ps_code_kind_get_comment (PsCodeKind kind)
{
  return kinds[kind].comment;
}

const char *
ps_code_kind_get_ending (PsCodeKind kind)
{
  return kinds[kind].ending;
}
