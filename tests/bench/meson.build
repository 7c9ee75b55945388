
dnnl_dep = cc.find_library('dnnl', has_headers: 'dnnl.h', required: false)

benchmark(
  'simulation',
  executable(
    'bench-simulation', 'bench-simulation.c',
    c_args: dnnl_dep.found() ? ['-DPS_HAVE_DNNL'] : [],
    dependencies: [support_dep, dnnl_dep],
  ),
  env: {'OMP_NUM_THREADS': '1', 'OMP_WAIT_POLICY': 'passive'},
  timeout: 600, verbose: true,
)

benchmark(
  'run', executable('bench-run', 'bench-run.c', dependencies: gio_dep),
  args: poolscope_cli, timeout: 600, verbose: true,
)

foreach kind : ['search', 'process', 'growth']
  benchmark(
    'planning-' + kind, find_program('planning.py'),
    args: [kind, poolscope_cli], timeout: 600, verbose: true,
  )
endforeach

benchmark(
  'onnx', executable('bench-onnx', 'bench-onnx.c', dependencies: support_dep),
  timeout: 600, verbose: true,
)
# Its figures do not depend on the machine, so it is a test as well.
calibration = executable('bench-calibration', 'bench-calibration.c', dependencies: sim_dep)
benchmark('calibration', calibration, verbose: true)
test('calibration', calibration, env: test_env, suite: 'sim')

foreach kind : ['logs', 'limits']
  benchmark(kind, find_program('inputs.py'), args: [kind, poolscope_cli], timeout: 600, verbose: true)
endforeach
benchmark(
  'charts', executable('bench-charts', 'bench-charts.c', dependencies: [charts_dep, support_dep]),
  timeout: 600, verbose: true,
)

benchmark(
  'edit-latency',
  executable('bench-edit-latency', 'bench-edit-latency.c', dependencies: window_test_dep),
  timeout: 600, verbose: true,
)
benchmark('frames', executable('bench-frames', 'bench-frames.c', dependencies: window_test_dep), timeout: 600, verbose: true)
