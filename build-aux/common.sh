# What the scripts in this directory share. Source it from bash.
# shellcheck shell=bash disable=SC2034

set -euo pipefail

source_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=$source_dir/build

build_packages=(gcc libc6-dev meson ninja-build pkgconf gettext libgtk-4-dev libadwaita-1-dev
  libjson-glib-dev libprotobuf-c-dev protobuf-c-compiler libxml2-utils librsvg2-common)
test_packages=(xvfb xauth locales fonts-noto-cjk poppler-utils python3-jsonschema)
lint_packages=(git clang-format clang-tidy shellcheck desktop-file-utils appstream)

# install_packages PACKAGE...: installs the Debian packages that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt-get; it needs the equivalents of Debian's $*" >&2
    return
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
  if [[ ! -e $1/build.ninja ]]; then
    quietly meson setup "$1" "$source_dir" "${@:2}"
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
  GTK_A11Y=none GSK_RENDERER=cairo GDK_DEBUG=gl-disable GDK_BACKEND=x11 GSETTINGS_BACKEND=memory \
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
