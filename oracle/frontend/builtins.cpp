// Calls that no model in oracle/library can stand for: builtins, and variadic functions.

#include "oracle/frontend/function.h"

namespace unwindle::frontend {

using core::Operation;
using core::Primitive;

namespace {

// `std::shared_ptr` reads its two counts as one number.
Operand loadBytewise(core::Builder& out, Type type, Operand address) {
  Operand whole = constant(0);
  for (int byte = core::sizeOf(type); byte-- != 0;) {
    Operand low = out.convert(Type::U8, Type::U64, out.load(Type::U8, out.offset(address, byte)));
    whole = out.compute(Operation::Or, Type::U64,
                        out.compute(Operation::ShiftLeft, Type::U64, whole, constant(8)), low);
  }
  return out.convert(Type::U64, type, whole);
}

} // namespace

std::optional<Operand> FunctionTranslator::callBuiltin(const CallExpr* node,
                                                       const FunctionDecl* callee) {
  if (std::optional<Primitive> primitive = Module::primitiveFor(callee))
    return perform(*primitive, node);
  if (Module::libraryName(callee) == "__unwindle_unsupported") {
    out.stop(core::Stop::Kind::Unsupported,
             cast<StringLiteral>(node->getArg(0)->IgnoreImpCasts())->getString().str());
    return Operand();
  }
  switch (callee->getBuiltinID()) {
  case Builtin::BImove:
  case Builtin::BImove_if_noexcept:
  case Builtin::BIforward:
  case Builtin::BIforward_like:
  case Builtin::BIas_const:
  case Builtin::BIaddressof:
  case Builtin::BI__addressof:
  case Builtin::BI__builtin_addressof: return place(node->getArg(0));
  case Builtin::BI__builtin_launder: return value(node->getArg(0));
  case Builtin::BI__builtin_expect: {
    if (node->getArg(1)->HasSideEffects(module.context))
      unsupported("an expected value with side effects, which GCC may drop,");
    llvm::SmallVector<const Expr*> expressions(node->arguments());
    return arguments(expressions, orderOfArguments()).values[0];
  }
  case Builtin::BI__builtin_is_constant_evaluated: return constant(0);
  case Builtin::BI__builtin_constant_p:
    // The library gives the same result either way. A case may not.
    if (!isLibraryCode)
      unsupported("__builtin_constant_p");
    return constant(0);
  case Builtin::BI__builtin_unreachable:
    out.stop(core::Stop::Kind::Undefined, "reaching __builtin_unreachable");
    return Operand();
  case Builtin::BI__builtin_operator_new:
  case Builtin::BI__builtin_operator_delete: return callHeapBuiltin(node, callee);
  case Builtin::BI__builtin_alloca:
  case Builtin::BIalloca:
  case Builtin::BI_alloca:
    if (isInFunclet)
      unsupported("alloca in a handler, filter or __finally block, which Microsoft's ABI forbids,");
    return perform(Primitive::AllocateAutomatic, node);
  default: break;
  }
  if (std::optional<Operand> result = structuredBuiltin(node, callee))
    return result;
  if (std::optional<Operand> result = coroutineBuiltin(node, callee))
    return result;
  // MinGW's headers define printf and its relatives, over a va_list.
  const FunctionDecl* definition = callee->getDefinition();
  if (!module.isLibraryFunction(callee) ||
      (definition && !(module.isInLibrary(definition) && callee->isVariadic())))
    return std::nullopt;

  std::string name = Module::libraryName(callee);
  if (name == "printf")
    return perform(Primitive::Print, node,
                   [](auto& list) { list.insert(list.begin(), constant(core::standardOutput)); });
  if (name == "fprintf")
    return perform(Primitive::Print, node,
                   [&](auto& list) { list[0] = out.load(Type::I32, list[0]); });
  if (name == "snprintf")
    return perform(Primitive::Format, node);
  if (name == "sprintf")
    return perform(Primitive::Format, node,
                   [](auto& list) { list.insert(list.begin() + 1, constant(core::allValues)); });
  // The text of a failed assertion differs between compilers, and a native run leaves it out.
  if (name == "__assert_fail" || name == "_assert" || name == "_wassert")
    return out.perform(Primitive::Abort);
  // The result of a comparison has more values than Clang's, and a function's name more spellings.
  bool readsName = false;
  forEachNode(node,
              [&](const Stmt& part) { readsName |= isa<PredefinedExpr, SourceLocExpr>(part); });
  if (Expr::EvalResult folded; callee->getBuiltinID() != 0 && !name.ends_with("cmp") &&
                               !readsName && node->getType()->isArithmeticType() &&
                               !node->HasSideEffects(module.context) &&
                               node->EvaluateAsRValue(folded, module.context))
    return module.scalarConstant(node->getType(), folded.Val);
  return std::nullopt;
}

Operand FunctionTranslator::perform(Primitive primitive, const CallExpr* node,
                                    llvm::function_ref<void(std::vector<Operand>&)> rearrange) {
  llvm::SmallVector<const Expr*> expressions(node->arguments());
  std::vector<Operand> values = arguments(expressions, orderOfArguments()).values;
  std::vector<Operand> list;
  for (size_t index = 0; index < values.size(); ++index) {
    if (index >= node->getDirectCallee()->getNumParams())
      list.push_back(constant(core::indexOf(module.scalarType(expressions[index]->getType()))));
    list.push_back(values[index]);
  }
  if (rearrange)
    rearrange(list);
  // A primitive counts in 64 bits, whatever size_t is.
  const core::PrimitiveInfo& info = core::describe(primitive);
  for (auto [argument, type] : llvm::zip(list, info.parameters))
    if (type == Type::U64)
      argument = out.convert(module.sizeType(), Type::U64, argument);
  Operand result = out.perform(primitive, std::move(list));
  if (info.result == Type::U64)
    return out.convert(Type::U64, module.sizeType(), result);
  if (primitive != Primitive::CompareBytes && primitive != Primitive::CompareStrings)
    return result;
  auto isLess = [&](Operand left, Operand right, Type type = Type::I32) {
    return out.convert(Type::Bool, type, out.compute(Operation::Less, Type::I32, left, right));
  };
  core::Register chosen = out.copy(Type::I32, result);
  out.branch(out.convert(Type::I32, Type::Bool, result), [&] {
    out.choose(core::Latitude::ComparisonResult,
               {[] {},
                [&] {
                  Operand above = isLess(constant(0), result);
                  out.assign(chosen, out.compute(Operation::Subtract, Type::I32, above,
                                                 isLess(result, constant(0))));
                },
                [&] {
                  out.assign(chosen, constant(core::anyMagnitude));
                  out.branch(isLess(result, constant(0), Type::Bool),
                             [&] { out.assign(chosen, constant(-core::anyMagnitude)); });
                }});
  });
  return chosen;
}

// A case has one thread, so an atomic operation is the plain one.
Operand FunctionTranslator::atomic(const AtomicExpr* node) {
  Type type = module.scalarType(node->getValueType());
  Operand address = value(node->getPtr());
  discard(node->getOrder());
  auto update = [&](Operation operation, bool givesOld) {
    if (!core::isInteger(type))
      unsupported(*node);
    Operand amount = out.convert(type, Type::U64, value(node->getVal1()));
    Operand old = out.load(type, address);
    Operand updated =
        out.convert(Type::U64, type,
                    out.compute(operation, Type::U64, out.convert(type, Type::U64, old), amount));
    out.store(type, address, updated);
    return givesOld ? old : updated;
  };
  switch (node->getOp()) {
  case AtomicExpr::AO__atomic_load_n:
    return core::isInteger(type) && core::sizeOf(type) == 8 ? loadBytewise(out, type, address)
                                                            : out.load(type, address);
  case AtomicExpr::AO__atomic_store_n: out.store(type, address, value(node->getVal1())); return {};
  case AtomicExpr::AO__atomic_fetch_add: return update(Operation::Add, true);
  case AtomicExpr::AO__atomic_add_fetch: return update(Operation::Add, false);
  case AtomicExpr::AO__atomic_fetch_sub: return update(Operation::Subtract, true);
  case AtomicExpr::AO__atomic_sub_fetch: return update(Operation::Subtract, false);
  default: unsupported("this atomic operation");
  }
}

} // namespace unwindle::frontend
