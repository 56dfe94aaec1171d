#include "oracle/text/constants.h"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include <charconv>

namespace unwindle::core::text {
namespace {

std::string spellFloating(auto number) {
  std::string shortest = fmt::format("{}", number);
  return shortest.find_first_not_of("-0123456789") == std::string::npos ? shortest + ".0"
                                                                        : shortest;
}

std::string nearestLiteral(Value value, Type type) {
  switch (type) {
  case Type::Bool: return value != 0 ? "true" : "false";
  case Type::Ptr: return "null";
  case Type::F32: return spellFloating(static_cast<float>(asDouble(value)));
  case Type::F64: return spellFloating(asDouble(value));
  default:
    return isSigned(type) ? fmt::to_string(static_cast<int64_t>(value)) : fmt::to_string(value);
  }
}

template <class Floating> std::optional<Value> readFloating(llvm::StringRef literal) {
  Floating number = 0;
  auto [end, error] = std::from_chars(literal.begin(), literal.end(), number);
  if (error != std::errc{} || end != literal.end())
    return std::nullopt;
  return fromDouble(number);
}

std::optional<Value> readInteger(llvm::StringRef literal, Type type) {
  bool negative = literal.consume_front("-");
  if (!negative)
    literal.consume_front("+");
  unsigned radix = literal.consume_front("0x") ? 16 : 10;
  uint64_t magnitude = 0;
  if (literal.getAsInteger(radix, magnitude))
    return std::nullopt;
  Value value = negative ? -magnitude : magnitude;
  bool readsAsNegative = isSigned(type) && static_cast<int64_t>(value) < 0;
  if (fromBits(type, value) != value || (value != 0 && readsAsNegative != negative))
    return std::nullopt;
  return value;
}

} // namespace

std::string spellConstant(Value value, std::optional<Type> type) {
  std::string literal = nearestLiteral(value, type.value_or(Type::I64));
  return readLiteral(literal, type) == value ? literal : fmt::format("raw({:#x})", value);
}

std::optional<Value> readLiteral(std::string_view literal, std::optional<Type> type) {
  if (!type) {
    bool isWhole = literal.find_first_not_of("-0123456789") == std::string_view::npos;
    for (Type guess : {Type::I64, Type::U64, Type::Bool, Type::Ptr})
      if (std::optional<Value> value = readLiteral(literal, guess))
        return value;
    return isWhole ? std::nullopt : readLiteral(literal, Type::F64);
  }
  switch (*type) {
  case Type::Bool:
    if (literal == "true" || literal == "false")
      return literal == "true";
    return std::nullopt;
  case Type::Ptr: return literal == "null" ? std::optional<Value>(0) : std::nullopt;
  case Type::F32: return readFloating<float>(literal);
  case Type::F64: return readFloating<double>(literal);
  default: return readInteger(literal, *type);
  }
}

} // namespace unwindle::core::text
