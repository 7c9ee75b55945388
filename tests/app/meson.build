# Tests that need no display, each with the library that it tests.
library_tests = {
  'atomic-file': app_dep,
  'charts': charts_dep,
  'diagnostics': app_dep,
  'inspect': app_dep,
  'lesson-files': report_dep,
  'listing': app_dep,
  'presets': app_dep,
  'report': report_dep,
  'wording': app_dep,
}

foreach name, dep : library_tests
  test(
    name, executable('test-' + name, 'test-' + name + '.c', dependencies: [dep, support_dep]),
    args: test_args, env: test_env, protocol: 'tap', suite: 'app', timeout: 300,
  )
endforeach

test(
  'lessons', executable('test-lessons', 'test-lessons.c', dependencies: [report_dep, support_dep]),
  depends: translations[0],
  args: test_args, env: test_env, protocol: 'tap', suite: 'app', timeout: 300,
)

# Tests that run the command line.
cli_test_env = test_env
cli_test_env.set('POOLSCOPE_CLI', poolscope_cli.full_path())

test(
  'cli',
  executable('test-cli', 'test-cli.c', 'ps-only-children-leak.c', dependencies: support_dep),
  depends: [poolscope_cli, poolscope_report, translations[0]],
  args: test_args, env: cli_test_env, protocol: 'tap', suite: 'app', timeout: 300,
)

test(
  'commands',
  executable('test-commands', 'test-commands.c', 'ps-only-children-leak.c', dependencies: support_dep),
  depends: translations[0],
  args: [test_args, poolscope_cli], env: test_env, protocol: 'tap', suite: 'app', timeout: 300,
)

test(
  'lesson-command', find_program('test-lesson-command.py'),
  depends: poolscope_report,
  args: poolscope_cli, env: test_env, suite: 'app', timeout: 300,
)

test(
  'manual', find_program('test-manual.py'),
  depends: poolscope_report,
  args: poolscope_cli, env: test_env, suite: 'app', timeout: 300,
)

# A sanitizer cannot start under a limit on the address space.
if get_option('b_sanitize') == 'none'
  test(
    'memory', find_program('test-memory.py'),
    args: poolscope_cli, env: test_env, suite: 'app', timeout: 300,
  )
endif

test(
  'optimize', find_program('test-optimize.py'),
  args: poolscope_cli, env: test_env, suite: 'app', timeout: 300,
)

test(
  'program', find_program('test-program.py'),
  args: poolscope_cli, env: test_env, suite: 'app', timeout: 300,
)

test(
  'report-formats', system_python,
  depends: poolscope_report,
  args: [files('test-report-formats.py'), poolscope_cli, report_schema], env: test_env, suite: 'app', timeout: 300,
)

if not get_option('gui')
  subdir_done()
endif

# Tests that drive the real window.
window_tests = [
  'accessibility',
  'editor',
  'faster-view',
  'files',
  'flow-view',
  'frame',
  'layers-view',
  'lesson-panel',
  'lesson-window',
  'presentation',
  'program-view',
  'recipe-window',
  'stress',
  'view-controls',
  'view-questions',
  'views',
]

window_test_dep = declare_dependency(
  link_with: static_library(
    'poolscope-test-window', 'ps-test-views.c', 'ps-test-window.c',
    dependencies: [ui_deps, support_dep],
  ),
  dependencies: [ui_dep, support_dep],
)

foreach name : window_tests
  test(
    name, executable('test-' + name, 'test-' + name + '.c', dependencies: window_test_dep),
    depends: translations[0],
    args: test_args, env: test_env, protocol: 'tap', suite: 'window', timeout: 300,
    # They share a display, and each needs its focus, clipboard and popups to itself.
    is_parallel: false,
  )
endforeach

executable(
  'take-screenshots', 'take-screenshots.c',
  dependencies: window_test_dep, build_by_default: false,
)
