sim_sources += files(
  'ps-bound.c',
  'ps-checker.c',
  'ps-lines.c',
  'ps-reference.c',
  'ps-run.c',
  'ps-structure.c',
  'ps-tag-reference.c',
  'ps-tags.c',
  'ps-verify.c',
)
