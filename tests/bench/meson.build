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

benchmark(
  'optimiser', executable('bench-optimiser', 'bench-optimiser.c', dependencies: sim_dep),
  args: files('../data/optimiser-layers.jsonl'), timeout: 600, verbose: true,
)

foreach kind : ['search', 'process', 'growth']
  benchmark(
    'planning-' + kind, find_program('planning.py'),
    args: [kind, poolscope_cli], timeout: 600, verbose: true,
  )
endforeach

foreach kind : ['logs', 'differing-plans', 'limits']
  benchmark(
    kind, find_program('inputs.py'),
    args: [kind, poolscope_cli], timeout: 600, verbose: true,
  )
endforeach

# Those that take no arguments, each with what it links to.
plain_benchmarks = {
  'charts': [charts_dep, support_dep],
  'onnx': support_dep,
}

foreach name, deps : plain_benchmarks
  benchmark(
    name, executable('bench-' + name, 'bench-' + name + '.c', dependencies: deps),
    timeout: 600, verbose: true,
  )
endforeach

# These drive the real window. Xvfb is looked for when they run, and they fail without it.
foreach name : get_option('gui') ? ['edit-latency', 'frames'] : []
  benchmark(
    name, find_program(meson.project_source_root() / 'build-aux/headless'),
    args: executable('bench-' + name, 'bench-' + name + '.c', dependencies: window_test_dep),
    timeout: 600, verbose: true,
  )
endforeach

# Its figures do not depend on the machine, so it is a test as well.
calibration = executable('bench-calibration', 'bench-calibration.c', dependencies: sim_dep)
benchmark('calibration', calibration, verbose: true)
test('calibration', calibration, env: test_env, suite: 'sim')
