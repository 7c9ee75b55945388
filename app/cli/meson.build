cli_sources = files(
  'main.c',
  'ps-cli-rewrite.c',
  'ps-command-compare.c',
  'ps-command-conv.c',
  'ps-command-explain.c',
  'ps-command-layers.c',
  'ps-command-lesson.c',
  'ps-command-optimize.c',
  'ps-command-plan.c',
  'ps-command-presets.c',
  'ps-command-program.c',
  'ps-command-report.c',
  'ps-command-run.c',
  'ps-command-sweep.c',
  'ps-tile-option.c',
)

cli_frame_sources = files(
  'ps-cli-arguments.c',
  'ps-cli-help.c',
  'ps-cli-output.c',
  'ps-cli-plans.c',
  'ps-cli-sources.c',
  'ps-cli.c',
)

cli_frame_dep = declare_dependency(
  link_with: static_library('poolscope-cli-frame', cli_frame_sources, dependencies: app_dep),
  dependencies: app_dep,
)

poolscope_cli = executable('poolscope-cli', cli_sources, dependencies: cli_frame_dep, install: true)

# `report` and `lesson` run this, so that the other commands need not load Pango.
poolscope_report = executable(
  'poolscope-report', 'report-main.c', 'ps-command-lesson.c', 'ps-command-report.c',
  'ps-run-lesson.c',
  dependencies: [cli_frame_dep, report_dep],
  install: true,
)
