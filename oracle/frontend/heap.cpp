// [new.delete]: calling allocation and deallocation functions, and the library's own.

#include "oracle/frontend/function.h"

namespace unwindle::frontend {

using core::Latitude;
using core::Origin;
using core::Primitive;

bool FunctionBuilder::isObservable(const FunctionDecl* heapFunction) const {
  std::optional<HeapForm> form = module.heapFormOf(heapFunction);
  return !form || module.replacementFor(*form);
}

void FunctionBuilder::translateHeapFunction(HeapForm form) {
  std::vector<Operand> passed = parameters();
  size_t next = 1;
  Operand size = form.deletes ? constant(0) : passed[0];
  if (form.sized)
    size = passed[next++];
  Operand alignment = form.aligned ? passed[next] : Operand();
  auto run = [&] { finish(callHeapForm(form, passed[0], size, alignment)); };
  if (!form.nothrow || form.deletes)
    return run();
  catchingAll(run, [&] { finish(constant(0)); });
}

void FunctionBuilder::catchingAll(Emit body, Emit afterwards) {
  core::Try attempt{out.block(body), {}};
  attempt.handlers.push_back({std::nullopt, out.newRegister(Type::Ptr), out.block([&] {
                                out.perform(Primitive::BeginCatch);
                                out.perform(Primitive::EndCatch);
                                afterwards();
                              })});
  out.add(std::move(attempt));
}

/// `first` is the size to allocate, or the storage to free.
Operand FunctionBuilder::callHeapForm(HeapForm form, Operand first, Operand size,
                                      Operand alignment) {
  const FunctionDecl* replacement = module.replacementFor(form);
  if (replacement)
    return callUsual(replacement, first, size, alignment);
  Operand origin = codeOf(form.isArray ? Origin::NewArray : Origin::New);
  auto widen = [&](Operand number) { return out.convert(module.sizeType(), Type::U64, number); };
  if (form.deletes)
    return out.perform(Primitive::FreeSized,
                       {first, origin, widen(size), form.aligned ? widen(alignment) : constant(0)});
  return form.aligned
             ? out.perform(Primitive::AllocateAligned, {widen(first), origin, widen(alignment)})
             : out.perform(Primitive::Allocate, {widen(first), origin});
}

/// Calls a function whose parameters after the first are told apart by their types.
Operand FunctionBuilder::callUsual(const FunctionDecl* callee, Operand first, Operand size,
                                   Operand alignment) {
  std::vector<Operand> passed{first};
  for (const ParmVarDecl* parameter : callee->parameters().drop_front()) {
    QualType type = parameter->getType();
    if (type->isAlignValT())
      passed.push_back(alignment);
    else if (type->isIntegerType())
      passed.push_back(size);
    else
      passed.emplace_back(out.newSlot("tag", 1, 1));
  }
  return out.call(module.resultOf(callee->getReturnType()), module.function(callee),
                  std::move(passed));
}

// [expr.new]: the call of a replaceable function may be left out, and then so is its delete.
Operand FunctionBuilder::callAllocator(const FunctionDecl* allocator,
                                       const std::vector<Operand>& passed) {
  core::Register storage = out.newRegister(Type::Ptr);
  auto callIt = [&] {
    out.assign(storage, out.call(Type::Ptr, module.function(allocator), passed));
  };
  if (module.heapFormOf(allocator) && module.replacesHeap())
    out.choose(Latitude::OmittedAllocation,
               {callIt, [&] {
                  Operand size = out.convert(module.sizeType(), Type::U64, passed[0]);
                  out.assign(storage,
                             out.perform(Primitive::Allocate, {size, codeOf(Origin::OmittedNew)}));
                }});
  else
    callIt();
  return storage;
}

void FunctionBuilder::deallocate(const FunctionDecl* deallocator, Operand storage, Operand size,
                                 QualType type) {
  Operand alignment = constant(module.alignmentOf(type));
  size = out.convert(Type::U64, module.sizeType(), size);
  if (std::optional<HeapForm> form = module.heapFormOf(deallocator))
    deallocateGlobally(*form, storage, size, alignment);
  else
    callUsual(deallocator, storage, size, alignment);
}

void FunctionBuilder::deallocateGlobally(HeapForm form, Operand storage, Operand size,
                                         Operand alignment) {
  HeapForm other = form;
  other.sized = !form.sized;
  auto release = [&] {
    auto callForm = [&](HeapForm chosen) { callHeapForm(chosen, storage, size, alignment); };
    if (form.nothrow || module.replacementFor(form) == module.replacementFor(other))
      return callForm(form);
    out.choose(Latitude::SizedDeallocation, {[&] { callForm(form); }, [&] { callForm(other); }});
  };
  if (!module.replacesHeap())
    return release();
  out.branch(
      out.perform(Primitive::WasAllocatedAs, {storage, codeOf(Origin::OmittedNew)}),
      [&] { out.perform(Primitive::Free, {storage, codeOf(Origin::OmittedNew)}); }, release);
}

/// `__builtin_operator_new` and `__builtin_operator_delete`, which `std::allocator` calls.
Operand FunctionTranslator::callHeapBuiltin(const CallExpr* node, const FunctionDecl* builtin) {
  ASTContext& context = module.context;
  bool deletes = builtin->getBuiltinID() == Builtin::BI__builtin_operator_delete;
  llvm::SmallVector<const Expr*> expressions(node->arguments());
  std::vector<Operand> passed = arguments(expressions, orderOfArguments()).values;
  for (const NamedDecl* found : context.getTranslationUnitDecl()->lookup(
           context.DeclarationNames.getCXXOperatorName(deletes ? OO_Delete : OO_New))) {
    const auto* candidate = dyn_cast<FunctionDecl>(found);
    if (!candidate || !context.hasSameType(candidate->getType(), QualType(typeCalledBy(node), 0)))
      continue;
    if (!deletes)
      return callAllocator(candidate, passed);
    HeapForm form = *module.heapFormOf(candidate);
    deallocateGlobally(form, passed[0], form.sized ? passed[1] : constant(0),
                       form.aligned ? passed.back() : constant(0));
    return {};
  }
  unsupported(*node);
}

} // namespace unwindle::frontend
