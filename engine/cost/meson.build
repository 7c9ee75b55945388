engine_sources += files(
  'ps-codelet.c',
  'ps-modelled-cost.c',
  'ps-vertex-cost.c',
)
