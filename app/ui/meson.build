# Each subdirectory appends its C files, and a compiled resource bundle if it has one.
ui_sources = files(
  'editor/ps-editor-section.c',
  'editor/ps-editor.c',
  'editor/ps-field-row.c',
  'editor/ps-pin-row.c',
  'files/ps-dialogs.c',
  'files/ps-presets-popover.c',
  'files/ps-recent.c',
  'files/ps-window-export.c',
  'files/ps-window-layers.c',
  'files/ps-window-open.c',
  'files/ps-window-save.c',
  'files/ps-window-task.c',
  'layers/ps-layer-costs.c',
  'layers/ps-layer-details.c',
  'layers/ps-layers-table.c',
  'layers/ps-layers-view.c',
  'ps-application.c',
  'ps-job.c',
  'ps-session-run.c',
  'ps-session.c',
  'ps-ui.c',
  'ps-window-actions.c',
  'ps-window.c',
  'summary/ps-diagnostics-bar.c',
  'summary/ps-figure-strip.c',
  'summary/ps-figure.c',
  'summary/ps-stage-chooser.c',
  'summary/ps-status-bar.c',
  'summary/ps-summary.c',
)

ui_sources += gnome.compile_resources(
  'ps-resources', 'poolscope.gresource.xml',
  source_dir: ['.', '../../data'],
  c_name: 'ps',
)

subdir('lessons')
subdir('views')

ui_deps = [report_dep, adwaita_dep]

# Linked whole, because nothing refers to the constructors that register resources.
ui_dep = declare_dependency(
  link_whole: static_library(
    'poolscope-ui', ui_sources, c_pch: pch_dir / 'adwaita-pch.h', dependencies: ui_deps,
  ),
  sources: compiled_schemas,
  dependencies: ui_deps,
)

poolscope = executable('poolscope', 'main.c', dependencies: ui_dep, install: true)
