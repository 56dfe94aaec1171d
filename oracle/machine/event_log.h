#pragma once

#include "oracle/machine/event.h"

#include <vector>

namespace unwindle::machine {

/// Events, packed end to end.
class EventLog {
public:
  void add(const Event& event) {
    append(static_cast<uint8_t>(event.kind),
           uint64_t{event.words.size() + event.memory.size()} << 32 | event.id);
    for (const Word& word : event.words)
      append(static_cast<uint8_t>(word.kind), word.value);
    for (const Word& word : event.memory)
      append(static_cast<uint8_t>(word.kind) | inMemory, word.value);
  }

  /// Gives each event to `visit` until that says false.
  void replay(auto visit) const {
    Event event{};
    for (size_t next = 0; next < values.size();) {
      event.kind = static_cast<core::EventKind>(kinds[next]);
      event.id = static_cast<uint32_t>(values[next]);
      event.words.clear();
      event.memory.clear();
      for (size_t count = values[next++] >> 32; count != 0; --count, ++next)
        if ((kinds[next] & inMemory) == 0)
          event.words.push_back({static_cast<Word::Kind>(kinds[next]), values[next]});
        else
          event.memory.push_back({static_cast<Word::Kind>(kinds[next] ^ inMemory), values[next]});
      if (!visit(event))
        return;
    }
  }

  void clear() {
    kinds.clear();
    values.clear();
  }
  size_t bytes() const { return kinds.size() + (values.size() * sizeof(uint64_t)); }

private:
  static constexpr uint8_t inMemory = 0x80;

  void append(uint8_t kind, uint64_t value) {
    kinds.push_back(kind);
    values.push_back(value);
  }

  // Each event has one place for its kind, id and length, and then one for each word.
  std::vector<uint8_t> kinds;
  std::vector<uint64_t> values;
};

} // namespace unwindle::machine
