engine_sources += files(
  'ps-constants.c',
  'ps-problem-check.c',
  'ps-problem-keys.c',
  'ps-problem-text.c',
  'ps-problem.c',
  'ps-steps.c',
  'ps-target.c',
)

# Each file in data/targets becomes a row of the table in ps-target.c, in the order of PsArch.
target_rows = []
foreach name : ['ipu1', 'ipu2', 'bow']
  row = import('keyval').load(meson.project_source_root() / 'data/targets' / name + '.target')
  target_rows += '{ "@0@", @1@, @2@, @3@ }'.format(
    name, row['tiles'], row['bytes_per_tile'], row['clock_hz'],
  )
endforeach

configure_file(
  output: 'ps-target-rows.h',
  configuration: {'PS_TARGET_ROWS': ', '.join(target_rows)},
)
