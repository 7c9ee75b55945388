engine_sources += files(
  'ps-model.c',
  'ps-target.c',
  'ps-problem.c',
  'ps-problem-check.c',
  'ps-problem-keys.c',
  'ps-problem-text.c',
)
