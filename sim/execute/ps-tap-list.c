#include "sim/execute/ps-tap-list.h"

#include <math.h>

static void
add_row (PsTapList *list, const PsVertexState *state, const PsWorklist *worklist,
         const PsWorkRow *row, gboolean bundled, guint64 *n_entries)
{
  guint64 n_vectors = state->chans_per_group_dm1 + 1;
  PsBundle *bundle = NULL;

  for (guint64 e = 0; e < row->n_entries; e++)
    {
      const PsWorkEntry *entry = &worklist->entries[row->first_entry + e];
      guint64 in_position = row->in_base + entry->in_offset;
      guint64 out_position = row->out_base + entry->out_offset;
      guint32 out_offset = out_position * n_vectors;
      guint32 n_taps = entry->count_m1 + 1;

      if (!bundled || bundle == NULL || bundle->out_offset != out_offset
          || bundle->n_taps != n_taps)
        {
          bundle = &list->bundles[list->n_bundles++];
          *bundle = (PsBundle){ out_offset, n_taps, *n_entries, 0 };
        }
      bundle->n_entries++;
      list->in_offsets[*n_entries] = in_position * n_vectors;
      list->kernel_indices[*n_entries] = entry->kernel_index;
      (*n_entries)++;
    }
}

PsTapList *
ps_tap_list_new (const PsVertexState *state, gboolean bundled)
{
  const PsWorklist *worklist = ps_vertex_state_get_worklist (state);
  PsTapList *list = g_new0 (PsTapList, 1);
  guint64 n_entries = 0;
  guint64 r = 0;

  list->bundles = g_new (PsBundle, worklist->n_entries);
  list->in_offsets = g_new (guint32, worklist->n_entries);
  list->kernel_indices = g_new (guint32, worklist->n_entries);
  list->reach = ps_vertex_state_measure_reach (state);
  list->n_scale_runs = worklist->n_scale_runs;
  list->scale_runs = worklist->scale_runs;

  for (guint worker = 0; worker < PS_N_WORKERS && isfinite (list->reach.out); worker++)
    for (; r < worklist->start_pos[worker]; r++)
      add_row (list, state, worklist, &worklist->rows[r], bundled, &n_entries);

  return list;
}

void
ps_tap_list_free (PsTapList *list)
{
  g_free (list->bundles);
  g_free (list->in_offsets);
  g_free (list->kernel_indices);
  g_free (list);
}

double
ps_tap_list_estimate_bytes (const PsVertexState *state)
{
  double entry_bytes = sizeof (PsWorkEntry) + sizeof (PsBundle) + 2 * sizeof (guint32);
  double bytes = (double) state->n_scale_runs * sizeof (PsScaleRun);

  for (guint worker = 0; worker < PS_N_WORKERS; worker++)
    bytes += state->workers[worker].n_entries * entry_bytes
             + (double) state->workers[worker].n_rows * sizeof (PsWorkRow);

  return bytes;
}
