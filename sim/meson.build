sim_sources = []

subdir('timing')
subdir('execute')
subdir('verify')
subdir('trace')
subdir('flow')
subdir('analysis')
subdir('optimise')
subdir('rewrite')

# Under a sanitizer, the tests spend much of their time in the reference's loops.
if get_option('b_sanitize') != 'none'
  sim_args += '-O1'
endif

sim_dep = declare_dependency(
  link_with: static_library(
    'poolscope-sim', sim_sources,
    c_args: sim_args, c_pch: pch_dir / 'gio-pch.h', link_with: kernel_libs, dependencies: engine_dep,
  ),
  dependencies: engine_dep,
)
