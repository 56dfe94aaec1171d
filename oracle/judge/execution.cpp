#include "oracle/judge/execution.h"

#include <fmt/format.h>

namespace unwindle::judge {

using namespace core;
using machine::Machine;

namespace {

/// The observed number if it has the right sign, and else the plainest that has.
uint64_t numberLike(int64_t sign, int64_t observed) {
  return sign < 0 ? std::min<int64_t>(observed, -1) : std::max<int64_t>(observed, 1);
}

class Recorder final : public machine::Observer {
public:
  Recorder(const Machine& machine, const paths::Path& path, std::optional<size_t> dropped)
      : machine(machine), path(path), dropped(dropped) {
    labels = &execution.labels;
  }

  bool hasDropped() const { return dropped && execution.spans.size() > *dropped; }

  bool see(const machine::Event& event, const Machine& state) override {
    execution.events.push_back(event);
    execution.labelEnds.push_back(execution.labels.size());
    execution.locations.push_back(state.location());
    std::vector<machine::Point> stack = state.points();
    execution.outermost.push_back(stack.empty() ? std::nullopt : std::optional(stack.front()));
    return true;
  }
  Decision decide(const machine::Question& question, const Machine& state) override {
    return path.decide(state.loadedCode(), question.callee, question.nth);
  }
  bool cleanupStarts(machine::Point site, bool unwinding) override {
    bool runs = dropped != execution.spans.size();
    if (runs)
      open.push_back(execution.spans.size());
    size_t raises = execution.raises.size();
    execution.spans.push_back(
        {site, here(), here(), unwinding, machine.points(), raises, raises,
         machine.departureOver(site) == Departure::Destroy,
         std::get<Cleanup>(machine.loadedCode().instructions[site].statement->node).rule});
    return runs;
  }
  void cleanupEnds() override {
    execution.spans[open.back()].end = here();
    execution.spans[open.back()].endRaise = execution.raises.size();
    open.pop_back();
  }
  void calls(machine::Point site) override { execution.calls.push_back(site); }
  void cleanupWithdrawn(machine::Point site) override {
    execution.withdrawals.push_back({here(), site});
  }
  void relies(Rule rule) override { execution.reliances.push_back({here(), rule}); }
  void raised(TypeId /*type*/, bool /*again*/, const Machine& state) override {
    execution.raises.push_back({here(), state.location()});
  }

  Execution finish(machine::Status status, uint64_t steps) {
    execution.steps = steps;
    while (!open.empty())
      cleanupEnds();
    execution.neverRun = machine.pendingCleanups();
    execution.status = status;
    return std::move(execution);
  }

private:
  size_t here() const { return execution.events.size(); }

  const Machine& machine;
  const paths::Path& path;
  std::optional<size_t> dropped;
  Execution execution;
  std::vector<size_t> open;
};

} // namespace

Trace Execution::trace(const Trace* beside, size_t agreed) const {
  Trace trace;
  std::map<uint64_t, uint64_t> addresses;
  for (auto [position, event] : llvm::enumerate(events)) {
    llvm::SmallVector<uint64_t> words;
    const Trace::Item* twin =
        beside && trace.size() < beside->size() ? &(*beside)[trace.size()] : nullptr;
    bool hasTwin = twin && twin->kind == event.kind && twin->id == event.id &&
                   twin->wordCount == event.words.size();
    for (const machine::Word& word : event.words) {
      machine::Pointer object{word.value};
      bool isAddress = word.kind == machine::Word::Kind::Address;
      if (isAddress && hasTwin && position < agreed)
        addresses[object.base().bits] = beside->wordsOf(*twin)[words.size()] - object.offset();
      if (isAddress && addresses.contains(object.base().bits))
        words.push_back(addresses[object.base().bits] + object.offset());
      else if (word.kind == machine::Word::Kind::Anything && hasTwin)
        words.push_back(beside->wordsOf(*twin)[words.size()]);
      else if (word.kind == machine::Word::Kind::SameSign)
        words.push_back(numberLike(word.value, hasTwin ? beside->wordsOf(*twin)[words.size()] : 0));
      else
        words.push_back(word.kind == machine::Word::Kind::Between ? word.value >> 32 : word.value);
    }
    llvm::SmallVector<uint64_t> memory;
    for (const machine::Word& word : event.memory)
      if (word.kind < machine::Word::Kind::Begins)
        memory.push_back(word.value);
    trace.addMemory(memory);
    if (event.kind != EventKind::PrintedAddress) {
      trace.add(event.kind, event.id, words);
      continue;
    }
    machine::Pointer address{words[0]};
    uint64_t shown = (uint64_t{0x7c} + indexOf(address.space())) << 40 |
                     ((uint64_t{address.block()} << 12) + address.offset());
    for (char digit : fmt::format("{:#x}", shown))
      trace.add(EventKind::Output, event.id | digit);
  }
  return trace;
}

Execution execute(const machine::Code& code, const Entry& entry, const paths::Path& path,
                  const Choices& choices, const Habits& habits, std::optional<size_t> dropped) {
  Machine machine(code);
  Recorder recorder(machine, path, dropped);
  llvm::SmallDenseMap<uint64_t, uint32_t> taken;
  machine.start(entry);
  machine::Status status = machine.run(recorder);
  for (size_t made = 0; status == machine::Status::Choosing;
       status = machine.run(recorder), ++made) {
    const machine::Choice& choice = machine.choice();
    uint32_t& option = taken.try_emplace(choice.site, habits.optionFor(choice)).first->second;
    if (made < choices.size() && !recorder.hasDropped())
      option = choices[made];
    machine.choose(option);
  }
  return recorder.finish(status, machine.stepsTaken());
}

} // namespace unwindle::judge
