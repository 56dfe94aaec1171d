#pragma once

// The runtimes read this too, and have no C++ library.
#include <cstdint>

namespace unwindle::core {

/// What a case is compiled for. Code asks for a property of its row, and not which one it is.
enum class Platform : uint8_t { Linux, Mingw, Msvc, Wasm32, Count };

enum class System : uint8_t { Linux, Windows, Wasm };
/// Microsoft's comes with structured exceptions.
enum class CxxAbi : uint8_t { Itanium, Microsoft };

struct PlatformInfo {
  const char* name; ///< In core text, signatures and reports.
  const char* triple;
  System system;
  CxxAbi abi;
  unsigned pointerSize;
  /// Whether the headers in oracle/library/sdk stand in for its library's.
  bool usesOurHeaders;
};

inline constexpr PlatformInfo platforms[] = {
    {"linux", "x86_64-pc-linux-gnu", System::Linux, CxxAbi::Itanium, 8, false},
    {"mingw", "x86_64-w64-windows-gnu", System::Windows, CxxAbi::Itanium, 8, false},
    {"msvc", "x86_64-pc-windows-msvc", System::Windows, CxxAbi::Microsoft, 8, true},
    {"wasm32", "wasm32-unknown-unknown", System::Wasm, CxxAbi::Itanium, 4, true},
};
static_assert(sizeof platforms == sizeof(PlatformInfo) * static_cast<unsigned>(Platform::Count));

constexpr const PlatformInfo& infoOf(Platform platform) {
  return platforms[static_cast<unsigned>(platform)];
}
constexpr const char* tripleOf(Platform platform) { return infoOf(platform).triple; }
constexpr unsigned pointerSizeOn(Platform platform) { return infoOf(platform).pointerSize; }
constexpr bool usesOurHeaders(Platform platform) { return infoOf(platform).usesOurHeaders; }
constexpr bool isLinux(Platform platform) { return infoOf(platform).system == System::Linux; }
constexpr bool isWindows(Platform platform) { return infoOf(platform).system == System::Windows; }
constexpr bool isWebAssembly(Platform platform) { return infoOf(platform).system == System::Wasm; }
constexpr bool hasMicrosoftAbi(Platform platform) {
  return infoOf(platform).abi == CxxAbi::Microsoft;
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
