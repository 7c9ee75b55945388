engine_sources += files(
  'ps-source-input.c',
  'ps-source.c',
)
