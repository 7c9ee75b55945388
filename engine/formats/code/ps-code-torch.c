/* A PyTorch module. A pool becomes one of PyTorch's where its window allows: up to three
 * dimensions, and the same padding at both ends, of at most half the kernel. Any other is spelled
 * out. */

#include "engine/formats/code/ps-code-private.h"
#include "engine/ps-text.h"
#include "engine/schedule/ps-pool.h"

#include <string.h>

#define INDENT "        "

static gint64
count_native_outputs (const PsWindowLists *lists, guint d, gboolean ceil_mode)
{
  const gint64 size = lists->size[d] + MIN (lists->lower[d], 0) + MIN (lists->upper[d], 0);
  const gint64 padding = MAX (lists->lower[d], 0);
  const gint64 slack = size + 2 * padding - (lists->kernel[d] - 1) * lists->dilation[d] - 1;
  const gint64 count = (slack + (ceil_mode ? lists->stride[d] - 1 : 0)) / lists->stride[d] + 1;

  return slack < 0 ? 0 : count - (ceil_mode && (count - 1) * lists->stride[d] >= size + padding);
}

/* Whether PyTorch's own pool has this window, and if so whether it needs ceil_mode for that. */
static gboolean
is_native (const PsProblem *pool, gboolean *ceil_mode)
{
  const PsWindowLists lists = ps_window_lists_from_problem (pool);
  const PsConvParams params = ps_problem_conv_params (pool);
  const PsShape output = ps_problem_output_shape (pool);
  const gboolean counts = pool->type == PS_POOL_AVG && pool->count_include_pad;
  gboolean fits[] = { TRUE, TRUE }; /* without ceil_mode, and with it */

  if (pool->n_dims > 3 || ps_count_empty_windows (&params) > 0)
    return FALSE;

  for (guint d = 0; d < pool->n_dims; d++)
    {
      const PsAxis *axis = &pool->axes[d];

      if (2 * axis->pad_lower > lists.kernel[d] || (pool->type != PS_POOL_MAX && axis->dilation > 1)
          || (counts && MAX (axis->pad_lower, 0) != MAX (axis->pad_upper, 0))
          || (axis->pad_upper < 0 && lists.upper[d] != axis->pad_upper)
          || (pool->n_dims == 3
              && lists.size[d] + MIN (lists.lower[d], 0) + MIN (lists.upper[d], 0)
                     < lists.kernel[d]))
        return FALSE;

      for (guint i = 0; i < G_N_ELEMENTS (fits); i++)
        fits[i] &= count_native_outputs (&lists, d, (gboolean) i) == (gint64) output.field[d];
    }

  *ceil_mode = !fits[0];

  return fits[0] || fits[1];
}

gboolean
ps_torch_can_express (const PsProblem *problem, gpointer layer)
{
  const PsOptions *options = &((const PsProblem *) layer)->options;
  PsShapedRecipe recipe;
  PsProblem pool;
  gboolean ceil_mode;

  if (!ps_recipe_shape (problem, &recipe, NULL, NULL))
    return FALSE;

  for (guint i = 0; i < recipe.n_steps; i++)
    if (recipe.steps[i].op == PS_OP_POOL)
      {
        ps_pool_step_to_problem (problem, &recipe.steps[i], &recipe.values[i], &pool);
        if (!is_native (&pool, &ceil_mode)
            || !pool.options.float_partials != !options->float_partials
            || !pool.options.introspective_mapping != !options->introspective_mapping)
          return FALSE;
      }

  return TRUE;
}

static void
write_truncation (GString *code, const gint64 *lower, const gint64 *upper, guint n_dims)
{
  g_autoptr (GString) slices = g_string_new (NULL);
  gboolean truncates = FALSE;

  for (guint d = 0; d < n_dims; d++)
    {
      g_string_append (slices, ", ");
      if (lower[d] < 0)
        g_string_append_printf (slices, "%" G_GINT64_FORMAT, -lower[d]);
      g_string_append_c (slices, ':');
      if (upper[d] < 0)
        g_string_append_printf (slices, "%" G_GINT64_FORMAT, upper[d]);
      truncates |= lower[d] < 0 || upper[d] < 0;
    }

  if (truncates)
    g_string_append_printf (code, INDENT "x = x[:, :%s]\n", slices->str);
}

/* F.pad lists the last dimension first. */
static void
write_padding (GString *code, const char *name, const gint64 *lower, const gint64 *upper,
               guint n_dims, const char *value)
{
  gint64 amounts[2 * PS_MAX_DIMS];
  guint n_amounts = 0;
  gboolean pads = FALSE;

  for (guint d = n_dims; d-- > 0;)
    {
      amounts[n_amounts++] = MAX (lower[d], 0);
      amounts[n_amounts++] = MAX (upper[d], 0);
      pads |= lower[d] > 0 || upper[d] > 0;
    }

  if (!pads)
    return;

  g_string_append_printf (code, INDENT "%s = F.pad(%s, ", name, name);
  ps_code_append_list (code, "[", amounts, n_amounts, "]");
  g_string_append_printf (code, ", value=%s)\n", value);
}

static void
write_native_pool (GString *code, const PsProblem *pool, gboolean ceil_mode)
{
  PsWindowLists lists = ps_window_lists_from_problem (pool);
  gboolean is_dilated = FALSE;
  gboolean is_padded = FALSE;

  write_truncation (code, lists.lower, lists.upper, pool->n_dims);
  for (guint d = 0; d < pool->n_dims; d++)
    {
      lists.lower[d] = MAX (lists.lower[d], 0);
      is_padded |= lists.lower[d] > 0;
      is_dilated |= lists.dilation[d] > 1;
    }

  /* Only the two- and three-dimensional averages take a divisor. */
  const gboolean widens = pool->type == PS_POOL_SUM && pool->n_dims == 1;
  const char *open = widens ? "[1, " : "[";

  g_string_append_printf (code, INDENT "x = F.%s_pool%ud(x%s, ",
                          pool->type == PS_POOL_MAX ? "max" : "avg", pool->n_dims + widens,
                          widens ? ".unsqueeze(2)" : "");
  ps_code_append_list (code, open, lists.kernel, pool->n_dims, "], stride=");
  ps_code_append_list (code, open, lists.stride, pool->n_dims, "]");
  if (is_padded)
    ps_code_append_list (code, widens ? ", padding=[0, " : ", padding=[", lists.lower, pool->n_dims,
                         "]");
  if (is_dilated)
    ps_code_append_list (code, ", dilation=[", lists.dilation, pool->n_dims, "]");
  if (ceil_mode)
    g_string_append (code, ", ceil_mode=True");
  if (pool->type == PS_POOL_AVG && is_padded && !pool->count_include_pad)
    g_string_append (code, ", count_include_pad=False");
  if (pool->type == PS_POOL_SUM)
    g_string_append (code, ", divisor_override=1");
  g_string_append (code, widens ? ").squeeze(2)\n" : ")\n");
}

/* Beside x, `n` counts what each window holds: real elements, and any padding that is averaged. */
static void
write_spelled_pool (GString *code, const PsProblem *pool)
{
  const gboolean selects = pool->type == PS_POOL_MAX;
  const gboolean counts = pool->type == PS_POOL_AVG && pool->count_include_pad;
  const gint64 none[PS_MAX_DIMS] = { 0 };
  PsWindowLists lists = ps_window_lists_from_problem (pool);
  gint64 declared[PS_MAX_DIMS] = { 0 };
  gint64 added[PS_MAX_DIMS] = { 0 };

  for (guint d = 0; d < pool->n_dims; d++)
    {
      declared[d] = MIN (pool->axes[d].pad_upper, lists.upper[d]);
      added[d] = lists.upper[d] - declared[d];
      lists.upper[d] = MAX (declared[d], 0) + added[d];
    }

  g_string_append (code, INDENT "# PyTorch has no pool with this window.\n");
  write_truncation (code, lists.lower, declared, pool->n_dims);
  g_string_append (code, INDENT "n = torch.ones_like(x[:1, :1])\n");
  write_padding (code, "x", lists.lower, lists.upper, pool->n_dims,
                 selects ? "float(\"-inf\")" : "0.0");
  write_padding (code, "n", lists.lower, declared, pool->n_dims, counts ? "1.0" : "0.0");
  write_padding (code, "n", none, added, pool->n_dims, "0.0");

  for (guint d = 0; d < pool->n_dims; d++)
    {
      g_autofree char *taps = g_strdup_printf (
          "unfold(%u, %" G_GUINT64_FORMAT ", %" G_GUINT64_FORMAT ")[..., ::%" G_GUINT64_FORMAT "]",
          d + 2, ps_axis_extent (&pool->axes[d]), pool->axes[d].stride, pool->axes[d].dilation);

      g_string_append_printf (code, INDENT "x = x.%s.%s(-1)\n" INDENT "n = n.%s.sum(-1)\n", taps,
                              selects ? "amax" : "sum", taps);
    }

  g_string_append (code, pool->type == PS_POOL_AVG ? INDENT "x = x / n.clamp(min=1)\n"
                                                   : INDENT "x = x.masked_fill(n == 0, 0.0)\n");
}

static void
write_pad (GString *code, const PsProblem *problem, const PsRecipeStep *step)
{
  gint64 lower[PS_MAX_DIMS] = { 0 };
  gint64 upper[PS_MAX_DIMS] = { 0 };

  for (guint d = 0; d < step->n_dims; d++)
    {
      lower[d] = step->pad.lower[d];
      upper[d] = step->pad.upper[d];
    }

  write_truncation (code, lower, upper, step->n_dims);
  write_padding (code, "x", lower, upper, step->n_dims,
                 problem->type == PS_POOL_MAX ? "float(\"-inf\")" : "0.0");
}

static void
write_step (GString *code, const PsProblem *problem, const PsRecipeStep *step,
            const PsValue *operand)
{
  g_autofree char *factor = step->op == PS_OP_SCALE ? ps_text_from_number (step->factor) : NULL;
  gboolean ceil_mode = FALSE;
  PsProblem pool;

  switch (step->op)
    {
    case PS_OP_POOL:
      ps_pool_step_to_problem (problem, step, operand, &pool);
      if (is_native (&pool, &ceil_mode))
        write_native_pool (code, &pool, ceil_mode);
      else
        write_spelled_pool (code, &pool);
      break;
    case PS_OP_RESHAPE:
      g_string_append (code, INDENT "x = x.reshape(x.shape[0], x.shape[1], ");
      ps_code_append_field (code, &operand[1].shape);
      g_string_append (code, ")\n");
      break;
    case PS_OP_TRANSPOSE:
      g_string_append (code, INDENT "x = x.permute(");
      ps_code_append_order (code, step, FALSE);
      g_string_append (code, ")\n");
      break;
    case PS_OP_PAD:
      write_pad (code, problem, step);
      break;
    case PS_OP_SCALE:
      g_string_append_printf (code, INDENT "x = x * %s\n", factor);
      break;
    case PS_OP_CAST:
      g_string_append_printf (code, INDENT "x = x.%s\n",
                              step->dtype == problem->dtype   ? "to(dtype)"
                              : step->dtype == PS_DTYPE_FLOAT ? "float()"
                                                              : "half()");
      break;
    case PS_OP_REGROUP:
      break;
    }
}

void
ps_write_torch (GString *code, const PsProblem *problem, const PsShapedRecipe *recipe)
{
  g_autoptr (GString) body = g_string_new (NULL);

  for (guint i = 0; i < recipe->n_steps; i++)
    write_step (body, problem, &recipe->steps[i], &recipe->values[i]);

  g_string_append_printf (code,
                          "\nimport torch\nimport torch.nn.functional as F\n\n\n"
                          "class Pool(torch.nn.Module):\n"
                          "    def forward(self, x: torch.Tensor) -> torch.Tensor:\n"
                          "%s%s" INDENT "return x\n",
                          strstr (body->str, "(dtype)") != NULL ? INDENT "dtype = x.dtype\n" : "",
                          body->str);
}
