#include "oracle/judge/render.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <cstring>
#include <map>

namespace unwindle::judge {

using namespace core;

namespace {

/// The variants of a constructor or destructor share a callee. Any of them serves.
const Stub& stubOf(const Program& program, uint32_t callee) {
  return *llvm::find_if(program.functions, [&](const Function& function) {
            return function.stub && indexOf(function.stub->callee) == callee;
          })->stub;
}

class Renderer {
public:
  Renderer(const machine::Code& code, const Entry& entry, const paths::Path& path, Detail detail)
      : code(code), program(code.program), entry(entry), path(path), detail(detail) {}

  Rendering run(const Trace& trace) {
    describeArguments(1);
    for (size_t index = 0; index < trace.size(); ++index) {
      const Trace::Item& item = trace[index];
      words = trace.wordsOf(item);
      if (item.kind != EventKind::Output)
        flushOutput();
      result.positions.push_back(result.tokens.size());
      switch (item.kind) {
      case EventKind::FailedAllocation:
        result.tokens.emplace_back("allocation-fails");
        result.decisions.emplace_back("an allocation fails");
        break;
      case EventKind::Memory: break;
      case EventKind::Call: call(item.id); break;
      case EventKind::Output:
      case EventKind::PrintedAddress: output(static_cast<char>(item.id)); break;
      case EventKind::Return:
        returned();
        noteEndOfCall();
        break;
      case EventKind::Escape:
        escaped();
        noteEndOfCall();
        break;
      case EventKind::LeakReport: leakReport(); break;
      case EventKind::End: ended(static_cast<Ending>(item.id), trace.textOf(item)); break;
      }
    }
    flushOutput();
    return std::move(result);
  }

private:
  uint64_t take() {
    if (words.empty())
      return 0;
    uint64_t word = words.front();
    words = words.subspan(1);
    return word;
  }

  std::string object(bool isNew = false) {
    uint64_t address = take();
    if (address == 0)
      return "null";
    if (KnownObject::isIn(address) && detail == Detail::Members)
      return "@" + llvm::StringRef(nameOf(program, KnownObject::in(address))).ltrim('*').str();
    if (isNew || !numbers.contains(address))
      numbers[address] = ++lastNumber;
    return detail == Detail::Calls ? "" : fmt::format("@{}", numbers[address]);
  }

  std::string cells(std::optional<ShapeId> shape, bool always = false) {
    std::vector<std::string> texts;
    if (!shape)
      return "";
    for (const Cell& cell : program.shapes[*shape].cells)
      if (cell.fill == Fill::Decided)
        texts.push_back(numberText(cell.type, take()));
      else if (isShown(cell.fill, program.showsMemory) && detail == Detail::Members)
        texts.push_back(object());
      else if (isShown(cell.fill, program.showsMemory))
        take();
    bool shown = !texts.empty() && (always || detail == Detail::Members);
    return shown ? fmt::format("{{{}}}", fmt::join(texts, ",")) : "";
  }

  std::string literal(uint64_t hash) const {
    for (const Global& global : program.globals)
      if (global.readOnly && hash != 0 && hashText(global.bytes.c_str()) == hash)
        return fmt::format("{:?}",
                           std::string_view(global.bytes).substr(0, global.bytes.find('\0')));
    return "";
  }

  std::string parameterText(const Parameter& param) {
    bool hasAddress = !param.shape || !program.shapes[*param.shape].movable;
    switch (param.kind) {
    case ParameterKind::Void:
    case ParameterKind::Hidden: return "";
    case ParameterKind::Scalar: return numberText(param.type, take());
    case ParameterKind::Text: {
      std::string text = words.size() < 2 ? "" : literal(words[1]);
      if (text.empty())
        text = object();
      else
        take();
      take();
      return text;
    }
    case ParameterKind::Pointer:
    case ParameterKind::Storage:
    case ParameterKind::Freed: return object();
    case ParameterKind::Built: return hasAddress ? object(true) : "";
    case ParameterKind::Object:
    case ParameterKind::Reference:
    case ParameterKind::Ended: break;
    }
    std::string address = param.kind != ParameterKind::Object || hasAddress ? object() : "";
    return address + cells(param.shape, param.kind == ParameterKind::Object && !hasAddress);
  }

  void call(uint32_t callee) {
    const Stub& stub = stubOf(program, callee);
    const auto& [params, resultParameter] = stub.signature;
    std::string text = program.callees[stub.callee].name;
    std::vector<std::string> arguments;
    for (const Parameter& param : params) {
      std::string shown = parameterText(param);
      if (param.kind == ParameterKind::Built || param.kind == ParameterKind::Ended)
        text += shown;
      else if (param.kind != ParameterKind::Hidden)
        arguments.push_back(shown.empty() ? "_" : shown);
    }
    text += fmt::format("({})", fmt::join(arguments, ","));
    if (resultParameter.kind == ParameterKind::Object)
      text += parameterText({.kind = ParameterKind::Built, .shape = resultParameter.shape});
    result.tokens.push_back(text);

    Decision decision = path.decide(code, stub.callee, ++callCounts[callee]);
    if (decision.throws() &&
        !program.types[TypeId{decision.thrown}].mayComeFrom(stub.mayThrow, stub.mayRaise))
      decision.thrown = Decision::noThrow;
    if (decision.throws() && program.types[TypeId{decision.thrown}].code) {
      const std::string& name = program.types[TypeId{decision.thrown}].name;
      result.tokens.push_back(fmt::format("raise({})", name));
      result.decisions.push_back(text + " raises " + name);
    } else if (decision.throws() || (stub.mayThrow && !stub.mayReturn)) {
      bool isNamed = decision.throws() && decision.thrown != 0;
      std::string type = isNamed ? program.types[TypeId{decision.thrown}].name : "";
      result.tokens.push_back(isNamed ? fmt::format("throw({})", type) : "throw");
      result.decisions.push_back(text + (isNamed ? " throws " + type : " throws"));
    } else {
      std::string value = supplied(resultParameter, decision);
      if (decision.writes != 0)
        text += " writes to memory that it can reach, and";
      result.decisions.push_back(text + (value.empty() ? " returns" : " returns " + value));
      if (!value.empty())
        result.tokens.back() += "=" + value;
    }
  }

  static std::string supplied(const Parameter& param, const Decision& decision) {
    if (param.kind == ParameterKind::Scalar)
      return numberText(param.type, decision.value(0, param.type, param.mask));
    return param.nullable && decision.isNull() ? "null" : "";
  }

  void describeArguments(uint32_t nth) {
    for (auto [param, callee] : llvm::zip(entry.signature.parameters, entry.arguments)) {
      Decision decision = path.decide(code, callee, nth);
      std::string value = decision.repeats != 0 && decision.repeats <= entry.arguments.size()
                              ? program.callees[entry.arguments[decision.repeats - 1]].name
                              : supplied(param, decision);
      if (!value.empty())
        result.decisions.push_back(program.callees[callee].name + " is " + value);
    }
  }

  void noteEndOfCall() {
    if (!program.repeater || !path.decide(code, *program.repeater, ++entryCalls).isAffirmed())
      return;
    result.decisions.push_back(entry.name + " is called again");
    describeArguments(entryCalls + 1);
  }

  void output(char character) {
    if (!llvm::isSpace(character) && pendingWordEnded)
      flushOutput();
    pending += character;
    pendingWordEnded = llvm::isSpace(character);
  }

  // Output is split at spaces, so that two traces line up word by word.
  void flushOutput() {
    llvm::StringRef word = pending;
    word.consume_back(" ");
    if (!pending.empty()) {
      std::string quoted = fmt::format("{:?}", detail == Detail::Members ? pending : word.str());
      bool isBare = entry.isMain && detail != Detail::Members && !word.empty();
      result.tokens.push_back(isBare ? quoted.substr(1, quoted.size() - 2) : quoted);
    }
    pending.clear();
    pendingWordEnded = false;
  }

  void returned() {
    const auto& [params, param] = entry.signature;
    std::string value = param.kind == ParameterKind::Reference ? object() : parameterText(param);
    if (!params.empty() && params[0].kind == ParameterKind::Built)
      value += cells(params[0].shape);
    result.tokens.push_back(value.empty() ? "returns" : fmt::format("returns({})", value));
    for (GlobalId id : code.observedGlobals)
      if (std::string values = cells(program.globals[id].shape);
          !values.empty() && (!program.globals[id].name.starts_with("*thrown ") ||
                              llvm::is_contained(reachOf(program, entry).globals, id)))
        result.tokens.push_back(program.globals[id].name + "=" + values);
  }

  void escaped() {
    uint64_t hash = take();
    std::string text = hash == structuredName ? fmt::format("escapes({:#x})", take()) : "escapes";
    for (TypeId id : program.types.ids()) {
      const ExceptionType& type = program.types[id];
      if (indexOf(id) != 0 && hashText(type.mangledName.c_str()) == hash && hash != 0)
        text += fmt::format("({}{})", type.name, cells(type.shape));
    }
    result.tokens.push_back(text);
  }

  void leakReport() {
    static constexpr std::string_view names[] = {
        "open-handlers",       "unthrown-exceptions", "held-guards", "bad-frees",
        "bad-exception-frees", "clobbered-registers", "allocations"};
    static_assert(std::size(names) == indexOf(LeakReport::Count));
    for (std::string_view name : names)
      if (uint64_t count = take();
          count != 0 && (name != "allocations" || detail == Detail::Members))
        result.tokens.push_back(fmt::format("[{}={}]", name, static_cast<int64_t>(count)));
    hasLeakReport = true;
  }

  void ended(Ending ending, const std::string& name) {
    uint64_t number = take();
    auto add = [&](std::string token) { result.tokens.push_back(std::move(token)); };
    switch (ending) {
    case Ending::Exit:
      if (!hasLeakReport || number != 0 || entry.isMain)
        add(fmt::format("exit({})", number));
      return;
    case Ending::Terminate: return add("terminate");
    case Ending::Abort: return add("abort");
    case Ending::Trap: return add("trap");
    case Ending::Cut: return add("cut");
    case Ending::Unhandled: return add(fmt::format("unhandled({:#x})", number));
    case Ending::Circling: return add("unwinds-for-ever");
    case Ending::Crash: return add(fmt::format("SIG{}", sigabbrev_np(static_cast<int>(number))));
    case Ending::Timeout: return add("timeout");
    case Ending::MissingFunction:
      return add(name.empty() ? "missing-definition" : "stopped-at(" + name + ")");
    case Ending::ForbiddenCall: return add("forbidden-call(" + name + ")");
    }
  }

  const machine::Code& code;
  const Program& program;
  const Entry& entry;
  const paths::Path& path;
  Detail detail;
  Rendering result;
  std::span<const uint64_t> words;
  std::map<uint64_t, unsigned> numbers;
  unsigned lastNumber = 0;
  uint32_t entryCalls = 0;
  std::map<uint32_t, uint32_t> callCounts;
  std::string pending;
  bool pendingWordEnded = false;
  bool hasLeakReport = false;
};

} // namespace

std::string numberText(Type type, Value value) {
  if (type == Type::Bool && value <= 1)
    return value != 0 ? "true" : "false";
  if (isFloating(type))
    return fmt::format("{}", asDouble(value));
  return isSigned(type) ? std::to_string(static_cast<int64_t>(value)) : std::to_string(value);
}

std::string nameOf(const Program& program, KnownObject object) {
  std::string name = "?"; // A wrong program can make up any word.
  if (object.id == KnownObject::result)
    name = "result";
  else if (object.nth == 0 && program.globals.contains(GlobalId{object.id}))
    name = program.globals[GlobalId{object.id}].name;
  else if (object.nth != 0 && program.callees.contains(CalleeId{object.id}))
    name = "*" + program.callees[CalleeId{object.id}].key +
           (object.nth == 1 ? "" : fmt::format("#{}", object.nth));
  return object.offset == 0 ? name : fmt::format("{}+{}", name, object.offset);
}

Rendering render(const machine::Code& code, const Entry& entry, const paths::Path& path,
                 const Trace& trace, Detail detail) {
  return Renderer(code, entry, path, detail).run(trace);
}

Detail detailFor(const machine::Code& code, const Trace& trace) {
  std::map<std::string, unsigned> uses;
  for (size_t index = 0; index < trace.size(); ++index) {
    if (trace[index].kind != EventKind::Call)
      continue;
    const Stub& stub = stubOf(code.program, trace[index].id);
    for (const Parameter& param : stub.signature.parameters) {
      bool isReceiver = param.kind == ParameterKind::Built || param.kind == ParameterKind::Ended;
      if (isReceiver ? ++uses[code.program.callees[stub.callee].name] > 1
                     : param.kind != ParameterKind::Scalar && param.kind != ParameterKind::Text)
        return Detail::Objects;
    }
  }
  return Detail::Calls;
}

} // namespace unwindle::judge
