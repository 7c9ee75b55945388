charts_sources = files(
  'ps-cycle-charts.c',
  'ps-faster-chart.c',
  'ps-heatmap.c',
  'ps-lowering-chart.c',
  'ps-memory-charts.c',
  'ps-pair-chart.c',
  'ps-partition-chart.c',
  'ps-plane.c',
  'ps-rule-chart.c',
  'ps-search-charts.c',
  'ps-slice.c',
  'ps-stepper-chart.c',
  'ps-sweep-chart.c',
  'ps-tensor-chart.c',
  'ps-tile-grid.c',
  'ps-timeline.c',
  'ps-values-chart.c',
)

subdir('flow')
subdir('toolkit')

charts_dep = declare_dependency(
  link_with: static_library(
    'poolscope-charts',
    charts_sources,
    c_pch: pch_dir / 'pango-pch.h',
    dependencies: [app_dep, pangocairo_dep],
  ),
  dependencies: [app_dep, pangocairo_dep],
)
