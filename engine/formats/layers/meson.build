engine_sources += files(
  'ps-feeders.c',
  'ps-layers.c',
)
