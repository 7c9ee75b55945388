report_sources = files(
  'ps-draft.c',
  'ps-export-chart.c',
  'ps-export-csv.c',
  'ps-export-document.c',
  'ps-export-json.c',
  'ps-export-trace.c',
  'ps-export.c',
  'ps-handout.c',
  'ps-html.c',
  'ps-lesson-picture.c',
  'ps-pdf-file.c',
  'ps-pdf.c',
  'ps-picture.c',
  'ps-report.c',
  'ps-section-faster.c',
  'ps-section-layer.c',
  'ps-section-model.c',
  'ps-section-pass.c',
  'ps-slides.c',
  'ps-svg.c',
)

report_sources += gnome.compile_resources(
  'ps-report-resources', 'report.gresource.xml',
  c_name: 'ps_report',
)

report_dep = declare_dependency(
  link_with: static_library(
    'poolscope-report', report_sources, c_pch: pch_dir / 'pango-pch.h', dependencies: charts_dep,
  ),
  dependencies: charts_dep,
)
