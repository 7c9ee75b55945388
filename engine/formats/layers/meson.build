engine_sources += files(
  'ps-layers.c',
)
