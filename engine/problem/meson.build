engine_sources += files(
  'ps-constants.c',
  'ps-problem-check.c',
  'ps-problem-keys.c',
  'ps-problem-text.c',
  'ps-problem.c',
  'ps-steps.c',
  'ps-target.c',
)
