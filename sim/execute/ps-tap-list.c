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
      double count_m1 = entry->count_m1;
      double in_reach = (in_position + 1.0) * n_vectors + count_m1 * state->in_stride_d;
      double out_reach = (out_position + 1.0) * n_vectors + count_m1 * state->out_stride_d;
      guint32 out_offset = out_position * n_vectors;
      guint32 n_taps = entry->count_m1 + 1;

      list->in_reach = MAX (list->in_reach, in_reach);
      list->out_reach = MAX (list->out_reach, out_reach);
      list->weights_reach = MAX (list->weights_reach, entry->kernel_index + 1.0);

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

static gboolean
add_workers (PsTapList *list, const PsVertexState *state, const PsWorklist *worklist,
             gboolean bundled)
{
  guint64 n_entries = 0;
  guint64 r = 0;

  for (guint worker = 0; worker < PS_N_WORKERS; worker++)
    {
      if (worklist->start_pos[worker] > worklist->n_rows)
        return FALSE;

      for (; r < worklist->start_pos[worker]; r++)
        {
          const PsWorkRow *row = &worklist->rows[r];

          if (row->n_entries > worklist->n_entries - n_entries
              || row->first_entry > worklist->n_entries - row->n_entries)
            return FALSE;
          add_row (list, state, worklist, row, bundled, &n_entries);
        }
    }

  return TRUE;
}

PsTapList *
ps_tap_list_new (const PsVertexState *state, gboolean bundled)
{
  const PsWorklist *worklist = ps_vertex_state_get_worklist (state);
  PsTapList *list = g_new0 (PsTapList, 1);

  list->bundles = g_new (PsBundle, worklist->n_entries);
  list->in_offsets = g_new (guint32, worklist->n_entries);
  list->kernel_indices = g_new (guint32, worklist->n_entries);
  if (!add_workers (list, state, worklist, bundled))
    list->out_reach = INFINITY;

  list->n_scale_runs = worklist->n_scale_runs;
  list->scale_runs = worklist->scale_runs;
  for (guint64 i = 0; i < list->n_scale_runs; i++)
    {
      PsSpan positions = list->scale_runs[i].positions;
      double reach = positions.begin > positions.end
                         ? INFINITY
                         : positions.end * (state->chans_per_group_dm1 + 1.0);

      list->out_reach = MAX (list->out_reach, reach);
    }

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
