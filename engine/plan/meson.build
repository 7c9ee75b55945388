engine_sources += files(
  'ps-plain-space.c',
  'ps-plan.c',
)
