#include "app/ui/views/program/ps-program-panes.h"

#define N_PANES 3
#define GAP 6

struct _PsProgramPanes
{
  GtkWidget parent_instance;
};

G_DEFINE_FINAL_TYPE (PsProgramPanes, ps_program_panes, GTK_TYPE_WIDGET)

/* Each pane as percentages of the whole. The first layout that is narrow enough is taken. */
static const struct
{
  int min_width;
  GdkRectangle panes[N_PANES];
} layouts[] = {
  { 1600, { { 0, 0, 38, 100 }, { 38, 0, 36, 100 }, { 74, 0, 26, 100 } } },
  { 960, { { 0, 0, 52, 100 }, { 52, 0, 48, 60 }, { 52, 60, 48, 40 } } },
  { 620, { { 0, 0, 100, 55 }, { 0, 55, 55, 45 }, { 55, 55, 45, 45 } } },
  { 0, { { 0, 0, 100, 42 }, { 0, 42, 100, 33 }, { 0, 75, 100, 25 } } },
};

/* Enough for every pane in the narrowest layout, which stacks them. */
static void
ps_program_panes_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                          int *natural, int *minimum_baseline, int *natural_baseline)
{
  const GdkRectangle *pane = layouts[G_N_ELEMENTS (layouts) - 1].panes;

  *minimum = 0;
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child), pane++)
    {
      const int share = orientation == GTK_ORIENTATION_HORIZONTAL ? pane->width : pane->height;
      int size;

      gtk_widget_measure (child, orientation, -1, &size, NULL, NULL, NULL);
      *minimum = MAX (*minimum, (size + GAP + 1) * 100 / share);
    }
  *natural = *minimum;
}

static void
ps_program_panes_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  guint layout = 0;

  while (width < layouts[layout].min_width)
    layout++;

  const GdkRectangle *pane = layouts[layout].panes;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child), pane++)
    {
      GtkAllocation place = { pane->x * (width + GAP) / 100, pane->y * (height + GAP) / 100 };

      place.width = (pane->x + pane->width) * (width + GAP) / 100 - GAP - place.x;
      place.height = (pane->y + pane->height) * (height + GAP) / 100 - GAP - place.y;
      gtk_widget_size_allocate (child, &place, -1);
    }
}

static void
ps_program_panes_dispose (GObject *object)
{
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (GTK_WIDGET (object))) != NULL)
    gtk_widget_unparent (child);

  G_OBJECT_CLASS (ps_program_panes_parent_class)->dispose (object);
}

static void
ps_program_panes_class_init (PsProgramPanesClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ps_program_panes_dispose;
  GTK_WIDGET_CLASS (klass)->measure = ps_program_panes_measure;
  GTK_WIDGET_CLASS (klass)->size_allocate = ps_program_panes_size_allocate;
}

static void
ps_program_panes_init (PsProgramPanes *self)
{
}
