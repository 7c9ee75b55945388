/* The one kernel for tags. A codelet's form gives its loops, and its arithmetic and factor what
 * happens in them. */

#include "sim/verify/ps-tags.h"

#define INLINE G_ALWAYS_INLINE static inline

/* What a result is before its first term, and what each term is measured from. */
static PsTag
get_origin (const PsCodeletInfo *info)
{
  return info->arithmetic == PS_ARITHMETIC_SELECT ? PS_TAG_LOWEST : 0;
}

static PsTag
get_scale (const PsCall *call)
{
  return ps_codelet_get_info (call->vertex->codelet)->factor == PS_FACTOR_SCALE
             ? ps_tag_of_constant (call->vertex->scale)
             : 1;
}

typedef enum
{
  TERM_PLAIN,
  TERM_WEIGHTED,
  TERM_IF_TIED,
  TERM_TIE,
} TermKind;

/* A worklist at one channel of one group. Offsets are in elements. */
typedef struct
{
  const PsTag *in;
  const PsTag *like_in;
  const PsTag *like_out;
  const PsTag *weights;
  PsTag *out;
  guint64 grain;
  guint64 n_channels;
  PsTag origin;
  PsTag scale;
} Walk;

/* One output vector of a bundle, whose first tap is moved on by `in` and `out`. */
INLINE void
add_entries (const Walk *walk, const PsTapList *taps, const PsBundle *bundle, guint64 in,
             guint64 out, guint64 channel, TermKind kind, guint n)
{
  const guint32 *offsets = taps->in_offsets + bundle->first_entry;
  PsTags sum = { 0 };

  for (guint32 e = 0; e < bundle->n_entries; e++)
    {
      const guint64 at = in + offsets[e] * walk->grain;
      PsTags term = ps_tags_load (walk->in + at, n);

      if (kind == TERM_WEIGHTED)
        term *=
            ps_tags_load (walk->weights + channel
                              + taps->kernel_indices[bundle->first_entry + e] * walk->n_channels,
                          n);
      else if (kind == TERM_IF_TIED)
        term *= PS_TAG_COMPARED (ps_tags_load (walk->like_in + at, n));
      else if (kind == TERM_TIE)
        term = PS_TAG_COMPARED (term);
      sum += term;
    }

  if (kind == TERM_IF_TIED || kind == TERM_TIE)
    sum *= PS_TAG_COMPARED (ps_tags_load (walk->like_out + out, n));
  else if (walk->scale != 1)
    sum *= walk->scale;

  sum += ps_tags_load (walk->out + out, n) - walk->origin * bundle->n_entries;
  memcpy (walk->out + out, &sum, n * sizeof (PsTag));
}

INLINE void
walk_bundles (const PsCall *call, const PsTapList *taps, PsSpan bundles, TermKind kind, guint grain,
              guint n)
{
  const PsVertexState state = *call->vertex->state;
  const Walk walk = {
    call->operands[PS_OPERAND_IN],
    call->operands[PS_OPERAND_LIKE_IN],
    call->operands[PS_OPERAND_LIKE_OUT],
    call->operands[PS_OPERAND_WEIGHTS],
    call->operands[PS_OPERAND_OUT],
    grain,
    ps_vertex_state_count_channels (&state, call->dtype),
    get_origin (ps_codelet_get_info (call->vertex->codelet)),
    get_scale (call),
  };

  for (guint64 group = 0; group <= state.n_chan_groups_m1; group++)
    for (guint64 b = bundles.begin; b < bundles.end; b++)
      {
        const PsBundle bundle = taps->bundles[b];
        guint64 in = group * state.in_slice_size;
        guint64 out = group * state.out_slice_size + bundle.out_offset * walk.grain;

        for (guint32 tap = 0; tap < bundle.n_taps; tap++)
          {
            for (guint64 channel = 0; channel < walk.n_channels; channel += n)
              add_entries (&walk, taps, &bundle, in + channel, out + channel, channel, kind, n);
            in += state.in_stride_d * walk.grain;
            out += state.out_stride_d * walk.grain;
          }
      }
}

INLINE void
walk_by_width (const PsCall *call, const PsTapList *taps, PsSpan bundles, TermKind kind)
{
  if (call->dtype == PS_DTYPE_HALF)
    walk_bundles (call, taps, bundles, kind, 4, PS_N_TAG_LANES);
  else if (ps_vertex_state_count_channels (call->vertex->state, call->dtype) % PS_N_TAG_LANES == 0)
    walk_bundles (call, taps, bundles, kind, 2, PS_N_TAG_LANES);
  else
    walk_bundles (call, taps, bundles, kind, 2, 2);
}

static void
run_worklist (const PsCall *call, const PsTapList *taps, PsSpan bundles)
{
  const PsCodeletInfo *info = ps_codelet_get_info (call->vertex->codelet);

  if (info->arithmetic == PS_ARITHMETIC_COUNT_TIES)
    walk_by_width (call, taps, bundles, TERM_TIE);
  else if (info->factor == PS_FACTOR_TIE)
    walk_by_width (call, taps, bundles, TERM_IF_TIED);
  else if (info->factor == PS_FACTOR_WEIGHT)
    walk_by_width (call, taps, bundles, TERM_WEIGHTED);
  else
    walk_by_width (call, taps, bundles, TERM_PLAIN);
}

typedef enum
{
  CHANGE_SET,
  CHANGE_SCALE,
  CHANGE_INVERT,
} Change;

/* The same output positions in every channel group. */
static void
change_positions (const PsCall *call, PsSpan positions, Change change, PsTag tag)
{
  const PsVertexState *state = call->vertex->state;
  const guint64 n_channels = ps_vertex_state_count_channels (state, call->dtype);
  const guint64 length = ps_span_length (positions) * n_channels;

  for (guint64 group = 0; group <= state->n_chan_groups_m1 && length > 0; group++)
    {
      PsTag *out = (PsTag *) call->operands[PS_OPERAND_OUT] + group * state->out_slice_size
                   + positions.begin * n_channels;

      /* A grain has at least two elements. */
      for (guint64 i = 0; i < length && change == CHANGE_SET; i += 2)
        out[i] = out[i + 1] = tag;
      for (guint64 i = 0; i < length && change != CHANGE_SET; i++)
        out[i] = change == CHANGE_SCALE ? out[i] * tag : ps_tag_of_share (out[i]);
    }
}

/* The forms without a state. */
static void
run_dense (const PsCall *call, PsSpan outputs)
{
  const PsVertex *vertex = call->vertex;
  const PsCodeletInfo *info = ps_codelet_get_info (vertex->codelet);
  const PsTag *in = call->operands[PS_OPERAND_IN];
  const PsTag *factors = call->operands[PS_OPERAND_LIKE_IN];
  PsTag *out = call->operands[PS_OPERAND_OUT];
  const PsTag origin = get_origin (info);
  const PsTag scale = get_scale (call);
  const guint64 n_inner = vertex->n_inner;

  for (guint64 o = outputs.begin; o < outputs.end; o++)
    {
      PsTag sum = 0;

      if (info->form == PS_FORM_REDUCE)
        {
          const PsReducedTerms terms = ps_vertex_get_reduced_terms (vertex, o);

          for (guint64 m = 0; m < terms.count; m++)
            sum += in[terms.first + m * n_inner] - origin;
        }
      else if (info->form == PS_FORM_BROADCAST)
        sum = in[o / n_inner / vertex->n_middle * n_inner + o % n_inner];
      else if (info->arithmetic != PS_ARITHMETIC_ZERO)
        sum = in[o];

      out[o] = origin + sum * (info->factor == PS_FACTOR_OPERAND ? factors[o] : scale);
    }
}

static void
begin (const PsCall *call)
{
  const PsCodeletInfo *info = ps_codelet_get_info (call->vertex->codelet);

  if (info->form == PS_FORM_WORKLIST)
    change_positions (call, (PsSpan){ 0, call->vertex->state->init_info }, CHANGE_SET,
                      get_origin (info));
}

static void
run (const PsCall *call, PsSpan items)
{
  const PsCodeletForm form = ps_codelet_get_info (call->vertex->codelet)->form;

  if (form == PS_FORM_WORKLIST)
    run_worklist (call, call->taps, items);
  else if (form != PS_FORM_SCALE_RUNS)
    run_dense (call, items);
  else
    for (guint64 i = items.begin; i < items.end; i++)
      change_positions (call, call->taps->scale_runs[i].positions, CHANGE_SCALE,
                        ps_tag_of_divisor ((double) call->taps->scale_runs[i].divisor));
}

static void
finish (const PsCall *call)
{
  if (ps_codelet_get_info (call->vertex->codelet)->arithmetic == PS_ARITHMETIC_COUNT_TIES)
    change_positions (call, (PsSpan){ 0, call->vertex->state->init_info }, CHANGE_INVERT, 0);
}

const PsKernel ps_tag_kernel = { begin, run, finish };

static gboolean
selects_by_worklist (const PsCall *call)
{
  const PsCodeletInfo *info = ps_codelet_get_info (call->vertex->codelet);

  return info->form == PS_FORM_WORKLIST && info->arithmetic == PS_ARITHMETIC_SELECT;
}

static void
run_unless_selecting (const PsCall *call, PsSpan items)
{
  if (!selects_by_worklist (call))
    run (call, items);
}

/* Offsets in grains. */
typedef struct
{
  guint32 out;
  guint32 in;
} Pair;

static int
compare_pairs (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, sizeof (Pair));
}

static void
select_each_once (const PsCall *call)
{
  const PsVertexState *state = call->vertex->state;
  const PsTapList *taps = call->taps;
  g_autoptr (GArray) pairs = g_array_new (FALSE, FALSE, sizeof (Pair));

  for (guint64 b = 0; b < taps->n_bundles; b++)
    for (guint32 e = 0; e < taps->bundles[b].n_entries; e++)
      for (guint32 tap = 0; tap < taps->bundles[b].n_taps; tap++)
        {
          const Pair pair = {
            taps->bundles[b].out_offset + tap * state->out_stride_d,
            taps->in_offsets[taps->bundles[b].first_entry + e] + tap * state->in_stride_d,
          };

          g_array_append_val (pairs, pair);
        }

  g_array_sort (pairs, compare_pairs);
  for (guint i = 0; i < pairs->len; i++)
    {
      Pair *pair = &g_array_index (pairs, Pair, i);
      PsBundle bundle = { pair->out, 1, 0, 1 };
      const PsTapList single = { 1, &bundle, &pair->in };

      if (i == 0 || compare_pairs (pair - 1, pair) != 0)
        run_worklist (call, &single, (PsSpan){ 0, 1 });
    }
}

static void
finish_forgiving (const PsCall *call)
{
  if (selects_by_worklist (call))
    select_each_once (call);
  finish (call);
}

const PsKernel ps_tag_kernel_forgiving = { begin, run_unless_selecting, finish_forgiving };
