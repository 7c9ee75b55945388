# What presents results without drawing them, and so needs no Pango.
app_sources = [lesson_resources]

subdir('system')
subdir('words')
subdir('sources')
subdir('listing')
subdir('document')
subdir('lessons')

app_dep = declare_dependency(
  link_with: static_library(
    'poolscope-app', app_sources, c_pch: pch_dir / 'gio-pch.h', dependencies: sim_dep,
  ),
  dependencies: sim_dep,
)

subdir('charts')
subdir('report')
subdir('cli')
subdir('lib')
if get_option('gui')
  subdir('ui')
endif
