sim_sources = []

subdir('timing')
subdir('execute')
subdir('verify')
subdir('analysis')

sim_dep = declare_dependency(
  link_with: static_library('poolscope-sim', sim_sources, dependencies: engine_dep),
  dependencies: engine_dep,
)
