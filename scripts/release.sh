#!/usr/bin/env bash
# Builds every package of a release in dist/, for this machine's architecture. It is run on Debian 12.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."
source scripts/packages.sh
source scripts/build.sh

linked_in=(libabsl-dev libprotobuf-c-dev libxxhash-dev)
require_packages "${program_packages[@]}" "${linked_in[@]}" bison dpkg-dev file flex git make python3-dev
require_python build/release-venv scripts/release-requirements.txt
require_node .
version=$(node -p 'require("./package.json").version')
work=$PWD/build/release
rm -rf dist "$work"
mkdir -p dist "$work"

# Debian's own notice for each library, and then the licences that those refer to.
write_notices() {
  local package
  echo "nowline's packages hold the libraries below. Their sources are Debian's, at the versions given."
  for package in "${program_packages[@]}" "${linked_in[@]}" libc6 libstdc++6 libicu72; do
    if [[ $package == lib* || $package == *-dev ]]; then
      printf '\n\n==== %s\n\n' "$(dpkg-query --show "$package")"
      cat "/usr/share/doc/$package/copyright"
    fi
  done
  for package in Apache-2.0 GPL-2 GPL-3 LGPL-2.1 LGPL-3 MPL-2.0; do
    printf '\n\n==== %s\n\n' "$package"
    cat "/usr/share/common-licenses/$package"
  done
}

build_program() {
  local name
  name=nowline-$version-linux-$(uname -m)
  scripts/static_libraries.sh build/static >&2
  cmake --preset release -B build-static --log-level=WARNING "$notices" \
    -DNOWLINE_STATIC_LIBRARIES="$PWD/build/static" >/dev/null
  ninja -C build-static -j "$(nproc)" nowline
  install -D --strip build-static/nowline "$work/$name/nowline"
  cp LICENSE dist/NOTICES "$work/$name"
  tar -C "$work" --sort=name --owner=0 --group=0 -czf "dist/$name.tar.gz" "$name"
  cpack --config build-static/CPackConfig.cmake -B "$work" >/dev/null
  mv "$work"/*.deb dist
}

# One for Python 3.11, and one with the stable ABI for 3.12 and later.
build_wheels() {
  local python
  [[ -x build/python3.12/bin/python ]] ||
    micromamba create --yes --quiet --prefix "$PWD/build/python3.12" --channel conda-forge python=3.12 pip
  for python in build/release-venv/bin/python build/python3.12/bin/python; do
    rm -rf build-wheel
    "$python" -m pip wheel --quiet --no-deps --config-settings build-dir=build-wheel --wheel-dir "$work/wheels" .
  done
  PATH=$PWD/build/release-venv/bin:$PATH auditwheel repair --strip --wheel-dir dist "$work"/wheels/*.whl
}

command -v micromamba >/dev/null || { echo "Install micromamba, for a newer Python than Debian's." >&2 && exit 2; }
write_notices >dist/NOTICES
notices=-DNOWLINE_NOTICES=$PWD/dist/NOTICES
export CMAKE_ARGS="-DNOWLINE_WERROR=ON $notices" CMAKE_GENERATOR=Ninja CXX=${CXX:-c++}

build_program
build_wheels
mv "$(npm pack --silent)" "dist/nowline-$version-linux-$(node -p process.arch).tgz"
rm -rf build-node
build/release-venv/bin/python scripts/dify_package.py "dist/nowline-$version.difypkg"
(cd dist && sha256sum -- * | tee "$work/SHA256SUMS")
mv "$work/SHA256SUMS" dist
