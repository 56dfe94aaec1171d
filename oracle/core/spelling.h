#pragma once

// The words and defaults on which the printer and the parser agree. Stored files depend on them:
// add to them, but change none.

#include "oracle/core/program.h"

#include <algorithm>
#include <span>
#include <string_view>

namespace unwindle::core {

constexpr uint32_t formatVersion = 2;

/// The word for each value of an enumeration, in order.
template <class Enum> std::span<const std::string_view> spellings();
template <> std::span<const std::string_view> spellings<Type>();
template <> std::span<const std::string_view> spellings<Operation>();
template <> std::span<const std::string_view> spellings<Primitive>();
template <> std::span<const std::string_view> spellings<RunsOn>();
template <> std::span<const std::string_view> spellings<Platform>();
template <> std::span<const std::string_view> spellings<Rule>();
template <> std::span<const std::string_view> spellings<Latitude>();
template <> std::span<const std::string_view> spellings<Stop::Kind>();
template <> std::span<const std::string_view> spellings<Provider>();
template <> std::span<const std::string_view> spellings<Fill>();
template <> std::span<const std::string_view> spellings<ParameterKind>();

template <class Enum> std::string_view spell(Enum value) {
  return spellings<Enum>()[static_cast<size_t>(value)];
}

template <class Enum> std::optional<Enum> meaningOf(std::string_view word) {
  std::span<const std::string_view> words = spellings<Enum>();
  auto found = std::ranges::find(words, word);
  if (found == words.end())
    return std::nullopt;
  return static_cast<Enum>(found - words.begin());
}

/// A character of an unquoted name that follows a sigil.
bool isNameCharacter(char character);
/// A word is a keyword, or an unquoted name with no sigil.
bool startsWord(char character);
bool continuesWord(char character);

std::string quote(std::string_view bytes);
/// A name with no sigil, quoted if it must be.
std::string spellName(std::string_view name);
std::string spellName(char sigil, std::string_view name);

/// The key of the callee that decides an entry's argument, unless the text gives one.
std::string defaultArgumentKey(size_t index);

/// `Compute::type`, where the operation and its result settle it.
std::optional<Type> impliedType(Operation operation, Type result);
/// The type at which a constant second operand is written.
Type rightType(Operation operation, Type left);

/// The type that a constant names, among the further arguments of a variadic primitive.
std::optional<Type> typeNamedBy(const Operand& operand);

} // namespace unwindle::core
