engine_tests = [
  'command-line',
  'conv-params',
  'golden',
  'layout',
  'log',
  'lowering',
  'onnx',
  'onnx-editor',
  'onnx-pools',
  'onnx-shapes',
  'problem',
  'problem-json',
  'proof',
  'recipe-formats',
  'search',
  'source',
]

foreach name : engine_tests
  test(
    name, executable('test-' + name, 'test-' + name + '.c', dependencies: support_dep),
    args: test_args, env: test_env, protocol: 'tap', suite: 'engine', timeout: 300,
  )
endforeach
