#include "oracle/text/token_reader.h"

#include "oracle/text/constants.h"

#include <fmt/ranges.h>

namespace unwindle::core::text {

using Kind = Token::Kind;

const Token& TokenReader::next() {
  const Token& token = peek();
  if (rest.size() > 1)
    rest = rest.subspan(1);
  return token;
}

bool TokenReader::accept(std::string_view spelling) {
  if (!peek().is(spelling))
    return false;
  next();
  return true;
}

bool TokenReader::acceptContinuation(std::string_view keyword) {
  TokenReader ahead = *this;
  ahead.skipEmptyLines();
  if (!ahead.accept(keyword))
    return false;
  *this = ahead;
  return true;
}

void TokenReader::expect(std::string_view spelling) {
  if (!accept(spelling))
    failExpecting(fmt::format("'{}'", spelling));
}

const Token& TokenReader::expect(Kind kind, std::string_view what) {
  if (!at(kind))
    failExpecting(what);
  return next();
}

void TokenReader::skipEmptyLines() {
  while (at(Kind::EndOfLine))
    next();
}

void TokenReader::fail(const Token& token, std::string_view message) const {
  refuse(fileName, token.position, message);
}

void TokenReader::failExpecting(std::string_view what) const {
  fail(peek(), fmt::format("expected {}, found {}", what, show(peek())));
}

void TokenReader::failExpecting(std::string_view what,
                                std::span<const std::string_view> choices) const {
  fail(peek(), fmt::format("expected {}, found {}; the choices are {}", what, show(peek()),
                           fmt::join(choices, ", ")));
}

const Token& TokenReader::readName(std::string_view what) {
  if (!atName())
    failExpecting(what);
  return next();
}

std::string TokenReader::readString() {
  if (!at(Kind::String) || peek().ordinal != 1)
    failExpecting("a string");
  return next().text;
}

Value TokenReader::readInteger(Type type) {
  std::optional<Value> value = readLiteral(peek().text, type);
  if (!at(Kind::Number) || !value)
    failExpecting(fmt::format("a number that fits {}", spell(type)));
  next();
  return *value;
}

Value TokenReader::readConstant(std::optional<Type> type) {
  if (accept("raw")) {
    expect("(");
    Value bits = readInteger(Type::U64);
    expect(")");
    return bits;
  }
  std::optional<Value> value = readLiteral(peek().text, type);
  if (!value || !(at(Kind::Number) || peek().is(peek().text)))
    failExpecting(type ? fmt::format("a value of type {}", spell(*type)) : "a value");
  next();
  return *value;
}

Location TokenReader::readLocation() {
  Location location;
  location.line = readInteger(Type::U32);
  expect(":");
  location.column = readInteger(Type::U32);
  return location;
}

void TokenReader::acceptAttributes(const Attributes& attributes) {
  std::vector<bool> given(attributes.size());
  while (at(Kind::Word)) {
    auto found = std::ranges::find_if(
        attributes, [&](const Attribute& attribute) { return peek().is(attribute.keyword); });
    if (found == attributes.end())
      return;
    if (given[found - attributes.begin()])
      fail(peek(), fmt::format("{} is given twice", show(peek())));
    given[found - attributes.begin()] = true;
    next();
    found->read();
  }
}

void TokenReader::readAttributes(const Attributes& attributes) {
  acceptAttributes(attributes);
  if (!at(Kind::Word))
    return;
  std::vector<std::string_view> keywords;
  for (const Attribute& attribute : attributes)
    keywords.push_back(attribute.keyword);
  failExpecting("an attribute", keywords);
}

void TokenReader::readList(llvm::function_ref<void()> readItem) {
  expect("(");
  if (accept(")"))
    return;
  do
    readItem();
  while (accept(","));
  if (!accept(")"))
    failExpecting("',' or ')'");
}

void TokenReader::readLines(llvm::function_ref<void()> readLine) {
  expect("{");
  for (skipEmptyLines(); !accept("}"); skipEmptyLines()) {
    readLine();
    if (!atEndOfLine())
      failExpecting("the end of the line");
  }
}

std::span<const Token> TokenReader::skipBlock() {
  const Token& opening = peek();
  expect("{");
  const Token* first = &peek();
  for (size_t depth = 1; !at(Kind::EndOfFile);) {
    const Token& token = next();
    if (token.is("{"))
      ++depth;
    else if (token.is("}") && --depth == 0)
      return {first, &token};
  }
  fail(opening, "this '{' is never closed");
}

} // namespace unwindle::core::text
