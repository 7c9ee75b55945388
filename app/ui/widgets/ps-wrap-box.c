/* Takes children and a width, and breaks them into lines. Measuring and allocating share the one
 * routine, so they cannot disagree. */

#include "config.h"

#include "app/ui/widgets/ps-wrap-box.h"

#define COLUMN_SPACING 12
#define LINE_SPACING 6
#define STACKED_HEIGHT                                                                             \
  330 /* that a panel is given, if it wants as much, once the page must scroll */

struct _PsWrapBox
{
  GtkWidget parent_instance;

  int column_width;
};

G_DEFINE_FINAL_TYPE (PsWrapBox, ps_wrap_box, GTK_TYPE_WIDGET)

typedef struct
{
  GtkWidget *child;
  guint line;
  int x;
  int width;
} Cell;

static GArray *
break_lines (GtkWidget *widget, int width)
{
  GArray *cells = g_array_new (FALSE, FALSE, sizeof (Cell));
  int column_width = PS_WRAP_BOX (widget)->column_width;
  Cell cell = { 0 };

  for (cell.child = gtk_widget_get_first_child (widget); cell.child != NULL;
       cell.child = gtk_widget_get_next_sibling (cell.child))
    {
      int minimum = 0;

      if (!gtk_widget_should_layout (cell.child))
        continue;

      gtk_widget_measure (cell.child, GTK_ORIENTATION_HORIZONTAL, -1, &minimum, &cell.width, NULL,
                          NULL);
      if (column_width > 0)
        cell.width = gtk_widget_compute_expand (cell.child, GTK_ORIENTATION_HORIZONTAL)
                         ? column_width
                         : minimum;
      cell.width = MAX (minimum, MIN (cell.width, width));
      if (cell.x > 0 && cell.x + cell.width > width)
        {
          cell.line++;
          cell.x = 0;
        }

      g_array_append_val (cells, cell);
      cell.x += cell.width + COLUMN_SPACING;
    }

  return cells;
}

/* Widens the cells of one line to fill `width`, and returns the height that the line wants. */
static GtkRequestedSize
fill_line (Cell *cells, guint n_cells, int width)
{
  GtkRequestedSize height = { cells };
  int spare = MAX (0, width - cells[n_cells - 1].x - cells[n_cells - 1].width);
  int n_expanding = 0;
  int shift = 0;

  for (guint i = 0; i < n_cells; i++)
    n_expanding += gtk_widget_compute_expand (cells[i].child, GTK_ORIENTATION_HORIZONTAL);

  for (guint i = 0; i < n_cells; i++)
    {
      int minimum = 0;
      int natural = 0;

      cells[i].x += shift;
      if (gtk_widget_compute_expand (cells[i].child, GTK_ORIENTATION_HORIZONTAL))
        {
          cells[i].width += spare / MAX (n_expanding, 1);
          shift += spare / MAX (n_expanding, 1);
        }

      gtk_widget_measure (cells[i].child, GTK_ORIENTATION_VERTICAL, cells[i].width, &minimum,
                          &natural, NULL, NULL);
      height.minimum_size = MAX (height.minimum_size, minimum);
      height.natural_size = MAX (height.natural_size, natural);
    }

  return height;
}

/* A GtkRequestedSize for each line. */
static GArray *
measure_lines (GtkWidget *widget, GArray *cells, int width)
{
  GArray *lines = g_array_new (FALSE, FALSE, sizeof (GtkRequestedSize));

  for (guint first = 0, end = 0; first < cells->len; first = end)
    {
      while (end < cells->len && g_array_index (cells, Cell, end).line == lines->len)
        end++;

      GtkRequestedSize line = fill_line (&g_array_index (cells, Cell, first), end - first, width);
      if (PS_WRAP_BOX (widget)->column_width > 0 && end - first < cells->len)
        line.minimum_size = MAX (line.minimum_size, MIN (line.natural_size, STACKED_HEIGHT));
      g_array_append_val (lines, line);
    }

  return lines;
}

static void
ps_wrap_box_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                     int *natural, int *minimum_baseline, int *natural_baseline)
{
  *minimum = 0;
  *natural = 0;

  if (orientation == GTK_ORIENTATION_VERTICAL && for_size >= 0)
    {
      g_autoptr (GArray) cells = break_lines (widget, for_size);
      g_autoptr (GArray) lines = measure_lines (widget, cells, for_size);

      for (guint i = 0; i < lines->len; i++)
        {
          int gap = i > 0 ? LINE_SPACING : 0;

          *minimum += gap + g_array_index (lines, GtkRequestedSize, i).minimum_size;
          *natural += gap + g_array_index (lines, GtkRequestedSize, i).natural_size;
        }
      return;
    }

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    {
      int child_minimum = 0;
      int child_natural = 0;

      if (!gtk_widget_should_layout (child))
        continue;

      gtk_widget_measure (child, orientation, -1, &child_minimum, &child_natural, NULL, NULL);
      *minimum = MAX (*minimum, child_minimum);
      if (orientation == GTK_ORIENTATION_HORIZONTAL)
        *natural += child_natural + (*natural > 0 ? COLUMN_SPACING : 0);
      else
        *natural = MAX (*natural, child_natural);
    }
}

static void
ps_wrap_box_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  g_autoptr (GArray) cells = break_lines (widget, width);
  g_autoptr (GArray) lines = measure_lines (widget, cells, width);
  GtkRequestedSize *sizes = (GtkRequestedSize *) lines->data;
  int spare = height + LINE_SPACING;
  int y = 0;

  if (lines->len == 0)
    return;

  for (guint i = 0; i < lines->len; i++)
    spare -= sizes[i].minimum_size + LINE_SPACING;
  spare = gtk_distribute_natural_allocation (MAX (spare, 0), lines->len, sizes);
  for (guint i = 0; i < lines->len; i++)
    sizes[i].minimum_size += spare / (int) lines->len;

  for (guint i = 0; i < cells->len; i++)
    {
      const Cell *cell = &g_array_index (cells, Cell, i);

      if (i > 0 && cell->line != cell[-1].line)
        y += sizes[cell[-1].line].minimum_size + LINE_SPACING;

      gtk_widget_size_allocate (
          cell->child, &(GtkAllocation){ cell->x, y, cell->width, sizes[cell->line].minimum_size },
          -1);
    }
}

static void
ps_wrap_box_compute_expand (GtkWidget *widget, gboolean *hexpand, gboolean *vexpand)
{
  *hexpand = PS_WRAP_BOX (widget)->column_width > 0;
  *vexpand = FALSE;
}

static GtkSizeRequestMode
ps_wrap_box_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

void
ps_wrap_box_append (PsWrapBox *self, GtkWidget *child)
{
  gtk_widget_set_parent (child, GTK_WIDGET (self));
}

static void
ps_wrap_box_dispose (GObject *object)
{
  GtkWidget *child = NULL;

  while ((child = gtk_widget_get_first_child (GTK_WIDGET (object))) != NULL)
    gtk_widget_unparent (child);

  G_OBJECT_CLASS (ps_wrap_box_parent_class)->dispose (object);
}

static void
ps_wrap_box_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  PS_WRAP_BOX (object)->column_width = g_value_get_int (value);
}

static void
ps_wrap_box_class_init (PsWrapBoxClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ps_wrap_box_dispose;
  G_OBJECT_CLASS (klass)->set_property = ps_wrap_box_set_property;
  g_object_class_install_property (G_OBJECT_CLASS (klass), 1,
                                   g_param_spec_int ("column-width", NULL, NULL, 0, G_MAXINT, 0,
                                                     G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
  widget_class->measure = ps_wrap_box_measure;
  widget_class->compute_expand = ps_wrap_box_compute_expand;
  widget_class->size_allocate = ps_wrap_box_size_allocate;
  widget_class->get_request_mode = ps_wrap_box_get_request_mode;

  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
ps_wrap_box_init (PsWrapBox *self)
{
}
