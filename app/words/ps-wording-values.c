/* Numbers, shapes and partitions as short phrases. */

#include "config.h"

#include "app/words/ps-wording.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define MINUS "−"

PsWord
ps_word_printf (const char *format, ...)
{
  PsWord word;
  const char *valid_end;
  va_list args;

  va_start (args, format);
  g_vsnprintf (word.str, sizeof word.str, format, args);
  va_end (args);

  /* A phrase that did not fit must not end in half a character. */
  g_utf8_validate (word.str, -1, &valid_end);
  word.str[valid_end - word.str] = '\0';

  return word;
}

/* Takes a number as the C locale prints it. */
static PsWord
localise (const char *number)
{
  g_autoptr (GString) text = g_string_new (number[0] == '-' ? MINUS : "");
  const char *digits = number + (number[0] == '-');
  const size_t n_whole = strspn (digits, "0123456789");

  for (size_t i = 0; digits[i] != '\0'; i++)
    {
      if (i > 0 && i < n_whole && (n_whole - i) % 3 == 0)
        /* Translators: between groups of three digits, as in 4,287. */
        g_string_append (text, C_ ("thousands separator", ","));

      if (digits[i] == '.')
        /* Translators: before the fraction, as in 16.4 KiB. */
        g_string_append (text, C_ ("decimal separator", "."));
      else
        g_string_append_c (text, digits[i]);
    }

  return ps_word_printf ("%s", text->str);
}

static PsWord
format_double (const char *format, double value)
{
  char number[sizeof (PsWord)];

  if (isnan (value))
    return (PsWord){ "NaN" };
  if (isinf (value))
    return ps_word_printf ("%s∞", value < 0 ? MINUS : "");

  return localise (g_ascii_formatd (number, sizeof number, format, value));
}

PsWord
ps_word_count (guint64 count)
{
  return localise (ps_word_printf ("%" G_GUINT64_FORMAT, count).str);
}

PsWord
ps_word_integer (gint64 value)
{
  return localise (ps_word_printf ("%" G_GINT64_FORMAT, value).str);
}

PsWord
ps_word_change (gint64 change)
{
  return ps_word_printf ("%s%s", change > 0 ? "+" : "", ps_word_integer (change).str);
}

PsWord
ps_word_decimal (double value, guint n_places)
{
  return format_double (ps_word_printf ("%%.%uf", n_places).str, value);
}

PsWord
ps_word_power (double value, guint n_places)
{
  return format_double (ps_word_printf ("%%.%ue", n_places).str, value);
}

PsWord
ps_word_value (double value)
{
  /* Four significant digits, but no exponent below a billion. */
  return format_double (fabs (value) >= 1e3 && fabs (value) < 1e9 ? "%.0f" : "%.4g", value);
}

PsWord
ps_word_percent (double fraction)
{
  const double percent = 100 * fraction;
  /* Neither a little nor nearly all should round to none or all. */
  const gboolean is_close = (percent != 0 && fabs (percent) < 1) || (percent > 99 && percent < 100);

  /* Translators: a percentage. */
  return ps_word_printf (_ ("%s%%"), ps_word_decimal (percent, is_close ? 1 : 0).str);
}

PsWord
ps_word_bytes (guint64 size_bytes)
{
  static const char *const units[] = { "B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB" };
  double size = (double) size_bytes;
  guint unit = 0;

  for (; size >= 1024; unit++)
    size /= 1024;

  return ps_word_printf ("%s %s", ps_word_decimal (size, size == floor (size) ? 0 : 1).str,
                         units[unit]);
}

PsWord
ps_word_cycles (guint64 cycles)
{
  return ps_word_printf (g_dngettext (GETTEXT_PACKAGE, "%s cycle", "%s cycles", cycles),
                         ps_word_count (cycles).str);
}

PsWord
ps_word_tiles (guint64 n_tiles)
{
  return ps_word_printf (g_dngettext (GETTEXT_PACKAGE, "%s tile", "%s tiles", n_tiles),
                         ps_word_count (n_tiles).str);
}

/* Without grouping, which would run into the separators. */
static PsWord
join (const guint64 *numbers, guint n_numbers, const char *separator)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < n_numbers; i++)
    g_string_append_printf (text, "%s%" G_GUINT64_FORMAT, i > 0 ? separator : "", numbers[i]);

  return ps_word_printf ("%s", text->str);
}

static PsWord
join_tensor (guint64 batch, guint64 channels, const guint64 *field, guint n_dims,
             const char *separator)
{
  guint64 numbers[2 + PS_MAX_DIMS] = { batch, channels };

  memcpy (numbers + 2, field, n_dims * sizeof *field);

  return join (numbers, 2 + n_dims, separator);
}

PsWord
ps_word_sizes (const guint64 *sizes, guint n_sizes)
{
  return join (sizes, n_sizes, "×");
}

PsWord
ps_word_shape (const PsShape *shape)
{
  return join_tensor (shape->batch, shape->channels, shape->field, shape->n_dims, "×");
}

PsWord
ps_word_element (const PsElement *element, guint n_dims)
{
  return ps_word_printf (
      "[%s]", join_tensor (element->batch, element->channel, element->field, n_dims, ", ").str);
}

PsWord
ps_word_dim (gint dim, guint n_dims)
{
  /* From the innermost outwards. */
  static const char *const names[PS_MAX_DIMS] = { N_ ("width"), N_ ("height"), N_ ("depth"),
                                                  N_ ("time") };

  if (dim == PS_DIM_BATCH)
    return ps_word_printf ("%s", _ ("batch"));
  if (dim == PS_DIM_NONE)
    return ps_word_printf ("%s", _ ("field"));

  return ps_word_printf ("%s", n_dims == 1 ? _ ("length") : _ (names[n_dims - 1 - (guint) dim]));
}

PsWord
ps_word_split (PsSplit split, guint n_dims)
{
  if (split == PS_SPLIT_GROUPS)
    return ps_word_printf ("%s", _ ("channel groups"));

  return ps_word_dim (split == PS_SPLIT_BATCH ? PS_DIM_BATCH : (gint) split - PS_SPLIT_FIELD,
                      n_dims);
}

PsWord
ps_word_partition (const PsPartition *partition, guint n_dims)
{
  /* Translators: channels in a group, then the number of parts that each thing is divided into.
   * Keep the numbers in this order. */
  return ps_word_printf (_ ("groups of %u; parts: channels %u, batch %u, field %s"),
                         (guint) partition->chans_per_group, (guint) partition->chan_groups,
                         (guint) partition->batch, ps_word_sizes (partition->field, n_dims).str);
}

PsWord
ps_word_problem (const PsProblem *problem)
{
  PsShape shape = { problem->n_dims, problem->batch, problem->channels };
  guint64 kernel[PS_MAX_DIMS] = { 0 };
  guint64 stride[PS_MAX_DIMS] = { 0 };

  for (guint d = 0; d < problem->n_dims; d++)
    {
      shape.field[d] = problem->axes[d].size;
      kernel[d] = problem->axes[d].kernel;
      stride[d] = problem->axes[d].stride;
    }

  /* Translators: "Max pool 3×3, stride 2×2, on 1×64×112×112 half". */
  return ps_word_printf (_ ("%s pool %s, stride %s, on %s %s"), ps_name_pool_type (problem->type),
                         ps_word_sizes (kernel, problem->n_dims).str,
                         ps_word_sizes (stride, problem->n_dims).str, ps_word_shape (&shape).str,
                         ps_dtype_to_string (problem->dtype));
}
