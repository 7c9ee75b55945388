/* Symbolic views. Every reshaping in the lowering divides one index and merges the quotient or the
 * remainder into another, so a view is a short list of such moves. Whole boxes of elements go
 * through a list at once, which is why planning does not take time in elements. */

#pragma once

#include "engine/layout/ps-block.h"
#include "engine/shape/ps-types.h"

/* In the order of memory. Field dimensions that a tensor lacks have size 1. */
typedef enum
{
  PS_INDEX_GROUP,
  PS_INDEX_BATCH,
  PS_INDEX_FIELD,
  PS_INDEX_CHANNEL = PS_INDEX_FIELD + PS_MAX_DIMS,
} PsIndexAxis;
#define PS_N_INDEX_AXES (PS_INDEX_CHANNEL + 1)

typedef struct
{
  guint64 at[PS_N_INDEX_AXES];
} PsIndex;

/* With q and r the quotient and remainder of `from` by the divisor: */
typedef enum
{
  PS_INDEX_MOVE_OUTER_TO_OUTER, /* from = r, to += q * multiplier */
  PS_INDEX_MOVE_INNER_TO_OUTER, /* from = q, to += r * multiplier */
  PS_INDEX_MOVE_OUTER_TO_INNER, /* from = r, to = to * multiplier + q */
} PsIndexMoveKind;

typedef struct
{
  PsIndexMoveKind kind;
  PsIndexAxis from;
  PsIndexAxis to;
  guint64 divisor;
  guint64 multiplier;
} PsIndexMove;

#define PS_MAX_INDEX_MOVES 24

typedef struct
{
  guint n_moves;
  PsIndexMove moves[PS_MAX_INDEX_MOVES];
} PsIndexMap;

/* One loop of a box: `count` steps along an axis. It is never shorter than 2. */
typedef struct
{
  PsIndexAxis axis;
  guint64 count;
  guint64 step;
  guint64 dst_stride;
} PsDigit;

/* A nest of loops over elements, each of which remembers the offset that it is wanted at. */
typedef struct
{
  PsIndex base;
  guint64 dst_offset;
  guint n_digits;
  PsDigit digits[PS_MAX_BLOCK_DIMS];
} PsBox;

/* A tensor as a stage sees it. */
typedef struct
{
  PsShape shape;
  PsIndexMap map; /* from the tensor's own indices */
} PsView;

typedef void (*PsBoxFunc) (PsBox *box, gpointer user_data);

PsIndex ps_index_from_element (const PsElement *element, guint n_dims);
PsElement ps_index_to_element (const PsIndex *index);
PsIndex ps_index_sizes_of (const PsShape *shape);

static inline void
ps_box_init (PsBox *box)
{
  box->base = (PsIndex){ 0 };
  box->dst_offset = 0;
  box->n_digits = 0;
}

static inline void
ps_box_add_digit (PsBox *box, PsDigit digit)
{
  if (digit.count > 1)
    box->digits[box->n_digits++] = digit;
}

/* Shortens a digit, and drops it if one step is left. That reorders the digits. */
static inline void
ps_box_set_count (PsBox *box, guint digit, guint64 count)
{
  box->digits[digit].count = count;
  if (count == 1)
    box->digits[digit] = box->digits[--box->n_digits];
}

/* Drops the first `count` steps of a digit, which has more. */
static inline void
ps_box_skip (PsBox *box, guint digit, guint64 count)
{
  const PsDigit *skipped = &box->digits[digit];

  box->base.at[skipped->axis] += count * skipped->step;
  box->dst_offset += count * skipped->dst_stride;
  ps_box_set_count (box, digit, skipped->count - count);
}

/* All of a tensor, wanted in the host's order [N, C, field…]. */
void ps_box_init_tensor (PsBox *box, const PsShape *shape);

/* A move that undoes the last one removes it instead. */
void ps_index_map_append (PsIndexMap *map, PsIndexMove move);
void ps_index_map_append_map (PsIndexMap *map, const PsIndexMap *next);
void ps_index_map_append_inverse (PsIndexMap *map, const PsIndexMap *undone);

void ps_index_map_apply (const PsIndexMap *map, PsIndex *index);

/* Calls `func` with boxes that together are the image of `box`, which is used up. */
void ps_index_map_push (const PsIndexMap *map, PsBox *box, PsBoxFunc func, gpointer user_data);

void ps_view_init (PsView *view, const PsShape *shape);
/* `from` keeps `kept` indices, and what lay outside them becomes the outer part of `to`. */
void ps_view_move_outer (PsView *view, PsIndexAxis from, guint64 kept, PsIndexAxis to);
/* The innermost `factor` indices of `from` become the outer part of `to`. */
void ps_view_move_inner (PsView *view, PsIndexAxis from, guint64 factor, PsIndexAxis to);
