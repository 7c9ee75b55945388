sim_sources += files(
  'ps-copy-list.c',
  'ps-data.c',
  'ps-fault.c',
  'ps-machine.c',
  'ps-npy.c',
  'ps-parallel.c',
  'ps-schedule.c',
  'ps-stepper.c',
  'ps-tap-list.c',
  'ps-task-list.c',
  'ps-tensor.c',
  'ps-tile-memory.c',
)

subdir('kernels')
