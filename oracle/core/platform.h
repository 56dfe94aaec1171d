#pragma once

#include <cstdint>

namespace unwindle::core {

/// The system and ABI that a case is compiled for. All are x86-64.
enum class Platform : uint8_t {
  Linux,
  Mingw, ///< Windows, with the Itanium C++ ABI.
  Msvc,  ///< Windows, with Microsoft's C++ ABI and structured exceptions.
};

// Codes of structured exceptions.
constexpr uint32_t accessViolation = 0xc0000005;
constexpr uint32_t illegalInstruction = 0xc000001d;
constexpr uint32_t cxxExceptionCode = 0xe06d7363;

/// Whether Windows, Wine or a C++ runtime would act on a raised code by itself.
constexpr bool isReservedCode(uint32_t code) {
  return code == cxxExceptionCode || (code & 0x10000000) != 0 || code >> 16 == 0x4001 ||
         code == 0x406d1388 || code == 0xe0434f4d || code == 0xe0434352 || code >> 24 == 0x20 ||
         (code >> 16 == 0x8000 && code != 0x80000002);
}

} // namespace unwindle::core
