/* Carries a window through a recipe a step at a time, in either direction. Where that leaves it
 * loose, the elements are carried one by one instead. */

#include "sim/trace/ps-ties.h"

/* Of the elements that one axis of one step may yield before repeats are dropped. */
#define MAX_CANDIDATES (16 * (guint64) PS_MAX_LISTED_TIES)

/* One step of a recipe, taken towards the output or back towards the input. */
typedef struct
{
  const PsPlan *plan;
  guint index;
  gboolean is_onward;
  const PsRecipeStep *step;
  const PsShape *from;
  const PsShape *to;
} Hop;

static Hop
hop_from (const PsPlan *plan, guint value, guint goal)
{
  const guint next = goal > value ? value + 1 : value - 1;
  const guint index = MIN (value, next);

  return (Hop){ plan,
                index,
                goal > value,
                &plan->recipe.steps[index],
                &plan->recipe.values[value].shape,
                &plan->recipe.values[next].shape };
}

static guint
hop_end (const Hop *hop)
{
  return hop->index + (hop->is_onward ? 1 : 0);
}

PsAxis
ps_inspect_pool_axis (const PsPlan *plan, guint recipe_step, guint dim)
{
  const PsRecipeStep *step = &plan->recipe.steps[recipe_step];
  const PsWindowAxis *axis = &step->pool.axes[dim];

  return (PsAxis){ plan->recipe.values[recipe_step].shape.field[dim],
                   axis->kernel,
                   axis->stride,
                   axis->dilation,
                   axis->pad_lower,
                   axis->pad_upper };
}

/* A pad ties elements as a pool of one element does. */
static PsAxis
hop_axis (const Hop *hop, guint dim)
{
  if (hop->step->op == PS_OP_POOL)
    return ps_inspect_pool_axis (hop->plan, hop->index, dim);

  return (PsAxis){ hop->plan->recipe.values[hop->index].shape.field[dim],
                   1,
                   1,
                   1,
                   hop->step->pad.lower[dim],
                   hop->step->pad.upper[dim] };
}

/* The inputs that truncation leaves. */
static PsSpan
kept_inputs (const PsAxis *axis)
{
  return (PsSpan){ MAX (-axis->pad_lower, 0), axis->size - MAX (-axis->pad_upper, 0) };
}

/* Of `first`, `first + step` and so on up to `last`, those inside `bounds`. */
static PsProgression
progression_within (gint64 first, guint64 step, gint64 last, PsSpan bounds)
{
  if (first < (gint64) bounds.begin)
    first += (gint64) (ps_ceil_div (bounds.begin - first, step) * step);
  last = MIN (last, (gint64) bounds.end - 1);

  return first > last ? (PsProgression){ 0, 1, 0 }
                      : (PsProgression){ first, step, (last - first) / step + 1 };
}

static PsProgression
inputs_of (const PsAxis *axis, guint64 output)
{
  const gint64 first = (gint64) (output * axis->stride) - axis->pad_lower;

  return progression_within (first, axis->dilation, first + (gint64) ps_axis_extent (axis) - 1,
                             kept_inputs (axis));
}

static PsProgression
outputs_of (const PsAxis *axis, guint64 n_outputs, guint64 input)
{
  PsSpan kept = kept_inputs (axis);

  if (input < kept.begin || input >= kept.end)
    return (PsProgression){ 0, 1, 0 };

  guint64 padded = input + axis->pad_lower;
  guint64 reach = (axis->kernel - 1) * axis->dilation;
  guint64 first = padded > reach ? ps_ceil_div (padded - reach, axis->stride) : 0;
  guint64 last = MIN (padded / axis->stride, n_outputs - 1);

  if (axis->dilation == 1)
    return (PsProgression){ first, 1, first <= last ? last - first + 1 : 0 };

  /* Only every so many windows have a kernel position, not a gap, over the input. */
  guint64 step = axis->dilation / ps_gcd (axis->dilation, axis->stride);

  for (guint64 output = first; output <= last && output < first + step; output++)
    if ((padded - output * axis->stride) % axis->dilation == 0)
      return (PsProgression){ output, step, (last - output) / step + 1 };

  return (PsProgression){ 0, 1, 0 };
}

static PsProgression
cross_axis (const Hop *hop, guint dim, PsProgression along, gboolean *is_loose)
{
  const PsAxis axis = hop_axis (hop, dim);
  const guint64 reach = ps_axis_extent (&axis) - 1;

  if (along.count == 0)
    return along;
  if (along.count == 1)
    return hop->is_onward ? outputs_of (&axis, hop->to->field[dim], along.first)
                          : inputs_of (&axis, along.first);

  if (!hop->is_onward)
    {
      const guint64 pitch = along.step * axis.stride;

      *is_loose |= axis.kernel > 1 && (axis.dilation > 1 || pitch > axis.kernel);
      return progression_within ((gint64) (along.first * axis.stride) - axis.pad_lower,
                                 axis.kernel > 1 ? ps_gcd (pitch, axis.dilation) : pitch,
                                 (gint64) (ps_progression_last (along) * axis.stride + reach)
                                     - axis.pad_lower,
                                 kept_inputs (&axis));
    }

  along = progression_within ((gint64) along.first, along.step,
                              (gint64) ps_progression_last (along), kept_inputs (&axis));
  if (along.count == 0)
    return along;

  const guint64 first = along.first + axis.pad_lower;
  const guint64 last = ps_progression_last (along) + axis.pad_lower;

  *is_loose |= along.step > 1 || (axis.dilation > 1 && axis.kernel > 1);
  return progression_within (first > reach ? (gint64) ps_ceil_div (first - reach, axis.stride) : 0,
                             1, (gint64) (last / axis.stride), (PsSpan){ 0, hop->to->field[dim] });
}

static guint64
position_of (const PsShape *shape, const PsElement *element)
{
  PsElement in_field = *element;

  in_field.batch = in_field.channel = 0;
  return ps_shape_index_of (shape, &in_field);
}

static PsElement
window_get (const PsElementWindow *window, guint n_dims, guint64 index)
{
  PsElement element = { window->batch, window->channel };

  for (guint d = n_dims; d-- > 0; index /= window->field[d].count)
    element.field[d] =
        window->field[d].first + index % window->field[d].count * window->field[d].step;

  return element;
}

/* The box around all that lies between the window's two ends, in row-major order. */
static void
cross_reshape (const Hop *hop, const PsElementWindow *window, PsElementWindow *next)
{
  const PsElement head = window_get (window, hop->from->n_dims, 0);
  const PsElement tail = window_get (window, hop->from->n_dims, window->n_elements - 1);
  const PsElement first = ps_shape_element_at (hop->to, position_of (hop->from, &head));
  const PsElement last = ps_shape_element_at (hop->to, position_of (hop->from, &tail));
  gboolean wraps = FALSE;

  for (guint d = 0; d < hop->to->n_dims; d++)
    {
      next->field[d] =
          wraps ? (PsProgression){ 0, 1, hop->to->field[d] }
                : (PsProgression){ first.field[d], 1, last.field[d] - first.field[d] + 1 };
      wraps |= first.field[d] != last.field[d];
    }
  next->is_loose |= wraps;
}

static PsElementWindow
cross (const Hop *hop, const PsElementWindow *window)
{
  const PsOp op = hop->step->op;
  PsElementWindow next = { window->batch, window->channel, .is_loose = window->is_loose };

  if (op == PS_OP_RESHAPE && window->n_elements == 0)
    return next;

  if (op == PS_OP_RESHAPE)
    cross_reshape (hop, window, &next);
  else
    for (guint d = 0; d < hop->to->n_dims; d++)
      if (op == PS_OP_POOL || op == PS_OP_PAD)
        next.field[d] = cross_axis (hop, d, window->field[d], &next.is_loose);
      else if (op != PS_OP_TRANSPOSE)
        next.field[d] = window->field[d];
      else if (hop->is_onward)
        next.field[d] = window->field[hop->step->order[d]];
      else
        next.field[hop->step->order[d]] = window->field[d];

  next.n_elements = 1;
  for (guint d = 0; d < hop->to->n_dims; d++)
    next.n_elements *= next.field[d].count;

  return next;
}

static PsElementWindow
window_of (const PsElement *element, guint n_dims)
{
  PsElementWindow window = { element->batch, element->channel, .n_elements = 1 };

  for (guint d = 0; d < n_dims; d++)
    window.field[d] = (PsProgression){ element->field[d], 1, 1 };

  return window;
}

PsElementWindow
ps_inspect_window (const PsPlan *plan, PsTensorId from, const PsElement *element, PsTensorId to)
{
  const guint goal = ps_program_get_tensor_value (&plan->program, to);
  guint value = ps_program_get_tensor_value (&plan->program, from);
  PsElementWindow window = window_of (element, plan->recipe.values[value].shape.n_dims);

  while (value != goal)
    {
      const Hop hop = hop_from (plan, value, goal);

      window = cross (&hop, &window);
      value = hop_end (&hop);
    }

  return window;
}

gboolean
ps_element_window_contains (const PsElementWindow *window, guint n_dims, const PsElement *element)
{
  if (element->batch != window->batch || element->channel != window->channel)
    return FALSE;

  for (guint d = 0; d < n_dims; d++)
    if (!ps_progression_contains (window->field[d], element->field[d]))
      return FALSE;

  return TRUE;
}

gboolean
ps_inspect_rename (const PsPlan *plan, PsTensorId from, const PsElement *element, PsTensorId to,
                   PsElement *renamed)
{
  const guint a = ps_program_get_tensor_value (&plan->program, from);
  const guint b = ps_program_get_tensor_value (&plan->program, to);

  if (a == b)
    {
      *renamed = *element;
      return TRUE;
    }

  for (guint index = MIN (a, b); index < MAX (a, b); index++)
    if (plan->recipe.steps[index].op == PS_OP_POOL)
      return FALSE;

  const PsElementWindow window = ps_inspect_window (plan, from, element, to);

  if (window.n_elements == 0)
    return FALSE;

  *renamed = window_get (&window, plan->recipe.values[b].shape.n_dims, 0);
  return TRUE;
}

static int
compare_positions (gconstpointer a, gconstpointer b)
{
  const guint64 x = *(const guint64 *) a;
  const guint64 y = *(const guint64 *) b;

  return (x > y) - (x < y);
}

/* Sorts them and drops repeats. FALSE if too many are left. */
static gboolean
tidy_positions (GArray *positions)
{
  guint64 *at = (guint64 *) positions->data;
  guint n_kept = 0;

  g_array_sort (positions, compare_positions);
  for (guint i = 0; i < positions->len; i++)
    if (n_kept == 0 || at[n_kept - 1] != at[i])
      at[n_kept++] = at[i];
  g_array_set_size (positions, n_kept);

  return n_kept <= PS_MAX_LISTED_TIES;
}

/* Along one axis of a pool or a pad. `shape` is that of the positions, before and after. */
static gboolean
list_across_axis (const Hop *hop, guint dim, PsShape *shape, GArray **positions)
{
  g_autoptr (GArray) before = g_steal_pointer (positions);
  const PsShape old_shape = *shape;
  gboolean is_loose = FALSE;

  *positions = g_array_new (FALSE, FALSE, sizeof (guint64));
  shape->field[dim] = hop->to->field[dim];
  for (guint i = 0; i < before->len; i++)
    {
      PsElement element = ps_shape_element_at (&old_shape, g_array_index (before, guint64, i));
      const PsProgression along =
          cross_axis (hop, dim, (PsProgression){ element.field[dim], 1, 1 }, &is_loose);

      if ((*positions)->len + along.count > MAX_CANDIDATES)
        return FALSE;
      for (guint64 n = 0; n < along.count; n++)
        {
          element.field[dim] = along.first + n * along.step;

          const guint64 position = position_of (shape, &element);

          g_array_append_val (*positions, position);
        }
    }

  return tidy_positions (*positions);
}

static gboolean
list_across (const Hop *hop, GArray **positions)
{
  if (hop->step->op == PS_OP_POOL || hop->step->op == PS_OP_PAD)
    {
      PsShape shape = *hop->from;

      for (guint d = 0; d < shape.n_dims; d++)
        if (!list_across_axis (hop, d, &shape, positions))
          return FALSE;
      return TRUE;
    }

  for (guint i = 0; i < (*positions)->len; i++)
    {
      guint64 *position = &g_array_index (*positions, guint64, i);
      PsElement element = ps_shape_element_at (hop->from, *position);
      const PsElementWindow before = window_of (&element, hop->from->n_dims);
      const PsElementWindow after = cross (hop, &before);

      element = window_get (&after, hop->to->n_dims, 0);
      *position = position_of (hop->to, &element);
    }

  return tidy_positions (*positions);
}

PsTies *
ps_ties_new (const PsPlan *plan, PsTensorId from, const PsElement *element, PsTensorId to)
{
  PsTies *ties = g_new0 (PsTies, 1);

  ties->shape = *ps_plan_get_tensor_shape (plan, to);
  ties->window = ps_inspect_window (plan, from, element, to);
  if (!ties->window.is_loose)
    return ties;

  const guint goal = ps_program_get_tensor_value (&plan->program, to);
  const guint64 start = position_of (ps_plan_get_tensor_shape (plan, from), element);

  ties->positions = g_array_new (FALSE, FALSE, sizeof (guint64));
  g_array_append_val (ties->positions, start);
  for (guint value = ps_program_get_tensor_value (&plan->program, from);
       value != goal && ties->positions != NULL;)
    {
      const Hop hop = hop_from (plan, value, goal);

      if (!list_across (&hop, &ties->positions))
        g_clear_pointer (&ties->positions, g_array_unref);
      value = hop_end (&hop);
    }

  return ties;
}

void
ps_ties_free (PsTies *ties)
{
  g_clear_pointer (&ties->positions, g_array_unref);
  g_free (ties);
}

gboolean
ps_ties_are_exact (const PsTies *ties)
{
  return !ties->window.is_loose || ties->positions != NULL;
}

guint64
ps_ties_count (const PsTies *ties)
{
  return ties->positions != NULL ? ties->positions->len : ties->window.n_elements;
}

PsElement
ps_ties_get (const PsTies *ties, guint64 index)
{
  if (ties->positions == NULL)
    return window_get (&ties->window, ties->shape.n_dims, index);

  PsElement element =
      ps_shape_element_at (&ties->shape, g_array_index (ties->positions, guint64, index));

  element.batch = ties->window.batch;
  element.channel = ties->window.channel;
  return element;
}

gboolean
ps_ties_contain (const PsTies *ties, const PsElement *element)
{
  if (!ps_element_window_contains (&ties->window, ties->shape.n_dims, element))
    return FALSE;

  const guint64 position = position_of (&ties->shape, element);

  return ties->positions == NULL
         || g_array_binary_search (ties->positions, &position, compare_positions, NULL);
}
