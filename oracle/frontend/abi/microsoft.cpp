// Virtual functions and virtual bases, as Microsoft's ABI lays them out. In the core every member
// function takes the start of its object, so each entry of a table is a thunk that gets there.

#include "oracle/frontend/function.h"

namespace unwindle::frontend {

using core::GlobalId;
using core::Operation;
using core::Provider;

namespace {

// The machine keeps the offset to the top and the type before each table, as in the Itanium ABI.
constexpr uint32_t prefixSize = 16;

Provider providerFor(Maker maker) {
  return maker == Maker::Case ? Provider::Nobody : Provider::Environment;
}

} // namespace

MicrosoftVTableContext& Module::microsoftTables() const {
  return *cast<MicrosoftVTableContext>(context.getVTableContext());
}

MethodVFTableLocation Module::locationInTable(GlobalDecl method) const {
  if (isa<CXXDestructorDecl>(method.getDecl()))
    method = method.getWithDtorType(
        context.getTargetInfo().emitVectorDeletingDtors(context.getLangOpts()) ? Dtor_VectorDeleting
                                                                               : Dtor_Deleting);
  return microsoftTables().getMethodVFTableLocation(method);
}

/// Natively, a virtual function takes the part of its object that first declared it.
uint32_t Module::skewOf(GlobalDecl method) const {
  const auto* declaration = cast<CXXMethodDecl>(method.getDecl());
  if (!declaration->isVirtual())
    return 0;
  MethodVFTableLocation location = locationInTable(method);
  return (isa<CXXDestructorDecl>(declaration) ? 0 : location.VFPtrOffset.getQuantity()) +
         (location.VBase ? offsetOfBase(declaration->getParent(), location.VBase, true) : 0);
}

Operand Module::functionTable(const CXXRecordDecl* record, const VPtrInfo& pointer, Maker maker) {
  int64_t offset = pointer.FullOffsetInMDC.getQuantity();
  std::string symbol =
      fmt::format("vftable{}.{}.{}", mangledName(typeOf(record)), offset, core::indexOf(maker));
  if (auto known = globalsBySymbol.find(symbol); known != globalsBySymbol.end())
    return {known->second, prefixSize};
  const VTableLayout& layout = microsoftTables().getVFTableLayout(record, pointer.FullOffsetInMDC);
  GlobalId id = addGlobal(symbol, prefixSize + (8 * layout.vtable_components().size()));
  program.globals[id].readOnly = true;
  program.globals[id].provider = providerFor(maker);
  Image image;
  image.put(0, Type::I64, constant(-offset));
  // The environment makes no native type information, and the model knows no Microsoft base table.
  if (maker == Maker::Case && record->getNumVBases() == 0)
    image.put(8, Type::Ptr, typeInfo(typeOf(record)));
  uint32_t at = prefixSize;
  for (auto [index, component] : llvm::enumerate(layout.vtable_components())) {
    if (component.isRTTIKind())
      continue;
    const auto* thunk = llvm::find_if(layout.vtable_thunks(),
                                      [&](const auto& each) { return each.first == index; });
    try {
      image.put(at, Type::Ptr,
                microsoftEntry(component,
                               thunk == layout.vtable_thunks().end() ? ThunkInfo() : thunk->second,
                               fmt::format("{}.{}", symbol, index), maker));
    } catch (const Unsupported&) {
      // A caller meets the same type, and is unsupported itself.
      image.put(at, Type::Ptr, constant(0));
    }
    at += 8;
  }
  setContents(id, std::move(image));
  return {id, prefixSize};
}

Operand Module::microsoftEntry(const VTableComponent& component, ThunkInfo adjustment,
                               const std::string& symbol, Maker maker) {
  const CXXMethodDecl* method = component.getFunctionDecl();
  GlobalDecl target = component.getGlobalDecl(false);
  if (method->isDeleted() || (method->isPureVirtual() && maker != Maker::StandIn))
    return constant(0);
  core::FunctionId callee =
      maker == Maker::StandIn && needsOverrider(target) ? overrider(target) : function(target);
  int64_t skew = skewOf(target);
  std::optional<Type> result = resultOf(method->getReturnType());
  core::FunctionId id =
      synthesize(symbol, parametersOf(target), result, [=](FunctionTranslator& translator) {
        core::Builder& out = translator.out;
        std::vector<Operand> arguments = translator.parameters();
        Operand& object = arguments[isComposite(method->getReturnType()) ? 1 : 0];
        // The environment makes only complete objects, whose displacements are zero.
        if (maker == Maker::Case)
          object = translator.undoDisplacement(object, adjustment.This);
        object = out.offset(object, adjustment.This.NonVirtual - skew);
        Operand returned = out.call(result, callee, arguments);
        if (!adjustment.Return.isEmpty())
          returned = translator.unlessNull(returned, [&] {
            const auto& [pointerOffset, index] = adjustment.Return.Virtual.Microsoft;
            return out.offset(index == 0 ? returned
                                         : translator.throughBaseTable(returned, pointerOffset,
                                                                       int64_t{4} * index),
                              adjustment.Return.NonVirtual);
          });
        translator.finish(returned);
      });
  if (maker != Maker::Case && adjustment.Return.isEmpty() &&
      adjustment.This.Virtual.Microsoft.VBPtrOffset == 0) {
    program.functions[id].provider = Provider::Environment;
    program.functions[id].forwarder = {callee, adjustment.This.NonVirtual};
  }
  return id;
}

/// Each table holds the way back from its pointer, and then the way to each virtual base.
std::vector<TableCell> Module::baseTableCellsOf(const CXXRecordDecl* record, Maker maker) {
  std::vector<TableCell> cells;
  if (record->getNumVBases() == 0)
    return cells;
  for (const std::unique_ptr<VPtrInfo>& pointer : microsoftTables().enumerateVBTables(record)) {
    int64_t own =
        context.getASTRecordLayout(pointer->IntroducingObject).getVBPtrOffset().getQuantity();
    const CXXRecordDecl* holder = pointer->getVBaseWithVPtr();
    int64_t offset = pointer->NonVirtualOffset.getQuantity() + own +
                     (holder ? offsetOfBase(record, holder, true) : 0);
    const CXXRecordDecl* object = pointer->ObjectWithVPtr;
    GlobalId id = privateGlobal(pointer.get(), fmt::format("vbtable.{}", core::indexOf(maker)),
                                4 * (1 + object->getNumVBases()));
    Image image;
    image.put(0, Type::I32, constant(-own));
    for (const CXXBaseSpecifier& base : object->vbases())
      image.put(4 * microsoftTables().getVBTableIndex(object, classOf(base)), Type::I32,
                constant(offsetOfBase(record, classOf(base), true) - offset));
    setContents(id, std::move(image));
    program.globals[id].readOnly = true;
    program.globals[id].provider = providerFor(maker);
    cells.push_back({static_cast<uint32_t>(offset), id});
  }
  return cells;
}

Operand FunctionTranslator::throughBaseTable(Operand object, int64_t pointerOffset,
                                             int64_t entryOffset) {
  Operand pointer = out.offset(object, pointerOffset);
  Operand distance = out.load(Type::I32, out.offset(out.load(Type::Ptr, pointer), entryOffset));
  return out.offset(pointer, out.convert(Type::I32, Type::I64, distance));
}

Operand FunctionTranslator::undoDisplacement(Operand object, const ThisAdjustment& adjustment) {
  if (adjustment.Virtual.isEmpty())
    return object;
  const auto& [displacementOffset, pointerOffset, entryOffset] = adjustment.Virtual.Microsoft;
  Operand displacement = out.convert(Type::I32, Type::I64,
                                     out.load(Type::I32, out.offset(object, displacementOffset)));
  object = out.offset(object, out.compute(Operation::Negate, Type::I64, displacement));
  return pointerOffset == 0 ? object : throughBaseTable(object, -pointerOffset, entryOffset);
}

// While a base is being built, its virtual bases are not where its own tables expect them. The
// difference lies just before each that needs it.
void FunctionTranslator::setMicrosoftTablePointers(const CXXRecordDecl* record) {
  for (const CXXBaseSpecifier& base : record->vbases()) {
    const ASTRecordLayout::VBaseInfo& info =
        module.context.getASTRecordLayout(record).getVBaseOffsetsMap().find(classOf(base))->second;
    if (!info.hasVtorDisp())
      continue;
    Operand actual = toVirtualBase(self, record, classOf(base));
    Operand displacement = out.compute(Operation::Subtract, Type::I64,
                                       out.compute(Operation::Distance, Type::Ptr, actual, self),
                                       constant(info.VBaseOffset.getQuantity()));
    out.store(Type::I32, out.offset(actual, -4), out.convert(Type::I64, Type::I32, displacement));
  }
  if (!record->isPolymorphic())
    return;
  for (const std::unique_ptr<VPtrInfo>& pointer :
       module.microsoftTables().getVFPtrOffsets(record)) {
    const CXXRecordDecl* holder = pointer->getVBaseWithVPtr();
    out.store(Type::Ptr,
              out.offset(holder ? toVirtualBase(self, record, holder) : self,
                         pointer->NonVirtualOffset.getQuantity()),
              module.functionTable(record, *pointer, Maker::Case));
  }
}

void FunctionTranslator::requireTypeInformation(Operand object, const CXXRecordDecl* record) {
  if (!module.isMicrosoft())
    return;
  const char* what = "the dynamic type of an object that has virtual bases or that the environment "
                     "built, in Microsoft's ABI,";
  if (record->getNumVBases() != 0)
    unsupported(what);
  out.branch(out.isNull(out.load(
                 Type::Ptr, out.offset(out.load(Type::Ptr, object), module.offsetToTypeInfo()))),
             [&] { out.stop(core::Stop::Kind::Unsupported, what); });
}

} // namespace unwindle::frontend
