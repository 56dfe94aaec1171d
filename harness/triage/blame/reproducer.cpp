#include "harness/triage/blame/reproducer.h"

#include "harness/triage/identity/variants.h"
#include "oracle/input_error.h"
#include "oracle/judge/execution.h"
#include "oracle/syntax/outline.h"
#include "oracle/syntax/tokens.h"
#include "oracle/syntax/tree.h"

#include <fmt/format.h>

#include <set>

namespace unwindle::triage {

using syntax::Prototype;

namespace {

/// The plainest program is tried first. Each of these makes more faults visible.
struct Style {
  bool numbersObjects;
  bool hidesBodies;
};

/// Writes the environment of one path in C++.
class Closer {
public:
  Closer(const Source& source, const Profile& profile, const Fault& fault, bool isClang)
      : testCase(source, readCase(source, profile), fault.checkOptions()),
        program(testCase.code.program), entry(testCase.entries[0].entry),
        path(paths::parsePath(fault.result.differences[0].path, program)),
        outline(syntax::outline(source, profile)), isClang(isClang),
        hasExceptions(!llvm::is_contained(profile.flags, "-fno-exceptions") && !source.isC()),
        isStructured(
            llvm::any_of(program.types, [](const auto& type) { return type.code.has_value(); })) {
    for (const machine::Event& event : judge::execute(testCase.code, entry, path).events)
      if (event.kind == core::EventKind::Call)
        ++callCounts[event.id];
  }

  std::string close(Style style) const {
    std::string text = testCase.source.text;
    std::set<size_t, std::greater<>> classEnds;
    for (const Prototype& function : outline.undefined)
      if (function.classEnd && style.numbersObjects)
        classEnds.insert(*function.classEnd);
    for (size_t end : classEnds)
      text.insert(end, "int serial = ++objects;");
    text.insert(0, classEnds.empty() ? "" : "static int objects;\n");
    if (entry.isMain && outline.undefined.empty())
      return text;
    for (const Prototype& function : outline.undefined)
      text += definitionOf(function, style);
    if (text.find("Unexpected()") != std::string::npos)
      text.insert(0, "struct Unexpected {};\n");
    std::string linkage = testCase.source.isC() ? "" : "extern \"C\"";
    if (isStructured && testCase.source.text.find("RaiseException") == std::string::npos)
      text.insert(0, linkage + " void RaiseException(unsigned, unsigned, unsigned, void *);\n");
    return syntax::format(
        fmt::format("{} int printf(const char *, ...);\n{}{}", linkage, text, mainFunction()));
  }

private:
  const core::Function* find(const Prototype& prototype) const {
    auto found = llvm::find_if(program.functions, [&](const core::Function& function) {
      return llvm::is_contained(prototype.symbols, function.symbol);
    });
    return found == program.functions.end() ? nullptr : &*found;
  }

  static std::string numberFor(const core::Parameter& param, const core::Decision& decision) {
    core::Value value = decision.value(0, param.type, param.mask);
    return core::isFloating(param.type) ? fmt::format("{}", core::asDouble(value))
                                        : std::to_string(static_cast<int64_t>(value));
  }

  std::string throwOf(const core::Decision& decision) const {
    if (std::optional<uint32_t> code = program.types[core::TypeId{decision.thrown}].code)
      return fmt::format("RaiseException({:#x}, 0, 0, 0)", *code);
    for (const core::Match& match : program.types[core::TypeId{decision.thrown}].matches)
      if (auto named = outline.catchable.find(program.types[match.handler].name);
          named != outline.catchable.end())
        return "throw " + named->second;
    return "throw Unexpected()";
  }

  std::string definitionOf(const Prototype& function, Style style) const {
    std::string format = function.name;
    std::string arguments;
    if (function.classEnd && style.numbersObjects) {
      format += " #%d";
      arguments = ", serial";
    }
    for (const Prototype::Parameter& parameter : function.parameters)
      if (parameter.isNumber) {
        format += " %lld";
        arguments += ", (long long)" + parameter.name;
      }
    std::string body = fmt::format("printf(\"{}\\n\"{});", format, arguments);
    std::string special;
    if (const core::Function* found = find(function); found && found->stub)
      special = decisionsOf(*found->stub, function);
    if (!special.empty())
      body += "static int calls; ++calls;" + special;
    if (!function.resultValue.empty())
      body += fmt::format("return {};", function.returnsNumber ? "0" : function.resultValue);
    const char* opaque = isClang ? "__attribute__((noinline, optnone))" : "__attribute__((noipa))";
    return fmt::format("{} {} {{ {} }}\n", style.hidesBodies ? opaque : "", function.head, body);
  }

  /// A statement for each call that does not simply return 0.
  std::string decisionsOf(const core::Stub& stub, const Prototype& function) const {
    std::string text;
    auto count = callCounts.find(core::indexOf(stub.callee));
    for (uint32_t nth = 1; count != callCounts.end() && nth <= count->second; ++nth) {
      core::Decision decision = path.decide(testCase.code, stub.callee, nth);
      const core::Parameter& result = stub.signature.result;
      std::string number = function.returnsNumber ? numberFor(result, decision) : "0";
      if (decision.throws() &&
          program.types[core::TypeId{decision.thrown}].mayComeFrom(stub.mayThrow, stub.mayRaise))
        text += fmt::format("if (calls == {}) {};", nth, throwOf(decision));
      else if (result.nullable && decision.isNull())
        text += fmt::format("if (calls == {}) return nullptr;", nth);
      else if (number != "0")
        text += fmt::format("if (calls == {}) return {};", nth, number);
    }
    return text;
  }

  std::string mainFunction() const {
    auto called = llvm::find_if(outline.entries, [&](const Prototype& each) {
      return llvm::is_contained(each.symbols, program.functions[entry.function].symbol);
    });
    if (entry.isMain || called == outline.entries.end())
      return "";
    std::vector<std::string> arguments;
    for (auto [parameter, param, callee] :
         llvm::zip(called->parameters, entry.signature.parameters, entry.arguments))
      arguments.push_back(parameter.isNumber
                              ? numberFor(param, path.decide(testCase.code, callee, 1))
                              : parameter.value);
    std::string call = fmt::format("{}({})", called->name, fmt::join(arguments, ", "));
    call = called->returnsNumber ? fmt::format(R"(printf("returns %lld\n", (long long){});)", call)
                                 : call + ";";
    if (isStructured)
      call = fmt::format(R"(__try {{ {} }} __except (1) {{ printf("caught\n"); }})", call);
    else if (hasExceptions)
      call = fmt::format(R"(try {{ {} }} catch (...) {{ printf("caught\n"); }})", call);
    return fmt::format("int main() {{ {} }}\n", call);
  }

  check::ExploredCase testCase;
  const core::Program& program;
  const core::Entry& entry;
  paths::Path path;
  syntax::Outline outline;
  bool isClang;
  bool hasExceptions;
  bool isStructured;
  std::map<uint32_t, uint32_t> callCounts;
};

/// Fills in the reproducer if the program needs nothing from us and is miscompiled.
bool adopt(const Source& program, const driver::Compiler& compiler,
           records::Reproducer& reproducer) {
  try {

    core::Program whole = readCase(program, profileOf(program, compiler)).program;
    bool isOpen =
        llvm::any_of(whole.functions, [](const auto& each) { return each.stub.has_value(); }) ||
        llvm::any_of(whole.globals, [](const auto& each) { return each.callee.has_value(); });
    if (isOpen)
      return false;
    records::Result result = check::check(program, {&compiler, 1}, {.entries = {"main"}})[0];
    if (result.verdict != records::Verdict::Miscompiled)
      return false;
    reproducer.program = program.text;
    reproducer.isStandalone = true;
    reproducer.output = result.differences[0].expectedOutput;
    reproducer.expected = result.differences[0].expected;
    reproducer.observed = result.differences[0].observed;
    return true;
  } catch (const InputError&) {
    return false;
  }
}

} // namespace

records::Reproducer reproducerFor(const Source& source, const driver::Compiler& compiler,
                                  const Fault& fault) {
  driver::Flags command =
      source.isIr() ? compiler.words() : compiler.commandFor(driver::flagsOf(source));
  records::Reproducer reproducer{.program = source.text,
                                 .command = driver::joinCommand(command),
                                 .flags = driver::joinCommand({command.begin() + 1, command.end()}),
                                 .version = compiler.version()};
  if (fault.result.differences.empty() && source.isIr())
    return reproducer;
  if (fault.result.differences.empty()) {
    reproducer.isStandalone = true;
    reproducer.program += syntax::mentionsMain(source.text) ? "" : "int main() {}\n";
    return reproducer;
  }
  reproducer.expected = fault.result.differences[0].expected;
  reproducer.observed = fault.result.differences[0].observed;
  // What is wrong with IR may have no path.
  if (source.isIr() || fault.result.differences[0].path.empty())
    return reproducer;
  Closer closer(source, profileOf(source, compiler), fault, compiler.isClang());
  for (Style style : {Style{false, false}, {true, false}, {false, true}, {true, true}})
    if (adopt({source.path, closer.close(style)}, compiler, reproducer))
      break;
  return reproducer;
}

} // namespace unwindle::triage
