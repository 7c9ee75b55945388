engine_sources += files(
  'ps-pool-step.c',
  'ps-recipe.c',
)
