engine_sources += files(
  'ps-constraints.c',
  'ps-landscape.c',
  'ps-planner-cost.c',
  'ps-ranking.c',
  'ps-search.c',
  'ps-tuning.c',
  'ps-walk.c',
)
