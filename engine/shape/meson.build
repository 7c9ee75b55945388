engine_sources += files(
  'ps-types.c',
)
