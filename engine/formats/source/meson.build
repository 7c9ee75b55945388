engine_sources += files(
  'ps-foreign.c',
  'ps-source-input.c',
  'ps-source.c',
)
