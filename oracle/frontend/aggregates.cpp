// [dcl.init.aggr], [dcl.init.list] and [expr.prim.lambda.capture]: objects that are built piece by
// piece. Each finished piece has a cleanup until the whole is complete.

#include "oracle/frontend/departures.h"
#include "oracle/frontend/function.h"
#include "oracle/frontend/marks.h"

namespace unwindle::frontend {

using core::Operation;
using core::SourceConstruct;

namespace {

std::string nameOfMember(const FieldDecl* field) {
  return field->getIdentifier() ? fmt::format("the member '{}'", field->getNameAsString())
                                : "a member";
}

const InitListExpr* asBareList(const Expr* element) {
  if (const auto* member = dyn_cast<CXXDefaultInitExpr>(element)) {
    // GCC keeps a default member initialiser without the type before its braces.
    element = member->getExpr()->IgnoreImplicit();
    if (const auto* cast = dyn_cast<CXXFunctionalCastExpr>(element))
      element = cast->getSubExpr();
  }
  const auto* list = dyn_cast<InitListExpr>(element->IgnoreImplicit());
  return list && !list->isTransparent() && !element->isGLValue() ? list : nullptr;
}

bool hasConstantPart(const Expr* element, const ASTContext& context) {
  const InitListExpr* list = asBareList(element);
  if (!list)
    return !element->isGLValue() && element->isEvaluatable(context);
  return !list->getType()->isArrayType() && llvm::any_of(list->inits(), [&](const Expr* inner) {
    return hasConstantPart(inner, context);
  });
}

/// Emits an element of a list, and says in the provenance what form it has.
void emitElement(core::Builder& out, const Expr* element, const ASTContext& context,
                 core::Builder::Emit initialize) {
  llvm::SaveAndRestore outer(out.provenance.constructs);
  if (!asBareList(element))
    remove(out.provenance, SourceConstruct::ListAfterComma);
  core::Block block = out.block(initialize);
  if (!block.empty())
    remove(block[0].provenance, SourceConstruct::ComputedElement);
  if (!block.empty() && !asBareList(element) && !hasConstantPart(element, context))
    block[0].provenance.add(SourceConstruct::ComputedElement);
  out.splice(std::move(block));
}

} // namespace

void FunctionTranslator::initializeAggregate(const Target& target, QualType type,
                                             llvm::ArrayRef<Expr*> elements, const Expr* filler,
                                             const FieldDecl* unionMember) {
  if (const ConstantArrayType* array = module.context.getAsConstantArrayType(type))
    return initializeArray(target, array->getElementType(), constant(array->getZExtSize()),
                           elements, filler);

  const RecordDecl* record = type->getAsRecordDecl();
  llvm::SaveAndRestore outer(aggregateUnderWay, {target.address});
  // [class.temporary]: what a reference member binds to lasts at least as long as the aggregate.
  Extension extension = target.extension ? target.extension : full.temporaries;
  std::vector<CleanupId> finished;
  auto build = [&](int64_t offset, QualType part, const std::string& name, bool mayOverlap) {
    if (elements.empty())
      return zero(out.offset(target.address, offset), module.dataSizeOf(part));
    const Expr* element = elements.consume_front();
    Operand address = out.offset(target.address, offset);
    if (mayOverlap)
      noteOverlapping(element);
    emitElement(out, element, module.context, [&] {
      emitStep(out, SourceConstruct::EndOfMember,
               [&] { initializeMember(address, part, element, extension); });
    });
    At at(*this, element->getBeginLoc());
    if (asBareList(element))
      out.provenance.add(SourceConstruct::BareList);
    if (asBareList(element) && hasConstantPart(element, module.context))
      out.provenance.add(SourceConstruct::PartlyConstant);
    if (auto cleanup =
            destroyLater(RunsOn::All, full.scope, Rule::AggregateElement, name, address, part))
      finished.push_back(*cleanup);
  };
  if (const auto* derived = dyn_cast<CXXRecordDecl>(record))
    for (const CXXBaseSpecifier& base : derived->bases())
      build(module.offsetOfBase(derived, classOf(base), false), base.getType(),
            "the base " + module.nameOf(base.getType()), true);
  for (const FieldDecl* field : record->fields())
    if (!field->isUnnamedBitField() && (!record->isUnion() || field == unionMember))
      build(module.offsetOf(field), field->getType(), nameOfMember(field),
            field->hasAttr<NoUniqueAddressAttr>());
  for (CleanupId cleanup : finished)
    out.add(core::Cancel{cleanup});
}

void FunctionTranslator::initializeArray(const Target& target, QualType element, Operand count,
                                         llvm::ArrayRef<Expr*> elements, const Expr* filler) {
  if (!filler)
    return fillArray(target, element, count, elements, {});
  if (isa<ImplicitValueInitExpr>(filler) && !module.classToDestroy(element)) {
    fillArray(target, element, count, elements, {});
    uint64_t size = module.sizeOf(element);
    Operand rest = out.compute(Operation::Subtract, Type::U64, count, constant(elements.size()));
    out.perform(core::Primitive::FillBytes,
                {out.offset(target.address, static_cast<int64_t>(elements.size() * size)),
                 constant(0), out.compute(Operation::Multiply, Type::U64, rest, constant(size))});
    return;
  }
  const CXXRecordDecl* record = module.context.getBaseElementType(element)->getAsCXXRecordDecl();
  if (record && record->isAggregate() && llvm::any_of(record->fields(), [](const FieldDecl* field) {
        return field->getType()->isReferenceType();
      }))
    unsupported("array elements whose reference members have default initialisers");
  fillArray(target, element, count, elements,
            [&](Operand address, Operand /*index*/) { initialize({address}, filler); });
}

/// The listed elements come first, and `fill` makes the rest.
void FunctionTranslator::fillArray(const Target& target, QualType element, Operand count,
                                   llvm::ArrayRef<Expr*> elements,
                                   llvm::function_ref<void(Operand address, Operand index)> fill) {
  int64_t size = module.sizeOf(element);
  core::Register done = out.copy(Type::U64, constant(0));
  std::optional<CleanupId> cleanup;
  if (module.classToDestroy(element)) {
    llvm::SaveAndRestore outer(out.provenance.constructs);
    if (element->isArrayType())
      out.provenance.add(SourceConstruct::Matrix);
    cleanup = out.cleanup(RunsOn::All, full.scope, Rule::AggregateElement,
                          {"the finished part of the array", core::ObjectKind::ArrayPart},
                          [&] { destroyElements(target.address, element, done); });
  }
  remove(out.provenance, SourceConstruct::NewArray);
  for (auto [index, initializer] : llvm::enumerate(elements)) {
    Operand address = out.offset(target.address, static_cast<int64_t>(index) * size);
    emitElement(out, initializer, module.context,
                [&] { initialize({address, target.extension}, initializer); });
    out.assign(done, constant(index + 1));
  }
  if (fill)
    out.repeatWhile([&] { return out.compute(Operation::Less, Type::U64, done, count); },
                    [&] {
                      // [class.temporary]: the temporaries of default arguments die before the next
                      // element.
                      fullExpression([&] {
                        fill(out.offset(target.address, out.compute(Operation::Multiply, Type::U64,
                                                                    done, constant(size))),
                             done);
                        out.assign(done, out.compute(Operation::Add, Type::U64, done, constant(1)));
                      });
                    });
  if (cleanup)
    out.add(core::Cancel{*cleanup});
}

void FunctionTranslator::copyArray(const Target& target, const ArrayInitLoopExpr* node) {
  evaluated[node->getCommonExpr()] = place(node->getCommonExpr()->getSourceExpr());
  fillArray({target.address}, node->getSubExpr()->getType(),
            constant(node->getArraySize().getZExtValue()), {}, [&](Operand address, Operand index) {
              llvm::SaveAndRestore outer(arrayIndex,
                                         out.convert(Type::U64, module.sizeType(), index));
              initialize({address}, node->getSubExpr());
            });
}

// [dcl.init.list]: the array lasts as if a reference in the list were bound to it.
void FunctionTranslator::initializeList(const Target& target,
                                        const CXXStdInitializerListExpr* node) {
  Operand array = place(node->getSubExpr(), target.extension);
  const ConstantArrayType* type =
      module.context.getAsConstantArrayType(node->getSubExpr()->getType());
  if (array.kind == Operand::Kind::Slot && !isLibraryCode &&
      type->getElementType().isConstantStorage(module.context, true, false) &&
      !module.classToDestroy(type->getElementType()))
    out.perform(core::Primitive::Protect, {array});
  auto field = node->getType()->getAsCXXRecordDecl()->field_begin();
  out.store(Type::Ptr, out.offset(target.address, module.offsetOf(*field)), array);
  Operand second = out.offset(target.address, module.offsetOf(*++field));
  if (field->getType()->isPointerType())
    out.store(Type::Ptr, second, out.offset(array, module.sizeOf(QualType(type, 0))));
  else
    out.store(module.scalarType(field->getType()), second, constant(type->getZExtSize()));
}

void FunctionTranslator::initializeClosure(const Target& target, const LambdaExpr* node) {
  if (mayLackCapture(node))
    unsupported("a copy that is captured only for a discarded statement or a typeid");
  Extension extension = target.extension;
  if (extension)
    extension->rule = Rule::PrvalueAggregateExtension;
  std::vector<CleanupId> finished;
  inMemberOrder(node->getLambdaClass(), [&](const FieldDecl* field) {
    const Expr* initializer = node->capture_init_begin()[field->getFieldIndex()];
    if (!initializer)
      unsupported("a captured variable-length array");
    Operand address = out.offset(target.address, module.offsetOf(field));
    initializeMember(address, field->getType(), initializer, extension);
    if (auto cleanup =
            destroyLater(RunsOn::All, full.scope, Rule::AggregateElement,
                         {"a capture", core::ObjectKind::Capture}, address, field->getType()))
      finished.push_back(*cleanup);
  });
  for (CleanupId cleanup : finished)
    out.add(core::Cancel{cleanup});
}

// The members of a closure are in any order, but in the same order for as long as the program runs.
// The first time that each is reached, its rank is written down, and later orders must agree.
void FunctionBuilder::inMemberOrder(const CXXRecordDecl* record,
                                    llvm::function_ref<void(const FieldDecl*)> each) {
  auto acts = [&](const FieldDecl* field) {
    const LambdaCapture* capture = record->getCapture(field->getFieldIndex());
    const auto* variable =
        capture->capturesVariable() ? dyn_cast<VarDecl>(capture->getCapturedVar()) : nullptr;
    return (Ast::isComposite(field->getType()) &&
            !field->getType().isTriviallyCopyableType(module.context)) ||
           (variable && variable->isInitCapture() && variable->getInit() &&
            variable->getInit()->HasSideEffects(module.context));
  };
  if (!record->isLambda() || llvm::count_if(record->fields(), acts) < 2) {
    for (const FieldDecl* field : record->fields())
      each(field);
    return;
  }
  core::GlobalId ranks = module.privateGlobal(record, "closure-order", 4 * record->capture_size());
  core::Register rank = out.copy(Type::U32, constant(0));
  std::vector<core::Block> children(1);
  for (const FieldDecl* field : record->fields()) {
    core::Block child = out.block([&] {
      if (acts(field)) {
        Operand cell{ranks, core::Value{4} * field->getFieldIndex()};
        out.assign(rank, out.compute(Operation::Add, Type::U32, rank, constant(1)));
        out.branch(
            out.convert(Type::U32, Type::Bool, out.load(Type::U32, cell)), [] {},
            [&] { out.store(Type::U32, cell, rank); });
        out.branch(
            out.compute(Operation::NotEqual, Type::U32, out.load(Type::U32, cell), rank), [&] {
              out.stop(core::Stop::Kind::Impossible, "two orders for the members of one closure");
            });
      }
      each(field);
    });
    llvm::append_range(acts(field) ? children.emplace_back() : children.back(), child);
  }
  out.splice(std::exchange(children.front(), {}));
  out.unordered(false, std::move(children));
}

} // namespace unwindle::frontend
