#include "generators/csmith/runtime.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <map>

namespace unwindle::csmith {

using llvm::StringRef;

namespace {

constexpr std::string_view common = R"(extern "C" int printf(const char*, ...);
using int8_t = signed char;
using uint8_t = unsigned char;
using int16_t = short;
using uint16_t = unsigned short;
using int32_t = int;
using uint32_t = unsigned;
using int64_t = long long;
using uint64_t = unsigned long long;
static uint32_t crc32_context = 0xFFFFFFFF;
static void transparent_crc(uint64_t value, const char*, int) {
  crc32_context = ((crc32_context ^ uint32_t(value)) * 16777619 ^ uint32_t(value >> 32)) * 16777619;
}
static void platform_main_end(uint32_t checksum, int) { printf("checksum = %X\n", checksum); }
)";

/// An operation on `a` and `b` gives `a` where it would be undefined.
struct Operation {
  std::string_view result;
  std::string_view unsafeIfSigned;
  std::string_view unsafeIfUnsigned = {};
  bool isSafeIfPromoted = false;
};

const std::map<StringRef, Operation> operations{
    {"unary_minus", {"-a", "a == {min}", {}, true}},
    {"add", {"a + b", "b > 0 ? a > {max} - b : a < {min} - b", {}, true}},
    {"sub", {"a - b", "b < 0 ? a > {max} + b : a < {min} + b", {}, true}},
    {"mul",
     {"a * b",
      "a > 0 ? (b > 0 ? a > {max} / b : b < {min} / a) : "
      "b > 0 ? a < {min} / b : a != 0 && b < {max} / a",
      {},
      true}},
    {"div", {"a / b", "b == 0 || (a == {min} && b == -1)", "b == 0"}},
    {"mod", {"a % b", "b == 0 || (a == {min} && b == -1)", "b == 0"}},
    {"lshift", {"a << b", "a < 0 || b >= 32 || a > {max} >> b", "b >= 32 || a > {max} >> b"}},
    {"rshift", {"a >> b", "a < 0 || b >= 32", "b >= 32"}},
};

/// From a name such as `safe_add_func_int8_t_s_s`.
std::string definitionOf(StringRef name) {
  auto [verb, rest] = name.drop_front(StringRef("safe_").size()).split("_func_");
  StringRef width = rest.split("_t_").first;
  std::string type = width.str() + "_t";
  bool isSigned = !width.consume_front("u");
  unsigned bits = std::stoi(width.drop_front(StringRef("int").size()).str());
  const Operation& operation = operations.at(verb);

  std::string most =
      fmt::format("{}{}", ~uint64_t{0} >> (64 - bits + (isSigned ? 1 : 0)), isSigned ? "" : "U");
  std::string unsafe =
      fmt::format(fmt::runtime(isSigned ? operation.unsafeIfSigned : operation.unsafeIfUnsigned),
                  fmt::arg("max", most), fmt::arg("min", fmt::format("(-{} - 1)", most)));
  if (bits < 32 && operation.isSafeIfPromoted)
    unsafe.clear();
  std::string second = verb == "unary_minus"     ? ""
                       : verb.ends_with("shift") ? ", unsigned b"
                                                 : ", " + type + " b";
  // Two uint16_t would be multiplied as int.
  return fmt::format("static {0} {1}({0} a{2}) {{ return {3}{4}{5}; }}\n", type, name.str(), second,
                     unsafe.empty() ? "" : "(" + unsafe + ") ? a : ",
                     verb == "mul" && !isSigned ? "1U * " : "", operation.result);
}

} // namespace

void CsmithRuntime::serve(std::string_view program) {
  for (size_t at = 0; (at = program.find("safe_", at)) != std::string_view::npos; ++at)
    wrappers.emplace(program.substr(at, program.find('(', at) - at));
}

std::string CsmithRuntime::text() const {
  std::string text(common);
  for (const std::string& wrapper : wrappers)
    text += definitionOf(wrapper);
  return text;
}

} // namespace unwindle::csmith
