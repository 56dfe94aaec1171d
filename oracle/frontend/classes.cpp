// [class.base.init], [class.dtor] and [class.derived]

#include "oracle/frontend/function.h"

namespace unwindle::frontend {

using core::Operation;

namespace {

bool buildsCompleteObject(GlobalDecl member) {
  return isa<CXXConstructorDecl>(member.getDecl()) ? member.getCtorType() == Ctor_Complete
                                                   : member.getDtorType() == Dtor_Complete;
}

core::ObjectName nameOfField(const FieldDecl* field) {
  if (!field->getIdentifier())
    return {"a capture", core::ObjectKind::Capture};
  return fmt::format("the member '{}'", field->getNameAsString());
}

} // namespace

void FunctionTranslator::initializeSubobjects(const CXXConstructorDecl* constructor) {
  if (constructor->isDelegatingConstructor())
    return runInitializer(*constructor->init_begin());
  if (buildsCompleteObject(current))
    module.abi->beginCompleteObject(*this, constructor->getParent());
  for (const CXXCtorInitializer* initializer : constructor->inits())
    if (initializer->isBaseInitializer() &&
        (!initializer->isBaseVirtual() || buildsCompleteObject(current)))
      runInitializer(initializer);
  module.abi->setTablePointers(*this, constructor->getParent());
  inMemberOrder(constructor->getParent(), [&](const FieldDecl* field) {
    for (const CXXCtorInitializer* initializer : constructor->inits()) {
      const IndirectFieldDecl* indirect = initializer->getIndirectMember();
      if (indirect ? indirect->chain().front() == field : initializer->getMember() == field)
        runInitializer(initializer);
    }
  });
}

void FunctionTranslator::runInitializer(const CXXCtorInitializer* initializer) {
  At at(*this, initializer->getSourceLocation());
  const CXXRecordDecl* record = parentOf(current);
  Operand address = self;
  QualType type = module.typeOf(record);
  core::ObjectName name = "the object";
  Rule rule = Rule::DelegatedObject;
  std::function<void()> end = [&] {
    GlobalDecl callee{module.destructorOf(record),
                      buildsCompleteObject(current) ? Dtor_Complete : Dtor_Base};
    out.call({}, module.function(callee), module.abi->objectArguments(*this, callee, self, false));
  };
  if (initializer->isBaseInitializer()) {
    const CXXRecordDecl* base = initializer->getBaseClass()->getAsCXXRecordDecl();
    type = module.typeOf(base);
    address = baseOfThis(base, initializer->isBaseVirtual());
    name = "the base " + module.nameOf(type);
    end = [&, base] { destroyBase(base, initializer->isBaseVirtual()); };
  } else if (const FieldDecl* field = initializer->getAnyMember()) {
    const IndirectFieldDecl* indirect = initializer->getIndirectMember();
    type = field->getType();
    address =
        out.offset(self, module.offsetOf(field) + (indirect ? module.offsetOfHolder(indirect) : 0));
    name = nameOfField(field);
    if (field->hasAttr<NoUniqueAddressAttr>())
      noteOverlapping(initializer->getInit());
    end = [&] { destroy(address, type); };
  }
  if (!initializer->isDelegatingInitializer())
    rule = Rule::ConstructedSubobject;

  bool needsCleanup = !type->isReferenceType() && module.classToDestroy(type);
  std::optional<CleanupId> provisional;
  llvm::SaveAndRestore outer(initializesBase, initializer->isBaseInitializer());
  fullExpression([&] {
    initializeMember(address, type, initializer->getInit(), {});
    if (needsCleanup && full.mayThrowAtEnd)
      provisional =
          out.cleanup(RunsOn::Unwinding, blockScope, Rule::InitializerTemporaryThrows, name, end);
  });
  if (provisional)
    out.add(core::Cancel{*provisional});
  if (needsCleanup)
    out.cleanup(RunsOn::Unwinding, blockScope, rule, name, end);
}

// [class.inhctor.init]: the arguments go to the base's constructor as they are.
void FunctionTranslator::constructInherited(const Target& target,
                                            const CXXInheritedCtorInitExpr* node) {
  GlobalDecl callee = variantFor(node->getConstructor(), node->getConstructionKind());
  std::vector<Operand> passed =
      module.abi->objectArguments(*this, callee, target.address, node->constructsVBase());
  llvm::append_range(passed, llvm::drop_begin(parameters(), module.abi->takesVtt(current) ? 2 : 1));
  out.call({}, module.function(callee), std::move(passed));
}

// [class.dtor]: whichever way the body is left, the members and then the bases are destroyed.
void FunctionBuilder::registerSubobjects(const CXXDestructorDecl* destructor) {
  const CXXRecordDecl* record = destructor->getParent();
  if (destructor->isVirtual() || record->getNumVBases() != 0 || module.mayThrow(destructor))
    endLifetime(self, module.typeOf(record));
  if (record->isUnion())
    return;
  if (buildsCompleteObject(current))
    for (const CXXBaseSpecifier& base : record->vbases())
      registerBase(base);
  for (const CXXBaseSpecifier& base : record->bases())
    if (!base.isVirtual())
      registerBase(base);
  inMemberOrder(record, [&](const FieldDecl* field) {
    if (field->getType()->isReferenceType() || !module.classToDestroy(field->getType()) ||
        (field->isAnonymousStructOrUnion() && field->getType()->isUnionType()))
      return;
    out.cleanup(RunsOn::All, blockScope, Rule::DestroyedSubobject, nameOfField(field),
                [&] { destroy(out.offset(self, module.offsetOf(field)), field->getType()); });
  });
  module.abi->setTablePointers(*this, record);
}

void FunctionBuilder::registerBase(const CXXBaseSpecifier& base) {
  if (module.classToDestroy(base.getType()))
    out.cleanup(RunsOn::All, blockScope, Rule::DestroyedSubobject,
                "the base " + module.nameOf(base.getType()),
                [&] { destroyBase(classOf(base), base.isVirtual()); });
}

Operand FunctionBuilder::baseOfThis(const CXXRecordDecl* base, bool isVirtual) {
  return out.offset(self, module.offsetOfBase(parentOf(current), base, isVirtual));
}

GlobalDecl FunctionBuilder::variantFor(const CXXConstructorDecl* constructor,
                                       CXXConstructionKind kind) const {
  if (kind == CXXConstructionKind::Delegating)
    return {constructor, current.getCtorType()};
  return {constructor, kind == CXXConstructionKind::Complete ? Ctor_Complete : Ctor_Base};
}

void FunctionBuilder::destroyBase(const CXXRecordDecl* base, bool isVirtual) {
  GlobalDecl callee{module.destructorOf(base), Dtor_Base};
  out.call({}, module.function(callee),
           module.abi->objectArguments(*this, callee, baseOfThis(base, isVirtual), isVirtual));
}

void FunctionBuilder::destroy(Operand object, QualType type) {
  if (const ConstantArrayType* array = module.context.getAsConstantArrayType(type))
    return destroyElements(object, array->getElementType(), constant(array->getZExtSize()));
  const CXXDestructorDecl* destructor = module.destructorOf(module.classToDestroy(type));
  out.call({}, module.function({destructor, Dtor_Complete}), {object});
  forget(object, type);
}

// [basic.life]
void FunctionBuilder::forget(Operand object, QualType type) {
  if (uint32_t size = module.dataSizeOf(type); size != 0)
    out.perform(core::Primitive::ForgetBytes, {object, constant(size)});
}

/// For where `forget` would come too early, or not at all.
void FunctionBuilder::endLifetime(Operand object, QualType type) {
  out.perform(core::Primitive::EndLifetime, {object, constant(module.sizeOf(type))});
}

void FunctionBuilder::destroyElements(Operand array, QualType element, Operand count) {
  QualType innermost = module.context.getBaseElementType(element);
  uint32_t size = module.sizeOf(innermost);
  out.scope([&](ScopeId scope) {
    core::Register left = out.copy(Type::U64, out.compute(Operation::Multiply, Type::U64, count,
                                                          constant(module.sizeOf(element))));
    auto destroyRest = [&] {
      out.repeatWhile(
          [&] { return out.convert(Type::U64, Type::Bool, left); },
          [&] {
            out.assign(left, out.compute(Operation::Subtract, Type::U64, left, constant(size)));
            destroy(out.offset(array, left), innermost);
          });
    };
    if (module.mayThrow(module.destructorOf(module.classToDestroy(innermost))))
      out.cleanup(RunsOn::Unwinding, scope, Rule::ArrayElement, "the rest of the array",
                  destroyRest);
    destroyRest();
  });
}

/// Adds the offset that the object's vtable holds at `virtualOffset`, unless that is 0.
Operand FunctionBuilder::adjust(Operand object, int64_t virtualOffset,
                                std::optional<Operand> tablePointer) {
  if (virtualOffset == 0)
    return object;
  Type type = module.differenceType();
  Operand bytes =
      out.load(type, out.offset(out.load(Type::Ptr, tablePointer.value_or(object)), virtualOffset));
  return out.offset(object, out.convert(type, Type::I64, bytes));
}

Operand FunctionBuilder::virtualFunction(Operand& object, GlobalDecl method) {
  int64_t index = module.abi->slotOf(*this, object, method);
  return out.load(Type::Ptr,
                  out.offset(out.load(Type::Ptr, object), int64_t{module.pointerSize()} * index));
}

// [conv.ptr]: Clang's path starts at its last virtual base, if it has one.
Operand FunctionBuilder::toBase(Operand object, const CastExpr* node) {
  const CXXRecordDecl* derived = Ast::classBehind(node->getSubExpr()->getType());
  if (const CXXBaseSpecifier* first = *node->path_begin(); first->isVirtual())
    object = module.abi->toVirtualBase(*this, object, derived, classOf(*first));
  return out.offset(object, staticOffsetOfPath(node, derived));
}

int64_t FunctionBuilder::staticOffsetOfPath(const CastExpr* node,
                                            const CXXRecordDecl* derived) const {
  int64_t offset = 0;
  for (const CXXBaseSpecifier* base : node->path()) {
    if (!base->isVirtual())
      offset += module.offsetOfBase(derived, classOf(*base), false);
    derived = classOf(*base);
  }
  return offset;
}

// [expr.dynamic.cast]
Operand FunctionBuilder::dynamicCast(Operand object, const CastExpr* node) {
  const CXXRecordDecl* to = Ast::classBehind(node->getType());
  const CXXRecordDecl* from = Ast::classBehind(node->getSubExpr()->getType());
  module.abi->requireTypeInformation(out, object, from);
  if (!to)
    return adjust(object, module.offsetToTop());
  Operand found =
      out.call(Type::Ptr, *module.model("dynamic_cast_or_null"),
               {object, module.typeInfo(module.typeOf(from)), module.typeInfo(module.typeOf(to))});
  if (node->isGLValue())
    out.branch(out.isNull(found), [&] {
      if (std::optional<core::FunctionId> raise = module.model("throw_bad_cast"))
        out.call({}, *raise, {});
      else
        out.stop(core::Stop::Kind::Unsupported, "a dynamic_cast to a reference that fails, without "
                                                "exceptions and the <typeinfo> of libstdc++,");
    });
  return found;
}

} // namespace unwindle::frontend
