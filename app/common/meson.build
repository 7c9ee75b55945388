common_sources = files(
)

common_dep = declare_dependency(
  link_with: static_library('poolscope-common', common_sources, dependencies: sim_dep),
  dependencies: sim_dep,
)
