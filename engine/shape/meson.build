engine_sources += files(
  'ps-conv-params.c',
  'ps-conv-taps.c',
  'ps-types.c',
)
