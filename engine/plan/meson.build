engine_sources += files(
  'ps-plan.c',
)
