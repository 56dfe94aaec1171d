#pragma once

#include "oracle/judge/trace.h"
#include "oracle/machine/machine.h"

namespace unwindle::judge {

/// For each callee, whether its first word starts or ends an object that the environment both
/// builds and destroys. Two such objects cannot be at one address at once.
enum class Lifetime : uint8_t {
  Untracked,
  Starts,
  Ends,
  Consumes, ///< In Microsoft's ABI it destroys an argument, and no event shows that.
};
core::Table<core::CalleeId, Lifetime> lifetimesOf(const core::Program& program);

/// Follows an observed trace. Objects are compared by identity: the first sight of a block fixes
/// its native address, and every later one must agree.
class Matcher {
public:
  Matcher(const Trace& trace, const core::Table<core::CalleeId, Lifetime>& lifetimes,
          bool seesMemory = true)
      : trace(&trace), lifetimes(&lifetimes), seesMemory(seesMemory) {}
  /// One that does not mind objects that overlap.
  explicit Matcher(const Trace& trace, bool seesMemory = false)
      : trace(&trace), seesMemory(seesMemory) {}

  /// Moves past the event if it is the next one observed. Without a machine to ask, an object
  /// counts as live until its destructor is seen.
  bool accept(const machine::Event& event, const machine::Machine* machine = nullptr);
  void skip(size_t items) { next += items; }

  size_t position() const { return next; }
  bool isDone() const { return next >= trace->size(); }
  /// Whether the last event failed only because its object shares an address with a live one.
  bool sawOverlap() const { return overlap; }
  /// The word of its memory at which the last event failed, if it did so.
  std::optional<size_t> wrongMemoryWord() const { return wrongWord; }
  uint64_t fingerprint(const machine::Machine& machine) const;

private:
  struct Binding {
    machine::Pointer object;
    uint64_t address;
  };

  bool matches(const machine::Word& expected, uint64_t observed);
  bool acceptPrintedAddress(const machine::Word& expected);
  bool acceptMemory(const machine::Event& event, const Trace::Item& item);
  bool track(Lifetime lifetime, Binding binding, const machine::Machine* machine);

  const Trace* trace;
  const core::Table<core::CalleeId, Lifetime>* lifetimes = nullptr;
  bool seesMemory;
  size_t next = 0;
  bool overlap = false;
  std::optional<size_t> wrongWord;
  llvm::SmallVector<Binding, 16> blocks;
  llvm::SmallVector<Binding, 8> liveObjects;
  llvm::SmallVector<Binding, 8> begun;
};

} // namespace unwindle::judge
