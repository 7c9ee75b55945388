app_sources += files(
  'ps-atomic-file.c',
  'ps-i18n.c',
  'ps-paths.c',
)
