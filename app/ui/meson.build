ui_sources = files(
  'editor/ps-editor-section.c',
  'editor/ps-editor.c',
  'editor/ps-field-row.c',
  'editor/ps-pin-row.c',
  'lessons/ps-glossary-dialog.c',
  'lessons/ps-lesson-list.c',
  'lessons/ps-lesson-page.c',
  'lessons/ps-lesson-panel.c',
  'lessons/ps-slide.c',
  'session/ps-job.c',
  'session/ps-session-draft.c',
  'session/ps-session-planner.c',
  'session/ps-session-run.c',
  'session/ps-session-search.c',
  'session/ps-session-selection.c',
  'session/ps-session-source.c',
  'session/ps-session.c',
  'summary/ps-diagnostics-bar.c',
  'summary/ps-offer.c',
  'summary/ps-stage-chooser.c',
  'summary/ps-status-bar.c',
  'summary/ps-summary.c',
  'widgets/ps-chart-area-input.c',
  'widgets/ps-chart-area.c',
  'widgets/ps-chart-view.c',
  'widgets/ps-dialogs.c',
  'widgets/ps-document-window.c',
  'widgets/ps-facts.c',
  'widgets/ps-job-bar.c',
  'widgets/ps-recipe-editor.c',
  'widgets/ps-slice-bar.c',
  'widgets/ps-ui.c',
  'widgets/ps-view.c',
  'widgets/ps-wrap-box.c',
  'window/ps-application.c',
  'window/ps-navigator.c',
  'window/ps-presets-popover.c',
  'window/ps-recent.c',
  'window/ps-window-actions.c',
  'window/ps-window-export.c',
  'window/ps-window-layers.c',
  'window/ps-window-open.c',
  'window/ps-window-presentation.c',
  'window/ps-window-save.c',
  'window/ps-window-task.c',
  'window/ps-window.c',
)

ui_sources += gnome.compile_resources(
  'ps-resources', 'poolscope.gresource.xml',
  source_dir: ['.', '../../data'],
  c_name: 'ps',
)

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
