kernel_sources = files(
  'ps-broadcast.c',
  'ps-cast.c',
  'ps-copy.c',
  'ps-depthwise-conv.c',
  'ps-kernels.c',
  'ps-max-pooling-grad.c',
  'ps-max-pooling-gradient-scale.c',
  'ps-max-pooling.c',
  'ps-multiply.c',
  'ps-reduce-add.c',
  'ps-reduce-max.c',
  'ps-scale.c',
  'ps-selective-scaling.c',
  'ps-sum-pooling.c',
  'ps-zero.c',
)

# GCC cannot honour always_inline through a function pointer at -Og.
kernel_args = get_option('optimization') == 'g' ? ['-O2'] : []

# The kernels are compiled once for any processor and once for AVX2; the machine picks at run time.
kernel_libs = [
  static_library(
    'poolscope-kernels', kernel_sources,
    c_args: kernel_args, c_pch: pch_dir / 'gio-pch.h', dependencies: engine_dep,
  ),
]
sim_args = []

if host_machine.cpu_family() == 'x86_64'
  kernel_libs += static_library(
    'poolscope-kernels-avx2', kernel_sources,
    c_args: kernel_args + ['-DPS_KERNELS_AVX2', '-mavx2', '-mf16c'],
    c_pch: pch_dir / 'gio-pch.h', dependencies: engine_dep,
  )
  sim_args += '-DPS_HAVE_AVX2'
endif
