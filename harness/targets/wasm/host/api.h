#pragma once

// The part of Wasmtime's C API that the host uses. The library is optional, and comes with no
// header.

#include <cstddef>
#include <cstdint>

namespace unwindle::wasmtime {

/// A pointer to any of the library's own objects.
using Handle = void*;

struct Bytes {
  size_t size;
  char* data;
};

/// A value or an export: its kind, and then a union that is smaller than this one.
struct Tagged {
  uint8_t kind = 0;
  union {
    uint32_t number;
    uint64_t contents[3] = {};
  };
};
constexpr uint8_t i32Kind = 0;

enum class TrapCode : uint8_t {
  StackOverflow = 0,
  BadSignature = 5,
  Unreachable = 9,
  Interrupt = 10
};

void* find(const char* name);

/// Calls a function of the library. The arguments must have exactly the types of its parameters.
template <class Result = void, class... Arguments>
Result call(const char* name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(find(name))(arguments...);
}

} // namespace unwindle::wasmtime
