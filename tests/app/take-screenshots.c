/* take-screenshots DIRECTORY [NAME...]: the manual's pictures of the real window. Run it through
 * build-aux/screenshots. */

#include "tests/app/ps-test-views.h"
#include "tests/app/ps-test-window.h"

#include "tests/support/ps-test-onnx.h"

#define STEM "--preset resnet50-stem"

static void
select_output (PsWindow *window)
{
  PsSession *session = ps_window_get_session (window);
  PsSelection selection = *ps_session_get_selection (session);

  ps_selection_select_element (&selection, ps_session_get_plan (session), PS_TENSOR_OUTPUT,
                               &(PsElement){ .field = { 20, 30 } });
  ps_session_set_selection (session, &selection);
  ps_session_request_view (session, "inspector");
}

static void
show_exchange (PsWindow *window)
{
  ps_test_show_view (window, "flow");
  ps_test_press (window, "flow-next-scene");
  ps_test_press (window, "flow-next-scene");
}

static void
go_backward (PsWindow *window)
{
  ps_test_window_activate (window, "win.pass::bwd");
}

static void
compare_channels (PsWindow *window)
{
  ps_session_set_baseline (ps_window_get_session (window),
                           ps_session_get_timing (ps_window_get_session (window)));
  ps_test_window_type (window, "numChannels", "96");
}

static void
enter_bad_kernel (PsWindow *window)
{
  ps_test_window_type (window, "kernelShape[1]", "300");
}

static void
open_model (PsWindow *window)
{
  g_autoptr (GBytes) model = ps_test_onnx_model (
      "input image 10 batch,3,224,224 ; weights w1 64,3,7,7 ; weights w2 192,64,1,1 ; weights w3 "
      "480,192,1,1 ; "
      "c1 = Conv image,w1 strides=[2,2] pads=[3,3,3,3] ; "
      "pool1 = MaxPool c1 kernel_shape=[3,3] strides=[2,2] ceil_mode=1 ; c2 = Conv pool1,w2 ; "
      "pool2 = MaxPool c2 kernel_shape=[3,3] strides=[2,2] ceil_mode=1 ; "
      "branch = MaxPool pool2 kernel_shape=[3,3] pads=[1,1,1,1] ; c3 = Conv branch,w3 ; "
      "pool3 = MaxPool c3 kernel_shape=[3,3] strides=[2,2] ceil_mode=1 ; "
      "aux = AveragePool pool3 kernel_shape=[5,5] strides=[3,3] ; norm = LpPool aux "
      "kernel_shape=[2,2] ; "
      "head = GlobalAveragePool pool3 ; output head ;");
  g_autofree char *path = ps_test_write_file ("model.onnx", NULL);

  g_assert_true (g_file_set_contents (path, g_bytes_get_data (model, NULL),
                                      (gssize) g_bytes_get_size (model), NULL));
  ps_test_window_open (window, path);
}

static const struct
{
  const char *name;
  const char *source;
  const char *view;
  void (*prepare) (PsWindow *window); /* may be NULL */
  gboolean dark;
} scenes[] = {
  { "window", STEM, "tiles" },
  { "invalid-edit", STEM, "tiles", enter_bad_kernel },
  { "recipe",
    "--field 20x20 --channels 512 --kernel-size 13 --padding 6 --recipe 'pool 1x13 pad 0x6; pool "
    "13x1 pad 6x0'",
    "lowering" },
  { "inspector", STEM, "tiles", select_output, TRUE },
  { "lowering", "--field 112x112 --channels 64 --kernel-size 2 --stride 2", "lowering" },
  { "program", STEM, "program" },
  { "flow", STEM, "flow", show_exchange },
  { "cycles", STEM, "cycles", go_backward },
  { "search", "--field 147x147 --channels 64 --kernel-size 3 --stride 2 --fwd-chans-per-group 8",
    "search" },
  { "verify",
    "--field 8x8 --channels 4 --kernel-size 3 --stride 2 --pooling-type avg --tiles-per-ipu 8",
    "verify" },
  { "faster", "--field 20x20 --channels 512 --kernel-size 13 --padding 6", "faster" },
  { "compare", STEM, "compare", compare_channels },
  { "sweep", STEM, "sweep" },
  { "layers", STEM, "layers", open_model },
};

static void
save_picture (PsWindow *window, const char *path)
{
  g_autoptr (GdkPaintable) paintable = gtk_widget_paintable_new (GTK_WIDGET (window));
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  const graphene_rect_t bounds =
      GRAPHENE_RECT_INIT (0, 0, gdk_paintable_get_intrinsic_width (paintable),
                          gdk_paintable_get_intrinsic_height (paintable));

  gdk_paintable_snapshot (paintable, snapshot, bounds.size.width, bounds.size.height);

  g_autoptr (GskRenderNode) node = gtk_snapshot_free_to_node (snapshot);
  g_autoptr (GdkTexture) texture =
      gsk_renderer_render_texture (gtk_native_get_renderer (GTK_NATIVE (window)), node, &bounds);

  g_assert_true (gdk_texture_save_to_png (texture, path));
}

static void
raise_flag (gpointer flag)
{
  *(gboolean *) flag = TRUE;
}

/* Some views start their work only when the user has paused. */
static void
pause_and_settle (PsWindow *window)
{
  gboolean paused = FALSE;

  ps_test_window_wait_for_run (window);
  ps_session_set_searches_unasked (ps_window_get_session (window), TRUE);
  g_timeout_add_once (800, raise_flag, &paused);
  while (!paused)
    g_main_context_iteration (NULL, TRUE);
  ps_test_window_settle (window);
  ps_test_window_wait_for_frame (window);
}

int
main (int argc, char **argv)
{
  ps_test_window_init (&argc, &argv);
  g_assert_cmpint (argc, >=, 2);
  g_object_set (gtk_settings_get_default (), "gtk-font-name", "Cantarell 11",
                "gtk-decoration-layout", ":close", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (scenes); i++)
    {
      if (argc > 2 && !g_strv_contains ((const char *const *) argv + 2, scenes[i].name))
        continue;

      g_autofree char *path = g_strdup_printf ("%s/%s.png", argv[1], scenes[i].name);

      adw_style_manager_set_color_scheme (adw_style_manager_get_default (),
                                          scenes[i].dark ? ADW_COLOR_SCHEME_FORCE_DARK
                                                         : ADW_COLOR_SCHEME_FORCE_LIGHT);

      PsWindow *window = ps_test_window_new ();

      /* The frame that stands in for a shadow where nothing composites. */
      gtk_widget_remove_css_class (GTK_WIDGET (window), "solid-csd");
      ps_test_window_open (window, scenes[i].source);
      if (scenes[i].prepare != NULL)
        scenes[i].prepare (window);
      ps_session_request_view (ps_window_get_session (window), scenes[i].view);
      pause_and_settle (window);
      save_picture (window, path);
      ps_test_window_close (window);
    }
  return 0;
}
