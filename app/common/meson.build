common_sources = files(
  'ps-atomic-file.c',
  'ps-i18n.c',
  'ps-paths.c',
)

common_dep = declare_dependency(
  link_with: static_library('poolscope-common', common_sources, dependencies: sim_dep),
  dependencies: sim_dep,
)
