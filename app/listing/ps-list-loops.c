/* The three levels above the program: the layer's loop nest, the recipe, and each stage's nest
 * after its rules. The problem's nest is Python, given `grid` for a product of ranges and `lowest`.
 */

#include "config.h"

#include "app/listing/ps-listing-private.h"
#include "engine/recipe/ps-recipe-text.h"

#include <glib/gi18n-lib.h>

/* Pieces of code */

static char
axis_letter (guint dim, guint n_dims)
{
  return "tzyx"[PS_MAX_DIMS - n_dims + dim];
}

/* "ky, kx" */
static PsWord
name_axes (const char *prefix, guint n_dims)
{
  PsWord names = { "" };

  for (guint d = 0; d < n_dims; d++)
    names =
        ps_word_printf ("%s%s%s%c", names.str, d > 0 ? ", " : "", prefix, axis_letter (d, n_dims));

  return names;
}

static PsWord
join_sizes (const guint64 *sizes, guint n_sizes)
{
  PsWord text = { "" };

  for (guint i = 0; i < n_sizes; i++)
    text = ps_word_printf ("%s%s%" G_GUINT64_FORMAT, text.str, i > 0 ? ", " : "", sizes[i]);

  return text;
}

static PsWord
write_type (const PsShape *shape, PsDType dtype)
{
  return ps_word_printf ("%s[%" G_GUINT64_FORMAT ", %" G_GUINT64_FORMAT ", %s]",
                         ps_dtype_to_string (dtype), shape->batch, shape->channels,
                         join_sizes (shape->field, shape->n_dims).str);
}

/* Returns the lister for its body. */
static PsLister
add_loop (PsLister lister, PsPart part, const char *note, const char *names, const guint64 *sizes,
          guint n_sizes)
{
  const PsLister own = ps_lister_part (lister, part);

  ps_lister_add (&own, note, "for %s in %s(%s):", names, n_sizes > 1 ? "grid" : "range",
                 join_sizes (sizes, n_sizes).str);
  return ps_lister_indent (lister);
}

static void
add_statement (PsLister lister, PsPart part, const char *note, const char *code)
{
  lister = ps_lister_part (lister, part);
  if (code != NULL)
    ps_lister_add (&lister, note, "%s", code);
}

static void
append_term (GString *text, gint64 factor, const char *name)
{
  if (factor == 0)
    return;

  g_string_append (text, text->len == 0 ? (factor < 0 ? "-" : "") : (factor < 0 ? " - " : " + "));
  if (ABS (factor) != 1 || *name == '\0')
    g_string_append_printf (text, "%" G_GINT64_FORMAT "%s", ABS (factor), *name != '\0' ? "*" : "");
  g_string_append (text, name);
}

static void
append_condition (GString *conditions, const char *condition)
{
  g_string_append_printf (conditions, "%s%s", conditions->len > 0 ? " and " : "", condition);
}

static void
append_bounds (GString *conditions, const char *name, guint64 begin, guint64 end)
{
  append_condition (
      conditions,
      ps_word_printf ("%" G_GUINT64_FORMAT " <= %s < %" G_GUINT64_FORMAT, begin, name, end).str);
}

/* Adds the input index that an output and a kernel position meet at, and collects what must hold
 * for that to be a real input. Pooling never flips its input. */
static void
add_index (const PsLister *lister, const PsConvDim *dim, char letter, GString *conditions)
{
  const PsConvOperand *in = &dim->input;
  const PsConvOperand *kernel = &dim->kernel;
  const guint64 n_outputs = ps_conv_dim_output_size (dim);
  const gint64 n_holes = (gint64) in->dilation;
  const gint64 first_tap = (gint64) (kernel->pad_lower - kernel->trunc_lower * kernel->dilation);
  const gint64 per_output = (gint64) dim->output.stride;
  const gint64 per_tap = (kernel->flip ? -1 : 1) * (gint64) kernel->dilation;
  const gint64 offset =
      (kernel->flip ? (gint64) ps_conv_operand_transformed_size (kernel) - 1 - first_tap
                    : first_tap)
      + (gint64) (dim->output.trunc_lower - dim->output.pad_lower * dim->output.stride
                  + in->trunc_lower * in->dilation - in->pad_lower);
  const gint64 reach = per_tap * (gint64) (kernel->size - 1);
  const guint64 end = in->size - in->trunc_upper;
  const PsWord name = ps_word_printf ("i%c", letter);
  g_autoptr (GString) sum = g_string_new (NULL);

  append_term (sum, per_output, name.str + 1);
  append_term (sum, kernel->size > 1 ? per_tap : 0, ps_word_printf ("k%c", letter).str);
  append_term (sum, offset, "");

  if (n_holes > 1)
    {
      ps_lister_add (lister, _ ("a stride leaves holes"),
                     "%s, r%c = divmod(%s, %" G_GINT64_FORMAT ")", name.str, letter, sum->str,
                     n_holes);
      append_condition (conditions, ps_word_printf ("r%c == 0", letter).str);
    }
  else
    ps_lister_add (lister, NULL, "%s = %s", name.str, sum->str);

  if (offset + MIN (reach, 0) < (gint64) in->trunc_lower * n_holes
      || offset + MAX (reach, 0) + per_output * (gint64) (n_outputs - 1) >= (gint64) end * n_holes)
    append_bounds (conditions, name.str, in->trunc_lower, end);
  if (dim->output.pad_lower > 0 || dim->output.pad_upper > 0)
    append_bounds (conditions, name.str + 1, dim->output.pad_lower,
                   n_outputs - dim->output.pad_upper);
}

/* The loop over one output's taps. Returns the lister for the work of a tap. */
static PsLister
add_window (PsLister lister, const PsConvParams *params, const char *outer_indices)
{
  const guint n_dims = params->n_dims;
  g_autoptr (GString) conditions = g_string_new (NULL);
  guint64 kernel[PS_MAX_DIMS] = { 0 };

  for (guint d = 0; d < n_dims; d++)
    kernel[d] = params->dims[d].kernel.size;

  PsLister body = add_loop (lister, PS_PART_WINDOW, _ ("its window"), name_axes ("k", n_dims).str,
                            kernel, n_dims);
  const PsLister index = ps_lister_part (body, PS_PART_WINDOW);

  for (guint d = 0; d < n_dims; d++)
    add_index (&index, &params->dims[d], axis_letter (d, n_dims), conditions);
  ps_lister_add (&index, NULL, "i = %s, %s", outer_indices, name_axes ("i", n_dims).str);
  if (conditions->len == 0)
    return body;

  ps_lister_add (&index, _ ("real inputs only"), "if %s:", conditions->str);
  return ps_lister_indent (body);
}

/* The problem */

static void
declare (const PsLister *lister, PsTensorId tensor, const char *note)
{
  const PsProgram *program = &lister->plan->program;
  const PsValue *value = &program->values[tensor];

  ps_lister_add (lister, note, "%s: %s", ps_tensor_id_name (program, tensor).str,
                 write_type (&value->shape, value->dtype).str);
}

static const char *
describe_count (const PsProblem *problem)
{
  return problem->count_include_pad ? _ ("count: its taps, declared padding included")
                                    : _ ("count: its taps on real inputs");
}

static void
add_forward_body (PsLister lister, const PsConvParams *params)
{
  const PsProblem *problem = &lister.plan->problem;
  const gboolean is_max = problem->type == PS_POOL_MAX;

  add_statement (lister, PS_PART_BEGIN, NULL, is_max ? "output[o] = lowest" : "output[o] = 0");
  add_statement (add_window (lister, params, "n, c"), PS_PART_TAP, _ ("one tap"),
                 is_max ? "output[o] = max(output[o], input[i])" : "output[o] += input[i]");
  if (problem->type == PS_POOL_AVG)
    add_statement (lister, PS_PART_FINISH, describe_count (problem),
                   lister.plan->n_empty_windows > 0 ? "output[o] /= max(count(o), 1)"
                                                    : "output[o] /= count(o)");
  else if (is_max && lister.plan->n_empty_windows > 0)
    add_statement (lister, PS_PART_FINISH, _ ("a window of only padding"),
                   "if count(o) == 0: output[o] = 0");
}

static void
add_backward_body (PsLister lister, const PsConvParams *params)
{
  const PsProblem *problem = &lister.plan->problem;
  const PsLister tap = add_window (lister, params, "n, c");

  if (problem->type == PS_POOL_SUM)
    add_statement (tap, PS_PART_TAP, _ ("one tap"), "grad_input[i] += grad_output[o]");
  else if (problem->type == PS_POOL_AVG)
    add_statement (tap, PS_PART_TAP, describe_count (problem),
                   "grad_input[i] += grad_output[o] / count(o)");
  else
    {
      const gboolean shares = problem->options.scaled_gradient;

      add_statement (tap, PS_PART_TAP, _ ("it is a maximum"), "if input[i] == output[o]:");
      add_statement (ps_lister_indent (tap), PS_PART_TAP,
                     shares ? _ ("tied maxima share it") : _ ("each tie gets all of it"),
                     shares ? "grad_input[i] += grad_output[o] / ties(o)"
                            : "grad_input[i] += grad_output[o]");
    }
}

void
ps_list_problem (PsLister lister)
{
  const PsShape *shape = &lister.plan->output_shape;
  const PsConvParams params = ps_problem_conv_params (&lister.plan->problem);
  const gboolean is_forward = lister.listing->pass == PS_PASS_FWD;
  const PsWord axes = name_axes ("", shape->n_dims);

  declare (&lister, is_forward ? PS_TENSOR_INPUT : PS_TENSOR_GRAD_OUTPUT,
           _ ("batch, channels, field"));
  declare (&lister, is_forward ? PS_TENSOR_OUTPUT : PS_TENSOR_GRAD_INPUT,
           is_forward ? NULL : _ ("starts at 0"));

  lister = add_loop (lister, PS_PART_OUTPUTS, NULL, "n, c",
                     (guint64[]){ shape->batch, shape->channels }, 2);
  lister =
      add_loop (lister, PS_PART_OUTPUTS, _ ("each output"), axes.str, shape->field, shape->n_dims);
  add_statement (lister, PS_PART_OUTPUTS, NULL, ps_word_printf ("o = n, c, %s", axes.str).str);

  if (is_forward)
    add_forward_body (lister, &params);
  else
    add_backward_body (lister, &params);
}

/* The recipe */

static PsLine *
add_recipe_step (const PsLister *lister, guint index, const char *note)
{
  g_autofree char *text = ps_recipe_step_to_text (&lister->plan->recipe.steps[index]);

  return ps_lister_add (lister, note, lister->listing->pass == PS_PASS_FWD ? "%s" : "grad(%s)",
                        text);
}

void
ps_list_recipe (PsLister lister)
{
  const PsShapedRecipe *recipe = &lister.plan->recipe;
  const PsProgram *program = &lister.plan->program;
  const PsPassId pass = lister.listing->pass;

  if (lister.plan->problem.recipe.n_steps == 0)
    ps_lister_comment (&lister, _ ("No recipe is given, so this is one call of PopLibs."));

  for (guint i = 0; i < recipe->n_steps; i++)
    {
      const guint index = pass == PS_PASS_FWD ? i : recipe->n_steps - 1 - i;
      const guint result = index + (pass == PS_PASS_FWD);
      const PsValue *value = &recipe->values[result];
      const PsLister own = ps_lister_touch (lister, PS_TOUCH_RECIPE_STEP, index);
      const guint64 cycles = lister.timing->passes[pass].recipe_step_cycles[index];
      PsLine *line = add_recipe_step (
          &own, index,
          ps_word_printf (
              "%s: %s",
              ps_tensor_id_name (program, ps_program_get_tensor (program, result, pass)).str,
              write_type (&value->shape, value->dtype).str)
              .str);

      if (cycles > 0)
        ps_line_set_cycles (line, cycles, PS_FIGURE_MODELLED);
    }
}

/* The stages */

/* `before` is NULL where the rule only adds something. */
static void
add_change (const PsLister *lister, PsRule rule, const char *before, const char *after)
{
  if (before != NULL)
    ps_lister_add (lister, NULL, "%s", before)->kind = PS_LINE_REMOVED;
  ps_lister_add (lister, ps_name_rule (rule), "%s", after)->kind = PS_LINE_ADDED;
}

/* `stage` is NULL for the rules of a route. */
static void
add_applied_rule (const PsLister *lister, const PsDecision *decision, const PsStage *stage,
                  PsDType dtype)
{
  static const struct
  {
    const char *before;
    const char *after;
  } edits[PS_N_RULES] = {
    [PS_RULE_WHOLE_FIELD] = { "out = slide_window(in)", "out = whole_field(in)" },
    [PS_RULE_FLOAT_PARTIALS] = { NULL, "out = half(pool(float(in)))" },
    [PS_RULE_SCALED_GRADIENT] = { NULL, "in[o] /= ties(o)" },
    [PS_RULE_CONVOLUTION] = { "out = slide_window(in)", "out = convolve(in, weights)" },
    [PS_RULE_ZERO_OUTPUT] = { NULL, "out[:] = 0" },
    [PS_RULE_SELECTIVE_SCALING] = { NULL, "out[o] /= count(o)" },
  };
  const PsRule rule = decision->rule;

  if (rule == PS_RULE_GROUPED_WIDTH && stage != NULL)
    {
      const PsChoice *choice = &stage->choice;
      const guint64 narrow = choice->narrow.best.partition.chans_per_group;
      const guint64 chosen = choice->chosen.partition.chans_per_group;
      const PsWord before = ps_word_printf ("group = %" G_GUINT64_FORMAT, narrow);

      add_change (lister, rule, narrow > 0 && narrow != chosen ? before.str : NULL,
                  ps_word_printf ("group = %" G_GUINT64_FORMAT, chosen).str);
    }
  else if (edits[rule].after != NULL)
    add_change (lister, rule, edits[rule].before, edits[rule].after);
  else if (!ps_shape_equal (&decision->before, &decision->after))
    add_change (lister, rule,
                ps_word_printf ("in: %s", write_type (&decision->before, dtype).str).str,
                ps_word_printf ("in: %s", write_type (&decision->after, dtype).str).str);
}

static void
add_rules (const PsLister *lister, const PsDecisions *decisions, const PsStage *stage,
           PsDType dtype)
{
  for (guint i = 0; i < decisions->n_items; i++)
    if (decisions->items[i].applied)
      add_applied_rule (lister, &decisions->items[i], stage, dtype);
}

static gboolean
has_gathered_or_flattened (const PsStage *stage)
{
  const PsShape shape = ps_conv_params_input_shape (&stage->view.params);

  return stage->decisions.n_items > 0
         && !ps_shape_equal (&stage->decisions.items[0].before, &shape);
}

static PsWord
describe_split (const PsStage *stage)
{
  return ps_word_printf (stage->is_fused        ? _ ("%s at once, shared by the fused pools")
                         : stage->choice.pinned ? _ ("%s at once, as pinned")
                                                : _ ("%s at once, as the planner chose"),
                         ps_word_tiles (stage->n_vertices).str);
}

static gboolean
reads_previous_stage (const PsProgram *program, const PsStage *stage)
{
  const PsRange vertices = program->steps[stage->compute_step].vertices;
  const guint32 in =
      vertices.count > 0 ? program->vertices[vertices.first].operands[PS_OPERAND_IN] : PS_NONE;

  return stage->is_fused && in != PS_NONE
         && program->variables[program->buffers[in].variable].kind != PS_VARIABLE_RECEIVED;
}

static void
add_stage (PsLister lister, const PsStage *stage)
{
  const PsConvParams *params = &stage->view.params;
  const PsPartition *partition = &stage->choice.chosen.partition;
  const PsCodeletInfo *codelet = ps_codelet_get_info (stage->space.codelet);
  const PsShape output = ps_conv_params_output_shape (params);
  const guint n_splits = PS_SPLIT_FIELD + params->n_dims;
  const PsWord indices = ps_word_printf ("g, n, %s", name_axes ("", params->n_dims).str);
  guint64 sizes[PS_MAX_SPLITS] = { ps_ceil_div (output.channels, partition->chans_per_group),
                                   output.batch };
  guint64 parts[PS_MAX_SPLITS] = { 0 };
  guint64 shares[PS_MAX_SPLITS] = { 0 };

  for (guint s = 0; s < n_splits; s++)
    {
      if (s >= PS_SPLIT_FIELD)
        sizes[s] = output.field[s - PS_SPLIT_FIELD];
      parts[s] = ps_partition_get_split (partition, s);
      shares[s] = ps_ceil_div (sizes[s], parts[s]);
    }

  ps_lister_add (&lister, ps_name_role (stage->role), "stage %s:", ps_role_to_string (stage->role));
  lister = ps_lister_indent (lister);

  /* Only the stage's first line stands for all of it. */
  const PsLister rules = ps_lister_part (lister, PS_PART_OUTPUTS);

  if (!has_gathered_or_flattened (stage))
    ps_lister_comment (&rules, _ ("Nothing is gathered or flattened."));
  add_rules (&rules, &stage->decisions, stage, params->input_dtype);
  ps_lister_add (&rules,
                 ps_word_printf (_ ("g: a group of %s channels"),
                                 ps_word_count (partition->chans_per_group).str)
                     .str,
                 "outputs = grid(%s)", join_sizes (sizes, n_splits).str);
  ps_lister_add (&rules, describe_split (stage).str,
                 "for slice in split(outputs, %s):", join_sizes (parts, n_splits).str);

  lister = ps_lister_indent (lister);
  if (reads_previous_stage (&lister.plan->program, stage))
    add_statement (lister, PS_PART_FETCH, _ ("computed on this tile, halo included"),
                   "in = previous.out");
  else
    add_statement (lister, PS_PART_FETCH, _ ("from the tiles that hold them"),
                   "in = fetch(windows(slice))");
  add_statement (
      lister, PS_PART_OUTPUTS,
      ps_word_printf (_ ("up to %s, dealt to six workers"), ps_word_sizes (shares, n_splits).str)
          .str,
      ps_word_printf ("for o = %s in slice:", indices.str).str);

  lister = ps_lister_indent (lister);
  add_statement (lister, PS_PART_BEGIN, NULL, codelet->code.begin);
  add_statement (add_window (lister, params, "g, n"), PS_PART_TAP, codelet->name,
                 codelet->code.each);
  add_statement (lister, PS_PART_FINISH, NULL, codelet->code.finish);
}

/* A route that does not use the pooling planner has its main steps in place of stages. */
static void
add_unplanned_route (PsLister lister, const PsRoute *route)
{
  const PsProgram *program = &lister.plan->program;
  const PsRange steps = program->passes[lister.listing->pass].steps;
  const PsLister comment = ps_lister_part (lister, PS_PART_OUTPUTS);

  ps_lister_comment (&comment, ps_purpose_method (route->method));
  for (guint32 s = steps.first; s < steps.first + steps.count; s++)
    if (program->steps[s].recipe_step == route->recipe_step && program->steps[s].vertices.count > 0)
      {
        const PsLister own = ps_lister_touch_step (lister, s);
        g_autofree char *code = ps_step_dup_code (program, s);

        ps_lister_add (&own, ps_word_tiles (program->steps[s].vertices.count).str, "%s", code);
      }
}

void
ps_list_stages (PsLister lister)
{
  const PsPass *pass = &lister.plan->passes[lister.listing->pass];

  if (pass->n_routes == 0)
    ps_lister_comment (&lister, _ ("The recipe has no pool, so there is nothing to plan."));

  for (guint r = 0; r < pass->n_routes; r++)
    {
      const PsRoute *route = &pass->routes[r];
      const PsLister pool = ps_lister_touch (lister, PS_TOUCH_RECIPE_STEP, route->recipe_step);
      const PsLister body = ps_lister_indent (pool);
      const PsLister rules = ps_lister_part (body, PS_PART_OUTPUTS);

      add_recipe_step (&pool, route->recipe_step, ps_name_method (route->method));
      add_rules (&rules, &route->decisions, NULL,
                 lister.plan->recipe.values[route->recipe_step].dtype);
      if (route->method != PS_METHOD_POOLING)
        add_unplanned_route (body, route);

      for (guint s = 0; s < pass->n_stages; s++)
        if (pass->stages[s].recipe_step == route->recipe_step)
          add_stage (ps_lister_touch (body, PS_TOUCH_STAGE, s), &pass->stages[s]);
    }
}
