// [expr.new]

#include "oracle/frontend/function.h"
#include "oracle/frontend/marks.h"
#include "oracle/machine/pointer.h"

namespace unwindle::frontend {

using core::Latitude;
using core::Operation;

struct FunctionTranslator::Allocation {
  const CXXNewExpr* node;
  Operand count = constant(1);
  Operand size = {};
  uint32_t cookie = 0;
  /// Those after the size: the alignment if it is passed, and the placement arguments.
  std::vector<Operand> extraArguments = {};
  core::Register storage = {};
  core::Register object = {};
  std::vector<CleanupId> guards = {};
};

Operand FunctionTranslator::newExpression(const CXXNewExpr* node) {
  QualType type = node->getAllocatedType();
  Allocation allocation{.node = node,
                        .storage = out.newRegister(Type::Ptr),
                        .object = out.copy(Type::Ptr, constant(0))};
  llvm::SmallVector<const Expr*> placement(node->placement_arguments());
  Arguments passed;
  sequence(orderOfArguments(), {[&] { passed = arguments(placement, orderOfArguments()); },
                                [&] { allocation.count = elementCount(node); }});
  if (!passed.handedOver.empty() || node->getOperatorNew()->isVariadic())
    unsupported("a variadic or trivial_abi placement argument");
  if (node->passAlignment())
    allocation.extraArguments.push_back(constant(module.alignmentOf(type)));
  llvm::append_range(allocation.extraArguments, passed.values);

  allocation.size = constant(module.sizeOf(type));
  if (node->isArray()) {
    if (!node->getOperatorNew()->isReservedGlobalPlacementOperator())
      allocation.cookie = module.abi->cookieSize(type, node->doesUsualArrayDeleteWantSize());
    allocation.size = arraySize(type, allocation.count, allocation.cookie);
  }

  if (node->shouldNullCheckAllocation()) {
    allocate(allocation);
    out.branch(
        out.isNull(allocation.storage), [] {},
        [&] {
          claimStorage(allocation);
          initializeNew(allocation, {});
        });
    return allocation.object;
  }
  auto obtain = [&] {
    allocate(allocation);
    claimStorage(allocation);
  };
  const auto* construction = dyn_cast_or_null<CXXConstructExpr>(node->getInitializer());
  if (isAtLeastCpp17() || !construction || node->isArray() ||
      !isObservable(node->getOperatorNew())) {
    obtain();
    initializeNew(allocation, {});
  } else {
    core::Register isLate = out.chooseFlag(Latitude::AllocationOrder);
    out.branch(isLate, [] {}, obtain);
    initializeNew(allocation, [&] { out.branch(isLate, obtain); });
  }
  return allocation.object;
}

Operand FunctionTranslator::elementCount(const CXXNewExpr* node) {
  if (!node->isArray())
    return constant(1);
  const Expr* bound = *node->getArraySize();
  const auto* list = dyn_cast_or_null<InitListExpr>(node->getInitializer());
  Type type = module.scalarType(bound->getType());
  Operand count = out.convert(type, Type::U64, value(bound));
  // A length that was negative before its conversion is so as an i64.
  Operand least = constant(list && !list->isStringLiteralInit() ? list->getNumInits() : 0);
  std::optional<core::FunctionId> raise =
      module.mayThrow(node->getOperatorNew()) ? module.model("throw_bad_length") : std::nullopt;
  if (raise || least.value != 0)
    out.branch(
        out.compute(Operation::Less, Type::I64, out.convert(Type::U64, Type::I64, count), least),
        [&] {
          if (raise)
            out.call({}, *raise, {});
          out.stop(core::Stop::Kind::Unsupported,
                   "an erroneous array length, without <new> or for a nothrow allocation,");
        });
  // The size would wrap, so the machine's limit is met here.
  out.branch(
      out.compute(Operation::Less, Type::U64, constant(machine::Pointer::offsetLimit), count), [&] {
        out.perform(core::Primitive::Allocate,
                    {count, constant(core::indexOf(core::Origin::NewArray))});
      });
  return count;
}

Operand FunctionBuilder::arraySize(QualType element, Operand count, uint32_t cookie) {
  return out.compute(
      Operation::Add, Type::U64, constant(cookie),
      out.compute(Operation::Multiply, Type::U64, count, constant(module.sizeOf(element))));
}

void FunctionTranslator::allocate(Allocation& allocation) {
  const FunctionDecl* allocator = allocation.node->getOperatorNew();
  std::vector<Operand> passed{out.convert(Type::U64, module.sizeType(), allocation.size)};
  llvm::append_range(passed, allocation.extraArguments);
  auto obtain = [&] {
    out.assign(allocation.storage, allocator->isReservedGlobalPlacementOperator()
                                       ? passed[1]
                                       : callAllocator(allocator, passed));
  };
  if (llvm::all_of(passed, [](Operand each) { return each.kind == Operand::Kind::Constant; }))
    emitTemporary(out, obtain);
  else
    obtain();
  // [basic.stc.dynamic.allocation]: one that may throw tells of a failure only so.
  if (!allocation.node->shouldNullCheckAllocation() && isObservable(allocator))
    out.branch(out.isNull(allocation.storage), [&] {
      out.stop(core::Stop::Kind::Undefined,
               "a null pointer from an operator new that may not give one");
    });
}

void FunctionTranslator::claimStorage(Allocation& allocation) {
  out.assign(allocation.object, out.offset(allocation.storage, allocation.cookie));
  // [basic.life], as CWG2721 has it: what was there ends before the initialiser is evaluated.
  if (const FunctionDecl* allocator = allocation.node->getOperatorNew();
      allocator->isReservedGlobalPlacementOperator() || isObservable(allocator))
    out.perform(core::Primitive::EndLifetime, {allocation.storage, allocation.size});
  if (allocation.cookie != 0) {
    uint64_t perElement = module.elementsIn(allocation.node->getAllocatedType());
    Operand count =
        out.compute(Operation::Multiply, Type::U64, allocation.count, constant(perElement));
    out.store(module.sizeType(),
              out.offset(allocation.object, module.abi->offsetOfCount(allocation.cookie)),
              out.convert(Type::U64, module.sizeType(), count));
  }
  guardStorage(allocation);
}

void FunctionTranslator::guardStorage(Allocation& allocation) {
  const CXXNewExpr* node = allocation.node;
  const FunctionDecl* deallocator = node->getOperatorDelete();
  if (!deallocator || deallocator->isReservedGlobalPlacementOperator())
    return;
  // [basic.stc.dynamic.deallocation]: GCC does not take it for a usual one.
  if (deallocator->isVariadic())
    out.add(core::Rely{Rule::DisputedOverload});
  std::string name = "the storage of the new " + module.nameOf(node->getAllocatedType());
  allocation.guards.push_back(out.cleanup(RunsOn::All, full.scope, Rule::NewStorage, name, [&] {
    if (node->getNumPlacementArgs() == 0 || module.heapFormOf(deallocator))
      return deallocate(deallocator, allocation.storage, allocation.size, node->getAllocatedType());
    // The same objects go to the placement deallocation function.
    std::vector<Operand> passed{allocation.storage};
    llvm::append_range(
        passed,
        llvm::ArrayRef(allocation.extraArguments).take_back(deallocator->getNumParams() - 1));
    out.call({}, module.function(deallocator), std::move(passed));
  }));
}

void FunctionTranslator::initializeNew(Allocation& allocation, Emit beforeConstructor) {
  const CXXNewExpr* node = allocation.node;
  const Expr* initializer = node->getInitializer();
  llvm::SaveAndRestore outer(holdsStorage, holdsStorage || !allocation.guards.empty());
  auto withdraw = [&] {
    for (CleanupId guard : allocation.guards)
      out.add(core::Cancel{guard});
  };
  auto beforeCall = [&] {
    if (beforeConstructor)
      beforeConstructor();
    forget(allocation.object, node->getAllocatedType());
    if (full.destroys && !allocation.guards.empty() && isObservable(node->getOperatorDelete()))
      out.choose(Latitude::DeallocationOrder, {[] {},
                                               [&] {
                                                 withdraw();
                                                 guardStorage(allocation);
                                               }});
  };
  // [basic.indet]: what the storage held is gone. Arguments may still read it.
  bool isConstruction = !node->isArray() && isa_and_nonnull<CXXConstructExpr>(initializer);
  if (!isConstruction && (!initializer || Ast::isComposite(initializer->getType())))
    out.perform(core::Primitive::ForgetBytes,
                {allocation.object, out.compute(Operation::Subtract, Type::U64, allocation.size,
                                                constant(allocation.cookie))});
  if (node->isArray())
    initializeNewArray(allocation);
  else if (initializer)
    initialize({allocation.object, {}, isConstruction ? Emit(beforeCall) : Emit()}, initializer);
  withdraw();
}

void FunctionTranslator::initializeNewArray(const Allocation& allocation) {
  const Expr* initializer = allocation.node->getInitializer();
  QualType element = allocation.node->getAllocatedType();
  if (!initializer)
    return;
  llvm::SaveAndRestore outer(out.provenance.constructs);
  out.provenance.add(core::SourceConstruct::NewArray);
  if (const auto* list = dyn_cast<InitListExpr>(initializer); list && !list->isStringLiteralInit())
    return initializeArray({allocation.object}, element, allocation.count, list->inits(),
                           list->getArrayFiller());
  if (auto* list = dyn_cast<CXXParenListInitExpr>(const_cast<Expr*>(initializer)))
    return initializeArray({allocation.object}, element, allocation.count, list->getInitExprs(),
                           list->getArrayFiller());
  if (isa<ImplicitValueInitExpr>(initializer))
    return initializeArray({allocation.object}, element, allocation.count, {}, initializer);
  const auto* construction = dyn_cast<CXXConstructExpr>(initializer);
  if (!construction)
    unsupported("this initialiser of a new array");
  uint64_t perElement = module.elementsIn(element);
  constructElements(
      allocation.object, construction,
      out.compute(Operation::Multiply, Type::U64, allocation.count, constant(perElement)));
}

} // namespace unwindle::frontend
