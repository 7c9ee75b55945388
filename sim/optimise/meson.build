sim_sources += files(
  'ps-advice.c',
  'ps-contest.c',
  'ps-faster.c',
  'ps-gains.c',
  'ps-optimise.c',
  'ps-shortlist.c',
  'ps-standing.c',
)
