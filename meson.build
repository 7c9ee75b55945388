project(
  'poolscope', 'c',
  version: '1.0.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: [
    'c_std=c17', 'buildtype=debugoptimized', 'warning_level=2', 'pkgconfig.relocatable=true',
  ],
)

app_id = 'io.github.poolscope.Poolscope'

cc = meson.get_compiler('c')
gnome = import('gnome')
i18n = import('i18n')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  cc.get_supported_arguments(
    # The simulator rounds after every operation, so products and sums must not be fused.
    '-ffp-contract=off',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
    '-Wno-missing-field-initializers',
    '-Wno-unused-parameter',
  ),
  language: 'c',
)

m_dep = cc.find_library('m', required: false)
gio_dep = dependency('gio-unix-2.0', version: '>= 2.74', include_type: 'system')
json_dep = dependency('json-glib-1.0', version: '>= 1.6', include_type: 'system')
protobuf_dep = dependency('libprotobuf-c', include_type: 'system')
pangocairo_dep = dependency('pangocairo', include_type: 'system')
if get_option('gui')
  adwaita_dep = dependency('libadwaita-1', version: '>= 1.2', include_type: 'system')
endif

config = configuration_data()
config.set_quoted('PS_APP_ID', app_id)
config.set_quoted('PS_VERSION', meson.project_version())
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())
config.set_quoted('PS_BINDIR', get_option('bindir'))
config.set_quoted('PS_LOCALEDIR', get_option('localedir'))
configure_file(output: 'config.h', configuration: config)

root_include = include_directories('.')

# Reading the libraries' headers takes longer than compiling most source files.
pch_dir = meson.current_source_dir() / 'build-aux' / 'pch'

subdir('data')
subdir('engine')
subdir('sim')
subdir('app')
subdir('po')

# What it takes to run from the build tree.
programs = [poolscope_cli, poolscope_report, translations[0]]
if get_option('gui')
  programs += [poolscope, compiled_schemas]
endif
alias_target('programs', programs)

if get_option('tests')
  subdir('tests')
endif
