# What the scripts in this directory share. Source it from bash.
# shellcheck shell=bash disable=SC2034

set -euo pipefail

source_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=$source_dir/build

build_packages=(gcc libc6-dev meson ninja-build pkgconf gettext libgtk-4-dev libadwaita-1-dev
  libjson-glib-dev libprotobuf-c-dev protobuf-c-compiler libxml2-utils librsvg2-common
  gobject-introspection libgirepository1.0-dev)
test_packages=(xvfb xauth locales fonts-noto-cjk poppler-utils python3-jsonschema python3-gi
  python3-numpy)
lint_packages=(git clang-format clang-tidy shellcheck desktop-file-utils appstream)

# in_conda: whether the libraries come from a conda environment.
in_conda() {
  [[ -n ${CONDA_PREFIX-} && -e $CONDA_PREFIX/lib/pkgconfig/libprotobuf-c.pc ]]
}

point_to_conda() {
  cat >&2 <<EOF
conda-forge has all that is needed, for any Linux and without root (see docs/building.md):
  micromamba create --file ${source_dir@Q}/environment.yml
  micromamba activate poolscope
EOF
}

# check_needs: fails, naming them, if programs or libraries of the build are missing or too old.
check_needs() {
  local need missing=()

  for need in "${CC:-cc}" meson ninja pkg-config msgfmt protoc-gen-c; do
    command -v "${need%% *}" >/dev/null || missing+=("$need")
  done
  for need in 'gio-unix-2.0 >= 2.74' 'json-glib-1.0 >= 1.6' libprotobuf-c pangocairo \
    'gtk4 >= 4.8' 'libadwaita-1 >= 1.2'; do
    pkg-config --exists "$need" 2>/dev/null || missing+=("$need")
  done
  ((${#missing[@]} > 0)) || return 0

  echo "Poolscope cannot be built without these (for libraries, their development files):" >&2
  printf '  %s\n' "${missing[@]}" >&2
  point_to_conda
  return 1
}

# install_packages PACKAGE...: installs the Debian packages that are missing. It leaves other
# systems alone, and any system whose libraries come from a conda environment.
install_packages() {
  if ! command -v apt-get >/dev/null || in_conda; then
    return 0
  fi

  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Packages are missing. As root, run: apt-get install ${missing[*]}" >&2
      point_to_conda
      return 1
    fi
    as_root=(sudo)
  fi

  echo "Installing missing packages: ${missing[*]}" >&2
  # One unreachable repository fails the update, and may not be the one that is needed.
  "${as_root[@]}" apt-get -qq update </dev/null >&2 || true
  quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -o DPkg::Lock::Timeout=300 install -y --no-install-recommends "${missing[@]}"
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) || {
    echo "$output" >&2
    return 1
  }
}

# configure DIR [MESON-OPTION...]: sets up a build directory, or gives an existing one the options.
configure() {
  local place=()

  if [[ ! -e $1/build.ninja ]]; then
    ! in_conda || place=(--prefix "$CONDA_PREFIX" --libdir lib)
    quietly meson setup "$1" "$source_dir" "${place[@]}" "${@:2}"
  elif (($# > 1)); then
    quietly meson configure "$@"
  fi
}

# compile DIR [TARGET...]: shows progress on a terminal, and elsewhere only a failure.
compile() {
  if [[ -t 2 ]]; then
    ninja -C "$@" </dev/null >&2
  else
    quietly ninja --quiet -k 0 -C "$@"
  fi
}

# find_program DIR NAME: prints the path of one of Poolscope's programs in a build directory.
find_program() {
  find "$1/app" -type f -name "$2" -print -quit
}

# headless COMMAND...: runs it on a display of its own, with no desktop services. The pointer rests
# in the middle, beside the window: GTK 4.8 can fail when a window closes under a tooltip.
headless() {
  local no_gl=GDK_DEBUG=gl-disable

  if pkg-config --atleast-version=4.16 gtk4; then
    no_gl=GDK_DISABLE=gl,vulkan
  fi
  env "$no_gl" GTK_A11Y=none GSK_RENDERER=cairo GDK_BACKEND=x11 GSETTINGS_BACKEND=memory \
    GIO_USE_VFS=local DBUS_SESSION_BUS_ADDRESS=disabled: \
    xvfb-run -a -s '-screen 0 2720x900x24 -noreset' "$@"
}

# run_tests DIR [MESON-TEST-ARGUMENT...]: ends with a count of the test cases.
run_tests() {
  local status=0 report=$1/meson-logs/testlog.junit.xml

  rm -f "$report"
  headless meson test --print-errorlogs -C "$@" || status=$?
  if [[ -e $report ]]; then
    xmllint --huge --xpath 'concat(count(//testcase[not(failure | error | skipped)]), " passed, ",
      count(//testcase[failure | error]), " failed")' "$report"
  else
    echo "No test was run." >&2
    status=1
  fi
  return "$status"
}
