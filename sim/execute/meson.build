sim_sources += files(
)
