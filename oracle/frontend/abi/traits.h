#pragma once

namespace unwindle::frontend {

/// The ways in which one C++ ABI differs from another, where a yes or a no says all.
struct AbiTraits {
  /// It then gets its arguments built from the right, and destroys them from the left.
  bool calleeDestroysParameters = false;
  /// There is one virtual destructor, which is told whether to free the object.
  bool hasOneVirtualDestructor = false;
  /// A file that needs the destructor of a complete object makes it, from that of the base.
  bool makesCompleteDestructors = false;
  /// An exception lies on the thrower's stack. The runtime makes a handler's parameter before it
  /// unwinds, runs the handler as a funclet, and ends it.
  bool hasFunclets = false;
  bool hasStructuredExceptions = false;
  bool enforcesDynamicSpecifications = false;
  /// Before C++17, an exception from a `throw()` function is undefined.
  bool trustsEmptySpecifications = false;
  /// Types are told apart by their names, and not by the addresses of their information.
  bool matchesTypesByName = false;

  bool hasNarrowMemberPointers = false;
};

inline constexpr AbiTraits itaniumTraits{.enforcesDynamicSpecifications = true};
inline constexpr AbiTraits wasmTraits{};
inline constexpr AbiTraits microsoftTraits{.calleeDestroysParameters = true,
                                           .hasOneVirtualDestructor = true,
                                           .makesCompleteDestructors = true,
                                           .hasFunclets = true,
                                           .hasStructuredExceptions = true,
                                           .trustsEmptySpecifications = true,
                                           .matchesTypesByName = true,
                                           .hasNarrowMemberPointers = true};

} // namespace unwindle::frontend
