test(
  'library',
  executable(
    'test-library', 'test-library.c', '../support/ps-test-locale.c',
    include_directories: root_include, link_with: libpoolscope, dependencies: gio_dep,
  ),
  depends: translations[0],
  args: test_args, env: test_env, protocol: 'tap', suite: 'lib', timeout: 300,
)

test(
  'symbols', find_program('test-symbols.py'),
  args: [libpoolscope, poolscope_cli], env: test_env, suite: 'lib',
)

if introspection_dep.found()
  test(
    'installed', system_python,
    args: [
      files('test-installed.py'), '--build', meson.project_build_root(), find_program('meson').full_path(),
    ],
    depends: [programs, libpoolscope, introspection],
    env: test_env, suite: 'lib', timeout: 300,
  )

  library_dir = meson.project_build_root() / 'app/lib'
  benchmark(
    'library', system_python,
    args: [files('../bench/library.py'), poolscope_cli],
    depends: introspection,
    env: {'GI_TYPELIB_PATH': library_dir, 'LD_LIBRARY_PATH': library_dir},
    timeout: 600, verbose: true,
  )
endif
