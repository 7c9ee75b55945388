common_sources = files(
  'ps-glossary.c',
  'ps-lesson-attempt.c',
  'ps-lesson-figures.c',
  'ps-lesson.c',
  'ps-wording-names.c',
  'ps-wording-records.c',
  'ps-wording-values.c',
  'ps-atomic-file.c',
  'ps-i18n.c',
  'ps-inspect-window.c',
  'ps-inspect.c',
  'ps-paths.c',
  'ps-selection.c',
  'ps-timing-words.c',
  'ps-diagnostic-words.c',
  'ps-result-json.c',
  'ps-sweep-csv.c',
  'ps-csv.c',
  'ps-verdict-words.c',
  'ps-compare-words.c',
  'ps-compare-json.c',
  'ps-explain-json.c',
  'ps-layer-words.c',
  'ps-presets-table.c',
  'ps-presets.c',
  'ps-source-args.c',
  'ps-layers-json.c',
)

common_sources += lesson_resources

common_dep = declare_dependency(
  link_with: static_library('poolscope-common', common_sources, dependencies: sim_dep),
  dependencies: sim_dep,
)
