#include "engine/layout/ps-index-map.h"

PsIndex
ps_index_from_element (const PsElement *element, guint n_dims)
{
  PsIndex index = { 0 };

  index.at[PS_INDEX_BATCH] = element->batch;
  index.at[PS_INDEX_CHANNEL] = element->channel;
  for (guint d = 0; d < n_dims; d++)
    index.at[PS_INDEX_FIELD + d] = element->field[d];

  return index;
}

PsElement
ps_index_to_element (const PsIndex *index)
{
  PsElement element = { .batch = index->at[PS_INDEX_BATCH],
                        .channel = index->at[PS_INDEX_CHANNEL] };

  for (guint d = 0; d < PS_MAX_DIMS; d++)
    element.field[d] = index->at[PS_INDEX_FIELD + d];

  return element;
}

PsIndex
ps_index_sizes_of (const PsShape *shape)
{
  PsIndex sizes;

  sizes.at[PS_INDEX_GROUP] = 1;
  sizes.at[PS_INDEX_BATCH] = shape->batch;
  sizes.at[PS_INDEX_CHANNEL] = shape->channels;
  for (guint d = 0; d < PS_MAX_DIMS; d++)
    sizes.at[PS_INDEX_FIELD + d] = d < shape->n_dims ? shape->field[d] : 1;

  return sizes;
}

void
ps_box_init_tensor (PsBox *box, const PsShape *shape)
{
  guint64 stride = 1;

  ps_box_init (box);
  for (guint d = shape->n_dims; d-- > 0;)
    {
      ps_box_add_digit (box, (PsDigit){ PS_INDEX_FIELD + d, shape->field[d], 1, stride });
      stride *= shape->field[d];
    }
  ps_box_add_digit (box, (PsDigit){ PS_INDEX_CHANNEL, shape->channels, 1, stride });
  ps_box_add_digit (box, (PsDigit){ PS_INDEX_BATCH, shape->batch, 1, stride * shape->channels });
}

static PsIndexMove
invert_move (const PsIndexMove *move)
{
  static const PsIndexMoveKind inverse[] = {
    [PS_INDEX_MOVE_OUTER_TO_OUTER] = PS_INDEX_MOVE_OUTER_TO_OUTER,
    [PS_INDEX_MOVE_INNER_TO_OUTER] = PS_INDEX_MOVE_OUTER_TO_INNER,
    [PS_INDEX_MOVE_OUTER_TO_INNER] = PS_INDEX_MOVE_INNER_TO_OUTER,
  };

  return (PsIndexMove){ inverse[move->kind], move->to, move->from, move->multiplier,
                        move->divisor };
}

void
ps_index_map_append (PsIndexMap *map, PsIndexMove move)
{
  if (map->n_moves > 0)
    {
      const PsIndexMove undo = invert_move (&map->moves[map->n_moves - 1]);

      if (undo.kind == move.kind && undo.from == move.from && undo.to == move.to
          && undo.divisor == move.divisor && undo.multiplier == move.multiplier)
        {
          map->n_moves--;
          return;
        }
    }

  g_assert (map->n_moves < PS_MAX_INDEX_MOVES);
  map->moves[map->n_moves++] = move;
}

void
ps_index_map_append_map (PsIndexMap *map, const PsIndexMap *next)
{
  for (guint i = 0; i < next->n_moves; i++)
    ps_index_map_append (map, next->moves[i]);
}

void
ps_index_map_append_inverse (PsIndexMap *map, const PsIndexMap *undone)
{
  for (guint i = undone->n_moves; i-- > 0;)
    ps_index_map_append (map, invert_move (&undone->moves[i]));
}

static inline void
move_index (const PsIndexMove *move, PsIndex *index)
{
  const guint64 outer = index->at[move->from] / move->divisor;
  const guint64 inner = index->at[move->from] % move->divisor;

  switch (move->kind)
    {
    case PS_INDEX_MOVE_OUTER_TO_OUTER:
      index->at[move->from] = inner;
      index->at[move->to] += outer * move->multiplier;
      break;
    case PS_INDEX_MOVE_INNER_TO_OUTER:
      index->at[move->from] = outer;
      index->at[move->to] += inner * move->multiplier;
      break;
    case PS_INDEX_MOVE_OUTER_TO_INNER:
      index->at[move->from] = inner;
      index->at[move->to] = index->at[move->to] * move->multiplier + outer;
      break;
    }
}

void
ps_index_map_apply (const PsIndexMap *map, PsIndex *index)
{
  for (guint i = 0; i < map->n_moves; i++)
    move_index (&map->moves[i], index);
}

/* For a box in which each digit changes only the quotient or only the remainder. */
static void
move_box (const PsIndexMove *move, PsBox *box)
{
  move_index (move, &box->base);

  for (PsDigit *digit = box->digits; digit < box->digits + box->n_digits; digit++)
    {
      if (digit->axis == move->from)
        {
          const gboolean is_outer = digit->step % move->divisor == 0;

          if (is_outer)
            digit->step /= move->divisor;
          if (is_outer == (move->kind != PS_INDEX_MOVE_INNER_TO_OUTER))
            {
              digit->axis = move->to;
              if (move->kind != PS_INDEX_MOVE_OUTER_TO_INNER)
                digit->step *= move->multiplier;
            }
        }
      else if (digit->axis == move->to && move->kind == PS_INDEX_MOVE_OUTER_TO_INNER)
        digit->step *= move->multiplier;
    }
}

/* The widest digit that makes the remainder carry into the quotient, or NULL if it never does.
 * `reach` is the largest remainder without that digit. */
static PsDigit *
find_carrying_digit (const PsIndexMove *move, PsBox *box, guint64 *reach)
{
  PsDigit *widest = NULL;
  guint64 largest = box->base.at[move->from] % move->divisor;

  for (PsDigit *digit = box->digits; digit < box->digits + box->n_digits; digit++)
    if (digit->axis == move->from && digit->step % move->divisor != 0)
      {
        largest += digit->step * (digit->count - 1);
        if (widest == NULL || digit->step > widest->step)
          widest = digit;
      }

  if (widest == NULL || largest < move->divisor)
    return NULL;

  *reach = largest - widest->step * (widest->count - 1);
  return widest;
}

/* Turns the first `count` steps of a digit, a whole number of periods, into two digits. */
static void
fold_digit (PsBox *box, guint digit, guint64 count, guint64 period)
{
  PsDigit *inner = &box->digits[digit];

  /* Right after it, so that digits which were in order stay so. */
  if (count > period)
    {
      for (guint i = box->n_digits++; i > digit + 1; i--)
        box->digits[i] = box->digits[i - 1];
      inner[1] = (PsDigit){ inner->axis, count / period, inner->step * period,
                            inner->dst_stride * period };
    }
  inner->count = period;
}

typedef struct
{
  const PsIndexMove *end;
  PsBoxFunc func;
  gpointer user_data;
} Push;

/* A digit that carries is cut into a head, a periodic body and a tail. Each call deeper has a
 * shorter digit, so the depth is small. */
static void
push_from (const Push *push, const PsIndexMove *move, PsBox *box)
{
  while (move < push->end)
    {
      guint64 reach = 0;
      const PsDigit *digit = move->divisor > 1 ? find_carrying_digit (move, box, &reach) : NULL;

      if (digit == NULL)
        {
          move_box (move++, box);
          continue;
        }

      const guint which = (guint) (digit - box->digits);
      const guint64 period = move->divisor / ps_gcd (digit->step, move->divisor);
      const guint64 fit = reach < move->divisor ? (move->divisor - 1 - reach) / digit->step + 1 : 0;
      const gboolean past_head = fit == 0 || box->base.at[move->from] % move->divisor < digit->step;
      const gboolean fold =
          past_head && digit->count >= 2 * period && box->n_digits < PS_MAX_BLOCK_DIMS;
      const guint64 taken = fold ? digit->count - digit->count % period : MAX (fit, 1);

      if (taken == digit->count)
        {
          fold_digit (box, which, taken, period);
          continue;
        }

      PsBox front = *box;

      if (fold)
        fold_digit (&front, which, taken, period);
      else
        ps_box_set_count (&front, which, taken);
      push_from (push, move, &front);

      ps_box_skip (box, which, taken);
    }

  push->func (box, push->user_data);
}

void
ps_index_map_push (const PsIndexMap *map, PsBox *box, PsBoxFunc func, gpointer user_data)
{
  const Push push = { map->moves + map->n_moves, func, user_data };

  push_from (&push, map->moves, box);
}

void
ps_view_init (PsView *view, const PsShape *shape)
{
  view->shape = *shape;
  view->map.n_moves = 0;
}

static guint64 *
get_size (PsShape *shape, PsIndexAxis axis)
{
  if (axis == PS_INDEX_BATCH)
    return &shape->batch;

  return axis == PS_INDEX_CHANNEL ? &shape->channels : &shape->field[axis - PS_INDEX_FIELD];
}

static void
move_view (PsView *view, PsIndexMove move, guint64 factor)
{
  if (factor == 1)
    return;

  move.multiplier = *get_size (&view->shape, move.to);
  ps_index_map_append (&view->map, move);
  *get_size (&view->shape, move.from) /= factor;
  *get_size (&view->shape, move.to) *= factor;
}

void
ps_view_move_outer (PsView *view, PsIndexAxis from, guint64 kept, PsIndexAxis to)
{
  move_view (view, (PsIndexMove){ PS_INDEX_MOVE_OUTER_TO_OUTER, from, to, kept },
             *get_size (&view->shape, from) / kept);
}

void
ps_view_move_inner (PsView *view, PsIndexAxis from, guint64 factor, PsIndexAxis to)
{
  move_view (view, (PsIndexMove){ PS_INDEX_MOVE_INNER_TO_OUTER, from, to, factor }, factor);
}
