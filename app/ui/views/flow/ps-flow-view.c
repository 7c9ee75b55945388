/* Plays a flow. The slider holds the frame and every control moves the slider. A flow is made off
 * the main thread, again whenever the selection or the run changes, and keeps its place by the
 * name of its scene. */

#include "config.h"

#include "app/ui/views/flow/ps-flow-view.h"

#include "app/charts/flow/ps-flow-chart.h"
#include "app/ui/session/ps-job.h"
#include "app/ui/views/ps-view-types.h"
#include "app/ui/widgets/ps-chart-view.h"
#include "app/words/ps-flow-words.h"

#include <glib/gi18n.h>

#define SCENE_KEY "flow-scene"
#define READING_S 2.6 /* for the first frame of a scene, whose caption is new */
#define TRAVEL_S 1.6  /* of that, the most for which anything moves */
#define FRAME_S 0.8   /* for each of the others, */
#define SCENE_S 12.0  /* unless they would take longer than this together */

G_DECLARE_FINAL_TYPE (PsFlowView, ps_flow_view, PS, FLOW_VIEW, PsView)

struct _PsFlowView
{
  PsView parent_instance;

  PsChartView *chart;
  GtkToggleButton *play;
  GtkRange *position;
  GtkDropDown *scenes;
  GtkWidget *simulate;
  GtkLabel *problem;

  PsJob *job;
  PsFlow *flow;          /* NULL while the picture is of an earlier plan */
  PsSelection selection; /* that the flow or the job follows */
  char *scene_name;      /* the place to keep */
  guint scene_frame;     /* within that scene; PS_NONE for its poster */
  gboolean is_seeking;
  guint tick;
  gint64 frame_start_us; /* 0 until the frame's first tick */
};

G_DEFINE_FINAL_TYPE (PsFlowView, ps_flow_view, PS_TYPE_VIEW)

typedef struct
{
  PsTiming *timing;
  PsSelection selection;
  PsRun *run;
} Request;

static guint
get_frame (PsFlowView *self)
{
  return (guint) (gtk_range_get_value (self->position) + 0.5);
}

/* Playing */

static double
get_duration_s (PsFlowView *self)
{
  const PsFlowScene *scene = ps_flow_get_scene_at (self->flow, get_frame (self));

  return get_frame (self) == scene->first_frame ? READING_S
                                                : MIN (FRAME_S, SCENE_S / scene->n_frames);
}

static void
set_phase (PsFlowView *self, double phase)
{
  PsChartArea *area = ps_chart_view_get_area (self->chart);
  PsChart *chart = ps_chart_area_get_chart (area);

  if (chart != NULL && ps_flow_chart_set_phase (chart, phase))
    ps_chart_area_redraw_marks (area);
}

static gboolean
on_tick (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  PsFlowView *self = PS_FLOW_VIEW (widget);
  gint64 now_us = gdk_frame_clock_get_frame_time (clock);
  gboolean is_playing = gtk_toggle_button_get_active (self->play);
  double phase = 1;

  if (self->frame_start_us == 0)
    self->frame_start_us = now_us;

  double elapsed_s = (double) (now_us - self->frame_start_us) / G_USEC_PER_SEC;

  if (self->flow != NULL && adw_get_enable_animations (widget))
    phase = elapsed_s / MIN (0.8 * get_duration_s (self), TRAVEL_S);
  set_phase (self, phase);

  if (is_playing && self->flow != NULL && elapsed_s >= get_duration_s (self))
    {
      if (get_frame (self) + 1 == self->flow->n_frames)
        gtk_toggle_button_set_active (self->play, FALSE);
      else
        gtk_widget_activate_action (widget, "flow.advance", NULL);
    }
  else if (!is_playing && phase >= 1)
    {
      self->tick = 0;
      return G_SOURCE_REMOVE;
    }

  return G_SOURCE_CONTINUE;
}

/* Runs the frame that is shown from its start. */
static void
animate (PsFlowView *self)
{
  self->frame_start_us = 0;
  if (adw_get_enable_animations (GTK_WIDGET (self)))
    set_phase (self, 0);
  if (self->tick == 0)
    self->tick = gtk_widget_add_tick_callback (GTK_WIDGET (self), on_tick, NULL, NULL);
}

static void
on_play_toggled (PsFlowView *self)
{
  gboolean is_playing = gtk_toggle_button_get_active (self->play);

  gtk_button_set_icon_name (GTK_BUTTON (self->play), is_playing ? "media-playback-pause-symbolic"
                                                                : "media-playback-start-symbolic");
  if (!is_playing || self->flow == NULL)
    return;

  if (get_frame (self) + 1 == self->flow->n_frames)
    gtk_range_set_value (self->position, 0);
  animate (self);
}

/* Showing */

static void
show_frame (PsFlowView *self)
{
  const PsFlowScene *scene = ps_flow_get_scene_at (self->flow, get_frame (self));

  self->frame_start_us = 1; /* long ago, so nothing moves */
  if (gtk_toggle_button_get_active (self->play))
    self->frame_start_us = 0;

  self->is_seeking = TRUE;
  gtk_drop_down_set_selected (self->scenes, scene - self->flow->scenes);
  self->is_seeking = FALSE;
  ps_chart_view_take_chart (self->chart, ps_flow_chart_new (self->flow, get_frame (self)));
}

static void
on_position_changed (PsFlowView *self)
{
  if (self->flow == NULL || self->is_seeking)
    return;

  const PsFlowScene *scene = ps_flow_get_scene_at (self->flow, get_frame (self));

  g_free (self->scene_name);
  self->scene_name = ps_flow_scene_dup_name (scene);
  self->scene_frame = get_frame (self) - scene->first_frame;
  show_frame (self);
}

static void
on_scene_chosen (PsFlowView *self)
{
  guint index = gtk_drop_down_get_selected (self->scenes);

  if (self->flow == NULL || self->is_seeking || index >= self->flow->n_scenes)
    return;

  gtk_range_set_value (self->position, self->flow->scenes[index].first_frame);
  animate (self);
}

static void
on_move (GtkWidget *widget, const char *action, GVariant *parameter)
{
  PsFlowView *self = PS_FLOW_VIEW (widget);

  if (self->flow == NULL)
    return;

  double frame = get_frame (self);
  const PsFlowScene *scene = ps_flow_get_scene_at (self->flow, get_frame (self));

  if (g_str_equal (action, "flow.next-scene"))
    frame = scene->first_frame + scene->n_frames;
  else if (g_str_equal (action, "flow.previous-scene"))
    frame = ps_flow_get_scene_at (self->flow, MAX (get_frame (self), 1) - 1)->first_frame;
  else
    frame += g_str_equal (action, "flow.back") ? -1 : 1;

  if (g_str_equal (action, "flow.back") || g_str_equal (action, "flow.step"))
    gtk_toggle_button_set_active (self->play, FALSE);
  gtk_range_set_value (self->position, frame);
  if (!g_str_equal (action, "flow.back"))
    animate (self);
}

static void
on_play (GtkWidget *widget, const char *action, GVariant *parameter)
{
  GtkToggleButton *play = PS_FLOW_VIEW (widget)->play;

  gtk_toggle_button_set_active (play, !gtk_toggle_button_get_active (play));
}

static void
on_simulate (PsFlowView *self)
{
  ps_session_start_run (ps_view_get_session (self));
}

static void
list_scenes (PsFlowView *self)
{
  const PsFlow *flow = self->flow;
  g_auto (GStrv) titles = g_new0 (char *, flow->n_scenes + 1);

  gtk_range_set_range (self->position, 0, flow->n_frames - 1);
  for (guint s = 0; s < flow->n_scenes; s++)
    titles[s] = ps_flow_scene_dup_title (flow, &flow->scenes[s]);
  ps_drop_down_set_choices (self->scenes, (const char *const *) titles);
}

/* Goes to the place that is kept, or else to where the pass starts. */
static void
restore_place (PsFlowView *self)
{
  const PsFlowScene *scene = ps_flow_find_scene (self->flow, self->scene_name);
  guint frame = ps_flow_find_scene (self->flow, "rest")->first_frame;

  if (scene != NULL)
    frame = self->scene_frame == PS_NONE
                ? ps_flow_scene_get_poster (scene)
                : scene->first_frame + MIN (self->scene_frame, scene->n_frames - 1);

  self->is_seeking = TRUE;
  list_scenes (self);
  gtk_range_set_value (self->position, frame);
  show_frame (self);
}

/* Making */

static void
request_free (gpointer data)
{
  Request *request = data;

  ps_timing_unref (request->timing);
  g_clear_pointer (&request->run, ps_run_unref);
  g_free (request);
}

static gpointer
make_flow (PsJob *job, gpointer input, GCancellable *cancellable, GError **error)
{
  const Request *request = input;

  return ps_flow_new (request->timing, &request->selection, request->run, cancellable, error);
}

static void
on_made (gpointer owner, gpointer flow, const GError *error)
{
  PsFlowView *self = owner;

  g_clear_pointer (&self->flow, ps_flow_unref);
  ps_label_show_text (self->problem, flow == NULL ? error->message : NULL);
  if (flow == NULL)
    {
      ps_chart_view_take_chart (self->chart, NULL);
      return;
    }

  self->flow = ps_flow_ref (flow);
  gtk_widget_set_can_target (GTK_WIDGET (ps_chart_view_get_area (self->chart)), TRUE);
  gtk_widget_set_can_focus (GTK_WIDGET (ps_chart_view_get_area (self->chart)), TRUE);
  restore_place (self);
}

static void
ps_flow_view_refresh (PsView *view, PsSession *session, PsViewChanges changes)
{
  static const PsJobClass job = { make_flow, on_made, NULL, request_free,
                                  (GDestroyNotify) ps_flow_unref };
  PsFlowView *self = PS_FLOW_VIEW (view);
  const PsRun *run = ps_session_get_run (session);
  PsSelection selection = *ps_session_get_selection (session);
  char *wanted = g_object_steal_data (G_OBJECT (session), SCENE_KEY);

  if (wanted != NULL)
    {
      g_free (self->scene_name);
      self->scene_name = wanted;
      self->scene_frame = PS_NONE;
      gtk_toggle_button_set_active (self->play, FALSE);
      if (self->flow != NULL)
        restore_place (self);
    }

  gtk_widget_set_visible (self->simulate, ps_session_get_run_state (session) == PS_RUN_STOPPED);
  selection.worker = selection.entry = PS_NONE;
  if ((changes & (PS_VIEW_SCOPE | PS_VIEW_RUN)) == 0
      && ps_selection_equal (&selection, &self->selection))
    return;

  Request request = { ps_timing_ref (ps_session_get_timing (session)), selection,
                      run != NULL ? ps_run_ref (run) : NULL };

  self->selection = selection;
  ps_job_start (&self->job, &job, g_memdup2 (&request, sizeof request), self);
}

static void
ps_flow_view_expire (PsView *view)
{
  PsFlowView *self = PS_FLOW_VIEW (view);

  ps_job_clear (&self->job);
  g_clear_pointer (&self->flow, ps_flow_unref);

  /* The old picture stays until the new one is made, but its items are of another plan. */
  if (self->chart != NULL && !gtk_widget_in_destruction (GTK_WIDGET (self)))
    {
      gtk_widget_set_can_target (GTK_WIDGET (ps_chart_view_get_area (self->chart)), FALSE);
      gtk_widget_set_can_focus (GTK_WIDGET (ps_chart_view_get_area (self->chart)), FALSE);
    }
}

/* The object */

static void
ps_flow_view_unmap (GtkWidget *widget)
{
  gtk_toggle_button_set_active (PS_FLOW_VIEW (widget)->play, FALSE);
  GTK_WIDGET_CLASS (ps_flow_view_parent_class)->unmap (widget);
}

static void
ps_flow_view_finalize (GObject *object)
{
  g_free (PS_FLOW_VIEW (object)->scene_name);
  G_OBJECT_CLASS (ps_flow_view_parent_class)->finalize (object);
}

static gboolean
on_key (GtkWidget *widget, GVariant *arguments, gpointer view)
{
  return gtk_widget_activate_action (view, g_variant_get_string (arguments, NULL), NULL);
}

static void
add_keys (PsFlowView *self, GtkWidget *widget)
{
  static const struct
  {
    guint key;
    const char *action;
  } keys[] = {
    { GDK_KEY_p, "flow.play" },
    { GDK_KEY_period, "flow.step" },
    { GDK_KEY_comma, "flow.back" },
    { GDK_KEY_Page_Down, "flow.next-scene" },
    { GDK_KEY_Page_Up, "flow.previous-scene" },
  };
  GtkEventController *controller = gtk_shortcut_controller_new ();

  gtk_event_controller_set_propagation_phase (controller, GTK_PHASE_CAPTURE);
  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    gtk_shortcut_controller_add_shortcut (
        GTK_SHORTCUT_CONTROLLER (controller),
        gtk_shortcut_new_with_arguments (gtk_keyval_trigger_new (keys[i].key, 0),
                                         gtk_callback_action_new (on_key, self, NULL), "s",
                                         keys[i].action));
  gtk_widget_add_controller (widget, controller);
}

static void
ps_flow_view_class_init (PsFlowViewClass *klass)
{
  static const char *const moves[] = { "flow.step", "flow.advance", "flow.back", "flow.next-scene",
                                       "flow.previous-scene" };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ps_flow_view_finalize;
  widget_class->unmap = ps_flow_view_unmap;
  PS_VIEW_CLASS (klass)->refresh = ps_flow_view_refresh;
  PS_VIEW_CLASS (klass)->expire = ps_flow_view_expire;

  for (gsize i = 0; i < G_N_ELEMENTS (moves); i++)
    gtk_widget_class_install_action (widget_class, moves[i], NULL, on_move);
  gtk_widget_class_install_action (widget_class, "flow.play", NULL, on_play);

  ps_view_class_set_template (klass, "flow/ps-flow-view");
  gtk_widget_class_bind_template_child (widget_class, PsFlowView, chart);
  gtk_widget_class_bind_template_child (widget_class, PsFlowView, play);
  gtk_widget_class_bind_template_child (widget_class, PsFlowView, position);
  gtk_widget_class_bind_template_child (widget_class, PsFlowView, scenes);
  gtk_widget_class_bind_template_child (widget_class, PsFlowView, simulate);
  gtk_widget_class_bind_template_child (widget_class, PsFlowView, problem);
  gtk_widget_class_bind_template_callback (widget_class, on_play_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_position_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_scene_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_simulate);
}

static void
ps_flow_view_init (PsFlowView *self)
{
  self->scene_name = g_strdup ("rest");
  gtk_widget_init_template (GTK_WIDGET (self));

  /* A maximised picture is outside the view, and needs the keys too. */
  add_keys (self, GTK_WIDGET (self));
  add_keys (self, GTK_WIDGET (ps_chart_view_get_area (self->chart)));
}

GtkWidget *
ps_flow_view_new (PsSession *session)
{
  GtkWidget *view = ps_view_new (ps_flow_view_get_type (), session);

  g_signal_connect_object (session, "view-requested", G_CALLBACK (ps_view_controls_changed), view,
                           G_CONNECT_SWAPPED);
  return view;
}

void
ps_flow_view_open_at (PsSession *session, const char *scene)
{
  g_object_set_data_full (G_OBJECT (session), SCENE_KEY, g_strdup (scene), g_free);
  ps_session_request_view (session, "flow");
}
