// Virtual tables, VTTs and thunks, as the Itanium ABI lays them out. The machine and the native
// environment both use these.

#include "oracle/frontend/function.h"

namespace unwindle::frontend {

using core::GlobalId;
using core::Provider;

namespace {

std::string symbolFrom(llvm::function_ref<void(llvm::raw_ostream&)> mangle) {
  std::string symbol;
  llvm::raw_string_ostream stream(symbol);
  mangle(stream);
  return symbol;
}

} // namespace

ItaniumVTableContext& Module::vtables() const {
  return *cast<ItaniumVTableContext>(context.getVTableContext());
}

std::vector<TablePointer> Module::tablePointersOf(const CXXRecordDecl* record) const {
  std::vector<TablePointer> pointers;
  llvm::SmallPtrSet<const CXXRecordDecl*, 4> seenVirtualBases;
  std::function<void(TablePointer, bool)> visit = [&](TablePointer part, bool sharesPointer) {
    const CXXRecordDecl* current = part.subobject.getBase();
    if (!current->isDynamicClass())
      return;
    if (!sharesPointer)
      pointers.push_back(part);
    for (const CXXBaseSpecifier& specifier : current->bases()) {
      const CXXRecordDecl* base = classOf(specifier);
      if (!specifier.isVirtual()) {
        int64_t offset = offsetOfBase(current, base, false);
        visit({{base, part.subobject.getBaseOffset() + CharUnits::fromQuantity(offset)},
               part.virtualBase,
               part.offset + offset},
              context.getASTRecordLayout(current).getPrimaryBase() == base);
      } else if (seenVirtualBases.insert(base).second) {
        visit({{base, CharUnits::fromQuantity(offsetOfBase(record, base, true))}, base, 0}, false);
      }
    }
  };
  visit({{record, CharUnits::Zero()}, nullptr, 0}, false);
  return pointers;
}

std::vector<TableCell> Module::tableCellsOf(const CXXRecordDecl* record, Maker maker) {
  if (isMicrosoft()) {
    std::vector<TableCell> cells = baseTableCellsOf(record, maker);
    if (record->isPolymorphic())
      for (const std::unique_ptr<VPtrInfo>& pointer : microsoftTables().getVFPtrOffsets(record))
        cells.push_back({static_cast<uint32_t>(pointer->FullOffsetInMDC.getQuantity()),
                         functionTable(record, *pointer, maker)});
    return cells;
  }
  std::vector<TableCell> cells;
  for (const TablePointer& pointer : tablePointersOf(record))
    cells.push_back({static_cast<uint32_t>(pointer.subobject.getBaseOffset().getQuantity()),
                     addressPoint(record, pointer.subobject, maker == Maker::StandIn)});
  return cells;
}

Provider Module::tableProvider(const CXXRecordDecl* record) const {
  if (!record->isExternallyVisible())
    return Provider::Nobody;
  bool isExtern = record->getTemplateSpecializationKind() == TSK_ExplicitInstantiationDeclaration;
  if (isInLibrary(record) && (isExtern || context.getCurrentKeyFunction(record)))
    return Provider::Library;
  return Provider::Environment;
}

/// A table that `standsInForDerived` has a stub for each virtual function that is pure, or inline
/// and so perhaps never emitted.
Operand Module::addressPoint(const CXXRecordDecl* record, BaseSubobject subobject,
                             bool standsInForDerived) {
  const VTableLayout& layout = vtables().getVTableLayout(record);
  std::string symbol = symbolFrom([&](auto& out) { mangler->mangleCXXVTable(record, out); });
  GlobalId id =
      table(symbol + (standsInForDerived ? ".derived" : ""), record, layout, standsInForDerived);
  VTableLayout::AddressPointLocation point = layout.getAddressPoint(subobject);
  return {id,
          pointerSize() * (layout.getVTableOffset(point.VTableIndex) + point.AddressPointIndex)};
}

GlobalId Module::table(const std::string& symbol, const CXXRecordDecl* record,
                       const VTableLayout& layout, bool standsInForDerived) {
  if (auto known = globalsBySymbol.find(symbol); known != globalsBySymbol.end())
    return known->second;
  GlobalId id = addGlobal(symbol, pointerSize() * layout.vtable_components().size());
  program.globals[id].readOnly = true;
  program.globals[id].provider = standsInForDerived ? Provider::Environment : tableProvider(record);
  Image image;
  for (auto [index, component] : llvm::enumerate(layout.vtable_components())) {
    const ThunkInfo* adjustment = nullptr;
    for (const auto& [at, info] : layout.vtable_thunks())
      if (at == index)
        adjustment = &info;
    Operand entry;
    try {
      entry =
          tableEntry(component, adjustment, standsInForDerived && index < layout.getVTableSize(0));
    } catch (const Unsupported&) {
      // A caller meets the same type, and is unsupported itself.
      entry = constant(0);
    }
    image.put(pointerSize() * index, differenceType(), entry);
  }
  setContents(id, std::move(image));
  return id;
}

Operand Module::tableEntry(const VTableComponent& component, const ThunkInfo* thunk,
                           bool standsInForDerived) {
  switch (component.getKind()) {
  case VTableComponent::CK_VCallOffset: return constant(component.getVCallOffset().getQuantity());
  case VTableComponent::CK_VBaseOffset: return constant(component.getVBaseOffset().getQuantity());
  case VTableComponent::CK_OffsetToTop: return constant(component.getOffsetToTop().getQuantity());
  case VTableComponent::CK_RTTI: return typeInfo(typeOf(component.getRTTIDecl()));
  case VTableComponent::CK_UnusedFunctionPointer: return constant(0);
  default: break;
  }
  const CXXMethodDecl* method = component.getFunctionDecl();
  const auto* destructor = dyn_cast<CXXDestructorDecl>(method);
  bool deletes = component.getKind() == VTableComponent::CK_DeletingDtorPointer;
  GlobalDecl target = destructor ? GlobalDecl(destructor, deletes ? Dtor_Deleting : Dtor_Complete)
                                 : GlobalDecl(method);
  if (method->isDeleted() || (method->isPureVirtual() && !standsInForDerived))
    return constant(0);
  if (standsInForDerived && !thunk && needsOverrider(target))
    return overrider(target);
  return thunk ? this->thunk(target, *thunk) : function(target);
}

bool Module::needsOverrider(GlobalDecl target) const {
  const auto* method = cast<CXXMethodDecl>(target.getDecl());
  const auto* destructor = dyn_cast<CXXDestructorDecl>(method);
  const FunctionDecl* definition = definitionOf(method);
  bool mayNotExist =
      definition && (definition->isInlined() || definition->isTemplateInstantiation() ||
                     (destructor && isMicrosoft()));
  bool deletes = destructor && target.getDtorType() == Dtor_Deleting;
  return (method->isPureVirtual() || (mayNotExist && !method->hasAttr<FinalAttr>())) &&
         (!deletes || (heapFormOf(deallocatorOf(destructor)) && !replacesHeap()));
}

core::FunctionId Module::overrider(GlobalDecl target) {
  std::string symbol = mangle(target) + ".derived";
  if (auto known = functionsBySymbol.find(symbol); known != functionsBySymbol.end())
    return known->second;
  const auto* destructor = dyn_cast<CXXDestructorDecl>(target.getDecl());
  if (destructor && target.getDtorType() == Dtor_Deleting) {
    core::FunctionId complete = overrider({destructor, Dtor_Complete});
    core::FunctionId id = declare(symbol, Provider::Environment, parametersOf(target), {});
    defineDeletingStub(id, complete);
    return id;
  }
  core::FunctionId id = declare(symbol, Provider::Environment, parametersOf(target),
                                resultOf(cast<FunctionDecl>(target.getDecl())->getReturnType()));
  // Its signature may need the very table that is being made.
  pending.emplace_back([this, id, target] { defineStub(id, target); });
  return id;
}

core::FunctionId Module::thunk(GlobalDecl target, const ThunkInfo& info) {
  const auto* method = cast<CXXMethodDecl>(target.getDecl());
  std::string symbol = symbolFrom([&](auto& out) {
    if (const auto* destructor = dyn_cast<CXXDestructorDecl>(method))
      mangler->mangleCXXDtorThunk(destructor, target.getDtorType(), info, true, out);
    else
      mangler->mangleThunk(method, info, true, out);
  });
  core::FunctionId callee = function(target);
  std::optional<Type> result = resultOf(method->getReturnType());
  core::FunctionId id =
      synthesize(symbol, parametersOf(target), result, [=](FunctionTranslator& translator) {
        core::Builder& out = translator.out;
        std::vector<Operand> arguments = translator.parameters();
        Operand& object = arguments[isComposite(method->getReturnType()) ? 1 : 0];
        object = translator.adjust(out.offset(object, info.This.NonVirtual),
                                   info.This.Virtual.Itanium.VCallOffsetOffset);
        Operand returned = out.call(result, callee, arguments);
        if (!info.Return.isEmpty())
          returned = translator.unlessNull(returned, [&] {
            return out.offset(
                translator.adjust(returned, info.Return.Virtual.Itanium.VBaseOffsetOffset),
                info.Return.NonVirtual);
          });
        translator.finish(returned);
      });
  if (isLibraryFunction(method) && !method->isInlined()) {
    program.functions[id].provider = Provider::Library;
  } else if (!definitionOf(method) && info.Return.isEmpty()) {
    program.functions[id].provider = Provider::Environment;
    program.functions[id].forwarder = {callee, info.This.NonVirtual,
                                       info.This.Virtual.Itanium.VCallOffsetOffset};
  }
  return id;
}

GlobalId Module::vtt(const CXXRecordDecl* record) {
  std::string symbol = symbolFrom(
      [&](auto& out) { cast<ItaniumMangleContext>(*mangler).mangleCXXVTT(record, out); });
  if (auto known = globalsBySymbol.find(symbol); known != globalsBySymbol.end())
    return known->second;
  VTTBuilder builder(context, record, true);
  GlobalId id = addGlobal(symbol, pointerSize() * builder.getVTTComponents().size());
  program.globals[id].readOnly = true;
  program.globals[id].provider = tableProvider(record);
  Image image;
  for (auto [index, component] : llvm::enumerate(builder.getVTTComponents())) {
    const VTTVTable& source = builder.getVTTVTables()[component.VTableIndex];
    if (source.getBase() == record) {
      image.put(pointerSize() * index, Type::Ptr, addressPoint(record, component.VTableBase));
      continue;
    }
    std::unique_ptr<VTableLayout> layout = vtables().createConstructionVTableLayout(
        source.getBase(), source.getBaseOffset(), source.isVirtual(), record);
    // Compilers lay these out differently, so ours must not take the place of theirs.
    std::string name = fmt::format("{}.construction.{}", symbol, component.VTableIndex);
    GlobalId construction = table(name, record, *layout, false);
    if (program.globals[construction].provider == Provider::Library)
      program.globals[construction].provider = Provider::Nobody;
    VTableLayout::AddressPointLocation point = layout->getAddressPoint(component.VTableBase);
    image.put(pointerSize() * index, Type::Ptr,
              {construction, pointerSize() * (layout->getVTableOffset(point.VTableIndex) +
                                              point.AddressPointIndex)});
  }
  setContents(id, std::move(image));
  return id;
}

} // namespace unwindle::frontend
