/* One tile's share of each step, and the loops of its codelets with that tile's own counts. */

#include "config.h"

#include "app/listing/ps-listing-private.h"
#include "app/words/ps-tile-words.h"
#include "sim/trace/ps-inspect.h"
#include "sim/trace/ps-peers.h"

#include <glib/gi18n-lib.h>

/* Transfers */

static void
add_peers (PsLister lister, const PsPeerList *list, const char *verb)
{
  const guint n_listed = MIN (list->peers->len, lister.max_items);
  const guint n_left = list->peers->len - n_listed;
  guint64 rest = list->n_bytes;

  for (guint i = 0; i < n_listed; i++)
    {
      const PsPeer *peer = ps_peer_list_get (list, i);
      const PsLister own = ps_lister_touch (lister, PS_TOUCH_PEER, peer->tile);

      ps_lister_add (&own, ps_word_bytes (peer->n_bytes).str, "%s tile %u", verb, peer->tile)
          ->n_bytes = peer->n_bytes;
      rest -= peer->n_bytes;
    }

  if (n_left > 0)
    ps_lister_add (
        &lister,
        ps_word_printf ("%s; %s", ps_word_bytes (rest).str, ps_word_more_tiles (n_left).str).str,
        "%s …", verb)
        ->n_bytes = rest;
}

static void
add_transfers (PsLister lister, guint32 step)
{
  g_autoptr (PsPeers) peers =
      ps_peers_new_for_step (&lister.plan->program, step, lister.listing->tile);

  if (peers->local_bytes > 0)
    ps_lister_add (&lister, ps_word_bytes (peers->local_bytes).str, "copy own")->n_bytes =
        peers->local_bytes;
  add_peers (lister, &peers->received, "receive from");
  add_peers (lister, &peers->sent, "send to");
}

/* Worklists */

static void
add_entry (PsLister lister, const PsVertex *vertex, guint32 entry)
{
  const PsEntryRecord record = ps_inspect_entry (lister.plan, vertex, entry);

  lister = ps_lister_part (ps_lister_touch (lister, PS_TOUCH_ENTRIES, entry), PS_PART_TAP);
  ps_lister_add (&lister,
                 ps_word_printf (g_dngettext (GETTEXT_PACKAGE, "entry %u, %s tap",
                                              "entry %u, %s taps", record.n_taps),
                                 entry, ps_word_count (record.n_taps).str)
                     .str,
                 "out%s ← in%s",
                 ps_word_entry_elements (lister.plan, vertex, &record, PS_OPERAND_OUT).str,
                 ps_word_entry_elements (lister.plan, vertex, &record, PS_OPERAND_IN).str);
}

static void
add_left_out (PsLister lister, PsRange entries)
{
  lister.touch.keys[PS_TOUCH_ENTRIES] = entries;
  if (entries.count > 0)
    ps_lister_add (&lister,
                   ps_word_printf (g_dngettext (GETTEXT_PACKAGE, "%s entry is left out",
                                                "%s entries are left out", entries.count),
                                   ps_word_count (entries.count).str)
                       .str,
                   "…");
}

static void
add_rows (PsLister lister, const PsVertex *vertex, guint worker)
{
  const PsWorklist *worklist = ps_vertex_state_get_worklist (vertex->state);
  const PsRange entries = ps_inspect_worker_entries (vertex, worker);
  const guint32 n_listed = MIN (entries.count, lister.max_items);
  const guint32 end = entries.first + n_listed;

  for (guint64 r = worker > 0 ? worklist->start_pos[worker - 1] : 0;
       r < worklist->start_pos[worker] && worklist->rows[r].first_entry < end; r++)
    {
      const PsRange row = { worklist->rows[r].first_entry, worklist->rows[r].n_entries };
      PsLister own = lister;

      own.touch.keys[PS_TOUCH_ENTRIES] = row;
      ps_lister_add (&own, NULL, "row %" G_GUINT64_FORMAT ":", r);
      for (guint32 entry = row.first; entry < MIN (row.first + row.count, end); entry++)
        add_entry (ps_lister_indent (lister), vertex, entry);
    }

  add_left_out (lister, (PsRange){ end, entries.count - n_listed });
}

static guint64
count_entries (const PsVertexState *state)
{
  guint64 n_entries = 0;

  for (guint worker = 0; worker < PS_N_WORKERS; worker++)
    n_entries += state->workers[worker].n_entries;

  return n_entries;
}

static void
add_workers (PsLister lister, const PsVertex *vertex)
{
  const gboolean has_worklist = ps_codelet_walks_worklist (vertex->codelet);

  for (guint worker = 0; worker < PS_N_WORKERS; worker++)
    {
      const PsLister own = ps_lister_touch (lister, PS_TOUCH_WORKER, worker);
      const guint64 cycles =
          ps_worker_cycles_total (ps_vertex_worker_cycles (&lister.plan->program, vertex, worker));
      const PsWord note =
          has_worklist ? ps_word_worker_load (&vertex->state->workers[worker]) : (PsWord){ "" };

      /* A worker gets one cycle in six. */
      ps_line_set_cycles (ps_lister_add (&own, note.str, "worker %u:", worker),
                          PS_N_WORKERS * cycles, ps_codelet_figure_kind (vertex->codelet));
      if (has_worklist && count_entries (vertex->state) <= PS_MAX_LISTED_ENTRIES)
        add_rows (ps_lister_indent (own), vertex, worker);
    }

  if (has_worklist && count_entries (vertex->state) > PS_MAX_LISTED_ENTRIES)
    ps_lister_comment (&lister, _ ("The worklist is too long to list."));
}

/* Calls `func` on the tile's vertices in a step. */
static void
for_each_vertex (PsLister lister, guint32 step,
                 void (*func) (PsLister lister, guint32 step, const PsVertex *vertex))
{
  const PsProgram *program = &lister.plan->program;
  const PsRange vertices = program->steps[step].vertices;

  for (guint32 v = vertices.first; v < vertices.first + vertices.count; v++)
    if (program->vertices[v].tile == lister.listing->tile)
      func (ps_lister_touch_step (lister, step), step, &program->vertices[v]);
}

static void
add_vertex (PsLister lister, guint32 step, const PsVertex *vertex)
{
  g_autofree char *code = ps_step_dup_code (&lister.plan->program, step);

  ps_line_set_cycles (ps_lister_add (&lister, NULL, "%s", code), vertex->cycles,
                      ps_codelet_figure_kind (vertex->codelet));
  add_workers (ps_lister_indent (lister), vertex);
}

void
ps_list_tile (PsLister lister)
{
  const PsProgram *program = &lister.plan->program;
  const PsRange steps = program->passes[lister.listing->pass].steps;

  for (guint32 s = steps.first; s < steps.first + steps.count; s++)
    {
      const PsTileStep *share = &lister.timing->steps[s].tiles[lister.listing->tile];
      const guint64 cycles = share->exchange_cycles + share->work_cycles;

      for_each_vertex (lister, s, add_vertex);
      if (program->steps[s].moves.count == 0 || cycles == 0)
        continue;

      const PsLister own = ps_lister_part (ps_lister_touch_step (lister, s), PS_PART_FETCH);
      g_autofree char *code = ps_step_dup_code (program, s);

      ps_line_set_cycles (ps_lister_add (&own, NULL, "%s", code), cycles, PS_FIGURE_MODELLED);
      add_transfers (ps_lister_indent (own), s);
    }

  if (lister.listing->lines->len == 0)
    ps_lister_comment (&lister, _ ("This tile does nothing in this pass."));
}

/* Codelets */

/* A line of a nest, `depth` further in. Nothing is added for NULL. */
static void
add_code (PsLister lister, guint depth, PsPart part, const char *note, const char *code)
{
  lister = ps_lister_part (lister, part);
  lister.depth += depth;
  if (code != NULL)
    ps_lister_add (&lister, note, "%s", code);
}

static PsWord
write_loop (const char *name, guint64 count)
{
  return ps_word_printf ("for %s in range(%" G_GUINT64_FORMAT "):", name, count);
}

static void
add_output_loop (PsLister lister, PsPart part, const char *code)
{
  add_code (lister, 0, part, NULL, code != NULL ? "for o in outputs:" : NULL);
  add_code (lister, 1, part, NULL, code);
}

static void
add_worklist_loops (PsLister lister, const PsVertex *vertex, const PsCodeletCode *code)
{
  const PsVertexState *state = vertex->state;
  const guint grain = ps_dtype_grain (
      ps_program_buffer_dtype (&lister.plan->program, vertex->operands[PS_OPERAND_OUT]));

  add_output_loop (lister, PS_PART_BEGIN, code->begin);
  add_code (lister, 0, PS_PART_OUTPUTS, _ ("six at once"), "for row in worker.rows:");
  add_code (lister, 1, PS_PART_WINDOW, _ ("a kernel position"), "for entry in row:");
  add_code (lister, 2, PS_PART_OUTPUTS, _ ("channel groups"),
            write_loop ("g", state->n_chan_groups_m1 + 1).str);
  add_code (lister, 3, PS_PART_OUTPUTS, ps_word_printf (_ ("vectors of %u channels"), grain).str,
            write_loop ("v", state->chans_per_group_dm1 + 1).str);
  add_code (lister, 4, PS_PART_TAP, _ ("the inner loop"), "for o, i in entry.taps:");
  add_code (lister, 5, PS_PART_TAP, NULL, code->each);
  add_output_loop (lister, PS_PART_FINISH, code->finish);
}

static void
add_dense_loops (PsLister lister, const PsVertex *vertex, const PsCodeletInfo *info)
{
  const PsWord outputs = ps_word_printf (
      "for a, b in grid(%" G_GUINT64_FORMAT ", %" G_GUINT64_FORMAT "):", vertex->n_outer,
      vertex->n_inner);
  const gboolean reduces = info->form == PS_FORM_REDUCE;

  add_code (lister, 0, PS_PART_OUTPUTS, _ ("dealt to six workers"), outputs.str);
  add_code (lister, 1, PS_PART_OUTPUTS, NULL, reduces ? "o = a, b" : "i = a, b");
  add_code (lister, 1, PS_PART_BEGIN, NULL, info->code.begin);
  add_code (lister, 1, PS_PART_WINDOW, NULL, write_loop ("m", vertex->n_middle).str);
  add_code (lister, 2, PS_PART_WINDOW, NULL, reduces ? "i = a, m, b" : "o = a, m, b");
  if (vertex->n_skipped + vertex->n_dropped > 0)
    add_code (lister, 2, PS_PART_WINDOW, _ ("another tile has it"), "if i not in held: continue");
  add_code (lister, 2, PS_PART_TAP, NULL, info->code.each);
  add_code (lister, 1, PS_PART_FINISH, NULL, info->code.finish);
}

static void
add_codelet (PsLister lister, guint32 step, const PsVertex *vertex)
{
  const PsCodeletInfo *info = ps_codelet_get_info (vertex->codelet);
  g_autoptr (GString) operands = g_string_new ("out");
  char scale[G_ASCII_DTOSTR_BUF_SIZE];

  for (PsOperand o = 0; o < PS_N_OPERANDS; o++)
    if (o != PS_OPERAND_OUT && ps_codelet_has_operand (vertex->codelet, o))
      g_string_append_printf (operands, ", %s", ps_codelet_name_operand (vertex->codelet, o));
  if (info->factor == PS_FACTOR_SCALE)
    g_string_append_printf (operands, ", scale=%s",
                            g_ascii_formatd (scale, sizeof scale, "%.4g", vertex->scale));

  ps_lister_add (&lister, ps_name_codelet (vertex->codelet), "def %s(%s):", info->name,
                 operands->str);
  lister = ps_lister_indent (lister);

  switch (info->form)
    {
    case PS_FORM_WORKLIST:
      add_worklist_loops (lister, vertex, &info->code);
      break;
    case PS_FORM_SCALE_RUNS:
      add_code (lister, 0, PS_PART_FINISH, _ ("outputs that share a divisor"), "for run in runs:");
      add_code (lister, 1, PS_PART_FINISH, NULL, "for o in run:");
      add_code (lister, 2, PS_PART_FINISH, NULL, info->code.each);
      break;
    case PS_FORM_ELEMENTS:
      add_code (lister, 0, PS_PART_OUTPUTS, _ ("dealt to six workers"),
                write_loop ("o", vertex->n_inner).str);
      add_code (lister, 1, PS_PART_OUTPUTS, NULL, info->code.each);
      break;
    case PS_FORM_REDUCE:
    case PS_FORM_BROADCAST:
    default:
      add_dense_loops (lister, vertex, info);
    }
}

void
ps_list_codelets (PsLister lister)
{
  const PsRange steps = lister.plan->program.passes[lister.listing->pass].steps;

  for (guint32 s = steps.first; s < steps.first + steps.count; s++)
    for_each_vertex (lister, s, add_codelet);

  if (lister.listing->lines->len == 0)
    ps_lister_comment (&lister, _ ("This tile has no vertex in this pass."));
}
