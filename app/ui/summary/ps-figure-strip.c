/* Takes ranked figures, and lays out as many as fit at their natural widths. */

#include "config.h"

#include "app/ui/summary/ps-figure-strip.h"

typedef struct
{
  GtkWidget *widget;
  guint rank;
  int width; /* as last allocated */
} Item;

struct _PsFigureStrip
{
  GtkWidget parent_instance;

  GArray *items; /* of Item, in the order shown */
};

G_DEFINE_FINAL_TYPE (PsFigureStrip, ps_figure_strip, GTK_TYPE_WIDGET)

static void
ps_figure_strip_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                         int *natural, int *minimum_baseline, int *natural_baseline)
{
  *minimum = *natural = 0;
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    {
      int size;

      gtk_widget_measure (child, orientation, -1, NULL, &size, NULL, NULL);
      *minimum = MAX (*minimum, size);
      *natural = orientation == GTK_ORIENTATION_HORIZONTAL ? *natural + size : *minimum;
    }
}

/* The width of the figures of `rank` and above. */
static int
measure_from_rank (PsFigureStrip *self, guint rank, int *n_figures)
{
  int width = 0;

  *n_figures = 0;
  for (guint i = 0; i < self->items->len; i++)
    {
      const Item *item = &g_array_index (self->items, Item, i);

      if (item->rank >= rank)
        {
          width += item->width;
          (*n_figures)++;
        }
    }

  return width;
}

static void
ps_figure_strip_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  PsFigureStrip *self = PS_FIGURE_STRIP (widget);
  const gboolean is_rtl = gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL;
  guint lowest_rank = 0;
  int n_shown;
  int spare;
  int x = 0;

  for (guint i = 0; i < self->items->len; i++)
    {
      Item *item = &g_array_index (self->items, Item, i);

      gtk_widget_measure (item->widget, GTK_ORIENTATION_HORIZONTAL, -1, NULL, &item->width, NULL,
                          NULL);
    }

  while ((spare = width - measure_from_rank (self, lowest_rank, &n_shown)) < 0 && n_shown > 0)
    lowest_rank++;

  for (guint i = 0; i < self->items->len; i++)
    {
      const Item *item = &g_array_index (self->items, Item, i);
      const int share = item->width + spare / MAX (n_shown, 1);

      gtk_widget_set_child_visible (item->widget, item->rank >= lowest_rank);
      if (item->rank < lowest_rank)
        continue;

      gtk_widget_size_allocate (
          item->widget, &(GtkAllocation){ is_rtl ? width - x - share : x, 0, share, height }, -1);
      x += share;
    }
}

static void
ps_figure_strip_dispose (GObject *object)
{
  for (GtkWidget *child; (child = gtk_widget_get_first_child (GTK_WIDGET (object))) != NULL;)
    gtk_widget_unparent (child);
  g_clear_pointer (&PS_FIGURE_STRIP (object)->items, g_array_unref);

  G_OBJECT_CLASS (ps_figure_strip_parent_class)->dispose (object);
}

static void
ps_figure_strip_class_init (PsFigureStripClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ps_figure_strip_dispose;
  GTK_WIDGET_CLASS (klass)->measure = ps_figure_strip_measure;
  GTK_WIDGET_CLASS (klass)->size_allocate = ps_figure_strip_size_allocate;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
ps_figure_strip_init (PsFigureStrip *self)
{
  self->items = g_array_new (FALSE, FALSE, sizeof (Item));
}

void
ps_figure_strip_append (PsFigureStrip *self, GtkWidget *figure, guint rank)
{
  const Item item = { figure, rank, 0 };

  g_array_append_val (self->items, item);
  gtk_widget_set_parent (figure, GTK_WIDGET (self));
}
