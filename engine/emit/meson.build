engine_sources += files(
  'ps-builder.c',
  'ps-lower-backward.c',
  'ps-lower-forward.c',
  'ps-lower-simple.c',
  'ps-lower-vertices.c',
  'ps-lower-whole-field.c',
  'ps-lower.c',
  'ps-placed.c',
)
