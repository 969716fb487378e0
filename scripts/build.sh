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
