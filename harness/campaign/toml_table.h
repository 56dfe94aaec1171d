#pragma once

#include "harness/campaign/settings.h"
#include "oracle/input_error.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <toml++/toml.h>

namespace unwindle::campaign {

/// Reads one table, and refuses a key that nobody asked for: it is most likely a misspelling.
class Table {
public:
  static void read(const std::string& path, const toml::node& node,
                   llvm::function_ref<void(Table&)> readKeys) {
    Table table(path, node);
    if (!node.is_table())
      table.refuse(node, "this must be a table");
    readKeys(table);
    for (const auto& [key, value] : *node.as_table())
      if (!llvm::is_contained(table.asked, key.str()))
        table.refuse(value, fmt::format("there is no setting '{}' here; there are: {}", key.str(),
                                        fmt::join(table.asked, ", ")));
  }

  void table(std::string_view key, llvm::function_ref<void(Table&)> readKeys) {
    if (const toml::node* found = find(key))
      read(path, *found, readKeys);
  }

  void tables(std::string_view key, llvm::function_ref<void(Table&)> readKeys) {
    const toml::node* found = find(key);
    if (found && !found->is_array())
      refuse(*found, fmt::format("write each as [[{}]]", key));
    if (found)
      for (const toml::node& each : *found->as_array())
        read(path, each, readKeys);
  }

  void flag(std::string_view key, bool& into) {
    const toml::node* found = find(key);
    if (found && !found->is_boolean())
      refuse(*found, fmt::format("'{}' must be true or false", key));
    into = found ? found->as_boolean()->get() : into;
  }

  template <class Number>
  void number(std::string_view key, Number& into, int64_t most, int64_t least = 1) {
    const toml::node* found = find(key);
    if (!found)
      return;
    int64_t value = found->value_exact<int64_t>().value_or(-1);
    if (value < least || value > most)
      refuse(*found, fmt::format("'{}' must be a whole number from {} to {}", key, least, most));
    into = value;
  }

  void text(std::string_view key, std::string& into) {
    if (const toml::node* found = find(key))
      into = textOf(key, *found);
  }

  /// One string stands for a list of one.
  void texts(std::string_view key, std::vector<std::string>& into) {
    const toml::node* found = find(key);
    if (found && !found->is_array())
      into = {textOf(key, *found)};
    else if (found)
      for (const toml::node& each : *found->as_array())
        into.push_back(textOf(key, each));
  }

  void duration(std::string_view key, std::optional<Seconds>& into) {
    const toml::node* found = find(key);
    std::string text = found ? textOf(key, *found) : "";
    try {
      if (found)
        into = parseDuration(text);
    } catch (const InputError& error) {
      refuse(*found, error.what());
    }
  }

  void require(bool condition, const std::string& problem) const {
    if (!condition)
      refuse(node, problem);
  }

private:
  Table(const std::string& path, const toml::node& node) : path(path), node(node) {}

  [[noreturn]] void refuse(const toml::node& at, const std::string& problem) const {
    throw InputError(fmt::format("{}:{}: {}", path, at.source().begin.line, problem));
  }

  const toml::node* find(std::string_view key) {
    asked.push_back(key);
    return node.as_table()->get(key);
  }

  std::string textOf(std::string_view key, const toml::node& value) const {
    if (!value.is_string() || value.as_string()->get().empty())
      refuse(value, fmt::format("'{}' must be text in quotes, and not empty", key));
    return value.as_string()->get();
  }

  const std::string& path;
  const toml::node& node;
  std::vector<std::string_view> asked;
};

} // namespace unwindle::campaign
