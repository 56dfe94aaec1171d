#pragma once

#include "lowering/convention/convention.h"
#include "lowering/reference/text.h"

namespace unwindle::reference {

/// Emits a call with this result type and this text after it, and gives the result.
using EmitCall = llvm::function_ref<std::string(std::string_view, const std::string&)>;

/// A stub or entry as the platform's calling convention has it. Between the module's own functions,
/// each parameter of the core is one parameter of LLVM.
class NativeSignature {
public:
  NativeSignature(const core::Signature& signature, const core::Program& program);

  /// Whether the two conventions are the same.
  bool isPlain() const { return plain; }
  /// The result, the name and the parameters.
  std::string header(const std::string& name) const;
  /// Calls a native function with the core's arguments, and gives the core's result.
  std::string call(Text& text, const std::string& callee, const std::vector<std::string>& arguments,
                   EmitCall emit) const;
  /// The body of a native function that calls one in the core's convention.
  void forward(Text& text, EmitCall emit, const std::string& callee) const;

private:
  /// Part of an object that travels in a register.
  struct Piece {
    std::string type;
    uint32_t offset;
  };
  /// One for each parameter of the core function.
  struct Carried {
    core::Type type;
    std::string attributes = {};
    uint32_t skew = 0;
    const core::Shape* inRegisters = nullptr;
    std::vector<Piece> pieces = {};
  };

  Carried carry(const core::Parameter& param, const convention::Passing& passing,
                const core::Program& program);
  std::string resultType() const;

  std::vector<Carried> carried;
  std::vector<size_t> order; ///< Of those that are native parameters.
  std::optional<core::Type> result;
  bool returnsPieces = false;
  bool plain = true;
};

/// What both sides of a call say of a scalar: its extension.
std::string_view attributesOf(core::Type type);
/// The type and the attributes of a parameter, and of a result.
std::string parameterText(core::Type type);
std::string resultText(std::optional<core::Type> type);

} // namespace unwindle::reference
