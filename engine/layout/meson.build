engine_sources += files(
  'ps-cut.c',
  'ps-grid.c',
  'ps-grouping.c',
  'ps-index-map.c',
  'ps-layout.c',
  'ps-lens.c',
  'ps-tile-partials.c',
  'ps-traffic.c',
)
