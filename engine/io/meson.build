engine_sources += files(
  'ps-conv-json.c',
  'ps-layers.c',
)
