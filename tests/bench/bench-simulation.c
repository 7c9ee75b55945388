/* The forward simulation of real layers, against oneDNN's pooling where that is installed, and half
 * against float. One thread on each side; a figure is the thread's processor time, at its least. */

#include "tests/bench/ps-bench.h"
#include "tests/support/ps-test-runs.h"

#include <math.h>

#ifdef PS_HAVE_DNNL
#include <dnnl.h>
#endif

#define N_REPEATS 21

typedef struct
{
  const char *name;
  PsPoolType type;
  guint batch;
  guint channels;
  guint size;
  guint kernel;
  guint stride;
  guint padding;
  guint chans_per_group;
  PsArch arch;
} Layer;

static const Layer layers[] = {
  { "inception pool1", PS_POOL_MAX, 1, 64, 147, 3, 2, 0, 8, PS_ARCH_IPU2 },
  { "inception pool2", PS_POOL_MAX, 1, 192, 71, 3, 2, 0, 8, PS_ARCH_IPU2 },
  { "inception i1", PS_POOL_MAX, 1, 192, 35, 3, 1, 1, 8, PS_ARCH_IPU2 },
  { "inception i2", PS_POOL_MAX, 1, 256, 35, 3, 1, 1, 8, PS_ARCH_IPU2 },
  { "inception i3", PS_POOL_MAX, 1, 288, 35, 3, 1, 1, 8, PS_ARCH_IPU2 },
  { "inception i4", PS_POOL_MAX, 1, 288, 35, 3, 2, 0, 8, PS_ARCH_IPU2 },
  { "inception i5", PS_POOL_MAX, 1, 768, 17, 3, 1, 1, 8, PS_ARCH_IPU2 },
  { "inception i6", PS_POOL_MAX, 1, 768, 17, 3, 2, 0, 8, PS_ARCH_IPU2 },
  { "inception i9", PS_POOL_MAX, 1, 1280, 8, 3, 1, 1, 1, PS_ARCH_IPU2 },
  { "inception i10", PS_POOL_MAX, 1, 2048, 8, 3, 1, 1, 8, PS_ARCH_IPU2 },
  { "inception pool1", PS_POOL_MAX, 1, 64, 147, 3, 2, 0, 8, PS_ARCH_IPU1 },
  { "inception pool2", PS_POOL_MAX, 1, 192, 71, 3, 2, 0, 8, PS_ARCH_IPU1 },
  { "inception i1", PS_POOL_MAX, 1, 192, 35, 3, 1, 1, 8, PS_ARCH_IPU1 },
  { "inception i2", PS_POOL_MAX, 1, 256, 35, 3, 1, 1, 8, PS_ARCH_IPU1 },
  { "inception i3", PS_POOL_MAX, 1, 288, 35, 3, 1, 1, 8, PS_ARCH_IPU1 },
  { "inception i4", PS_POOL_MAX, 1, 288, 35, 3, 2, 0, 8, PS_ARCH_IPU1 },
  { "inception i5", PS_POOL_MAX, 1, 768, 17, 3, 1, 1, 8, PS_ARCH_IPU1 },
  { "inception i6", PS_POOL_MAX, 1, 768, 17, 3, 2, 0, 8, PS_ARCH_IPU1 },
  { "inception i9", PS_POOL_MAX, 1, 1280, 8, 3, 1, 1, 1, PS_ARCH_IPU1 },
  { "inception i10", PS_POOL_MAX, 1, 2048, 8, 3, 1, 1, 8, PS_ARCH_IPU1 },
  { "resnet50 stem batch 1", PS_POOL_MAX, 1, 64, 112, 3, 2, 1, 16, PS_ARCH_IPU2 },
  { "resnet50 stem batch 4", PS_POOL_MAX, 4, 64, 112, 3, 2, 1, 16, PS_ARCH_IPU2 },
  { "resnet50 stem batch 16", PS_POOL_MAX, 16, 64, 112, 3, 2, 1, 16, PS_ARCH_IPU2 },
  { "resnet50 stem batch 1", PS_POOL_MAX, 1, 64, 112, 3, 2, 1, 16, PS_ARCH_IPU1 },
  { "resnet50 global avg", PS_POOL_AVG, 1, 2048, 7, 7, 1, 0, 16, PS_ARCH_IPU2 },
  { "vgg16 pool1", PS_POOL_MAX, 1, 64, 224, 2, 2, 0, 16, PS_ARCH_IPU2 },
  { "vgg16 pool2", PS_POOL_MAX, 1, 128, 112, 2, 2, 0, 16, PS_ARCH_IPU2 },
  { "vgg16 pool3", PS_POOL_MAX, 1, 256, 56, 2, 2, 0, 16, PS_ARCH_IPU2 },
  { "vgg16 pool4", PS_POOL_MAX, 1, 512, 28, 2, 2, 0, 16, PS_ARCH_IPU2 },
  { "vgg16 pool5", PS_POOL_MAX, 1, 512, 14, 2, 2, 0, 16, PS_ARCH_IPU2 },
  { "alexnet pool1", PS_POOL_MAX, 1, 96, 55, 3, 2, 0, 16, PS_ARCH_IPU2 },
  { "alexnet pool2", PS_POOL_MAX, 1, 256, 27, 3, 2, 0, 16, PS_ARCH_IPU2 },
  { "alexnet pool5", PS_POOL_MAX, 1, 256, 13, 3, 2, 0, 16, PS_ARCH_IPU2 },
  { "googlenet 3a pool", PS_POOL_MAX, 1, 192, 28, 3, 1, 1, 16, PS_ARCH_IPU2 },
  { "googlenet 4a pool", PS_POOL_MAX, 1, 480, 14, 3, 1, 1, 16, PS_ARCH_IPU2 },
  { "googlenet 5a pool", PS_POOL_MAX, 1, 832, 7, 3, 1, 1, 16, PS_ARCH_IPU2 },
  { "densenet121 transition1", PS_POOL_AVG, 1, 128, 56, 2, 2, 0, 16, PS_ARCH_IPU2 },
  { "densenet121 transition2", PS_POOL_AVG, 1, 256, 28, 2, 2, 0, 16, PS_ARCH_IPU2 },
  { "densenet121 transition3", PS_POOL_AVG, 1, 512, 14, 2, 2, 0, 16, PS_ARCH_IPU2 },
  { "yolo spp 5", PS_POOL_MAX, 1, 512, 19, 5, 1, 2, 16, PS_ARCH_IPU2 },
  { "yolo spp 9", PS_POOL_MAX, 1, 512, 19, 9, 1, 4, 16, PS_ARCH_IPU2 },
  { "yolo spp 13", PS_POOL_MAX, 1, 512, 19, 13, 1, 6, 16, PS_ARCH_IPU2 },
  { "unet down3", PS_POOL_MAX, 1, 256, 136, 2, 2, 0, 16, PS_ARCH_IPU2 },
  { "unet down4", PS_POOL_MAX, 1, 512, 64, 2, 2, 0, 16, PS_ARCH_IPU2 },
};

static const PsRunOptions one_thread = { .n_threads = 1 };

static double
least_microseconds (void (*work) (gpointer data), gpointer data)
{
  double least = INFINITY;

  for (guint i = 0; i < N_REPEATS; i++)
    {
      double start_ms = ps_bench_thread_time_ms ();

      work (data);
      least = fmin (least, (ps_bench_thread_time_ms () - start_ms) * 1e3);
    }

  return least;
}

/* Verified, so that what is timed is known to be right. */
static PsRun *
run_layer (const Layer *layer, PsDType dtype)
{
  PsProblem problem =
      ps_test_problem (layer->type, layer->channels, layer->size, layer->kernel, layer->stride,
                       layer->padding, ps_arch_get_info (layer->arch)->n_tiles);

  problem.dtype = dtype;
  problem.batch = layer->batch;
  problem.chans_per_group[PS_PASS_FWD] = layer->chans_per_group;
  problem.target.arch = layer->arch;

  g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_FWD);

  return ps_test_run (plan, NULL, NULL);
}

static void
simulate (gpointer machine)
{
  g_assert_true (ps_machine_run_pass (machine, PS_PASS_FWD, NULL, NULL));
}

static void
simulate_from_nothing (gpointer data)
{
  const PsRun *run = data;
  g_autoptr (PsMachine) machine = ps_machine_new (&run->plan->program, &one_thread, NULL);

  g_assert_true (ps_machine_load (machine, PS_TENSOR_INPUT, run->tensors[PS_TENSOR_INPUT], NULL));
  simulate (machine);
  ps_tensor_unref (ps_machine_read (machine, PS_TENSOR_OUTPUT, NULL));
}

static double
time_simulation (const PsRun *run)
{
  g_autoptr (PsMachine) machine = ps_machine_new (&run->plan->program, &one_thread, NULL);

  g_assert_true (ps_machine_reserve (machine, NULL));
  g_assert_true (ps_machine_load (machine, PS_TENSOR_INPUT, run->tensors[PS_TENSOR_INPUT], NULL));

  double time = least_microseconds (simulate, machine);
  g_autoptr (PsTensor) output = ps_machine_read (machine, PS_TENSOR_OUTPUT, NULL);

  g_assert_cmpmem (output->data, ps_tensor_size_bytes (output),
                   run->tensors[PS_TENSOR_OUTPUT]->data, ps_tensor_size_bytes (output));
  return time;
}

#ifdef PS_HAVE_DNNL

#define SUCCEED(call) g_assert_cmpint (call, ==, dnnl_success)

typedef struct
{
  dnnl_primitive_t primitive;
  dnnl_stream_t stream;
  dnnl_exec_arg_t args[2];
} Call;

static void
execute (gpointer data)
{
  const Call *call = data;

  SUCCEED (dnnl_primitive_execute (call->primitive, call->stream, 2, call->args));
  SUCCEED (dnnl_stream_wait (call->stream));
}

static dnnl_memory_desc_t
describe (const PsShape *shape, dnnl_format_tag_t layout)
{
  dnnl_dims_t dims = { shape->batch, shape->channels, shape->field[0], shape->field[1] };
  dnnl_memory_desc_t description;

  SUCCEED (dnnl_memory_desc_init_by_tag (&description, 4, dims, dnnl_f32, layout));
  return description;
}

/* Between a tensor on the host and oneDNN's memory, in either direction. */
static void
reorder (dnnl_engine_t engine, dnnl_stream_t stream, const PsTensor *tensor, dnnl_memory_t memory,
         gboolean to_host)
{
  const dnnl_memory_desc_t plain = describe (&tensor->shape, dnnl_nchw);
  const dnnl_memory_desc_t *own;
  dnnl_memory_t host;
  dnnl_primitive_desc_t choice;
  Call call = { .stream = stream };

  SUCCEED (dnnl_memory_get_memory_desc (memory, &own));
  SUCCEED (dnnl_memory_create (&host, &plain, engine, tensor->data));
  SUCCEED (dnnl_reorder_primitive_desc_create (&choice, to_host ? own : &plain, engine,
                                               to_host ? &plain : own, engine, NULL));
  SUCCEED (dnnl_primitive_create (&call.primitive, choice));
  call.args[0] = (dnnl_exec_arg_t){ DNNL_ARG_SRC, to_host ? memory : host };
  call.args[1] = (dnnl_exec_arg_t){ DNNL_ARG_DST, to_host ? host : memory };
  execute (&call);

  dnnl_primitive_destroy (call.primitive);
  dnnl_primitive_desc_destroy (choice);
  dnnl_memory_destroy (host);
}

static double
time_layout (const Layer *layer, const PsRun *run, dnnl_format_tag_t layout)
{
  const PsTensor *input = run->tensors[PS_TENSOR_INPUT];
  const PsTensor *ours = run->tensors[PS_TENSOR_OUTPUT];
  g_autoptr (PsTensor) theirs = ps_tensor_new (&ours->shape, PS_DTYPE_FLOAT, NULL);
  dnnl_memory_desc_t src = describe (&input->shape, layout);
  dnnl_memory_desc_t dst = describe (&ours->shape, dnnl_format_tag_any);
  dnnl_dims_t kernel = { layer->kernel, layer->kernel };
  dnnl_dims_t stride = { layer->stride, layer->stride };
  dnnl_dims_t padding = { layer->padding, layer->padding };
  Call pooling = { .args = { { DNNL_ARG_SRC }, { DNNL_ARG_DST } } };
  dnnl_engine_t engine;
  dnnl_pooling_desc_t operation;
  dnnl_primitive_desc_t choice;

  SUCCEED (dnnl_engine_create (&engine, dnnl_cpu, 0));
  SUCCEED (dnnl_stream_create (&pooling.stream, engine, dnnl_stream_default_flags));
  SUCCEED (dnnl_pooling_forward_desc_init (
      &operation, dnnl_forward_inference,
      layer->type == PS_POOL_MAX ? dnnl_pooling_max : dnnl_pooling_avg_exclude_padding, &src, &dst,
      stride, kernel, padding, padding));
  SUCCEED (dnnl_primitive_desc_create (&choice, &operation, NULL, engine, NULL));
  SUCCEED (dnnl_primitive_create (&pooling.primitive, choice));
  dst = *dnnl_primitive_desc_query_md (choice, dnnl_query_dst_md, 0);
  SUCCEED (dnnl_memory_create (&pooling.args[0].memory, &src, engine, DNNL_MEMORY_ALLOCATE));
  SUCCEED (dnnl_memory_create (&pooling.args[1].memory, &dst, engine, DNNL_MEMORY_ALLOCATE));
  reorder (engine, pooling.stream, input, pooling.args[0].memory, FALSE);

  double time = least_microseconds (execute, &pooling);

  reorder (engine, pooling.stream, theirs, pooling.args[1].memory, TRUE);
  for (guint64 i = 0; i < ours->n_elements; i++)
    g_assert_cmpfloat_with_epsilon (ps_tensor_get (ours, i), ps_tensor_get (theirs, i), 1e-5);

  dnnl_memory_destroy (pooling.args[0].memory);
  dnnl_memory_destroy (pooling.args[1].memory);
  dnnl_primitive_destroy (pooling.primitive);
  dnnl_primitive_desc_destroy (choice);
  dnnl_stream_destroy (pooling.stream);
  dnnl_engine_destroy (engine);

  return time;
}

/* A pool takes its input as the layer before left it, so oneDNN cannot be asked for that layout. It
 * gets the quickest of those that its layers produce, and chooses the output's. */
static double
time_onednn (const Layer *layer, const PsRun *run)
{
  const dnnl_format_tag_t blocked =
      (dnnl_get_effective_cpu_isa () & dnnl_cpu_isa_avx512_core) == dnnl_cpu_isa_avx512_core
          ? dnnl_nChw16c
          : dnnl_nChw8c;

  return fmin (time_layout (layer, run, blocked), time_layout (layer, run, dnnl_nhwc));
}

#else

static double
time_onednn (const Layer *layer, const PsRun *run)
{
  return NAN;
}

#endif

/* A ratio over layers. */
typedef struct
{
  guint n_layers;
  double log_sum;
  double worst;
} Ratio;

static void
ratio_add (Ratio *ratio, double value)
{
  ratio->n_layers++;
  ratio->log_sum += log (value);
  ratio->worst = MAX (ratio->worst, value);
}

static void
ratio_print (const Ratio *ratio, const char *what, const char *target)
{
  if (ratio->n_layers == 0 || isnan (ratio->log_sum))
    g_print ("%s: not measured, because oneDNN is not installed\n", what);
  else
    g_print ("%s: geometric mean %.2f over %u layers (%s), worst %.2f\n", what,
             exp (ratio->log_sum / ratio->n_layers), ratio->n_layers, target, ratio->worst);
}

int
main (void)
{
  Ratio to_onednn = { 0 };
  Ratio cold_to_onednn = { 0 };
  Ratio half_to_float = { 0 };

  g_print ("%-29s %9s %9s %9s %14s\n", "microseconds", "oneDNN", "float", "half", "from nothing");
  for (const Layer *layer = layers; layer < layers + G_N_ELEMENTS (layers); layer++)
    {
      g_autoptr (PsRun) in_float = run_layer (layer, PS_DTYPE_FLOAT);
      g_autoptr (PsRun) in_half = run_layer (layer, PS_DTYPE_HALF);
      double onednn = time_onednn (layer, in_float);
      double single = time_simulation (in_float);
      double half = time_simulation (in_half);
      double cold = least_microseconds (simulate_from_nothing, in_float);

      g_print ("%-24s %4s %9.0f %9.0f %9.0f %14.0f\n", layer->name,
               ps_arch_get_info (layer->arch)->name, onednn, single, half, cold);
      ratio_add (&to_onednn, single / onednn);
      ratio_add (&cold_to_onednn, cold / onednn);
      ratio_add (&half_to_float, half / single);
    }

  ratio_print (&to_onednn, "Forward simulation / oneDNN", "target: at most 3");
  ratio_print (&half_to_float, "Half / float", "target: at most 1");
  ratio_print (&cold_to_onednn, "With addresses, allocation, load and read / oneDNN", "no target");

  return 0;
}
