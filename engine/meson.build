engine_sources = files('ps-alloc.c', 'ps-error.c', 'ps-message.c', 'ps-text.c', 'ps-untranslated.c')

subdir('shape')
subdir('problem')
subdir('recipe')
subdir('cost')
subdir('search')
subdir('layout')
subdir('program')
subdir('schedule')
subdir('strategy')
subdir('emit')
subdir('plan')
subdir('formats')

engine_deps = [m_dep, gio_dep, json_dep, protobuf_dep]

engine_dep = declare_dependency(
  link_with: static_library(
    'poolscope-engine', engine_sources,
    include_directories: root_include,
    dependencies: engine_deps,
    c_pch: pch_dir / 'gio-pch.h',
    # Planning is mostly short loops over axes, which gain from unrolling.
    c_args: get_option('optimization') == '2' ? ['-O3'] : [],
  ),
  include_directories: root_include,
  dependencies: engine_deps,
)
