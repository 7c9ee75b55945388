fuzz_targets = ['flags', 'log', 'npy', 'onnx', 'problem']

executable('write-seeds', 'write-seeds.c', dependencies: support_dep, build_by_default: false)

fuzz_checks = static_library('poolscope-fuzz', 'ps-fuzz.c', dependencies: sim_dep)

foreach name : fuzz_targets
  if get_option('fuzzers')
    executable(
      'fuzz-' + name, 'fuzz-' + name + '.c',
      dependencies: sim_dep, link_with: fuzz_checks, link_args: '-fsanitize=fuzzer',
    )
  else
    # Compiled all the same, so that they keep up with the readers.
    static_library('fuzz-' + name, 'fuzz-' + name + '.c', dependencies: sim_dep)
  endif
endforeach
