#!/usr/bin/env bash
# Builds static archives in FOLDER, from Debian's sources, of the libraries that it ships only as
# shared ones, and of two that would bring many more: libical without ICU, and libpq without Kerberos
# and LDAP. The sources match the installed headers.
set -euo pipefail
mkdir -p "$1"
out=$(readlink -f "$1")
work=$out/work

fetch_sources() {
  mkdir -p "$work/lists/partial"
  # shellcheck disable=SC2016  # The fields are apt's own.
  apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Origin: Debian' |
    sort -u >"$work/sources.list"
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" -o APT::Sandbox::User=root)
  "${apt[@]}" update
  (cd "$work" && "${apt[@]}" source "$@")
  # Of libical, the upstream archive alone is needed.
  local uri file sum
  read -r uri file _ sum < <("${apt[@]}" source --print-uris libical-dev | grep '[.]orig[.]tar[.]gz ' | tr -d "'")
  /usr/lib/apt/apt-helper -qq -o APT::Sandbox::User=root download-file "$uri" "$work/$file" "$sum"
  tar -C "$work" -xf "$work/$file"
}

# with_cmake SOURCE TARGET [OPTIONS]
with_cmake() {
  local source=("$work/$1"-*/)
  cmake -S "${source[0]}" -B "$work/build-$1" -G Ninja -Wno-dev -DCMAKE_BUILD_TYPE=Release \
    -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF -DCMAKE_POSITION_INDEPENDENT_CODE=ON "${@:3}"
  cmake --build "$work/build-$1" --target "$2" --parallel "$(nproc)"
  find "$work/build-$1" -name '*.a' -exec cp {} "$out" ';'
}

# It has functions of the same names as libpg_query's, so all but its own interface are hidden.
build_libpq() (
  cd "$work"/postgresql-*/
  ./configure --quiet --with-ssl=openssl --without-readline --without-zlib --without-icu
  make --silent -C src/backend generated-headers
  make --silent --jobs "$(nproc)" -C src/common libpgcommon_shlib.a
  make --silent --jobs "$(nproc)" -C src/port libpgport_shlib.a
  make --silent --jobs "$(nproc)" -C src/interfaces/libpq libpq.a
  ld --relocatable -o pq.o --whole-archive src/interfaces/libpq/libpq.a --no-whole-archive \
    src/common/libpgcommon_shlib.a src/port/libpgport_shlib.a
  objcopy --wildcard --keep-global-symbol 'PQ*' pq.o
  ar rcs "$out/libpq.a" pq.o
)

packages=(libcld2-dev libfmt-dev libhwy-dev libmimalloc-dev libpq-dev libsimdjson-dev libspdlog-dev)
# shellcheck disable=SC2016  # The fields are dpkg's own.
wanted=$(dpkg-query --show --showformat='${source:Package} ${source:Upstream-Version}\n' "${packages[@]}" \
  libical-dev libtomlplusplus-dev && cksum <"$0")
[[ $(cat "$out/built" 2>/dev/null) != "$wanted" ]] || exit 0

rm -rf "$work" "$out"/*.a
fetch_sources "${packages[@]}"
export CMAKE_C_COMPILER_LAUNCHER=ccache CMAKE_CXX_COMPILER_LAUNCHER=ccache
sed -i 's/ SHARED / STATIC /' "$work"/cld2-*/CMakeLists.txt
with_cmake cld2 cld2 -DCMAKE_CXX_FLAGS=-std=c++98
with_cmake fmtlib fmt -DFMT_DOC=OFF -DFMT_TEST=OFF
with_cmake highway hwy -DHWY_ENABLE_CONTRIB=OFF -DHWY_ENABLE_EXAMPLES=OFF -DHWY_ENABLE_TESTS=OFF
with_cmake libical ical -DSTATIC_ONLY=ON -DICAL_GLIB=OFF -DICAL_BUILD_DOCS=OFF -DWITH_CXX_BINDINGS=OFF \
  -DLIBICAL_BUILD_TESTING=OFF -DCMAKE_DISABLE_FIND_PACKAGE_ICU=ON -DCMAKE_DISABLE_FIND_PACKAGE_BerkeleyDB=ON
with_cmake mimalloc mimalloc-static -DMI_OVERRIDE=OFF -DMI_BUILD_TESTS=OFF
with_cmake simdjson simdjson -DSIMDJSON_DEVELOPER_MODE=OFF
with_cmake spdlog spdlog -DSPDLOG_FMT_EXTERNAL=ON -DSPDLOG_BUILD_EXAMPLE=OFF
echo '#include <toml++/toml.h>' >"$work/toml.cpp"
ccache c++ -std=c++20 -O2 -fPIC -DTOML_HEADER_ONLY=0 -DTOML_IMPLEMENTATION -c "$work/toml.cpp" -o "$work/toml.o"
ar rcs "$out/libtomlplusplus.a" "$work/toml.o"
build_libpq
rm -rf "$work"
echo "$wanted" >"$out/built"
