// Microsoft's C++ ABI. In the core every member function takes the start of its object, so each
// entry of a table is a thunk that gets there.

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

Operand throughBaseTable(core::Builder& out, Operand object, int64_t pointerOffset,
                         int64_t entryOffset) {
  Operand pointer = out.offset(object, pointerOffset);
  Operand distance = out.load(Type::I32, out.offset(out.load(Type::Ptr, pointer), entryOffset));
  return out.offset(pointer, out.convert(Type::I32, Type::I64, distance));
}

Operand undoDisplacement(core::Builder& out, Operand object, const ThisAdjustment& adjustment) {
  if (adjustment.Virtual.isEmpty())
    return object;
  const auto& [displacementOffset, pointerOffset, entryOffset] = adjustment.Virtual.Microsoft;
  Operand displacement = out.convert(Type::I32, Type::I64,
                                     out.load(Type::I32, out.offset(object, displacementOffset)));
  object = out.offset(object, out.compute(Operation::Negate, Type::I64, displacement));
  return pointerOffset == 0 ? object : throughBaseTable(out, object, -pointerOffset, entryOffset);
}

class Microsoft final : public Abi {
public:
  explicit Microsoft(Module& module) : module(module) {}

  GlobalDecl variantFor(GlobalDecl declaration) const override;
  bool takesVtt(GlobalDecl /*declaration*/) const override { return false; }
  std::vector<Operand> objectArguments(FunctionBuilder& /*code*/, GlobalDecl /*callee*/,
                                       Operand object, bool /*isVirtual*/) override {
    return {object};
  }
  void beginCompleteObject(FunctionBuilder& code, const CXXRecordDecl* record) override {
    for (auto [offset, table] : baseTableCellsOf(record, Maker::Case))
      code.out.store(Type::Ptr, code.out.offset(code.self, offset), table);
  }
  void setTablePointers(FunctionBuilder& code, const CXXRecordDecl* record) override;
  std::vector<TableCell> tableCellsOf(const CXXRecordDecl* record, Maker maker) override;
  int64_t slotOf(FunctionBuilder& code, Operand& object, GlobalDecl method) override;
  Operand toVirtualBase(FunctionBuilder& code, Operand object, const CXXRecordDecl* derived,
                        const CXXRecordDecl* base) override {
    return throughBaseTable(
        code.out, object, module.context.getASTRecordLayout(derived).getVBPtrOffset().getQuantity(),
        int64_t{4} * microsoftTables().getVBTableIndex(derived, base));
  }
  int64_t virtualBaseOffset(const CXXRecordDecl* derived,
                            const CXXRecordDecl* base) const override {
    return module.offsetOfBase(derived, base, true);
  }
  uint32_t cookieSize(QualType element, bool /*wantsSize*/) const override {
    // It keeps a count only for destructors.
    return module.classToDestroy(element)
               ? std::max(module.pointerSize(), module.alignmentOf(element))
               : 0;
  }
  int64_t offsetOfCount(uint32_t cookie) const override { return -int64_t{cookie}; }
  bool isReturnedInMemory(const CXXRecordDecl* record) const override;
  std::string nameOf(QualType type) const override;
  std::string nameOfClass(const std::string& identifier) const override {
    return fmt::format(".?AU{}@@", identifier);
  }
  void describeMethod(GlobalDecl method, bool isSupplied, core::Parameter& object,
                      core::Parameter& result) const override;
  void requireTypeInformation(core::Builder& out, Operand object,
                              const CXXRecordDecl* record) const override;
  void requireThrowable(QualType type) const override;
  void requireModelled(const CXXDeleteExpr* node) const override;
  void requireModelled(const CXXConstructExpr* node) const override;

private:
  MicrosoftVTableContext& microsoftTables() const {
    return *cast<MicrosoftVTableContext>(module.context.getVTableContext());
  }
  MethodVFTableLocation locationInTable(GlobalDecl method) const;
  uint32_t skewOf(GlobalDecl method) const;
  Operand functionTable(const CXXRecordDecl* record, const VPtrInfo& pointer, Maker maker);
  Operand microsoftEntry(const VTableComponent& component, ThunkInfo adjustment,
                         const std::string& symbol, Maker maker);
  std::vector<TableCell> baseTableCellsOf(const CXXRecordDecl* record, Maker maker);

  Module& module;
};

MethodVFTableLocation Microsoft::locationInTable(GlobalDecl method) const {
  if (isa<CXXDestructorDecl>(method.getDecl()))
    method = method.getWithDtorType(
        module.context.getTargetInfo().emitVectorDeletingDtors(module.context.getLangOpts())
            ? Dtor_VectorDeleting
            : Dtor_Deleting);
  return microsoftTables().getMethodVFTableLocation(method);
}

/// Natively, a virtual function takes the part of its object that first declared it.
uint32_t Microsoft::skewOf(GlobalDecl method) const {
  const auto* declaration = cast<CXXMethodDecl>(method.getDecl());
  if (!declaration->isVirtual())
    return 0;
  MethodVFTableLocation location = locationInTable(method);
  return (isa<CXXDestructorDecl>(declaration) ? 0 : location.VFPtrOffset.getQuantity()) +
         (location.VBase ? module.offsetOfBase(declaration->getParent(), location.VBase, true) : 0);
}

Operand Microsoft::functionTable(const CXXRecordDecl* record, const VPtrInfo& pointer,
                                 Maker maker) {
  int64_t offset = pointer.FullOffsetInMDC.getQuantity();
  std::string symbol =
      fmt::format("vftable{}.{}.{}", nameOf(module.typeOf(record)), offset, core::indexOf(maker));
  if (auto known = module.globalsBySymbol.find(symbol); known != module.globalsBySymbol.end())
    return {known->second, prefixSize};
  const VTableLayout& layout = microsoftTables().getVFTableLayout(record, pointer.FullOffsetInMDC);
  GlobalId id = module.addGlobal(symbol, prefixSize + (8 * layout.vtable_components().size()));
  module.program.globals[id].readOnly = true;
  module.program.globals[id].provider = providerFor(maker);
  Image image;
  image.put(0, Type::I64, constant(-offset));
  // The environment makes no native type information, and the model knows no Microsoft base table.
  if (maker == Maker::Case && record->getNumVBases() == 0)
    image.put(8, Type::Ptr, module.typeInfo(module.typeOf(record)));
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
  module.setContents(id, std::move(image));
  return {id, prefixSize};
}

Operand Microsoft::microsoftEntry(const VTableComponent& component, ThunkInfo adjustment,
                                  const std::string& symbol, Maker maker) {
  const CXXMethodDecl* method = component.getFunctionDecl();
  GlobalDecl target = component.getGlobalDecl(false);
  if (method->isDeleted() || (method->isPureVirtual() && maker != Maker::StandIn))
    return constant(0);
  core::FunctionId callee = maker == Maker::StandIn && module.needsOverrider(target)
                                ? module.overrider(target)
                                : module.function(target);
  int64_t skew = skewOf(target);
  std::optional<Type> result = module.resultOf(method->getReturnType());
  core::FunctionId id =
      module.synthesize(symbol, module.parametersOf(target), result, [=](FunctionBuilder& code) {
        core::Builder& out = code.out;
        std::vector<Operand> arguments = code.parameters();
        Operand& object = arguments[Ast::isComposite(method->getReturnType()) ? 1 : 0];
        // The environment makes only complete objects, whose displacements are zero.
        if (maker == Maker::Case)
          object = undoDisplacement(out, object, adjustment.This);
        object = out.offset(object, adjustment.This.NonVirtual - skew);
        Operand returned = out.call(result, callee, arguments);
        if (!adjustment.Return.isEmpty())
          returned = out.unlessNull(returned, [&] {
            const auto& [pointerOffset, index] = adjustment.Return.Virtual.Microsoft;
            return out.offset(
                index == 0 ? returned
                           : throughBaseTable(out, returned, pointerOffset, int64_t{4} * index),
                adjustment.Return.NonVirtual);
          });
        code.finish(returned);
      });
  if (maker != Maker::Case && adjustment.Return.isEmpty() &&
      adjustment.This.Virtual.Microsoft.VBPtrOffset == 0) {
    module.program.functions[id].provider = Provider::Environment;
    module.program.functions[id].forwarder = {callee, adjustment.This.NonVirtual};
  }
  return id;
}

/// Each table holds the way back from its pointer, and then the way to each virtual base.
std::vector<TableCell> Microsoft::baseTableCellsOf(const CXXRecordDecl* record, Maker maker) {
  std::vector<TableCell> cells;
  if (record->getNumVBases() == 0)
    return cells;
  for (const std::unique_ptr<VPtrInfo>& pointer : microsoftTables().enumerateVBTables(record)) {
    int64_t own = module.context.getASTRecordLayout(pointer->IntroducingObject)
                      .getVBPtrOffset()
                      .getQuantity();
    const CXXRecordDecl* holder = pointer->getVBaseWithVPtr();
    int64_t offset = pointer->NonVirtualOffset.getQuantity() + own +
                     (holder ? module.offsetOfBase(record, holder, true) : 0);
    const CXXRecordDecl* object = pointer->ObjectWithVPtr;
    GlobalId id =
        module.privateGlobal(pointer.get(), fmt::format("vbtable.{}", core::indexOf(maker)),
                             4 * (1 + object->getNumVBases()));
    Image image;
    image.put(0, Type::I32, constant(-own));
    for (const CXXBaseSpecifier& base : object->vbases())
      image.put(4 * microsoftTables().getVBTableIndex(object, classOf(base)), Type::I32,
                constant(module.offsetOfBase(record, classOf(base), true) - offset));
    module.setContents(id, std::move(image));
    module.program.globals[id].readOnly = true;
    module.program.globals[id].provider = providerFor(maker);
    cells.push_back({static_cast<uint32_t>(offset), id});
  }
  return cells;
}

std::vector<TableCell> Microsoft::tableCellsOf(const CXXRecordDecl* record, Maker maker) {
  std::vector<TableCell> cells = baseTableCellsOf(record, maker);
  if (record->isPolymorphic())
    for (const std::unique_ptr<VPtrInfo>& pointer : microsoftTables().getVFPtrOffsets(record))
      cells.push_back({static_cast<uint32_t>(pointer->FullOffsetInMDC.getQuantity()),
                       functionTable(record, *pointer, maker)});
  return cells;
}

// While a base is being built, its virtual bases are not where its own tables expect them. The
// difference lies just before each that needs it.
void Microsoft::setTablePointers(FunctionBuilder& code, const CXXRecordDecl* record) {
  for (const CXXBaseSpecifier& base : record->vbases()) {
    const ASTRecordLayout::VBaseInfo& info =
        module.context.getASTRecordLayout(record).getVBaseOffsetsMap().find(classOf(base))->second;
    if (!info.hasVtorDisp())
      continue;
    Operand actual = toVirtualBase(code, code.self, record, classOf(base));
    Operand displacement =
        code.out.compute(Operation::Subtract, Type::I64,
                         code.out.compute(Operation::Distance, Type::Ptr, actual, code.self),
                         constant(info.VBaseOffset.getQuantity()));
    code.out.store(Type::I32, code.out.offset(actual, -4),
                   code.out.convert(Type::I64, Type::I32, displacement));
  }
  if (!record->isPolymorphic())
    return;
  for (const std::unique_ptr<VPtrInfo>& pointer : microsoftTables().getVFPtrOffsets(record)) {
    const CXXRecordDecl* holder = pointer->getVBaseWithVPtr();
    code.out.store(
        Type::Ptr,
        code.out.offset(holder ? toVirtualBase(code, code.self, record, holder) : code.self,
                        pointer->NonVirtualOffset.getQuantity()),
        functionTable(record, *pointer, Maker::Case));
  }
}

// It has variants only where there are virtual bases.
GlobalDecl Microsoft::variantFor(GlobalDecl declaration) const {
  const Decl* named = declaration.getDecl();
  if (!isa<CXXConstructorDecl, CXXDestructorDecl>(named) ||
      parentOf(declaration)->getNumVBases() != 0)
    return declaration;
  if (isa<CXXConstructorDecl>(named))
    return declaration.getWithCtorType(Ctor_Complete);
  return declaration.getDtorType() == Dtor_Complete ? declaration.getWithDtorType(Dtor_Base)
                                                    : declaration;
}

int64_t Microsoft::slotOf(FunctionBuilder& code, Operand& object, GlobalDecl method) {
  MethodVFTableLocation location = locationInTable(method);
  if (location.VBase)
    object = toVirtualBase(code, object, parentOf(method), location.VBase);
  object = code.out.offset(object, location.VFPtrOffset.getQuantity());
  return location.Index;
}

// The qualifiers of what a thrown pointer points to are kept apart from its name.
std::string Microsoft::nameOf(QualType type) const {
  std::string symbol;
  llvm::raw_string_ostream stream(symbol);
  if (type->isPointerType()) {
    QualType pointee = type->getPointeeType();
    stream << (pointee.isConstQualified() ? "C" : "") << (pointee.isVolatileQualified() ? "V" : "");
    type = module.context.getPointerType(pointee.getUnqualifiedType());
  }
  module.mangler->mangleCXXRTTIName(type, stream);
  return symbol;
}

// Microsoft returns in a register only what C could have declared.
bool Microsoft::isReturnedInMemory(const CXXRecordDecl* record) const {
  bool hasOwnConstructorOrNoAssignment = llvm::any_of(record->decls(), [](const Decl* member) {
    const auto* method = dyn_cast_or_null<CXXMethodDecl>(member->getAsFunction());
    return method && (isa<CXXConstructorDecl>(method)
                          ? method->isUserProvided()
                          : method->isCopyAssignmentOperator() && method->isDeleted());
  });
  return hasOwnConstructorOrNoAssignment || record->hasProtectedFields() ||
         record->hasPrivateFields() || record->getNumBases() != 0 || record->isPolymorphic() ||
         record->hasNonTrivialCopyAssignment() ||
         (record->needsImplicitCopyAssignment() && !record->hasSimpleCopyAssignment()) ||
         record->hasNonTrivialDestructor();
}

void Microsoft::describeMethod(GlobalDecl method, bool isSupplied, core::Parameter& object,
                               core::Parameter& result) const {
  if (parentOf(method)->getNumVBases() != 0 &&
      (isa<CXXConstructorDecl>(method.getDecl()) ||
       (isSupplied && isa<CXXDestructorDecl>(method.getDecl()))))
    unsupported(
        "a constructor or destructor with virtual bases at the border, in Microsoft's ABI,");
  object.isThis = true;
  object.skew = skewOf(method);
  result.inMemory = result.kind == core::ParameterKind::Object;
}

void Microsoft::requireTypeInformation(core::Builder& out, Operand object,
                                       const CXXRecordDecl* record) const {
  const char* what = "the dynamic type of an object that has virtual bases or that the environment "
                     "built, in Microsoft's ABI,";
  if (record->getNumVBases() != 0)
    unsupported(what);
  out.branch(out.isNull(out.load(
                 Type::Ptr, out.offset(out.load(Type::Ptr, object), module.offsetToTypeInfo()))),
             [&] { out.stop(core::Stop::Kind::Unsupported, what); });
}

void Microsoft::requireThrowable(QualType type) const {
  const CXXRecordDecl* pointee = type->isPointerType() ? Ast::classBehind(type) : nullptr;
  if (type->isNullPtrType() || type->isFunctionPointerType() ||
      (pointee && pointee->hasDefinition() && pointee->getNumVBases() != 0) ||
      (type->isPointerType() && type->getPointeeType()->isPointerType()))
    unsupported(fmt::format("'{}' as an exception, in Microsoft's ABI,", module.nameOf(type)));
}

void Microsoft::requireModelled(const CXXDeleteExpr* node) const {
  if (node->isGlobalDelete())
    unsupported(
        "::delete with a virtual destructor, whose Microsoft ABI differs between releases,");
}

void Microsoft::requireModelled(const CXXConstructExpr* node) const {
  if (node->requiresZeroInitialization() &&
      node->getConstructor()->getParent()->getNumVBases() != 0 &&
      node->getConstructionKind() != CXXConstructionKind::Complete)
    unsupported("value-initialising a base that has virtual bases, in Microsoft's ABI,");
}

} // namespace

std::unique_ptr<Abi> Abi::microsoft(Module& module) { return std::make_unique<Microsoft>(module); }

} // namespace unwindle::frontend
