/* How `poolscope-cli run` grows: processor time and peak memory of the whole process, on
 * ResNet-50's stem at batch 4 and 40. Takes the program's path. */

#include <glib.h>
#include <sys/resource.h>
#include <sys/wait.h>

#define N_REPEATS 3
#define MIB (1024.0 * 1024.0)

typedef struct
{
  const char *name;
  const char *flags;
  guint n_passes;
} Variant;

static const Variant variants[] = {
  { "max", "--pooling-type=max", 2 },
  { "max, forward only", "--pooling-type=max --single-phase=fwd", 1 },
  { "max, scaled gradient", "--pooling-type=max --use-scaled-grad=1", 2 },
  { "avg", "--pooling-type=avg", 2 },
  { "avg, float partials", "--pooling-type=avg --use-float-partials=1", 2 },
};

typedef struct
{
  double seconds;
  double peak_bytes;
} Cost;

static Cost
run_once (const char *program, const Variant *variant, guint batch)
{
  g_autofree char *quoted = g_shell_quote (program);
  g_autofree char *command = g_strdup_printf (
      "%s run --channels=64 --field=112x112 --kernel-size=3 --stride=2 --padding-lower=1 "
      "--padding-upper=1 --batch-size=%u %s",
      quoted, batch, variant->flags);
  g_auto (GStrv) argv = NULL;
  g_autoptr (GError) error = NULL;
  struct rusage usage;
  GPid pid;
  int status;

  if (!g_shell_parse_argv (command, NULL, &argv, &error)
      || !g_spawn_async (NULL, argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL,
                         NULL, NULL, &pid, &error))
    g_error ("%s", error->message);
  if (wait4 (pid, &status, 0, &usage) != pid || status != 0)
    g_error ("%s failed", command);

  return (Cost){
    (double) (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec)
        + (double) (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6,
    (double) usage.ru_maxrss * 1024,
  };
}

/* The least time and the most memory. */
static Cost
measure (const char *program, const Variant *variant, guint batch)
{
  double tensor_bytes = 2.0 * variant->n_passes * batch * 64 * (112 * 112 + 56 * 56);
  Cost cost = { G_MAXDOUBLE, 0 };

  for (guint i = 0; i < N_REPEATS; i++)
    {
      Cost once = run_once (program, variant, batch);

      cost = (Cost){ MIN (cost.seconds, once.seconds), MAX (cost.peak_bytes, once.peak_bytes) };
    }

  g_print ("%s, batch %u: %.2f s; %.1f MiB, %.2f times its tensors (target: at most 4)\n",
           variant->name, batch, cost.seconds, cost.peak_bytes / MIB,
           cost.peak_bytes / tensor_bytes);
  return cost;
}

int
main (int argc, char **argv)
{
  g_assert_cmpint (argc, ==, 2);

  for (const Variant *variant = variants; variant < variants + G_N_ELEMENTS (variants); variant++)
    {
      Cost small = measure (argv[1], variant, 4);
      Cost large = measure (argv[1], variant, 40);

      g_print ("%s: 10 times the elements take %.1f times as long (target: about 10)\n",
               variant->name, large.seconds / small.seconds);
    }

  return 0;
}
