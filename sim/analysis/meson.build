sim_sources += files(
  'ps-compare.c',
  'ps-diagnostics.c',
  'ps-estimate-gap.c',
  'ps-explanation.c',
  'ps-jobs.c',
  'ps-matching.c',
  'ps-remedy.c',
  'ps-survey.c',
  'ps-sweep-axis.c',
  'ps-sweep.c',
  'ps-tile-account.c',
  'ps-trials.c',
)
