sim_sources += files(
  'ps-breakdown.c',
  'ps-exchange.c',
  'ps-memory.c',
  'ps-metrics.c',
  'ps-program-timing.c',
  'ps-scope.c',
  'ps-timing.c',
  'ps-vertex-groups.c',
)
