sim_sources += files(
  'ps-inspect.c',
  'ps-owners.c',
  'ps-peers.c',
  'ps-selection.c',
  'ps-ties.c',
  'ps-trace.c',
)
