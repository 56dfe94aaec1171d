#include "oracle/core/primitives.h"

#include <cassert>

namespace unwindle::core {

std::span<const PrimitiveInfo> allPrimitives() {
  using enum Primitive;
  using enum Type;
  static const PrimitiveInfo table[] = {
      {CopyBytes, "copy_bytes", {Ptr, Ptr, U64}}, // to, from, size: equal or disjoint
      {MoveBytes, "move_bytes", {Ptr, Ptr, U64}},
      {FillBytes, "fill_bytes", {Ptr, I32, U64}},
      {ForgetBytes, "forget_bytes", {Ptr, U64}},       // makes them indeterminate
      {UnspecifyBytes, "unspecify_bytes", {Ptr, U64}}, // another implementation may have others
      {EndLifetime, "end_lifetime", {Ptr, U64}},       // the environment reads them no more
      {CompareBytes, "compare_bytes", {Ptr, Ptr, U64}, I32},
      {FindByte, "find_byte", {Ptr, I32, U64}, Ptr},
      {StringLength, "string_length", {Ptr, U64}, U64}, // at most the limit
      {CompareStrings, "compare_strings", {Ptr, Ptr, U64}, I32},
      {CheckObject, "check_object", {Ptr}}, // undefined unless it points into live storage
      {SameBlock, "same_block", {Ptr, Ptr}, Bool},
      {Protect, "protect", {Ptr}},            // a write to the block is undefined from now on
      {Allocate, "allocate", {U64, U8}, Ptr}, // size, Origin
      {AllocateAligned, "allocate_aligned", {U64, U8, U64}, Ptr},
      {AllocateAutomatic, "allocate_automatic", {U64}, Ptr}, // lasts until the function is left
      {Free, "free", {Ptr, U8}},
      {FreeSized,
       "free_sized",
       {Ptr, U8, U64, U64}}, // then a size and an alignment, or 0 for either
      {WasAllocatedAs, "was_allocated_as", {Ptr, U8}, Bool},
      {AllocateException, "allocate_exception", {U64}, Ptr},
      {FreeException, "free_exception", {Ptr}},
      {AdoptException, "adopt_exception", {Ptr, Ptr, Ptr}}, // object, type information, destructor
      {BeginCatch, "begin_catch", {}},
      {EndCatch, "end_catch", {}},
      {CaughtExactly, "caught_exactly", {Ptr}, Bool}, // is this the type of the one in flight?
      {CurrentException, "current_exception", {}, Ptr},
      {RetainException, "retain_exception", {Ptr}},
      {ReleaseException, "release_exception", {Ptr}},
      {RethrowException, "rethrow_exception", {Ptr}},
      {UncaughtExceptions, "uncaught_exceptions", {}, I32},
      {RaiseStructured, "raise_structured", {U32, U32, U32, Ptr}}, // code, flags, count, parameters
      {HardwareFault, "hardware_fault", {U32}},
      {ExceptionCode, "exception_code", {}, U32}, // of the exception that a filter is asked about
      {ExceptionPointers, "exception_pointers", {}, Ptr},
      {SaveFrame, "save_frame", {Ptr}, Bool}, // under a key; false now, and true when resumed
      {LeaveFrame, "leave_frame", {Ptr}},     // returns this, and runs no cleanup
      {ResumeFrame, "resume_frame", {Ptr}, Ptr},
      {DestroyFrame, "destroy_frame", {Ptr}, Ptr}, // resumes it as if at a `return null`
      {SetTerminate, "set_terminate", {Ptr}, Ptr}, // null is the default handler
      {Terminate, "terminate", {}},
      {AtExit, "at_exit", {Ptr}},
      {AtThreadExit, "at_thread_exit", {Ptr}},
      {Exit, "exit", {I32}},
      {Halt, "halt", {I32}}, // exits with no handlers
      {Abort, "abort", {}},
      {Trap, "trap", {}},
      {Print, "print", {I32, Ptr}, I32, true}, // stream, format, then a Type and a value for each
      {Format, "format", {Ptr, U64, Ptr}, I32, true}, // buffer, size, then as print
      {Write, "write", {I32, Ptr, U64}},
  };
  return table;
}

const PrimitiveInfo& describe(Primitive primitive) {
  const PrimitiveInfo& info = allPrimitives()[static_cast<size_t>(primitive)];
  assert(info.primitive == primitive);
  return info;
}

} // namespace unwindle::core
