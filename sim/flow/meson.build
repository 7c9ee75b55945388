sim_sources += files(
  'ps-flow-moves.c',
  'ps-flow-sheet.c',
  'ps-flow-windows.c',
  'ps-flow-work.c',
  'ps-flow.c',
)
