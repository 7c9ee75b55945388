engine_sources += files(
  'ps-decision.c',
  'ps-pass.c',
  'ps-placement.c',
  'ps-tiling.c',
)
