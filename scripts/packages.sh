# shellcheck shell=bash
# The packages of Debian or Ubuntu that each job needs, and how they get installed.

# Debian 12's usual Boost is too old.
boost=libboost-url-dev
! grep -qs '^VERSION_CODENAME=bookworm' /etc/os-release || boost=libboost-url1.81-dev

# shellcheck disable=SC2034  # Read by the scripts that source this one.
program_packages=(
  ca-certificates ccache cmake g++ ninja-build tzdata
  "$boost" libcctz-dev libcli11-dev libfmt-dev libmimalloc-dev libpq-dev libsimdjson-dev
  libspdlog-dev libsqlite3-dev libssl-dev libtomlplusplus-dev libutf8proc-dev nlohmann-json3-dev zlib1g-dev
  libcld2-dev libcsv-dev libgumbo-dev libhwy-dev libprotozero-dev libstemmer-dev libyaml-cpp-dev libzstd-dev
  libical-dev libpg-query-dev
)
# shellcheck disable=SC2034
test_packages=(
  curl dpkg-dev file git jq libfaketime libgmock-dev libgtest-dev librapidcheck-dev postgresql
  pandoc pgbouncer poppler-utils
)
# Ubuntu's is only a snap, so there the tests of the inspector use one that is installed, or are skipped.
grep -qs '^ID=ubuntu' /etc/os-release || test_packages+=(chromium)

# Installs those of the named packages that are missing, or names them and fails.
require_packages() {
  local installed missing=() elevate=() package
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu, so nothing is installed for you. The build needs the like of: $*" >&2
    return
  fi

  installed=$(dpkg-query --show --showformat='${Package} ${db:Status-Status}\n' "$@" 2>/dev/null || true)
  for package; do
    [[ $'\n'$installed$'\n' == *$'\n'"$package installed"$'\n'* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null || ! { sudo -n true 2>/dev/null || sudo -v; }; then
      echo "Packages are missing. As root, run: apt-get install ${missing[*]}" >&2
      return 2
    fi
    elevate=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  "${elevate[@]}" apt-get update -qq >&2
  "${elevate[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Makes a virtual environment with a requirements file's packages, unless it has them already.
require_python() {
  local folder=$1 requirements=$2
  cmp -s "$requirements" "$folder/requirements.txt" && return
  require_packages python3-venv
  /usr/bin/python3 -m venv --clear "$folder"
  "$folder/bin/pip" install --quiet --disable-pip-version-check --no-compile --requirement "$requirements" >&2
  cp "$requirements" "$folder/requirements.txt"
}

# Installs the npm packages that a folder's lock file names, unless they are there already.
require_node() {
  local folder=$1
  cmp -s "$folder/package-lock.json" "$folder/node_modules/installed-lock.json" && return
  command -v npm >/dev/null || require_packages nodejs npm
  (cd "$folder" && npm ci --silent --no-audit --no-fund --ignore-scripts >&2)
  cp "$folder/package-lock.json" "$folder/node_modules/installed-lock.json"
}
