# shellcheck shell=bash
# What the set-up scripts share: the download cache, system packages, and a private view of Debian's
# archive that needs no root and leaves the machine's apt state alone.

cache=${LILLIPUT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/lilliput}

# Lets ccache serve one checkout from the objects of another.
CCACHE_BASEDIR=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
export CCACHE_BASEDIR CCACHE_NOHASHDIR=1

say() { printf '==> %s\n' "$*" >&2; }

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# Runs a command with its output in LOG, which is shown only if the command fails.
logged() {
  local log=$1
  shift
  "$@" >"$log" 2>&1 || {
    tail -n 40 "$log" >&2
    fail "$1 failed; the whole log is $log"
  }
}

# Installs those of the named Debian packages that are missing.
install_packages() {
  local package missing=() sudo=()
  if ! command -v dpkg-query >/dev/null; then
    say "This machine has no apt. It needs the equivalents of: $*"
    return
  fi
  for package in "$@"; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    sudo=(sudo)
    sudo -v 2>/dev/null ||
      fail "packages are missing and sudo is not available. Have root run: apt-get install ${missing[*]}"
  fi
  say "Installing ${missing[*]}"
  "${sudo[@]}" apt-get update -qq >&2 || say "Some package lists could not be refreshed"
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
}

libraries=(
  catch2 libcli11-dev libfftw3-dev libfmt-dev libhdf5-dev libnetcdf-dev libopenmpi-dev libpng-dev
  librandom123-dev libtomlplusplus-dev
)

is_gpu_preset() { [[ $1 == cuda || $1 == *-?100 ]]; }
is_cross_preset() { [[ $1 == power* && $(uname -m) != ppc64le ]]; }

# Installs what building and testing PRESET needs.
install_packages_for() {
  local packages=(g++ cmake ninja-build pkg-config ccache openmpi-bin xz-utils "${libraries[@]}")
  local cross=''
  is_cross_preset "$1" && cross=-powerpc64le-linux-gnu
  packages+=("g++$cross")
  is_gpu_preset "$1" && packages+=("g++-11$cross")
  [[ $1 == sanitize* ]] && packages+=(clang libclang-rt-dev libomp-dev llvm)
  [[ $1 == *-clang ]] && packages+=(clang-19)
  [[ $1 == *-clang && -z $cross ]] && packages+=(libomp-19-dev)
  install_packages "${packages[@]}"
}

has_gpu() { nvidia-smi --list-gpus 2>/dev/null | grep -q '^GPU'; }

# The machine's own Debian 12 mirror.
debian_mirror() {
  # shellcheck disable=SC2016  # the fields are apt's, not the shell's
  apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Release: bookworm' 'Component: main' |
    sort -u | grep -m 1 -iE 'debian(\.list)?/*$' ||
    fail "apt lists no Debian 12 mirror here. Provide Kokkos yourself: see docs/building.md"
}

# Points `archive_apt` at SUITE of that mirror, for ARCHITECTURE, and refreshes its lists.
open_archive() {
  local suite=$1 architecture=$2 mirror state
  mirror=$(debian_mirror)
  state=$cache/apt/$suite-$architecture
  mkdir -p "$state"/{lists,archives}/partial
  local keyring='[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]'
  printf '%s\n' "deb $keyring $mirror $suite main non-free" "deb-src $keyring $mirror $suite main" \
    >"$state/sources.list"
  archive_options=(
    -qq -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$state/lists" -o Dir::State::Status=/dev/null -o "Dir::Cache=$state"
    -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
    -o APT::Sandbox::User=root -o Debug::NoLocking=true
  )
  archive_apt update
}

archive_apt() { apt-get "${archive_options[@]}" "$@" >&2; }

# Unpacks every package in the current folder into ROOT, and deletes the packages.
unpack_packages() {
  local root=$1 package
  for package in *.deb; do dpkg -x "$package" "$root"; done
  rm ./*.deb
}

# Makes the cache's folder NAME by calling `MAKER FOLDER` in an empty working folder, unless it is
# complete already, and prints its path. An interrupted attempt starts again from nothing.
cached() {
  local folder=$cache/$1 maker=$2
  mkdir -p "$cache"
  (
    flock 9
    [[ -e $folder/.complete ]] && exit
    rm -rf "$folder" "$folder.work"
    mkdir -p "$folder" "$folder.work"
    cd "$folder.work" || exit
    "$maker" "$folder"
    rm -rf "$folder.work"
    touch "$folder/.complete"
  ) 9>"$folder.lock" >&2
  echo "$folder"
}

# One compiler to a core, and no more than one to each 1.5 GB of free memory.
build_jobs() {
  awk -v cores="$(OMP_NUM_THREADS='' nproc)" '/^MemAvailable/ {
    fit = int($2 / 1500000); print fit < 1 ? 1 : fit < cores ? fit : cores }' /proc/meminfo
}
