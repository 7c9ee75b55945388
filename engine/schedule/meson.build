engine_sources += files(
  'ps-decision.c',
  'ps-placement.c',
  'ps-tiling.c',
)
