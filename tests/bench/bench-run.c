/* Processor time and peak memory of the whole `poolscope-cli run` process. Takes the program's
 * path, and measures how it grows on ResNet-50's stem from batch 4 to 40. If POOLSCOPE_BASELINE
 * names an older program, it also compares the two. */

#include <glib.h>
#include <sys/resource.h>
#include <sys/wait.h>

#define N_REPEATS 3
#define N_COMPARISONS 11
#define STEM                                                                                       \
  "--channels=64 --field=112x112 --kernel-size=3 --stride=2 --padding-lower=1 --padding-upper=1"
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
run_once (const char *program, const char *flags)
{
  g_autofree char *quoted = g_shell_quote (program);
  g_autofree char *command = g_strdup_printf ("%s run %s", quoted, flags);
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
  g_autofree char *flags = g_strdup_printf (STEM " --batch-size=%u %s", batch, variant->flags);
  Cost cost = { G_MAXDOUBLE, 0 };

  for (guint i = 0; i < N_REPEATS; i++)
    {
      Cost once = run_once (program, flags);

      cost = (Cost){ MIN (cost.seconds, once.seconds), MAX (cost.peak_bytes, once.peak_bytes) };
    }

  g_print ("%s, batch %u: %.2f s; %.1f MiB, %.2f times its tensors (target: at most 4)\n",
           variant->name, batch, cost.seconds, cost.peak_bytes / MIB,
           cost.peak_bytes / tensor_bytes);
  return cost;
}

/* The two take turns, so that a busy spell slows both. */
static void
compare (const char *program, const char *baseline, const char *name, const char *flags,
         double target)
{
  double now = G_MAXDOUBLE;
  double before = G_MAXDOUBLE;

  for (guint i = 0; i < N_COMPARISONS; i++)
    {
      const Cost ours = run_once (program, flags);
      const Cost theirs = run_once (baseline, flags);

      now = MIN (now, ours.seconds);
      before = MIN (before, theirs.seconds);
    }

  g_print ("%s: %.1f ms, which is %.2f of the baseline's %.1f ms (target against release 1: at "
           "most %.2f)\n",
           name, 1e3 * now, now / before, 1e3 * before, target);
}

int
main (int argc, char **argv)
{
  const char *baseline = g_getenv ("POOLSCOPE_BASELINE");

  g_assert_cmpint (argc, ==, 2);

  if (baseline != NULL)
    {
      compare (argv[1], baseline, "ResNet-50 stem", STEM, 1 / 2.0);
      compare (argv[1], baseline, "29x29 float average of 200x200x4",
               "--pooling-type=avg --data-type=float --channels=4 --field=200x200 --kernel-size=29",
               1 / 3.0);
    }
  else
    g_print ("Not compared with an older program, because POOLSCOPE_BASELINE is not set\n");

  for (const Variant *variant = variants; variant < variants + G_N_ELEMENTS (variants); variant++)
    {
      Cost small = measure (argv[1], variant, 4);
      Cost large = measure (argv[1], variant, 40);

      g_print ("%s: 10 times the elements take %.1f times as long (target: about 10)\n",
               variant->name, large.seconds / small.seconds);
    }

  return 0;
}
