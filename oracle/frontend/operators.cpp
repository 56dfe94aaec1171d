// The built-in operators: [expr.unary] to [expr.assign].

#include "oracle/frontend/function.h"
#include "oracle/frontend/marks.h"

namespace unwindle::frontend {

using core::Operation;

namespace {

/// `a > b` is `b < a`, so the second of the pair says whether to swap.
std::pair<Operation, bool> operationFor(BinaryOperatorKind kind) {
  switch (kind) {
  case BO_Add: return {Operation::Add, false};
  case BO_Sub: return {Operation::Subtract, false};
  case BO_Mul: return {Operation::Multiply, false};
  case BO_Div: return {Operation::Divide, false};
  case BO_Rem: return {Operation::Remainder, false};
  case BO_And: return {Operation::And, false};
  case BO_Or: return {Operation::Or, false};
  case BO_Xor: return {Operation::Xor, false};
  case BO_Shl: return {Operation::ShiftLeft, false};
  case BO_Shr: return {Operation::ShiftRight, false};
  case BO_EQ: return {Operation::Equal, false};
  case BO_NE: return {Operation::NotEqual, false};
  case BO_LT: return {Operation::Less, false};
  case BO_GT: return {Operation::Less, true};
  case BO_LE: return {Operation::LessOrEqual, false};
  case BO_GE: return {Operation::LessOrEqual, true};
  default:
    unsupported(fmt::format("the built-in operator {}", BinaryOperator::getOpcodeStr(kind).str()));
  }
}

} // namespace

Operand FunctionTranslator::valueOfUnary(const UnaryOperator* node) {
  const Expr* operand = node->getSubExpr();
  if (node->isIncrementDecrementOp())
    return increment(node);
  if (node->getOpcode() == UO_AddrOf)
    return addressOf(node);
  Type type = module.scalarType(node->getType());
  switch (node->getOpcode()) {
  case UO_Plus: return value(operand);
  case UO_Minus:
    if (core::isFloating(type))
      return out.compute(Operation::Negate, type, value(operand));
    return arithmetic(BO_Sub, node->getType(), constant(0), node->getType(), value(operand));
  case UO_Not:
    return out.compute(Operation::Xor, type, value(operand),
                       constant(core::fromBits(type, core::allValues)));
  case UO_LNot: return out.convert(Type::Bool, type, out.logicalNot(truth(operand)));
  default: unsupported(*node);
  }
}

Operand FunctionTranslator::addressOf(const UnaryOperator* node) {
  const Expr* operand = node->getSubExpr()->IgnoreParens();
  if (node->getType()->isMemberPointerType())
    return module.memberPointer(cast<DeclRefExpr>(operand)->getDecl());
  llvm::SaveAndRestore outer(addressTaken, operand);
  return place(operand);
}

Operand FunctionTranslator::valueOfBinary(const BinaryOperator* node) {
  if (node->isCommaOp()) {
    emitStep(out, core::SourceConstruct::EndOfLeftOperand, [&] { discard(node->getLHS()); });
    return value(node->getRHS());
  }
  if (node->isAssignmentOp())
    return assign(node);
  if (node->isLogicalOp()) {
    core::Register result = out.copy(Type::Bool, truth(node->getLHS()));
    auto second = [&] { out.assign(result, truth(node->getRHS())); };
    if (node->getOpcode() == BO_LAnd)
      out.branch(result, second);
    else
      out.branch(result, [] {}, second);
    return out.convert(Type::Bool, module.scalarType(node->getType()), result);
  }
  Operand left;
  Operand right;
  sequence(node->isShiftOp() ? sinceCpp17(Order::LeftToRight) : Order::Unsequenced,
           {[&] { left = value(node->getLHS()); }, [&] { right = value(node->getRHS()); }});
  Operand result = arithmetic(node->getOpcode(), node->getLHS()->getType(), left,
                              node->getRHS()->getType(), right);
  // [expr.eq]: the result is unspecified if either points to a virtual function.
  if (const auto* member = node->getLHS()->getType()->getAs<MemberPointerType>();
      member && member->isMemberFunctionPointer()) {
    core::Register answer = out.copy(Type::Bool, result);
    const CXXRecordDecl* holder = member->getMostRecentCXXRecordDecl();
    if (!holder->hasDefinition() || holder->isPolymorphic())
      out.branch(
          out.compute(Operation::Or, Type::Bool, out.isNull(left), out.isNull(right)), [] {},
          [&] { out.assign(answer, unspecified(result)); });
    result = answer;
  }
  return node->isComparisonOp()
             ? out.convert(Type::Bool, module.scalarType(node->getType()), result)
             : result;
}

Operand FunctionBuilder::arithmetic(BinaryOperatorKind kind, QualType leftType, Operand left,
                                    QualType rightType, Operand right) {
  auto [operation, swaps] = operationFor(kind);
  if (BinaryOperator::isAdditiveOp(kind) && leftType->isPointerType()) {
    if (!rightType->isPointerType())
      return advance(left, leftType, rightType, right, kind == BO_Sub);
    Operand elements = out.compute(Operation::Divide, Type::I64,
                                   out.compute(Operation::Distance, Type::Ptr, left, right),
                                   constant(module.sizeOf(leftType->getPointeeType())));
    return out.convert(Type::I64, module.differenceType(), elements);
  }
  if (kind == BO_Add && rightType->isPointerType())
    return advance(right, rightType, leftType, left);

  Type type = module.scalarType(leftType);
  if (core::isFloating(type) && !module.profile.exactFloatingPoint)
    unsupported("floating arithmetic under flags that make it inexact");
  bool wraps = core::isSigned(type) && (BinaryOperator::isAdditiveOp(kind) || kind == BO_Mul) &&
               module.context.getLangOpts().isSignedOverflowDefined();
  if (!wraps)
    return out.compute(operation, type, swaps ? right : left, swaps ? left : right);
  Operand wideLeft = out.convert(type, Type::U64, left);
  return out.convert(
      Type::U64, type,
      out.compute(operation, Type::U64, wideLeft, out.convert(type, Type::U64, right)));
}

Operand FunctionBuilder::advance(Operand pointer, QualType pointerType, QualType indexType,
                                 Operand index, bool backwards) {
  QualType pointee = pointerType->getPointeeType();
  int64_t size = pointee->isVoidType() ? 1 : module.sizeOf(pointee);
  int64_t step = backwards ? -size : size;
  index = out.convert(module.scalarType(indexType), Type::I64, index);
  if (int64_t bytes = 0; index.kind == Operand::Kind::Constant &&
                         !llvm::MulOverflow(static_cast<int64_t>(index.value), step, bytes))
    return out.offset(pointer, bytes);
  return out.offset(pointer, out.compute(Operation::Multiply, Type::I64, index, constant(step)));
}

// [expr.spaceship]: the result is one of the library's named values, which hold one integer.
void FunctionTranslator::compareThreeWay(const Target& target, const BinaryOperator* node) {
  Operand left;
  Operand right;
  sequence(Order::Unsequenced,
           {[&] { left = value(node->getLHS()); }, [&] { right = value(node->getRHS()); }});
  const ComparisonCategoryInfo& category =
      module.context.CompCategories.getInfoForType(node->getType());
  Type holder = module.scalarType(category.Record->field_begin()->getType());
  auto give = [&](const ComparisonCategoryInfo::ValueInfo* named) {
    out.store(holder, target.address,
              constant(core::fromBits(holder, named->getIntValue().getExtValue())));
  };
  Type type = module.scalarType(node->getLHS()->getType());
  give(category.isPartial() ? category.getUnordered() : category.getEqualOrEquiv());
  out.branch(out.compute(Operation::Equal, type, left, right),
             [&] { give(category.getEqualOrEquiv()); });
  out.branch(out.compute(Operation::Less, type, left, right), [&] { give(category.getLess()); });
  out.branch(out.compute(Operation::Less, type, right, left), [&] { give(category.getGreater()); });
}

// [expr.assign]: the right operand comes first.
Operand FunctionTranslator::assign(const BinaryOperator* node) {
  Operand address;
  Operand right;
  bool isStruct = Ast::isComposite(node->getType());
  sequence(sinceCpp17(Order::RightToLeft),
           {[&] { address = accessedPlace(node->getLHS()); },
            [&] { right = isStruct ? place(node->getRHS()) : value(node->getRHS()); }});
  if (isStruct) {
    copyObject(address, right, node->getType());
    return address;
  }
  Type type = module.scalarType(node->getLHS()->getType());
  if (const auto* compound = dyn_cast<CompoundAssignOperator>(node)) {
    QualType wide = compound->getComputationLHSType();
    Operand left = out.convert(type, module.scalarType(wide), out.load(type, address));
    right = out.convert(module.scalarType(compound->getComputationResultType()), type,
                        arithmetic(BinaryOperator::getOpForCompoundAssignment(node->getOpcode()),
                                   wide, left, node->getRHS()->getType(), right));
  }
  out.store(type, address, right);
  // C 6.2.6.1: a store to a member may change the padding around it.
  const auto* member = dyn_cast<MemberExpr>(node->getLHS()->IgnoreParens());
  if (const auto* field = member ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
      field && !isLibraryCode && !field->getType()->isReferenceType())
    if (QualType holder = module.context.getCanonicalTagType(field->getParent());
        !module.visiblePaddingOf(holder).empty())
      unspecifyPadding(out.offset(address, -module.offsetOf(field)), holder);
  return node->isGLValue() ? address : right;
}

Operand FunctionTranslator::increment(const UnaryOperator* node) {
  QualType type = node->getSubExpr()->getType();
  const ASTContext& context = module.context;
  QualType wide =
      context.isPromotableIntegerType(type) ? context.getPromotedIntegerType(type) : type;
  Type scalar = module.scalarType(type);
  Operand address = accessedPlace(node->getSubExpr());
  Operand old = out.load(scalar, address);
  Operand updated = arithmetic(node->isIncrementOp() ? BO_Add : BO_Sub, wide,
                               out.convert(scalar, module.scalarType(wide), old),
                               type->isPointerType() ? context.IntTy : wide,
                               constant(core::isFloating(scalar) ? core::fromDouble(1) : 1));
  updated = out.convert(module.scalarType(wide), scalar, updated);
  out.store(scalar, address, updated);
  if (node->isPostfix())
    return old;
  return node->isGLValue() ? address : updated;
}

} // namespace unwindle::frontend
