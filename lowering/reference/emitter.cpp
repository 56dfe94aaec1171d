#include "lowering/reference/emitter.h"

namespace unwindle::reference {

llvm::Type* typeFor(std::optional<core::Type> type, llvm::LLVMContext& context) {
  if (!type)
    return llvm::Type::getVoidTy(context);
  switch (*type) {
  case core::Type::Bool: return llvm::Type::getInt1Ty(context);
  case core::Type::F32: return llvm::Type::getFloatTy(context);
  case core::Type::F64: return llvm::Type::getDoubleTy(context);
  case core::Type::Ptr: return llvm::PointerType::get(context, 0);
  default: return llvm::Type::getIntNTy(context, 8 * core::sizeOf(*type));
  }
}

llvm::GlobalVariable* globalNamed(llvm::Module& module, const std::string& name) {
  return module.getOrInsertGlobal(name, llvm::Type::getInt8Ty(module.getContext()));
}

llvm::Constant* offsetAddress(llvm::Constant* address, core::Value bytes) {
  llvm::IRBuilder<> folder(address->getContext());
  return llvm::cast<llvm::Constant>(folder.CreatePtrAdd(address, folder.getInt64(bytes)));
}

void defineGlobal(llvm::Module& module, const core::Global& global, core::Platform platform,
                  llvm::function_ref<llvm::Constant*(const core::Operand&)> addressOf) {
  std::string bytes = global.bytes;
  bytes.resize(std::max(global.size, 1U));
  std::vector<core::Relocation> relocations = global.relocations;
  std::ranges::sort(relocations, {}, &core::Relocation::offset);
  std::vector<llvm::Constant*> parts;
  size_t done = 0;
  auto fillUpTo = [&](size_t end) {
    if (done < end)
      parts.push_back(llvm::ConstantDataArray::getString(
          module.getContext(), llvm::StringRef(bytes).slice(done, end), false));
  };
  for (const auto& [offset, target] : relocations)
    if (offset >= done) {
      fillUpTo(offset);
      parts.push_back(addressOf(target));
      done = offset + core::pointerSizeOn(platform);
    }
  fillUpTo(bytes.size());
  llvm::GlobalVariable* own = globalNamed(module, global.symbol);
  own->replaceInitializer(llvm::ConstantStruct::getAnon(parts, /*Packed=*/true));
  own->setConstant(global.readOnly && !global.callee);
  own->setAlignment(llvm::Align(global.alignment));
}

Emitter::Emitter(llvm::Function& function) : IRBuilder(function.getContext()), function(function) {
  named["none"] = llvm::ConstantTokenNone::get(Context);
  begin("entry");
  jump("start");
  begin("start");
}

// A function that was given up may still use one.
Emitter::~Emitter() {
  for (const std::unique_ptr<llvm::Argument>& placeholder : placeholders)
    placeholder->replaceAllUsesWith(named["none"]);
}

llvm::Constant* Emitter::constant(core::Type type, core::Value value) {
  if (type == core::Type::Ptr)
    return llvm::ConstantExpr::getIntToPtr(getInt64(value), getPtrTy());
  if (type == core::Type::Bool)
    return getInt1(value != 0);
  unsigned width = 8 * core::sizeOf(type);
  return llvm::ConstantExpr::getBitCast(
      getInt(llvm::APInt(64, core::toBits(type, value)).trunc(width)), this->type(type));
}

Value* Emitter::offset(Value* address, int64_t bytes) {
  return bytes == 0 ? address : CreatePtrAdd(address, getInt64(bytes));
}

void Emitter::giveBack(Value* value) {
  function.getReturnType()->isVoidTy() ? CreateRetVoid() : CreateRet(value);
}

llvm::BasicBlock* Emitter::block(const std::string& label) {
  llvm::BasicBlock*& known = blocks[label];
  return known ? known : known = llvm::BasicBlock::Create(Context, label, &function);
}

void Emitter::begin(const std::string& label) {
  SetInsertPoint(block(label));
  BB->moveAfter(&function.back());
}

void Emitter::jumpUnless(Value* condition, const std::string& label, std::string_view purpose) {
  std::string next = newLabel(purpose);
  CreateCondBr(condition, block(next), block(label));
  begin(next);
}

void Emitter::aside(const std::string& label, llvm::function_ref<void()> contents) {
  if (!block(label)->empty())
    return;
  InsertPointGuard interrupted(*this);
  begin(label);
  contents();
}

Value* Emitter::inEntry(const std::string& name, llvm::function_ref<Value*()> make) {
  Value*& known = named[name];
  if (!known) {
    InsertPointGuard interrupted(*this);
    SetInsertPoint(function.getEntryBlock().getTerminator());
    known = make();
    if (!known->getType()->isVoidTy())
      known->setName(name);
  }
  return known;
}

Value* Emitter::variable(const std::string& name, llvm::Type* type, llvm::MaybeAlign alignment) {
  return inEntry(name, [&] {
    llvm::AllocaInst* made = CreateAlloca(type);
    made->setAlignment(alignment.value_or(made->getAlign()));
    return made;
  });
}

Value* Emitter::token(const std::string& name) {
  Value*& known = named[name];
  if (!known)
    known = placeholders.emplace_back(new llvm::Argument(llvm::Type::getTokenTy(Context))).get();
  return known;
}

void Emitter::defineToken(const std::string& name, Value* pad) {
  token(name)->replaceAllUsesWith(pad);
  (named[name] = pad)->setName(name);
}

llvm::SmallVector<llvm::OperandBundleDef, 1> Emitter::within(const std::string& funclet) {
  if (funclet == "none")
    return {};
  return {llvm::OperandBundleDef("funclet", token(funclet))};
}

} // namespace unwindle::reference
