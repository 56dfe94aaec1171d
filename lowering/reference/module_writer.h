#pragma once

#include "lowering/reference/native_signature.h"
#include "lowering/reference/program_facts.h"
#include "lowering/reference/reference.h"

namespace unwindle::reference {

/// The symbols of one module. Naming a function or global is what gets it defined.
class ModuleWriter {
public:
  explicit ModuleWriter(const machine::Code& code);
  /// The text has not been tidied, or verified.
  Lowered write(const std::optional<std::vector<uint32_t>>& entries);

  /// Of a global, or of a function in the core's convention.
  std::string addressOf(const core::Operand& symbol);
  /// The name that the environment gives a stub.
  std::string nativeStub(core::FunctionId stub);
  /// Whether the environment calls a function by the name that `addressOf` gives.
  bool isExported(core::FunctionId function) const;

  // runtime.cpp
  /// The name of a function or variable of the platform's libraries, or of a helper over them.
  std::string runtime(std::string_view purpose);

  // exception_types.cpp
  /// What a landing pad or `catchpad` names, and `__cxa_throw` takes.
  std::string typeInfo(core::TypeId type);
  /// The `catchpad`'s flags for the qualifiers of what a pointer points to.
  unsigned qualifiersOf(core::TypeId type) const;
  std::string throwInfo(core::TypeId type, const core::Operand& destructor);
  /// Microsoft's runtime copies a handler's parameter with a function that the thrower offers.
  void noteCopier(core::TypeId type, core::FunctionId copier);

  const ProgramFacts programFacts;
  const core::Program& program;
  const bool usesFunclets;

private:
  const core::Entry* entryOf(core::FunctionId function) const;
  void addRoots(const std::optional<std::vector<uint32_t>>& entries);
  void defineFunction(core::FunctionId id);
  void defineAdapter(core::FunctionId stub, const std::string& name);
  void defineGlobal(core::GlobalId id);
  void defineThrowInfos();
  std::optional<Refusal> refusalOf(const core::Entry& entry) const;

  /// What has been named, with its definition or declaration once that is written.
  std::map<std::string, std::string> definitions;
  std::vector<core::Operand> pending;
  std::string functions;
  std::map<core::FunctionId, Refusal> refusals;
  std::map<std::string, std::pair<core::TypeId, std::string>> thrown;
  std::map<core::TypeId, std::string> copiers;
};

/// The result, the name and the parameters of a function in the core's convention.
std::string headerOf(const core::Function& function, const std::string& name);

} // namespace unwindle::reference
