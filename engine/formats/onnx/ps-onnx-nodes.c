/* Most steps are one node. ONNX has no sum pool, so a sum is written as an average of its window
 * with the padding made explicit. The factor that this owes is gathered with those of the scale
 * steps and applied once at the end, where it usually cancels. */

#include "config.h"

#include "engine/formats/onnx/ps-onnx-nodes.h"

#include <float.h>
#include <math.h>

#include "engine/recipe/ps-proof.h"
#include "engine/recipe/ps-recipe.h"

#define MAX_POOL_DIMS 3 /* that runtimes implement */
#define MIN_NORMAL_HALF 0x1p-14
#define MAX_HALF 65504.0

/* The field numbers of the ONNX format, and its kinds of attribute. */
enum
{
  GRAPH_NODE = 1,
  NODE_INPUT = 1,
  NODE_OUTPUT = 2,
  NODE_NAME = 3,
  NODE_OP = 4,
  NODE_ATTRIBUTE = 5,
  NODE_DOMAIN = 7,
  NODE_OVERLOAD = 8,
  ATTRIBUTE_NAME = 1,
  ATTRIBUTE_INT = 3,
  ATTRIBUTE_TENSOR = 5,
  ATTRIBUTE_INTS = 8,
  ATTRIBUTE_KIND = 20,
  KIND_INT = 2,
  KIND_TENSOR = 4,
  KIND_INTS = 7,
  TENSOR_DIMS = 1,
  TENSOR_TYPE = 2,
  TENSOR_INT64S = 7,
  TENSOR_RAW = 9,
};

typedef struct
{
  const PsOnnxReplacement *replacement;
  GByteArray *fields;
  guint n_nodes;
  PsOnnxType type;    /* of the latest value */
  double factor;      /* that it is still to be multiplied by */
  gboolean is_padded; /* by a Pad of zeros, with at most a Cast since */

  /* The latest node. It is finished when the next begins, because the last has another output. */
  GByteArray *node;
  const char *op;
} Writer;

static void
add_attribute (GByteArray *node, const char *name, guint kind, GByteArray *value)
{
  ps_wire_add_text (value, ATTRIBUTE_NAME, name);
  ps_wire_add_int (value, ATTRIBUTE_KIND, kind);
  ps_wire_add_bytes (node, NODE_ATTRIBUTE, value->data, value->len);
}

static void
set_int (GByteArray *node, const char *name, gint64 integer)
{
  g_autoptr (GByteArray) value = g_byte_array_new ();

  ps_wire_add_int (value, ATTRIBUTE_INT, integer);
  add_attribute (node, name, KIND_INT, value);
}

static void
set_ints (GByteArray *node, const char *name, const gint64 *integers, guint n)
{
  g_autoptr (GByteArray) value = g_byte_array_new ();

  for (guint i = 0; i < n; i++)
    ps_wire_add_int (value, ATTRIBUTE_INTS, integers[i]);
  add_attribute (node, name, KIND_INTS, value);
}

/* PopART keeps a node's IPU, pipeline stage and so on in attributes that begin like this. */
static gboolean
is_placement (const PsWireField *field)
{
  PsWireCursor cursor = field->contents;
  PsWireField part;

  while (field->number == NODE_ATTRIBUTE && ps_wire_read_field (&cursor, &part))
    if (part.number == ATTRIBUTE_NAME)
      return part.contents.end - part.contents.at > 2 && memcmp (part.contents.at, "__", 2) == 0;

  return FALSE;
}

/* Every new node is placed as the old one was. The last also gets whatever else that one carried,
 * such as its documentation and metadata. */
static void
inherit_fields (const Writer *writer, GByteArray *node, gboolean is_last)
{
  PsWireCursor cursor = writer->replacement->original;
  PsWireField field;

  while (ps_wire_read_field (&cursor, &field))
    if (is_placement (&field)
        || (is_last && field.number > NODE_ATTRIBUTE && field.number != NODE_DOMAIN
            && field.number != NODE_OVERLOAD))
      g_byte_array_append (node, field.start, field.contents.end - field.start);
}

static char *
make_name (Writer *writer, const char *op)
{
  const Onnx__Node *old = writer->replacement->site->node;
  GHashTable *names = writer->replacement->names;
  char *name = NULL;

  do
    {
      g_free (name);
      name = g_strdup_printf ("%s/%s_%u", old->name[0] != '\0' ? old->name : old->outputs[0], op,
                              ++writer->n_nodes);
    }
  while (names != NULL && !g_hash_table_add (names, g_strdup (name)));

  return name;
}

/* Returns the node's name, which is also its output's unless `output` is given. */
static char *
write_node (Writer *writer, GByteArray *node, const char *op, const char *output)
{
  char *name = make_name (writer, op);

  ps_wire_add_text (node, NODE_OUTPUT, output != NULL ? output : name);
  ps_wire_add_text (node, NODE_NAME, name);
  ps_wire_add_text (node, NODE_OP, op);
  inherit_fields (writer, node, output != NULL);
  ps_wire_add_bytes (writer->fields, GRAPH_NODE, node->data, node->len);

  return name;
}

/* Its first input is the latest value. */
static void
begin_node (Writer *writer, const char *op)
{
  g_autofree char *operand = writer->op != NULL
                                 ? write_node (writer, writer->node, writer->op, NULL)
                                 : g_strdup (writer->replacement->input);

  g_byte_array_set_size (writer->node, 0);
  ps_wire_add_text (writer->node, NODE_INPUT, operand);
  writer->op = op;
  writer->is_padded &= g_str_equal (op, "Cast");
}

static char *
write_constant (Writer *writer, const GByteArray *tensor)
{
  g_autoptr (GByteArray) node = g_byte_array_new ();
  g_autoptr (GByteArray) value = g_byte_array_new ();

  ps_wire_add_bytes (value, ATTRIBUTE_TENSOR, tensor->data, tensor->len);
  add_attribute (node, "value", KIND_TENSOR, value);

  return write_node (writer, node, "Constant", NULL);
}

static void
add_list_input (Writer *writer, const gint64 *integers, guint n)
{
  g_autoptr (GByteArray) tensor = g_byte_array_new ();

  ps_wire_add_int (tensor, TENSOR_DIMS, n);
  ps_wire_add_int (tensor, TENSOR_TYPE, PS_ONNX_TYPE_INT64);
  for (guint i = 0; i < n; i++)
    ps_wire_add_int (tensor, TENSOR_INT64S, integers[i]);

  g_autofree char *name = write_constant (writer, tensor);

  ps_wire_add_text (writer->node, NODE_INPUT, name);
}

/* Of the latest value's type. */
static void
add_scalar_input (Writer *writer, float scalar)
{
  g_autoptr (GByteArray) tensor = g_byte_array_new ();
  guint32 bits = 0;

  memcpy (&bits, &scalar, sizeof bits);
  bits = GUINT32_TO_LE (bits);
  ps_wire_add_int (tensor, TENSOR_TYPE, PS_ONNX_TYPE_FLOAT);
  ps_wire_add_bytes (tensor, TENSOR_RAW, &bits, sizeof bits);

  g_autofree char *name = write_constant (writer, tensor);

  if (writer->type != PS_ONNX_TYPE_FLOAT)
    {
      g_autoptr (GByteArray) cast = g_byte_array_new ();

      ps_wire_add_text (cast, NODE_INPUT, name);
      set_int (cast, "to", writer->type);
      g_free (name);
      name = write_node (writer, cast, "Cast", NULL);
    }

  ps_wire_add_text (writer->node, NODE_INPUT, name);
}

/* What is added to each end of each axis of the field; negative truncates. */
typedef struct
{
  guint n_dims;
  gint64 lower[PS_MAX_DIMS];
  gint64 upper[PS_MAX_DIMS];
} Margins;

static void
write_truncation (Writer *writer, const Margins *margins)
{
  gint64 starts[PS_MAX_DIMS];
  gint64 ends[PS_MAX_DIMS];
  gint64 axes[PS_MAX_DIMS];
  guint n = 0;

  for (guint d = 0; d < margins->n_dims; d++)
    if (margins->lower[d] < 0 || margins->upper[d] < 0)
      {
        starts[n] = MAX (-margins->lower[d], 0);
        ends[n] = margins->upper[d] < 0 ? margins->upper[d] : G_MAXINT64;
        axes[n++] = d + 2;
      }

  if (n == 0)
    return;

  begin_node (writer, "Slice");
  add_list_input (writer, starts, n);
  add_list_input (writer, ends, n);
  add_list_input (writer, axes, n);
}

static void
write_padding (Writer *writer, const Margins *margins, float value)
{
  guint rank = margins->n_dims + 2;
  gint64 pads[2 * (PS_MAX_DIMS + 2)] = { 0 };
  gboolean is_padded = FALSE;

  for (guint d = 0; d < margins->n_dims; d++)
    {
      pads[d + 2] = MAX (margins->lower[d], 0);
      pads[rank + d + 2] = MAX (margins->upper[d], 0);
      is_padded |= margins->lower[d] > 0 || margins->upper[d] > 0;
    }

  if (!is_padded)
    return;

  begin_node (writer, "Pad");
  add_list_input (writer, pads, 2 * rank);
  if (value != 0)
    add_scalar_input (writer, value);
  writer->is_padded = value == 0;
}

/* ONNX Runtime folds a Pad of zeros into the pool after it. It then refuses a pool with as much
 * padding as kernel, and from opset 19 divides wrongly where the axes are padded differently. A
 * Reshape that keeps every size holds the two apart, and moves no data. */
static void
part_from_padding (Writer *writer, guint n_dims)
{
  if (!writer->is_padded)
    return;

  begin_node (writer, "Reshape");
  add_list_input (writer, (gint64[PS_MAX_DIMS + 2]){ 0 }, n_dims + 2);
}

/* Runtimes disagree about ceil_mode, so where the sizes are fixed it becomes padding. */
static Margins
get_margins (const PsProblem *pool, gboolean keeps_ceil_mode)
{
  Margins margins = { pool->n_dims };

  for (guint d = 0; d < pool->n_dims; d++)
    {
      const PsAxis *axis = &pool->axes[d];

      margins.lower[d] = axis->pad_lower;
      margins.upper[d] = keeps_ceil_mode ? axis->pad_upper
                                         : ps_problem_padded_size (pool, d) - (gint64) axis->size
                                               - axis->pad_lower;
    }

  return margins;
}

static gboolean
write_pool (Writer *writer, const PsProblem *pool)
{
  guint n = pool->n_dims;
  gboolean is_sum = pool->type == PS_POOL_SUM;
  gboolean keeps_ceil_mode = pool->ceil_mode && writer->replacement->has_open_field;
  Margins margins = get_margins (pool, keeps_ceil_mode);
  gint64 kernel[PS_MAX_DIMS];
  gint64 strides[PS_MAX_DIMS];
  gint64 pads[2 * PS_MAX_DIMS];

  if (n > MAX_POOL_DIMS || (is_sum && keeps_ceil_mode))
    return FALSE;

  for (guint d = 0; d < n; d++)
    {
      kernel[d] = (gint64) pool->axes[d].kernel;
      strides[d] = (gint64) pool->axes[d].stride;
      pads[d] = is_sum ? 0 : MAX (margins.lower[d], 0);
      pads[n + d] = is_sum ? 0 : MAX (margins.upper[d], 0);
      writer->factor *= is_sum ? (double) kernel[d] : 1;

      /* A window of nothing but padding has no value in ONNX, nor has one that ceil_mode would
       * start in what is truncated. */
      if (MAX (pads[d], pads[n + d]) >= kernel[d]
          || (pool->ceil_mode && pool->axes[d].pad_upper < 0))
        return FALSE;
    }

  write_truncation (writer, &margins);
  if (is_sum)
    write_padding (writer, &margins, 0);
  part_from_padding (writer, n);

  begin_node (writer, pool->type == PS_POOL_MAX ? "MaxPool" : "AveragePool");
  set_ints (writer->node, "kernel_shape", kernel, n);
  set_ints (writer->node, "strides", strides, n);
  set_ints (writer->node, "pads", pads, 2 * n);
  if (keeps_ceil_mode)
    set_int (writer->node, "ceil_mode", 1);

  return TRUE;
}

static gboolean
write_pool_step (Writer *writer, const PsProblem *problem, const PsRecipeStep *step,
                 const PsValue *operand)
{
  PsProblem pool;

  for (PsOption option = 0; option < PS_N_OPTIONS; option++)
    if (step->pool.options[option] != PS_SETTING_INHERITED)
      return FALSE;

  ps_pool_step_to_problem (problem, step, operand, &pool);

  return write_pool (writer, &pool);
}

static void
write_pad_step (Writer *writer, const PsProblem *problem, const PsRecipeStep *step)
{
  Margins margins = { step->n_dims };

  for (guint d = 0; d < step->n_dims; d++)
    {
      margins.lower[d] = step->pad.lower[d];
      margins.upper[d] = step->pad.upper[d];
    }

  write_truncation (writer, &margins);
  write_padding (writer, &margins, problem->type == PS_POOL_MAX ? -INFINITY : 0);
}

/* A size of 0 keeps the operand's, so the batch may stay symbolic. */
static void
write_reshape (Writer *writer, const PsRecipeStep *step)
{
  gint64 sizes[PS_MAX_DIMS + 2] = { 0 };

  for (guint d = 0; d < step->n_dims; d++)
    sizes[d + 2] = step->field[d];

  begin_node (writer, "Reshape");
  add_list_input (writer, sizes, step->n_dims + 2);
}

static void
write_transpose (Writer *writer, const gint64 *order, guint rank)
{
  for (guint d = 0; d < rank; d++)
    if (order[d] != d)
      {
        begin_node (writer, "Transpose");
        set_ints (writer->node, "perm", order, rank);
        return;
      }
}

static void
write_transpose_step (Writer *writer, const PsRecipeStep *step)
{
  gint64 order[PS_MAX_DIMS + 2] = { 0, 1 };

  for (guint d = 0; d < step->n_dims; d++)
    order[d + 2] = step->order[d] + 2;

  write_transpose (writer, order, step->n_dims + 2);
}

static PsOnnxType
get_onnx_type (PsDType dtype)
{
  return dtype == PS_DTYPE_HALF ? PS_ONNX_TYPE_FLOAT16 : PS_ONNX_TYPE_FLOAT;
}

static gboolean
write_cast (Writer *writer, const PsProblem *problem, PsDType dtype)
{
  /* Planned in another type than the file's, a cast would not mean the same there. */
  if (get_onnx_type (problem->dtype) != writer->replacement->site->pool.element_type)
    return FALSE;

  writer->type = get_onnx_type (dtype);
  begin_node (writer, "Cast");
  set_int (writer->node, "to", writer->type);

  return TRUE;
}

static gboolean
write_step (Writer *writer, const PsProblem *problem, const PsRecipeStep *step,
            const PsValue *operand)
{
  if (ps_recipe_step_get_patches (step) != 0)
    return FALSE;

  switch (step->op)
    {
    case PS_OP_POOL:
      return write_pool_step (writer, problem, step, operand);
    case PS_OP_RESHAPE:
      write_reshape (writer, step);
      return !writer->replacement->has_open_field;
    case PS_OP_TRANSPOSE:
      write_transpose_step (writer, step);
      return TRUE;
    case PS_OP_PAD:
      write_pad_step (writer, problem, step);
      return TRUE;
    case PS_OP_SCALE:
      /* Only a positive factor can wait until after a maximum. */
      writer->factor *= step->factor;
      return step->factor > 0;
    case PS_OP_CAST:
      return write_cast (writer, problem, step->dtype);
    default:
      return FALSE;
    }
}

static gboolean
write_factor (Writer *writer)
{
  double factor = writer->factor;

  if (fabs (factor - 1) <= PS_PROOF_TOLERANCE)
    return TRUE;
  if (writer->type == PS_ONNX_TYPE_FLOAT16 ? factor < MIN_NORMAL_HALF || factor > MAX_HALF
                                           : factor < FLT_MIN || factor > FLT_MAX)
    return FALSE;

  begin_node (writer, "Mul");
  add_scalar_input (writer, (float) factor);

  return TRUE;
}

/* From the node's input to [N, C, field…]. */
static void
write_opening (Writer *writer, const PsOnnxPool *pool)
{
  guint rank = pool->window.n_dims + 2;
  gint64 order[PS_ONNX_MAX_RANK];

  for (guint d = 0; d < rank; d++)
    order[d] = pool->order[d];

  write_transpose (writer, order, rank);
}

/* From [N, C, field…] to the node's output. */
static void
write_closing (Writer *writer, const PsOnnxPool *pool)
{
  guint rank = pool->window.n_dims + 2;
  gint64 order[PS_ONNX_MAX_RANK] = { 0 };
  gint64 dropped[PS_ONNX_MAX_RANK];
  guint n_dropped = 0;

  for (guint d = 0; d < rank; d++)
    {
      order[pool->order[d]] = d;
      if (pool->dropped_axes & 1U << d)
        dropped[n_dropped++] = d;
    }

  write_transpose (writer, order, rank);
  if (n_dropped == 0)
    return;

  begin_node (writer, "Squeeze");
  if (writer->replacement->opset >= 13)
    add_list_input (writer, dropped, n_dropped);
  else
    set_ints (writer->node, "axes", dropped, n_dropped);
}

GBytes *
ps_onnx_nodes_from_recipe (const PsOnnxReplacement *replacement, const PsProblem *problem)
{
  const PsOnnxSite *site = replacement->site;
  g_autoptr (GByteArray) fields = g_byte_array_new ();
  g_autoptr (GByteArray) node = g_byte_array_new ();
  Writer writer = { replacement, fields, .type = site->pool.element_type, .factor = 1,
                    .node = node };
  PsShapedRecipe shaped;

  if (!ps_recipe_shape (problem, &shaped, NULL, NULL))
    return NULL;

  writer.is_padded = site->follows_pad && replacement->first_step == 0;
  write_opening (&writer, &site->pool);
  for (guint i = replacement->first_step; i < shaped.n_steps; i++)
    if (!write_step (&writer, problem, &shaped.steps[i], &shaped.values[i]))
      return NULL;

  if (!write_factor (&writer))
    return NULL;

  write_closing (&writer, &site->pool);
  if (writer.op == NULL)
    begin_node (&writer, "Identity");
  g_free (write_node (&writer, node, writer.op, site->node->outputs[0]));

  return g_byte_array_free_to_bytes (g_steal_pointer (&fields));
}
