// The Itanium C++ ABI over WebAssembly's `throw` and `try_table`. There is no search: each catch
// asks the personality whether the exception is for it, and throws it on if not.

#include "harness/targets/wasm/runtime/system.h"

#include <exception>

namespace unwindle::runtime {

namespace {

/// It lies before the thrown object.
struct alignas(16) Exception {
  const void* type;
  void* (*destructor)(void*);
  void* adjusted; ///< What the handler that took it gets.
  unsigned references;
};

struct Held {
  Exception* exception;
  Held* older;
};

Held* inFlight;
Held* caught;
std::terminate_handler terminateHandler;

Exception* headerOf(void* object) { return static_cast<Exception*>(object) - 1; }

void push(Held*& stack, Exception* exception) {
  auto* added = static_cast<Held*>(obtainBlock(sizeof(Held), alignof(Held)));
  *added = {exception, stack};
  stack = added;
}

[[noreturn]] void raise(Exception* exception) {
  ++exception->references;
  exception->adjusted = exception + 1;
  push(inFlight, exception);
  __builtin_wasm_throw(0, exception);
}

void* land(Exception* exception) {
  inFlight = inFlight ? inFlight->older : nullptr;
  push(caught, exception);
  void* adjusted = exception->adjusted;
  exception->adjusted = exception + 1;
  return adjusted;
}

/// DWARF's LEB128.
int32_t readNumber(const unsigned char*& cursor, bool isSigned = false) {
  uint32_t number = 0;
  unsigned shift = 0;
  do {
    number |= (*cursor & 0x7fU) << shift;
    shift += 7;
  } while ((*cursor++ & 0x80) != 0);
  bool isNegative = isSigned && shift < 32 && (cursor[-1] & 0x40) != 0;
  return static_cast<int32_t>(isNegative ? number | (~0U << shift) : number);
}

/// The number of the clause that takes the exception, or 0. The table has a row for each pad.
int32_t select(const unsigned char* table, uint32_t pad, Exception& exception) {
  constexpr unsigned char omitted = 0xff;
  const unsigned char* cursor = table + 2;
  int32_t toTypes = table[1] == omitted ? 0 : readNumber(cursor);
  const auto* types = reinterpret_cast<const void* const*>(cursor + toTypes);
  int32_t rowsSize = readNumber(++cursor);
  const unsigned char* actions = cursor + rowsSize;
  int32_t action = 0;
  for (uint32_t row = 0; row <= pad; ++row) {
    readNumber(cursor);
    action = readNumber(cursor);
  }
  for (cursor = actions + action - 1; action != 0; cursor += action) {
    int32_t clause = readNumber(cursor, true);
    void* object = &exception + 1;
    if (clause > 0 && (!types[-clause] || handlerTakes(types[-clause], exception.type, object))) {
      exception.adjusted = object;
      return clause;
    }
    const unsigned char* link = cursor;
    action = readNumber(link, true);
  }
  return 0;
}

} // namespace

extern "C" {

/// The compiler fills in the first two before it calls the personality, and reads the third.
struct LandingContext {
  uint32_t pad;
  const unsigned char* table;
  int32_t selector;
} landingContext asm("__wasm_lpad_context");

int callPersonality(Exception* exception) asm("_Unwind_CallPersonality");
int callPersonality(Exception* exception) {
  landingContext.selector = select(landingContext.table, landingContext.pad, *exception);
  return 0;
}

void* newException(size_t size) asm("__cxa_allocate_exception");
void* newException(size_t size) {
  return static_cast<Exception*>(obtainBlock(sizeof(Exception) + size, alignof(Exception))) + 1;
}

void freeException(void* object) asm("__cxa_free_exception");
void freeException(void* object) { freeBlock(headerOf(object)); }

void throwObject(void* object, const void* type, void* (*destructor)(void*)) asm("__cxa_throw");
void throwObject(void* object, const void* type, void* (*destructor)(void*)) {
  *headerOf(object) = {type, destructor};
  raise(headerOf(object));
}

void rethrow() asm("__cxa_rethrow");
void rethrow() { caught ? raise(caught->exception) : std::terminate(); }

void* exceptionPointer(Exception* exception) asm("__cxa_get_exception_ptr");
void* exceptionPointer(Exception* exception) { return exception->adjusted; }

void* beginCatch(Exception* exception) asm("__cxa_begin_catch");
void* beginCatch(Exception* exception) { return land(exception); }

void endCatch() asm("__cxa_end_catch");
void endCatch() {
  if (!caught)
    return;
  Exception* exception = caught->exception;
  caught = caught->older;
  if (--exception->references == 0 && exception->destructor)
    exception->destructor(exception + 1);
}

const void* typeOfCaught() asm("__cxa_current_exception_type");
const void* typeOfCaught() { return caught->exception->type; }

// Restoring the module's data has reset all of the above, so this is only for itanium.cpp to clear.
void* globalsToClear() asm("__cxa_get_globals");
void* globalsToClear() {
  static void* unused[2];
  return static_cast<void*>(unused);
}

} // extern "C"

} // namespace unwindle::runtime

using namespace unwindle::runtime;

// [except.handle]: an implicit handler is active when a throw leads here.
void std::terminate() noexcept {
  if (inFlight)
    land(inFlight->exception);
  terminateHandler();
  endPath(unwindle::core::Ending::Abort);
}

std::terminate_handler std::set_terminate(terminate_handler handler) noexcept {
  terminate_handler old = terminateHandler;
  terminateHandler = handler ? handler : +[] { endPath(unwindle::core::Ending::Terminate); };
  return old;
}

std::terminate_handler std::get_terminate() noexcept { return terminateHandler; }

int std::uncaught_exceptions() noexcept {
  int count = 0;
  for (const Held* held = inFlight; held; held = held->older)
    ++count;
  return count;
}

bool std::uncaught_exception() noexcept { return inFlight != nullptr; }
