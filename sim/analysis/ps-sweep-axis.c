/* Takes a key and a list of values as typed, and spells out its ranges. Whether a key can take a
 * value is judged at each point, not here. */

#include "config.h"

#include "sim/analysis/ps-sweep.h"

#include "engine/ps-error.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Lets a fractional step reach the end of its range in spite of rounding. */
#define STEP_TOLERANCE 1e-9

static gboolean
check_room (const GPtrArray *values, double n_more, const char *key, GError **error)
{
  if (values->len + n_more <= PS_MAX_SWEEP_POINTS)
    return TRUE;

  ps_set_error (error, PS_ERROR_LIMIT,
                N_ ("%s has more than %u values, the most that a sweep takes. Use a larger step or "
                    "a shorter range."),
                key, PS_MAX_SWEEP_POINTS);
  return FALSE;
}

static gboolean
parse_number (char *text, double *value)
{
  char *end = NULL;

  *value = g_ascii_strtod (g_strstrip (text), &end);

  return end != text && *end == '\0' && isfinite (*value);
}

static gboolean
add_range (GPtrArray *values, const char *key, const char *range, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (range, ":", 3);
  double first = 0;
  double last = 0;
  double step = 1;

  if (!parse_number (parts[0], &first) || !parse_number (parts[1], &last)
      || (parts[2] != NULL && !parse_number (parts[2], &step)))
    {
      ps_set_error (error, PS_ERROR_VALUE,
                    N_ ("“%s” is not a range for %s. Write FIRST:LAST or FIRST:LAST:STEP, such as "
                        "8:256:8."),
                    range, key);
      return FALSE;
    }

  if (step == 0 || (last - first) / step < 0)
    {
      ps_set_error (error, PS_ERROR_VALUE,
                    N_ ("The range “%s” for %s never reaches its end. Use a positive step to count "
                        "up, or a negative one to count down."),
                    range, key);
      return FALSE;
    }

  const double n_values = floor ((last - first) / step + STEP_TOLERANCE) + 1;

  if (!check_room (values, n_values, key, error))
    return FALSE;

  for (guint i = 0; i < (guint) n_values; i++)
    {
      char text[G_ASCII_DTOSTR_BUF_SIZE];

      g_ptr_array_add (values,
                       g_strdup (g_ascii_formatd (text, sizeof text, "%.15g", first + i * step)));
    }

  return TRUE;
}

/* Up to the first comma outside brackets. */
static gsize
measure_item (const char *text)
{
  gint depth = 0;
  gsize length = 0;

  for (; text[length] != '\0' && (text[length] != ',' || depth > 0); length++)
    if (strchr ("{[(", text[length]) != NULL)
      depth++;
    else if (strchr ("}])", text[length]) != NULL)
      depth--;

  return length;
}

static gboolean
add_item (GPtrArray *values, const char *key, const char *item, GError **error)
{
  if (strchr (item, ':') != NULL)
    return add_range (values, key, item, error);
  if (!check_room (values, 1, key, error))
    return FALSE;

  g_ptr_array_add (values, g_strdup (item));

  return TRUE;
}

PsSweepAxis *
ps_sweep_axis_new (const char *key, const char *values, GError **error)
{
  g_autoptr (GPtrArray) items = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  g_autofree char *text = g_utf8_make_valid (values, -1);
  PsField field;

  if (!ps_field_parse (key, &field, error))
    return NULL;

  for (const char *at = text; *at != '\0'; at += *at == ',')
    {
      const gsize length = measure_item (at);
      g_autofree char *item = g_strstrip (g_strndup (at, length));

      if (*item != '\0' && !add_item (items, key, item, error))
        return NULL;
      at += length;
    }

  if (items->len == 0)
    {
      ps_set_error (error, PS_ERROR_VALUE,
                    N_ ("There are no values for %s. Give a list such as 1,2,4 or a range such as "
                        "8:256:8."),
                    key);
      return NULL;
    }

  PsSweepAxis *axis = g_new0 (PsSweepAxis, 1);

  axis->key = g_strdup (key);
  axis->field = field;
  axis->n_values = items->len;
  axis->values = (char **) g_ptr_array_free (g_steal_pointer (&items), FALSE);

  return axis;
}

void
ps_sweep_axis_free (PsSweepAxis *axis)
{
  g_free (axis->key);
  g_strfreev (axis->values);
  g_free (axis);
}
