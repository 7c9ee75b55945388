/* Which of the simulated recipes to show. The fastest is often long, so the list first takes those
 * that nothing beats on speed, length and needs at once, and only then any that are merely fast. */

#include "engine/recipe/ps-proof.h"
#include "sim/optimise/ps-contest.h"

/* Of equally fast ones, that which asks least of the user. */
static int
compare_finishers (gconstpointer first, gconstpointer second)
{
  const PsFaster *a = *(const PsFaster *const *) first;
  const PsFaster *b = *(const PsFaster *const *) second;

  if (a->cycles != b->cycles)
    return a->cycles < b->cycles ? -1 : 1;
  if (a->needs != b->needs)
    return a->needs < b->needs ? -1 : 1;

  return (int) a->problem.recipe.n_steps - (int) b->problem.recipe.n_steps;
}

typedef enum
{
  MERIT_FASTEST,  /* of those that need as little */
  MERIT_SHORTEST, /* of those that are not beaten */
  MERIT_UNBEATEN,
  MERIT_FAST,
  MERIT_NONE, /* a faster one needs less, or is the same idea with no more steps */
} Merit;

static Merit
judge (const GPtrArray *finishers, guint index)
{
  const PsFaster *faster = finishers->pdata[index];
  Merit merit = MERIT_FASTEST;

  for (guint i = 0; i < index; i++)
    {
      const PsFaster *rival = finishers->pdata[i];
      const gboolean is_as_short = rival->problem.recipe.n_steps <= faster->problem.recipe.n_steps;

      if (rival->needs < faster->needs
          || (rival->needs == faster->needs && is_as_short
              && (rival->strategies & ~faster->strategies) == 0))
        return MERIT_NONE;
      if (rival->needs == faster->needs)
        merit = MAX (merit, is_as_short ? MERIT_FAST : MERIT_UNBEATEN);
    }

  return merit;
}

GArray *
ps_shortlist_new (GPtrArray *finishers, guint64 plain_cycles, guint n_top)
{
  GArray *list = g_array_new (FALSE, FALSE, sizeof (PsFaster));
  g_autofree Merit *merits = g_new (Merit, finishers->len);
  g_autofree gboolean *is_listed = g_new0 (gboolean, finishers->len);
  guint shortest = PS_NONE;
  guint n_faster = 0;

  g_ptr_array_sort (finishers, compare_finishers);
  for (; n_faster < finishers->len; n_faster++)
    {
      const PsFaster *faster = finishers->pdata[n_faster];

      if ((double) faster->cycles > (double) plain_cycles * (1 - PS_MIN_GAIN))
        break;

      merits[n_faster] = judge (finishers, n_faster);
      if (merits[n_faster] == MERIT_UNBEATEN)
        shortest = n_faster;
    }

  if (shortest != PS_NONE)
    merits[shortest] = MERIT_SHORTEST;
  for (Merit merit = 0; merit < MERIT_NONE; merit++)
    for (guint i = 0; i < n_faster && n_top > 0; i++)
      if (merits[i] == merit)
        {
          is_listed[i] = TRUE;
          n_top--;
        }

  for (guint i = 0; i < n_faster; i++)
    if (is_listed[i])
      {
        PsFaster *faster = finishers->pdata[i];

        faster->is_forward_only = faster->problem.recipe.n_steps > 0
                                  && !ps_proof_accepts (&faster->problem, PS_PHASE_ALL);
        g_array_append_vals (list, faster, 1);
      }

  return list;
}
