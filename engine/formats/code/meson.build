engine_sources += files(
  'ps-code-poplibs.c',
  'ps-code-torch.c',
  'ps-code.c',
)
