#include "lowering/reference/module_writer.h"

#include "lowering/ir/reshape.h"
#include "lowering/reference/function_writer.h"
#include "oracle/core/walk.h"

#include <llvm/ADT/StringExtras.h>

namespace unwindle::reference {

using core::FunctionId;
using core::GlobalId;
using core::Operand;
using core::Provider;

namespace {

/// The environment's own table would lead to stubs in the native convention, so ours replaces it.
bool isTableOfEnvironment(const core::Global& global) {
  return global.provider == Provider::Environment &&
         llvm::any_of(global.relocations, [](const core::Relocation& relocation) {
           return relocation.target.kind == Operand::Kind::Function;
         });
}

/// The library's other variables are models, and only its tables and types must be the real ones.
bool isLibraryTable(const core::Global& global) {
  return global.provider == Provider::Library && global.symbol.starts_with("_ZT");
}

} // namespace

std::string headerOf(const core::Function& function, const std::string& name) {
  std::vector<std::string> parameters;
  for (auto [index, type] : llvm::enumerate(core::typeOf(function).parameters))
    parameters.push_back(fmt::format("{} %argument.{}", parameterText(type), index));
  return fmt::format("{} {}({})", resultText(function.result), name, llvm::join(parameters, ", "));
}

ModuleWriter::ModuleWriter(const machine::Code& code)
    : programFacts(code), program(code.program), usesFunclets(hasMicrosoftAbi(program.platform)) {}

const core::Entry* ModuleWriter::entryOf(FunctionId function) const {
  auto found = std::ranges::find(program.entries, function, &core::Entry::function);
  return found == program.entries.end() ? nullptr : &*found;
}

bool ModuleWriter::isExported(FunctionId function) const {
  if (const core::Entry* entry = entryOf(function))
    return NativeSignature(entry->signature, program).isPlain();
  return programFacts.supplied.contains(function) ||
         llvm::any_of(program.types, [&](const auto& type) { return type.copy == function; });
}

std::string ModuleWriter::addressOf(const Operand& symbol) {
  std::string name;
  if (symbol.kind == Operand::Kind::Global) {
    name = program.globals[GlobalId{symbol.id}].symbol;
  } else {
    FunctionId id{symbol.id};
    const core::Function& function = program.functions[id];
    if (function.stub && NativeSignature(function.stub->signature, program).isPlain())
      return nativeStub(id);
    bool keepsSymbol = isExported(id) || (!entryOf(id) && function.provider != Provider::Library);
    name = keepsSymbol && !function.stub ? function.symbol : "core." + function.symbol;
  }
  name = globalName(name);
  if (definitions.try_emplace(name).second)
    pending.push_back(symbol);
  return offsetAddress(name, symbol.value);
}

std::string ModuleWriter::nativeStub(FunctionId stub) {
  const core::Function& function = program.functions[stub];
  std::string name = globalName(function.symbol);
  if (auto [declaration, isNew] = definitions.try_emplace(name); isNew)
    declaration->second =
        fmt::format("declare {}{}", NativeSignature(function.stub->signature, program).header(name),
                    programFacts.mayUnwind(stub) ? "" : " nounwind");
  return name;
}

void ModuleWriter::defineAdapter(FunctionId stub, const std::string& name) {
  const core::Function& function = program.functions[stub];
  std::vector<std::string> arguments;
  arguments.reserve(function.parameterCount);
  for (uint32_t index = 0; index < function.parameterCount; ++index)
    arguments.push_back(fmt::format("%argument.{}", index));
  Text text;
  std::string result =
      NativeSignature(function.stub->signature, program)
          .call(text, nativeStub(stub), arguments, std::bind_front(plainCall, std::ref(text)));
  text.line("ret {} {}", typeName(function.result), result);
  functions += text.finish("define internal " + headerOf(function, name) + " uwtable");
}

void ModuleWriter::defineFunction(FunctionId id) {
  const core::Function& function = program.functions[id];
  std::string name = addressOf(id);
  if (function.stub)
    return defineAdapter(id, name);
  try {
    functions += FunctionWriter(*this, id, name).write();
  } catch (Refusal& refusal) {
    // Should a path come here after all, the link's placeholder ends it with no verdict.
    Text text;
    text.line("call void {}()", runtime("unsupported"));
    text.line("unreachable");
    functions += text.finish(fmt::format("define {}{} uwtable", isExported(id) ? "" : "internal ",
                                         headerOf(function, name)));
    refusals.emplace(id, std::move(refusal));
  }
  if (const core::Entry* entry = entryOf(id); entry && !isExported(id)) {
    NativeSignature native(entry->signature, program);
    Text text;
    native.forward(text, std::bind_front(plainCall, std::ref(text)), name);
    functions += text.finish("define " + native.header(globalName(function.symbol)) + " uwtable");
  }
}

void ModuleWriter::defineGlobal(GlobalId id) {
  const core::Global& global = program.globals[id];
  bool isShared = global.provider == Provider::Case || isTableOfEnvironment(global);
  // Microsoft's library has none of the tables that the oracle's type information points to.
  std::string definition =
      (isLibraryTable(global) && !usesFunclets) ||
              (global.provider == Provider::Environment && !isShared)
          ? fmt::format("external global [{} x i8]", global.size)
          : (isShared || global.shape ? "" : "internal ") +
                globalDefinition(global, program.platform,
                                 [&](const Operand& target) { return addressOf(target); });
  std::string name = addressOf(id);
  definitions[name] = name + " = " + definition;
}

void ModuleWriter::addRoots(const std::optional<std::vector<uint32_t>>& entries) {
  for (auto [index, entry] : llvm::enumerate(program.entries))
    if (!entries || llvm::is_contained(*entries, index))
      addressOf(entry.function);
  for (GlobalId id : program.globals.ids())
    if (const core::Global& global = program.globals[id];
        global.provider == Provider::Case || global.shape || isTableOfEnvironment(global))
      addressOf(id);
  for (const core::ExceptionType& type : program.types)
    if (type.copy)
      addressOf(*type.copy);
  for (FunctionId id : programFacts.supplied) {
    const core::Function& function = program.functions[id];
    if (!function.stub)
      addressOf(id);
    if (function.stub ? !NativeSignature(function.stub->signature, program).isPlain()
                      : !isExported(id))
      refusals[id] = {"a pointer from the environment to a function that passes a class by value"};
  }
  if (program.startup)
    definitions["@llvm.global_ctors"] = fmt::format(
        "@llvm.global_ctors = appending global [1 x {0}] [{0} {{ i32 65535, ptr {1}, ptr "
        "null }}]",
        "{ i32, ptr, ptr }", addressOf(*program.startup));
}

std::optional<Refusal> ModuleWriter::refusalOf(const core::Entry& entry) const {
  core::Reach reach = core::reachOf(program, entry);
  // The model of dynamic_cast reads type information in one layout, and the library has several.
  bool hasLibraryClass = llvm::any_of(reach.globals, [&](GlobalId id) {
    const core::Global& global = program.globals[id];
    return isLibraryTable(global) && global.symbol.starts_with("_ZTI") &&
           global.relocations.size() > 1;
  });
  for (FunctionId id : reach.functions) {
    if (auto found = refusals.find(id); found != refusals.end())
      return found->second;
    if (hasLibraryClass &&
        llvm::StringRef(program.functions[id].symbol).contains("dynamic_cast_or"))
      return Refusal{"a dynamic_cast beside a class of the library"};
  }
  return std::nullopt;
}

Lowered ModuleWriter::write(const std::optional<std::vector<uint32_t>>& entries) {
  addRoots(entries);
  for (size_t done = 0; done < pending.size();) {
    Operand symbol = pending[done++];
    symbol.kind == Operand::Kind::Global ? defineGlobal(GlobalId{symbol.id})
                                         : defineFunction(FunctionId{symbol.id});
  }
  defineThrowInfos();
  Lowered lowered{fmt::format("target triple = \"{}\"\n", tripleOf(program.platform))};
  for (const auto& [name, definition] : definitions)
    lowered.text += definition + "\n";
  lowered.text += functions;
  lowered.refusals = refusals;
  for (auto [index, entry] : llvm::enumerate(program.entries))
    if (std::optional<Refusal> refusal = refusalOf(entry))
      lowered.unsupported.emplace(
          index,
          Refusal{refusal->what, refusal->location.line != 0 ? refusal->location : entry.location});
  return lowered;
}

Lowered lower(const machine::Code& code, const Options& options) {
  Lowered lowered;
  if (isWebAssembly(code.program.platform)) {
    for (auto [index, entry] : llvm::enumerate(code.program.entries))
      lowered.unsupported.emplace(index, Refusal{"the WebAssembly target", entry.location});
    return lowered;
  }
  lowered = ModuleWriter(code).write(options.entries);
  lowered.text = ir::reshape(lowered.text, options.stressSeed);
  return lowered;
}

} // namespace unwindle::reference
