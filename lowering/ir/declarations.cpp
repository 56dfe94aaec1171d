#include "lowering/ir/declarations.h"

#include "oracle/core/validate.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <dlfcn.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <map>

namespace unwindle::ir {

using core::Parameter;
using core::ParameterKind;
using core::Type;
using llvm::Attribute;
using llvm::dyn_cast;
using llvm::StringRef;

namespace {

// So much is made up behind a pointer, and of an exception. An access beyond is not modelled.
constexpr uint64_t modelledSize = 32;
constexpr uint64_t sizeLimit = 4096;

/// Whether the prover gives the function its own meaning, so that calls of it are no events.
bool isRuntime(const llvm::Function& function) {
  // An optimiser may fold a call of these.
  if (llvm::LibFunc known{}; llvm::TargetLibraryInfoImpl(function.getParent()->getTargetTriple())
                                 .getLibFunc(function, known))
    return true;
  StringRef name = function.getName();
  for (StringRef prefix :
       {"llvm.", "__cxa_", "__std_terminate", "_Cxx", "_Init_thread_", "_ZSt9terminatev", "_Znw",
        "_Zna", "_ZdlPv", "_ZdaPv", "??2@", "??3@", "??_U@", "??_V@"})
    if (name.starts_with(prefix))
      return true;
  return llvm::is_contained(
      {"malloc", "free", "abort", "exit", "atexit", "puts", "putchar", "RaiseException"}, name);
}

bool isConstructor(StringRef name) {
  llvm::ItaniumPartialDemangler demangler;
  return name.starts_with("??0") ||
         (!demangler.partialDemangle(name.str().c_str()) && demangler.isCtorOrDtor() &&
          !StringRef(llvm::demangle(name)).contains('~'));
}

std::optional<Type> scalarTypeOf(const llvm::Type* type) {
  if (type->isFloatTy() || type->isDoubleTy())
    return type->isFloatTy() ? Type::F32 : Type::F64;
  for (Type integer : {Type::I8, Type::I16, Type::I32, Type::I64})
    if (type->isIntegerTy(8 * core::sizeOf(integer)))
      return integer;
  return type->isIntegerTy(1) ? std::optional(Type::Bool) : std::nullopt;
}

/// A stub of such a name would take the place of what the native runtime may need.
bool isInLibrary(const llvm::GlobalValue& symbol) {
  static void* const library = dlopen("libstdc++.so.6", RTLD_LAZY);
  return symbol.isDeclaration() && dlsym(library, symbol.getName().str().c_str()) != nullptr;
}

/// Whether the runtime passes its arguments where the back end expects them.
bool canCrossNatively(const llvm::Function& function) {
  return !isInLibrary(function) && function.getCallingConv() == llvm::CallingConv::C &&
         !function.onlyReadsMemory() &&
         llvm::none_of(function.args(), [](const llvm::Argument& parameter) {
           return parameter.hasPassPointeeByValueCopyAttr() || parameter.hasInRegAttr() ||
                  (parameter.hasStructRetAttr() && parameter.getArgNo() != 0);
         });
}

bool holdsPointer(const llvm::Type* type) {
  return type->isPointerTy() || llvm::any_of(type->subtypes(), holdsPointer);
}

/// As text. It is empty for a variable that has pointers, or whose module may start it or is whole.
std::string initialNumbersOf(const llvm::GlobalVariable& variable) {
  const llvm::Module& module = *variable.getParent();
  std::string text;
  if (variable.hasInitializer() && !holdsPointer(variable.getValueType()) &&
      !module.getFunction("main") && !module.getNamedGlobal("llvm.global_ctors"))
    llvm::raw_string_ostream(text) << *variable.getInitializer();
  return text;
}

/// Gives each type the name and the information that a native throw needs, if there is any.
void provideTypes(core::Program& program, const llvm::Module& module) {
  bool isMsvc = hasMicrosoftAbi(program.platform);
  for (core::ExceptionType& type : program.types) {
    core::Global& information = program.globals[type.typeInfo];
    const llvm::GlobalVariable* own = module.getNamedGlobal(information.symbol);
    StringRef symbol = information.symbol;
    information.provider = isMsvc ? core::Provider::Nobody : core::Provider::Case;
    if (own) {
      type.mangledName =
          isMsvc ? "." + symbol.substr(5).drop_back(2).str() : symbol.substr(4).str();
      // A handler would follow a pointer that the environment had made of numbers.
      type.environmentThrows =
          !type.mangledName.starts_with(isMsvc ? ".P" : "P") &&
          symbol.starts_with(isMsvc ? "??_R0" : "_ZTI") &&
          (isMsvc || isInLibrary(*own) || (own->hasInitializer() && !own->hasLocalLinkage()));
    } else {
      // The library's char16_t serves as the type that no handler names.
      type.mangledName = isMsvc ? "._S" : "Ds";
      type.environmentThrows = !module.getNamedGlobal(isMsvc ? "??_R0_S@8" : "_ZTIDs");
      information.symbol = isMsvc || !type.environmentThrows ? information.symbol : "_ZTIDs";
    }
  }
}

class Describer {
public:
  explicit Describer(core::Platform platform, bool isNative = false) : isNative(isNative) {
    program.platform = platform;
    addType("unnamed exception", modelledSize);
  }

  void describe(const llvm::Module& module, bool hasEntries) {
    // Their rules on aliasing are not followed, so no path may test them.
    for (const llvm::Function& function : module)
      hasTypedAccesses |=
          llvm::any_of(llvm::instructions(function), [](const llvm::Instruction& each) {
            return each.hasMetadata(llvm::LLVMContext::MD_tbaa);
          });
    for (const llvm::Function& function : module) {
      if (function.isDeclaration() ? !isRuntime(function)
                                   : hasEntries && function.hasExternalLinkage())
        addFunction(function);
      for (const llvm::Instruction& instruction : llvm::instructions(function))
        noteTypes(instruction);
    }
    for (const llvm::GlobalVariable& variable : module.globals())
      if (variable.hasExternalLinkage() && !variable.isConstant() &&
          !variable.getName().starts_with("_Init_thread") &&
          !variable.getName().starts_with("_ZTV") && !variable.getName().starts_with("__dso") &&
          variable.getValueType()->isSized() &&
          !(isNative && (variable.isThreadLocal() || isInLibrary(variable))))
        addVariable(variable);
  }

  core::Program finish() {
    for (const auto& [symbol, size] : sizes)
      addType(symbol, size == 0 ? modelledSize : size);
    for (auto& [symbol, id] : types)
      for (std::string base = symbol; types.contains(base) || bases.contains(base);
           base = bases.lookup(base))
        if (types.contains(base))
          program.types[id].matches.push_back({types[base]});
    if (!isNative)
      addCommonHeirs();
    return std::move(program);
  }

private:
  core::ShapeId shapeOf(uint64_t size) {
    core::Shape shape{fmt::format("{} bytes", size),
                      static_cast<uint32_t>(std::min(size, sizeLimit))};
    for (uint32_t offset = 0; offset < shape.size; offset += core::sizeOf(shape.cells.back().type))
      shape.cells.push_back({offset, offset + 4 <= shape.size ? Type::I32 : Type::U8});
    return program.shapes.add(std::move(shape));
  }

  core::CalleeId addCallee(const std::string& key) {
    std::string name = StringRef(llvm::demangle(key)).split('(').first.str();
    return program.callees.add({name, key});
  }

  void addType(const std::string& symbol, uint64_t size) {
    core::GlobalId info =
        program.globals.add({symbol, symbol, core::Provider::Environment, 0, 1, true});
    types[symbol] =
        program.types.add({llvm::demangle(symbol), symbol, info, shapeOf(size), false, true});
  }

  /// One class may derive from any two, and then the order of their handlers matters.
  void addCommonHeirs() {
    std::vector<core::TypeId> classes;
    for (const auto& [symbol, size] : sizes)
      if (StringRef name = symbol;
          name.starts_with("??_R0?A") ||
          (name.consume_front("_ZTI") && name.size() > 2 && !name.starts_with("P")))
        classes.push_back(types[symbol]);
    for (auto [index, first] : llvm::enumerate(classes))
      for (core::TypeId second : llvm::ArrayRef(classes).take_front(index)) {
        core::ExceptionType heir = program.types[first];
        heir.mangledName = heir.name =
            fmt::format("class derived from {} and {}", heir.name, program.types[second].name);
        heir.typeInfo =
            program.globals.add({heir.name, heir.name, core::Provider::Environment, 0, 1, true});
        llvm::append_range(heir.matches, program.types[second].matches);
        program.types.add(std::move(heir));
      }
  }

  void noteType(const llvm::Value* info, uint64_t size) {
    const auto* variable = dyn_cast<llvm::GlobalVariable>(info->stripPointerCasts());
    if (!variable)
      return;
    uint64_t& known = sizes[variable->getName().str()];
    known = std::max(known, size);
    // The information of a class with one plain base ends with that base's.
    while (variable && variable->hasInitializer() && variable->getName().starts_with("_ZTI") &&
           variable->getInitializer()->getNumOperands() == 3) {
      const llvm::Value* base = variable->getInitializer()->getOperand(2);
      if (!bases.try_emplace(variable->getName(), base->getName()).second)
        break;
      variable = dyn_cast<llvm::GlobalVariable>(base);
    }
  }

  void noteTypes(const llvm::Instruction& instruction) {
    if (const auto* pad = dyn_cast<llvm::LandingPadInst>(&instruction))
      for (const llvm::Value* clause : pad->operands())
        noteType(clause, 0);
    if (const auto* pad = dyn_cast<llvm::CatchPadInst>(&instruction); pad && pad->arg_size() == 3)
      noteType(pad->getArgOperand(0), 0);
    const auto* call = dyn_cast<llvm::CallBase>(&instruction);
    StringRef name = call && call->arg_size() >= 2 ? call->getCalledOperand()->getName() : "";
    if (name == "__cxa_throw") {
      const auto* storage = dyn_cast<llvm::CallBase>(call->getArgOperand(0));
      const auto* size = storage && storage->arg_size() == 1
                             ? dyn_cast<llvm::ConstantInt>(storage->getArgOperand(0))
                             : nullptr;
      noteType(call->getArgOperand(1), size ? size->getZExtValue() : 1);
    }
    // The name of the table ends as that of the thrown type's descriptor begins.
    if (const auto* object = name == "_CxxThrowException"
                                 ? dyn_cast<llvm::AllocaInst>(call->getArgOperand(0))
                                 : nullptr) {
      StringRef type =
          call->getArgOperand(1)->getName().drop_until(llvm::isDigit).drop_while(llvm::isDigit);
      if (const llvm::Value* info =
              instruction.getModule()->getNamedValue(("??_R0" + type + "@8").str()))
        noteType(info, instruction.getDataLayout().getTypeAllocSize(object->getAllocatedType()));
    }
  }

  void addVariable(const llvm::GlobalVariable& variable) {
    std::string symbol = variable.getName().str();
    uint64_t size = variable.getDataLayout().getTypeAllocSize(variable.getValueType());
    if (size > core::maxObjectSize)
      return;
    if (!symbols.insert(symbol).second) {
      // Otherwise a change to its initial value would not show.
      if (auto first = initialValues.find(symbol);
          first != initialValues.end() && first->second != initialNumbersOf(variable))
        std::ranges::find(program.globals, symbol, &core::Global::symbol)->callee.reset();
      return;
    }
    core::Global global{symbol, llvm::demangle(symbol), core::Provider::Case,
                        static_cast<uint32_t>(size)};
    global.shape = shapeOf(size);
    // Another file may have stored to it before the entry is called.
    if (std::string numbers = initialNumbersOf(variable); !isNative && !numbers.empty())
      initialValues[symbol] = numbers;
    if (variable.isDeclaration() || initialValues.contains(symbol))
      global.callee = addCallee(symbol);
    program.globals.add(std::move(global));
  }

  std::optional<Parameter> parameterOf(const llvm::Type* type, llvm::AttributeSet attributes,
                                       bool isSupplied) {
    bool mayBePoison = !attributes.hasAttribute(Attribute::NoUndef);
    if (std::optional<Type> scalar = scalarTypeOf(type)) {
      if (attributes.hasAttribute(Attribute::ZExt) && (scalar == Type::I8 || scalar == Type::I16))
        scalar = scalar == Type::I8 ? Type::U8 : Type::U16;
      return Parameter{.kind = ParameterKind::Scalar, .type = *scalar, .mayBePoison = mayBePoison};
    }
    if (!type->isPointerTy())
      return type->isVoidTy() ? std::optional(Parameter{}) : std::nullopt;
    uint64_t promised = attributes.getDereferenceableBytes();
    if (!isSupplied && promised != 0)
      return Parameter{.kind = ParameterKind::Reference, .shape = shapeOf(promised)};
    uint64_t size = std::max({promised, attributes.getDereferenceableOrNullBytes(), modelledSize});
    core::ShapeId shape = shapeOf(size);
    program.shapes[shape].alignment = attributes.getAlignment().valueOrOne().value();
    return Parameter{.kind = promised == 0 ? ParameterKind::Pointer : ParameterKind::Reference,
                     .shape = isSupplied ? std::optional(shape) : std::nullopt,
                     .nullable = promised == 0 && !attributes.hasAttribute(Attribute::NonNull),
                     .mayRepeatArgument = !hasTypedAccesses,
                     .mayBePoison = mayBePoison && promised == 0,
                     .isUnaliased = attributes.hasAttribute(Attribute::NoAlias)};
  }

  std::optional<core::Signature> signatureOf(const llvm::Function& function) {
    bool isStub = function.isDeclaration();
    std::optional<Parameter> result =
        parameterOf(function.getReturnType(), function.getAttributes().getRetAttrs(), isStub);
    std::vector<Parameter> params;
    for (const llvm::Argument& parameter : function.args()) {
      std::optional<Parameter> param =
          parameterOf(parameter.getType(), parameter.getAttributes(), !isStub);
      if (llvm::Type* object = parameter.getPointeeInMemoryValueType())
        param = {.kind = ParameterKind::Object,
                 .shape = shapeOf(function.getDataLayout().getTypeAllocSize(object))};
      if (!param)
        return std::nullopt;
      // The callee gets a copy, whose address says nothing.
      if (parameter.hasByValAttr())
        program.shapes[*param->shape].movable = true;
      if (param->kind == ParameterKind::Reference && params.empty() &&
          isConstructor(function.getName())) {
        param->kind = ParameterKind::Built;
        result = Parameter{};
      }
      if (parameter.hasStructRetAttr())
        result = param;
      else
        params.push_back(*param);
    }
    return result && !function.isVarArg() ? std::optional(core::Signature{params, *result})
                                          : std::nullopt;
  }

  void addFunction(const llvm::Function& function) {
    std::string symbol = function.getName().str();
    if (!symbols.insert(symbol).second)
      return;
    std::optional<core::Signature> signature =
        isNative && !canCrossNatively(function) ? std::nullopt : signatureOf(function);
    if (!signature && function.isDeclaration())
      return;
    core::FunctionType type = core::typeOf(signature.value_or(core::Signature{}));
    core::Function described{symbol, core::Provider::Case,
                             static_cast<uint32_t>(type.parameters.size()), type.result};
    for (Type parameter : type.parameters)
      described.registers.add(parameter);
    if (function.isDeclaration())
      described.stub = {addCallee(symbol), *signature, !function.doesNotThrow(),
                        !function.doesNotReturn()};
    core::FunctionId id = program.functions.add(std::move(described));
    if (function.isDeclaration())
      return;
    core::Entry entry{StringRef(llvm::demangle(symbol)).split('(').first.rsplit(' ').second.str(),
                      id,
                      signature.value_or(core::Signature{}),
                      {},
                      symbol == "main"};
    if (entry.name.empty())
      entry.name = StringRef(llvm::demangle(symbol)).split('(').first.str();
    // The prover refuses an entry with such a result.
    if (!signature)
      entry.signature.result = {ParameterKind::Hidden};
    for (size_t index = 0; index < entry.signature.parameters.size(); ++index)
      entry.arguments.push_back(addCallee(fmt::format("arg{}", index + 1)));
    program.entries.push_back(std::move(entry));
  }

  bool isNative;
  bool hasTypedAccesses = false;
  core::Program program;
  llvm::StringSet<> symbols;
  llvm::StringMap<std::string> initialValues;
  std::map<std::string, uint64_t> sizes;
  std::map<std::string, core::TypeId> types;
  llvm::StringMap<std::string> bases;
};

} // namespace

core::Program interfaceOf(const Module& left, const Module& right) {
  Describer describer(*left.platform());
  describer.describe(left.get(), true);
  describer.describe(right.get(), false);
  return describer.finish();
}

core::Program nativeInterfaceOf(const Module& module) {
  Describer describer(*module.platform(), true);
  describer.describe(module.get(), true);
  core::Program program = describer.finish();
  provideTypes(program, module.get());
  for (core::Global& global : program.globals)
    if (global.callee)
      global.provider = core::Provider::Environment;
  program.needsFreshProcess =
      module.get().getNamedGlobal("llvm.global_ctors") ||
      llvm::any_of(module.get().globals(), std::mem_fn(&llvm::GlobalVariable::isThreadLocal));
  // This tells the runtime to record what is printed.
  program.functions.add(
      {.symbol = "ir.output",
       .provider = core::Provider::Nobody,
       .body = {{core::Perform{{},
                               core::Primitive::Write,
                               {core::constant(1), core::constant(0), core::constant(0)}}}}});
  return program;
}

} // namespace unwindle::ir
