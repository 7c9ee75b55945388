sim_sources += files(
  'ps-breakdown.c',
  'ps-memory.c',
  'ps-metrics.c',
  'ps-timing.c',
  'ps-vertex-groups.c',
)
