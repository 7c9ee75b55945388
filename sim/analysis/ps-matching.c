#include "config.h"

#include "sim/analysis/ps-matching.h"

#include "engine/ps-error.h"

#include <glib/gi18n-lib.h>

typedef enum
{
  BY_NAME,
  BY_SHAPE,
  BY_SHAPE_WITHOUT_BATCH,
} Round;
#define N_ROUNDS (BY_SHAPE_WITHOUT_BATCH + 1)

static void
append_shape (GString *key, const GArray *shape, guint first)
{
  for (guint d = first; d < shape->len; d++)
    g_string_append_printf (key, "%" G_GINT64_FORMAT " ", g_array_index (shape, gint64, d));
  g_string_append_c (key, '/');
}

/* NULL for a layer that cannot be matched in that round. */
static char *
make_key (const PsLayer *layer, Round round)
{
  if (round == BY_NAME)
    return layer->node[0] != '\0' ? g_strdup (layer->node) : NULL;
  if (layer->input_shape->len == 0)
    return NULL;

  GString *key = g_string_new (NULL);

  append_shape (key, layer->input_shape, round == BY_SHAPE_WITHOUT_BATCH);
  append_shape (key, layer->output_shape, round == BY_SHAPE_WITHOUT_BATCH);

  return g_string_free (key, FALSE);
}

/* `earlier` has for each later layer the index of its match or PS_NONE, and `is_taken` says which
 * earlier layers have one. */
static void
match_round (const PsMatching *self, Round round, guint32 *earlier, gboolean *is_taken)
{
  g_autoptr (GHashTable) waiting =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_queue_free);

  for (guint i = (guint) self->before->picked.begin; i < self->before->picked.end; i++)
    {
      g_autofree char *key = make_key (ps_layers_get (self->before->layers, i), round);

      if (key == NULL || is_taken[i])
        continue;
      if (!g_hash_table_contains (waiting, key))
        g_hash_table_insert (waiting, g_strdup (key), g_queue_new ());
      g_queue_push_tail (g_hash_table_lookup (waiting, key), GUINT_TO_POINTER (i));
    }

  for (guint i = (guint) self->after->picked.begin; i < self->after->picked.end; i++)
    {
      g_autofree char *key = make_key (ps_layers_get (self->after->layers, i), round);
      GQueue *queue = key != NULL ? g_hash_table_lookup (waiting, key) : NULL;

      if (earlier[i] != PS_NONE || queue == NULL || g_queue_is_empty (queue))
        continue;
      earlier[i] = GPOINTER_TO_UINT (g_queue_pop_head (queue));
      is_taken[earlier[i]] = TRUE;
    }
}

static PsMatchSide
get_side (const PsSurvey *survey, guint32 index)
{
  if (index == PS_NONE)
    return (PsMatchSide){ PS_NONE };

  return (PsMatchSide){ index, ps_layers_get (survey->layers, index), &survey->costs[index] };
}

static void
add_match (PsMatching *self, guint32 earlier, guint32 later)
{
  static const PsLayerCost nothing = { 0 };
  PsMatch match = { .before = get_side (self->before, earlier),
                    .after = get_side (self->after, later) };
  const PsLayerCost *before = earlier != PS_NONE ? match.before.cost : &nothing;
  const PsLayerCost *after = later != PS_NONE ? match.after.cost : &nothing;
  const gboolean has_both = earlier != PS_NONE && later != PS_NONE;

  match.keys = has_both && match.before.layer->has_problem && match.after.layer->has_problem
                   ? ps_key_changes_new (&match.before.layer->problem, &match.after.layer->problem)
                   : g_array_new (FALSE, FALSE, sizeof (PsKeyChange));
  match.cycles = (PsFigureChange){ before->total.cycles, after->total.cycles };
  match.stops_fitting = after->total.overflows && !before->total.overflows;
  match.loses_plan = has_both && before->is_planned && !after->is_planned;

  if (!has_both)
    match.status = later != PS_NONE ? PS_MATCH_ADDED : PS_MATCH_REMOVED;
  else if (match.keys->len > 0 || before->is_planned != after->is_planned
           || match.cycles.before != match.cycles.after)
    match.status = PS_MATCH_CHANGED;

  self->counts[match.status]++;
  g_array_append_val (self->matches, match);
}

static void
match_clear (gpointer match)
{
  g_array_unref (((PsMatch *) match)->keys);
}

PsMatching *
ps_matching_new (const PsSurvey *before, const PsSurvey *after)
{
  PsMatching *self = g_new (PsMatching, 1);
  g_autofree guint32 *earlier = g_new (guint32, after->picked.end);
  g_autofree gboolean *is_taken = g_new0 (gboolean, before->picked.end);

  *self = (PsMatching){ ps_survey_ref (before), ps_survey_ref (after),
                        g_array_new (FALSE, FALSE, sizeof (PsMatch)),
                        .cycles = { before->total.cycles, after->total.cycles } };
  g_array_set_clear_func (self->matches, match_clear);

  for (guint i = 0; i < after->picked.end; i++)
    earlier[i] = PS_NONE;
  for (Round round = 0; round < N_ROUNDS; round++)
    match_round (self, round, earlier, is_taken);

  for (guint i = (guint) after->picked.begin; i < after->picked.end; i++)
    add_match (self, earlier[i], i);
  for (guint i = (guint) before->picked.begin; i < before->picked.end; i++)
    if (!is_taken[i])
      add_match (self, i, PS_NONE);

  return self;
}

void
ps_matching_free (PsMatching *matching)
{
  g_array_unref (matching->matches);
  ps_survey_unref ((PsSurvey *) matching->before);
  ps_survey_unref ((PsSurvey *) matching->after);
  g_free (matching);
}

gboolean
ps_phase_intersect (PsPhase a, PsPhase b, PsPhase *common, GError **error)
{
  *common = a == PS_PHASE_ALL ? b : a;
  if (b == PS_PHASE_ALL || b == *common)
    return TRUE;

  ps_set_error (error, PS_ERROR_VALUE,
                N_ ("A and B have no pass in common. Give both the same --single-phase."));
  return FALSE;
}

const char *
ps_match_status_to_string (PsMatchStatus status)
{
  static const char *const names[PS_N_MATCH_STATUSES] = { "same", "changed", "added", "removed" };

  return names[status];
}
