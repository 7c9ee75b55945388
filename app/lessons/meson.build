app_sources += files(
  'ps-lesson-attempt.c',
  'ps-lesson-check.c',
  'ps-lesson-condition.c',
  'ps-lesson-figures.c',
  'ps-lesson-marking.c',
  'ps-lesson-places.c',
  'ps-lesson-progress.c',
  'ps-lesson-reader.c',
  'ps-lesson-settings.c',
  'ps-lesson-shelf.c',
  'ps-lesson-totals.c',
  'ps-lesson.c',
)
