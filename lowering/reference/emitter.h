#pragma once

#include "oracle/core/program.h"

#include <fmt/format.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/NoFolder.h>

namespace unwindle::reference {

using llvm::Value;
using Values = std::vector<Value*>;

/// Void if there is none.
llvm::Type* typeFor(std::optional<core::Type> type, llvm::LLVMContext& context);

/// Declared, if the module does not have it yet.
llvm::GlobalVariable* globalNamed(llvm::Module& module, const std::string& name);
llvm::Constant* offsetAddress(llvm::Constant* address, core::Value bytes);
void defineGlobal(llvm::Module& module, const core::Global& global, core::Platform platform,
                  llvm::function_ref<llvm::Constant*(const core::Operand&)> addressOf);

/// Builds the body of one function. Its blocks and funclet tokens go by names, so that they can be
/// used before they are made.
class Emitter : public llvm::IRBuilder<llvm::NoFolder> {
public:
  Emitter(llvm::Function& function);
  ~Emitter();

  llvm::Type* type(std::optional<core::Type> type) { return typeFor(type, Context); }
  llvm::Constant* constant(core::Type type, core::Value value);
  llvm::Constant* null() { return constant(core::Type::Ptr, 0); }
  Value* offset(Value* address, int64_t bytes);
  Value* loadPointer(Value* address) { return CreateLoad(getPtrTy(), address); }
  /// A function with no result ignores the value.
  void giveBack(Value* value);

  llvm::BasicBlock* block(const std::string& label);
  std::string newLabel(std::string_view purpose) { return fmt::format("{}.{}", purpose, ++count); }
  void begin(const std::string& label);
  void jump(const std::string& label) { CreateBr(block(label)); }
  /// Goes on in a new block if the condition holds.
  void jumpUnless(Value* condition, const std::string& label, std::string_view purpose);
  /// Adds a whole block beside the current one, unless it is there already.
  void aside(const std::string& label, llvm::function_ref<void()> contents);

  /// Makes a value at the end of the entry block, unless one of that name is there already.
  Value* inEntry(const std::string& name, llvm::function_ref<Value*()> make);
  Value* variable(const std::string& name, llvm::Type* type, llvm::MaybeAlign alignment = {});
  llvm::Type* bytes(uint64_t size) { return llvm::ArrayType::get(getInt8Ty(), size ? size : 1); }

  /// That of a pad, or "none".
  Value* token(const std::string& name);
  void defineToken(const std::string& name, Value* pad);
  /// The operand bundle of a call in that funclet.
  llvm::SmallVector<llvm::OperandBundleDef, 1> within(const std::string& funclet);

  llvm::Function& function;

private:
  llvm::StringMap<Value*> named;
  llvm::StringMap<llvm::BasicBlock*> blocks;
  std::vector<std::unique_ptr<llvm::Argument>> placeholders;
  unsigned count = 0;
};

} // namespace unwindle::reference
