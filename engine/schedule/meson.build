engine_sources += files(
  'ps-decision.c',
  'ps-flatten.c',
  'ps-gather.c',
  'ps-pass.c',
  'ps-placement.c',
  'ps-pool.c',
  'ps-rounds.c',
  'ps-routes.c',
  'ps-stage.c',
  'ps-tiling.c',
  'ps-view-step.c',
)
