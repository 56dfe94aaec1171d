# Shared by the scripts beside it: installs what is missing, and builds.
# shellcheck shell=bash
set -euo pipefail
cd "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/.."

build_packages=(clang-22 lld-22 llvm-22-dev libclang-22-dev libclang-cpp22-dev cmake ninja-build g++
  libcli11-dev libfmt-dev libgtest-dev libgmock-dev libsqlitecpp-dev libsqlite3-dev
  libseccomp-dev libtomlplusplus-dev libz3-dev)
windows_packages=(wine wine64 g++-mingw-w64-x86-64-win32)
# The corpus records what these older compilers get wrong.
test_packages=(g++-11 clang-16 clang-19 chromium csmith libcsmith-dev)
python_packages=(python3-dev python3-pip python3-venv)
lint_packages=(clang-format-22 clang-tidy-22 git)
python=build/venv/bin/python

# Debian 12 has LLVM 22 in its security suite, which a minimal installation does not list.
# The arguments make a command run as root.
add_security_suite() {
  local mirror list=/etc/apt/sources.list.d/bookworm-security.list
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Codename: bookworm' | sed -n 1p)
  [ -n "$mirror" ] || {
    echo "apt has no LLVM 22, and this is not Debian 12. Add a source that has it." >&2
    exit 2
  }
  echo "Adding Debian's security suite, which has LLVM 22, as $list"
  echo "deb ${mirror%/}-security bookworm-security main" | "$@" tee $list >/dev/null
  "$@" apt-get update -qq
}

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
  apt-cache show llvm-22-dev >/dev/null 2>&1 || add_security_suite "${as_root[@]}"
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

# The tools of scripts/requirements.txt, in an environment of the checkout's own.
install_python_tools() {
  cmp -s scripts/requirements.txt build/venv/requirements.txt && return
  echo "Installing scripts/requirements.txt with pip, into build/venv"
  /usr/bin/python3 -m venv build/venv
  "$python" -m pip install --quiet --no-compile -r scripts/requirements.txt
  cp scripts/requirements.txt build/venv
}

# The wheel is made in the tree that `build` has filled, so nothing is compiled twice.
install_python_package() {
  install_python_tools
  SKBUILD_BUILD_DIR=build SKBUILD_CMAKE_DEFINE=BUILD_TESTING=ON CC=clang-22 CXX=clang++-22 \
    "$python" -m pip install --quiet --no-build-isolation --no-deps --force-reinstall .
}
