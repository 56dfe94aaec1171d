// The global operator new and delete, for targets with no C++ library. They are weak, so that a
// case may replace them, and each form calls the next plainer one.

#include "harness/targets/runtime/state.h"

#include <new>

using namespace unwindle::runtime;
using std::align_val_t;
using std::nothrow_t;

#define UNWINDLE_WEAK __attribute__((weak))

template <class Allocate> static void* orNull(Allocate allocate) noexcept {
  try {
    return allocate();
  } catch (...) {
    return nullptr;
  }
}

UNWINDLE_WEAK void* operator new(size_t size) { return unwindleNew(size); }
UNWINDLE_WEAK void* operator new(size_t size, align_val_t alignment) {
  return unwindleNewAligned(size, static_cast<size_t>(alignment));
}
UNWINDLE_WEAK void* operator new[](size_t size) { return operator new(size); }
UNWINDLE_WEAK void* operator new[](size_t size, align_val_t alignment) {
  return operator new(size, alignment);
}
UNWINDLE_WEAK void* operator new(size_t size, const nothrow_t& /*tag*/) noexcept {
  return orNull([=] { return operator new(size); });
}
UNWINDLE_WEAK void* operator new[](size_t size, const nothrow_t& /*tag*/) noexcept {
  return orNull([=] { return operator new[](size); });
}

UNWINDLE_WEAK void operator delete(void* block) noexcept { unwindleDelete(block); }
UNWINDLE_WEAK void operator delete(void* block, align_val_t /*alignment*/) noexcept {
  unwindleDelete(block);
}
UNWINDLE_WEAK void operator delete[](void* block) noexcept { operator delete(block); }
UNWINDLE_WEAK void operator delete[](void* block, align_val_t alignment) noexcept {
  operator delete(block, alignment);
}
UNWINDLE_WEAK void operator delete(void* block, size_t /*size*/) noexcept {
  operator delete(block);
}
UNWINDLE_WEAK void operator delete[](void* block, size_t /*size*/) noexcept {
  operator delete[](block);
}
UNWINDLE_WEAK void operator delete(void* block, size_t /*size*/, align_val_t alignment) noexcept {
  operator delete(block, alignment);
}
UNWINDLE_WEAK void operator delete[](void* block, size_t /*size*/, align_val_t alignment) noexcept {
  operator delete[](block, alignment);
}
UNWINDLE_WEAK void operator delete(void* block, const nothrow_t& /*tag*/) noexcept {
  operator delete(block);
}
UNWINDLE_WEAK void operator delete[](void* block, const nothrow_t& /*tag*/) noexcept {
  operator delete[](block);
}
