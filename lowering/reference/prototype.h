#pragma once

#include "lowering/convention/convention.h"
#include "lowering/reference/emitter.h"

namespace unwindle::reference {

/// Emits a call or an invoke.
using EmitCall = llvm::function_ref<llvm::CallBase*(llvm::FunctionCallee, const Values&)>;

/// How LLVM passes the arguments of a function.
class Prototype {
public:
  /// Between the module's own functions, each parameter of the core is one parameter of LLVM.
  Prototype(const core::Function& function, llvm::LLVMContext& context);
  /// A stub or entry, as the platform's calling convention has it.
  Prototype(const core::Signature& signature, const core::Program& program,
            llvm::LLVMContext& context);

  /// Whether it is the core's own convention.
  bool isPlain() const { return plain; }
  bool operator==(const Prototype& other) const {
    return type == other.type && attributes == other.attributes;
  }
  llvm::Function* declare(llvm::Module& module, const std::string& name) const;
  /// Takes the core's arguments, and gives the core's result. By default no pad guards the call.
  Value* call(Emitter& out, Value* callee, const Values& arguments, EmitCall emit = {}) const;
  /// The body of a function of this prototype, which calls one in the core's convention.
  void forward(Emitter& out, const Prototype& inner, Value* callee) const;

private:
  /// Part of an object that travels in a register.
  struct Piece {
    llvm::Type* type;
    uint32_t offset;
  };
  /// One for each parameter of the core function.
  struct Carried {
    core::Type type;
    llvm::AttributeSet attributes = {};
    uint32_t skew = 0;
    const core::Shape* inRegisters = nullptr;
    std::vector<Piece> pieces = {};
  };

  Carried carry(const core::Parameter& param, const convention::Passing& passing,
                const core::Program& program);
  void complete(std::optional<core::Type> result);

  llvm::LLVMContext& context;
  std::vector<Carried> carried;
  std::vector<size_t> order; ///< Of those that are native parameters.
  bool returnsPieces = false;
  bool plain = true;
  llvm::FunctionType* type = nullptr;
  llvm::AttributeList attributes;
};

} // namespace unwindle::reference
