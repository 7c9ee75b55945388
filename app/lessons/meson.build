app_sources += files(
  'ps-lesson-attempt.c',
  'ps-lesson-figures.c',
  'ps-lesson.c',
)
