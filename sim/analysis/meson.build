sim_sources += files(
  'ps-estimate-gap.c',
  'ps-parallel.c',
  'ps-trials.c',
  'ps-diagnostics.c',
)
