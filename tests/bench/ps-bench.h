/* The clock and the ordering that the timed benchmarks share. */

#pragma once

#include <glib.h>
#include <stdlib.h>
#include <time.h>

/* The calling thread's processor time, which other work on the machine does not add to. */
static inline double
ps_bench_thread_time_ms (void)
{
  struct timespec now;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);

  return (double) now.tv_sec * 1e3 + (double) now.tv_nsec / 1e6;
}

static inline int
ps_bench_compare_times (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

/* Shortest first, so that a percentile is an index. */
static inline void
ps_bench_sort_times (double *times, gsize n_times)
{
  qsort (times, n_times, sizeof *times, ps_bench_compare_times);
}
