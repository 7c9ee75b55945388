sim_sources = []

subdir('timing')
subdir('execute')
subdir('verify')
subdir('analysis')

sim_dep = declare_dependency(
  link_with: static_library(
    'poolscope-sim', sim_sources,
    c_args: sim_args, link_with: kernel_libs, dependencies: engine_dep,
  ),
  dependencies: engine_dep,
)
