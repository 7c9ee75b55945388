#include "config.h"

#include "app/words/ps-tile-words.h"

#include "app/words/ps-timing-words.h"

#include <glib/gi18n-lib.h>

const char *
ps_name_tile_cause (PsTileCause cause)
{
  /* A pass's exchange is named after its slowest tile. */
  return cause == PS_TILE_CAUSE_EXCHANGE ? _ ("Exchange")
                                         : ps_cause_get_label (ps_tile_cause_get_cause (cause));
}

PsWord
ps_word_more_tiles (guint64 n_tiles)
{
  return ps_word_printf (g_dngettext (GETTEXT_PACKAGE, "%s more tile", "%s more tiles", n_tiles),
                         ps_word_count (n_tiles).str);
}

static PsWord
word_entries (guint64 n_entries)
{
  return ps_word_printf (g_dngettext (GETTEXT_PACKAGE, "%s entry", "%s entries", n_entries),
                         ps_word_count (n_entries).str);
}

static PsWord
word_taps (guint64 n_taps)
{
  return ps_word_printf (g_dngettext (GETTEXT_PACKAGE, "%s tap", "%s taps", n_taps),
                         ps_word_count (n_taps).str);
}

static PsWord
word_outputs (guint64 n_outputs)
{
  return ps_word_printf (g_dngettext (GETTEXT_PACKAGE, "%s output", "%s outputs", n_outputs),
                         ps_word_count (n_outputs).str);
}

PsWord
ps_word_worker_load (const PsWorkerLoad *load)
{
  return ps_word_printf ("%s, %s", word_entries (load->n_entries).str,
                         word_taps (load->n_taps).str);
}

static void
append_range (GString *text, guint64 from, guint64 to)
{
  g_string_append_printf (text, "%s%" G_GUINT64_FORMAT, text->len > 0 ? ", " : "", from);
  if (to != from)
    g_string_append_printf (text, "–%" G_GUINT64_FORMAT, to);
}

PsWord
ps_word_element_range (const PsElement *first, const PsElement *last, guint n_dims)
{
  g_autoptr (GString) text = g_string_new (NULL);

  append_range (text, first->batch, last->batch);
  append_range (text, first->channel, last->channel);
  for (guint d = 0; d < n_dims; d++)
    append_range (text, first->field[d], last->field[d]);

  return ps_word_printf ("[%s]", text->str);
}

PsWord
ps_word_entry_elements (const PsPlan *plan, const PsVertex *vertex, const PsEntryRecord *entry,
                        PsOperand operand)
{
  const PsTensorId tensor = ps_inspect_buffer_tensor (plan, vertex->operands[operand]);
  const guint n_dims = ps_plan_get_tensor_shape (plan, tensor)->n_dims;

  return operand == PS_OPERAND_IN
             ? ps_word_element_range (&entry->first_in, &entry->last_in, n_dims)
             : ps_word_element_range (&entry->first_out, &entry->last_out, n_dims);
}

static char *
describe_standing (const PsTileAccount *account)
{
  const PsTileCosts *own = &account->own;
  const guint64 median = account->median.cycles;
  const PsWord cycles = ps_word_cycles (own->cycles);
  const guint64 gap = MAX (own->cycles, median) - MIN (own->cycles, median);
  const PsWord difference =
      ps_word_printf ("%s (%s)", ps_word_count (gap).str,
                      ps_word_percent ((double) gap / (double) MAX (median, 1)).str);

  if (own->cycles == median)
    return g_strdup_printf (account->n_slower == 0
                                ? _ ("Tile %u is busy for %s, like the median tile, and no tile is "
                                     "slower.")
                                : _ ("Tile %u is busy for %s, like the median tile."),
                            own->tile, cycles.str);

  return g_strdup_printf (
      own->cycles < median     ? _ ("Tile %u is busy for %s, %s fewer than the median tile.")
      : account->n_slower == 0 ? _ ("Tile %u is the slowest: it is busy for %s, %s more than the "
                                    "median tile.")
                               : _ ("Tile %u is busy for %s, %s more than the median tile."),
      own->tile, cycles.str, difference.str);
}

static guint64
busier_way (const PsPeers *peers)
{
  return MAX (peers->sent.n_bytes, peers->received.n_bytes);
}

/* Sending and receiving overlap, so the slower tile's busier way is what sets the two apart. */
static char *
describe_traffic (const PsTileAccount *account)
{
  const PsPeers *own = account->own.peers;
  const PsPeers *median = account->median.peers;
  const PsPeers *slower = account->own.cycles >= account->median.cycles ? own : median;
  const gboolean sends = slower->sent.n_bytes == busier_way (slower);
  const PsPeerList *mine = sends ? &own->sent : &own->received;
  const PsPeerList *theirs = sends ? &median->sent : &median->received;

  return g_strdup_printf (
      sends ? _ ("it sends %s to %s, where the median tile sends %s to %s")
            : _ ("it receives %s from %s, where the median tile receives %s from %s"),
      ps_word_bytes (mine->n_bytes).str, ps_word_tiles (mine->peers->len).str,
      ps_word_bytes (theirs->n_bytes).str, ps_word_count (theirs->peers->len).str);
}

static char *
compare_counts (PsWord own, guint64 median)
{
  /* Translators: "it has 81 entries, where the median tile has 54". */
  return g_strdup_printf (_ ("it has %s, where the median tile has %s"), own.str,
                          ps_word_count (median).str);
}

/* A clause on what lies behind the cause, or NULL if no count shows it. */
static char *
describe_evidence (const PsTileAccount *account)
{
  const PsTileCosts *own = &account->own;
  const PsTileCosts *median = &account->median;

  switch (account->cause)
    {
    case PS_TILE_CAUSE_EXCHANGE:
      return describe_traffic (account);
    case PS_TILE_CAUSE_REARRANGEMENT:
      if (own->peers->local_bytes == median->peers->local_bytes)
        return NULL;
      return g_strdup_printf (_ ("it copies %s of its own data, where the median tile copies %s"),
                              ps_word_bytes (own->peers->local_bytes).str,
                              ps_word_bytes (median->peers->local_bytes).str);
    case PS_TILE_CAUSE_WORKER_IMBALANCE:
      if (own->most_worker_taps != median->most_worker_taps)
        return g_strdup_printf (_ ("its busiest worker has %s, where the median tile’s has %s"),
                                word_taps (own->most_worker_taps).str,
                                ps_word_count (median->most_worker_taps).str);
      return g_strdup (own->cycles > median->cycles
                           ? _ ("its outputs divide less evenly among the six workers")
                           : _ ("its outputs divide more evenly among the six workers"));
    case PS_TILE_CAUSE_LOOP_OVERHEAD:
      if (own->n_entries != median->n_entries)
        return compare_counts (word_entries (own->n_entries), median->n_entries);
      break;
    case PS_TILE_CAUSE_INNER_LOOP:
      if (own->n_taps != median->n_taps)
        return compare_counts (word_taps (own->n_taps), median->n_taps);
      break;
    case PS_TILE_CAUSE_INITIALISATION:
      break;
    case PS_TILE_CAUSE_OTHER_STEPS:
    default:
      return NULL;
    }

  return own->n_outputs == median->n_outputs
             ? NULL
             : compare_counts (word_outputs (own->n_outputs), median->n_outputs);
}

char *
ps_describe_tile_account (const PsTileAccount *account)
{
  const PsTileCosts *own = &account->own;
  const char *cause = ps_name_tile_cause (account->cause);

  if (own->cycles == 0)
    return g_strdup_printf (_ ("Tile %u has nothing to do here."), own->tile);

  g_autofree char *standing = describe_standing (account);

  if (own->cycles == account->median.cycles)
    /* Translators: a sentence, then the name of a cause such as "Loop overhead". */
    return g_strdup_printf (_ ("%s Its largest cost is “%s”."), standing, cause);
  if (own->idle && own->cycles < account->median.cycles)
    return g_strdup_printf (_ ("%s It has no share of the pooling itself."), standing);

  g_autofree char *evidence = describe_evidence (account);

  if (evidence == NULL)
    return g_strdup_printf (_ ("%s The main cause is “%s”."), standing, cause);

  /* Translators: a sentence, the name of a cause, and a clause that explains it. */
  return g_strdup_printf (_ ("%s The main cause is “%s”: %s."), standing, cause, evidence);
}

PsWord
ps_word_peer_list (const PsPeerList *list, gboolean is_sent)
{
  return ps_word_printf (is_sent ? _ ("Sends %s to %s") : _ ("Receives %s from %s"),
                         ps_word_bytes (list->n_bytes).str, ps_word_tiles (list->peers->len).str);
}

PsWord
ps_word_tile (guint tile)
{
  return ps_word_printf ("%u", tile);
}
