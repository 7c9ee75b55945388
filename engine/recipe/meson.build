engine_sources += files(
  'ps-pool-step.c',
  'ps-proof.c',
  'ps-proof-axes.c',
  'ps-proof-chain.c',
  'ps-proof-cone.c',
  'ps-recipe-text.c',
  'ps-recipe.c',
  'ps-step-keys.c',
)
