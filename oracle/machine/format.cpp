#include "oracle/machine/format.h"

#include "oracle/machine/fault.h"

#include <llvm/ADT/StringRef.h>

#include <cmath>
#include <cstdio>

namespace unwindle::machine {

using core::Type;

namespace {

constexpr int widthLimit = 1 << 16;

class Formatter {
public:
  Formatter(llvm::StringRef format, llvm::ArrayRef<Value> arguments, const Memory& memory,
            core::Platform platform)
      : rest(format), arguments(arguments), memory(memory), platform(platform) {}

  std::vector<Piece> run() {
    std::vector<Piece> pieces;
    while (!rest.empty()) {
      if (rest.consume_front("%%"))
        pieces.emplace_back("%");
      else if (rest.consume_front("%"))
        pieces.push_back(conversion());
      else
        pieces.emplace_back(take([](char character) { return character != '%'; }).str());
    }
    return pieces;
  }

private:
  llvm::StringRef take(llvm::function_ref<bool(char)> accepts) {
    llvm::StringRef taken = rest.take_while(accepts);
    rest = rest.drop_front(taken.size());
    return taken;
  }

  llvm::StringRef takeAnyOf(llvm::StringRef set) {
    return take([&](char character) { return set.contains(character); });
  }

  Value next(llvm::function_ref<bool(Type)> fits) {
    if (arguments.size() < 2 || arguments[0] > core::indexOf(Type::Ptr) ||
        !fits(static_cast<Type>(arguments[0])))
      undefined("an argument of printf that does not fit its conversion");
    Value value = arguments[1];
    arguments = arguments.drop_front(2);
    return value;
  }

  Value nextInteger(unsigned size) {
    return next([&](Type type) { return core::isInteger(type) && core::sizeOf(type) == size; });
  }

  Pointer nextPointer() {
    return {next([](Type type) { return type == Type::Ptr; })};
  }

  int number() {
    int64_t value = 0;
    if (rest.consume_front("*"))
      value = static_cast<int32_t>(nextInteger(4));
    else if (llvm::StringRef digits = takeAnyOf("0123456789"); !digits.empty())
      value = digits.getAsInteger(10, value) ? widthLimit + 1 : value;
    if (std::abs(value) > widthLimit)
      overLimit("a printf field wider than 65536");
    return static_cast<int>(value);
  }

  Piece conversion() {
    llvm::StringRef flags = takeAnyOf("-+ #0");
    int width = number();
    int precision = rest.consume_front(".") ? number() : -1;
    std::string length = takeAnyOf("hljzt").str();
    std::string letter = rest.take_front().str();
    rest = rest.substr(1);

    auto render = [&](auto value) {
      std::string specification = "%" + flags.str() + "*.*" + length + letter;
      std::string text(std::snprintf(nullptr, 0, specification.c_str(), width, precision, value),
                       0);
      std::snprintf(text.data(), text.size() + 1, specification.c_str(), width, precision, value);
      return text;
    };
    auto isOneOf = [&](llvm::StringRef set) { return !letter.empty() && set.contains(letter); };
    bool isWindows = core::isWindows(platform);
    bool isWasm = isWebAssembly(platform);
    if (isWasm && !isOneOf("diuoxXcs"))
      unsupported("the printf conversion '%" + letter + "' on WebAssembly");
    if ((flags.contains('0') && isOneOf("csp")) || (flags.contains('#') && isOneOf("diucsp")))
      undefined("a flag of printf that does not fit its conversion");
    // Their libraries get these wrong, which is not for a compiler to answer.
    memory.hasUsedUnspecified |=
        isWindows && (length == "hh" || flags.contains('#') ||
                      (flags.contains('0') && precision >= 0 && isOneOf("diuoxX")));
    if (isOneOf("diuoxX")) {
      if (length == "l" ? isWindows || isWasm : isWasm && (length == "z" || length == "t"))
        length.clear();
      bool isWide = !length.empty() && length[0] != 'h';
      return isWide ? render(nextInteger(8)) : render(static_cast<int>(nextInteger(4)));
    }
    if (isOneOf("fFeEgGaA") && (length.empty() || length == "l")) {
      double value = core::asDouble(next([](Type type) { return type == Type::F64; }));
      if (std::isnan(value))
        unsupported("printing a NaN, whose sign is not fixed");
      if (isWindows && (std::isinf(value) || isOneOf("aA")))
        unsupported(
            "printing an infinity, or with %a, which Windows libraries do in different ways");
      return render(value);
    }
    if (letter == "c" && length.empty())
      return render(static_cast<int>(nextInteger(4)));
    if (letter == "s" && length.empty())
      return render(memory.readString(nextPointer(), static_cast<int64_t>(precision)).c_str());
    if (letter == "p" && flags.empty() && width == 0) {
      Pointer address = nextPointer();
      return address.isNull() ? Piece(isWindows ? "0000000000000000" : "(nil)") : Piece(address);
    }
    unsupported("the printf conversion '%" + length + letter + "' in this form");
  }

  llvm::StringRef rest;
  llvm::ArrayRef<Value> arguments;
  const Memory& memory;
  core::Platform platform;
};

} // namespace

std::vector<Piece> formatPieces(std::string_view format, llvm::ArrayRef<Value> arguments,
                                const Memory& memory, core::Platform platform) {
  return Formatter(format, arguments, memory, platform).run();
}

} // namespace unwindle::machine
