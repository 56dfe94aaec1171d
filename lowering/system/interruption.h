#pragma once

#include <atomic>
#include <utility>

namespace unwindle::system {

/// While it lives, raising the flag stops this thread as `interrupt` stops the whole process. A
/// host such as Python has several callers at once, and goes on after one of them is stopped.
class InterruptionScope {
public:
  using Flag = std::atomic<bool>;

  explicit InterruptionScope(const Flag* flag) : outer(std::exchange(active, flag)) {}
  InterruptionScope(const InterruptionScope&) = delete;
  InterruptionScope& operator=(const InterruptionScope&) = delete;
  ~InterruptionScope() { active = outer; }

  /// May be null. A thread that works for this one takes it over.
  static const Flag* current() { return active; }

private:
  static inline thread_local const Flag* active = nullptr;
  const Flag* outer;
};

} // namespace unwindle::system
