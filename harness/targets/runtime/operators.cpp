// The global operator new and delete. They are weak, so that a case may replace them, and each form
// calls the next plainer one. For MinGW, the environment's object has the aliases.

#include "harness/targets/runtime/state.h"

#include <new>

using namespace unwindle::runtime;
using std::align_val_t;
using std::nothrow_t;
using unwindle::core::HeapCall;
using unwindle::core::HeapFamily;

#ifdef __MINGW32__
#define UNWINDLE_FORM(Result, form, name, parameters) extern "C" Result name parameters
#else
#define UNWINDLE_FORM(Result, form, name, parameters)                                              \
  __attribute__((weak, alias(#name))) Result form parameters;                                      \
  extern "C" Result name parameters
#endif

namespace {

/// What the forms that led to the plainest one were told.
HeapCall passedOn{HeapFamily::New};

HeapCall takeCall(size_t alignment) {
  HeapCall call{passedOn.family, passedOn.size, alignment};
  passedOn = {HeapFamily::New};
  return call;
}

/// A form that the case has replaced takes nothing.
struct Passing {
  explicit Passing(HeapFamily family) { passedOn.family = family; }
  explicit Passing(size_t size) { passedOn.size = size; }
  ~Passing() { passedOn = {HeapFamily::New}; }
};

template <class Allocate> void* orNull(Allocate allocate) noexcept {
  try {
    return allocate();
  } catch (...) {
    return nullptr;
  }
}

} // namespace

UNWINDLE_FORM(void*, operator new, unwindleNewAligned, (size_t size, align_val_t alignment)) {
  passedOn.size = size;
  return allocate(takeCall(static_cast<size_t>(alignment)));
}
UNWINDLE_FORM(void*, operator new, unwindleNew, (size_t size)) {
  return unwindleNewAligned(size, {});
}
UNWINDLE_FORM(void*, operator new[], unwindleNewArray, (size_t size)) {
  Passing passing(HeapFamily::NewArray);
  return operator new(size);
}
UNWINDLE_FORM(void*, operator new[], unwindleNewArrayAligned,
              (size_t size, align_val_t alignment)) {
  Passing passing(HeapFamily::NewArray);
  return operator new(size, alignment);
}
UNWINDLE_FORM(void*, operator new, unwindleNewNothrow, (size_t size, const nothrow_t&) noexcept) {
  return orNull([=] { return operator new(size); });
}
UNWINDLE_FORM(void*, operator new[], unwindleNewArrayNothrow,
              (size_t size, const nothrow_t&) noexcept) {
  return orNull([=] { return operator new[](size); });
}

UNWINDLE_FORM(void, operator delete, unwindleDeleteAligned,
              (void* block, align_val_t alignment) noexcept) {
  deallocate(block, takeCall(static_cast<size_t>(alignment)));
}
UNWINDLE_FORM(void, operator delete, unwindleDelete, (void* block) noexcept) {
  unwindleDeleteAligned(block, {});
}
UNWINDLE_FORM(void, operator delete[], unwindleDeleteArray, (void* block) noexcept) {
  Passing passing(HeapFamily::NewArray);
  operator delete(block);
}
UNWINDLE_FORM(void, operator delete[], unwindleDeleteArrayAligned,
              (void* block, align_val_t alignment) noexcept) {
  Passing passing(HeapFamily::NewArray);
  operator delete(block, alignment);
}
UNWINDLE_FORM(void, operator delete, unwindleDeleteSized, (void* block, size_t size) noexcept) {
  Passing passing(size);
  operator delete(block);
}
UNWINDLE_FORM(void, operator delete[], unwindleDeleteArraySized,
              (void* block, size_t size) noexcept) {
  Passing passing(size);
  operator delete[](block);
}
UNWINDLE_FORM(void, operator delete, unwindleDeleteSizedAligned,
              (void* block, size_t size, align_val_t alignment) noexcept) {
  Passing passing(size);
  operator delete(block, alignment);
}
UNWINDLE_FORM(void, operator delete[], unwindleDeleteArraySizedAligned,
              (void* block, size_t size, align_val_t alignment) noexcept) {
  Passing passing(size);
  operator delete[](block, alignment);
}
UNWINDLE_FORM(void, operator delete, unwindleDeleteNothrow,
              (void* block, const nothrow_t&) noexcept) {
  operator delete(block);
}
UNWINDLE_FORM(void, operator delete[], unwindleDeleteArrayNothrow,
              (void* block, const nothrow_t&) noexcept) {
  operator delete[](block);
}
