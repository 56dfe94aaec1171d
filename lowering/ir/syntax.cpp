#include "lowering/ir/syntax.h"

#include <fmt/format.h>
#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Error.h>

namespace unwindle::ir {

using llvm::APFloat;
using llvm::StringRef;

namespace {

bool isInWord(char character) {
  return llvm::isAlnum(character) || StringRef("_.$-+%@!#").contains(character);
}

const llvm::fltSemantics* semanticsOf(StringRef type) {
  if (type == "float")
    return &APFloat::IEEEsingle();
  if (type == "double")
    return &APFloat::IEEEdouble();
  return type == "x86_fp80" ? &APFloat::x87DoubleExtended() : nullptr;
}

/// LLVM 23 prints the shortest decimal, names for infinities and NaNs, and raw bits after `f0x`.
std::optional<APFloat> readFloat(StringRef word, const llvm::fltSemantics& semantics) {
  llvm::APInt bits;
  if (word.consume_front("f0x"))
    return word.getAsInteger(16, bits)
               ? std::nullopt
               : std::optional(
                     APFloat(semantics, bits.zextOrTrunc(APFloat::getSizeInBits(semantics))));
  bool isNegative = word.starts_with("-");
  bool hasSign = isNegative || word.starts_with("+");
  StringRef rest = word.drop_front(hasSign ? 1 : 0);
  if (hasSign && rest == "inf")
    return APFloat::getInf(semantics, isNegative);
  if (hasSign && rest == "qnan")
    return APFloat::getQNaN(semantics, isNegative);
  if (auto [name, payload] = rest.split("(0x");
      hasSign && !payload.drop_back(payload.empty() ? 0 : 1).getAsInteger(16, bits))
    return name == "snan" ? APFloat::getSNaN(semantics, isNegative, &bits)
                          : APFloat::getQNaN(semantics, isNegative, &bits);
  if (rest.empty() || !llvm::isDigit(rest[0]) || !rest.contains('.'))
    return std::nullopt;
  APFloat value(semantics);
  if (!llvm::expectedToOptional(value.convertFromString(word, APFloat::rmNearestTiesToEven)))
    return std::nullopt;
  return value;
}

std::string spell(const APFloat& value) {
  llvm::APInt bits = value.bitcastToAPInt();
  if (bits.getBitWidth() == 80)
    return fmt::format("0xK{:04X}{:016X}", bits.extractBitsAsZExtValue(16, 64),
                       bits.extractBitsAsZExtValue(64, 0));
  uint64_t wide = bits.getZExtValue();
  // A float is written as the double with its value. A conversion would quieten a NaN.
  if (bits.getBitWidth() == 32)
    wide = value.isNaN() ? (wide >> 31 << 63) | (uint64_t{0x7ff} << 52) | ((wide & 0x7fffff) << 29)
                         : std::bit_cast<uint64_t>(static_cast<double>(value.convertToFloat()));
  return fmt::format("0x{:016X}", wide);
}

/// Attributes that LLVM 22 lacks in this form. They are kept as strings, which a proof weighs.
bool isNewAttribute(StringRef word, bool hasArguments) {
  return hasArguments ? word == "dead_on_return" || word == "denormal_fpenv"
                      : word == "nooutline" || word == "flatten" || word == "noipa";
}

} // namespace

std::string normalise(std::string_view text) {
  StringRef rest = text;
  rest.consume_front("\xef\xbb\xbf");
  std::string result;
  result.reserve(rest.size());
  auto take = [&](size_t size) {
    StringRef taken = rest.take_front(size);
    rest = rest.substr(taken.size());
    return taken;
  };
  auto through = [&](char last) { return std::min(rest.find(last, 1), rest.size() - 1) + 1; };
  // A literal has the floating-point type that was named last.
  const llvm::fltSemantics* semantics = nullptr;
  while (!rest.empty()) {
    if (rest[0] == '"' || rest[0] == ';') {
      result += take(through(rest[0] == '"' ? '"' : '\n'));
      continue;
    }
    if (!isInWord(rest[0])) {
      semantics = rest[0] == '\n' ? nullptr : semantics;
      result += take(1);
      continue;
    }
    StringRef word = rest.take_while(isInWord);
    StringRef after = rest.drop_front(word.size());
    bool hasArguments = after.starts_with("(");
    if (isNewAttribute(word, hasArguments) && !after.starts_with(":")) {
      take(word.size());
      result +=
          fmt::format(R"("{}"="{}")", word.str(), take(hasArguments ? through(')') : 0).str());
      continue;
    }
    word = take(hasArguments && word.ends_with("nan") && (word[0] == '+' || word[0] == '-')
                    ? through(')')
                    : word.size());
    semantics = semanticsOf(word) ? semanticsOf(word) : semantics;
    std::optional<APFloat> value =
        semantics && !after.starts_with(":") ? readFloat(word, *semantics) : std::nullopt;
    if (value)
      result += spell(*value);
    else
      result += word;
  }
  return result;
}

} // namespace unwindle::ir
