// The case's calls of the C library's heap. The libraries' own calls do not come here.

#include "harness/targets/runtime/state.h"

#include <cstring>

namespace unwindle::runtime {

using core::HeapFamily;

UNWINDLE_WRAP(void*, Malloc, "malloc", (size_t size)) {
  return allocate({HeapFamily::Malloc, size});
}

UNWINDLE_WRAP(void*, Calloc, "calloc", (size_t count, size_t size)) {
  return allocateZeroed(count, size);
}

UNWINDLE_WRAP(void*, Strdup, "strdup", (const char* text)) {
  size_t size = std::strlen(text) + 1;
  void* copy = wrappedMalloc(size);
  return copy ? std::memcpy(copy, text, size) : nullptr;
}

UNWINDLE_WRAP(void, Free, "free", (void* block)) { deallocate(block, {HeapFamily::Malloc}); }

} // namespace unwindle::runtime
