// The Itanium C++ ABI. The machine and the native environment both use its tables.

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

/// Where a vtable pointer lies in an object of some class.
struct TablePointer {
  BaseSubobject subobject;
  const CXXRecordDecl* virtualBase; ///< The nearest one that holds it, if any.
  int64_t offset;                   ///< From that base, or from the object.
};

class Itanium final : public Abi {
public:
  explicit Itanium(Module& module) : module(module) {}

  GlobalDecl variantFor(GlobalDecl declaration) const override { return declaration; }
  bool takesVtt(GlobalDecl declaration) const override;
  std::vector<Operand> objectArguments(FunctionBuilder& code, GlobalDecl callee, Operand object,
                                       bool isVirtual) override;
  void beginCompleteObject(FunctionBuilder& /*code*/, const CXXRecordDecl* /*record*/) override {}
  void setTablePointers(FunctionBuilder& code, const CXXRecordDecl* record) override;
  std::vector<TableCell> tableCellsOf(const CXXRecordDecl* record, Maker maker) override;
  int64_t slotOf(FunctionBuilder& /*code*/, Operand& /*object*/, GlobalDecl method) override {
    return vtables().getMethodVTableIndex(method.getCanonicalDecl());
  }
  Operand toVirtualBase(FunctionBuilder& code, Operand object, const CXXRecordDecl* derived,
                        const CXXRecordDecl* base) override;
  int64_t virtualBaseOffset(const CXXRecordDecl* derived,
                            const CXXRecordDecl* base) const override {
    return vtables().getVirtualBaseOffsetOffset(derived, base).getQuantity();
  }
  uint32_t cookieSize(QualType element, bool wantsSize) const override {
    // Itanium ABI 2.7
    return wantsSize || module.classToDestroy(element)
               ? std::max(module.pointerSize(), module.alignmentOf(element))
               : 0;
  }
  int64_t offsetOfCount(uint32_t /*cookie*/) const override {
    return -int64_t{module.pointerSize()};
  }
  bool isReturnedInMemory(const CXXRecordDecl* /*record*/) const override { return false; }
  std::string nameOf(QualType type) const override {
    return symbolFrom([&](auto& out) { module.mangler->mangleCXXRTTIName(type, out); })
        .substr(std::strlen("_ZTS"));
  }
  std::string nameOfClass(const std::string& identifier) const override {
    return fmt::format("{}{}", identifier.size(), identifier);
  }

private:
  ItaniumVTableContext& vtables() const {
    return *cast<ItaniumVTableContext>(module.context.getVTableContext());
  }
  std::vector<TablePointer> tablePointersOf(const CXXRecordDecl* record) const;
  Operand addressPoint(const CXXRecordDecl* record, BaseSubobject subobject,
                       bool standsInForDerived = false);
  GlobalId table(const std::string& symbol, const CXXRecordDecl* record, const VTableLayout& layout,
                 bool standsInForDerived);
  Operand tableEntry(const VTableComponent& component, const ThunkInfo* thunk,
                     bool standsInForDerived);
  core::FunctionId thunk(GlobalDecl target, const ThunkInfo& info);
  GlobalId vtt(const CXXRecordDecl* record);

  Module& module;
};

std::vector<TablePointer> Itanium::tablePointersOf(const CXXRecordDecl* record) const {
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
        int64_t offset = module.offsetOfBase(current, base, false);
        visit({{base, part.subobject.getBaseOffset() + CharUnits::fromQuantity(offset)},
               part.virtualBase,
               part.offset + offset},
              module.context.getASTRecordLayout(current).getPrimaryBase() == base);
      } else if (seenVirtualBases.insert(base).second) {
        visit({{base, CharUnits::fromQuantity(module.offsetOfBase(record, base, true))}, base, 0},
              false);
      }
    }
  };
  visit({{record, CharUnits::Zero()}, nullptr, 0}, false);
  return pointers;
}

std::vector<TableCell> Itanium::tableCellsOf(const CXXRecordDecl* record, Maker maker) {
  std::vector<TableCell> cells;
  for (const TablePointer& pointer : tablePointersOf(record))
    cells.push_back({static_cast<uint32_t>(pointer.subobject.getBaseOffset().getQuantity()),
                     addressPoint(record, pointer.subobject, maker == Maker::StandIn)});
  return cells;
}

/// A table that `standsInForDerived` has a stub for each virtual function that is pure, or inline
/// and so perhaps never emitted.
Operand Itanium::addressPoint(const CXXRecordDecl* record, BaseSubobject subobject,
                              bool standsInForDerived) {
  const VTableLayout& layout = vtables().getVTableLayout(record);
  std::string symbol = symbolFrom([&](auto& out) { module.mangler->mangleCXXVTable(record, out); });
  GlobalId id =
      table(symbol + (standsInForDerived ? ".derived" : ""), record, layout, standsInForDerived);
  VTableLayout::AddressPointLocation point = layout.getAddressPoint(subobject);
  return {id, module.pointerSize() *
                  (layout.getVTableOffset(point.VTableIndex) + point.AddressPointIndex)};
}

GlobalId Itanium::table(const std::string& symbol, const CXXRecordDecl* record,
                        const VTableLayout& layout, bool standsInForDerived) {
  if (auto known = module.globalsBySymbol.find(symbol); known != module.globalsBySymbol.end())
    return known->second;
  GlobalId id = module.addGlobal(symbol, module.pointerSize() * layout.vtable_components().size());
  module.program.globals[id].readOnly = true;
  module.program.globals[id].provider =
      standsInForDerived ? Provider::Environment : module.tableProvider(record);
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
    image.put(module.pointerSize() * index, module.differenceType(), entry);
  }
  module.setContents(id, std::move(image));
  return id;
}

Operand Itanium::tableEntry(const VTableComponent& component, const ThunkInfo* thunk,
                            bool standsInForDerived) {
  switch (component.getKind()) {
  case VTableComponent::CK_VCallOffset: return constant(component.getVCallOffset().getQuantity());
  case VTableComponent::CK_VBaseOffset: return constant(component.getVBaseOffset().getQuantity());
  case VTableComponent::CK_OffsetToTop: return constant(component.getOffsetToTop().getQuantity());
  case VTableComponent::CK_RTTI: return module.typeInfo(module.typeOf(component.getRTTIDecl()));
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
  if (standsInForDerived && !thunk && module.needsOverrider(target))
    return module.overrider(target);
  return thunk ? this->thunk(target, *thunk) : module.function(target);
}

core::FunctionId Itanium::thunk(GlobalDecl target, const ThunkInfo& info) {
  const auto* method = cast<CXXMethodDecl>(target.getDecl());
  std::string symbol = symbolFrom([&](auto& out) {
    if (const auto* destructor = dyn_cast<CXXDestructorDecl>(method))
      module.mangler->mangleCXXDtorThunk(destructor, target.getDtorType(), info, true, out);
    else
      module.mangler->mangleThunk(method, info, true, out);
  });
  core::FunctionId callee = module.function(target);
  std::optional<Type> result = module.resultOf(method->getReturnType());
  core::FunctionId id =
      module.synthesize(symbol, module.parametersOf(target), result, [=](FunctionBuilder& code) {
        core::Builder& out = code.out;
        std::vector<Operand> arguments = code.parameters();
        Operand& object = arguments[Ast::isComposite(method->getReturnType()) ? 1 : 0];
        object = code.adjust(out.offset(object, info.This.NonVirtual),
                             info.This.Virtual.Itanium.VCallOffsetOffset);
        Operand returned = out.call(result, callee, arguments);
        if (!info.Return.isEmpty())
          returned = out.unlessNull(returned, [&] {
            return out.offset(code.adjust(returned, info.Return.Virtual.Itanium.VBaseOffsetOffset),
                              info.Return.NonVirtual);
          });
        code.finish(returned);
      });
  if (module.isLibraryFunction(method) && !method->isInlined()) {
    module.program.functions[id].provider = Provider::Library;
  } else if (!module.definitionOf(method) && info.Return.isEmpty()) {
    module.program.functions[id].provider = Provider::Environment;
    module.program.functions[id].forwarder = {callee, info.This.NonVirtual,
                                              info.This.Virtual.Itanium.VCallOffsetOffset};
  }
  return id;
}

GlobalId Itanium::vtt(const CXXRecordDecl* record) {
  std::string symbol = symbolFrom(
      [&](auto& out) { cast<ItaniumMangleContext>(*module.mangler).mangleCXXVTT(record, out); });
  if (auto known = module.globalsBySymbol.find(symbol); known != module.globalsBySymbol.end())
    return known->second;
  VTTBuilder builder(module.context, record, true);
  GlobalId id = module.addGlobal(symbol, module.pointerSize() * builder.getVTTComponents().size());
  module.program.globals[id].readOnly = true;
  module.program.globals[id].provider = module.tableProvider(record);
  Image image;
  for (auto [index, component] : llvm::enumerate(builder.getVTTComponents())) {
    const VTTVTable& source = builder.getVTTVTables()[component.VTableIndex];
    if (source.getBase() == record) {
      image.put(module.pointerSize() * index, Type::Ptr,
                addressPoint(record, component.VTableBase));
      continue;
    }
    std::unique_ptr<VTableLayout> layout = vtables().createConstructionVTableLayout(
        source.getBase(), source.getBaseOffset(), source.isVirtual(), record);
    // Compilers lay these out differently, so ours must not take the place of theirs.
    std::string name = fmt::format("{}.construction.{}", symbol, component.VTableIndex);
    GlobalId construction = table(name, record, *layout, false);
    if (module.program.globals[construction].provider == Provider::Library)
      module.program.globals[construction].provider = Provider::Nobody;
    VTableLayout::AddressPointLocation point = layout->getAddressPoint(component.VTableBase);
    image.put(module.pointerSize() * index, Type::Ptr,
              {construction, module.pointerSize() * (layout->getVTableOffset(point.VTableIndex) +
                                                     point.AddressPointIndex)});
  }
  module.setContents(id, std::move(image));
  return id;
}

bool Itanium::takesVtt(GlobalDecl declaration) const {
  const auto* method = dyn_cast<CXXMethodDecl>(declaration.getDecl());
  if (!method || method->getParent()->getNumVBases() == 0)
    return false;
  return (isa<CXXConstructorDecl>(method) && declaration.getCtorType() == Ctor_Base) ||
         (isa<CXXDestructorDecl>(method) && declaration.getDtorType() == Dtor_Base);
}

// [class.cdtor]: a base's initialiser may convert `this`, which has no table yet.
Operand Itanium::toVirtualBase(FunctionBuilder& code, Operand object, const CXXRecordDecl* derived,
                               const CXXRecordDecl* base) {
  if (!code.initializesBase || object != code.self ||
      !declaresSameEntity(derived, parentOf(code.current)) ||
      llvm::any_of(derived->bases(), [&](const CXXBaseSpecifier& each) {
        return classOf(each)->isDerivedFrom(base);
      }))
    return code.adjust(object, virtualBaseOffset(derived, base));
  // The first word of a VTT is the table that the object will get.
  return takesVtt(code.current)
             ? code.adjust(object, virtualBaseOffset(derived, base), code.vttAddress)
             : code.baseOfThis(base, true);
}

void Itanium::setTablePointers(FunctionBuilder& code, const CXXRecordDecl* record) {
  bool usesVtt = takesVtt(code.current);
  for (const TablePointer& pointer : tablePointersOf(record)) {
    Operand table;
    if (usesVtt && (pointer.subobject.getBase()->getNumVBases() != 0 || pointer.virtualBase)) {
      VTTBuilder builder(module.context, record, false);
      int64_t index = builder.getSecondaryVirtualPointerIndices().lookup(pointer.subobject);
      table = code.out.load(
          Type::Ptr, code.out.offset(code.vttAddress, int64_t{module.pointerSize()} * index));
    } else {
      table = addressPoint(record, pointer.subobject);
    }
    Operand holder = code.self;
    if (pointer.virtualBase)
      holder = usesVtt ? toVirtualBase(code, code.self, record, pointer.virtualBase)
                       : code.baseOfThis(pointer.virtualBase, true);
    code.out.store(Type::Ptr, code.out.offset(holder, pointer.offset), table);
  }
}

std::vector<Operand> Itanium::objectArguments(FunctionBuilder& code, GlobalDecl callee,
                                              Operand object, bool isVirtual) {
  if (!takesVtt(callee))
    return {object};
  const CXXRecordDecl* record = parentOf(code.current);
  const CXXRecordDecl* base = parentOf(callee);
  if (declaresSameEntity(base, record))
    return {object, code.vttAddress};
  VTTBuilder builder(module.context, record, false);
  int64_t index = builder.getSubVTTIndices().lookup(
      {base, CharUnits::fromQuantity(module.offsetOfBase(record, base, isVirtual))});
  return {object, code.out.offset(takesVtt(code.current) ? code.vttAddress : vtt(record),
                                  int64_t{module.pointerSize()} * index)};
}

} // namespace

std::unique_ptr<Abi> Abi::itanium(Module& module) { return std::make_unique<Itanium>(module); }

} // namespace unwindle::frontend
