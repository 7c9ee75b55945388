charts_sources = files(
  'ps-boxes.c',
  'ps-canvas.c',
  'ps-chart-viewport.c',
  'ps-chart-words.c',
  'ps-chart.c',
  'ps-heatmap.c',
  'ps-legend.c',
  'ps-palette.c',
  'ps-partition-chart.c',
  'ps-plane.c',
  'ps-ruler.c',
  'ps-slice.c',
  'ps-tensor-chart.c',
  'ps-tile-grid.c',
  'ps-values-chart.c',
)

charts_dep = declare_dependency(
  link_with: static_library(
    'poolscope-charts',
    charts_sources,
    dependencies: [common_dep, pangocairo_dep],
  ),
  dependencies: [common_dep, pangocairo_dep],
)
