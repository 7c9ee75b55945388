engine_sources += files(
  'ps-blocks.c',
  'ps-cascade.c',
  'ps-estimate.c',
  'ps-fuse.c',
  'ps-options.c',
  'ps-orient.c',
  'ps-pad-apart.c',
  'ps-retune.c',
  'ps-separate.c',
  'ps-site.c',
  'ps-strategy.c',
  'ps-strided-taps.c',
)
