common_sources = files(
  'ps-atomic-file.c',
  'ps-compare-json.c',
  'ps-compare-words.c',
  'ps-csv.c',
  'ps-diagnostic-words.c',
  'ps-explain-json.c',
  'ps-glossary.c',
  'ps-i18n.c',
  'ps-inspect-window.c',
  'ps-inspect.c',
  'ps-layer-words.c',
  'ps-layers-json.c',
  'ps-lesson-attempt.c',
  'ps-lesson-figures.c',
  'ps-lesson.c',
  'ps-paths.c',
  'ps-presets-table.c',
  'ps-presets.c',
  'ps-result-json.c',
  'ps-selection.c',
  'ps-source-args.c',
  'ps-sweep-csv.c',
  'ps-timing-words.c',
  'ps-verdict-words.c',
  'ps-wording-names.c',
  'ps-wording-records.c',
  'ps-wording-values.c',
)

common_sources += lesson_resources

common_dep = declare_dependency(
  link_with: static_library(
    'poolscope-common', common_sources, c_pch: pch_dir / 'gio-pch.h', dependencies: sim_dep,
  ),
  dependencies: sim_dep,
)
