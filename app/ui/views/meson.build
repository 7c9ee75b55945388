ui_sources += files(
  'inspector/ps-inspector.c',
  'inspector/ps-stepper-panel.c',
  'inspector/ps-tile-panel.c',
  'inspector/ps-worklist-panel.c',
  'layers/ps-layer-costs.c',
  'layers/ps-layer-details.c',
  'layers/ps-layers-table.c',
  'layers/ps-layers-view.c',
  'ps-compare-view.c',
  'ps-cycles-view.c',
  'ps-lowering-view.c',
  'ps-tiles-view.c',
  'ps-view-actions.c',
  'ps-views.c',
  'search/ps-landscape-panel.c',
  'search/ps-partition-panel.c',
  'search/ps-search-page.c',
  'search/ps-trials-panel.c',
  'sweep/ps-sweep-axis-row.c',
  'sweep/ps-sweep-view.c',
  'verify/ps-data-bar.c',
  'verify/ps-verify-view.c',
)

ui_sources += gnome.compile_resources(
  'ps-views-resources', 'views.gresource.xml',
  c_name: 'ps_views',
)
