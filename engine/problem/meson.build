engine_sources += files(
  'ps-model.c',
  'ps-target.c',
)
