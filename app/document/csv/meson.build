app_sources += files(
  'ps-csv.c',
  'ps-sweep-csv.c',
)
