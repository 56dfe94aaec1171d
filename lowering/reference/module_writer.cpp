#include "lowering/reference/module_writer.h"

#include "lowering/ir/reshape.h"
#include "lowering/reference/function_writer.h"
#include "oracle/core/walk.h"

#include <llvm/Transforms/Utils/ModuleUtils.h>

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

ModuleWriter::ModuleWriter(const machine::Code& code)
    : programFacts(code), program(code.program), usesFunclets(hasMicrosoftAbi(program.platform)) {
  module.setTargetTriple(llvm::Triple(core::tripleOf(program.platform)));
}

const core::Entry* ModuleWriter::entryOf(FunctionId function) const {
  auto found = std::ranges::find(program.entries, function, &core::Entry::function);
  return found == program.entries.end() ? nullptr : &*found;
}

bool ModuleWriter::isExported(FunctionId function) {
  if (const core::Entry* entry = entryOf(function))
    return prototypeOf(entry->signature).isPlain();
  return programFacts.supplied.contains(function) ||
         llvm::any_of(program.types, [&](const auto& type) { return type.copy == function; });
}

llvm::Constant* ModuleWriter::addressOf(const Operand& symbol) {
  FunctionId id{symbol.id};
  std::string name;
  if (symbol.kind == Operand::Kind::Global) {
    name = program.globals[GlobalId{symbol.id}].symbol;
  } else {
    const core::Function& function = program.functions[id];
    if (function.stub && prototypeOf(function.stub->signature).isPlain())
      return nativeStub(id);
    bool keepsSymbol = isExported(id) || (!entryOf(id) && function.provider != Provider::Library);
    name = keepsSymbol && !function.stub ? function.symbol : "core." + function.symbol;
  }
  llvm::Constant* address = module.getNamedValue(name);
  if (!address) {
    pending.push_back(symbol);
    address = symbol.kind == Operand::Kind::Global
                  ? static_cast<llvm::Constant*>(globalNamed(module, name))
                  : prototypeOf(id).declare(module, name);
  }
  return offsetAddress(address, symbol.value);
}

llvm::Function* ModuleWriter::nativeStub(FunctionId stub) {
  const core::Function& function = program.functions[stub];
  llvm::Function* declared = module.getFunction(function.symbol);
  if (!declared)
    declared = prototypeOf(function.stub->signature).declare(module, function.symbol);
  if (!programFacts.mayUnwind(stub))
    declared->setDoesNotThrow();
  return declared;
}

void ModuleWriter::defineFunction(FunctionId id) {
  const core::Function& function = program.functions[id];
  auto& own = *llvm::cast<llvm::Function>(addressOf(id));
  if (function.stub) {
    Emitter out(own);
    auto arguments = llvm::make_pointer_range(own.args());
    out.giveBack(prototypeOf(function.stub->signature)
                     .call(out, nativeStub(id), {arguments.begin(), arguments.end()}));
    return own.setLinkage(llvm::Function::InternalLinkage);
  }
  try {
    FunctionWriter(*this, id, own).write();
  } catch (Refusal& refusal) {
    // Should a path come here after all, the link's placeholder ends it with no verdict.
    Emitter out(own);
    out.CreateCall(runtimeFunction("unsupported"));
    out.CreateUnreachable();
    refusals.emplace(id, std::move(refusal));
  }
  if (isExported(id))
    return;
  own.setLinkage(llvm::Function::InternalLinkage);
  if (const core::Entry* entry = entryOf(id)) {
    Prototype native = prototypeOf(entry->signature);
    Emitter out(*native.declare(module, function.symbol));
    native.forward(out, prototypeOf(id), &own);
  }
}

void ModuleWriter::defineGlobal(GlobalId id) {
  const core::Global& global = program.globals[id];
  bool isShared = global.provider == Provider::Case || isTableOfEnvironment(global);
  // Microsoft's library has none of the tables that the oracle's type information points to.
  if ((isLibraryTable(global) && !usesFunclets) ||
      (global.provider == Provider::Environment && !isShared))
    return;
  reference::defineGlobal(module, global, program.platform,
                          [&](const Operand& target) { return addressOf(target); });
  if (!isShared && !global.shape)
    globalNamed(module, global.symbol)->setLinkage(llvm::Function::InternalLinkage);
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
    if (function.stub ? !prototypeOf(function.stub->signature).isPlain() : !isExported(id))
      refusals[id] = {"a pointer from the environment to a function that passes a class by value"};
  }
  if (program.startup)
    llvm::appendToGlobalCtors(module, llvm::cast<llvm::Function>(addressOf(*program.startup)),
                              UINT16_MAX);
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

Lowered ModuleWriter::write(const Options& options) {
  addRoots(options.entries);
  for (size_t done = 0; done < pending.size();) {
    Operand symbol = pending[done++];
    symbol.kind == Operand::Kind::Global ? defineGlobal(GlobalId{symbol.id})
                                         : defineFunction(FunctionId{symbol.id});
  }
  defineThrowInfos();
  for (llvm::Function& function : module)
    if (!function.isDeclaration())
      function.setUWTableKind(llvm::UWTableKind::Default);
  Lowered lowered{ir::reshape(module, options.stressSeed), refusals};
  for (auto [index, entry] : llvm::enumerate(program.entries))
    if (std::optional<Refusal> refusal = refusalOf(entry))
      lowered.unsupported.emplace(
          index,
          Refusal{refusal->what, refusal->location.line != 0 ? refusal->location : entry.location});
  return lowered;
}

Lowered lower(const machine::Code& code, const Options& options) {
  if (!isWebAssembly(code.program.platform))
    return ModuleWriter(code).write(options);
  Lowered lowered;
  for (auto [index, entry] : llvm::enumerate(code.program.entries))
    lowered.unsupported.emplace(index, Refusal{"the WebAssembly target", entry.location});
  return lowered;
}

} // namespace unwindle::reference
