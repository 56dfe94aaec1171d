#pragma once

#include <cstdint>

namespace unwindle::wasmtime {

/// How Wasmtime compiles a module. Cranelift's verifier and regalloc2's checker are always on.
struct Configuration {
  const char* name;
  bool optimises;
  bool allocatesInOnePass;
  bool interprets = false;
};

constexpr Configuration configurations[] = {
    {"opt-level=speed, regalloc=backtracking", true, false},
    {"opt-level=none, regalloc=single-pass", false, true},
    {"opt-level=speed, regalloc=single-pass", true, true},
    {"opt-level=none, regalloc=backtracking", false, false},
    // It has a back end of its own, and so a say in which of the others is wrong.
    {"the Pulley interpreter", false, false, true},
};
constexpr uint32_t quickest = 1;
constexpr uint32_t interpreter = 4;

/// The exit status of the host, other than 0.
enum class Status : uint8_t { Unusable = 2, InvalidModule, CompileFailed };

} // namespace unwindle::wasmtime
