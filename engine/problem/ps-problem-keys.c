/* The table of keys, and each field of a problem as a number. ps-problem-text.c builds on this. */

#include "config.h"

#include "engine/problem/ps-problem-keys.h"

#include "engine/ps-error.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

typedef enum
{
  STORED_AS_INT, /* an enum, a gboolean or a guint */
  STORED_AS_INT64,
} Storage;

typedef struct
{
  PsKeyInfo info;
  gsize offset; /* in a PsProblem; for a shape, of the first dimension */
  Storage storage;
} Key;

G_STATIC_ASSERT (sizeof (PsPoolType) == sizeof (int) && sizeof (PsDType) == sizeof (int)
                 && sizeof (PsArch) == sizeof (int));

#define INT(member) G_STRUCT_OFFSET (PsProblem, member), STORED_AS_INT
#define INT64(member) G_STRUCT_OFFSET (PsProblem, member), STORED_AS_INT64
#define BOOLEAN PS_KEY_KIND_BOOLEAN, 0, 1
#define COUNT PS_KEY_KIND_WHOLE, 1, PS_MAX_SIZE
#define TILES PS_KEY_KIND_WHOLE, 1, PS_MAX_TILES
#define GROUP PS_KEY_KIND_GROUP, 1, PS_MAX_SIZE
#define SIZES PS_KEY_KIND_SHAPE, 1, PS_MAX_SIZE
#define PADDINGS PS_KEY_KIND_SHAPE, -PS_MAX_SIZE, PS_MAX_SIZE
#define CHOICE(last) PS_KEY_KIND_CHOICE, 0, (last)

static const Key keys[PS_KEY_MODEL] = {
  [PS_KEY_NAME] = { { "name", "", PS_KEY_KIND_TEXT } },
  [PS_KEY_POOLING_TYPE] = { { "poolingType", "", CHOICE (PS_POOL_SUM), "pooling-type" },
                            INT (type) },
  [PS_KEY_FIELD] = { { "inputFieldShape", "", SIZES, "field" }, INT64 (axes[0].size) },
  [PS_KEY_KERNEL] = { { "kernelShape", "", SIZES, "kernel-size" }, INT64 (axes[0].kernel) },
  [PS_KEY_STRIDE] = { { "stride", "", SIZES, "stride" }, INT64 (axes[0].stride) },
  [PS_KEY_PAD_LOWER] = { { "inputTruncationOrPaddingLower", "", PADDINGS, "padding-lower" },
                         INT64 (axes[0].pad_lower) },
  [PS_KEY_PAD_UPPER] = { { "inputTruncationOrPaddingUpper", "", PADDINGS, "padding-upper" },
                         INT64 (axes[0].pad_upper) },
  [PS_KEY_CHANNELS] = { { "numChannels", "", COUNT, "channels" }, INT64 (channels) },
  [PS_KEY_BATCH] = { { "batchSize", "", COUNT, "batch-size" }, INT64 (batch) },
  [PS_KEY_DTYPE] = { { "dType", "", CHOICE (PS_DTYPE_FLOAT), "data-type" }, INT (dtype) },
  [PS_KEY_DILATION] = { { "kernelDilation", "", SIZES }, INT64 (axes[0].dilation) },
  [PS_KEY_CEIL_MODE] = { { "ceilMode", "", BOOLEAN }, INT (ceil_mode) },
  [PS_KEY_COUNT_INCLUDE_PAD] = { { "countIncludePad", "", BOOLEAN }, INT (count_include_pad) },
  [PS_KEY_WANTS_INDICES] = { { "wantsIndices", "", BOOLEAN }, INT (wants_indices) },
  [PS_KEY_INTROSPECTIVE_MAPPING] = { { "poolUseIntrospectiveMapping", "options", BOOLEAN,
                                       "use-introspection" },
                                     INT (options.introspective_mapping) },
  [PS_KEY_OPTIMIZE_FOR_SPEED] = { { "optimizeForSpeed", "options", BOOLEAN, "optimize-for-speed" },
                                  INT (options.optimize_for_speed) },
  [PS_KEY_FLOAT_PARTIALS] = { { "useFloatPartialsWhereBeneficial", "options", BOOLEAN,
                                "use-float-partials" },
                              INT (options.float_partials) },
  [PS_KEY_SCALED_GRADIENT] = { { "useScaledGradient", "options", BOOLEAN, "use-scaled-grad" },
                               INT (options.scaled_gradient) },
  [PS_KEY_FWD_CHANS_PER_GROUP] = { { "fwdChansPerGroup", "layout", GROUP, "fwd-chans-per-group" },
                                   INT64 (chans_per_group[PS_PASS_FWD]) },
  [PS_KEY_BWD_CHANS_PER_GROUP] = { { "bwdChansPerGroup", "layout", GROUP, "bwd-chans-per-group" },
                                   INT64 (chans_per_group[PS_PASS_BWD]) },
  [PS_KEY_ARCH] = { { "arch", "target", CHOICE (PS_N_ARCHS - 1) }, INT (target.arch) },
  [PS_KEY_N_IPUS] = { { "numIPUs", "target", TILES, "ipus" }, INT (target.n_ipus) },
  [PS_KEY_TILES_PER_IPU] = { { "tilesPerIPU", "target", TILES, "tiles-per-ipu" },
                             INT (target.tiles_per_ipu) },
  [PS_KEY_BYTES_PER_TILE] = { { "bytesPerTile", "target", PS_KEY_KIND_WHOLE, 1, 1e12 },
                              INT64 (target.tile_bytes) },
  [PS_KEY_CLOCK_HZ] = { { "clockHz", "target", PS_KEY_KIND_WHOLE, 1e3, 1e12 },
                        INT64 (target.clock_hz) },
};

PsKeyInfo
ps_key_get_info (PsKey key)
{
  if (key < PS_KEY_MODEL)
    {
      PsKeyInfo info = keys[key].info;

      info.key = key;
      return info;
    }

  const PsConstantInfo *constant = ps_constant_get_info (key - PS_KEY_MODEL);

  return (PsKeyInfo){
    .name = constant->key,
    .section = "target.model",
    .kind = constant->whole ? PS_KEY_KIND_WHOLE : PS_KEY_KIND_REAL,
    .min = constant->min,
    .max = constant->max,
    .key = key,
  };
}

const char *
ps_key_get_choice (PsKey key, guint index)
{
  if (key == PS_KEY_POOLING_TYPE)
    return ps_pool_type_to_string (index);
  if (key == PS_KEY_DTYPE)
    return ps_dtype_to_string (index);

  g_assert (key == PS_KEY_ARCH);

  return ps_arch_get_info (index)->name;
}

char *
ps_key_info_name_dim (const PsKeyInfo *info, int dim)
{
  if (info->kind != PS_KEY_KIND_SHAPE || dim == PS_ALL_DIMS)
    return g_strdup (info->name);

  return g_strdup_printf ("%s[%d]", info->name, dim);
}

char *
ps_field_to_string (PsField field)
{
  const PsKeyInfo info = ps_key_get_info (field.key);

  return ps_key_info_name_dim (&info, field.dim);
}

gboolean
ps_key_info_check_number (const PsKeyInfo *info, int dim, double value, GError **error)
{
  gboolean whole = info->kind != PS_KEY_KIND_REAL;

  if (info->kind == PS_KEY_KIND_GROUP && (value == 0 || value == (gint64) PS_GROUP_WIDEST))
    return TRUE;
  if (value >= info->min && value <= info->max && (!whole || value == trunc (value)))
    return TRUE;

  g_autofree char *name = ps_key_info_name_dim (info, dim);
  g_autofree char *given = ps_text_from_number (value);
  g_autofree char *min = ps_text_from_number (info->min);
  g_autofree char *max = ps_text_from_number (info->max);

  ps_set_error (error, PS_ERROR_VALUE,
                whole ? N_ ("%s is %s. Use a whole number from %s to %s.")
                      : N_ ("%s is %s. Use a number from %s to %s."),
                name, given, min, max);

  return FALSE;
}

gboolean
ps_field_check_number (PsField field, double value, GError **error)
{
  const PsKeyInfo info = ps_key_get_info (field.key);

  return ps_key_info_check_number (&info, field.dim, value, error);
}

gboolean
ps_key_info_check_length (const PsKeyInfo *info, guint n_dims, GError **error)
{
  if (n_dims > 0 && n_dims <= PS_MAX_DIMS)
    return TRUE;

  ps_set_error (error, PS_ERROR_LIMIT,
                N_ ("%s has %u dimensions. Poolscope plans fields of 1 to %d; leave out batch "
                    "and channels."),
                info->name, n_dims, PS_MAX_DIMS);

  return FALSE;
}

gboolean
ps_partition_check_count (const PsPartition *partition, guint n_dims, GError **error)
{
  guint64 n_tiles = partition->batch * partition->chan_groups;

  for (guint d = 0; d < n_dims; d++)
    if (!g_uint64_checked_mul (&n_tiles, n_tiles, partition->field[d]))
      {
        ps_set_error (
            error, PS_ERROR_LIMIT,
            N_ ("The splits multiply to more tiles than can be counted. Use smaller ones."));
        return FALSE;
      }

  return TRUE;
}

static gsize
offset_of (PsKey key, int dim)
{
  gboolean is_shape = keys[key].info.kind == PS_KEY_KIND_SHAPE;

  return keys[key].offset + (is_shape && dim > 0 ? (gsize) dim * sizeof (PsAxis) : 0);
}

/* The architecture's own value of a key that overrides it; 0 for any other key. */
static double
get_arch_number (const PsProblem *problem, PsKey key)
{
  if (key == PS_KEY_BYTES_PER_TILE)
    return (double) ps_arch_get_info (problem->target.arch)->tile_bytes;

  return key == PS_KEY_CLOCK_HZ ? (double) ps_arch_get_info (problem->target.arch)->clock_hz : 0;
}

double
ps_problem_get_number (const PsProblem *problem, PsField field)
{
  g_assert (field.key != PS_KEY_NAME && field.dim < PS_MAX_DIMS);

  if (field.key >= PS_KEY_MODEL)
    return problem->target.model.values[field.key - PS_KEY_MODEL];

  gsize offset = offset_of (field.key, field.dim);

  if (keys[field.key].storage == STORED_AS_INT64)
    {
      const gint64 stored = G_STRUCT_MEMBER (const gint64, problem, offset);

      return stored != 0 ? (double) stored : get_arch_number (problem, field.key);
    }
  if (keys[field.key].info.kind == PS_KEY_KIND_BOOLEAN)
    return G_STRUCT_MEMBER (const gboolean, problem, offset) != FALSE;

  return G_STRUCT_MEMBER (const guint, problem, offset);
}

static void
store (PsProblem *problem, PsKey key, int dim, double value)
{
  if (key >= PS_KEY_MODEL)
    problem->target.model.values[key - PS_KEY_MODEL] = value;
  else if (keys[key].storage == STORED_AS_INT64)
    G_STRUCT_MEMBER (gint64, problem, offset_of (key, dim)) =
        value != get_arch_number (problem, key) ? (gint64) value : 0;
  else
    G_STRUCT_MEMBER (guint, problem, offset_of (key, dim)) = (guint) value;
}

gboolean
ps_problem_set_number (PsProblem *problem, PsField field, double value, GError **error)
{
  g_assert (field.key != PS_KEY_NAME);

  if (!ps_field_check_number (field, value, error))
    return FALSE;

  if (ps_key_get_info (field.key).kind == PS_KEY_KIND_SHAPE)
    {
      if (field.dim >= (int) problem->n_dims)
        {
          g_autofree char *name = ps_field_to_string (field);

          ps_set_error (error, PS_ERROR_SHAPE,
                        NN_ ("There is no %s: the field has %u dimension, counted from 0.",
                             "There is no %s: the field has %u dimensions, counted from 0."),
                        name, problem->n_dims);
          return FALSE;
        }

      if (field.key == PS_KEY_FIELD && problem->n_dims == 0)
        problem->n_dims = 1;

      for (int d = 0; d < (int) MAX (problem->n_dims, 1); d++)
        if (field.dim == PS_ALL_DIMS || field.dim == d)
          store (problem, field.key, d, value);

      return TRUE;
    }

  PsTarget *target = &problem->target;

  if (field.key == PS_KEY_ARCH && target->tiles_per_ipu == ps_arch_get_info (target->arch)->n_tiles)
    target->tiles_per_ipu = ps_arch_get_info ((PsArch) value)->n_tiles;

  store (problem, field.key, PS_ALL_DIMS, value);

  return TRUE;
}

gboolean
ps_problem_set_list (PsProblem *problem, PsKey key, const double *values, guint n_values,
                     GError **error)
{
  const char *name = keys[key].info.name;

  if (!ps_key_info_check_length (&keys[key].info, n_values, error))
    return FALSE;

  if (key != PS_KEY_FIELD && n_values != problem->n_dims)
    {
      ps_set_error (error, PS_ERROR_SHAPE,
                    NN_ ("%s lists %u value but inputFieldShape lists %u. Give one for each "
                         "dimension, or a single number for all.",
                         "%s lists %u values but inputFieldShape lists %u. Give one for each "
                         "dimension, or a single number for all."),
                    name, n_values, problem->n_dims);
      return FALSE;
    }

  for (guint d = 0; d < n_values; d++)
    if (!ps_field_check_number ((PsField){ key, (int) d }, values[d], error))
      return FALSE;

  ps_problem_set_n_dims (problem, n_values);
  for (guint d = 0; d < n_values; d++)
    store (problem, key, (int) d, values[d]);

  return TRUE;
}

void
ps_problem_set_n_dims (PsProblem *problem, guint n_dims)
{
  g_assert (n_dims >= 1 && n_dims <= PS_MAX_DIMS);

  if (n_dims == problem->n_dims)
    return;

  for (guint d = MAX (problem->n_dims, 1); d < n_dims; d++)
    problem->axes[d] = problem->axes[d - 1];

  problem->n_dims = n_dims;
  memset (problem->pins, 0, sizeof problem->pins);
}

void
ps_problem_set_name (PsProblem *problem, const char *name)
{
  g_autofree char *valid = ps_text_make_valid (name);
  const char *end = NULL;

  g_utf8_validate_len (valid, strnlen (valid, sizeof problem->name - 1), &end);
  memset (problem->name, 0, sizeof problem->name);
  memcpy (problem->name, valid, (gsize) (end - valid));
}

gboolean
ps_problem_equal (const PsProblem *a, const PsProblem *b)
{
  if (a->n_dims != b->n_dims || !g_str_equal (a->name, b->name)
      || !ps_recipe_equal (&a->recipe, &b->recipe))
    return FALSE;

  /* A key that is not a shape ignores the dimension. */
  for (PsField field = { PS_KEY_NAME + 1 }; field.key < PS_N_KEYS; field.key++)
    for (field.dim = 0; field.dim < (int) MAX (a->n_dims, 1); field.dim++)
      if (ps_problem_get_number (a, field) != ps_problem_get_number (b, field))
        return FALSE;

  for (guint role = 0; role < PS_N_ROLES; role++)
    {
      const PsPin *x = &a->pins[role];
      const PsPin *y = &b->pins[role];

      if (!x->is_set != !y->is_set
          || (x->is_set && !ps_partition_equal (&x->partition, &y->partition, a->n_dims)))
        return FALSE;
    }

  return TRUE;
}

gboolean
ps_problem_is_default (const PsProblem *problem, PsKey key)
{
  PsProblem defaults = ps_problem_default ();

  if (key != PS_KEY_ARCH)
    defaults.target.arch = problem->target.arch;

  for (PsField field = { key }; field.dim < (int) MAX (problem->n_dims, 1); field.dim++)
    if (ps_problem_get_number (problem, field) != ps_problem_get_number (&defaults, field))
      return FALSE;

  return TRUE;
}
