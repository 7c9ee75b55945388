api_name = 'poolscope-1'
symbol_map = meson.current_source_dir() / 'poolscope.map'

libpoolscope = shared_library(
  api_name,
  'ps-lib-chart.c',
  'ps-lib-optimization.c',
  'ps-lib-plan.c',
  'ps-lib-problem.c',
  'ps-lib-run.c',
  'ps-lib-source.c',
  'ps-lib.c',
  soversion: 0,
  dependencies: report_dep,
  # It registers types and what to free at a thread's end, so it must never be unloaded.
  link_args: ['-Wl,--version-script=' + symbol_map, '-Wl,-z,nodelete'],
  link_depends: 'poolscope.map',
  install: true,
)

install_headers('poolscope.h', subdir: api_name)

import('pkgconfig').generate(
  libpoolscope,
  name: 'Poolscope',
  description: 'Plans and simulates pooling layers for Graphcore\'s IPU',
  filebase: api_name,
  subdirs: api_name,
  requires: 'gio-2.0',
)

# The scanner runs the library, and neither it nor Python can load one that has a sanitizer.
introspection_dep = dependency(
  'gobject-introspection-1.0',
  required: get_option('introspection').disable_auto_if(get_option('b_sanitize') != 'none'),
)

if introspection_dep.found()
  introspection = gnome.generate_gir(
    libpoolscope,
    sources: 'poolscope.h',
    namespace: 'Poolscope',
    nsversion: '1',
    header: 'poolscope.h',
    includes: 'Gio-2.0',
    export_packages: api_name,
    extra_args: '--quiet',
    fatal_warnings: get_option('werror'),
    install: true,
  )
endif
