// [expr.call] and [over.match.oper]

#include "oracle/frontend/function.h"
#include "oracle/frontend/marks.h"

namespace unwindle::frontend {

namespace {

bool isTrivialAssignment(const FunctionDecl* function) {
  const auto* method = dyn_cast_or_null<CXXMethodDecl>(function);
  return method && method->isTrivial() &&
         (method->isCopyAssignmentOperator() || method->isMoveAssignmentOperator());
}

bool isOfTypeInfo(const FunctionDecl* function, llvm::StringRef name) {
  const auto* method = dyn_cast_or_null<CXXMethodDecl>(function);
  return method && method->getIdentifier() && method->getName() == name &&
         method->getParent()->getQualifiedNameAsString() == "std::type_info";
}

} // namespace

FunctionBuilder::Order FunctionBuilder::orderOfArguments() const {
  return sinceCpp17(Order::Indeterminate);
}

Operand FunctionTranslator::call(const CallExpr* node, std::optional<Operand> resultObject) {
  const FunctionDecl* direct = node->getDirectCallee();
  if (direct && direct->isImmediateFunction())
    unsupported("a call of a consteval function that Clang has not evaluated");
  if (direct)
    if (std::optional<Operand> result = callBuiltin(node, direct))
      return *result;
  if (const auto* pseudo = dyn_cast<CXXPseudoDestructorExpr>(node->getCallee()->IgnoreParens())) {
    if (!pseudo->isArrow() && !pseudo->getBase()->isGLValue()) {
      discard(pseudo->getBase());
      return {};
    }
    // [basic.life], as P0593 has it.
    Operand object = pseudo->isArrow() ? value(pseudo->getBase()) : place(pseudo->getBase());
    if (!isLibraryCode && !pseudo->getDestroyedType().isConstQualified())
      forget(object, pseudo->getDestroyedType());
    endLifetime(object, pseudo->getDestroyedType());
    return {};
  }
  Operand result;
  if (const auto* member = dyn_cast<CXXMemberCallExpr>(node))
    result = callMember(member, resultObject);
  else if (const auto* overloaded = dyn_cast<CXXOperatorCallExpr>(node))
    result = callOperator(overloaded, resultObject);
  else
    result = callFunction(node, resultObject);
  if (!isLibraryCode && isOfTypeInfo(direct, "name"))
    out.call({}, *module.model("requireFixedSpelling"), {result});
  // [type.info]: the order is the implementation's.
  if (isOfTypeInfo(direct, "before"))
    result = unspecified(result);
  if (direct && direct->isNoReturn())
    out.stop(core::Stop::Kind::Undefined, "a return from a noreturn function");
  return result;
}

Operand FunctionTranslator::callFunction(const CallExpr* node,
                                         std::optional<Operand> resultObject) {
  Operand callee;
  Arguments passed;
  llvm::SmallVector<const Expr*> expressions(node->arguments());
  sequence(sinceCpp17(Order::LeftToRight),
           {[&] { callee = value(node->getCallee()); },
            [&] { passed = arguments(expressions, orderOfArguments()); }});
  const FunctionDecl* direct = node->getDirectCallee();
  if (direct && module.isC())
    direct = direct->getDefinition() ? direct->getDefinition() : direct->getMostRecentDecl();
  const FunctionProtoType* prototype =
      direct ? module.prototypeOf(direct) : module.prototypeOf(QualType(typeCalledBy(node), 0));
  if (passed.values.size() != prototype->getNumParams() && !prototype->isVariadic())
    unsupported("arguments for a function with no prototype");
  fitToCallee(passed, prototype->getNumParams(), direct);
  return invoke(callee, typeCalledBy(node)->getReturnType(), std::move(passed), resultObject);
}

Operand FunctionTranslator::callOperator(const CXXOperatorCallExpr* node,
                                         std::optional<Operand> resultObject) {
  const FunctionDecl* callee = node->getDirectCallee();
  if (!callee)
    return callFunction(node, resultObject);
  // The operands are sequenced as for the built-in operator.
  Order order = Order::Unsequenced;
  if (node->isAssignmentOp())
    order = sinceCpp17(Order::RightToLeft);
  else if (llvm::is_contained({OO_LessLess, OO_GreaterGreater, OO_Subscript, OO_ArrowStar,
                               OO_AmpAmp, OO_PipePipe, OO_Comma, OO_Call},
                              node->getOperator()))
    order = sinceCpp17(Order::LeftToRight);

  const auto* method = dyn_cast<CXXMethodDecl>(callee);
  bool dropsObject = method && method->isStatic();
  llvm::SmallVector<const Expr*> rest(llvm::drop_begin(node->arguments()));
  Arguments passed;
  Operand first;
  std::vector<CleanupId> handedOver;
  sequence(order, {[&] {
                     if (dropsObject)
                       discard(node->getArg(0));
                     else
                       first = method && method->isImplicitObjectMemberFunction()
                                   ? place(node->getArg(0))
                                   : argument(node->getArg(0), handedOver);
                   },
                   [&] { passed = arguments(rest, orderOfArguments()); }});
  llvm::append_range(passed.handedOver, handedOver);
  if (method && method->isImplicitObjectMemberFunction())
    return invokeMethod(method, first, false, std::move(passed), resultObject);
  if (!dropsObject)
    passed.values.insert(passed.values.begin(), first);
  fitToCallee(passed, callee->getNumParams(), callee);
  return invoke(module.function(callee), callee->getReturnType(), std::move(passed), resultObject);
}

Operand FunctionTranslator::callMember(const CXXMemberCallExpr* node,
                                       std::optional<Operand> resultObject) {
  const Expr* callee = node->getCallee()->IgnoreParens();
  const auto* member = dyn_cast<MemberExpr>(callee);
  const auto* indirect = dyn_cast<BinaryOperator>(callee);
  llvm::SmallVector<const Expr*> expressions(node->arguments());
  Operand object;
  Operand target;
  Arguments passed;
  sequence(sinceCpp17(Order::LeftToRight),
           {[&] {
              const Expr* holder = member ? member->getBase() : indirect->getLHS();
              object = holder->getType()->isPointerType() ? dereference(holder) : place(holder);
              if (indirect)
                target = value(indirect->getRHS());
            },
            [&] { passed = arguments(expressions, orderOfArguments()); }});
  if (member)
    return invokeMethod(node->getMethodDecl(), object, member->hasQualifier(), std::move(passed),
                        resultObject);
  const auto* prototype =
      indirect->getRHS()->getType()->getPointeeType()->castAs<FunctionProtoType>();
  fitToCallee(passed, prototype->getNumParams(), nullptr);
  passed.values.insert(passed.values.begin(), object);
  return invoke(target, prototype->getReturnType(), std::move(passed), resultObject);
}

Operand FunctionBuilder::invokeMethod(const CXXMethodDecl* method, Operand object, bool isQualified,
                                      Arguments passed, std::optional<Operand> resultObject) {
  QualType type = module.typeOf(method->getParent());
  if (isTrivialAssignment(method)) {
    copyObject(object, passed.values[0], type);
    return object;
  }
  const auto* destructor = dyn_cast<CXXDestructorDecl>(method);
  GlobalDecl callee = destructor ? GlobalDecl(destructor, Dtor_Complete) : GlobalDecl(method);
  Operand result;
  bool isVirtual = method->isVirtual() && !isQualified;
  if (destructor && isVirtual) {
    destroyVirtually(destructor, object, false);
  } else if (!destructor || !destructor->isTrivial()) {
    fitToCallee(passed, method->getNumParams(), method);
    passed.values.insert(passed.values.begin(), object);
    Operand target =
        isVirtual ? virtualFunction(passed.values[0], callee) : Operand(module.function(callee));
    result = invoke(target, method->getReturnType(), std::move(passed), resultObject);
  }
  if (destructor && method->getParent()->getNumVBases() == 0)
    forget(object, type);
  return result;
}

FunctionTranslator::Arguments FunctionTranslator::arguments(llvm::ArrayRef<const Expr*> expressions,
                                                            Order order) {
  Arguments passed;
  passed.values.resize(expressions.size());
  std::vector<std::function<void()>> parts;
  parts.reserve(expressions.size());
  for (size_t index = 0; index < expressions.size(); ++index)
    parts.emplace_back([&, index] {
      const Expr* expression = expressions[index];
      auto pass = [&] { passed.values[index] = argument(expression, passed.handedOver); };
      if (expression->isGLValue() || !Ast::isComposite(expression->getType()))
        return pass();
      emitTemporary(out, pass);
    });
  // Any order is permitted. The first is the one that the ABI has in mind.
  if (module.traits.calleeDestroysParameters && order != Order::LeftToRight)
    std::ranges::reverse(parts);
  sequence(order, std::move(parts));
  return passed;
}

// The Itanium ABI has the caller destroy a parameter at the end of the full-expression.
Operand FunctionTranslator::argument(const Expr* expression, std::vector<CleanupId>& handedOver) {
  QualType type = expression->getType();
  if (expression->isGLValue())
    return place(expression);
  if (!Ast::isComposite(type))
    return value(expression);
  Operand object = newStorage(type, "parameter", full.temporaries.owner);
  initialize({object}, expression);
  const CXXRecordDecl* record = module.classToDestroy(type);
  if (!record)
    return object;

  At at(*this, expression->getBeginLoc());
  std::string name = "the parameter " + module.describe(expression);
  Lifetime lifetime{full.scope, Rule::Parameter};
  if (!module.traits.calleeDestroysParameters &&
      (record->hasAttr<TrivialABIAttr>() || record->canPassInRegisters()))
    lifetime.rule = Rule::CalleeParameter;
  else if (full.temporaries.rule == Rule::DefaultMemberTemporary ||
           full.temporaries.rule == Rule::StatementExpression ||
           full.temporaries.rule == Rule::BindingTemporary)
    lifetime.rule = full.temporaries.rule;
  if (module.isDestroyedByCallee(type))
    handedOver.push_back(destroyTemporary(object, type, lifetime, name));
  else if (full.temporaries.rule == Rule::RangeTemporary)
    out.choose(
        core::Latitude::RangeParameter,
        {[&] { destroyTemporary(object, type, lifetime, name); },
         [&] { destroyTemporary(object, type, {full.temporaries.owner, lifetime.rule}, name); }});
  else
    destroyTemporary(object, type, lifetime, name);
  return object;
}

/// Drops variadic arguments: a defined function can reach them only through `va_arg`, which is
/// unsupported itself.
void FunctionBuilder::fitToCallee(Arguments& passed, size_t declared, const FunctionDecl* callee) {
  requireNonNull(callee, passed);
  if (passed.values.size() == declared)
    return;
  if (const auto* constructor = dyn_cast_or_null<CXXConstructorDecl>(callee);
      constructor && constructor->isInheritingConstructor())
    callee = constructor->getInheritedConstructor().getConstructor();
  if (!callee || (!module.definitionOf(callee) && !module.isLibraryFunction(callee)))
    unsupported("variadic arguments of a function that the case does not define");
  passed.values.resize(declared);
}

/// Where a movable object is on the far side of a call: at `elsewhere`, or still at `object`. Only
/// a class that can learn its own address can tell, and the first option is the usual one.
Operand FunctionBuilder::wayStation(Operand object, QualType type, Operand elsewhere) {
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  uint32_t size = module.sizeOf(type);
  bool isInMemory =
      core::isWindows(module.profile.platform) ? size > 8 || !llvm::isPowerOf2_32(size) : size > 16;
  // WebAssembly builds most results in place, and copies most arguments, at any size.
  bool isEitherWay = module.isWasm() || (hasMicrosoftAbi(module.profile.platform) && isInMemory);
  if (!record || module.isInLibrary(record) || (module.classToDestroy(type) && !isEitherWay) ||
      (!isInMemory && !module.isWasm() && record->isTrivial() && record->isAggregate()))
    return elsewhere;
  core::Register address = out.newRegister(Type::Ptr);
  out.choose(core::Latitude::TrivialCopy,
             {[&] { out.assign(address, isInMemory ? object : elsewhere); },
              [&] { out.assign(address, isInMemory ? elsewhere : object); }});
  return address;
}

void FunctionBuilder::requireNonNull(Operand pointer) {
  out.branch(out.isNull(pointer), [&] {
    out.stop(core::Stop::Kind::Undefined, "a null pointer where an attribute forbids one");
  });
}

void FunctionBuilder::requireNonNull(const FunctionDecl* callee, const Arguments& passed) {
  if (!callee || module.isLibraryFunction(callee))
    return;
  for (unsigned index = 0; index < callee->getNumParams(); ++index)
    if (forbidsNull(callee, index))
      requireNonNull(passed.values[index]);
}

Operand FunctionBuilder::invoke(Operand callee, QualType returned, Arguments passed,
                                std::optional<Operand> resultObject) {
  // [class.temporary]: a result that travels in registers is built somewhere else first.
  bool travels = resultObject && Ast::isMovable(returned) &&
                 !(module.traits.calleeDestroysParameters && module.classToDestroy(returned));
  Operand elsewhere = travels ? newStorage(returned, "result", full.scope) : Operand();
  if (resultObject)
    passed.values.insert(passed.values.begin(),
                         travels ? wayStation(*resultObject, returned, elsewhere) : *resultObject);
  Operand built = resultObject ? passed.values[0] : Operand();
  for (CleanupId cleanup : passed.handedOver)
    out.add(core::Cancel{cleanup});
  Operand result = out.call(module.resultOf(returned), callee, std::move(passed.values));
  if (travels) {
    copyObject(*resultObject, built, returned);
    // That place may have been in the callee's frame.
    endLifetime(elsewhere, returned);
  }
  return result;
}

} // namespace unwindle::frontend
