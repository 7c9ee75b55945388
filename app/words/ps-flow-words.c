#include "config.h"

#include "app/words/ps-flow-words.h"

#include "app/words/ps-tile-words.h"
#include "app/words/ps-trace-words.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static const char *
name_scene (const PsFlowScene *scene)
{
  static const char *const names[PS_N_FLOW_KINDS] = {
    [PS_FLOW_CHIP] = N_ ("The chip"),
    [PS_FLOW_REST] = N_ ("Before anything moves"),
    [PS_FLOW_SYNC] = N_ ("Sync"),
    [PS_FLOW_EXCHANGE] = N_ ("Exchange"),
    [PS_FLOW_REARRANGE] = N_ ("Rearrangement"),
    [PS_FLOW_PADDING] = N_ ("Padding"),
    [PS_FLOW_HOLES] = N_ ("The stride’s holes"),
    [PS_FLOW_WEIGHTS] = N_ ("The convolution’s weights"),
    [PS_FLOW_WORKERS] = N_ ("Workers and rows"),
    [PS_FLOW_LANES] = N_ ("A vector’s lanes"),
    [PS_FLOW_RESULT] = N_ ("Where the result lies"),
  };

  return names[scene->kind] != NULL ? _ (names[scene->kind])
                                    : ps_name_codelet (scene->vertex->codelet);
}

/* Which of its pool's rounds a reduction is, and of how many. */
static guint
count_rounds (const PsFlow *flow, const PsFlowScene *scene, guint *round)
{
  const PsStep *steps = flow->timing->plan->program.steps;
  guint n_rounds = 0;

  *round = 0;
  for (const PsFlowScene *other = flow->scenes; other < flow->scenes + flow->n_scenes; other++)
    if (other->kind == PS_FLOW_REDUCE
        && steps[other->step].recipe_step == steps[scene->step].recipe_step)
      {
        n_rounds++;
        *round += other <= scene;
      }

  return n_rounds;
}

char *
ps_flow_scene_dup_title (const PsFlow *flow, const PsFlowScene *scene)
{
  const PsPlan *plan = flow->timing->plan;
  PsWord name = ps_word_printf ("%s", name_scene (scene));
  guint round;

  if (scene->kind == PS_FLOW_REDUCE && count_rounds (flow, scene, &round) > 1)
    name = ps_word_printf (_ ("%s, round %u"), name_scene (scene), round);
  if (scene->step == PS_NONE || plan->recipe.n_steps == 1)
    return g_strdup (name.str);

  return g_strdup_printf (_ ("Step %u: %s"), plan->program.steps[scene->step].recipe_step + 1,
                          name.str);
}

static char *
describe_reduction (const PsFlow *flow, const PsFlowScene *scene)
{
  guint round;
  const guint n_rounds = count_rounds (flow, scene, &round);

  if (round < n_rounds)
    return g_strdup (_ ("The window is the whole field, so the pool is a reduction. In this round "
                        "each tile reduces its part of a channel to one partial result."));
  if (n_rounds > 1)
    return g_strdup (_ ("In the last round, one tile has been sent all the partial results of a "
                        "channel, and combines them into its output."));

  return g_strdup (_ ("The window is the whole field, so the pool is a reduction. This tile has "
                      "all the positions of its channels, so one round is enough."));
}

char *
ps_flow_scene_describe (const PsFlow *flow, const PsFlowScene *scene)
{
  switch (scene->kind)
    {
    case PS_FLOW_CHIP:
      return g_strdup (_ ("An IPU is many small processors, called tiles. A tile can read only its "
                          "own memory, and its six workers take turns to run. Whatever it needs "
                          "from another tile must be sent over the exchange."));
    case PS_FLOW_REST:
      return g_strdup (_ ("The tensor is spread over the tiles in the order of its memory, with no "
                          "thought for the windows of this layer."));
    case PS_FLOW_SYNC:
      return g_strdup (_ ("Tiles never compute and exchange at once. Each waits until all have "
                          "finished the step before, and only then does anything travel. So the "
                          "slowest tile sets the pace of every step."));
    case PS_FLOW_EXCHANGE:
      return g_strdup (_ ("Each tile is sent a copy of all that its share of the result draws on. "
                          "Where two tiles need the same element, both get it. All transfers run "
                          "at the same time."));
    case PS_FLOW_REARRANGE:
      return g_strdup (_ ("The next step wants this tensor in another layout, so it is copied. "
                          "Nothing is computed, but bytes travel as in any exchange."));
    case PS_FLOW_PADDING:
      return g_strdup (_ ("Padding lets a window hang over the edge. It is never stored or sent: "
                          "the tile’s worklist simply has no taps there."));
    case PS_FLOW_HOLES:
      return g_strdup (_ ("A gradient is a pool too. Spread the incoming gradient a stride apart, "
                          "and slide the window one place at a time. The holes between are never "
                          "stored, and the worklist skips them."));
    case PS_FLOW_WEIGHTS:
      return g_strdup (_ ("This pool runs as a convolution. Each element of the window is "
                          "multiplied by a weight and the products are added. The weights are all "
                          "the same, and channels never mix."));
    case PS_FLOW_WORKERS:
      return g_strdup (_ ("The tile’s outputs are dealt to its six workers in order. A run of "
                          "neighbours is a row, and a row has one worklist entry for each kernel "
                          "position that meets data. The busiest worker decides when the tile is "
                          "done."));
    case PS_FLOW_LANES:
      return g_strdup (_ ("A worker handles 64 bits at a time: four halves or two floats, one in "
                          "each lane. Lanes hold different channels, or whatever the planner has "
                          "folded into channels, so one instruction does the same tap for all."));
    case PS_FLOW_COMPUTE:
      return g_strdup (ps_codelet_walks_worklist (scene->vertex->codelet)
                           ? _ ("A worklist entry takes one kernel position along one row of "
                                "outputs. The workers run side by side, but are shown one after "
                                "another, in one channel.")
                           : _ ("Every position of a channel gets the same gradient, so the tile "
                                "only copies."));
    case PS_FLOW_REDUCE:
      return describe_reduction (flow, scene);
    case PS_FLOW_ELEMENTWISE:
      return g_strdup (_ ("Each tile goes over elements that it holds already, so nothing "
                          "travels."));
    case PS_FLOW_RESULT:
    default:
      return g_strdup (_ ("The result stays on the tiles. Whatever comes next must fetch it from "
                          "there."));
    }
}

static const char *
separator (void)
{
  /* Translators: between the numbers in max(1.5, 2). Use "; " if the decimal sign is a comma. */
  return C_ ("between numbers", ", ");
}

/* In brackets if it is negative and follows an operator. */
static PsWord
word_term (float value, gboolean follows)
{
  if (ps_number_is_poison (value))
    return ps_word_printf ("?");

  return ps_word_printf (follows && value < 0 ? "(%s)" : "%s", ps_word_value (value).str);
}

static PsWord
word_terms (const PsFlowSum *sum, gboolean adds)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint t = 0; t < MIN (sum->n_terms, PS_FLOW_MAX_TERMS); t++)
    g_string_append_printf (text, "%s%s",
                            t == 0 ? ""
                            : adds ? " + "
                                   : separator (),
                            word_term (sum->terms[t], adds && t > 0).str);
  if (sum->n_terms > PS_FLOW_MAX_TERMS)
    g_string_append_printf (text, "%s…", adds ? " + " : separator ());

  return ps_word_printf ("%s", text->str);
}

/* The arithmetic of a worklist entry, up to its equals sign. */
static PsWord
word_tap (const PsCodeletInfo *codelet, const PsFlowSum *sum)
{
  const PsWord before = word_term (sum->before, FALSE);
  const PsWord term = word_term (sum->terms[0], TRUE);

  if (codelet->arithmetic == PS_ARITHMETIC_SELECT)
    /* Translators: the lowest number, with which a maximum starts. */
    return ps_word_printf ("max(%s%s%s)", sum->before <= -65504 ? _ ("lowest") : before.str,
                           separator (), word_term (sum->terms[0], FALSE).str);
  if (codelet->arithmetic == PS_ARITHMETIC_COUNT_TIES)
    return ps_word_printf ("%s + %d", before.str, sum->terms[0] == sum->like_out);
  if (codelet->factor == PS_FACTOR_TIE)
    return ps_word_printf ("%s + %s", before.str, sum->like_in == sum->like_out ? term.str : "0");
  if (sum->factor == 1)
    return ps_word_printf ("%s + %s", before.str, term.str);

  return ps_word_printf ("%s + %s × %s", before.str, word_term (sum->factor, TRUE).str, term.str);
}

/* Likewise for any action. Empty if the result is only set or copied. */
static PsWord
word_operation (const PsCodeletInfo *codelet, const PsFlowSum *sum)
{
  const PsWord before = word_term (sum->before, FALSE);

  if (sum->kind == PS_ACTION_ENTRY)
    return word_tap (codelet, sum);
  if (sum->kind == PS_ACTION_DIVIDE && sum->factor != 0)
    return ps_word_printf ("%s ÷ %s", before.str, ps_word_value (sum->factor).str);
  if (sum->kind == PS_ACTION_FINISH && codelet->arithmetic == PS_ARITHMETIC_COUNT_TIES
      && sum->before > 0)
    return ps_word_printf ("1 ÷ %s", before.str);
  if (sum->kind != PS_ACTION_ELEMENT || sum->n_terms == 0)
    return (PsWord){ "" };

  if (codelet->arithmetic == PS_ARITHMETIC_SELECT)
    return ps_word_printf ("max(%s)", word_terms (sum, FALSE).str);
  if (codelet->form == PS_FORM_REDUCE)
    return sum->factor == 1 ? word_terms (sum, TRUE)
                            : ps_word_printf ("%s × (%s)", ps_word_value (sum->factor).str,
                                              word_terms (sum, TRUE).str);
  if (codelet->arithmetic == PS_ARITHMETIC_SCALE)
    return ps_word_printf (
        "%s × %s",
        word_term (codelet->factor == PS_FACTOR_OPERAND ? sum->like_in : sum->factor, FALSE).str,
        word_term (sum->terms[0], TRUE).str);

  return (PsWord){ "" };
}

static char *
describe_sum (const PsPlan *plan, const PsFlowScene *scene, const PsFlowFrame *frame)
{
  const PsFlowSum *sum = &frame->sum;
  const PsCodeletInfo *codelet = ps_codelet_get_info (scene->vertex->codelet);
  const PsFlowSheet *out = &scene->sheets[PS_FLOW_TARGET];
  const PsWord operation = word_operation (codelet, sum);
  GString *text = g_string_new (NULL);

  if (frame->worker != PS_NONE)
    {
      g_string_printf (text, _ ("Worker %u, entry %s:"), frame->worker,
                       ps_word_count (frame->n_done - 1).str);
      g_string_append_c (text, ' ');
    }
  if (!sum->is_element)
    g_string_append (text, _ ("A padding channel"));
  else if (out->is_partial)
    g_string_append_printf (text, _ ("Partial result of channel %s"),
                            ps_word_count (sum->element.channel).str);
  else
    g_string_append_printf (text, "%s",
                            ps_word_tensor_element (plan, out->tensor, &sum->element).str);
  g_string_append_printf (text, " ← %s%s%s", operation.str, *operation.str != '\0' ? " = " : "",
                          word_term (sum->after, FALSE).str);

  if (sum->kind == PS_ACTION_ENTRY && codelet->factor == PS_FACTOR_TIE)
    g_string_append_printf (text,
                            sum->like_in == sum->like_out
                                ? _ (", since its input %s was the window’s maximum %s")
                                : _ (", since its input %s was not the window’s maximum %s"),
                            ps_word_value (sum->like_out).str, ps_word_value (sum->like_in).str);
  else if (sum->n_terms > PS_FLOW_MAX_TERMS)
    g_string_append_printf (text, _ (", from %s terms"), ps_word_count (sum->n_terms).str);

  return g_string_free (text, FALSE);
}

static char *
describe_transfer (const PsFlowScene *scene, const PsFlowFrame *frame)
{
  const PsWord tile = ps_word_tile (scene->tile);
  guint64 n_needed = 0;

  for (guint f = 1; f < scene->n_frames; f++)
    n_needed += scene->frames[f].n_bytes;

  if (frame->source == scene->tile)
    return g_strdup_printf (_ ("Tile %s has %s of its %s already."), tile.str,
                            ps_word_bytes (frame->n_bytes).str, ps_word_bytes (n_needed).str);
  if (frame->source != PS_NONE)
    return g_strdup_printf (_ ("Tile %s sends %s to tile %s."), ps_word_tile (frame->source).str,
                            ps_word_bytes (frame->n_bytes).str, tile.str);
  if (frame->n_bytes == 0)
    return g_strdup (_ ("Every tile has what it needs already, so nothing travels."));

  return g_strdup_printf (
      _ ("In all, %s travels. Tile %s needs %s, and %s of that comes from other tiles."),
      ps_word_bytes (frame->n_bytes).str, tile.str, ps_word_bytes (n_needed).str,
      ps_word_percent ((double) scene->tile_bytes[scene->tile] / (double) MAX (n_needed, 1)).str);
}

static char *
describe_sync (const PsFlow *flow, const PsStepTiming *step)
{
  const guint64 start = step->start_cycle == 0 ? flow->timing->passes[flow->pass].start_cycles : 0;
  const PsWord sync = ps_word_cycles (step->sync_cycles - start);

  if (start == 0)
    return g_strdup_printf (_ ("The sync itself takes %s in our model."), sync.str);

  return g_strdup_printf (_ ("In our model the pass takes %s to start, and the sync %s."),
                          ps_word_cycles (start).str, sync.str);
}

static char *
describe_rest (const PsFlow *flow, const PsFlowScene *scene)
{
  guint64 n_bytes = 0;
  guint64 most = 0;
  guint n_tiles = 0;

  for (guint tile = 0; tile < flow->timing->n_tiles; tile++)
    {
      n_bytes += scene->tile_bytes[tile];
      most = MAX (most, scene->tile_bytes[tile]);
      n_tiles += scene->tile_bytes[tile] > 0;
    }

  return g_strdup_printf (
      _ ("%s: %s on %s, at most %s on one."), ps_name_tensor (scene->sheets[PS_FLOW_SOURCE].tensor),
      ps_word_bytes (n_bytes).str, ps_word_tiles (n_tiles).str, ps_word_bytes (most).str);
}

static char *
describe_window (const PsPlan *plan, const PsFlowScene *scene, const PsFlowFrame *frame)
{
  const guint recipe_step = plan->program.steps[scene->step].recipe_step;
  const PsWord name =
      ps_word_tensor_element (plan, scene->sheets[PS_FLOW_TARGET].tensor, &frame->sum.element);
  guint64 n_positions = 1;

  for (guint d = 0; d < plan->recipe.values[recipe_step].shape.n_dims; d++)
    n_positions *= ps_inspect_pool_axis (plan, recipe_step, d).kernel;

  if (scene->kind == PS_FLOW_WEIGHTS && scene->sheets[PS_FLOW_EXTRA].cells[0].has_value)
    return g_strdup_printf (_ ("%s adds up %s products, each with the weight %s."), name.str,
                            ps_word_count (frame->n_taps).str,
                            ps_word_value (scene->sheets[PS_FLOW_EXTRA].cells[0].value).str);

  return g_strdup_printf (_ ("%s: its window meets data at %s of %s positions."), name.str,
                          ps_word_count (frame->n_taps).str, ps_word_count (n_positions).str);
}

static char *
describe_worker (const PsFlowScene *scene, guint worker)
{
  const PsWorkerLoad *load = &scene->vertex->state->workers[worker];

  if (load->n_rows == 0)
    return g_strdup_printf (_ ("Worker %u gets nothing to do."), worker);

  return g_strdup_printf (_ ("Worker %u. Rows: %s. Worklist entries: %s. Taps: %s."), worker,
                          ps_word_count (load->n_rows).str, ps_word_count (load->n_entries).str,
                          ps_word_count (load->n_taps).str);
}

char *
ps_flow_describe_frame (const PsFlow *flow, guint index)
{
  const PsPlan *plan = flow->timing->plan;
  const PsFlowScene *scene = ps_flow_get_scene_at (flow, index);
  const PsFlowFrame *frame = &scene->frames[index - scene->first_frame];

  if (frame->sum.is_set)
    return describe_sum (plan, scene, frame);

  switch (scene->kind)
    {
    case PS_FLOW_CHIP:
      return g_strdup_printf (_ ("This pass computes on %s of %s."),
                              ps_word_count (flow->timing->passes[flow->pass].n_tiles_used).str,
                              ps_word_tiles (flow->timing->n_tiles).str);
    case PS_FLOW_REST:
    case PS_FLOW_RESULT:
      return describe_rest (flow, scene);
    case PS_FLOW_SYNC:
      return describe_sync (flow, &flow->timing->steps[scene->step]);
    case PS_FLOW_EXCHANGE:
    case PS_FLOW_REARRANGE:
      return describe_transfer (scene, frame);
    case PS_FLOW_PADDING:
    case PS_FLOW_HOLES:
    case PS_FLOW_WEIGHTS:
      return describe_window (plan, scene, frame);
    case PS_FLOW_WORKERS:
      return describe_worker (scene, frame->worker);
    default:
      return g_strdup_printf (ps_codelet_figure_kind (scene->vertex->codelet) == PS_FIGURE_VERTEX
                                  ? _ ("Tile %s is done, after %s by PopLibs’ estimate.")
                                  : _ ("Tile %s is done, after %s in our model."),
                              ps_word_tile (scene->tile).str,
                              ps_word_cycles (scene->vertex->cycles).str);
    }
}
