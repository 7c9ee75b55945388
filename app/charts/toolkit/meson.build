charts_sources += files(
  'ps-bars.c',
  'ps-boxes.c',
  'ps-canvas.c',
  'ps-chart-viewport.c',
  'ps-chart-words.c',
  'ps-chart.c',
  'ps-legend.c',
  'ps-matrix.c',
  'ps-palette.c',
  'ps-ruler.c',
  'ps-solid.c',
  'ps-typeset.c',
)
