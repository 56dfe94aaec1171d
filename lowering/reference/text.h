#pragma once

// LLVM IR as text.

#include "oracle/core/program.h"

#include <fmt/format.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <set>

namespace unwindle::reference {

std::string_view typeName(core::Type type);
std::string_view typeName(std::optional<core::Type> result);
std::string constantText(core::Type type, core::Value value);
/// With its sigil, and quoted.
std::string globalName(std::string_view symbol);
std::string localName(std::string_view name);
std::string bytesText(std::string_view bytes);
std::string offsetAddress(const std::string& address, core::Value offset);

/// What follows the linkage in the definition of a global.
std::string globalDefinition(const core::Global& global, core::Platform platform,
                             llvm::function_ref<std::string(const core::Operand&)> addressOf);

/// The body of one function.
class Text {
public:
  template <class... Parts> void line(fmt::format_string<Parts...> format, Parts&&... parts) {
    add(fmt::format(format, std::forward<Parts>(parts)...));
  }
  /// Adds an instruction that has a result, and gives the name of that.
  template <class... Parts>
  std::string value(fmt::format_string<Parts...> format, Parts&&... parts) {
    return name(fmt::format(format, std::forward<Parts>(parts)...));
  }
  void begin(const std::string& label);
  std::string newLabel(std::string_view purpose);
  /// Adds a whole block beside the current one, unless it is there already.
  void aside(const std::string& label, llvm::function_ref<void()> contents);
  /// Defines a name in the entry block, unless it is there already.
  const std::string& inEntry(const std::string& local, const std::string& instruction);
  std::string storage(const std::string& local, uint64_t size, uint64_t alignment);
  std::string offset(const std::string& address, int64_t bytes);

  /// `prologue` ends the entry block.
  std::string finish(const std::string& header, const std::string& prologue = "") const;

private:
  void add(const std::string& instruction);
  std::string name(const std::string& instruction);

  std::string entry;
  std::string current;
  std::string asides;
  std::set<std::string> defined;
  unsigned count = 0;
};

/// A call that no pad guards. Gives its result, if it has one.
std::string plainCall(Text& text, std::string_view result, const std::string& call);

} // namespace unwindle::reference
