engine_sources += files(
  'ps-codelet.c',
  'ps-vertex-cost.c',
)
