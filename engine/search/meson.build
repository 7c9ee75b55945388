engine_sources += files(
  'ps-constraints.c',
  'ps-planner-cost.c',
  'ps-search.c',
  'ps-walk.c',
)
