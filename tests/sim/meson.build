# Each test with its suites. Those in `threads` also run under ThreadSanitizer.
sim_tests = {
  'analysis': ['sim', 'threads'],
  'faults': ['sim'],
  'flow': ['sim'],
  'kernels': ['sim'],
  'npy': ['sim'],
  'optimise': ['sim'],
  'recipes': ['sim'],
  'reductions': ['sim'],
  'rewrite': ['sim', 'threads'],
  'run': ['sim', 'threads'],
  'stepper': ['sim'],
  'structure': ['sim'],
  'timing': ['sim'],
  'trace': ['sim'],
  'values': ['sim'],
  'verdicts': ['sim'],
}

foreach name, suites : sim_tests
  test(
    name, executable('test-' + name, 'test-' + name + '.c', dependencies: support_dep),
    args: test_args, env: test_env, protocol: 'tap', suite: suites, timeout: 300,
  )
endforeach
