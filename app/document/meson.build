app_sources += files(
  'ps-comparison-sections.c',
  'ps-document.c',
  'ps-explanation-sections.c',
  'ps-faster-sections.c',
  'ps-layer-sections.c',
  'ps-layer-table.c',
  'ps-plan-sections.c',
  'ps-rewrite-sections.c',
  'ps-table.c',
  'ps-terminal.c',
  'ps-tile-sections.c',
  'ps-verdict-section.c',
)

subdir('csv')
subdir('json')
