#include "lowering/flags.h"

#include "oracle/input_error.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/StringSaver.h>

namespace unwindle::lowering {

namespace {

// The flags of the language, by what follows -f or -fno-.
constexpr std::string_view languageFeatures =
    "exceptions|rtti|wrapv|strict-overflow|(un)?signed-char|short-enums|short-wchar|char8_t|"
    "sized-deallocation|aligned-new|check-new|access-control|operator-names|ms-extensions|"
    "pack-struct(=[0-9]+)?";

bool mayBeInCase(const std::string& flag) {
  static const llvm::Regex allowed(fmt::format(
      "^(-std=[a-z0-9+]+|-O[0-3sgz]?|-g[0-3]?|-[DU][A-Za-z_].*|-w|-W[a-z0-9=+-]+|-pedantic|"
      "--target=[a-z0-9_.-]+|-m(arch|tune)=[a-z0-9-]+|-m(32|64)|"
      "-f(no-)?({}|elide-constructors|threadsafe-statics|strict-(aliasing|enums|vtable-pointers)|"
      "inline(-functions)?|omit-frame-pointer|optimize-sibling-calls|unroll-loops|builtin|"
      "permissive|"
      "non-call-exceptions|asynchronous-unwind-tables|stack-protector(-strong|-all)?|"
      "lifetime-dse|coroutines|PI[CE]|pi[ce]))$",
      languageFeatures));
  return allowed.match(flag);
}

bool has(const Flags& flags, llvm::StringRef prefix) {
  return llvm::any_of(flags, [&](llvm::StringRef flag) { return flag.starts_with(prefix); });
}

} // namespace

Flags splitCommand(std::string_view command) {
  llvm::BumpPtrAllocator storage;
  llvm::StringSaver saver(storage);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(command, saver, words);
  return {words.begin(), words.end()};
}

std::string quoteForShell(std::string_view argument) {
  auto isPlain = [](char character) {
    return llvm::isAlnum(character) || llvm::StringRef("_+-=/.,:").contains(character);
  };
  if (!argument.empty() && llvm::all_of(argument, isPlain))
    return std::string(argument);
  return "'" + llvm::join(llvm::to_vector(llvm::split(argument, '\'')), "'\\''") + "'";
}

Flags flagsOf(const Source& source) {
  Flags flags;
  unsigned number = 0;
  for (llvm::StringRef line : llvm::split(source.text, '\n')) {
    ++number;
    line = line.trim();
    if (!line.consume_front("//"))
      continue;
    auto [key, rest] = line.split(':');
    if (!key.trim().equals_insensitive("flags") || !rest.trim().starts_with("-"))
      continue;
    for (std::string& flag : splitCommand(rest)) {
      if (!mayBeInCase(flag))
        throw InputError(
            fmt::format("{}:{}: a case may not set the flag '{}'; give it in the compiler command",
                        source.path, number, flag));
      flags.push_back(std::move(flag));
    }
  }
  return flags;
}

Flags combine(Flags command, const Flags& caseFlags) {
  bool hasStandard = has(command, "-std=") || has(command, "--std=");
  bool hasLevel = has(command, "-O");
  for (llvm::StringRef flag : caseFlags)
    if (!(hasStandard && flag.starts_with("-std=")) && !(hasLevel && flag.starts_with("-O")))
      command.push_back(flag.str());
  if (!hasStandard && !has(command, "-std="))
    command.emplace_back("-std=c++17");
  return command;
}

void requireModelled(const Flags& flags) {
  static const llvm::Regex changesRules(
      "^-(f(ignore-exceptions|no-enforce-eh-specs|pcc-struct-return|no-use-cxa-atexit|whole-"
      "program|"
      "strong-eval-order=(none|some)|no-strong-eval-order|no-c\\+\\+-static-destructors|"
      "c\\+\\+-static-destructors=.*|experimental-relative-c\\+\\+-abi-vtables|c\\+\\+-abi=.*|"
      "(clang-abi-compat|abi-version)=.*|single-precision-constant|exec-charset=.*|"
      "call-(used|saved)-.*|sanitize=.*(address|thread|memory|leak).*)|m(abi=ms|fpmath=.*387.*|no-"
      "sse2?))$");
  static const llvm::Regex changesOutput("^-(c|S|E|M|MM|o.*|shared|emit-llvm|fsyntax-only)$");
  llvm::StringRef previous;
  for (llvm::StringRef flag : flags) {
    bool isForInnerTool = previous == "-mllvm" || previous.starts_with("-X");
    previous = flag;
    if (changesRules.match(flag))
      throw InputError(
          fmt::format("the flag '{}' changes the language or the ABI in a way that is not modelled",
                      flag.str()));
    if (changesOutput.match(flag) && !isForInnerTool)
      throw InputError(fmt::format(
          "leave '{}' out of the compiler command: unwindle names the inputs and outputs",
          flag.str()));
  }
}

Flags languageFlags(const Flags& flags) {
  static const llvm::Regex takesValue("^-(D|U|I|isystem|iquote|idirafter|include)$");
  static const llvm::Regex whole(fmt::format(
      "^(--?std=.*|-(D|U|I|isystem|iquote|idirafter).+|-f(no-)?({}))$", languageFeatures));
  Flags kept;
  for (auto flag = flags.begin(); flag != flags.end(); ++flag) {
    if (takesValue.match(*flag) && flag + 1 != flags.end()) {
      kept.push_back(*flag);
      kept.push_back(*++flag);
    } else if (whole.match(*flag)) {
      kept.push_back(*flag);
    }
  }
  return kept;
}

Profile profileFor(const Source& source, const Flags& extraFlags) {
  Flags flags = combine(extraFlags, flagsOf(source));
  requireModelled(flags);
  Flags kept = languageFlags(flags);
  for (const std::string& flag : flags) {
    if (!mayBeInCase(flag) && !llvm::is_contained(kept, flag))
      throw InputError(fmt::format("the oracle does not know the flag '{}'", flag));
    if (flag == "-m32" ||
        (flag.starts_with("--target=") && !llvm::Regex("=x86_64.*linux").match(flag)))
      throw InputError(fmt::format("'{}': the only target is x86-64 Linux", flag));
  }
  return {kept};
}

} // namespace unwindle::lowering
