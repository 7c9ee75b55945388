fuzz_targets = ['flags', 'log', 'npy', 'onnx', 'problem']

executable('write-seeds', 'write-seeds.c', dependencies: support_dep, build_by_default: false)

foreach name : fuzz_targets
  sources = ['fuzz-' + name + '.c', 'ps-fuzz.c']

  if get_option('fuzzers')
    executable('fuzz-' + name, sources, dependencies: sim_dep, link_args: '-fsanitize=fuzzer')
  else
    # Compiled all the same, so that they keep up with the readers.
    static_library('fuzz-' + name, sources, dependencies: sim_dep)
  endif
endforeach
