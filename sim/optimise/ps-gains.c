#include "sim/optimise/ps-gains.h"

#include "sim/optimise/ps-standing.h"

struct PsGains
{
  PsSurvey *survey;
  GMutex lock; /* of the items */
  PsGain *items;
};

/* Each job searches one leader, and gives its result to the layers that follow it. */
typedef struct
{
  PsGains *gains;
  GArray *leaders;
  guint *next_follower; /* by layer; PS_NONE after the last */
} Search;

PsGain
ps_gain_of_optimisation (const PsOptimisation *found, guint64 cycles)
{
  const PsFaster *better = ps_optimisation_beat (found, PS_NEEDS_MODEL, cycles);

  return better != NULL ? (PsGain){ cycles, better->cycles, better->uncalibrated }
                        : (PsGain){ cycles, cycles };
}

void
ps_gain_add (PsGain *sum, const PsGain *gain)
{
  sum->cycles_before += gain->cycles_before;
  sum->cycles_after += gain->cycles_after;
  sum->uncalibrated |= gain->uncalibrated;
}

static guint64
get_cycles (const PsSurvey *survey, guint index)
{
  return survey->costs[index].total.cycles;
}

static const PsProblem *
get_problem (const PsSurvey *survey, guint index)
{
  return &ps_layers_get (survey->layers, index)->problem;
}

static int
compare_dearer (gconstpointer a, gconstpointer b, gpointer survey)
{
  const guint64 first = get_cycles (survey, *(const guint *) a);
  const guint64 second = get_cycles (survey, *(const guint *) b);

  return (first < second) - (first > second);
}

/* Equal layers cost the same, so only the last few leaders need be looked at. */
static void
enlist (Search *search, guint index)
{
  const PsSurvey *survey = search->gains->survey;

  for (guint i = search->leaders->len; i > 0; i--)
    {
      const guint leader = g_array_index (search->leaders, guint, i - 1);

      if (get_cycles (survey, leader) != get_cycles (survey, index))
        break;
      if (ps_problem_is_same_layer (get_problem (survey, leader), get_problem (survey, index)))
        {
          search->next_follower[index] = search->next_follower[leader];
          search->next_follower[leader] = index;
          return;
        }
    }

  search->next_follower[index] = PS_NONE;
  g_array_append_val (search->leaders, index);
}

static void
search_leader (guint job, GCancellable *cancellable, gpointer data)
{
  const Search *search = data;
  const PsSurvey *survey = search->gains->survey;
  const guint leader = g_array_index (search->leaders, guint, job);
  const guint64 cycles = get_cycles (survey, leader);
  const PsOptimiseOptions options = { .phase = survey->phase, .needs = PS_NEEDS_MODEL };
  g_autoptr (PsOptimisation) found =
      ps_optimise (get_problem (survey, leader), &options, cancellable, NULL);

  if (g_cancellable_is_cancelled (cancellable))
    return;

  /* It has failed only if PopLibs has no plan, and the layer's own recipe is the one way. */
  const PsGain gain =
      found != NULL ? ps_gain_of_optimisation (found, cycles) : (PsGain){ cycles, cycles };

  g_mutex_lock (&search->gains->lock);
  for (guint index = leader; index != PS_NONE; index = search->next_follower[index])
    search->gains->items[index] = gain;
  g_mutex_unlock (&search->gains->lock);
}

gboolean
ps_gains_search (PsGains *gains, PsJobProgressFunc progress, gpointer progress_data,
                 GCancellable *cancellable, GError **error)
{
  const PsSurvey *survey = gains->survey;
  g_autoptr (GArray) order = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (GArray) leaders = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autofree guint *next_follower = g_new (guint, survey->layers->layers->len);
  Search search = { gains, leaders, next_follower };

  for (guint i = (guint) survey->picked.begin; i < survey->picked.end; i++)
    if (get_cycles (survey, i) > 0)
      g_array_append_val (order, i);
  g_array_sort_with_data (order, compare_dearer, gains->survey);
  for (guint i = 0; i < order->len; i++)
    enlist (&search, g_array_index (order, guint, i));

  return ps_jobs_run (leaders->len, search_leader, &search, progress, progress_data, cancellable,
                      error);
}

PsGain
ps_gains_get (PsGains *gains, guint index)
{
  g_mutex_lock (&gains->lock);

  const PsGain gain = gains->items[index];

  g_mutex_unlock (&gains->lock);
  return gain;
}

PsGains *
ps_gains_new (const PsSurvey *survey)
{
  PsGains *gains = g_atomic_rc_box_new0 (PsGains);

  gains->survey = ps_survey_ref (survey);
  gains->items = g_new0 (PsGain, survey->layers->layers->len);
  g_mutex_init (&gains->lock);
  return gains;
}

PsGains *
ps_gains_ref (PsGains *gains)
{
  return g_atomic_rc_box_acquire (gains);
}

static void
gains_clear (gpointer data)
{
  PsGains *gains = data;

  ps_survey_unref (gains->survey);
  g_mutex_clear (&gains->lock);
  g_free (gains->items);
}

void
ps_gains_unref (PsGains *gains)
{
  g_atomic_rc_box_release_full (gains, gains_clear);
}
