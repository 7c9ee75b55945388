engine_sources += files(
  'ps-builder.c',
  'ps-decision.c',
  'ps-divisors.c',
  'ps-placement.c',
  'ps-plan.c',
  'ps-program.c',
  'ps-tiling.c',
  'ps-vertex-state.c',
  'ps-worklist.c',
)
