engine_sources += files(
  'ps-target.c',
)
