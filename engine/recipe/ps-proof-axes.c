/* The quick half of the proof. A window is a product of one line for each axis, and so is a window
 * of windows. Each axis is therefore followed alone from the output to the input, together with
 * any that a reshape or a transposition ties to it. Its positions fall into a few kinds, and every
 * output is a combination of one kind from each axis. */

#include "engine/recipe/ps-proof-private.h"

#include <string.h>

#define N_AXES ((PS_MAX_RECIPE_STEPS + 1) * PS_MAX_DIMS) /* of all values */

/* Axes that move together, as a forest over `value * PS_MAX_DIMS + axis`. */
typedef struct
{
  guint parents[N_AXES];
} Ties;

static guint
ties_find (const Ties *ties, guint value, guint axis)
{
  guint root = value * PS_MAX_DIMS + axis;

  while (ties->parents[root] != root)
    root = ties->parents[root];

  return root;
}

/* The lower root wins, so a group that has one of the input's axes is named after it. */
static void
ties_join (Ties *ties, guint a, guint b)
{
  ties->parents[MAX (a, b)] = MIN (a, b);
}

/* In a reshape, two axes are tied if they cover some of the same digits of an index. */
static gboolean
feeds (const PsLink *link, guint from, guint to)
{
  if (link->op != PS_OP_RESHAPE)
    return link->order[to] == from;

  const guint64 old_outer = ps_sizes_product (link->operand, 0, from);
  const guint64 new_outer = ps_sizes_product (link->result, 0, to);

  return MAX (old_outer, new_outer)
         < MIN (old_outer * link->operand[from], new_outer * link->result[to]);
}

static void
ties_init (Ties *ties, const PsChain *chain)
{
  for (guint i = 0; i < N_AXES; i++)
    ties->parents[i] = i;

  for (guint i = 0; i < chain->n_links; i++)
    for (guint from = 0; from < PS_MAX_DIMS; from++)
      for (guint to = 0; to < PS_MAX_DIMS; to++)
        if (feeds (&chain->links[i], from, to))
          ties_join (ties, ties_find (ties, i, from), ties_find (ties, i + 1, to));

  for (guint d = 0; d < PS_MAX_DIMS; d++)
    ties_join (ties, ties_find (ties, 0, d), ties_find (ties, chain->n_links, d));
}

/* An axis of size 1 may come and go between two reshapes. It is followed with the first group. */
static guint
ties_get_group (const Ties *ties, guint value, guint axis)
{
  const guint root = ties_find (ties, value, axis);

  return root < PS_MAX_DIMS ? root : 0;
}

/* Shrinks the axes of other groups to one element. */
static void
link_restrict (PsLink *link, const Ties *ties, guint group, guint operand, guint result)
{
  for (guint d = 0; d < PS_MAX_DIMS; d++)
    {
      if (ties_get_group (ties, operand, d) != group)
        link->operand[d] = 1;
      if (ties_get_group (ties, result, d) != group)
        {
          link->result[d] = 1;
          link->axes[d] = PS_POINTWISE_AXIS;
        }
    }
}

/* Away from the ends of a group's outermost axis, outputs that are `length` apart along it read
 * the same pattern, shifted as the layer shifts it. */
typedef struct
{
  guint64 length;                      /* 0 if there is no such distance */
  guint axes[PS_MAX_RECIPE_STEPS + 1]; /* of each value: the one along which the pattern moves */
} Period;

static Period
find_period (const PsChain *chain)
{
  Period period = { 1 };
  guint axis = 0;
  guint64 shift = 1;

  while (axis + 1 < PS_MAX_DIMS && chain->layer.result[axis] == 1)
    axis++;
  period.axes[chain->n_links] = axis;

  for (guint i = chain->n_links; i-- > 0;)
    {
      const PsLink *link = &chain->links[i];

      if (shift >= link->result[axis])
        return (Period){ 0 };

      if (link->op == PS_OP_RESHAPE)
        {
          const guint64 outer = ps_sizes_product (link->result, 0, axis);

          shift *= ps_sizes_product (link->result, axis + 1, PS_MAX_DIMS);
          for (axis = 0; ps_sizes_product (link->operand, 0, axis + 1) <= outer;)
            axis++;

          const guint64 inner = ps_sizes_product (link->operand, axis + 1, PS_MAX_DIMS);
          const guint64 common = ps_gcd (shift, inner);

          if (ps_sizes_product (link->operand, 0, axis) != outer
              || !g_uint64_checked_mul (&period.length, period.length, inner / common)
              || period.length > PS_MAX_SIZE)
            return (Period){ 0 };
          shift /= common;
        }
      else
        {
          shift *= link->axes[axis].stride;
          axis = link->order[axis];
        }

      period.axes[i] = axis;
    }

  if (axis != period.axes[chain->n_links]
      || shift != period.length * chain->layer.axes[axis].stride)
    period.length = 0;

  return period;
}

/* How one group's part of an output compares with the layer's. Masks have a bit for each step. */
typedef struct
{
  guint32 reached;   /* it reads some element of the step's result */
  guint32 emptied;   /* one of those is a pool's empty window */
  guint32 branching; /* one of those has several taps */
  gboolean has_taps;
  gboolean wants_taps;
  gboolean has_right_taps;
  gboolean repeats; /* an input is read by several paths */
} Traits;

/* The positions with the same traits, and the least and the greatest of found / wanted weight. */
typedef struct
{
  Traits traits;
  double ratios[2];
  guint64 positions[2]; /* where those occur */
} Kind;

typedef struct
{
  guint64 index;
  double weight;
  guint n_paths; /* 2 stands for any more */
} Term;

typedef struct
{
  PsChain chain; /* of one group */
  Period period;
  GArray *terms;
  GArray *spare;
  GArray *taps;
  GArray *kinds;
  guint64 *budget;
} Tracer;

static const guint64 *
list_taps (Tracer *tracer, const PsWindow *window, GError **error)
{
  const gboolean fits = tracer->spare->len + window->n_taps <= PS_PROOF_MAX_CONE;

  if (!ps_proof_spend (tracer->budget, fits ? window->n_taps + 1 : G_MAXUINT64, error))
    return NULL;

  if (window->n_taps >= tracer->taps->len)
    g_array_set_size (tracer->taps, (guint) window->n_taps + 1);
  ps_window_list (window, (guint64 *) tracer->taps->data);

  return (const guint64 *) tracer->taps->data;
}

static int
compare_terms (gconstpointer a, gconstpointer b)
{
  const Term *x = a;
  const Term *y = b;

  return (x->index > y->index) - (x->index < y->index);
}

static inline void
term_add (Term *sum, const Term *term)
{
  *sum = (Term){ term->index, sum->weight + term->weight, MIN (sum->n_paths + term->n_paths, 2) };
}

/* From `spare` to `terms`, sorted and with each index once. Close indices need no sorting. */
static void
merge_terms (Tracer *tracer, PsSpan range)
{
  GArray *from = tracer->spare;
  const gboolean is_dense = ps_span_length (range) <= 4 * (guint64) from->len;
  const guint n_slots = is_dense ? (guint) ps_span_length (range) : from->len;
  Term *slots = (Term *) g_array_set_size (tracer->terms, n_slots)->data;
  guint n_terms = 0;

  memset (slots, 0, n_slots * sizeof *slots);
  if (!is_dense)
    g_array_sort (from, compare_terms);

  for (guint i = 0, slot = 0; i < from->len; i++)
    {
      const Term *term = &g_array_index (from, Term, i);

      if (is_dense)
        slot = (guint) (term->index - range.begin);
      else if (i > 0 && term->index != term[-1].index)
        slot++;
      term_add (&slots[slot], term);
    }

  for (guint i = 0; i < n_slots; i++)
    if (slots[i].n_paths > 0)
      slots[n_terms++] = slots[i];
  g_array_set_size (tracer->terms, n_terms);
}

/* Replaces the terms, which are elements of a step's result, with what they read. */
static gboolean
trace_step (Tracer *tracer, guint step, Traits *traits, gboolean *is_clipped, GError **error)
{
  const PsLink *link = &tracer->chain.links[step];
  GArray *next = tracer->spare;
  PsSpan range = { G_MAXUINT64, 0 };

  traits->reached |= 1U << step;
  if (link->op != PS_OP_POOL && link->op != PS_OP_PAD && link->op != PS_OP_TRANSPOSE)
    return TRUE;

  for (guint i = 0; i < tracer->terms->len; i++)
    {
      const Term *term = &g_array_index (tracer->terms, Term, i);
      const PsWindow window = ps_link_get_window (link, term->index);
      const guint64 *taps = list_taps (tracer, &window, error);
      const double weight = term->weight / window.divisor;
      const guint n_before = next->len;

      if (taps == NULL)
        return FALSE;

      *is_clipped |= (window.clipped_axes >> tracer->period.axes[step + 1] & 1) != 0;
      if (window.n_taps > 1)
        traits->branching |= 1U << step;
      if (window.n_taps == 0 && link->op == PS_OP_POOL)
        traits->emptied |= 1U << step;
      if (window.n_taps == 0)
        continue;

      g_array_set_size (next, n_before + (guint) window.n_taps);
      for (guint t = 0; t < window.n_taps; t++)
        g_array_index (next, Term, n_before + t) = (Term){ taps[t], weight, term->n_paths };
      range = (PsSpan){ MIN (range.begin, taps[0]), MAX (range.end, taps[window.n_taps - 1] + 1) };
    }

  if (next->len == 0)
    g_array_set_size (tracer->terms, 0);
  else
    merge_terms (tracer, range);
  g_array_set_size (next, 0);

  return TRUE;
}

static void
note_kind (GArray *kinds, const Kind *kind)
{
  for (guint i = kinds->len; i-- > 0;)
    {
      Kind *known = &g_array_index (kinds, Kind, i);

      if (memcmp (&known->traits, &kind->traits, sizeof kind->traits) != 0)
        continue;

      for (guint end = 0; end < 2; end++)
        if (end == 0 ? kind->ratios[0] < known->ratios[0] : kind->ratios[1] > known->ratios[1])
          {
            known->ratios[end] = kind->ratios[end];
            known->positions[end] = kind->positions[end];
          }
      return;
    }

  g_array_append_vals (kinds, kind, 1);
}

static gboolean
trace_position (Tracer *tracer, guint64 position, gboolean *is_clipped, GError **error)
{
  const PsChain *chain = &tracer->chain;
  const PsWindow wanted = ps_link_get_window (&chain->layer, position);
  GArray *terms = g_array_set_size (tracer->terms, 1);
  Kind kind = { .ratios = { INFINITY, 0 }, .positions = { position, position } };
  Traits *traits = &kind.traits;

  g_array_index (terms, Term, 0) = (Term){ position, 1, 1 };
  for (guint step = chain->n_links; step-- > 0 && terms->len > 0;)
    if (!trace_step (tracer, step, traits, is_clipped, error))
      return FALSE;

  const guint64 *taps = list_taps (tracer, &wanted, error);

  if (taps == NULL)
    return FALSE;

  *is_clipped |= (wanted.clipped_axes >> tracer->period.axes[0] & 1) != 0;
  traits->has_taps = terms->len > 0;
  traits->wants_taps = wanted.n_taps > 0;
  traits->has_right_taps = terms->len == wanted.n_taps;

  for (guint i = 0; i < terms->len; i++)
    {
      const Term *term = &g_array_index (terms, Term, i);

      traits->has_right_taps = traits->has_right_taps && term->index == taps[i];
      traits->repeats |= term->n_paths > 1;
      kind.ratios[0] = MIN (kind.ratios[0], term->weight * wanted.divisor);
      kind.ratios[1] = MAX (kind.ratios[1], term->weight * wanted.divisor);
    }

  note_kind (tracer->kinds, &kind);
  return TRUE;
}

/* Works inwards from each end until a whole period has touched neither. What lies between those
 * two periods touches no end either, and repeats them. */
static gboolean
trace_group (Tracer *tracer, GError **error)
{
  const guint64 *sizes = tracer->chain.layer.result;
  const guint axis = tracer->period.axes[tracer->chain.n_links];
  const guint64 period = tracer->period.length * ps_sizes_product (sizes, axis + 1, PS_MAX_DIMS);
  PsSpan left = { 0, ps_sizes_product (sizes, 0, PS_MAX_DIMS) };

  if (!ps_proof_spend (tracer->budget, period > 0 ? MIN (period, left.end) : left.end, error))
    return FALSE;

  for (guint end = 0; end < 2; end++)
    for (guint64 n_clear = 0; left.begin < left.end && (period == 0 || n_clear < period);)
      {
        gboolean is_clipped = FALSE;

        if (!trace_position (tracer, end == 0 ? left.begin++ : --left.end, &is_clipped, error))
          return FALSE;
        n_clear = is_clipped ? 0 : n_clear + 1;
      }

  return TRUE;
}

typedef struct
{
  const PsChain *chain;
  gboolean with_gradient;
  gboolean is_uniform; /* it only adds, or it only takes maxima, as the layer does */
  double factor;       /* of all its scales */
  guint32 splitting;   /* the steps that split a gradient among ties */
  Ties ties;
  GArray *kinds[PS_MAX_DIMS]; /* by group; NULL where an axis belongs to an earlier one */
} Judge;

static void
judge_init (Judge *judge, const PsChain *chain, gboolean with_gradient)
{
  const gboolean is_max = chain->layer.type == PS_POOL_MAX;

  *judge = (Judge){ chain, with_gradient, .is_uniform = TRUE, .factor = 1 };
  ties_init (&judge->ties, chain);

  for (guint i = 0; i < chain->n_links; i++)
    {
      const PsLink *link = &chain->links[i];
      gboolean has_kernel = FALSE;

      for (guint d = 0; d < PS_MAX_DIMS; d++)
        has_kernel |= link->axes[d].kernel > 1;

      if ((has_kernel && (link->type == PS_POOL_MAX) != is_max)
          || (is_max ? link->factor <= 0 : link->filler != 0))
        judge->is_uniform = FALSE;
      judge->factor *= link->factor;
      judge->splitting |= link->splits_ties ? 1U << i : 0;
    }
}

/* Without splitting, a tied input gets the gradient once for each path. With it, the shares are
 * plainly the layer's if one window holds all the inputs. */
static PsSurveyOutcome
judge_max_gradient (const Judge *judge, const Traits *traits)
{
  const guint32 branching = traits->branching;
  const gboolean splits = (branching & judge->splitting) != 0;

  if (traits->repeats)
    return splits ? PS_SURVEY_OPEN : PS_SURVEY_WRONG;
  if (!judge->chain->layer.splits_ties)
    return splits ? PS_SURVEY_OPEN : PS_SURVEY_RIGHT;

  return branching == 0 || (splits && (branching & (branching - 1)) == 0) ? PS_SURVEY_RIGHT
                                                                          : PS_SURVEY_OPEN;
}

static PsSurveyOutcome
judge_output (const Judge *judge, const Traits *traits, double ratio)
{
  const gboolean is_max = judge->chain->layer.type == PS_POOL_MAX;
  const gboolean has_zero = (traits->emptied & traits->reached) != 0;

  if (!judge->is_uniform)
    return PS_SURVEY_OPEN;

  if (!traits->wants_taps)
    return (is_max ? has_zero && !traits->has_taps : !traits->has_taps || judge->factor == 0)
               ? PS_SURVEY_RIGHT
               : PS_SURVEY_WRONG;

  if (!traits->has_right_taps || (is_max && has_zero)
      || !ps_weights_agree (judge->factor * (is_max ? 1 : ratio), 1))
    return PS_SURVEY_WRONG;

  return is_max && judge->with_gradient ? judge_max_gradient (judge, traits) : PS_SURVEY_RIGHT;
}

static guint64
join_positions (const Judge *judge, guint64 positions[PS_MAX_DIMS])
{
  const guint64 *sizes = judge->chain->layer.result;
  guint64 element = 0;

  for (guint d = PS_MAX_DIMS; d-- > 0;)
    {
      guint64 *position = &positions[ties_get_group (&judge->ties, 0, d)];

      element += *position % sizes[d] * ps_sizes_product (sizes, d + 1, PS_MAX_DIMS);
      *position /= sizes[d];
    }

  return element;
}

/* `choice` numbers a combination of kinds, and `end` picks their least or greatest weights. */
static void
judge_combination (const Judge *judge, guint64 choice, guint end, PsSurvey *survey)
{
  Traits all = { G_MAXUINT32, .has_taps = TRUE, .wants_taps = TRUE, .has_right_taps = TRUE };
  guint64 positions[PS_MAX_DIMS] = { 0 };
  double ratio = 1;

  for (guint group = PS_MAX_DIMS; group-- > 0;)
    {
      GArray *kinds = judge->kinds[group];

      if (kinds == NULL)
        continue;

      const Kind *kind = &g_array_index (kinds, Kind, choice % kinds->len);

      choice /= kinds->len;
      all.reached &= kind->traits.reached;
      all.emptied |= kind->traits.emptied;
      all.branching |= kind->traits.branching;
      all.has_taps &= kind->traits.has_taps;
      all.wants_taps &= kind->traits.wants_taps;
      all.has_right_taps &= kind->traits.has_right_taps;
      all.repeats |= kind->traits.repeats;
      ratio *= kind->ratios[end];
      positions[group] = kind->positions[end];
    }

  const PsSurveyOutcome outcome = judge_output (judge, &all, ratio);

  survey->has_repeated_paths |= all.has_taps && all.repeats;
  if (outcome > survey->outcome)
    {
      survey->outcome = outcome;
      survey->suspect = join_positions (judge, positions);
    }
}

gboolean
ps_chain_survey (const PsChain *chain, gboolean with_gradient, guint64 *budget, PsSurvey *survey,
                 GError **error)
{
  g_autoptr (GPtrArray) owned = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  g_autoptr (GArray) terms = g_array_new (FALSE, FALSE, sizeof (Term));
  g_autoptr (GArray) spare = g_array_new (FALSE, FALSE, sizeof (Term));
  g_autoptr (GArray) taps = g_array_new (FALSE, FALSE, sizeof (guint64));
  Tracer tracer = { .terms = terms, .spare = spare, .taps = taps, .budget = budget };
  guint64 n_choices = 1;
  Judge judge;

  judge_init (&judge, chain, with_gradient);

  for (guint group = 0; group < PS_MAX_DIMS; group++)
    {
      if (ties_get_group (&judge.ties, 0, group) != group)
        continue;

      tracer.chain = *chain;
      link_restrict (&tracer.chain.layer, &judge.ties, group, 0, chain->n_links);
      for (guint i = 0; i < chain->n_links; i++)
        link_restrict (&tracer.chain.links[i], &judge.ties, group, i, i + 1);
      tracer.period = find_period (&tracer.chain);
      tracer.kinds = judge.kinds[group] = g_array_new (FALSE, FALSE, sizeof (Kind));
      g_ptr_array_add (owned, tracer.kinds);

      if (!trace_group (&tracer, error))
        return FALSE;

      n_choices *= tracer.kinds->len;
      if (!ps_proof_spend (budget, n_choices, error))
        return FALSE;
    }

  *survey = (PsSurvey){ PS_SURVEY_RIGHT };
  for (guint64 choice = 0; choice < n_choices; choice++)
    for (guint end = 0; end < 2; end++)
      judge_combination (&judge, choice, end, survey);

  return TRUE;
}
