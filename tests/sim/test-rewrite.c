/* Whole models, rewritten and then read again. */

#include "engine/formats/source/ps-source.h"
#include "engine/ps-error.h"
#include "engine/recipe/ps-recipe-text.h"
#include "sim/rewrite/ps-rewrite.h"
#include "tests/support/ps-test-errors.h"
#include "tests/support/ps-test-onnx.h"

#include <glib/gstdio.h>

/* YOLO's block, with its largest pool first. */
#define PYRAMID                                                                                    \
  "a = MaxPool x kernel_shape=[13,13] pads=[6,6,6,6] ;"                                            \
  " b = MaxPool x kernel_shape=[9,9] pads=[4,4,4,4] ;"                                             \
  " c = MaxPool x kernel_shape=[5,5] pads=[2,2,2,2] ;"

static char *input_path;

/* On a small target, which keeps the search short. */
static PsLayers *
load (GBytes *model)
{
  g_autoptr (GError) error = NULL;
  PsLayers *layers = ps_source_load_bytes (model, NULL, NULL, &error);

  g_assert_no_error (error);
  for (guint i = 0; i < layers->layers->len; i++)
    ps_layers_get (layers, i)->problem.target.tiles_per_ipu = 16;

  return layers;
}

static PsLayers *
save_and_load (const char *statements)
{
  g_autoptr (GBytes) model = ps_test_onnx_model (statements);
  const char *path = input_path;

  g_file_set_contents (path, g_bytes_get_data (model, NULL), (gssize) g_bytes_get_size (model),
                       NULL);

  return load (model);
}

static PsRewrite *
try_to_rewrite (const PsLayers *layers, PsPhase phase, GCancellable *cancellable, GError **error)
{
  const char *path = input_path;
  const PsRewriteRequest request = {
    path, "faster.onnx", layers, { 0, layers->layers->len }, phase
  };

  return ps_rewrite_new (&request, cancellable, error);
}

static PsRewrite *
rewrite_model (const char *statements, PsPhase phase)
{
  g_autoptr (PsLayers) layers = save_and_load (statements);
  g_autoptr (GError) error = NULL;
  PsRewrite *rewrite = try_to_rewrite (layers, phase, NULL, &error);

  g_assert_no_error (error);

  return rewrite;
}

static void
assert_new_model_agrees (PsRewrite *rewrite)
{
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  double listed = 0;

  g_assert_true (ps_rewrite_write (stream, rewrite, NULL, NULL));
  g_output_stream_close (stream, NULL, NULL);

  g_autoptr (GBytes) model =
      g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (stream));
  g_autoptr (PsLayers) layers = load (model);

  for (guint i = 0; i < layers->layers->len; i++)
    {
      g_autoptr (PsTiming) timing = ps_timing_new_for_problem (&ps_layers_get (layers, i)->problem,
                                                               rewrite->phase, NULL, NULL);

      listed += (double) timing->cycles;
    }

  g_assert_cmpfloat_with_epsilon (listed / (double) rewrite->cycles_after, 1, 0.15);
}

static void
test_inference_shares_work (void)
{
  g_autoptr (PsRewrite) rewrite = rewrite_model ("input x 1 1,16,20,20 ; " PYRAMID, PS_PHASE_FWD);
  const PsLayerRewrite *items = rewrite->items;

  g_assert_true (items[0].n_shared_steps > 0 && items[0].source == 1);
  g_assert_true (items[1].n_shared_steps > 0 && items[1].source == 2);
  g_assert_cmpuint (rewrite->cycles_before, >, 5 * rewrite->cycles_after);
  assert_new_model_agrees (rewrite);
}

static void
test_training_shares_nothing (void)
{
  g_autoptr (PsRewrite) rewrite = rewrite_model ("input x 1 1,16,20,20 ; " PYRAMID, PS_PHASE_ALL);

  for (guint i = 0; i < 3; i++)
    g_assert_cmpuint (rewrite->items[i].n_shared_steps, ==, 0);

  g_assert_true (rewrite->could_share);
  g_assert_cmpuint (rewrite->cycles_before, >, 2 * rewrite->cycles_after);
  assert_new_model_agrees (rewrite);
}

/* Read again, its second pool is assumed to get a worse layout than the first really leaves. */
static void
test_one_channel_still_gains (void)
{
  g_autoptr (PsRewrite) rewrite = rewrite_model (
      "input x 1 1,1,64,64 ; y = MaxPool x kernel_shape=[15,15] pads=[7,7,7,7] ;", PS_PHASE_FWD);

  g_assert_cmpuint (rewrite->cycles_before, >, 2 * rewrite->cycles_after);
  assert_new_model_agrees (rewrite);
}

/* Whichever figure is claimed, the recipe's own is kept, and is never the higher one. */
static void
test_a_recipe_keeps_its_own_cycles (void)
{
  g_autoptr (PsRewrite) rewrite = rewrite_model (
      "input x 1 1,1,20,20 ; y = MaxPool x kernel_shape=[7,7] pads=[3,3,3,3] ;", PS_PHASE_FWD);
  const PsLayerRewrite *item = &rewrite->items[0];
  PsProblem problem = ps_layers_get (rewrite->layers, 0)->problem;

  problem.recipe = *item->recipe;

  g_autoptr (PsTiming) timing = ps_timing_new_for_problem (&problem, PS_PHASE_FWD, NULL, NULL);

  g_assert_cmpuint (item->recipe_cycles, ==, timing->cycles);
  g_assert_cmpuint (item->recipe_cycles, <=, item->cycles_after);
}

static void
test_only_sound_shares_are_made (void)
{
  /* An average of overlapping averages weighs the middle more. */
  g_autoptr (PsRewrite) rewrite =
      rewrite_model ("input x 1 1,16,24 ; a = AveragePool x kernel_shape=[4] ; b = AveragePool x "
                     "kernel_shape=[8] ;"
                     " same = AveragePool x kernel_shape=[8] ;",
                     PS_PHASE_FWD);

  g_assert_cmpuint (rewrite->items[1].n_shared_steps, ==, 0);
  g_assert_cmpuint (rewrite->items[2].source, ==, 1);
  g_assert_cmpuint (rewrite->items[2].cycles_after, ==, 0);
  assert_new_model_agrees (rewrite);
}

static void
test_kept_layers_say_why (void)
{
  g_autoptr (PsRewrite) rewrite =
      rewrite_model ("input x 1 1,16,20,20 ; a,i = MaxPool x kernel_shape=[9,9] ; u = Mystery x ; "
                     "b = GlobalMaxPool u ;"
                     " c = MaxPool x kernel_shape=[1,1] ;",
                     PS_PHASE_FWD);

  ps_assert_contains (ps_message_get_text (rewrite->items[0].obstacle), "indices");
  ps_assert_contains (ps_message_get_text (rewrite->items[1].obstacle), "Mystery");
  ps_assert_contains (ps_message_get_text (rewrite->items[2].obstacle), "removes");
  g_assert_cmpuint (rewrite->n_replaced, ==, 0);
  g_assert_cmpuint (rewrite->cycles_after, ==, rewrite->items[0].cycles_before);
}

static void
test_a_given_recipe_is_proved (void)
{
  static const char *const recipes[] = { "pool 1x13 pad 0x6; pool 13x1 pad 6x0", "pool 3x3 pad 1",
                                         "pool 1x5 pad 0x2; pool 5x1 pad 2x0 local" };
  g_autoptr (PsLayers) layers = save_and_load ("input x 1 1,16,20,20 ; " PYRAMID);

  for (guint i = 0; i < G_N_ELEMENTS (recipes); i++)
    g_assert_true (
        ps_recipe_parse (recipes[i], 2, &ps_layers_get (layers, i)->problem.recipe, NULL, NULL));

  g_autoptr (PsRewrite) rewrite = try_to_rewrite (layers, PS_PHASE_ALL, NULL, NULL);

  g_assert_true (
      ps_recipe_equal (rewrite->items[0].recipe, &ps_layers_get (layers, 0)->problem.recipe));
  ps_assert_contains (ps_message_get_text (rewrite->items[1].obstacle), "does not compute");
  ps_assert_contains (ps_message_get_text (rewrite->items[2].obstacle), "cannot be written");
}

static void
test_cancellation (void)
{
  g_autoptr (PsLayers) layers = save_and_load ("input x 1 1,16,20,20 ; " PYRAMID);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_null (try_to_rewrite (layers, PS_PHASE_FWD, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_assert_true (g_close (g_file_open_tmp ("model-XXXXXX.onnx", &input_path, NULL), NULL));

  g_test_add_func ("/rewrite/inference-shares-work", test_inference_shares_work);
  g_test_add_func ("/rewrite/training-shares-nothing", test_training_shares_nothing);
  g_test_add_func ("/rewrite/one-channel-still-gains", test_one_channel_still_gains);
  g_test_add_func ("/rewrite/a-recipe-keeps-its-own-cycles", test_a_recipe_keeps_its_own_cycles);
  g_test_add_func ("/rewrite/only-sound-shares-are-made", test_only_sound_shares_are_made);
  g_test_add_func ("/rewrite/kept-layers-say-why", test_kept_layers_say_why);
  g_test_add_func ("/rewrite/a-given-recipe-is-proved", test_a_given_recipe_is_proved);
  g_test_add_func ("/rewrite/cancellation", test_cancellation);

  const int status = g_test_run ();

  g_unlink (input_path);
  g_free (input_path);

  return status;
}
