#include "harness/targets/wasm/wasm_symbols.h"

#include "lowering/convention/convention.h"
#include "lowering/reference/text.h"

#include <llvm/ADT/StringExtras.h>

namespace unwindle::targets {

using namespace core;
using convention::ArgumentLocation;
using reference::globalName;
using reference::Text;

namespace {

// The layout of a plan::Registers in WebAssembly.
constexpr uint32_t stackPointerAt = 112;
constexpr uint32_t registersSize = 120;

struct WasmParameter {
  std::string_view type;
  ArgumentLocation place;
};

/// A signature with the types of WebAssembly.
struct Flat {
  std::vector<WasmParameter> parameters;
  std::string_view result = "void";
  uint32_t stackSize = 0;
  size_t object = 0; ///< The index of the first parameter that is not the address of the result.

  std::string header(const std::string& symbol) const {
    std::vector<std::string> list;
    for (auto [index, parameter] : llvm::enumerate(parameters))
      list.push_back(fmt::format("{} %argument.{}", parameter.type, index));
    return fmt::format("{} {}({})", result, globalName(symbol), llvm::join(list, ", "));
  }
};

std::string_view machineType(const Parameter& param, const convention::Passing& passing,
                             const Program& program) {
  Type type = param.kind == ParameterKind::Scalar ? param.type : Type::Ptr;
  if (passing.isDirect)
    type = program.shapes[*param.shape].cells[0].type;
  return isFloating(type) || sizeOn(program.platform, type) == 8 ? reference::typeName(type)
                                                                 : "i32";
}

Flat flatten(const Signature& signature, const Program& program) {
  convention::Convention convention = convention::conventionOf(signature, program);
  Flat flat{.stackSize = convention.stackSize};
  if (convention.resultAddress.kind != ArgumentLocation::Kind::Nowhere)
    flat.parameters.push_back({"i32", convention.resultAddress});
  flat.object = flat.parameters.size();
  for (auto [param, passing] : llvm::zip(signature.parameters, convention.parameters))
    if (passing.places[0].kind != ArgumentLocation::Kind::Nowhere)
      flat.parameters.push_back({machineType(param, passing, program), passing.places[0]});
  if (convention.result.places[0].kind != ArgumentLocation::Kind::Nowhere)
    flat.result = machineType(signature.result, convention.result, program);
  // Constructors and destructors return their object, which is where a result would be.
  if (!signature.parameters.empty() &&
      llvm::is_contained({ParameterKind::Built, ParameterKind::Ended},
                         signature.parameters[0].kind))
    flat.result = "i32";
  return flat;
}

/// That of a stub, an entry, or a forwarder to a stub.
std::optional<Flat> flatten(FunctionId id, const Program& program) {
  const Function& function = program.functions[id];
  if (function.stub)
    return flatten(function.stub->signature, program);
  if (function.forwarder) {
    std::optional<Flat> flat = flatten(function.forwarder->target, program);
    if (flat && function.forwarder->deletes)
      flat->result = "void";
    return flat;
  }
  auto entry = std::ranges::find(program.entries, id, &Entry::function);
  return entry == program.entries.end() ? std::nullopt
                                        : std::optional(flatten(entry->signature, program));
}

bool isDefinedByEnvironment(FunctionId id, const Program& program) {
  const Function& function = program.functions[id];
  return (function.stub || function.forwarder) && flatten(id, program);
}

class Writer {
public:
  Writer(const Program& program, const Extras& extras) : program(program), extras(extras) {}

  std::string write(const Tables& tables) {
    for (auto [index, id] : llvm::enumerate(tables.stubs))
      if (isWanted(program.functions[id].symbol))
        writeStub(id, index);
    for (FunctionId id : program.functions.ids())
      if (const Function& function = program.functions[id];
          function.forwarder && isDefinedByEnvironment(id, program) && isWanted(function.symbol))
        writeThunk(id);
    for (const Global& global : program.globals)
      if (global.provider == Provider::Environment && isWanted(global.symbol))
        writeGlobal(global);
    std::vector<std::string> addresses;
    addresses.reserve(tables.addresses.size());
    for (const Operand& address : tables.addresses)
      addresses.push_back("ptr " + reference(address));
    code += fmt::format("@unwindleAddresses = constant [{} x ptr] [{}]\n", addresses.size(),
                        llvm::join(addresses, ", "));
    writeDispatch();
    for (const auto& [symbol, declaration] : declarations)
      code += defined.contains(symbol) ? "" : declaration + "\n";
    return fmt::format("target triple = \"{}\"\ndeclare void @unwindleCallStub(i32, ptr)\n{}",
                       core::tripleOf(program.platform), code);
  }

private:
  bool isWanted(const std::string& symbol) {
    return !extras.defined.contains(symbol) && defined.insert(symbol).second;
  }

  std::string reference(const Operand& target) {
    if (target.kind == Operand::Kind::Global) {
      const Global& global = program.globals[GlobalId{target.id}];
      if (global.provider == Provider::Nobody)
        return "null";
      declarations[global.symbol] = globalName(global.symbol) + " = external global i8";
      return reference::offsetAddress(globalName(global.symbol), target.value);
    }
    // The linker checks the type only of a function that is called.
    const std::string& symbol = program.functions[FunctionId{target.id}].symbol;
    declarations[symbol] =
        "declare " + flatten(FunctionId{target.id}, program).value_or(Flat{}).header(symbol);
    return globalName(symbol);
  }

  static std::string addressOf(Text& text, ArgumentLocation place) {
    return place.kind == ArgumentLocation::Kind::Stack
               ? text.offset("%stack", place.index)
               : text.offset("%registers", int64_t{8} * place.index);
  }

  static void save(Text& text, std::string_view type, const std::string& value,
                   ArgumentLocation place) {
    std::string wide = type == "i32" ? text.value("zext i32 {} to i64", value) : value;
    text.line("store {} {}, ptr {}", type == "i32" ? "i64" : type, wide, addressOf(text, place));
  }

  static std::string call(Text& text, const Flat& flat, const std::string& callee,
                          const std::vector<std::string>& arguments) {
    std::vector<std::string> list;
    for (auto [parameter, argument] : llvm::zip(flat.parameters, arguments))
      list.push_back(fmt::format("{} {}", parameter.type, argument));
    return reference::plainCall(text, flat.result,
                                fmt::format("{}({})", callee, llvm::join(list, ", ")));
  }

  void writeStub(FunctionId id, size_t index) {
    Flat flat = *flatten(id, program);
    Text text;
    text.storage("%registers", registersSize, 16);
    text.storage("%stack", flat.stackSize, 16);
    text.line("store ptr %stack, ptr {}", text.offset("%registers", stackPointerAt));
    for (auto [position, parameter] : llvm::enumerate(flat.parameters))
      save(text, parameter.type, fmt::format("%argument.{}", position), parameter.place);
    text.line("call void @unwindleCallStub(i32 {}, ptr %registers)", index);
    text.line("ret {} {}", flat.result,
              flat.result == "void" ? "" : text.value("load {}, ptr %registers", flat.result));
    code += text.finish("define " + flat.header(program.functions[id].symbol));
  }

  void writeThunk(FunctionId id) {
    const Forwarder& forwarder = *program.functions[id].forwarder;
    Flat flat = *flatten(id, program);
    Text text;
    std::vector<std::string> arguments;
    arguments.reserve(flat.parameters.size());
    for (size_t index = 0; index < flat.parameters.size(); ++index)
      arguments.push_back(fmt::format("%argument.{}", index));
    auto load = [&](const std::string& address) {
      return text.value("load i32, ptr {}", text.value("inttoptr i32 {} to ptr", address));
    };
    if (forwarder.offset != 0)
      arguments[flat.object] =
          text.value("add i32 {}, {}", arguments[flat.object], forwarder.offset);
    if (forwarder.virtualOffset != 0) {
      std::string& object = arguments[flat.object];
      object =
          text.value("add i32 {}, {}", object,
                     load(text.value("add i32 {}, {}", load(object), forwarder.virtualOffset)));
    }
    text.line("ret {} {}", flat.result, call(text, flat, reference(forwarder.target), arguments));
    code += text.finish("define " + flat.header(program.functions[id].symbol));
  }

  void writeGlobal(const Global& global) {
    std::string definition = reference::globalDefinition(
        global, program.platform, [&](const Operand& target) { return reference(target); });
    code += fmt::format("{} = {}\n", globalName(global.symbol), definition);
  }

  void writeDispatch() {
    Text text;
    text.line("%stack = load ptr, ptr {}", text.offset("%registers", stackPointerAt));
    for (const Entry& entry : program.entries) {
      if (entry.isMain)
        continue;
      Flat flat = flatten(entry.signature, program);
      std::string function = reference(entry.function);
      std::string match = text.newLabel("entry");
      std::string other = text.newLabel("other");
      text.line("br i1 {}, label %{}, label %{}", text.value("icmp eq ptr %function, {}", function),
                match, other);
      text.begin(match);
      std::vector<std::string> arguments;
      arguments.reserve(flat.parameters.size());
      for (const auto& [type, place] : flat.parameters)
        arguments.push_back(text.value("load {}, ptr {}", type, addressOf(text, place)));
      if (std::string result = call(text, flat, function, arguments); !result.empty())
        save(text, flat.result, result, {ArgumentLocation::Kind::Integer, 0});
      text.line("ret void");
      text.begin(other);
    }
    text.line("unreachable");
    code += text.finish("define void @unwindleDispatch(ptr %function, ptr %registers)");
  }

  const Program& program;
  const Extras& extras;
  std::string code;
  SymbolSet defined;
  std::map<std::string, std::string> declarations;
};

} // namespace

std::string wasmEnvironment(const Program& program, const Tables& tables, const Extras& extras) {
  return Writer(program, extras).write(tables);
}

SymbolSet wasmAbsentees(const Program& program, const Extras& extras) {
  SymbolSet absent;
  auto note = [&](const Operand& target) {
    if (FunctionId id{target.id}; target.kind == Operand::Kind::Function &&
                                  !isDefinedByEnvironment(id, program) &&
                                  !extras.defined.contains(program.functions[id].symbol))
      absent.insert(program.functions[id].symbol);
  };
  for (const Global& global : program.globals)
    for (const Relocation& relocation : global.relocations)
      if (global.provider == Provider::Environment)
        note(relocation.target);
  for (const Entry& entry : program.entries)
    note(entry.function);
  return absent;
}

} // namespace unwindle::targets
