sim_sources += files(
  'ps-agenda.c',
  'ps-copy-list.c',
  'ps-data.c',
  'ps-machine.c',
  'ps-npy.c',
  'ps-parallel.c',
  'ps-stepper.c',
  'ps-storage.c',
  'ps-tap-list.c',
  'ps-task-list.c',
  'ps-tensor.c',
)

subdir('kernels')
