#pragma once

#include "lowering/files.h"

namespace unwindle::harness {

/// A script that stands in for a compiler. It is Clang 22, except that it first runs `onCompile`
/// when it is asked for an object file, with the case in `$source` and the object in `$object`.
class FakeCompiler {
public:
  explicit FakeCompiler(const std::string& onCompile) {
    lowering::writeFile(command(), R"(#!/bin/sh
for argument; do
  case $argument in *.cpp) source=$argument ;; *.o) object=$argument ;; -c) compiles=1 ;; esac
done
here=$(dirname "$0")
if [ "$compiles" ]; then
)" + onCompile + "\nfi\nexec clang++-22 \"$@\"\n");
    std::filesystem::permissions(command(), std::filesystem::perms::owner_all);
  }

  std::string command() const { return folder / "compiler"; }

  lowering::TemporaryFolder folder;
};

} // namespace unwindle::harness
