app_sources += files(
  'ps-compare-words.c',
  'ps-diagnostic-words.c',
  'ps-glossary.c',
  'ps-key-words.c',
  'ps-layer-words.c',
  'ps-step-words.c',
  'ps-timing-words.c',
  'ps-trace-words.c',
  'ps-verdict-words.c',
  'ps-wording-names.c',
  'ps-wording-records.c',
  'ps-wording-values.c',
)
