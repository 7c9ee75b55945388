sim_sources += files(
  'ps-estimate-gap.c',
  'ps-jobs.c',
  'ps-trials.c',
  'ps-diagnostics.c',
  'ps-compare.c',
  'ps-sweep-axis.c',
  'ps-sweep.c',
)
