sim_sources += files(
  'ps-bound.c',
  'ps-checker.c',
  'ps-reference.c',
  'ps-run.c',
  'ps-verify.c',
)
