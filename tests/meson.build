test_env = environment({
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'G_DEBUG': 'fatal-warnings',
  'G_SLICE': 'always-malloc',
  'GIO_USE_VFS': 'local',
  'LANGUAGE': '',
  'LC_ALL': 'C.UTF-8',
})

subdir('support')
subdir('engine')
subdir('sim')
subdir('app')
subdir('bench')
subdir('fuzz')
