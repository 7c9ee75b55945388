support_sources = files(
  'ps-test-locale.c',
  'ps-test-onnx.c',
  'ps-test-problems.c',
  'ps-test-recipes.c',
  'ps-test-runs.c',
)

support_dep = declare_dependency(
  link_with: static_library('poolscope-test-support', support_sources, dependencies: sim_dep),
  dependencies: sim_dep,
)
