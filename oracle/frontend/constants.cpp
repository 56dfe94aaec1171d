// [expr.const]: where the language requires a constant, Clang's evaluator supplies the value.

#include "oracle/frontend/function.h"

namespace unwindle::frontend {

void Image::put(uint32_t offset, Type type, Operand value) {
  if (value.kind != Operand::Kind::Constant)
    return relocations.push_back({offset, value});
  if (value.value == 0)
    return;
  uint64_t bits = core::toBits(type, value.value);
  bytes.resize(std::max<size_t>(bytes.size(), offset + core::sizeOf(type)));
  std::memcpy(&bytes[offset], &bits, core::sizeOf(type));
}

const APValue* Module::constantValueOf(const VarDecl* variable) {
  const VarDecl* initialized = nullptr;
  if (!variable->getAnyInitializer(initialized) || isa<ParmVarDecl>(variable))
    return nullptr;
  bool isRequired = initialized->isConstexpr() || initialized->hasConstantInitialization();
  return isRequired ? initialized->evaluateValue() : nullptr;
}

Operand Module::memberPointer(const ValueDecl* member) {
  const auto* method = dyn_cast<CXXMethodDecl>(member);
  if (!method)
    return constant((context.getFieldOffset(member) / 8) + 1);
  if (!method->isVirtual())
    return function(method);
  return synthesize("dispatch." + mangle(method), parametersOf(method),
                    resultOf(method->getReturnType()), [method](FunctionTranslator& translator) {
                      std::vector<Operand> arguments = translator.parameters();
                      Operand target = translator.virtualFunction(
                          arguments[isComposite(method->getReturnType()) ? 1 : 0], method);
                      translator.forward(target, arguments);
                    });
}

Operand Module::constantAddress(const APValue& value) {
  APValue::LValueBase base = value.getLValueBase();
  int64_t offset = value.getLValueOffset().getQuantity();
  if (value.isNullPointer() && offset == 0)
    return constant(0);
  if (base.is<TypeInfoLValue>())
    return typeInfo(QualType(base.get<TypeInfoLValue>().getType(), 0));
  const auto* declaration = base.dyn_cast<const ValueDecl*>();
  if (const auto* named = dyn_cast_or_null<FunctionDecl>(declaration))
    return function(named);
  if (const auto* named = dyn_cast_or_null<VarDecl>(declaration);
      named && named->hasGlobalStorage())
    return {variable(named), static_cast<core::Value>(offset)};

  const auto* expression = base.dyn_cast<const Expr*>();
  if (const auto* predefined = dyn_cast_or_null<PredefinedExpr>(expression))
    return {functionName(predefined, nullptr), static_cast<core::Value>(offset)};
  if (const auto* literal = dyn_cast_or_null<StringLiteral>(expression))
    return {stringLiteral(literal), static_cast<core::Value>(offset)};
  if (const auto* label = dyn_cast_or_null<AddrLabelExpr>(expression))
    return labelAddress(label->getLabel());
  if (const auto* temporary = dyn_cast_or_null<MaterializeTemporaryExpr>(expression)) {
    QualType type = temporary->getSubExpr()->getType();
    const APValue* contents = temporary->getLifetimeExtendedTemporaryDecl()
                                  ? temporary->getOrCreateValue(false)
                                  : nullptr;
    if (contents && !classToDestroy(type)) {
      bool isNew = !globalsByKey.contains({temporary, "temporary"});
      core::GlobalId id = privateGlobal(temporary, "temporary", sizeOf(type));
      if (isNew) {
        Image image;
        write(image, 0, type, *contents);
        setContents(id, std::move(image));
      }
      return {id, static_cast<core::Value>(offset)};
    }
  }
  unsupported("this kind of constant address");
}

Operand Module::scalarConstant(QualType type, const APValue& value) {
  Type scalar = scalarType(type);
  switch (value.getKind()) {
  case APValue::Int:
    return constant(core::fromBits(scalar, value.getInt().extOrTrunc(64).getZExtValue()));
  case APValue::Float: return constant(core::fromDouble(value.getFloat().convertToDouble()));
  case APValue::LValue:
    if (scalar == Type::Ptr)
      return constantAddress(value);
    break;
  case APValue::MemberPointer:
    if (!value.getMemberPointerDecl())
      return constant(0);
    if (context.getMemberPointerPathAdjustment(value).isZero())
      return memberPointer(value.getMemberPointerDecl());
    break;
  default: break;
  }
  unsupported(fmt::format("this kind of constant of type '{}'", nameOf(type)));
}

void Module::write(Image& image, uint32_t offset, QualType type, const APValue& value) {
  if (!value.hasValue())
    return;
  if (const RecordDecl* record = type->getAsRecordDecl()) {
    writeClass(image, offset, record, value);
    if (!isC())
      for (auto [at, table] : abi->tableCellsOf(cast<CXXRecordDecl>(record), Maker::Case))
        image.put(offset + at, Type::Ptr, table);
  } else if (const ArrayType* array = context.getAsArrayType(type)) {
    QualType element = array->getElementType();
    uint32_t size = sizeOf(element);
    for (unsigned index = 0; index < value.getArraySize(); ++index)
      write(image, offset + (index * size), element,
            index < value.getArrayInitializedElts() ? value.getArrayInitializedElt(index)
                                                    : value.getArrayFiller());
  } else {
    image.put(offset, scalarType(type), scalarConstant(type, value));
  }
}

void Module::writeClass(Image& image, uint32_t offset, const RecordDecl* record,
                        const APValue& value) {
  if (value.isUnion()) {
    if (const FieldDecl* field = value.getUnionField())
      write(image, offset + offsetOf(field), field->getType(), value.getUnionValue());
  } else if (value.isStruct()) {
    if (const auto* derived = dyn_cast<CXXRecordDecl>(record))
      for (auto [index, base] : llvm::enumerate(derived->bases()))
        writeClass(image, offset + offsetOfBase(derived, classOf(base), false), classOf(base),
                   value.getStructBase(index));
    for (const FieldDecl* field : record->fields())
      if (!field->isUnnamedBitField())
        write(image, offset + offsetOf(field), field->getType(),
              value.getStructField(field->getFieldIndex()));
  }
}

void Module::setContents(core::GlobalId id, Image image) {
  program.globals[id].bytes = std::move(image.bytes);
  program.globals[id].relocations = std::move(image.relocations);
}

core::GlobalId Module::constantObject(QualType type, const APValue& value) {
  Image image;
  write(image, 0, type, value);
  core::GlobalId id = addGlobal("constant", sizeOf(type), /*isPrivate=*/true);
  setContents(id, std::move(image));
  program.globals[id].readOnly = true;
  return id;
}

} // namespace unwindle::frontend
