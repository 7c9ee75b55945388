sim_tests = [
]

foreach name : sim_tests
  test(
    name, executable('test-' + name, 'test-' + name + '.c', dependencies: support_dep),
    env: test_env, protocol: 'tap', suite: 'sim', timeout: 300,
  )
endforeach
