// The scalars of a type that the environment reads and makes up.

#include "oracle/frontend/module.h"

namespace unwindle::frontend {

using core::Cell;
using core::Fill;

namespace {

// Enough for any class that is passed in registers.
constexpr uint64_t elementLimit = 16;
constexpr size_t cellLimit = 64;

} // namespace

// [dcl.enum]: without a fixed underlying type, only the bits of the enumerators are valid.
uint64_t Module::validBitsOf(QualType type) {
  const EnumDecl* enumeration = type->getAsEnumDecl();
  if (!enumeration || enumeration->isFixed())
    return core::allValues;
  return llvm::maskTrailingOnes<uint64_t>(enumeration->getNumPositiveBits());
}

core::ShapeId Module::shapeOf(QualType type, View view) {
  type = type.getCanonicalType().getUnqualifiedType();
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  bool standsIn =
      record && view == View::Supplied && record->isPolymorphic() && !record->isEffectivelyFinal();
  if (!standsIn &&
      (!record || view != View::AsBase || (record->getNumVBases() == 0 && !record->isAbstract())))
    view = View::Complete;
  std::pair<const void*, View> key{type.getAsOpaquePtr(), view};
  if (auto known = shapes.find(key); known != shapes.end())
    return known->second;

  core::Shape shape{nameOf(type), sizeOf(type), alignmentOf(type), isMovable(type), {}};
  if (record)
    addClassCells(shape.cells, 0, record, view, Fill::Decided);
  else
    addCells(shape.cells, 0, type, Fill::Decided);
  if (view == View::AsBase)
    shape.name += " as a base";
  if (standsIn)
    shape.name = "some " + shape.name;
  return shapes[key] = program.shapes.add(std::move(shape));
}

void Module::addCells(std::vector<Cell>& cells, uint32_t offset, QualType type, Fill numbers) {
  if (const CXXRecordDecl* record = type->getAsCXXRecordDecl())
    return addClassCells(cells, offset, record, View::Complete, numbers);
  if (const RecordDecl* record = type->getAsRecordDecl())
    return addFieldCells(cells, offset, record, record->isUnion() ? Fill::Untouched : numbers);
  if (const ConstantArrayType* array = context.getAsConstantArrayType(type)) {
    QualType element = array->getElementType();
    for (uint64_t index = 0;
         index < std::min(array->getZExtSize(), elementLimit) && cells.size() < cellLimit; ++index)
      addCells(cells, offset + (index * sizeOf(element)), element, numbers);
  } else if (type->isPointerType() || type->isNullPtrType()) {
    cells.push_back({offset, Type::Ptr, numbers == Fill::Decided ? Fill::Null : Fill::Untouched});
  } else if (type->isReferenceType() && numbers == Fill::Decided) {
    cells.push_back({offset, Type::Ptr, Fill::Reference});
  } else if (type->isReferenceType() || type->isMemberPointerType()) {
    // A cell that is out of line changes how its class is passed.
    Type word =
        context.getTypeAlign(type) == 64 && !traits.hasNarrowMemberPointers ? Type::U64 : Type::U32;
    for (uint32_t byte = 0; byte < context.getTypeSize(type) / 8; byte += core::sizeOf(word))
      cells.push_back({offset + byte, word, Fill::Untouched});
  } else {
    cells.push_back({offset, scalarType(type), numbers, validBitsOf(type)});
  }
}

void Module::addClassCells(std::vector<Cell>& cells, uint32_t offset, const CXXRecordDecl* record,
                           View view, Fill numbers) {
  if (record->isInStdNamespace() && record->getIdentifier() && record->getName() == "__cow_string")
    return cells.push_back({offset, Type::Ptr, Fill::Table, core::allValues, environmentText()});
  if (record->isInStdNamespace() && record->getIdentifier() &&
      record->getName() == "coroutine_handle")
    return cells.push_back(
        {.offset = offset, .type = Type::Ptr, .fill = Fill::Untouched, .isHandle = true});
  // Made-up numbers would break the invariants that a library class's inline members rely on.
  if (record->isUnion() || (isInLibrary(record) && !record->isAggregate()))
    numbers = Fill::Untouched;
  for (const CXXBaseSpecifier& base : record->bases())
    if (!base.isVirtual())
      addClassCells(cells, offset + offsetOfBase(record, classOf(base), false), classOf(base),
                    View::AsBase, numbers);
  addFieldCells(cells, offset, record, numbers);
  // The constructor of the complete object sets the vtable pointers of its bases.
  if (view == View::AsBase)
    return;
  for (const CXXBaseSpecifier& base : record->vbases())
    addClassCells(cells, offset + offsetOfBase(record, classOf(base), true), classOf(base),
                  View::AsBase, numbers);
  Maker maker =
      view == View::Supplied || record->isAbstract() ? Maker::StandIn : Maker::Environment;
  for (auto [at, table] : abi->tableCellsOf(record, maker))
    if (numbers == Fill::Untouched && !isInLibrary(record))
      cells.push_back({offset + at, Type::Ptr, Fill::Untouched});
    else
      cells.push_back({offset + at, Type::Ptr, Fill::Table, core::allValues, table});
}

void Module::addFieldCells(std::vector<Cell>& cells, uint32_t offset, const RecordDecl* record,
                           Fill numbers) {
  for (const FieldDecl* field : record->fields()) {
    uint64_t bit = context.getFieldOffset(field);
    size_t first = cells.size();
    if (!field->isBitField())
      addCells(cells, offset + (bit / 8), field->getType(), numbers);
    else if (!field->isUnnamedBitField())
      for (uint64_t byte = bit / 8; byte * 8 < bit + field->getBitWidthValue(); ++byte)
        cells.push_back({static_cast<uint32_t>(offset + byte), Type::U8, Fill::Untouched});
    for (Cell& cell : llvm::drop_begin(cells, first))
      cell.isConstant |= context.getBaseElementType(field->getType()).isConstQualified();
  }
}

} // namespace unwindle::frontend
