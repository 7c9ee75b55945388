engine_sources += files(
  'ps-divisors.c',
  'ps-program.c',
  'ps-validate.c',
  'ps-vertex-state.c',
  'ps-worklist.c',
)
