// Glvalues. An extension is passed down exactly the operands that [class.temporary] lists.

#include "oracle/frontend/function.h"
#include "oracle/frontend/marks.h"

namespace unwindle::frontend {

namespace {

/// In C and in C++98 such a part is a prvalue itself, and has no object of its own.
bool isPartOfPrvalue(const Expr* expression) {
  expression = expression->IgnoreParens();
  if (const auto* member = dyn_cast<MemberExpr>(expression))
    return isa<FieldDecl>(member->getMemberDecl());
  const auto* cast = dyn_cast<ImplicitCastExpr>(expression);
  if (!cast || !cast->getType()->isRecordType())
    return false;
  return cast->getCastKind() == CK_DerivedToBase ||
         cast->getCastKind() == CK_UncheckedDerivedToBase ||
         (cast->getCastKind() == CK_NoOp && isPartOfPrvalue(cast->getSubExpr()));
}

/// Whether it is the result of a constructor or conversion function that nobody named.
bool isUserConversion(const Expr* operand) {
  for (;;) {
    const auto* cast = dyn_cast<ImplicitCastExpr>(operand);
    if (cast && (cast->getCastKind() == CK_ConstructorConversion ||
                 cast->getCastKind() == CK_UserDefinedConversion))
      return true;
    if (!isa<ImplicitCastExpr, MaterializeTemporaryExpr, CXXBindTemporaryExpr>(operand))
      return operand->getStmtClass() == Stmt::CXXConstructExprClass;
    operand = llvm::cast<Expr>(*operand->child_begin());
  }
}

bool isCastToReference(const Expr* expression) {
  expression = expression->IgnoreParenImpCasts();
  if (const auto* comma = dyn_cast<BinaryOperator>(expression); comma && comma->isCommaOp())
    return isCastToReference(comma->getRHS());
  if (const auto* choice = dyn_cast<ConditionalOperator>(expression))
    return isCastToReference(choice->getTrueExpr()) && isCastToReference(choice->getFalseExpr());
  return isa<ExplicitCastExpr>(expression) && expression->isGLValue();
}

} // namespace

Operand FunctionTranslator::place(const Expr* expression, const Extension& extension) {
  At at(*this, expression);
  if (auto found = evaluated.find(expression); found != evaluated.end())
    return found->second;
  if (const auto* member = dyn_cast<CXXDefaultInitExpr>(expression)) {
    Operand address;
    withDefaultMember([&] { address = place(member->getExpr(), extension); });
    return address;
  }
  if (const auto* folded = dyn_cast<ConstantExpr>(expression);
      folded && folded->isGLValue() && folded->hasAPValueResult())
    return module.scalarConstant(module.context.VoidPtrTy, folded->getAPValueResult());
  if (!expression->isGLValue() && !expression->getType()->isFunctionType() &&
      !isPartOfPrvalue(expression))
    return materialize(expression, extension);
  if (const Expr* inner = unwrap(expression))
    return place(inner, extension);

  if (const auto* node = dyn_cast<CoroutineSuspendExpr>(expression))
    return place(await(node));
  if (const auto* node = dyn_cast<CastExpr>(expression))
    return placeOfCast(node, extension);
  if (const auto* node = dyn_cast<CallExpr>(expression))
    return call(node);
  if (const auto* node = dyn_cast<BinaryOperator>(expression))
    return placeOfBinary(node, extension);
  if (const auto* node = dyn_cast<AbstractConditionalOperator>(expression)) {
    core::Register result = out.newRegister(Type::Ptr);
    conditional(
        node,
        [&](const Expr* arm) { out.assign(result, place(arm, extensionOfArm(node, extension))); },
        extensionOfShared(node, extension));
    return result;
  }
  switch (expression->getStmtClass()) {
  case Stmt::DeclRefExprClass: {
    const auto* name = cast<DeclRefExpr>(expression);
    return placeOfName(name->getDecl(), name->isNonOdrUse() == NOUR_Constant);
  }
  case Stmt::MemberExprClass: return placeOfMember(cast<MemberExpr>(expression), extension);
  case Stmt::ArraySubscriptExprClass:
    return placeOfElement(cast<ArraySubscriptExpr>(expression), extension);
  case Stmt::MaterializeTemporaryExprClass:
    return place(cast<MaterializeTemporaryExpr>(expression)->getSubExpr(), extension);
  case Stmt::StringLiteralClass: return module.stringLiteral(cast<StringLiteral>(expression));
  case Stmt::PredefinedExprClass:
    return module.functionName(cast<PredefinedExpr>(expression),
                               cast_or_null<FunctionDecl>(current.getDecl()));
  case Stmt::CXXTypeidExprClass:
    return placeOfTypeid(cast<CXXTypeidExpr>(expression));
    // In C it lasts until the end of its block.
  case Stmt::CompoundLiteralExprClass:
    if (module.isC())
      return materialize(cast<CompoundLiteralExpr>(expression)->getInitializer(),
                         Lifetime{blockScope, Rule::ScopeExit});
    break;
  case Stmt::UnaryOperatorClass: {
    const auto* node = cast<UnaryOperator>(expression);
    if (node->getOpcode() == UO_Deref)
      return dereference(node->getSubExpr());
    if (node->isIncrementDecrementOp())
      return increment(node);
    break;
  }
  default: break;
  }
  unsupported(*expression);
}

Operand FunctionTranslator::placeOfName(const ValueDecl* declaration, bool isConstantUse) {
  auto referent = [&](Operand address, QualType type) {
    return type->isReferenceType() ? out.load(Type::Ptr, address) : address;
  };
  if (const auto* named = dyn_cast<FunctionDecl>(declaration))
    return module.function(named);
  if (auto found = variables.find(declaration); found != variables.end())
    return found->second;
  if (const FieldDecl* field = captures.lookup(declaration))
    return referent(out.offset(self, module.offsetOf(field)), field->getType());
  if (const auto* binding = dyn_cast<BindingDecl>(declaration))
    return place(binding->getBinding());
  if (const auto* object = dyn_cast<TemplateParamObjectDecl>(declaration))
    return module.constantObject(object->getType(), object->getValue());

  const auto* variable = dyn_cast<VarDecl>(declaration);
  const VarDecl* initialized = nullptr;
  // [basic.def.odr]: a constant can be read where it is neither captured nor defined.
  if (variable && isConstantUse && variable->getAnyInitializer(initialized))
    if (const APValue* contents = initialized->evaluateValue())
      return variable->getType()->isReferenceType()
                 ? module.scalarConstant(variable->getType(), *contents)
                 : module.constantObject(variable->getType(), *contents);
  if (!variable || !variable->hasGlobalStorage())
    unsupported(fmt::format("this use of '{}'", declaration->getNameAsString()));
  return referent(staticVariable(variable), variable->getType());
}

Operand FunctionTranslator::placeOfMember(const MemberExpr* node, const Extension& extension) {
  const auto* field = dyn_cast<FieldDecl>(node->getMemberDecl());
  if (!field) {
    discard(node->getBase());
    return placeOfName(node->getMemberDecl(), node->isNonOdrUse() == NOUR_Constant);
  }
  bool isReference = field->getType()->isReferenceType();
  if (extension && isCastToReference(node->getBase()))
    out.provenance.add(core::SourceConstruct::MemberOfCast);
  Operand object = node->isArrow() ? dereference(node->getBase())
                                   : place(node->getBase(), isReference ? Extension() : extension);
  Operand address = out.offset(object, module.offsetOf(field));
  return isReference ? out.load(Type::Ptr, address) : address;
}

Operand FunctionTranslator::placeOfCast(const CastExpr* node, Extension extension) {
  const Expr* operand = node->getSubExpr();
  if (isa<ExplicitCastExpr>(node) && isUserConversion(operand))
    extension = doubted(extension, Rule::ConvertingCastExtension);
  switch (node->getCastKind()) {
  case CK_NoOp: return place(operand, extension);
  case CK_UserDefinedConversion: return place(operand);
  case CK_LValueBitCast:
    requireSameKindOfObject(operand->getType(), node->getType());
    return place(operand, extension);
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
    if (extension && isCastToReference(operand))
      out.provenance.add(core::SourceConstruct::MemberOfCast);
    return toBase(place(operand, extension), node);
  case CK_BaseToDerived:
    return out.offset(place(operand, extension),
                      -staticOffsetOfPath(node, Ast::classBehind(node->getType())));
  case CK_Dynamic: return dynamicCast(place(operand, extension), node);
  default: unsupported(fmt::format("the conversion {}", node->getCastKindName()));
  }
}

// [expr.sub]: the left operand comes first, whichever of them is the array.
Operand FunctionTranslator::placeOfElement(const ArraySubscriptExpr* node,
                                           const Extension& extension) {
  Operand pointer;
  Operand index;
  uint64_t bound = 0;
  auto evaluate = [&](const Expr* operand) {
    const auto* decay = dyn_cast<ImplicitCastExpr>(operand);
    if (operand != node->getBase())
      index = value(operand);
    else if (decay && decay->getCastKind() == CK_ArrayToPointerDecay)
      pointer = place(decay->getSubExpr(), extension);
    else if (operand->getType()->isPointerType())
      pointer = value(operand);
    else
      unsupported("a subscript of a vector");
    if (const ConstantArrayType* array =
            decay && operand == node->getBase()
                ? module.context.getAsConstantArrayType(decay->getSubExpr()->getType())
                : nullptr)
      bound = array->getZExtSize();
  };
  sequence(sinceCpp17(Order::LeftToRight),
           {[&] { evaluate(node->getLHS()); }, [&] { evaluate(node->getRHS()); }});
  // An array that is a member or an element ends before its block does.
  if (bound != 0)
    out.branch(
        out.compute(core::Operation::Less, Type::U64,
                    constant(node == addressTaken ? bound : bound - 1),
                    out.convert(module.scalarType(node->getIdx()->getType()), Type::U64, index)),
        [&] { out.stop(core::Stop::Kind::Undefined, "a subscript outside its array"); });
  return advance(pointer, node->getBase()->getType(), node->getIdx()->getType(), index);
}

Operand FunctionTranslator::placeOfBinary(const BinaryOperator* node, const Extension& extension) {
  if (node->isAssignmentOp())
    return assign(node);
  if (node->isCommaOp()) {
    emitStep(out, core::SourceConstruct::EndOfLeftOperand, [&] { discard(node->getLHS()); });
    return place(node->getRHS(), extension);
  }
  if (!node->isPtrMemOp())
    unsupported(*node);
  Operand object;
  Operand member;
  sequence(sinceCpp17(Order::LeftToRight),
           {[&] {
              object = node->getOpcode() == BO_PtrMemI ? dereference(node->getLHS())
                                                       : place(node->getLHS(), extension);
            },
            [&] {
              member = out.convert(module.scalarType(node->getRHS()->getType()), Type::I64,
                                   value(node->getRHS()));
            }});
  out.branch(
      out.convert(Type::I64, Type::Bool, member), [] {},
      [&] { out.stop(core::Stop::Kind::Undefined, "use of a null pointer to a member"); });
  return out.offset(object, out.compute(core::Operation::Subtract, Type::I64, member, constant(1)));
}

// [expr.typeid]
Operand FunctionTranslator::placeOfTypeid(const CXXTypeidExpr* node) {
  if (node->isTypeOperand()) {
    QualType type = node->getTypeOperand(module.context);
    // It makes an exception with no throw.
    if (const auto* user = dyn_cast_or_null<FunctionDecl>(current.getDecl());
        isLibraryCode && user && user->getNameAsString() == "make_exception_ptr")
      module.thrownType(type);
    return module.typeInfo(type);
  }
  if (!node->isPotentiallyEvaluated())
    return module.typeInfo(node->getExprOperand()->getType());
  const auto* indirection = dyn_cast<UnaryOperator>(node->getExprOperand()->IgnoreParens());
  bool mayBeNull = indirection && indirection->getOpcode() == UO_Deref;
  Operand object = mayBeNull ? value(indirection->getSubExpr()) : place(node->getExprOperand());
  if (std::optional<core::FunctionId> raise =
          mayBeNull ? module.model("throw_bad_typeid") : std::nullopt)
    out.branch(out.isNull(object), [&] { out.call({}, *raise, {}); });
  module.abi->requireTypeInformation(out, object,
                                     node->getExprOperand()->getType()->getAsCXXRecordDecl());
  return out.load(Type::Ptr, out.offset(out.load(Type::Ptr, object), module.offsetToTypeInfo()));
}

// Optimisers rely on references and `this` not being null, so that is checked even with no access.
Operand FunctionTranslator::dereference(const Expr* pointer) {
  Operand address = value(pointer);
  if (address.kind != Operand::Kind::Slot && !isa<CXXThisExpr>(pointer->IgnoreParenImpCasts()) &&
      !pointer->getType()->isFunctionPointerType())
    out.perform(core::Primitive::CheckObject, {address});
  return address;
}

Operand FunctionTranslator::thisPointer() {
  if (defaultMemberThis)
    return *defaultMemberThis;
  if (!capturedThis)
    return self;
  Operand address = out.offset(self, module.offsetOf(capturedThis));
  return capturedThis->getType()->isPointerType() ? out.load(Type::Ptr, address) : address;
}

} // namespace unwindle::frontend
