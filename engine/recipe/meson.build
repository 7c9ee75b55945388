engine_sources += files(
  'ps-pool-step.c',
  'ps-recipe-text.c',
  'ps-recipe.c',
  'ps-step-keys.c',
)
