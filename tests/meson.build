test_env = environment({
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'G_DEBUG': 'fatal-warnings',
  'G_SLICE': 'always-malloc',
  'GIO_USE_VFS': 'local',
  'LANGUAGE': '',
  'LC_ALL': 'C.UTF-8',
})

# Random cases are the same in every run. Start a test program without this to try others.
test_args = ['--seed=R02S706f6f6c73636f706520746573747321']

# The Python that was installed with the libraries has their modules; the first on PATH may not.
system_python = find_program(gio_dep.get_variable('prefix') / 'bin/python3', 'python3')

subdir('support')
subdir('engine')
subdir('sim')
subdir('app')
subdir('lib')
subdir('bench')
subdir('fuzz')
