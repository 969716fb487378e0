# shellcheck shell=bash
# Builds targets in build/, from the project's root. Any -D arguments come first.
build() {
  local options=()
  while [[ ${1-} == -D* ]]; do
    options+=("$1")
    shift
  done

  mkdir -p build
  # Two builds in one folder would spoil each other's files.
  (
    flock 9
    if [[ ! -f build/build.ninja ]] || ((${#options[@]} > 0)); then
      cmake --preset release --log-level=WARNING "${options[@]}" >/dev/null || exit
    fi
    if [[ $(ninja -C build -n "$@") != *"no work to do"* ]]; then
      ninja -C build -j "$(nproc)" "$@" >&2
    fi
  ) 9>build/lock
}

# Installs the Python package into a virtual environment, and builds the Node one in place. With the
# same flags as build/, ccache has all but the bindings' own objects.
build_bindings() {
  export CMAKE_ARGS=-DNOWLINE_WERROR=ON CMAKE_GENERATOR=Ninja CXX=${CXX:-c++}
  require_packages python3-dev
  require_node .
  "$1/bin/pip" install --quiet --disable-pip-version-check --no-build-isolation . >&2
  node bindings/node/build.cjs 2>build/node.log || { cat build/node.log >&2 && return 1; }
}

# All that the tests need.
prepare_tests() {
  # shellcheck disable=SC2154  # From packages.sh.
  require_packages "${program_packages[@]}" "${test_packages[@]}"
  # These mostly wait for downloads, so they go on beside the build.
  (
    require_python build/venv tests/requirements.txt
    require_node tests/node
  ) &
  build -DNOWLINE_TESTS=ON all
  wait $!
  build_bindings build/venv
}

# Builds a sanitizer's preset in build-PRESET/: the named targets, or the program and the C++ tests.
build_sanitized() {
  local preset=$1 targets=("${@:2}")
  ((${#targets[@]} > 0)) || targets=(nowline nowline_tests example)
  require_packages clang-22 libclang-rt-22-dev llvm-22
  cmake --preset "$preset" --log-level=WARNING >/dev/null
  ninja -C "build-$preset" -j "$(nproc)" "${targets[@]}" >&2
}
