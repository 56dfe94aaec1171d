#pragma once

#include <cstdint>

namespace unwindle::core {

/// The system and ABI that a case is compiled for. All but the last are x86-64.
enum class Platform : uint8_t {
  Linux,
  Mingw,  ///< Windows, with the Itanium C++ ABI.
  Msvc,   ///< Windows, with Microsoft's C++ ABI and structured exceptions.
  Wasm32, ///< WebAssembly with no system, and its variant of the Itanium C++ ABI.
};

constexpr const char* tripleOf(Platform platform) {
  switch (platform) {
  case Platform::Mingw: return "x86_64-w64-windows-gnu";
  case Platform::Msvc: return "x86_64-pc-windows-msvc";
  case Platform::Wasm32: return "wasm32-unknown-unknown";
  case Platform::Linux: break;
  }
  return "x86_64-pc-linux-gnu";
}

constexpr unsigned pointerSizeOn(Platform platform) { return platform == Platform::Wasm32 ? 4 : 8; }
constexpr bool isWindows(Platform platform) {
  return platform == Platform::Mingw || platform == Platform::Msvc;
}
/// Whether the headers in oracle/library/sdk stand in for its library's.
constexpr bool usesOurHeaders(Platform platform) {
  return platform == Platform::Msvc || platform == Platform::Wasm32;
}

// Codes of structured exceptions.
constexpr uint32_t accessViolation = 0xc0000005;
constexpr uint32_t illegalInstruction = 0xc000001d;
constexpr uint32_t cxxExceptionCode = 0xe06d7363;

/// An EXCEPTION_POINTERS, and then the EXCEPTION_RECORD that it points to.
namespace exception_record {
constexpr uint32_t noncontinuableFlag = 1;
constexpr uint32_t nestedFlag = 0x10;
constexpr uint32_t parameterLimit = 15;

constexpr uint32_t recordAt = 16;
constexpr uint32_t flagsAt = recordAt + 4;
constexpr uint32_t chainAt = recordAt + 8;
constexpr uint32_t countAt = recordAt + 24;
constexpr uint32_t parametersAt = recordAt + 32;
constexpr uint32_t pointersSize = parametersAt + (8 * parameterLimit);
} // namespace exception_record

/// Whether Windows, Wine or a C++ runtime would act on a raised code by itself.
constexpr bool isReservedCode(uint32_t code) {
  return code == cxxExceptionCode || (code & 0x10000000) != 0 || code >> 16 == 0x4001 ||
         code == 0x406d1388 || code == 0xe0434f4d || code == 0xe0434352 || code >> 24 == 0x20 ||
         (code >> 16 == 0x8000 && code != 0x80000002);
}

} // namespace unwindle::core
