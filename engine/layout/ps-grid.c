#include "engine/layout/ps-grid.h"

void
ps_grid_init_even (PsGrid *grid, const PsIndex *sizes, const PsIndex *splits)
{
  for (guint axis = 0; axis < PS_N_GRID_AXES; axis++)
    {
      grid->n_spans[axis] = (guint32) splits->at[axis];
      grid->spans[axis] = g_new (PsSpan, grid->n_spans[axis]);
      for (guint32 part = 0; part < grid->n_spans[axis]; part++)
        grid->spans[axis][part] = ps_span_share (sizes->at[axis], splits->at[axis], part);
    }
}

void
ps_grid_init_copy (PsGrid *grid, const PsGrid *other)
{
  for (guint axis = 0; axis < PS_N_GRID_AXES; axis++)
    {
      grid->n_spans[axis] = other->n_spans[axis];
      grid->spans[axis] = g_memdup2 (other->spans[axis], other->n_spans[axis] * sizeof (PsSpan));
    }
}

void
ps_grid_clear (PsGrid *grid)
{
  for (guint axis = 0; axis < PS_N_GRID_AXES; axis++)
    g_clear_pointer (&grid->spans[axis], g_free);
}

guint32
ps_grid_count_cells (const PsGrid *grid)
{
  guint32 count = 1;

  for (guint axis = 0; axis < PS_N_GRID_AXES; axis++)
    count *= grid->n_spans[axis];

  return count;
}

void
ps_grid_get_cell (const PsGrid *grid, guint32 index, PsCell *cell)
{
  for (guint axis = PS_N_GRID_AXES; axis-- > 0;)
    {
      cell->spans[axis] = grid->spans[axis][index % grid->n_spans[axis]];
      index /= grid->n_spans[axis];
    }
}

guint32
ps_grid_find_span (const PsGrid *grid, PsIndexAxis axis, guint64 index)
{
  const PsSpan *spans = grid->spans[axis];
  const guint32 n_spans = grid->n_spans[axis];

  if (n_spans == 0 || index >= spans[n_spans - 1].end)
    return n_spans;

  /* Spans are nearly even, so this guess is seldom off by more than one. */
  guint32 span = (guint32) ((index - MIN (index, spans[0].begin)) * n_spans
                            / (spans[n_spans - 1].end - spans[0].begin));

  while (spans[span].end <= index)
    span++;
  while (span > 0 && spans[span - 1].end > index)
    span--;

  return span;
}

guint64
ps_cell_count (const PsCell *cell, PsIndexAxis first, PsIndexAxis end)
{
  guint64 count = 1;

  for (guint axis = first; axis < end; axis++)
    count *= ps_span_length (cell->spans[axis]);

  return count;
}
