app_sources += files(
  'ps-list-loops.c',
  'ps-list-steps.c',
  'ps-list-tile.c',
  'ps-listing.c',
  'ps-touch.c',
)
