engine_sources += files(
  'ps-conv-json.c',
  'ps-json-lines.c',
  'ps-json-readable.c',
  'ps-json-reader.c',
  'ps-json-scan.c',
  'ps-partition-json.c',
  'ps-problem-json.c',
  'ps-recipe-json.c',
)
