lesson_resources = gnome.compile_resources(
  'ps-lesson-resources', 'lessons.gresource.xml',
  c_name: 'ps_lesson',
)
