ui_sources += files(
  'ps-glossary-dialog.c',
  'ps-lesson-page.c',
  'ps-lesson-panel.c',
)

ui_sources += gnome.compile_resources(
  'ps-lesson-ui-resources', 'lessons.gresource.xml',
  c_name: 'ps_lesson_ui',
)
