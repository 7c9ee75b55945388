engine_tests = [
  'onnx',
  'onnx-shapes',
  'layout',
  'lowering',
  'conv-params',
  'search',
  'problem',
  'problem-json',
  'command-line',
  'log',
  'source',
]

foreach name : engine_tests
  test(
    name, executable('test-' + name, 'test-' + name + '.c', dependencies: support_dep),
    args: test_args, env: test_env, protocol: 'tap', suite: 'engine', timeout: 300,
  )
endforeach
