// Microsoft's C++ ABI and structured exceptions: raising them for the environment, and seeing what
// leaves an entry.

#include "harness/targets/windows/runtime/system.h"

#include <exception>

namespace unwindle::runtime {

/// The runtime keeps a chain of these on the stack, one for each active handler.
struct ActiveHandler {
  void* object;
  ActiveHandler* older;
};

extern "C" {
[[noreturn]] void cxxThrow(void* object, void* type) asm("_CxxThrowException");
void** currentRecord() asm("__current_exception");
void** currentContext() asm("__current_exception_context");
int* unwindingCount() asm("__processing_throw");
void linkHandler(ActiveHandler* handler, void* object) asm("_CreateFrameInfo");
void unlinkHandler(ActiveHandler* handler) asm("_FindAndUnlinkFrame");
[[noreturn]] void libraryTerminate() asm("terminate");
std::terminate_handler librarySetTerminate(std::terminate_handler handler) asm("set_terminate");
}

namespace {

// The parameters of a C++ exception's record.
constexpr size_t objectParameter = 1;
constexpr size_t typeParameter = 2;
constexpr size_t baseParameter = 3;

struct Escaping {
  uint64_t nameHash;
  void* object;
  uint32_t code;
};

// The tables point to each other by offsets into the image. harness/targets/windows/throw_info.cpp
// has their layout.
uint64_t nameHashOf(const EXCEPTION_RECORD& record) {
  auto at = [&](uint32_t offset) {
    return __builtin_bit_cast(const uint32_t*, record.ExceptionInformation[baseParameter] + offset);
  };
  const auto* throwInfo =
      __builtin_bit_cast(const uint32_t*, record.ExceptionInformation[typeParameter]);
  const uint32_t* descriptor = at(at(at(throwInfo[3])[1])[1]);
  uint64_t hash = 0;
  if ((throwInfo[0] & 1) != 0)
    hash = core::mix(hash, 'C');
  if ((throwInfo[0] & 2) != 0)
    hash = core::mix(hash, 'V');
  return core::hashText(reinterpret_cast<const char*>(descriptor + 4), hash);
}

/// Takes a structured exception, and only looks at a C++ one.
long filterEscape(const EXCEPTION_RECORD& record, Escaping& escaping) {
  if (isTrap(record))
    endPath(core::Ending::Trap);
  escaping.code = record.ExceptionCode;
  if (record.ExceptionCode != core::cxxExceptionCode)
    return EXCEPTION_EXECUTE_HANDLER;
  if (record.ExceptionInformation[typeParameter] != 0) {
    escaping.nameHash = nameHashOf(record);
    escaping.object = __builtin_bit_cast(void*, record.ExceptionInformation[objectParameter]);
  }
  return EXCEPTION_CONTINUE_SEARCH;
}

__attribute__((noinline)) void callFiltering(void (*call)(void*), void* argument,
                                             Escaping& escaping) {
  __try {
    call(argument);
  } __except (filterEscape(*GetExceptionInformation()->ExceptionRecord, escaping)) {
    showMemoryAtEnd();
    beginRecord(core::EventKind::Escape);
    addWord(core::structuredName);
    addWord(escaping.code);
  }
}

long onUnhandled(EXCEPTION_POINTERS* pointers) {
  const EXCEPTION_RECORD& record = *pointers->ExceptionRecord;
  if (record.ExceptionCode == core::cxxExceptionCode)
    libraryTerminate();
  if (isTrap(record))
    endPath(core::Ending::Trap);
  endPath(core::Ending::Unhandled, record.ExceptionCode);
}

} // namespace

UNWINDLE_WRAP(void, RaiseException, "RaiseException",
              (DWORD code, DWORD flags, DWORD count, const void* values)) {
  noteRaised(code);
  realRaiseException(code, flags, count, values);
}

void resetExceptions() {
  *currentRecord() = *currentContext() = nullptr;
  *unwindingCount() = 0;
  setUnhandledFilter(onUnhandled);
}

void leaveHandlers() {
  ActiveHandler newest{};
  linkHandler(&newest, nullptr);
  for (ActiveHandler* handler = &newest; handler; handler = handler->older)
    unlinkHandler(handler);
}

// The oracle never runs out of memory, so such a path says nothing of the compiler.
void throwBadAlloc() { endPath(core::Ending::Timeout); }

void* allocateException(size_t size) { return obtainBlock(size, 128); }

void throwException(void* object, void* type) { cxxThrow(object, type); }

void raiseStructured(uint32_t code) { wrappedRaiseException(code, 0, 0, nullptr); }

void callCatching(void (*call)(void*), void* argument) {
  Escaping escaping{};
  try {
    callFiltering(call, argument, escaping);
  } catch (...) {
    recordEscape(escaping.nameHash, escaping.object);
  }
}

} // namespace unwindle::runtime

using namespace unwindle::runtime;

// NOLINTBEGIN(bugprone-std-namespace-modification): this is the case's standard library.
void std::terminate() noexcept { libraryTerminate(); }
std::terminate_handler std::set_terminate(terminate_handler handler) noexcept {
  return librarySetTerminate(handler);
}
std::terminate_handler std::get_terminate() noexcept {
  terminate_handler handler = set_terminate(nullptr);
  set_terminate(handler);
  return handler;
}
int std::uncaught_exceptions() noexcept { return *unwindingCount(); }
bool std::uncaught_exception() noexcept { return *unwindingCount() != 0; }
// NOLINTEND(bugprone-std-namespace-modification)
