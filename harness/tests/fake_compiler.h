#pragma once

#include "lowering/system/files.h"

namespace unwindle::harness {

/// A script that stands in for a compiler. It is Clang 22, except that it first runs `onCompile`
/// when it is asked for an object file, with the case in `$source` and the object in `$object`.
class FakeCompiler {
public:
  explicit FakeCompiler(const std::string& onCompile, const std::string& real = "clang++-22") {
    system::writeFile(command(), R"(#!/bin/sh
for argument; do
  case $argument in *.cpp | *.ll) source=$argument ;; *.o) object=$argument ;; -c) compiles=1 ;; esac
done
here=$(dirname "$0")
if [ "$compiles" ]; then
)" + onCompile + "\nfi\nexec " + real +
                                     " \"$@\"\n");
    std::filesystem::permissions(command(), std::filesystem::perms::owner_all);
  }

  std::string command() const { return folder / "compiler"; }

  system::TemporaryFolder folder;
};

/// What a `FakeCompiler` runs in order to have a bug: `edit` is a sed script for the front end's
/// IR.
inline std::string editingIr(const std::string& edit) {
  return R"(clang++-22 "$@" -S -emit-llvm -Xclang -disable-llvm-passes -o "$object.ll" || exit
sed -i ')" +
         edit + R"(' "$object.ll"
exec clang++-22 -w -c "$object.ll" -o "$object")";
}

} // namespace unwindle::harness
