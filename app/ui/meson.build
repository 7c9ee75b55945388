# Each subdirectory appends its C files, and a compiled resource bundle if it has one.
ui_sources = files(
  'ps-job.c',
)

ui_deps = [common_dep, adwaita_dep]

# Linked whole, because nothing refers to the constructors that register resources.
ui_dep = declare_dependency(
  link_whole: static_library('poolscope-ui', ui_sources, dependencies: ui_deps),
  dependencies: ui_deps,
)
