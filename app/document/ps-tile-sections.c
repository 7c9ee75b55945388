#include "config.h"

#include "app/document/ps-tile-sections.h"

#include "app/words/ps-tile-words.h"
#include "app/words/ps-timing-words.h"
#include "sim/trace/ps-inspect.h"

#include <glib/gi18n-lib.h>

#define MAX_LISTED_PEERS 16

static void
add_cycles (PsTable *table, const char *label, guint64 own, guint64 median, PsFigureKind kind,
            gboolean with_kinds)
{
  ps_table_add_row (table, label, ps_word_count (own).str, ps_word_count (median).str,
                    own == median ? "" : ps_word_change ((gint64) (own - median)).str,
                    with_kinds ? ps_name_figure_kind (kind) : NULL, NULL);
}

PsTable *
ps_table_of_tile_causes (const PsTileAccount *account, gboolean with_kinds)
{
  const PsTileCosts *own = &account->own;
  const PsTileCosts *median = &account->median;
  PsTable *table = ps_table_new (with_kinds ? "lrrrl" : "lrrr", _ ("Cycles"), _ ("This tile"),
                                 _ ("Median"), "±", with_kinds ? _ ("Kind of figure") : NULL, NULL);

  ps_table_style_row (
      table, PS_ROW_HEADER,
      ps_word_printf (_ ("The median of the tiles with work is tile %u."), median->tile).str);

  for (PsTileCause cause = 0; cause < PS_N_TILE_CAUSES; cause++)
    if (own->parts[cause] > 0 || median->parts[cause] > 0)
      {
        add_cycles (table, ps_name_tile_cause (cause), own->parts[cause], median->parts[cause],
                    account->kinds[cause], with_kinds);
        ps_table_style_row (table, cause == account->cause ? PS_ROW_MARKED : PS_ROW_PLAIN,
                            ps_name_figure_kind (account->kinds[cause]));
      }

  add_cycles (table, _ ("Busy in all"), own->cycles, median->cycles, PS_FIGURE_MODELLED,
              with_kinds);
  ps_table_style_row (table, PS_ROW_PLAIN, ps_metric_get_definition (PS_METRIC_CYCLES));

  return table;
}

PsTable *
ps_table_of_peers (const PsPeerList *list, guint max_rows)
{
  const guint n_peers = list->peers->len;
  const guint n_listed = n_peers > max_rows ? max_rows - 1 : n_peers;
  PsTable *table = ps_table_new ("lr", NULL);
  guint64 rest = list->n_bytes;

  for (guint i = 0; i < n_listed; i++)
    {
      const PsPeer *peer = ps_peer_list_get (list, i);

      ps_table_addf (table, _ ("Tile %u"), peer->tile);
      ps_table_add (table, ps_word_bytes (peer->n_bytes).str);
      rest -= peer->n_bytes;
    }

  if (n_listed < n_peers)
    ps_table_add_row (table, ps_word_more_tiles (n_peers - n_listed).str, ps_word_bytes (rest).str,
                      NULL);

  return table;
}

static void
add_field (PsTable *table, const char *meaning, const char *value, const char *name,
           const char *stored)
{
  ps_table_add_row (table, meaning, value, ps_word_printf ("%s = %s", name, stored).str, NULL);
}

static void
add_count (PsTable *table, const char *meaning, guint64 value, const char *name, guint64 stored)
{
  add_field (table, meaning, ps_word_count (value).str, name,
             ps_word_printf ("%" G_GUINT64_FORMAT, stored).str);
}

PsTable *
ps_table_of_vertex_fields (const PsProgram *program, const PsVertex *vertex)
{
  const PsVertexState *state = vertex->state;
  const guint64 n_vectors = state->chans_per_group_dm1 + 1;
  const guint64 n_channels =
      n_vectors
      * ps_dtype_grain (ps_program_buffer_dtype (program, vertex->operands[PS_OPERAND_OUT]));
  g_autoptr (GString) rows = g_string_new (NULL);
  g_autoptr (GString) starts = g_string_new (NULL);
  PsTable *table = ps_table_new ("lrl", NULL);
  guint64 n_rows = 0;

  add_count (table, _ ("Channel groups"), state->n_chan_groups_m1 + 1, "numChanGroupsM1",
             state->n_chan_groups_m1);
  add_count (table, _ ("Channels in a group"), n_channels, "chansPerGroupDM1",
             state->chans_per_group_dm1);
  add_count (table, _ ("Input positions"), state->in_slice_size / n_channels, "inSliceSize",
             state->in_slice_size);
  add_count (table, _ ("Output positions"), state->out_slice_size / n_channels, "outSliceSize",
             state->out_slice_size);
  add_count (table, _ ("Positions to initialise"), state->init_info, "initInfo", state->init_info);
  add_count (table, _ ("Input step between taps"), state->in_stride_d / n_vectors, "inStrideD",
             state->in_stride_d);
  add_count (table, _ ("Output step between taps"), state->out_stride_d / n_vectors, "outStrideD",
             state->out_stride_d);

  for (guint worker = 0; worker < PS_N_WORKERS; worker++)
    {
      n_rows += state->workers[worker].n_rows;
      g_string_append_printf (rows, "%s%" G_GUINT64_FORMAT, worker > 0 ? " " : "",
                              state->workers[worker].n_rows);
      g_string_append_printf (starts, "%s%" G_GUINT64_FORMAT, worker > 0 ? ", " : "", n_rows);
    }
  add_field (table, _ ("Rows of each worker"), rows->str, "startPos", starts->str);

  if (ps_codelet_get_info (vertex->codelet)->factor == PS_FACTOR_SCALE)
    add_field (table, _ ("Factor of each tap"), ps_word_value (vertex->scale).str, "scale",
               ps_word_value (vertex->scale).str);

  return table;
}

void
ps_document_add_tile_account (PsDocument *document, const PsTiming *timing,
                              const PsTileAccount *account)
{
  const PsPlan *plan = timing->plan;
  const PsPeers *peers = account->own.peers;

  ps_document_take_text (document, PS_TEXT_BODY, ps_describe_tile_account (account));
  if (account->own.cycles == 0)
    return;

  ps_document_take_table (document, ps_table_of_tile_causes (account, TRUE));
  ps_document_print (document, PS_TEXT_NOTE, _ ("The median of the tiles with work is tile %u."),
                     account->median.tile);
  ps_document_take_headed_table (document, PS_TEXT_SUBSECTION,
                                 ps_word_peer_list (&peers->received, FALSE).str,
                                 ps_table_of_peers (&peers->received, MAX_LISTED_PEERS));
  ps_document_take_headed_table (document, PS_TEXT_SUBSECTION,
                                 ps_word_peer_list (&peers->sent, TRUE).str,
                                 ps_table_of_peers (&peers->sent, MAX_LISTED_PEERS));

  for (guint32 s = 0; s < plan->program.n_steps; s++)
    {
      const PsVertex *vertex = ps_scope_has_step (account->scope, &plan->program, s)
                                   ? ps_inspect_find_vertex (plan, s, account->own.tile)
                                   : NULL;

      if (vertex != NULL && ps_codelet_walks_worklist (vertex->codelet))
        ps_document_take_headed_table (
            document, PS_TEXT_SUBSECTION,
            ps_word_printf (_ ("Its %s vertex"), ps_codelet_to_string (vertex->codelet)).str,
            ps_table_of_vertex_fields (&plan->program, vertex));
    }
}

void
ps_document_add_listings (PsDocument *document, const PsTiming *timing, PsPassId pass,
                          PsLevel first, PsLevel last, guint32 tile, guint max_items)
{
  for (PsLevel level = first; level <= last; level++)
    {
      g_autoptr (PsListing) listing = ps_listing_new (timing, level, pass, tile, max_items);

      ps_document_take_text (document, PS_TEXT_SUBSECTION, ps_listing_dup_title (listing));
      ps_document_take_text (document, PS_TEXT_CODE, ps_listing_to_text (listing));
    }
}
