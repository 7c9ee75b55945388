sim_tests = [
  'faults',
  'kernels',
  'npy',
  'stepper',
  'values',
  'timing',
]

foreach name : sim_tests
  test(
    name, executable('test-' + name, 'test-' + name + '.c', dependencies: support_dep),
    args: test_args, env: test_env, protocol: 'tap', suite: 'sim', timeout: 300,
  )
endforeach

test(
  'run', executable('test-run', 'test-run.c', dependencies: support_dep),
  args: test_args, env: test_env, protocol: 'tap', suite: ['sim', 'threads'], timeout: 300,
)

test(
  'analysis', executable('test-analysis', 'test-analysis.c', dependencies: support_dep),
  args: test_args, env: test_env, protocol: 'tap', suite: ['sim', 'threads'], timeout: 300,
)
