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
  guint32 low = 0;
  guint32 high = grid->n_spans[axis];

  while (low < high)
    {
      const guint32 middle = (low + high) / 2;

      if (grid->spans[axis][middle].end > index)
        high = middle;
      else
        low = middle + 1;
    }

  return low;
}

guint64
ps_cell_count (const PsCell *cell, PsIndexAxis first, PsIndexAxis end)
{
  guint64 count = 1;

  for (guint axis = first; axis < end; axis++)
    count *= ps_span_length (cell->spans[axis]);

  return count;
}
