// [expr.delete]

#include "oracle/frontend/function.h"

namespace unwindle::frontend {

void FunctionTranslator::deleteExpression(const CXXDeleteExpr* node) {
  QualType type = node->getDestroyedType();
  if (type->isIncompleteType())
    unsupported("deleting an incomplete type");
  const FunctionDecl* deallocator = node->getOperatorDelete();
  const CXXRecordDecl* record = module.classToDestroy(type);
  bool isVirtual = record && !node->isArrayForm() && module.destructorOf(record)->isVirtual();
  Operand object = value(node->getArgument());
  auto deleteNull = [&] {
    if (!isVirtual && isObservable(deallocator) && !deallocator->isDestroyingOperatorDelete())
      out.choose(
          core::Latitude::NullDeallocation,
          {[] {}, [&] { deallocate(deallocator, object, constant(module.sizeOf(type)), type); }});
  };
  out.branch(out.isNull(object), deleteNull, [&] {
    out.perform(core::Primitive::CheckObject, {object});
    if (node->isArrayForm())
      deleteArray(node, object);
    else if (isVirtual)
      deleteVirtually(node, object);
    else
      deleteObject(deallocator, object, type);
  });
}

void FunctionBuilder::deleteObject(const FunctionDecl* deallocator, Operand object, QualType type) {
  destroyAndFree(deallocator, object, constant(module.sizeOf(type)), type, [&] {
    if (module.classToDestroy(type))
      destroy(object, type);
    else if (isObservable(deallocator))
      forget(object, type);
  });
}

void FunctionBuilder::destroyVirtually(const CXXDestructorDecl* destructor, Operand object,
                                       bool frees) {
  Operand target = virtualFunction(object, {destructor, frees ? Dtor_Deleting : Dtor_Complete});
  std::vector<Operand> passed{object};
  if (module.traits.hasOneVirtualDestructor)
    passed.push_back(constant(frees ? 1 : 0));
  out.call({}, target, std::move(passed));
}

Operand FunctionBuilder::isAskedToFree() const {
  return module.traits.hasOneVirtualDestructor ? parameters()[1] : constant(1);
}

void FunctionBuilder::deleteVirtually(const CXXDeleteExpr* node, Operand object) {
  QualType type = node->getDestroyedType();
  const CXXDestructorDecl* destructor = module.destructorOf(module.classToDestroy(type));
  module.abi->requireModelled(node);
  if (!node->isGlobalDelete())
    return destroyVirtually(destructor, object, true);
  HeapForm sized = *module.heapFormOf(node->getOperatorDelete());
  sized.sized = true;
  if (const FunctionDecl* replacement = module.replacementFor(sized);
      replacement && module.heapFormOf(replacement)->sized)
    unsupported("::delete with a virtual destructor, whose size the ABI cannot tell,");
  destroyAndFree(node->getOperatorDelete(), adjust(object, module.offsetToTop()),
                 constant(module.sizeOf(type)), type,
                 [&] { destroyVirtually(destructor, object, false); });
}

void FunctionBuilder::translateDeletingDestructor(const CXXDestructorDecl* destructor) {
  const FunctionDecl* deallocator = module.deallocatorOf(destructor);
  const auto* member = dyn_cast<CXXMethodDecl>(deallocator);
  if (deallocator->isDestroyingOperatorDelete())
    for (const CXXRecordDecl* each = destructor->getParent();
         !declaresSameEntity(each, member->getParent());) {
      const CXXRecordDecl* base = classOf(*each->bases_begin());
      if (each->getNumBases() > 1 || each->bases_begin()->isVirtual() ||
          module.offsetOfBase(each, base, false) != 0)
        unsupported("a destroying operator delete from a base at another address");
      each = base;
    }
  QualType type = module.typeOf(destructor->getParent());
  auto deleteIt = [&] { deleteObject(deallocator, parameters()[0], type); };
  if (module.traits.hasOneVirtualDestructor)
    out.branch(isAskedToFree(), deleteIt, [&] {
      out.call({}, module.function({destructor, Dtor_Complete}), {parameters()[0]});
    });
  else
    deleteIt();
}

void FunctionBuilder::deleteArray(const CXXDeleteExpr* node, Operand array) {
  QualType element = module.context.getBaseElementType(node->getDestroyedType());
  uint32_t cookie = module.abi->cookieSize(element, node->doesUsualArrayDeleteWantSize());
  Operand count = cookie == 0
                      ? constant(0)
                      : out.convert(module.sizeType(), Type::U64,
                                    out.load(module.sizeType(),
                                             out.offset(array, module.abi->offsetOfCount(cookie))));
  if (cookie == 0 && node->doesUsualArrayDeleteWantSize() &&
      isObservable(node->getOperatorDelete()))
    unsupported("a sized operator delete[] with no count to tell the size, in Microsoft's ABI,");
  Operand storage = out.offset(array, -int64_t{cookie});
  destroyAndFree(node->getOperatorDelete(), storage, arraySize(element, count, cookie), element,
                 [&] {
                   if (module.classToDestroy(element))
                     destroyElements(array, element, count);
                 });
}

// The storage is freed whether or not the destructor throws.
void FunctionBuilder::destroyAndFree(const FunctionDecl* deallocator, Operand storage, Operand size,
                                     QualType type, Emit destroyObject) {
  if (deallocator->isDestroyingOperatorDelete())
    return deallocate(deallocator, storage, size, type);
  out.scope([&](ScopeId scope) {
    out.cleanup(RunsOn::All, scope, Rule::DeleteStorage,
                "the storage of the deleted " + module.nameOf(type),
                [&] { deallocate(deallocator, storage, size, type); });
    destroyObject();
  });
}

} // namespace unwindle::frontend
