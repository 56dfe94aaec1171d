// Calls, and the ABI: how the arguments of a call in IR are the parameters of a signature.

#include "lowering/proof/ir/ir_runner.h"

#include <llvm/Demangle/Demangle.h>

namespace unwindle::proof {

using core::Parameter;
using core::ParameterKind;
using llvm::dyn_cast;
using machine::undefined;
using machine::unsupported;

namespace {

unsigned widthOf(const Parameter& param) {
  return param.kind == ParameterKind::Scalar ? proof::widthOf(param.type) : 64;
}

/// Integers and floating numbers travel in different registers.
bool isOfClass(const llvm::Type* type, const Parameter& param) {
  return type->isFloatingPointTy() ==
         (param.kind == ParameterKind::Scalar && core::isFloating(param.type));
}

[[noreturn]] void refuse(std::string_view symbol) {
  unsupported("the way that " + llvm::demangle(symbol) + " is called in the IR");
}

} // namespace

std::optional<llvm::SmallVector<int64_t, 2>> IrRunner::partsInRegisters(const Parameter& param,
                                                                        bool isInMemory) const {
  if (param.kind != ParameterKind::Object || isInMemory ||
      !interface.program.shapes[*param.shape].movable)
    return std::nullopt;
  const core::Shape& shape = interface.program.shapes[*param.shape];
  llvm::SmallVector<int64_t, 2> parts;
  if (!isLinux(interface.program.platform))
    return shape.size <= 8 && llvm::isPowerOf2_32(shape.size) ? std::optional(parts = {0})
                                                              : std::nullopt;
  for (int64_t part : {0, 8})
    if (llvm::any_of(shape.cells,
                     [&](const core::Cell& cell) { return cell.offset / 8 == part / 8; }))
      parts.push_back(part);
  return parts;
}

void IrRunner::executeCall(const llvm::CallBase& call) {
  // WinEHPrepare deletes such a call.
  if (!side->funclets.empty() && side->funclets.back().depth == depth() &&
      !call.getOperandBundle(llvm::LLVMContext::OB_funclet) && !call.isInlineAsm() &&
      (call.getIntrinsicID() == llvm::Intrinsic::not_intrinsic || !call.doesNotThrow()))
    undefined("a call in a funclet with no \"funclet\" bundle");
  // The runtime's functions and the intrinsics read their arguments themselves.
  if (const llvm::Function* callee = call.getCalledFunction();
      callee && callee->isDeclaration() && assumesPromises())
    for (unsigned index = 0; index < call.arg_size(); ++index)
      if (call.getParamAttributes(index).hasAttributes())
        argumentOf(call, index);
  if (call.getIntrinsicID() != llvm::Intrinsic::not_intrinsic)
    return callIntrinsic(call);
  callFromCode(call, functionAt(scalar(call.getCalledOperand())));
}

void IrRunner::callFromCode(const llvm::CallBase& call, Block function) {
  if (interface.stubAt(function))
    return callStub(call, function, 0);
  const auto* callee = llvm::cast_or_null<llvm::Function>(own.symbols.lookup(function));
  if (callee && !callee->isDeclaration()) {
    if (callee->getFunctionType() != call.getFunctionType() ||
        callee->getCallingConv() != call.getCallingConv() ||
        llvm::any_of(callee->args(), [&](const llvm::Argument& each) {
          return each.hasByValAttr() !=
                 call.getAttributes().hasParamAttr(each.getArgNo(), llvm::Attribute::ByVal);
        }))
      unsupported("a call of a function as one of another type");
    llvm::SmallVector<Value, 8> arguments;
    for (unsigned index = 0; index < call.arg_size(); ++index)
      arguments.append(argumentOf(call, index));
    return enterBody(function, arguments, Caller::Code);
  }
  const core::Function* shared =
      interface.program.functions.contains(core::FunctionId{numberOf(function)})
          ? &interface.program.functions[core::FunctionId{numberOf(function)}]
          : nullptr;
  if (!shared || !shared->forwarder || shared->forwarder->virtualOffset != 0)
    return callLibrary(call, callee ? callee->getName() : llvm::StringRef(shared->symbol));
  if (hasMicrosoftAbi(interface.program.platform) && shared->forwarder->deletes)
    refuse(shared->symbol);
  Block object = placeOf(scalar(call.getArgOperand(0))).block;
  callStub(call, blockIn(Space::Function, indexOf(shared->forwarder->target)),
           shared->forwarder->offset);
  frame().frees = shared->forwarder->deletes ? object : Block::None;
}

void IrRunner::callStub(const llvm::CallBase& call, Block function, int64_t adjustment) {
  const core::Function& callee = interface.program.functions[core::FunctionId{numberOf(function)}];
  const llvm::Function* declared = call.getCalledFunction();
  if (!callee.stub || (declared && declared->getCallingConv() != call.getCallingConv()) ||
      (!interface.isBetweenModules() && call.getCallingConv() != llvm::CallingConv::C))
    refuse(callee.symbol);
  const auto& [params, result] = callee.stub->signature;
  llvm::SmallVector<Value, 8> arguments;
  llvm::SmallVector<const llvm::Use*, 8> passed;
  // Objects that travel in registers are put together in the stub's own frame.
  if (result.kind == ParameterKind::Object)
    arguments.push_back(pointerTo({stackBlock(depth() + 1, 0)}));
  for (const llvm::Use& use : llvm::reverse(call.args()))
    if (result.kind == ParameterKind::Object &&
        call.paramHasAttr(use.getOperandNo(), llvm::Attribute::StructRet))
      arguments[0] = scalar(use);
    else
      passed.push_back(&use);
  auto next = [&] {
    return passed.empty() ? (refuse(callee.symbol), nullptr) : passed.pop_back_val()->get();
  };

  for (auto [index, param] : llvm::enumerate(params)) {
    bool isInMemory = !passed.empty() && call.isByValArgument(passed.back()->getOperandNo());
    if (auto parts = partsInRegisters(param, isInMemory)) {
      Place object{stackBlock(depth() + 1, index + 1)};
      for (int64_t offset : *parts) {
        const llvm::Value* part = next();
        store(object + offset, part->getType(), lanesOf(part));
      }
      arguments.push_back(pointerTo(object));
      continue;
    }
    unsigned position = passed.empty() ? 0 : passed.back()->getOperandNo();
    llvm::Type* type = next()->getType();
    Lanes lanes = argumentOf(call, position);
    if (lanes.size() != 1 || (isInMemory && param.kind != ParameterKind::Object) ||
        (param.kind != ParameterKind::Hidden &&
         (terms.widthOf(lanes[0].bits) != widthOf(param) || !isOfClass(type, param))))
      refuse(callee.symbol);
    if (int64_t moved = (index == 0 ? adjustment : 0) - param.skew; moved != 0)
      lanes[0].bits = terms.binary(Op::Add, lanes[0].bits, terms.constant(64, moved));
    arguments.push_back(lanes[0]);
  }
  if (!passed.empty())
    refuse(callee.symbol);
  Runner::call(function, arguments, Caller::Code);
}

void IrRunner::returnFromStub(Value result) {
  if (frame().caller != Caller::Code)
    return leave({});
  const core::Function& callee = interface.program.functions[core::FunctionId{frame().function}];
  const auto& [params, param] = callee.stub->signature;
  const Frame& caller = side->frames[depth() - 1];
  const auto& call = llvm::cast<llvm::CallBase>(*bodyOf(caller).code[caller.point]);
  llvm::Type* type = call.getType();
  if (type->isVoidTy() || (call.use_empty() && !interface.isOfIr()))
    return leave({});
  const Value* first = side->cells.find({Kind::Register, depth(), 0});
  if (auto parts = partsInRegisters(param, call.hasStructRetAttr()); parts && !parts->empty())
    return leave(load(placeOf(*first) + parts->front(), type));
  // In Microsoft's ABI a constructor returns its object.
  if (param.kind == ParameterKind::Void && type->isPointerTy() && !params.empty() &&
      params[0].kind == ParameterKind::Built)
    return leave(Value(*first));
  if (Shape shape = shapeOf(type); param.kind == ParameterKind::Void ||
                                   param.kind == ParameterKind::Object || shape.size() != 1 ||
                                   shape[0].width != widthOf(param) || !isOfClass(type, param))
    refuse(callee.symbol);
  leave(result);
}

void IrRunner::enterBody(Block function, Values arguments, Caller caller) {
  const auto* callee = llvm::cast_or_null<llvm::Function>(own.symbols.lookup(function));
  if (!callee || callee->isDeclaration())
    unsupported("a call by the runtime of a function that the IR does not define");
  Body& entered = own.bodyAt(function);
  if (entered.refusal)
    unsupported(*entered.refusal);
  if (callee->isVarArg() || entered.slots.size() > slotLimit)
    unsupported("a function with variadic arguments, or with so many variables,");
  pushFrame(numberOf(function), 0, caller);
  // The runtime may pass more than a function takes.
  for (const llvm::Argument& parameter : callee->args()) {
    Shape shape = shapeOf(parameter.getType());
    if (shape.size() > arguments.size() ||
        (!shape.empty() && shape[0].width != terms.widthOf(arguments[0].bits)))
      refuse(callee->getName());
    Lanes lanes(arguments.take_front(shape.size()));
    applyAttributes(lanes, parameter.getAttributes());
    if (const Body::Slot* slot = entered.slotAt(parameter.getArgNo()))
      copyBytes(scalar(&parameter), lanes[0], slot->size);
    else
      assign(&parameter, lanes);
    arguments = arguments.drop_front(shape.size());
  }
}

void IrRunner::enterEntry(Values arguments) {
  Block function = blockIn(Space::Function, indexOf(entry.function));
  const auto* callee = llvm::cast_or_null<llvm::Function>(own.symbols.lookup(function));
  if (!callee || callee->isDeclaration())
    unsupported("an entry that the IR does not define");
  if (entry.signature.result.kind == ParameterKind::Hidden ||
      (!interface.isBetweenModules() && callee->getCallingConv() != llvm::CallingConv::C))
    refuse(callee->getName());
  Value result =
      entry.signature.result.kind == ParameterKind::Object ? arguments.consume_front() : Value{};
  llvm::SmallVector<Value, 8> lanes;
  const llvm::Argument* parameter = callee->arg_begin();
  auto passResult = [&] {
    if (parameter != callee->arg_end() && parameter->hasStructRetAttr() &&
        result.bits != Term::None) {
      lanes.push_back(result);
      ++parameter;
    }
  };
  auto next = [&] {
    return parameter == callee->arg_end() ? (refuse(callee->getName()), nullptr) : parameter++;
  };
  for (auto [param, argument] : llvm::zip(entry.signature.parameters, arguments)) {
    passResult();
    if (auto parts =
            partsInRegisters(param, parameter != callee->arg_end() && parameter->hasByValAttr())) {
      for (int64_t offset : *parts)
        lanes.append(load(placeOf(argument) + offset, next()->getType()));
    } else {
      if (!isOfClass(next()->getType(), param))
        refuse(callee->getName());
      lanes.push_back(param.skew == 0 ? argument : pointerTo(placeOf(argument) + param.skew));
    }
  }
  passResult();
  if (parameter != callee->arg_end())
    refuse(callee->getName());
  enterBody(function, lanes, Caller::Entry);
}

void IrRunner::executeReturn(const llvm::ReturnInst& instruction) {
  if (!side->funclets.empty() && side->funclets.back().depth == depth())
    undefined("a return from inside a funclet");
  const llvm::Value* returned = instruction.getReturnValue();
  Lanes result = returned ? lanesOf(returned) : Lanes{};
  if (body().function.doesNotReturn())
    undefined("a return from a function that is marked noreturn");
  applyAttributes(result, body().function.getAttributes().getRetAttrs());
  // What lies in this frame ends with it.
  if (returned && body().function.getAttributes().getRetDereferenceableBytes() != 0 &&
      assumesPromises())
    if (Block block = placeOf(result[0]).block;
        spaceOf(block) == Space::Stack && depthOf(block) == depth())
      undefined("a result that is marked dereferenceable lies in the frame");
  if (frame().caller != Caller::Entry)
    return leave(result);
  const Parameter& param = entry.signature.result;
  auto parts = partsInRegisters(param, body().function.hasStructRetAttr());
  if (parts && returned && !parts->empty())
    store(placeOf(kept(Kept::Result)) + parts->front(), returned->getType(), result);
  else if (param.kind != ParameterKind::Void && param.kind != ParameterKind::Object &&
           (result.size() != 1 || terms.widthOf(result[0].bits) != widthOf(param) ||
            !isOfClass(returned->getType(), param)))
    refuse(body().function.getName());
  leave(result);
}

void IrRunner::resume(Values result) {
  const auto& call = llvm::cast<llvm::CallBase>(current());
  if (call.doesNotReturn())
    undefined("a return from a call that is marked noreturn");
  if (!call.use_empty() || (interface.isOfIr() && !result.empty() && !call.getType()->isVoidTy())) {
    Shape shape = shapeOf(call.getType());
    if (result.size() != shape.size() ||
        (!shape.empty() && terms.widthOf(result[0].bits) != shape[0].width))
      unsupported("a use of the result of " + call.getCalledOperand()->getName().str());
    Lanes lanes(result);
    const llvm::Function* callee = call.getCalledFunction();
    applyAttributes(lanes, call.getRetAttributes(),
                    callee && callee->isDeclaration() ? callee->getAttributes().getRetAttrs()
                                                      : llvm::AttributeSet());
    applyMetadata(lanes, call);
    assign(&call, lanes);
  }
  if (const auto* invoke = dyn_cast<llvm::InvokeInst>(&call))
    jump(invoke->getNormalDest());
  else
    advance();
}

} // namespace unwindle::proof
