engine_sources += files(
  'ps-command-line.c',
  'ps-flags.c',
)
