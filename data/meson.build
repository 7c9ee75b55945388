datadir = get_option('datadir')

subdir('lessons')

report_schema = files('poolscope-report.schema.json')
install_data(report_schema, install_dir: datadir / 'poolscope')

install_man('man/poolscope-cli.1')

completions_dir = datadir / 'bash-completion/completions'
install_data('completion/poolscope-cli', install_dir: completions_dir)

# The rest is the window's.
if not get_option('gui')
  subdir_done()
endif

i18n.merge_file(
  input: app_id + '.desktop.in',
  output: app_id + '.desktop',
  type: 'desktop',
  po_dir: meson.project_source_root() / 'po',
  install: true,
  install_dir: datadir / 'applications',
)

i18n.merge_file(
  input: app_id + '.metainfo.xml.in',
  output: app_id + '.metainfo.xml',
  po_dir: meson.project_source_root() / 'po',
  install: true,
  install_dir: datadir / 'metainfo',
)

i18n.merge_file(
  input: app_id + '.mime.xml.in',
  output: app_id + '.xml',
  data_dirs: '.',
  po_dir: meson.project_source_root() / 'po',
  install: true,
  install_dir: datadir / 'mime/packages',
)

install_data(app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_data(app_id + '.gschema.xml', install_dir: datadir / 'glib-2.0/schemas')

install_man('man/poolscope.1')
install_symlink('poolscope', pointing_to: 'poolscope-cli', install_dir: completions_dir)

# For running from the build tree.
compiled_schemas = gnome.compile_schemas(
  build_by_default: true,
  depend_files: app_id + '.gschema.xml',
)

gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: find_program('gtk4-update-icon-cache', required: false).found(),
  update_desktop_database: find_program('update-desktop-database', required: false).found(),
  update_mime_database: find_program('update-mime-database', required: false).found(),
)
