#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace unwindle::core {

template <class Id> constexpr uint32_t indexOf(Id id) { return static_cast<uint32_t>(id); }

/// A vector that is indexed by one kind of id, so that ids cannot be mixed up.
template <class Id, class Row> class Table {
public:
  Id add(Row row) {
    rows.push_back(std::move(row));
    return static_cast<Id>(rows.size() - 1);
  }
  Row& operator[](Id id) { return rows[indexOf(id)]; }
  const Row& operator[](Id id) const { return rows[indexOf(id)]; }
  bool contains(Id id) const { return indexOf(id) < rows.size(); }
  uint32_t size() const { return static_cast<uint32_t>(rows.size()); }
  bool empty() const { return rows.empty(); }

  std::vector<Id> ids() const {
    std::vector<Id> all(rows.size());
    for (uint32_t index = 0; index < size(); ++index)
      all[index] = static_cast<Id>(index);
    return all;
  }
  auto begin() { return rows.begin(); }
  auto end() { return rows.end(); }
  auto begin() const { return rows.begin(); }
  auto end() const { return rows.end(); }
  bool operator==(const Table&) const = default;

private:
  std::vector<Row> rows;
};

/// Builds one visitor from several lambdas.
template <class... Cases> struct Overloaded : Cases... {
  using Cases::operator()...;
};

} // namespace unwindle::core
