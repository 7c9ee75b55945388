# All that it takes to build and test Poolscope on Linux without root. See docs/library.md.
name: poolscope
channels:
  - conda-forge
dependencies:
  - gcc >=16
  - meson
  - ninja
  - pkg-config
  - gettext
  - glib
  - json-glib
  - protobuf-c
  - pango
  - libxml2
  # The .pc files of the libraries above name these.
  - expat
  - zlib
  - liblzma-devel
  - libxml2-devel
  - xorg-xorgproto
  # The window
  - gtk4 >=4.22
  - libadwaita >=1.9
  - adwaita-icon-theme
  - librsvg
  # Python
  - gobject-introspection
  - pygobject
  - numpy
  # The tests
  - clang
  - jsonschema
  - poppler
