/* C++ for PopLibs: a function for each pass, on tensors of [N, C, field…]. The forward one keeps
 * every value, since the gradient of a maximum reads its operand and its result. */

#include "engine/formats/code/ps-code-private.h"
#include "engine/ps-text.h"
#include "engine/recipe/ps-recipe-text.h"

#include <math.h>

typedef struct
{
  GString *code;
  const PsProblem *problem;
  const PsShapedRecipe *recipe;
} Writer;

static const char *
name_type (PsDType dtype)
{
  return dtype == PS_DTYPE_HALF ? "poplar::HALF" : "poplar::FLOAT";
}

static const char *
name_boolean (gboolean value)
{
  return value ? "true" : "false";
}

static void
write_constants (const Writer *self, guint index)
{
  const PsRecipeStep *step = &self->recipe->steps[index];
  GString *code = self->code;
  PsProblem pool;

  ps_pool_step_to_problem (self->problem, step, &self->recipe->values[index], &pool);

  const PsWindowLists lists = ps_window_lists_from_problem (&pool);
  g_autofree char *type = g_ascii_strup (ps_pool_type_to_string (pool.type), -1);
  g_autofree char *text = ps_recipe_step_to_text (step);

  g_string_append_printf (code, "\n// Step %u: %s\n", index + 1, text);
  if (ps_recipe_step_get_patches (step) != 0)
    g_string_append (code,
                     "// Stock PopLibs cannot run all of that. These are the parts that it can.\n");

  g_string_append_printf (
      code, "static const popnn::pooling::PoolParams params%u(\n    popnn::PoolingType::%s,\n",
      index + 1, type);
  ps_code_append_list (code, "    /*inputFieldShape=*/{", lists.size, pool.n_dims, "},");
  ps_code_append_list (code, " /*kernelShape=*/{", lists.kernel, pool.n_dims, "},");
  ps_code_append_list (code, " /*stride=*/{", lists.stride, pool.n_dims, "},\n");
  ps_code_append_list (code, "    /*inputTruncationOrPaddingLower=*/{", lists.lower, pool.n_dims,
                       "},\n");
  ps_code_append_list (code, "    /*inputTruncationOrPaddingUpper=*/{", lists.upper, pool.n_dims,
                       "},\n");
  g_string_append_printf (code,
                          "    /*numChannels=*/%" G_GUINT64_FORMAT
                          ", /*batchSize=*/%" G_GUINT64_FORMAT ", %s);\n",
                          pool.channels, pool.batch, name_type (pool.dtype));
  g_string_append_printf (code,
                          "static const poplar::OptionFlags options%u = {\n"
                          "    {\"poolUseIntrospectiveMapping\", \"%s\"},\n"
                          "    {\"optimizeForSpeed\", \"%s\"},\n"
                          "    {\"useFloatPartialsWhereBeneficial\", \"%s\"}};\n",
                          index + 1, name_boolean (pool.options.introspective_mapping),
                          name_boolean (pool.options.optimize_for_speed),
                          name_boolean (pool.options.float_partials));
}

static void
write_pool (const Writer *self, guint index, PsPassId pass)
{
  const guint number = index + 1;
  PsProblem pool;

  ps_pool_step_to_problem (self->problem, &self->recipe->steps[index], &self->recipe->values[index],
                           &pool);

  if (pass == PS_PASS_FWD)
    g_string_append_printf (self->code, "popnn::pooling::pool(graph, params%u, t", number);
  else if (pool.type == PS_POOL_MAX)
    g_string_append_printf (
        self->code,
        "popnn::pooling::poolInputGradient(\n"
        "      graph, params%u, values[%u], values[%u], t, /*useScaledGradient=*/%s",
        number, index, number, name_boolean (pool.options.scaled_gradient));
  else
    g_string_append_printf (self->code,
                            "popnn::pooling::poolInputGradient(\n"
                            "      graph, params%u, /*fwdChansPerGroup=*/%" G_GUINT64_FORMAT ", t",
                            number, ps_problem_chans_per_group (&pool, PS_PASS_FWD));

  g_string_append_printf (self->code, ", prog, \"step%u\", options%u)", number, number);
}

static void
write_pad (const Writer *self, const PsRecipeStep *step, PsDType dtype, PsPassId pass)
{
  const gint64 sign = pass == PS_PASS_FWD ? 1 : -1;
  const float fill = pass == PS_PASS_FWD ? ps_recipe_pad_value (self->problem, dtype) : 0;
  gint64 lower[PS_MAX_DIMS] = { 0 };
  gint64 upper[PS_MAX_DIMS] = { 0 };

  for (guint d = 0; d < step->n_dims; d++)
    {
      lower[d] = sign * step->pad.lower[d];
      upper[d] = sign * step->pad.upper[d];
    }

  ps_code_append_list (self->code, "popops::pad(graph, t, Amounts{0, 0, ", lower, step->n_dims,
                       "}, ");
  ps_code_append_list (self->code, "Amounts{0, 0, ", upper, step->n_dims, "}, ");
  g_string_append (self->code, fill == 0 ? "0.0f)" : isinf (fill) ? "-INFINITY)" : "-65504.0f)");
}

/* The expression for a step's result, or its operand's gradient, from `t`. */
static void
write_expression (const Writer *self, guint index, PsPassId pass)
{
  const PsRecipeStep *step = &self->recipe->steps[index];
  const PsValue *result = &self->recipe->values[pass == PS_PASS_FWD ? index + 1 : index];
  g_autofree char *factor = step->op == PS_OP_SCALE ? ps_text_from_number (step->factor) : NULL;
  GString *code = self->code;

  switch (step->op)
    {
    case PS_OP_POOL:
      write_pool (self, index, pass);
      break;
    case PS_OP_RESHAPE:
      g_string_append (code, "t.reshape({t.dim(0), t.dim(1), ");
      ps_code_append_field (code, &result->shape);
      g_string_append (code, "})");
      break;
    case PS_OP_TRANSPOSE:
      g_string_append (code, "t.dimShuffle({");
      ps_code_append_order (code, step, pass == PS_PASS_BWD);
      g_string_append (code, "})");
      break;
    case PS_OP_PAD:
      write_pad (self, step, result->dtype, pass);
      break;
    case PS_OP_SCALE:
      g_string_append_printf (code, "popops::mul(graph, t, float(%s), prog)", factor);
      break;
    case PS_OP_CAST:
      g_string_append_printf (code, "popops::cast(graph, t, %s, prog)", name_type (result->dtype));
      break;
    case PS_OP_REGROUP:
      g_string_append (
          code, pass == PS_PASS_FWD ? "t /* Stock PopLibs has no call for this regroup. */" : "t");
      break;
    }
}

void
ps_write_poplibs (GString *code, const PsProblem *problem, const PsShapedRecipe *recipe)
{
  const Writer self = { code, problem, recipe };
  gboolean pads = FALSE;

  for (guint i = 0; i < recipe->n_steps; i++)
    pads |= recipe->steps[i].op == PS_OP_PAD;

  g_string_append (code, "\n#include <popnn/Pooling.hpp>\n#include <popops/Cast.hpp>\n"
                         "#include <popops/ElementWise.hpp>\n#include <popops/Pad.hpp>\n\n"
                         "#include <cmath>\n#include <vector>\n");
  if (pads)
    g_string_append (code, "\nusing Amounts = std::vector<std::ptrdiff_t>;\n");
  for (guint i = 0; i < recipe->n_steps; i++)
    if (recipe->steps[i].op == PS_OP_POOL)
      write_constants (&self, i);

  g_string_append (
      code, "\n// Returns the input, then each step's result. The last is the layer's output.\n"
            "std::vector<poplar::Tensor> poolForward(poplar::Graph &graph, poplar::Tensor t,\n"
            "                                        poplar::program::Sequence &prog) {\n"
            "  std::vector<poplar::Tensor> values = {t};\n");
  for (guint i = 0; i < recipe->n_steps; i++)
    {
      g_string_append (code, "  values.push_back(t = ");
      write_expression (&self, i, PS_PASS_FWD);
      g_string_append (code, ");\n");
    }

  g_string_append (
      code, "  return values;\n}\n\n"
            "// Takes those values and the output's gradient, and returns the input's.\n"
            "poplar::Tensor poolBackward(poplar::Graph &graph, const std::vector<poplar::Tensor> "
            "&values,\n"
            "                            poplar::Tensor t, poplar::program::Sequence &prog) {\n");
  for (guint i = recipe->n_steps; i-- > 0;)
    {
      g_string_append (code, "  t = ");
      write_expression (&self, i, PS_PASS_BWD);
      g_string_append (code, ";\n");
    }
  g_string_append (code, "  return t;\n}\n");
}
