engine_sources += files(
  'ps-log-infer.c',
  'ps-log-line.c',
  'ps-log.c',
)
