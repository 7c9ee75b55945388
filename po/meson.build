# `build-aux/lint --fix` rewrites POTFILES, and `build-aux/lint` fails when it is out of date.
translations = i18n.gettext(
  meson.project_name(),
  preset: 'glib',
  args: ['--add-comments=Translators:', '--keyword=NN_:1,2'],
  data_dirs: meson.project_source_root() / 'data/lessons',
)
