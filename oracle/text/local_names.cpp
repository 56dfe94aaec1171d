#include "oracle/text/local_names.h"

#include "oracle/core/validate.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace unwindle::core::text {
namespace {

using Kind = Token::Kind;

/// Registers that the text skips take memory too, so their count is tied to the length of the text.
constexpr size_t spareRegisters = 1000;

/// Saturates.
std::optional<uint64_t> numberIn(const Token& name) {
  if (name.text.empty() || !llvm::all_of(name.text, llvm::isDigit))
    return std::nullopt;
  uint64_t number = 0;
  return llvm::to_integer(name.text, number, 10) ? number : UINT64_MAX;
}

} // namespace

uint32_t Numbering::idOf(const Token& name) {
  if (std::optional<uint64_t> number = numberIn(name))
    return *number;
  auto [entry, isNew] = named.try_emplace(name.text);
  if (isNew)
    entry->second = fresh();
  return entry->second;
}

uint32_t Numbering::fresh() {
  while (reserved.contains(lowestFree))
    ++lowestFree;
  return lowestFree++;
}

LocalNames::LocalNames(TokenReader reader, std::span<const Token* const> parameters,
                       Function& function) {
  std::span<const Token> body = TokenReader(reader).skipBlock();
  bindParameters(reader, parameters);
  reserveNumbers(reader, body, parameters.size());
  declareSlots(reader, body, function);
  typeRegisters(reader, body, function);
}

Numbering* LocalNames::numberingOf(Kind kind) {
  switch (kind) {
  case Kind::Register: return &registers;
  case Kind::Scope: return &scopes;
  case Kind::Cleanup: return &cleanups;
  case Kind::Label: return &labels;
  default: return nullptr;
  }
}

void LocalNames::bindParameters(const TokenReader& reader,
                                std::span<const Token* const> parameters) {
  for (auto [index, name] : llvm::enumerate(parameters)) {
    registers.reserve(index);
    if (name == nullptr)
      continue;
    if (numberIn(*name).value_or(index) != index)
      reader.fail(*name,
                  fmt::format("this parameter is %{}: give it that number, or a name", index));
    if (!registers.bind(*name, index))
      reader.fail(*name, fmt::format("parameter {} is defined twice", show(*name)));
    if (!numberIn(*name))
      namedParameters.insert(index);
  }
}

void LocalNames::reserveNumbers(const TokenReader& reader, std::span<const Token> body,
                                size_t parameterCount) {
  for (const Token& token : body) {
    Numbering* numbering = numberingOf(token.kind);
    std::optional<uint64_t> number = numbering ? numberIn(token) : std::nullopt;
    if (!number)
      continue;
    bool isRegister = token.kind == Kind::Register;
    size_t limit = isRegister ? parameterCount + body.size() + spareRegisters : maxLocalId;
    if (*number > limit)
      reader.fail(token, fmt::format("the number of {} is too large: here the limit is {}",
                                     show(token), limit));
    if (isRegister && namedParameters.contains(*number))
      reader.fail(token, fmt::format("{} is a parameter that has another name", show(token)));
    numbering->reserve(*number);
  }
}

void LocalNames::declareSlots(const TokenReader& reader, std::span<const Token> body,
                              Function& function) {
  for (size_t index = 1; index < body.size(); ++index) {
    // In `throw slot &x`, the word is the name of a type.
    bool startsLine = index == 1 || body[index - 2].kind != Kind::Word;
    if (startsLine && body[index - 1].is("slot") && body[index].kind == Kind::Slot)
      slots.declare(reader, body[index], function.slots.add({body[index].text}));
  }
}

void LocalNames::typeRegisters(TokenReader reader, std::span<const Token> body,
                               Function& function) {
  std::vector<std::optional<Type>> types(function.registers.begin(), function.registers.end());
  for (reader.expect("{"); &reader.peek() < std::to_address(body.end());) {
    const Token& name = reader.next();
    if (name.kind != Kind::Register)
      continue;
    uint32_t id = registers.idOf(name);
    types.resize(std::max<size_t>(types.size(), id + 1));
    if (!reader.accept(":"))
      continue;
    Type type = reader.readType();
    if (types[id].value_or(type) != type)
      reader.fail(name, fmt::format("{} already has type {}", show(name), spell(*types[id])));
    types[id] = type;
  }
  for (const Token& name : body)
    if (name.kind == Kind::Register && !types[registers.idOf(name)])
      reader.fail(name, fmt::format("{} has no type: give it one where it is first assigned, as in "
                                    "'%x: i32 = ...'",
                                    show(name)));
  for (std::optional<Type> type : llvm::drop_begin(types, function.registers.size()))
    function.registers.add(type.value_or(Type::I32));
}

} // namespace unwindle::core::text
