sim_sources += files(
  'ps-listed-cycles.c',
  'ps-remainder.c',
  'ps-rewrite.c',
)
