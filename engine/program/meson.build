engine_sources += files(
  'ps-divisors.c',
  'ps-program.c',
  'ps-vertex-state.c',
  'ps-worklist.c',
)
