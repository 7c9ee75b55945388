/* The thorough half of the proof: one output, with its cone, which is every element that it draws
 * on at every step.
 *
 * Maxima and sums with positive weights make a convex function that scales with its input. Such a
 * function is the layer's if it agrees on a few probes: one input at 1 and the rest at 0, for each
 * input; all at 1; and all at −1. Its gradient then depends only on which inputs tie. */

#include "config.h"

#include "engine/recipe/ps-proof-private.h"

#include "engine/ps-error.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>

typedef struct
{
  guint64 index;
  const PsLink *link; /* NULL for an input */
  guint first_edge;
  guint n_edges;
  double weight; /* of each tap */
  double value;
  double share; /* of the output's gradient */
} Node;

/* Nodes come before those that they read: the output first, and the inputs last, in order. */
typedef struct
{
  const PsLink *layer;
  GArray *nodes;
  GArray *edges; /* of guint: nodes */
  Node *inputs;
  guint n_inputs;
  guint64 *budget;

  guint n_maxima; /* of several taps that are not padding, as are the sums */
  guint n_sums;
  guint n_branches; /* the taps of all those */
  gboolean splits_ties;
  gboolean has_negative_factor;
  gboolean has_minimum; /* a maximum that is negated afterwards */
  gboolean has_zero;
} Cone;

static void
cone_clear (Cone *cone)
{
  g_array_unref (cone->nodes);
  g_array_unref (cone->edges);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Cone, cone_clear)

static inline Node *
node_at (const Cone *cone, guint index)
{
  return &g_array_index (cone->nodes, Node, index);
}

static inline Node *
tap_of (const Cone *cone, const Node *node, guint tap)
{
  return node_at (cone, g_array_index (cone->edges, guint, node->first_edge + tap));
}

static int
compare_indices (gconstpointer a, gconstpointer b)
{
  const guint64 *x = a;
  const guint64 *y = b;

  return (*x > *y) - (*x < *y);
}

static gboolean
append_taps (Cone *cone, GArray *taps, const PsWindow *window, GError **error)
{
  const guint n_before = taps->len;
  const gboolean fits = cone->edges->len + n_before + window->n_taps <= PS_PROOF_MAX_CONE;

  /* Sorting makes a tap cost more here. */
  if (!ps_proof_spend (cone->budget, fits ? 16 * (window->n_taps + 1) : G_MAXUINT64, error))
    return FALSE;

  g_array_set_size (taps, n_before + (guint) window->n_taps);
  if (window->n_taps > 0)
    ps_window_list (window, &g_array_index (taps, guint64, n_before));

  return TRUE;
}

/* Adds the nodes that those from `first` on read. */
static gboolean
cone_grow (Cone *cone, const PsLink *link, guint first, GError **error)
{
  g_autoptr (GArray) taps = g_array_new (FALSE, FALSE, sizeof (guint64));
  const guint end = cone->nodes->len;

  for (guint i = first; i < end; i++)
    {
      Node *node = node_at (cone, i);
      const PsWindow window = ps_link_get_window (link, node->index);

      *node = (Node){ node->index, link, cone->edges->len + taps->len, (guint) window.n_taps,
                      link->factor / window.divisor };
      if (!append_taps (cone, taps, &window, error))
        return FALSE;
    }

  if (taps->len == 0)
    return TRUE;

  g_autoptr (GArray) sorted = g_array_copy (taps);

  g_array_sort (sorted, compare_indices);
  for (guint i = 0; i < sorted->len; i++)
    {
      const Node node = { g_array_index (sorted, guint64, i) };

      if (i == 0 || node.index != g_array_index (sorted, guint64, i - 1))
        g_array_append_val (cone->nodes, node);
    }

  for (guint i = 0; i < taps->len; i++)
    {
      const Node *node = bsearch (&g_array_index (taps, guint64, i), node_at (cone, end),
                                  cone->nodes->len - end, sizeof (Node), compare_indices);
      const guint edge = (guint) (node - node_at (cone, 0));

      g_array_append_val (cone->edges, edge);
    }

  return TRUE;
}

static void
set_inputs (Cone *cone, double value)
{
  for (guint i = 0; i < cone->n_inputs; i++)
    cone->inputs[i].value = value;
}

/* The output, for the values that the inputs have. */
static double
evaluate (Cone *cone)
{
  for (guint i = cone->nodes->len - cone->n_inputs; i-- > 0;)
    {
      Node *node = node_at (cone, i);
      const gboolean is_max = node->link->type == PS_POOL_MAX;
      double value = is_max ? -INFINITY : 0;

      for (guint t = 0; t < node->n_edges; t++)
        {
          const double tap = tap_of (cone, node, t)->value;

          if (!is_max)
            value += tap;
          else if (tap > value || isnan (tap))
            value = tap;
        }

      node->value = node->n_edges > 0 ? value * node->weight : node->link->filler;
    }

  return node_at (cone, 0)->value;
}

static inline gboolean
passes_gradient (const Node *node, const Node *tap)
{
  return node->link->type != PS_POOL_MAX
         || fabs (tap->value - node->value) <= 1e-12 * fabs (node->value);
}

static void
reset_shares (Cone *cone)
{
  for (guint i = 0; i < cone->nodes->len; i++)
    node_at (cone, i)->share = i == 0;
}

/* Sets each node's share, for the values that the inputs have. */
static void
differentiate (Cone *cone)
{
  evaluate (cone);
  reset_shares (cone);

  for (guint i = 0; i < cone->nodes->len - cone->n_inputs; i++)
    {
      const Node *node = node_at (cone, i);
      guint n_tied = 0;

      for (guint t = 0; t < node->n_edges && node->link->splits_ties; t++)
        n_tied += passes_gradient (node, tap_of (cone, node, t));
      for (guint t = 0; t < node->n_edges; t++)
        if (passes_gradient (node, tap_of (cone, node, t)))
          tap_of (cone, node, t)->share += node->share * node->weight / MAX (n_tied, 1);
    }
}

static void
cone_classify (Cone *cone)
{
  set_inputs (cone, 1);
  evaluate (cone);
  reset_shares (cone);

  /* Here a share is the sign of the factors between a node and the output. */
  for (guint i = 0; i < cone->nodes->len - cone->n_inputs; i++)
    {
      const Node *node = node_at (cone, i);
      guint n_real = 0;

      for (guint t = 0; t < node->n_edges; t++)
        {
          Node *tap = tap_of (cone, node, t);

          n_real += node->link->type != PS_POOL_MAX || tap->value != -INFINITY;
          tap->share = node->share * ((node->weight > 0) - (node->weight < 0));
        }

      cone->has_zero |= node->n_edges == 0 && node->value == 0;
      cone->has_negative_factor |= node->weight < 0;
      if (n_real < 2)
        continue;

      cone->n_branches += n_real;
      cone->n_maxima += node->link->type == PS_POOL_MAX;
      cone->n_sums += node->link->type != PS_POOL_MAX;
      cone->splits_ties |= node->link->splits_ties;
      cone->has_minimum |= node->link->type == PS_POOL_MAX && node->share < 0;
    }
}

static gboolean
cone_build (Cone *cone, const PsChain *chain, guint64 element, GError **error)
{
  const Node output = { element };
  guint first = 0;

  g_array_append_val (cone->nodes, output);
  for (guint step = chain->n_links; step-- > 0;)
    {
      const guint end = cone->nodes->len;

      if (!cone_grow (cone, &chain->links[step], first, error))
        return FALSE;
      first = end;
    }

  cone->inputs = node_at (cone, first);
  cone->n_inputs = cone->nodes->len - first;
  cone_classify (cone);

  return TRUE;
}

static gboolean
pay_for_probes (Cone *cone, guint64 n_probes, GError **error)
{
  return ps_proof_spend (cone->budget, n_probes * (cone->edges->len + cone->nodes->len), error);
}

/* Sets each input's share to what the output is when that input alone is 1. Without both maxima
 * and sums, one walk gives them all. */
static gboolean
weigh_inputs (Cone *cone, GError **error)
{
  if (cone->n_maxima == 0)
    {
      set_inputs (cone, 1);
      differentiate (cone);
    }
  else if (cone->n_sums == 0 && !cone->has_negative_factor)
    {
      reset_shares (cone);
      for (guint i = 0; i < cone->nodes->len; i++)
        for (guint t = 0; t < node_at (cone, i)->n_edges; t++)
          {
            const Node *node = node_at (cone, i);
            Node *tap = tap_of (cone, node, t);

            tap->share = MAX (tap->share, node->share * node->weight);
          }
    }
  else
    {
      if (!pay_for_probes (cone, cone->n_inputs, error))
        return FALSE;

      set_inputs (cone, 0);
      for (guint i = 0; i < cone->n_inputs; i++)
        {
          cone->inputs[i].value = 1;
          cone->inputs[i].share = evaluate (cone);
          cone->inputs[i].value = 0;
        }
    }

  return TRUE;
}

/* The layer's window for the cone's output. */
typedef struct
{
  const PsShape *input;
  PsElement output;
  GArray *taps;
  double weight;
  gboolean is_max; /* of several taps */
} Wanted;

static void
compare_weights (const Cone *cone, const Wanted *wanted, PsFlaw *flaw)
{
  for (guint i = 0, t = 0; i < cone->n_inputs || t < wanted->taps->len;)
    {
      const guint64 found = i < cone->n_inputs ? cone->inputs[i].index : G_MAXUINT64;
      const guint64 tap =
          t < wanted->taps->len ? g_array_index (wanted->taps, guint64, t) : G_MAXUINT64;
      PsFlawTap pair = { ps_shape_element_at (wanted->input, MIN (found, tap)) };

      if (found <= tap)
        pair.found = cone->inputs[i++].share;
      if (tap <= found)
        pair.wanted = wanted->weight;
      t += tap <= found;
      ps_flaw_compare_tap (flaw, &pair);
    }
}

static double
evaluate_at (Cone *cone, double value)
{
  set_inputs (cone, value);
  return evaluate (cone);
}

static gboolean
examine_value (Cone *cone, const Wanted *wanted, PsFlaw *flaw, GError **error)
{
  const double total = wanted->is_max ? 1 : wanted->weight * wanted->taps->len;
  const double constant = evaluate_at (cone, 0);
  const double lowest = evaluate_at (cone, -1);
  const gboolean has_right_totals =
      ps_weights_agree (lowest, -total) && ps_weights_agree (evaluate_at (cone, 1), total);

  *flaw = (PsFlaw){ .pass = PS_PASS_FWD, .element = wanted->output };
  if (constant != 0)
    {
      flaw->kind = PS_FLAW_CONSTANT;
      flaw->constant = constant;
      return TRUE;
    }

  if (!weigh_inputs (cone, error))
    return FALSE;
  compare_weights (cone, wanted, flaw);

  if (flaw->n_wrong_taps == 0 && has_right_totals)
    return TRUE;

  if (flaw->n_wrong_taps == 0 && cone->has_zero && lowest == 0)
    flaw->kind = PS_FLAW_CONSTANT;
  else if (flaw->n_wrong_taps == 0 || cone->has_minimum
           || (cone->layer->type == PS_POOL_MAX ? cone->n_sums : cone->n_maxima) > 0)
    flaw->kind = PS_FLAW_OPERATION;
  else
    flaw->kind = PS_FLAW_TAPS;

  return TRUE;
}

static gboolean
is_wanted (const Wanted *wanted, guint64 index)
{
  return g_array_binary_search (wanted->taps, &index, compare_indices, NULL);
}

/* The inputs that are 1 tie, and the others are 0. Returns whether that shows a flaw. */
static gboolean
probe_gradient (Cone *cone, const Wanted *wanted, PsFlaw *flaw)
{
  guint64 n_tied = 0;

  for (guint i = 0; i < cone->n_inputs; i++)
    n_tied += cone->inputs[i].value == 1 && is_wanted (wanted, cone->inputs[i].index);
  if (n_tied == 0 && wanted->is_max)
    return FALSE;

  differentiate (cone);

  for (guint i = 0; i < cone->n_inputs; i++)
    {
      const Node *input = &cone->inputs[i];
      PsFlawTap tap = { wanted->output, input->share };

      if (input->value == 1 && is_wanted (wanted, input->index))
        tap.wanted = cone->layer->splits_ties ? 1.0 / (double) n_tied : wanted->weight;
      if (ps_weights_agree (tap.found, tap.wanted))
        continue;

      *flaw =
          (PsFlaw){ PS_FLAW_TAPS, PS_PASS_BWD, ps_shape_element_at (wanted->input, input->index),
                    .n_tied = wanted->is_max ? n_tied : 0 };
      ps_flaw_compare_tap (flaw, &tap);
      return TRUE;
    }

  return FALSE;
}

/* One input apart from the others, whose value is `rest`. */
static gboolean
probe_odd_one (Cone *cone, const Wanted *wanted, guint input, double rest, PsFlaw *flaw)
{
  set_inputs (cone, rest);
  cone->inputs[input].value = 1 - rest;
  return probe_gradient (cone, wanted, flaw);
}

static gboolean
examine_gradient (Cone *cone, const Wanted *wanted, PsFlaw *flaw, GError **error)
{
  const guint n_inputs = cone->n_inputs;

  set_inputs (cone, 1);
  if (probe_gradient (cone, wanted, flaw))
    {
      /* A flaw that needs no tie is the plainer one to show. */
      for (guint i = 0; i < n_inputs && wanted->is_max; i++)
        if (cone->inputs[i].index == ps_shape_index_of (wanted->input, &flaw->element)
            && probe_odd_one (cone, wanted, i, 0, flaw))
          break;
      return TRUE;
    }

  /* These are the cases in which the other patterns follow from that one. */
  if (!wanted->is_max || (cone->n_sums == 0 && !cone->splits_ties)
      || (cone->n_sums == 0 && cone->n_maxima == 1 && cone->n_branches == n_inputs))
    return TRUE;

  for (guint i = 0; i < n_inputs; i++)
    {
      if (!pay_for_probes (cone, 4, error))
        return FALSE;
      if (probe_odd_one (cone, wanted, i, 0, flaw) || probe_odd_one (cone, wanted, i, 1, flaw))
        return TRUE;
    }

  if (!pay_for_probes (cone, n_inputs <= PS_PROOF_MAX_TIES ? 2U << n_inputs : PS_PROOF_MAX_WORK,
                       error))
    return FALSE;

  for (guint pattern = 1; n_inputs <= PS_PROOF_MAX_TIES && pattern < 1U << n_inputs; pattern++)
    {
      for (guint i = 0; i < n_inputs; i++)
        cone->inputs[i].value = pattern >> i & 1;
      if (probe_gradient (cone, wanted, flaw))
        break;
    }

  return TRUE;
}

gboolean
ps_chain_examine (const PsChain *chain, const PsShape *input, const PsShape *output,
                  guint64 element, gboolean with_gradient, guint64 *budget, PsFlaw *flaw,
                  GError **error)
{
  g_auto (Cone) cone = { &chain->layer, g_array_new (FALSE, FALSE, sizeof (Node)),
                         g_array_new (FALSE, FALSE, sizeof (guint)), .budget = budget };
  g_autoptr (GArray) taps = g_array_new (FALSE, FALSE, sizeof (guint64));
  const PsWindow window = ps_link_get_window (&chain->layer, element);
  const Wanted wanted = { input, ps_shape_element_at (output, element), taps, 1 / window.divisor,
                          chain->layer.type == PS_POOL_MAX && window.n_taps > 1 };

  if (!append_taps (&cone, taps, &window, error) || !cone_build (&cone, chain, element, error)
      || !examine_value (&cone, &wanted, flaw, error))
    return FALSE;

  if (flaw->kind == PS_FLAW_NONE && with_gradient
      && !examine_gradient (&cone, &wanted, flaw, error))
    return FALSE;

  if (flaw->kind == PS_FLAW_NONE && cone.has_minimum && cone.n_inputs > 0)
    {
      ps_set_error (error, PS_ERROR_UNSUPPORTED,
                    N_ ("The recipe takes a maximum of negated values, and cannot be proved. "
                        "Use positive factors."));
      return FALSE;
    }

  return TRUE;
}
