#include "app/ui/lessons/ps-slide.h"

#include "app/lessons/ps-lesson-places.h"
#include "app/report/ps-lesson-picture.h"
#include "app/ui/editor/ps-field-row.h"
#include "app/ui/session/ps-job.h"
#include "app/ui/widgets/ps-chart-area.h"
#include "app/ui/widgets/ps-ui.h"
#include "sim/analysis/ps-trials.h"

struct _PsSlide
{
  PsView parent_instance;

  PsLessonAttempt *attempt;
  PsJob *job;
  const PsTiming *drawn; /* what the picture is of; only ever compared */

  PsChartArea *area;
  GtkBox *controls;
};

G_DEFINE_FINAL_TYPE (PsSlide, ps_slide, PS_TYPE_VIEW)

typedef struct
{
  PsLessonAttempt *attempt;
  PsScene scene;
} Order;

static void
free_order (gpointer data)
{
  Order *order = data;

  ps_lesson_attempt_unref (order->attempt);
  ps_scene_release (&order->scene);
  g_free (order);
}

/* "Show Where It Fails" selects an element, which most pictures cannot mark. */
static gboolean
points_at_flaw (const Order *order)
{
  return order->attempt->step->kind == PS_TASK_WRITE && order->scene.selection.has_element
         && ps_scene_get_figure (&order->scene, "is-right") == 0;
}

/* A change may take away what the step pictures, as when no padding is left. */
static gpointer
draw (PsJob *job, gpointer input, GCancellable *cancellable, GError **error)
{
  const Order *order = input;
  PsLessonStep step = *order->attempt->step;

  if (points_at_flaw (order))
    step.picture = "values";

  PsChart *chart = ps_lesson_picture_new (&step, &order->scene, cancellable, NULL);

  step.picture = "lowering";

  return chart != NULL ? chart : ps_lesson_picture_new (&step, &order->scene, cancellable, error);
}

static void
on_drawn (gpointer owner, gpointer chart, const GError *error)
{
  PsSlide *self = owner;
  PsSession *session = ps_view_get_session (self);

  self->drawn = ps_session_get_timing (session);
  ps_chart_area_set_chart (self->area, chart);
  ps_chart_area_reset_zoom (self->area);
  ps_chart_area_set_selection (self->area, ps_session_get_selection (session));
}

static void
ps_slide_refresh (PsView *view, PsSession *session, PsViewChanges changes)
{
  static const PsJobClass drawing = { draw, on_drawn, NULL, free_order,
                                      (GDestroyNotify) ps_chart_unref };
  PsSlide *self = PS_SLIDE (view);

  if (self->attempt == NULL || changes == PS_VIEW_PROGRESS)
    return;

  const PsScene live = { ps_session_get_timing (session), ps_session_get_run (session),
                         *ps_session_get_selection (session) };

  /* The picture would show other numbers than the text, until the step's own data has run. */
  if (self->attempt->start.scene.run != NULL && live.run == NULL)
    {
      if (ps_session_get_run_state (session) == PS_RUN_WAITING && !ps_session_is_busy (session))
        ps_session_start_run (session);
      return;
    }

  const Order order = { ps_lesson_attempt_ref (self->attempt), ps_scene_acquire (&live) };

  ps_job_start (&self->job, &drawing, g_memdup2 (&order, sizeof order), self);
}

static void
ps_slide_expire (PsView *view)
{
  PS_SLIDE (view)->drawn = NULL;
  ps_job_clear (&PS_SLIDE (view)->job);
}

static void
on_activated (PsSlide *self, PsChartItem item)
{
  PsSession *session = ps_view_get_session (self);
  PsChart *chart = ps_chart_area_get_chart (self->area);
  const PsChartTarget target = ps_chart_get_target (chart, item);
  const PsStage *stage = ps_session_get_stage (session);
  PsSelection selection = *ps_session_get_selection (session);

  if (self->drawn != ps_session_get_timing (session))
    return;

  if (ps_chart_select (chart, item, &selection))
    ps_session_set_selection (session, &selection);
  else if (target.kind == PS_CHART_TARGET_PARTITION && stage != NULL
           && g_strv_contains ((const char *const *) self->attempt->step->free, "pin"))
    {
      const PsProblem pinned =
          ps_problem_with_pin (ps_session_get_plan (session), stage, &target.partition);

      ps_session_set_problem (session, &pinned);
    }
}

static void
add_control (PsSlide *self, const char *key)
{
  g_autofree char *name = g_strconcat ("slide-", key, NULL);
  PsFieldRow *row = g_object_new (PS_TYPE_FIELD_ROW, "key", key, NULL);

  gtk_widget_set_name (GTK_WIDGET (row), name);
  ps_field_row_bind (row, ps_view_get_session (self));
  gtk_box_append (self->controls, GTK_WIDGET (row));
}

/* These charts take their size from the font, and would leave most of the slide empty. */
static void
enlarge (PsSlide *self, const PsLessonStep *step)
{
  PsPictureName name = { 0 };

  ps_picture_name_parse (step->picture, &name, NULL);
  ps_ui_set_class (self->area, "very-large", name.kind == PS_PICTURE_RULE);
  ps_ui_set_class (self->area, "large",
                   name.kind == PS_PICTURE_GAP || name.kind == PS_PICTURE_TIMELINE
                       || name.kind == PS_PICTURE_FASTER);
}

void
ps_slide_set_attempt (PsSlide *self, const PsLessonAttempt *attempt)
{
  if (attempt == self->attempt)
    return;

  ps_slide_expire (PS_VIEW (self));
  ps_chart_area_set_chart (self->area, NULL);
  ps_ui_clear_box (self->controls);
  g_clear_pointer (&self->attempt, ps_lesson_attempt_unref);
  if (attempt == NULL)
    return;

  self->attempt = ps_lesson_attempt_ref (attempt);
  enlarge (self, attempt->step);
  for (guint i = 0; attempt->step->free[i] != NULL; i++)
    if (ps_field_parse (attempt->step->free[i], &(PsField){ 0 }, NULL))
      add_control (self, attempt->step->free[i]);
  ps_view_invalidate (self, PS_VIEW_CONTROLS);
}

static void
ps_slide_finalize (GObject *object)
{
  g_clear_pointer (&PS_SLIDE (object)->attempt, ps_lesson_attempt_unref);

  G_OBJECT_CLASS (ps_slide_parent_class)->finalize (object);
}

static void
ps_slide_class_init (PsSlideClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ps_slide_finalize;
  PS_VIEW_CLASS (klass)->refresh = ps_slide_refresh;
  PS_VIEW_CLASS (klass)->expire = ps_slide_expire;
}

static void
ps_slide_init (PsSlide *self)
{
  self->area = g_object_new (PS_TYPE_CHART_AREA, "name", "slide-picture", "vexpand", TRUE, NULL);
  self->controls = g_object_new (GTK_TYPE_BOX, "halign", GTK_ALIGN_CENTER, "spacing", 36, NULL);
  g_signal_connect_swapped (self->area, "activated", G_CALLBACK (on_activated), self);
  gtk_widget_set_name (GTK_WIDGET (self), "slide");
  gtk_widget_add_css_class (GTK_WIDGET (self->controls), "slide-controls");
  gtk_box_append (GTK_BOX (self),
                  g_object_new (GTK_TYPE_SCROLLED_WINDOW, "name", "slide-frame",
                                "hscrollbar-policy", GTK_POLICY_NEVER, "child", self->area, NULL));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->controls));
}
