app_sources += files(
  'ps-presets-table.c',
  'ps-presets.c',
  'ps-source-args.c',
)
