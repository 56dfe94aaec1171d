#include "oracle/core/spelling.h"

#include "oracle/core/primitives.h"

#include <algorithm>
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace unwindle::core {
namespace {

using Words = std::span<const std::string_view>;

template <auto last, size_t count> Words upTo(const std::string_view (&words)[count]) {
  static_assert(count == static_cast<size_t>(last) + 1, "each value needs one word");
  return words;
}

std::vector<std::string_view> namesIn(auto table) {
  std::vector<std::string_view> names;
  names.reserve(table.size());
  for (const auto& info : table)
    names.push_back(info.name);
  return names;
}

} // namespace

template <> Words spellings<Type>() {
  static constexpr std::string_view words[] = {"bool", "i8",  "u8",  "i16", "u16", "i32",
                                               "u32",  "i64", "u64", "f32", "f64", "ptr"};
  return upTo<Type::Ptr>(words);
}

template <> Words spellings<Operation>() {
  static constexpr std::string_view words[] = {
      "copy",     "convert",       "negate",      "add",     "subtract",
      "multiply", "divide",        "remainder",   "and",     "or",
      "xor",      "shift_left",    "shift_right", "equal",   "not_equal",
      "less",     "less_or_equal", "offset",      "distance"};
  return upTo<Operation::Distance>(words);
}

template <> Words spellings<RunsOn>() {
  static constexpr std::string_view words[] = {"normal", "unwinding", "all", "always", "finally"};
  return upTo<RunsOn::Finally>(words);
}

template <> Words spellings<Platform>() {
  static constexpr auto words = [] {
    std::array<std::string_view, std::size(platforms)> names;
    std::ranges::transform(platforms, names.begin(), &PlatformInfo::name);
    return names;
  }();
  return words;
}

template <> Words spellings<Stop::Kind>() {
  static constexpr std::string_view words[] = {"undefined", "unsupported", "impossible"};
  return upTo<Stop::Kind::Impossible>(words);
}

template <> Words spellings<Provider>() {
  static constexpr std::string_view words[] = {"case", "environment", "library", "nobody"};
  return upTo<Provider::Nobody>(words);
}

template <> Words spellings<Fill>() {
  static constexpr std::string_view words[] = {"decided", "null", "table", "untouched",
                                               "reference"};
  return upTo<Fill::Reference>(words);
}

template <> Words spellings<ParameterKind>() {
  static constexpr std::string_view words[] = {"void",      "scalar", "pointer", "text",
                                               "reference", "object", "built",   "ended",
                                               "storage",   "freed",  "hidden"};
  return upTo<ParameterKind::Hidden>(words);
}

template <> Words spellings<Primitive>() {
  static const std::vector<std::string_view> words = namesIn(allPrimitives());
  return words;
}

template <> Words spellings<Rule>() {
  static const std::vector<std::string_view> words = namesIn(allRules());
  return words;
}

template <> Words spellings<Latitude>() {
  static const std::vector<std::string_view> words = namesIn(allLatitudes());
  return words;
}

bool isNameCharacter(char character) {
  return llvm::isAlnum(character) || character == '_' || character == '.';
}

bool startsWord(char character) { return llvm::isAlpha(character) || character == '_'; }

bool continuesWord(char character) { return isNameCharacter(character) || character == '-'; }

std::string quote(std::string_view bytes) {
  std::string quoted = "\"";
  for (char byte : bytes) {
    if (byte == '"' || byte == '\\')
      quoted += {'\\', byte};
    else if (byte == '\n')
      quoted += "\\n";
    else if (byte == '\t')
      quoted += "\\t";
    else if (llvm::isPrint(byte))
      quoted += byte;
    else
      quoted += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
  }
  return quoted + '"';
}

std::string spellName(std::string_view name) {
  bool isWord = !name.empty() && startsWord(name[0]) && std::ranges::all_of(name, continuesWord);
  return isWord ? std::string(name) : quote(name);
}

std::string spellName(char sigil, std::string_view name) {
  bool isPlain = !name.empty() && std::ranges::all_of(name, isNameCharacter);
  return sigil + (isPlain ? std::string(name) : quote(name));
}

std::string defaultArgumentKey(size_t index) { return fmt::format("arg{}", index + 1); }

std::optional<Type> impliedType(Operation operation, Type result) {
  if (operation == Operation::Convert || isComparison(operation))
    return std::nullopt;
  return operation == Operation::Offset || operation == Operation::Distance ? Type::Ptr : result;
}

Type rightType(Operation operation, Type left) {
  bool isCount = operation == Operation::ShiftLeft || operation == Operation::ShiftRight ||
                 operation == Operation::Offset;
  return isCount ? Type::I64 : left;
}

std::optional<Type> typeNamedBy(const Operand& operand) {
  if (operand != constant(operand.value) || operand.value >= spellings<Type>().size())
    return std::nullopt;
  return static_cast<Type>(operand.value);
}

} // namespace unwindle::core
