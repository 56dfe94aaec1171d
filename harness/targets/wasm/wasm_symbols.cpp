#include "harness/targets/wasm/wasm_symbols.h"

#include "lowering/convention/convention.h"
#include "lowering/reference/emitter.h"

namespace unwindle::targets {

using namespace core;
using convention::ArgumentLocation;
using reference::Emitter;
using reference::Values;

namespace {

// The layout of a plan::Registers in WebAssembly.
constexpr uint32_t stackPointerAt = 112;
constexpr uint32_t registersSize = 120;

struct WasmParameter {
  Type type;
  ArgumentLocation place;
};

/// A signature with the types of WebAssembly.
struct Flat {
  std::vector<WasmParameter> parameters;
  std::optional<Type> result = {};
  uint32_t stackSize = 0;
  size_t object = 0; ///< The index of the first parameter that is not the address of the result.
};

Type machineType(const Parameter& param, const convention::Passing& passing,
                 const Program& program) {
  Type type = param.kind == ParameterKind::Scalar ? param.type : Type::Ptr;
  if (passing.isDirect)
    type = program.shapes[*param.shape].cells[0].type;
  return isFloating(type) || sizeOn(program.platform, type) == 8 ? type : Type::I32;
}

Flat flatten(const Signature& signature, const Program& program) {
  convention::Convention convention = convention::conventionOf(signature, program);
  Flat flat{.stackSize = convention.stackSize};
  if (convention.resultAddress.kind != ArgumentLocation::Kind::Nowhere)
    flat.parameters.push_back({Type::I32, convention.resultAddress});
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
    flat.result = Type::I32;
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
      flat->result.reset();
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
  Writer(const Program& program, const Extras& extras) : program(program), extras(extras) {
    module.setTargetTriple(llvm::Triple(tripleOf(program.platform)));
  }

  std::string write(const Tables& tables) {
    for (auto [index, id] : llvm::enumerate(tables.stubs))
      if (isWanted(program.functions[id].symbol))
        writeStub(id, index);
    for (FunctionId id : program.functions.ids())
      if (const Function& function = program.functions[id];
          function.forwarder && isDefinedByEnvironment(id, program) && isWanted(function.symbol))
        writeThunk(id);
    Global addresses{.symbol = "unwindleAddresses", .alignment = 4, .readOnly = true};
    for (const Operand& address : tables.addresses)
      addresses.relocations.push_back({std::exchange(addresses.size, addresses.size + 4), address});
    writeGlobal(addresses);
    for (const Global& global : program.globals)
      if (global.provider == Provider::Environment && isWanted(global.symbol))
        writeGlobal(global);
    writeDispatch();
    std::string text;
    llvm::raw_string_ostream(text) << module;
    return text;
  }

private:
  bool isWanted(const std::string& symbol) {
    return !extras.defined.contains(symbol) && defined.insert(symbol).second;
  }

  llvm::Function* declare(const std::string& symbol, const Flat& flat) {
    std::vector<llvm::Type*> types;
    types.reserve(flat.parameters.size());
    for (const WasmParameter& parameter : flat.parameters)
      types.push_back(reference::typeFor(parameter.type, context));
    auto* type = llvm::FunctionType::get(reference::typeFor(flat.result, context), types, false);
    return llvm::cast<llvm::Function>(module.getOrInsertFunction(symbol, type).getCallee());
  }

  // The linker checks the type only of a function that is called.
  llvm::Function* declare(FunctionId id) {
    return declare(program.functions[id].symbol, flatten(id, program).value_or(Flat{}));
  }

  void writeGlobal(const Global& global) {
    reference::defineGlobal(
        module, global, program.platform, [&](const Operand& target) -> llvm::Constant* {
          if (target.kind != Operand::Kind::Global)
            return declare(FunctionId{target.id});
          const Global& other = program.globals[GlobalId{target.id}];
          return other.provider == Provider::Nobody
                     ? llvm::Constant::getNullValue(reference::typeFor(Type::Ptr, context))
                     : reference::offsetAddress(reference::globalNamed(module, other.symbol),
                                                target.value);
        });
  }

  static llvm::Value* addressOf(Emitter& out, llvm::Value* registers, ArgumentLocation place) {
    return place.kind == ArgumentLocation::Kind::Stack
               ? out.offset(out.loadPointer(out.offset(registers, stackPointerAt)), place.index)
               : out.offset(registers, int64_t{8} * place.index);
  }

  static void save(Emitter& out, llvm::Value* value, llvm::Value* address) {
    out.CreateStore(
        value->getType()->isIntegerTy() ? out.CreateZExt(value, out.getInt64Ty()) : value, address);
  }

  void writeStub(FunctionId id, size_t index) {
    Flat flat = *flatten(id, program);
    Emitter out(*declare(id));
    llvm::Value* registers = out.variable("registers", out.bytes(registersSize), llvm::Align(16));
    out.CreateStore(out.variable("stack", out.bytes(flat.stackSize), llvm::Align(16)),
                    out.offset(registers, stackPointerAt));
    for (auto [argument, parameter] : llvm::zip(out.function.args(), flat.parameters))
      save(out, &argument, addressOf(out, registers, parameter.place));
    out.CreateCall(declare("unwindleCallStub", {{{Type::I32}, {Type::Ptr}}}),
                   {out.getInt32(index), registers});
    out.giveBack(flat.result ? out.CreateLoad(out.type(flat.result), registers) : nullptr);
  }

  void writeThunk(FunctionId id) {
    const Forwarder& forwarder = *program.functions[id].forwarder;
    Emitter out(*declare(id));
    auto given = llvm::make_pointer_range(out.function.args());
    Values arguments(given.begin(), given.end());
    auto load = [&](llvm::Value* address) {
      return out.CreateLoad(out.getInt32Ty(), out.CreateIntToPtr(address, out.getPtrTy()));
    };
    auto plus = [&](llvm::Value* address, int64_t bytes) {
      return out.CreateAdd(address, out.constant(Type::I32, bytes));
    };
    size_t object = flatten(id, program)->object;
    if (forwarder.offset != 0)
      arguments[object] = plus(arguments[object], forwarder.offset);
    if (forwarder.virtualOffset != 0)
      arguments[object] = out.CreateAdd(
          arguments[object], load(plus(load(arguments[object]), forwarder.virtualOffset)));
    out.giveBack(
        out.CreateCall(out.function.getFunctionType(), declare(forwarder.target), arguments));
  }

  void writeDispatch() {
    Emitter out(*declare("unwindleDispatch", {{{Type::Ptr}, {Type::Ptr}}}));
    llvm::Value* registers = out.function.getArg(1);
    for (const Entry& entry : program.entries) {
      if (entry.isMain)
        continue;
      Flat flat = flatten(entry.signature, program);
      std::string other = out.newLabel("other");
      out.jumpUnless(out.CreateICmpEQ(out.function.getArg(0), declare(entry.function)), other,
                     "entry");
      Values arguments;
      for (const auto& [type, place] : flat.parameters)
        arguments.push_back(out.CreateLoad(out.type(type), addressOf(out, registers, place)));
      if (llvm::Value* result = out.CreateCall(declare(entry.function), arguments); flat.result)
        save(out, result, registers);
      out.CreateRetVoid();
      out.begin(other);
    }
    out.CreateUnreachable();
  }

  const Program& program;
  const Extras& extras;
  llvm::LLVMContext context;
  llvm::Module module{"environment", context};
  SymbolSet defined;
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
