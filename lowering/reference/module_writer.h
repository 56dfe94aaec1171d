#pragma once

#include "lowering/reference/program_facts.h"
#include "lowering/reference/prototype.h"
#include "lowering/reference/reference.h"

namespace unwindle::reference {

/// The symbols of one module. Naming a function or global is what gets it defined.
class ModuleWriter {
public:
  explicit ModuleWriter(const machine::Code& code);
  Lowered write(const Options& options);

  /// Of a global, or of a function in the core's convention.
  llvm::Constant* addressOf(const core::Operand& symbol);
  /// A stub as the environment defines it.
  llvm::Function* nativeStub(core::FunctionId stub);
  Prototype prototypeOf(core::FunctionId function) {
    return {program.functions[function], context};
  }
  Prototype prototypeOf(const core::Signature& signature) { return {signature, program, context}; }

  // runtime.cpp
  /// A function or variable of the platform's libraries, or of a helper over them.
  llvm::GlobalValue* runtime(std::string_view purpose);
  llvm::Function* runtimeFunction(std::string_view purpose) {
    return llvm::cast<llvm::Function>(runtime(purpose));
  }

  // exception_types.cpp
  /// What a landing pad or `catchpad` names, and `__cxa_throw` takes.
  llvm::Constant* typeInfo(core::TypeId type);
  /// The `catchpad`'s flags for the qualifiers of what a pointer points to.
  unsigned qualifiersOf(core::TypeId type) const;
  llvm::Constant* throwInfo(core::TypeId type, const core::Operand& destructor);
  /// Microsoft's runtime copies a handler's parameter with a function that the thrower offers.
  void noteCopier(core::TypeId type, core::FunctionId copier);

  const ProgramFacts programFacts;
  const core::Program& program;
  const bool usesFunclets;

private:
  const core::Entry* entryOf(core::FunctionId function) const;
  /// Whether the environment calls a function by the name that `addressOf` gives.
  bool isExported(core::FunctionId function);
  void addRoots(const std::optional<std::vector<uint32_t>>& entries);
  void defineFunction(core::FunctionId id);
  void defineGlobal(core::GlobalId id);

  void defineThrowInfos();
  std::optional<Refusal> refusalOf(const core::Entry& entry) const;

  llvm::LLVMContext context;
  llvm::Module module{"reference", context};
  std::vector<core::Operand> pending;
  std::map<core::FunctionId, Refusal> refusals;
  std::map<std::string, std::pair<core::TypeId, llvm::Constant*>> thrown;
  std::map<core::TypeId, llvm::Constant*> copiers;
};

} // namespace unwindle::reference
