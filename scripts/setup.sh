# Shared by the scripts beside it: installs what is missing, and builds.
# shellcheck shell=bash
set -euo pipefail
cd "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/.."

build_packages=(clang-22 lld-22 llvm-22-dev libclang-22-dev libclang-cpp22-dev cmake ninja-build g++
  libcli11-dev libfmt-dev libgtest-dev libgmock-dev libsqlitecpp-dev libsqlite3-dev
  libtomlplusplus-dev libz3-dev)
windows_packages=(wine wine64 g++-mingw-w64-x86-64-win32)
# The corpus records what these older compilers get wrong.
test_packages=(g++-11 clang-16 clang-19 chromium)

install_missing() {
  local package missing=() as_root=()
  for package in "$@"; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
      missing+=("$package")
  done
  [ ${#missing[@]} -eq 0 ] && return
  echo "Installing with apt-get: ${missing[*]}"
  if [ "$(id -u)" -ne 0 ]; then
    command -v sudo >/dev/null || {
      echo "That needs root or sudo. Install them, and run this again." >&2
      exit 2
    }
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# build TARGET...
build() {
  [ -f build/build.ninja ] ||
    cmake -S . -B build -G Ninja --log-level=WARNING -DCMAKE_C_COMPILER=clang-22 \
      -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld
  cmake --build build --parallel "$(nproc)" --target "$@"
}
