#pragma once

#include "oracle/core/interface.h"

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace unwindle::judge {

/// What a run did on one path, as plain numbers. It ends with an `End`.
class Trace {
public:
  struct Item {
    core::EventKind kind;
    uint32_t id;
    uint32_t firstWord;
    uint32_t wordCount;
    uint32_t memoryCount; ///< These words come just before its own.
  };

  void add(core::EventKind kind, uint32_t id, std::span<const uint64_t> itemWords = {}) {
    items.emplace_back(kind, id, words.size(), itemWords.size(), std::exchange(pendingMemory, 0));
    // They are so few that a call of memmove would cost more.
    for (uint64_t word : itemWords)
      words.push_back(word);
  }
  /// For the item that is added next.
  void addMemory(std::span<const uint64_t> memory) {
    words.insert(words.end(), memory.begin(), memory.end());
    pendingMemory = memory.size();
  }
  void clear() {
    pendingMemory = 0;
    items.clear();
    words.clear();
  }
  size_t size() const { return items.size(); }
  const Item& operator[](size_t index) const { return items[index]; }
  std::span<const uint64_t> wordsOf(const Item& item) const {
    return std::span(words).subspan(item.firstWord, item.wordCount);
  }

  std::span<const uint64_t> memoryOf(const Item& item) const {
    return std::span(words).subspan(item.firstWord - item.memoryCount, item.memoryCount);
  }
  /// The words as text, up to a null.
  std::string textOf(const Item& item) const {
    std::string_view bytes(reinterpret_cast<const char*>(words.data() + item.firstWord),
                           item.wordCount * sizeof(uint64_t));
    return std::string(bytes.substr(0, bytes.find('\0')));
  }

private:
  std::vector<Item> items;
  std::vector<uint64_t> words;
  uint32_t pendingMemory = 0;
};

} // namespace unwindle::judge
