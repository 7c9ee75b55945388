/* Whether a problem can be planned. Each value's own range comes first, so that the arithmetic of
 * the later checks, and of the planner, cannot overflow. */

#include "config.h"

#include "engine/problem/ps-problem-keys.h"
#include "engine/ps-error.h"

#include <glib/gi18n-lib.h>

static gboolean
check_ranges (const PsProblem *problem, PsField *culprit, GError **error)
{
  *culprit = (PsField){ PS_KEY_FIELD, PS_ALL_DIMS };
  if (problem->n_dims == 0 || problem->n_dims > PS_MAX_DIMS)
    {
      ps_set_error (error, PS_ERROR_VALUE,
                    N_ ("inputFieldShape is missing. Give it, or --field, with 1 to %d sizes."),
                    PS_MAX_DIMS);
      return FALSE;
    }

  *culprit = (PsField){ PS_KEY_CHANNELS, PS_ALL_DIMS };
  if (problem->channels == 0)
    {
      ps_set_error (error, PS_ERROR_VALUE,
                    N_ ("numChannels is missing. Give it, or --channels, as 1 or more."));
      return FALSE;
    }

  for (PsKey key = PS_KEY_NAME + 1; key < PS_N_KEYS; key++)
    {
      gboolean is_shape = ps_key_get_info (key).kind == PS_KEY_KIND_SHAPE;

      for (int d = 0; d < (is_shape ? (int) problem->n_dims : 1); d++)
        {
          *culprit = (PsField){ key, is_shape ? d : PS_ALL_DIMS };
          if (!ps_field_check_number (*culprit, ps_problem_get_number (problem, *culprit), error))
            return FALSE;
        }
    }

  return TRUE;
}

static gboolean
check_axis (const PsProblem *problem, guint dim, PsField *culprit, GError **error)
{
  const PsAxis *axis = &problem->axes[dim];
  gint64 truncated = MAX (-axis->pad_lower, 0) + MAX (-axis->pad_upper, 0);
  gint64 padded = ps_problem_padded_size (problem, dim);
  guint64 extent = ps_axis_extent (axis);

  if (truncated > (gint64) axis->size)
    {
      gboolean lower = axis->pad_lower <= axis->pad_upper;

      *culprit = (PsField){ lower ? PS_KEY_PAD_LOWER : PS_KEY_PAD_UPPER, (int) dim };
      ps_set_error (error, PS_ERROR_SHAPE,
                    N_ ("%s[%u] is %lld, so %lld elements in all are truncated from an input of "
                        "%llu. Truncate less or enlarge the field."),
                    ps_key_get_info (culprit->key).name, dim,
                    (long long) (lower ? axis->pad_lower : axis->pad_upper), (long long) truncated,
                    (unsigned long long) axis->size);
      return FALSE;
    }

  if (padded > PS_MAX_SIZE)
    {
      gboolean lower = axis->pad_lower >= axis->pad_upper;

      *culprit = (PsField){ lower ? PS_KEY_PAD_LOWER : PS_KEY_PAD_UPPER, (int) dim };
      ps_set_error (
          error, PS_ERROR_LIMIT,
          N_ ("inputFieldShape[%u] is %lld with its padding, past the limit of %d. Shrink "
              "the field or the padding."),
          dim, (long long) padded, PS_MAX_SIZE);
      return FALSE;
    }

  if ((gint64) extent <= padded)
    return TRUE;

  *culprit = (PsField){ PS_KEY_KERNEL, (int) dim };
  if (extent == axis->kernel)
    ps_set_error (error, PS_ERROR_SHAPE,
                  N_ ("kernelShape[%u] is %llu, larger than the padded input of %lld. Shrink the "
                      "kernel or add padding."),
                  dim, (unsigned long long) axis->kernel, (long long) MAX (padded, 0));
  else
    ps_set_error (
        error, PS_ERROR_SHAPE,
        N_ ("kernelShape[%u] is %llu and spans %llu with its kernelDilation, more than the "
            "padded input of %lld. Shrink the kernel or the dilation, or add padding."),
        dim, (unsigned long long) axis->kernel, (unsigned long long) extent,
        (long long) MAX (padded, 0));

  return FALSE;
}

static gboolean
fits (PsShape shape)
{
  guint64 count = shape.batch * shape.channels;

  for (guint d = 0; d < shape.n_dims; d++)
    if (!g_uint64_checked_mul (&count, count, shape.field[d]))
      return FALSE;

  return count <= PS_MAX_ELEMENTS;
}

static gboolean
check_sizes (const PsProblem *problem, PsField *culprit, GError **error)
{
  PsShape kernel = { problem->n_dims, 1, 1 };
  unsigned long long limit = PS_MAX_ELEMENTS;

  for (guint d = 0; d < problem->n_dims; d++)
    kernel.field[d] = ps_axis_extent (&problem->axes[d]);

  if (!fits (ps_problem_input_shape (problem)))
    {
      g_autofree char *field =
          ps_problem_get_text (problem, (PsField){ PS_KEY_FIELD, PS_ALL_DIMS });

      *culprit = (PsField){ PS_KEY_FIELD, PS_ALL_DIMS };
      ps_set_error (error, PS_ERROR_LIMIT,
                    N_ ("inputFieldShape %s with numChannels %llu and batchSize %llu is past the "
                        "limit of %llu elements. Shrink one of them."),
                    field, (unsigned long long) problem->channels,
                    (unsigned long long) problem->batch, limit);
      return FALSE;
    }

  /* The input fits, so only padding can make these two larger. */
  if (!fits (ps_problem_output_shape (problem)) || !fits (kernel))
    {
      *culprit = (PsField){ PS_KEY_PAD_UPPER, PS_ALL_DIMS };
      ps_set_error (
          error, PS_ERROR_LIMIT,
          N_ ("With this much padding, the output or the kernel is past the limit of %llu "
              "elements. Use less padding."),
          limit);
      return FALSE;
    }

  return TRUE;
}

static gboolean
check_layout (const PsProblem *problem, PsField *culprit, GError **error)
{
  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    {
      guint64 group = ps_problem_chans_per_group (problem, pass);

      if (problem->channels % group != 0)
        {
          *culprit = (PsField){ PS_KEY_FWD_CHANS_PER_GROUP + pass, PS_ALL_DIMS };
          ps_set_error (
              error, PS_ERROR_SHAPE,
              N_ ("%s is %llu, which does not divide numChannels %llu. Use a divisor such "
                  "as %llu, or “auto”."),
              ps_key_get_info (culprit->key).name, (unsigned long long) group,
              (unsigned long long) problem->channels,
              (unsigned long long) ps_gcd (group, problem->channels));
          return FALSE;
        }
    }

  return TRUE;
}

static gboolean
check_target (const PsTarget *target, PsField *culprit, GError **error)
{
  if ((guint64) target->n_ipus * target->tiles_per_ipu <= PS_MAX_TILES)
    return TRUE;

  *culprit = (PsField){ PS_KEY_N_IPUS, PS_ALL_DIMS };
  ps_set_error (
      error, PS_ERROR_LIMIT,
      N_ ("numIPUs %u with tilesPerIPU %u is past the limit of %d tiles. Use fewer IPUs or tiles."),
      target->n_ipus, target->tiles_per_ipu, PS_MAX_TILES);

  return FALSE;
}

gboolean
ps_problem_check (const PsProblem *problem, PsField *culprit, GError **error)
{
  if (!check_ranges (problem, culprit, error))
    return FALSE;

  for (guint d = 0; d < problem->n_dims; d++)
    if (!check_axis (problem, d, culprit, error))
      return FALSE;

  return check_sizes (problem, culprit, error) && check_layout (problem, culprit, error)
         && check_target (&problem->target, culprit, error);
}

gboolean
ps_problem_validate (const PsProblem *problem, GError **error)
{
  PsField culprit;

  return ps_problem_check (problem, &culprit, error);
}
