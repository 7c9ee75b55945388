charts_sources += files(
  'ps-flow-chart.c',
  'ps-flow-diagrams.c',
  'ps-flow-sheets.c',
  'ps-flow-tiles.c',
)
