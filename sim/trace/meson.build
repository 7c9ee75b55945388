sim_sources += files(
  'ps-inspect-window.c',
  'ps-inspect.c',
  'ps-selection.c',
)
