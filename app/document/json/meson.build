app_sources += files(
  'ps-compare-json.c',
  'ps-explain-json.c',
  'ps-faster-json.c',
  'ps-layers-json.c',
  'ps-result-json.c',
  'ps-sweep-json.c',
  'ps-rewrite-json.c',
  'ps-tile-json.c',
)
