engine_sources += files(
  'ps-builder.c',
  'ps-flatten.c',
  'ps-gather.c',
  'ps-lower-backward.c',
  'ps-lower-forward.c',
  'ps-lower-stage.c',
  'ps-lower-vertices.c',
  'ps-lower-whole-field.c',
  'ps-lower.c',
  'ps-routes.c',
)
