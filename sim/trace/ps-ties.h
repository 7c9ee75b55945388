/* Which elements of one value of a recipe an element of another is tied to: those that it draws
 * on, if they come earlier, or those that it feeds. A gradient has the ties of its value. Only the
 * recipe is asked, never the program. Ties keep to one batch item and one channel. */

#pragma once

#include "engine/plan/ps-plan.h"

/* `count` indices from `first`, `step` apart. */
typedef struct
{
  guint64 first;
  guint64 step;
  guint64 count;
} PsProgression;

/* A regular block of elements. */
typedef struct
{
  guint64 batch;
  guint64 channel;
  PsProgression field[PS_MAX_DIMS];
  guint64 n_elements; /* 0 for a window of only padding, or an input that no window covers */
  gboolean is_loose;  /* it may hold elements that are not tied; never across a single step */
} PsElementWindow;

#define PS_MAX_LISTED_TIES (1 << 18)

typedef struct
{
  PsShape shape; /* of the tensor that they are in */
  PsElementWindow window;
  /* Of guint64: row-major places in the field, ascending. NULL if `window` is not loose, or if
   * there are too many to list. */
  GArray *positions;
} PsTies;

static inline guint64
ps_progression_last (PsProgression progression)
{
  return progression.first + (progression.count - 1) * progression.step;
}

static inline gboolean
ps_progression_contains (PsProgression progression, guint64 index)
{
  return progression.count > 0 && index >= progression.first
         && index <= ps_progression_last (progression)
         && (index - progression.first) % progression.step == 0;
}

/* A window around the elements of `to` that are tied to an element of `from`. Takes time in the
 * steps between them. */
PsElementWindow ps_inspect_window (const PsPlan *plan, PsTensorId from, const PsElement *element,
                                   PsTensorId to);
gboolean ps_element_window_contains (const PsElementWindow *window, guint n_dims,
                                     const PsElement *element);

/* The same element under its name in `to`. FALSE if a pool lies between the tensors, or if `to`
 * lacks it because of a pad. `renamed` may be `element`. */
gboolean ps_inspect_rename (const PsPlan *plan, PsTensorId from, const PsElement *element,
                            PsTensorId to, PsElement *renamed);

PsTies *ps_ties_new (const PsPlan *plan, PsTensorId from, const PsElement *element, PsTensorId to);
void ps_ties_free (PsTies *ties);

/* If not, the functions below answer for the window around them. */
gboolean ps_ties_are_exact (const PsTies *ties);
guint64 ps_ties_count (const PsTies *ties);
PsElement ps_ties_get (const PsTies *ties, guint64 index); /* in row-major order */
gboolean ps_ties_contain (const PsTies *ties, const PsElement *element);

/* One axis of a pool step, with its operand's size. */
PsAxis ps_inspect_pool_axis (const PsPlan *plan, guint recipe_step, guint dim);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsTies, ps_ties_free)
