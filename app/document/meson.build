app_sources += files(
  'ps-comparison-sections.c',
  'ps-document.c',
  'ps-explanation-sections.c',
  'ps-plan-sections.c',
  'ps-table.c',
  'ps-terminal.c',
  'ps-verdict-section.c',
  'ps-tile-sections.c',
)

subdir('csv')
subdir('json')
